"""DDPG (Lillicrap et al. 2016) and TD3 (Fujimoto et al. 2018)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from her.clock import Clock
from her.config.flat import LearnerOptions
from her.learners.core import Batch, TdLearner
from her.learners.optimiser import Target
from her.parallel import Communicator


class Ddpg(TdLearner):
    saved = (*TdLearner.saved, "actor", "target_actor", "actor_optimiser")
    critic_count = 1

    def __init__(
        self, actor: nn.Module, critics: Sequence[nn.Module], options: LearnerOptions, comm: Communicator, clock: Clock
    ) -> None:
        super().__init__(critics, options, comm, clock)
        self.actor = actor
        self.actor_optimiser = self.optimiser(actor.parameters(), options.actor_lr)
        self.target_actor = Target(actor)
        self.targets.append(self.target_actor)

    def updates_with_fixed_targets(self) -> int:
        return self.options.target_every - self.updates % self.options.target_every

    def next_action(self, inputs: Tensor) -> Tensor:
        return self.target_actor.network(inputs)

    def next_value(self, batch: Batch) -> Tensor:
        """V'(s') = Q'(s', pi'(s')), the least over the critics."""
        return self.least_value(self.target_critics.network, batch.next_inputs, self.next_action(batch.next_inputs))

    def actor_loss(self, batch: Batch) -> Tensor:
        """-mean Q(s, pi(s)) + penalty * mean pi(s)^2."""
        action = self.actor(batch.inputs)
        value = self.value(self.critics[0], batch.inputs, action)
        return self.options.action_penalty(self.clock.progress) * action.square().mean() - value.mean()

    def improve_policy(self, batch: Batch) -> None:
        with self.precision():
            loss = self.actor_loss(batch)
        self.actor_optimiser.minimise(loss)
        self.losses["loss/actor"] = loss.detach()


class Td3(Ddpg):
    """Two critics, and clipped noise on the target action."""

    critic_count = 2

    def next_action(self, inputs: Tensor) -> Tensor:
        action = super().next_action(inputs)
        noise = torch.randn_like(action).mul_(self.options.target_noise(self.clock.progress)).clamp_(-0.5, 0.5)
        return noise.add_(action).clamp_(-1, 1)
