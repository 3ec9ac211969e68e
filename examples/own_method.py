"""Your own method: goal-conditioned supervised learning (Ghosh et al. 2021), which has no critic.

It brings one loss and one option. MPI, resuming, metrics, plots and policy files come from the shared loop.

python -m her.train --env examples.own_task:Puck-v0 --steps 10_000 --method examples.own_method:build
"""

import torch
from torch import Tensor, nn

from her.agent import Context
from her.config import Config
from her.config.fields import Count
from her.config.flat import RelabelOptions
from her.envs.goals import TaskGoals
from her.flat.agent import FlatAgent
from her.flat.build import make_sampler
from her.flat.explore import Explorer
from her.flat.policy import FlatBlueprint, FlatPolicy
from her.learners.core import Batch
from her.learners.optimiser import Optimiser
from her.learners.trainer import Trainer
from her.replay.store import EpisodeStore
from her.state import SavesAttributes


class ImitationConfig(Config):
    horizon: Count = 5
    """Most steps between an action and the goal that it is taken to aim at."""


class Imitation(SavesAttributes):
    """Minimises mean |pi(s, g) - a|^2, where g is a goal that followed the action a."""

    saved = ("actor", "optimiser")

    def __init__(self, actor: nn.Module, config: Config, context: Context) -> None:
        self.actor = actor
        self.losses: dict[str, Tensor] = {}
        self.reward_range = (0.0, 0.0)
        rate = config.learner.actor_lr
        self.optimiser = Optimiser(actor.parameters(), lambda: rate(context.clock.progress), context.comm)

    def update(self, samples: Batch, size: int) -> Tensor:
        return torch.cat([self._step(batch) for batch in samples.split(size)])

    def _step(self, batch: Batch) -> Tensor:
        errors = (self.actor(batch.inputs) - batch.action).square().sum(1)
        self.optimiser.minimise(errors.mean())
        self.losses["loss/imitation"] = errors.mean().detach()
        return errors.detach()


def build(config: ImitationConfig, context: Context) -> FlatAgent:
    """The annotation of `config` gives this method its flags."""
    task, comm = context.task, context.comm
    config = config.model_copy(update={"relabel": RelabelOptions(future=1, look_ahead=config.horizon)})
    policy = FlatPolicy(FlatBlueprint(spaces=task.spaces, inputs=config.inputs, learner=config.learner))
    policy.to(context.device)
    goals = TaskGoals(task, comm)
    store = EpisodeStore.share_of(config.replay.capacity, comm, task.probe, goals.info_keys)
    sampler = make_sampler(config, context, store, goals, augmentations=[])
    trainer = Trainer(sampler, policy.inputs, Imitation(policy.actor, config, context), config.learner, context)
    rng = context.streams.local("explore")
    explorer = Explorer(policy.inputs, policy.actor, task.spaces, config.explore, context.clock, rng)
    return FlatAgent(policy, explorer, trainer, store, goals)
