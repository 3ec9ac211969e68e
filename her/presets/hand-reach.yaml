tuned_for: [HandReach*]
steps: 500_000
envs: 8
eval: {every: 50_000}
learner:
  batch: 384
  updates_per_step: 0.15
  gamma: 0.9
  actor_lr: lin_1e-3_3e-5
  critic_lr: lin_1e-3_3e-5
  target_rate: 0.3
  action_penalty: lin_0.5_0.1
explore: {noise: lin_0.2_0.1, correlation: 0.5, epsilon: 0.05}
inputs: {achieved: false, closeup: 0.01}
replay: {selector: uniform, n_step: 2}
relabel: {future: 0.8, desired: 0.05, look_ahead: 25, jitter: 0.0015}
