extends: fetch
tuned_for: [FetchPush*]
steps: 32_000
eval: {every: 2000}
learner:
  # Few, large updates: every rank pays each update's fixed cost and allreduce.
  batch: 1024
  updates_per_step: 0.1
  actor_lr: step_2.5e-3_0.2_0.7
  critic_lr: step_2.5e-3_0.2_0.7
  target_every: 3
  target_rate: 0.4
  gamma: 0.96
explore: {epsilon: 0.1}
replay:
  motion: {lift_weight: 0}  # A pushed block leaves the table's surface only by tumbling.
relabel: {look_ahead: none}
