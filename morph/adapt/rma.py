"""Rapid motor adaptation (Kumar et al. 2021), second phase: an adapter learns the latent of a frozen oracle."""

import copy
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from her.agent import Context, Learned, Stateful
from her.arrays import Obs
from her.envs.rollout import Actor, Episodes
from her.evaluation import Evaluator
from her.learners.optimiser import Optimiser
from her.replay.store import EpisodeStore
from her.state import SavesAttributes
from morph.adapt.agent import SacAgent, steps_of
from morph.adapt.history import HISTORY, recall
from morph.adapt.networks import HISTORY_LENGTH, FixedLatent
from morph.adapt.options import RmaConfig
from morph.adapt.policy import AdaptivePolicy
from morph.trial import Trial


class RmaAgent(SavesAttributes):
    """The policy is always the student, so no saved policy reads the body's vector.

    Given a `teaching` agent, the first share of the steps goes to that agent, whose policy is the oracle.
    """

    saved = ("policy", "oracle", "optimiser", "adapting", "last_round")

    def __init__(
        self,
        student: AdaptivePolicy,
        oracle: AdaptivePolicy,
        teaching: SacAgent | None,
        config: RmaConfig,
        context: Context,
    ) -> None:
        self.policy = student
        self.oracle = oracle
        self.adapting = teaching is None
        self.last_round = 0
        self._teaching = teaching
        self._config = config
        self._context = context
        self._trial = Trial(config.test, config, context)
        self._store = EpisodeStore.share_of(config.replay.capacity, context.comm, context.task.probe)
        self._rng = context.streams.local("adapter")
        adapter = student.network.encoder
        self._untrained_adapter = copy.deepcopy(adapter)
        self.optimiser = Optimiser(adapter.parameters(), lambda: config.rma.lr(context.clock.progress), context.comm)
        self._copy_controller()
        self._check_copy()

    @property
    def parts(self) -> dict[str, Stateful]:
        return {"rma": self, **(self._teaching.parts if self._teaching else {})}

    @property
    def stores(self) -> dict[str, EpisodeStore]:
        return {"adapter": self._store, **(self._teaching.stores if self._teaching else {})}

    def explorer(self) -> Actor:
        """The student acts from the first round on, so that its data cover its own mistakes."""
        self.adapting |= self._context.clock.progress >= self._config.rma.oracle_share
        return self._teaching.explorer() if self._teaching and not self.adapting else self.policy

    def observe(self, episodes: Episodes) -> None:
        if self._teaching and not self.adapting:
            self._teaching.observe(episodes)
        else:
            self._store.add(episodes)

    def learn(self) -> Learned:
        clock = self._context.clock
        before, self.last_round = self.last_round, clock.env_steps // self._config.eval.every
        if self._teaching and not self.adapting:
            learned = self._teaching.learn()
            self._copy_controller()
            return learned
        return self._regress() if self.last_round > before or clock.progress == 1 else Learned(0, {})

    def report(self, evaluator: Evaluator, directory: Path) -> dict[str, float]:
        """The adapter's error on new episodes, which are on the test bodies if there are any."""
        kwargs = {"bodies": self._trial.ids} if self._trial.ids else None
        moments = np.zeros((4, self.policy.blueprint.body.latent))
        for episodes in evaluator(self.policy, kwargs=kwargs).rollouts:
            with torch.no_grad():
                guess, latent = (part.numpy(force=True) for part in self._latents(steps_of(episodes)))
            moments += np.sum([np.ones_like(latent), latent, latent**2, (guess - latent) ** 2], 1, np.float64)
        count, *sums = self._context.comm.sum(moments)
        mean, square, error = sums / count
        variance = (square - mean**2).sum()
        columns = {
            "rma/held_out_error": float(error.mean()),
            "rma/held_out_r2": float(1 - error.sum() / variance) if variance > 1e-6 else float("nan"),
            "rma/oracle_return": float(evaluator(self.oracle).returns.mean()),
        }
        if self._trial.due:
            constant = FixedLatent(torch.tensor(mean, dtype=torch.float32, device=self._context.device))
            controls: dict[str, Actor] = {
                "oracle": self.oracle,
                "untrained_adapter": self.policy.with_encoder(self._untrained_adapter),
                "constant_latent": self.policy.with_encoder(constant),
            }
            columns |= self._trial(self.policy, controls, directory)
        return columns

    def _regress(self) -> Learned:
        """One round: minimises mean (adapter(history) - z(body))^2 over all episodes so far."""
        options, comm, store = self._config.rma, self._context.comm, self._store
        updates = -(-options.epochs * int(comm.sum(store.steps)) // options.batch)
        total = torch.zeros((), device=self._context.device)
        for _ in range(updates):
            rows = store.draw_uniform(options.batch // comm.size, self._rng)
            guess, latent = self._latents(store.obs(rows) | {HISTORY: recall(store, rows, HISTORY_LENGTH)})
            loss = (guess - latent).square().mean()
            self.optimiser.minimise(loss)
            total += loss.detach()
        return Learned(updates, {"loss/adapter": float(comm.sum(total.item())) / (comm.size * updates)})

    def _latents(self, obs: Obs) -> tuple[Tensor, Tensor]:
        """The adapter's and the oracle's."""
        inputs = self.policy.inputs(obs)
        with torch.no_grad():
            latent = self.oracle.network.encoder(inputs)
        return self.policy.network.encoder(inputs), latent

    def _copy_controller(self) -> None:
        self.policy.inputs.load_state_dict(self.oracle.inputs.state_dict())
        self.policy.network.controller.load_state_dict(self.oracle.network.controller.state_dict())

    @torch.no_grad()
    def _check_copy(self) -> None:
        """Checks on real steps that the student, given the oracle's latent, acts as the oracle does."""
        steps = steps_of(self._context.task.probe)
        given_latent = self.policy.with_encoder(self.oracle.network.encoder)
        actions = [policy.actor(policy.inputs(steps)) for policy in (given_latent, self.oracle)]
        if not torch.equal(*actions):
            raise RuntimeError("the student's copy of the controller does not act as the oracle does")
