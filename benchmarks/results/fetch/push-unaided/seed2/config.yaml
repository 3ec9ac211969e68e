env: FetchPush-v4
env_kwargs: {}
method: her
seed: 2
steps: 60000
stop_at: 0.9
device: cpu
envs: 4
fast_envs: true
eval:
  every: 2000
  episodes: 20
  final_episodes: 100
  env_kwargs: {}
checkpoint:
  every_seconds: 300.0
  at_evaluations: false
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
  batch: 1024
  updates_per_step: 0.1
  gamma: 0.96
  learn_gamma: false
  anchor: 0.0
  actor_lr: 0.001
  critic_lr: 0.001
  max_grad_norm: null
  actor_every: 2
  target_every: 3
  target_rate: 0.4
  clip_target: true
  action_penalty: 0.4
  target_noise: 0.1
  temperature: 0.1
  learn_temperature: true
explore:
  warmup_steps: 400
  noise: 0.3
  correlation: 0.5
  epsilon: 0.1
inputs:
  difference: true
  achieved: false
  closeup: 0.07
  normalise: true
  memory: 100000
  min_deviation: 0.01
  clip: 5.0
replay:
  capacity: 1000000
  selector: motion
  n_step: 3
  draw_ahead: 16
  motion:
    share: 0.8
    distance: 0.025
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
  future: 0.68
  final: 0.0
  episode: 0.0
  random: 0.0
  desired: 0.15
  look_ahead: null
  keep_met: 0.15
  jitter: 0.01
symmetry:
  mirror: false
  shift: 0.0
relay:
  share: 0.0
  pursuit: 0.5
