extends: fetch
tuned_for: [FetchPush*]
steps: 32_000
eval: {every: 2000}
learner: {batch: 640, updates_per_step: 0.2, gamma: 0.96}
explore: {epsilon: 0.1}
replay:
  motion: {lift_weight: 0}  # A pushed block leaves the table's surface only by tumbling.
relabel: {look_ahead: none}
