"""Feeds a learner from a replay, at a fixed ratio of updates to steps."""

import contextlib
from collections.abc import Iterator

import numpy as np
import torch

from her.agent import Context, Learned
from her.arrays import ACHIEVED, DESIRED, Array
from her.config.flat import LearnerOptions
from her.envs.rollout import Episodes
from her.learners.core import Batch, Learner
from her.learners.inputs import Inputs
from her.replay.sampler import Replay, Transitions
from her.state import SavesAttributes


class Trainer(SavesAttributes):
    """Also keeps the statistics of inputs and rewards, so that neither one's units matter.

    Rewards are divided by the largest magnitude seen when learning starts, unless `scale_rewards` is off.
    """

    saved = ("inputs", "learner", "steps", "owed_updates", "reward_range", "reward_unit")

    def __init__(
        self,
        replay: Replay,
        inputs: Inputs,
        learner: Learner,
        options: LearnerOptions,
        context: Context,
        *,
        warmup_steps: int = 0,
        draw_ahead: int = 16,
        scale_rewards: bool = True,
    ) -> None:
        self.replay = replay
        self.inputs = inputs
        self.learner = learner
        self.steps = 0
        self.owed_updates = 0.0
        self.reward_range = [0.0, 0.0]
        self.reward_unit = 0.0 if scale_rewards else 1.0
        self._options = options
        self._comm = context.comm
        self._device = context.device
        self._warmup_steps = warmup_steps
        self._draw_ahead = draw_ahead

    def observe(self, episodes: Episodes) -> None:
        """Stores at least one episode on every rank. Statistics come from samples, and so cover relabelled goals."""
        self.replay.add(episodes)
        steps = int(episodes.lengths.sum())
        sample = self.replay.sample(steps)
        self.inputs.update(sample.obs, self._comm)
        self._widen_reward_range(sample)
        new_steps = int(self._comm.sum(steps))
        self.steps += new_steps
        if self.steps >= self._warmup_steps:
            self.owed_updates += self._options.updates_per_step * new_steps

    def learn(self) -> Learned:
        """Makes the updates that the observed steps have earned."""
        updates = int(self.owed_updates + 1e-9)
        self.owed_updates -= updates
        self.learner.losses.clear()
        for done in range(0, updates, self._draw_ahead):
            self._update(min(self._draw_ahead, updates - done))
        names = sorted(self.learner.losses)
        means = self._comm.sum([float(self.learner.losses[name]) for name in names]) / self._comm.size
        return Learned(updates, dict(zip(names, means.tolist(), strict=True)))

    def _update(self, count: int) -> None:
        size = self._options.batch // self._comm.size
        sample = self.replay.sample(count * size)
        self._widen_reward_range(sample)
        self.reward_unit = self.reward_unit or max(map(abs, self.reward_range))
        unit = self.reward_unit or 1.0
        self.learner.reward_range = (self.reward_range[0] / unit, self.reward_range[1] / unit)
        with _without_denormals():
            errors = self.learner.update(self._batch(sample, unit), size)
        self.replay.update(sample.rows, np.nan_to_num(errors.numpy(force=True)))

    def _widen_reward_range(self, sample: Transitions) -> None:
        rewards = sample.reward if sample.step_rewards is None else sample.step_rewards
        least, greatest = self._comm.max([-rewards.min(), rewards.max()]) * [-1, 1]
        self.reward_range = [min(self.reward_range[0], least), max(self.reward_range[1], greatest)]

    @torch.no_grad()
    def _batch(self, sample: Transitions, reward_unit: float) -> Batch:
        def tensor(values: Array) -> torch.Tensor:
            return torch.as_tensor(values, device=self._device)

        weights = anchor_inputs = None
        if sample.weights is not None:
            weights = tensor((sample.weights / self._comm.max(sample.weights.max())).astype(np.float32))
        if self._options.anchor:
            anchor_inputs = self.inputs(sample.obs | {DESIRED: sample.next_obs[ACHIEVED]})
        return Batch(
            self.inputs(sample.obs),
            tensor(sample.action),
            tensor(sample.reward) / reward_unit,
            self.inputs(sample.next_obs),
            tensor(sample.discount),
            weights,
            anchor_inputs,
        )


@contextlib.contextmanager
def _without_denormals() -> Iterator[None]:
    """Adam's moments of dead units decay into denormal numbers, which are slow. Physics must keep them."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
