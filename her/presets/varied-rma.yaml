extends: varied-oracle
method: rma
tuned_for: ["*"]
steps: 240_000
checkpoint: {at_evaluations: true}
history: {hidden: [32]}
rma: {oracle_share: 0.66, epochs: 2, batch: 64}
