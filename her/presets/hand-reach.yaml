tuned_for: [HandReach*]
steps: 150_000
envs: 8
eval: {every: 10_000}
learner:
  batch: 384
  updates_per_step: 0.2
  gamma: 0.9
  actor_lr: step_1e-3_0.2_0.7
  critic_lr: step_1e-3_0.2_0.7
  target_rate: 0.3
  action_penalty: 0.3
explore: {noise: 0.2, correlation: 0.5, epsilon: 0.05}
inputs: {achieved: false, closeup: 0.01}
replay: {selector: uniform, n_step: 2}
relabel: {future: 0.6, desired: 0.3}
