extends: puck-oracle
method: rma
tuned_for: [hindsight/Puck-*]
steps: 80_000
eval: {every: 10_000}
checkpoint: {at_evaluations: true}
rma: {oracle_share: 0.25, epochs: 4, batch: 128, lr: 3e-3}
