"""The options of a flat agent, in groups that other methods reuse."""

from typing import Literal, Self

from pydantic import field_validator, model_validator

from her.config.fields import Count, Discount, NonNegative, Options, Positive, Share, Total, Whole, Widths
from her.config.run import RunConfig
from her.config.schedule import Schedule, ShareSchedule, schedule
from her.errors import suggestion

SELECTORS = ("uniform", "motion", "energy", "per")


class LearnerOptions(Options):
    kind: Literal["auto", "ddpg", "td3", "sac", "dqn"] = "auto"
    """auto is DQN for discrete actions and DDPG otherwise."""
    critic: Literal["plain", "distance", "l1", "l2", "dot", "mlp", "mrn"] = "plain"
    """distance predicts steps to the goal; l1, l2, dot and mlp join two towers; mrn is a metric residual network."""
    hidden: Widths = (128, 128, 128)
    """Widths of the hidden layers."""
    layer_norm: bool = False
    """LayerNorm in the critic."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """Of the hidden layers' products in updates. auto is bfloat16 where the CPU has it and the products are large."""
    batch: Total = 256
    """Samples per update over all ranks."""
    updates_per_step: NonNegative = 0.4
    """Updates per environment step."""
    gamma: Discount = 0.98
    """Discount per step."""
    learn_gamma: bool = False
    """The distance critic learns its discount, between 0.9 and 0.999."""
    anchor: NonNegative = 0.0
    """Weight of the loss that pins the value of reaching the very next achieved goal to zero."""
    actor_lr: Schedule = schedule(1e-3)
    """Adam's rate for the actor: a number, lin_START, lin_START_END or step_START_FACTOR_SHARE."""
    critic_lr: Schedule = schedule(1e-3)
    """Adam's rate for the critic."""
    max_grad_norm: Positive | None = None
    """Limit on the length of the averaged gradient."""
    actor_every: Count = 2
    """Critic updates per actor update."""
    target_every: Count = 10
    """Updates between moves of the target networks."""
    target_rate: Share = 0.05
    """How far the target networks move each time."""
    clip_target: bool = True
    """Clip targets to the returns that the task's rewards allow."""
    action_penalty: Schedule = schedule(0.15)
    """Weight of the mean squared action in the actor's loss (DDPG, TD3)."""
    target_noise: Schedule = schedule(0.1)
    """Deviation of TD3's target policy smoothing."""
    temperature: Positive = 0.1
    """SAC's entropy weight at the start."""
    learn_temperature: bool = True
    """Tune SAC's entropy weight towards an entropy of minus the action size."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.learn_gamma and self.critic != "distance":
            raise ValueError("learn_gamma needs the distance critic")
        return self


class ExploreOptions(Options):
    warmup_steps: Whole = 1000
    """Steps of uniform random actions before learning starts."""
    noise: Schedule = schedule(0.4)
    """Deviation of Gaussian noise on actions in [-1, 1]. SAC samples from its policy instead."""
    correlation: Share = 0.8
    """Correlation of that noise from one step to the next."""
    epsilon: ShareSchedule = schedule(0.1)
    """Share of uniform random actions (not for SAC)."""


class InputOptions(Options):
    difference: bool = True
    """Add the goal minus the achieved goal."""
    achieved: bool = True
    """Add the achieved goal, which some tasks leave out of the observation."""
    closeup: Positive | None = None
    """Add tanh(gap / this length) for the gaps from the achieved goal to the goal and to a declared effector."""
    normalise: bool = True
    """Standardise inputs by running statistics that all ranks share."""
    memory: Count | None = 100_000
    """Environment steps over which those statistics fade; none keeps all."""
    min_deviation: Positive | None = None
    """Floor of an input's deviation; by default 1% of the median input's, whatever the units."""
    clip: Positive = 5.0
    """Limit of a standardised input."""


class MotionOptions(Options):
    share: Share = 0.8
    """Share of samples from episodes in which the achieved goal moved (motion and energy); the rest are uniform."""
    distance: Positive | None = None
    """How far from its start it must end, in goal units; by default, so far that it no longer counts as there."""
    travel_weight: NonNegative = 0.0
    """Extra weight for each multiple of that distance by which it ends from its start."""
    lift_weight: NonNegative = 0.0
    """Extra weight for an episode that holds it that far above its start throughout, if the task declares up."""
    contact_weight: NonNegative = 0.0
    """Extra weight for an episode's steps up to the last at which a declared effector is near it."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.distance is None and (self.travel_weight or self.lift_weight):
            raise ValueError("travel_weight and lift_weight need a distance")
        return self


