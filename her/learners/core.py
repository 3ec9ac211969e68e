"""The temporal-difference update that DDPG, TD3, SAC and DQN share."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

import torch
from torch import Tensor, nn

from her.clock import Clock
from her.config.flat import LearnerOptions
from her.learners.optimiser import Optimiser, Target
from her.parallel import Communicator
from her.state import SavesAttributes

# Multiplications in one layer below which converting to bfloat16 costs more than it saves.
_PRODUCT_WORTH_ROUNDING = 192 * 128 * 128


class Batch(NamedTuple):
    inputs: Tensor
    action: Tensor
    reward: Tensor
    next_inputs: Tensor
    discount: Tensor
    """Gamma to the number of steps, or 0 after a terminal state."""
    weights: Tensor | None = None
    anchor_inputs: Tensor | None = None
    """The inputs with the next achieved goal as their goal."""
    target: Tensor | None = None
    """The TD target, if it is known already."""

    def split(self, sizes: int | list[int]) -> list["Batch"]:
        parts = [itertools.repeat(None) if part is None else part.split(sizes) for part in self]
        return [Batch(*batch) for batch in zip(*parts, strict=False)]


class Learner(Protocol):
    losses: dict[str, Tensor]
    """The latest value of each loss."""
    reward_range: tuple[float, float]
    """The least and the greatest reward of a step, which the trainer keeps up to date."""

    def update(self, samples: Batch, size: int) -> Tensor:
        """One update on all ranks from each `size` of the samples. Returns their TD errors."""

    def state_dict(self) -> Mapping[str, Any]: ...

    def load_state_dict(self, state: Mapping[str, Any], /) -> None: ...


class TdLearner(SavesAttributes, ABC):
    """Regresses every critic on y = clip(r + discount * V'(s')). A variant defines V' and how the policy improves."""

    saved: ClassVar[tuple[str, ...]] = ("updates", "critics", "target_critics", "critic_optimiser")

    def __init__(self, critics: Sequence[nn.Module], options: LearnerOptions, comm: Communicator, clock: Clock) -> None:
        self.options = options
        self.comm = comm
        self.clock = clock
        self.updates = 0
        self.losses: dict[str, Tensor] = {}
        self.reward_range = (-float("inf"), float("inf"))
        self.critics = nn.ModuleList(critics)
        self.critic_optimiser = self.optimiser(self.critics.parameters(), options.critic_lr)
        self.target_critics = Target(self.critics)
        self.targets: list[Target[Any]] = [self.target_critics]
        self._device = self.critic_optimiser.weights.device.type
        native = self._device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
        pays = native and options.batch // comm.size * max(options.hidden) ** 2 >= _PRODUCT_WORTH_ROUNDING
        self._bfloat16 = options.precision == "bfloat16" or (options.precision == "auto" and pays)

    @abstractmethod
    def next_value(self, batch: Batch) -> Tensor: ...

    @abstractmethod
    def improve_policy(self, batch: Batch) -> None: ...

    def value(self, critic: nn.Module, inputs: Tensor, action: Tensor) -> Tensor:
        return critic(inputs, action).squeeze(-1)

    def least_value(self, critics: Iterable[nn.Module], inputs: Tensor, action: Tensor) -> Tensor:
        least, *others = (self.value(critic, inputs, action) for critic in critics)
        for other in others:
            least = torch.minimum(least, other)
        return least

    def updates_with_fixed_targets(self) -> int:
        """How many updates from now on have targets that can be computed now."""
        return 1

    def update(self, samples: Batch, size: int) -> Tensor:
        errors, left = [], len(samples.reward)
        while left:
            ahead = min(left, size * self.updates_with_fixed_targets())
            block, samples = samples.split([ahead, left := left - ahead])
            with self.precision():
                block = block._replace(target=self.target(block))
            errors += [self._step(batch) for batch in block.split(size)]
        return torch.cat(errors)

    def _step(self, batch: Batch) -> Tensor:
        with self.precision():
            loss, td_errors = self.critic_loss(batch)
        self.critic_optimiser.minimise(loss)
        self.losses["loss/critic"] = loss.detach()
        self.updates += 1
        if self.updates % self.options.actor_every == 0:
            self.improve_policy(batch)
        if self.updates % self.options.target_every == 0:
            for target in self.targets:
                target.follow(self.options.target_rate)
        return td_errors

    def critic_loss(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The sum over critics of mean(w (Q - y)^2) + anchor * mean(Q(s, a, next achieved goal)^2), and y - Q."""
        target = self.target(batch) if batch.target is None else batch.target
        errors = [target - self.value(critic, batch.inputs, batch.action) for critic in self.critics]
        terms = [error.dot(error if batch.weights is None else error * batch.weights) for error in errors]
        if batch.anchor_inputs is not None:
            arrivals = [self.value(critic, batch.anchor_inputs, batch.action) for critic in self.critics]
            terms += [self.options.anchor * value.dot(value) for value in arrivals]
        return sum(terms[1:], terms[0]) / len(target), errors[0].detach()

    @torch.no_grad()
    def target(self, batch: Batch) -> Tensor:
        gamma, discount = self.options.gamma, batch.discount
        if self.options.learn_gamma:
            gamma = self.target_critics.network[0].gamma  # type: ignore[assignment]
            discount = discount * (gamma / self.options.gamma)
        target = torch.addcmul(batch.reward, discount, self.next_value(batch))
        if not self.options.clip_target:
            return target
        least, greatest = self.reward_range
        return target.clamp_(min(least, 0.0) / (1 - gamma), max(greatest, 0.0) / (1 - gamma))

    def optimiser(self, parameters: Iterable[nn.Parameter], rate: Callable[[float], float]) -> Optimiser:
        return Optimiser(parameters, lambda: rate(self.clock.progress), self.comm, self.options.max_grad_norm)

    def precision(self) -> torch.autocast:
        return torch.autocast(self._device, torch.bfloat16, enabled=self._bfloat16)
