env: HandReach-v3
env_kwargs: {}
method: her
seed: 0
steps: 500000
stop_at: null
device: cpu
envs: 8
fast_envs: true
eval:
  every: 50000
  episodes: 100
  final_episodes: 100
  env_kwargs: {}
checkpoint:
  every_seconds: 300.0
log:
  tensorboard: true
  wandb_project: null
learner:
  kind: auto
  critic: plain
  hidden:
  - 128
  - 128
  - 128
  layer_norm: false
  precision: auto
  batch: 384
  updates_per_step: 0.15
  gamma: 0.9
  learn_gamma: false
  anchor: 0.0
  actor_lr: lin_0.001_3e-05
  critic_lr: lin_0.001_3e-05
  max_grad_norm: null
  actor_every: 2
  target_every: 10
  target_rate: 0.3
  clip_target: true
  action_penalty: lin_0.5_0.1
  target_noise: 0.1
  temperature: 0.1
  learn_temperature: true
explore:
  warmup_steps: 1000
  noise: lin_0.2_0.1
  correlation: 0.5
  epsilon: 0.05
inputs:
  difference: true
  achieved: false
  closeup: 0.01
  normalise: true
  memory: 100000
  min_deviation: null
  clip: 5.0
replay:
  capacity: 1000000
  selector: uniform
  n_step: 2
  draw_ahead: 16
  motion:
    share: 0.8
    distance: null
    travel_weight: 0.0
    lift_weight: 0.0
    contact_weight: 0.0
  energy:
    limit: 0.5
    step_seconds: 0.04
  per:
    alpha: 0.6
    beta: lin_0.4_1.0
    smoothing: 0.3
relabel:
  future: 0.8
  final: 0.0
  episode: 0.0
  random: 0.0
  desired: 0.05
  look_ahead: 25
  keep_met: 0.15
  jitter: 0.0015
symmetry:
  mirror: true
  shift: 0.0
relay:
  share: 0.15
  pursuit: 0.6
