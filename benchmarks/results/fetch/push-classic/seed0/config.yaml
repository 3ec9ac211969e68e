env: FetchPush-v4
env_kwargs: {}
method: her
seed: 0
steps: 2000000
stop_at: 0.9
device: cpu
envs: 16
fast_envs: true
eval:
  every: 40000
  episodes: 20
  final_episodes: 100
  env_kwargs: {}
checkpoint:
  every_seconds: 300.0
log:
  tensorboard: true
  wandb_project: null
learner:
  kind: ddpg
  critic: plain
  hidden:
  - 256
  - 256
  - 256
  layer_norm: false
  precision: float32
  batch: 2048
  updates_per_step: 0.05
  gamma: 0.98
  learn_gamma: false
  anchor: 0.0
  actor_lr: 0.001
  critic_lr: 0.001
  max_grad_norm: null
  actor_every: 1
  target_every: 40
  target_rate: 0.05
  clip_target: true
  action_penalty: 1.0
  target_noise: 0.1
  temperature: 0.1
  learn_temperature: true
explore:
  warmup_steps: 0
  noise: 0.2
  correlation: 0.0
  epsilon: 0.3
inputs:
  difference: false
  achieved: false
  closeup: null
  normalise: true
  memory: null
  min_deviation: 0.01
  clip: 5.0
replay:
  capacity: 1000000
  selector: uniform
  n_step: 1
  draw_ahead: 2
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
  desired: 0.0
  look_ahead: null
  keep_met: 1.0
  jitter: 0.0
symmetry:
  mirror: false
  shift: 0.0
relay:
  share: 0.0
  pursuit: 0.6
