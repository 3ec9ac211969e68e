extends: fetch
tuned_for: [FetchSlide*]
steps: 250_000
envs: 8
eval: {every: 25_000}
learner:
  hidden: [192, 192, 192]
  updates_per_step: 0.2
  gamma: 0.98
  target_every: 10
  action_penalty: 0.3
  actor_lr: lin_1e-3_3e-5
  critic_lr: lin_1e-3_3e-5
explore: {noise: 0.2, epsilon: 0.05}
replay:
  motion: {lift_weight: 0, travel_weight: 1, contact_weight: 6}
relabel: {future: 0.3, final: 0.3, desired: 0.3, look_ahead: none, jitter: 0.03}
symmetry: {shift: 0.05}
relay: {share: 0.1, pursuit: 0.3}
