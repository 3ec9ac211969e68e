# For pushing, and picking and placing: fewer environment steps at the price of more CPU time.
extends: tuned
steps: 24_000
envs: 2
eval: {every: 2000}
learner:
  batch: 512
  updates_per_step: 0.8
  actor_lr: step_1.5e-3_0.2_0.7
  critic_lr: step_1.5e-3_0.2_0.7
  target_every: 10
  target_rate: 0.3