class EnergyOptions(Options):
    limit: Positive = 0.5
    """Largest gain of energy that one step counts for."""
    step_seconds: Positive = 0.04
    """Duration of a step."""


class PriorityOptions(Options):
    alpha: Share = 0.6
    """Exponent of the priorities; 0 is uniform."""
    beta: ShareSchedule = schedule("lin_0.4_1")
    """Exponent of the importance weights; 1 undoes the bias."""
    smoothing: Share = 0.3
    """Weight of the newest squared TD error in a step's priority, which so covers several goals."""


class ReplayOptions(Options):
    capacity: Total = 1_000_000
    """Steps kept over all ranks."""
    selector: str = "motion"
    """uniform, motion, energy, per, or module:builder for your own."""
    n_step: Count = 1
    """Steps of reward in each target."""
    draw_ahead: Count = 16
    """Batches that are drawn in one call. New priorities act from the next call on."""
    motion: MotionOptions = MotionOptions()
    energy: EnergyOptions = EnergyOptions()
    per: PriorityOptions = PriorityOptions()

    @field_validator("selector")
    @classmethod
    def _known(cls, name: str) -> str:
        if ":" not in name and name.lower() not in SELECTORS:
            raise ValueError(f"expected {', '.join(SELECTORS)} or module:builder.{suggestion(name, SELECTORS)}")
        return name if ":" in name else name.lower()


class RelabelOptions(Options):
    future: Share = 0.8
    """Share of samples whose goal is one achieved later in their episode."""
    final: Share = 0.0
    """Share whose goal is their episode's last achieved goal."""
    episode: Share = 0.0
    """Share whose goal is one achieved at any time in their episode."""
    random: Share = 0.0
    """Share whose goal is one achieved in any episode."""
    desired: Share = 0.0
    """Share whose goal is the desired goal of any episode. What the five shares leave keeps its own goal."""
    look_ahead: Count | None = None
    """Most steps between a sample and its future goal."""
    keep_met: Positive = 0.15
    """Relative weight, up to 1, of samples whose goal is met before they act."""
    jitter: NonNegative = 0.0
    """Deviation of noise on goals, in goal units; never along a task's up axis."""

    @property
    def share(self) -> float:
        return self.future + self.final + self.episode + self.random + self.desired

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.share > 1 + 1e-9:
            raise ValueError(
                f"future ({self.future:g}), final, episode, random and desired add up to {self.share:g}, more than 1"
            )
        if self.keep_met > 1:
            raise ValueError("keep_met must be at most 1")
        return self


class SymmetryOptions(Options):
    mirror: bool = True
    """Reflect samples in every combination of the mirrors that the task declares."""
    shift: NonNegative = 0.0
    """Move samples by up to this far, in goal units, along the directions that the task declares."""


class RelayOptions(Options):
    share: Share = 0.15
    """Share of samples that train on the task's relay goal, if it declares one; 0 turns the relay off."""
    pursuit: Share = 0.6
    """Share of exploring steps that pursue the relay goal until it is first reached."""


class Config(RunConfig):
    """DDPG with hindsight experience replay, and its variants."""

    learner: LearnerOptions = LearnerOptions()
    explore: ExploreOptions = ExploreOptions()
    inputs: InputOptions = InputOptions()
    replay: ReplayOptions = ReplayOptions()
    relabel: RelabelOptions = RelabelOptions()
    symmetry: SymmetryOptions = SymmetryOptions()
    relay: RelayOptions = RelayOptions()

    @model_validator(mode="after")
    def _single_steps(self) -> Self:
        if self.replay.n_step > 1 and (self.learner.learn_gamma or self.learner.anchor):
            raise ValueError("learner.learn_gamma and learner.anchor need replay.n_step 1")
        return self

    @property
    def relabels(self) -> bool:
        return self.relabel.share > 0
