# Picking and placing, and the base of the other Fetch presets. Lengths are metres.
tuned_for: [FetchPickAndPlace*]
steps: 40_000
eval: {every: 3000}
learner:
  batch: 512
  updates_per_step: 0.3
  # At the full rate success keeps wandering around 90%, so the last 30% of a run settles the policy.
  actor_lr: step_1.5e-3_0.2_0.7
  critic_lr: step_1.5e-3_0.2_0.7
  target_every: 5
  gamma: 0.95
  target_rate: 0.3
  action_penalty: 0.4
explore: {warmup_steps: 400, noise: 0.3, correlation: 0.5, epsilon: 0.05}
inputs: {achieved: false, closeup: 0.07, min_deviation: 0.01}
replay:
  n_step: 3
  motion: {distance: 0.025, lift_weight: 50}
relabel: {future: 0.68, desired: 0.15, look_ahead: 20, jitter: 0.01}
symmetry: {shift: 0.1}
relay: {share: 0.3, pursuit: 0.5}
