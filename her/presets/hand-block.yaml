tuned_for: [HandManipulateBlockRotateZ*]
steps: 500_000
envs: 8
eval: {every: 50_000}
learner:
  hidden: [192, 192, 192]
  batch: 512
  updates_per_step: 0.15
  gamma: 0.97
  actor_lr: lin_1e-3_1e-4
  critic_lr: lin_1e-3_1e-4
  target_rate: 0.3
  action_penalty: 1
explore: {noise: 0.2, correlation: 0.3, epsilon: 0.05}
inputs: {achieved: false, closeup: 0.15, min_deviation: 0.01}
replay: {selector: uniform, n_step: 3}
relabel: {future: 0.65, desired: 0.2, look_ahead: 50, keep_met: 0.5}
