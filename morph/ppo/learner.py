"""Proximal policy optimisation (Schulman et al. 2017), with gradients averaged over ranks."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from her.agent import Context, Learned
from her.arrays import Array
from her.config.flat import InputOptions
from her.learners.normaliser import Normaliser
from her.learners.optimiser import Optimiser
from her.replay.store import AGE, LEFT, EpisodeStore
from her.state import SavesAttributes
from morph.ppo.options import PpoOptions
from morph.ppo.policy import PpoPolicy
from morph.ppo.returns import advantages, discounted_sums

_REWARD_LIMIT = 10.0
_ADAM_EPSILON = 1e-5


class Samples(NamedTuple):
    inputs: Tensor
    action: Tensor
    log_probability: Tensor
    value: Tensor
    target: Tensor
    advantage: Tensor


class Ppo(SavesAttributes):
    saved = ("policy", "critic", "returns", "optimiser")

    def __init__(self, policy: PpoPolicy, options: PpoOptions, context: Context) -> None:
        self.policy = policy
        self.critic = policy.new_network(options.hidden, 1).to(context.device)
        self.returns = Normaliser(1, InputOptions(memory=None))
        self._options = options
        self._comm, self._clock, self._device = context.comm, context.clock, context.device
        self._rng = context.streams.local("minibatches")
        self.optimiser = Optimiser(
            [*policy.parameters(), *self.critic.parameters()],
            lambda: options.lr(context.clock.progress),
            context.comm,
            options.max_grad_norm,
            _ADAM_EPSILON,
        )

    def learn(self, rollout: EpisodeStore) -> Learned:
        """Ranks hold different numbers of steps. Each splits its own into as many minibatches as the others do."""
        options, comm = self._options, self._comm
        samples, total = self.samples(rollout), float(comm.sum(rollout.steps))
        count = max(round(total / options.batch), 1)
        sizes = np.diff(np.arange(count + 1) * rollout.steps // count)
        for _ in range(options.epochs):
            order = torch.as_tensor(self._rng.permutation(rollout.steps), device=self._device)
            shuffled = Samples(*(part[order] for part in samples))
            shuffled = shuffled._replace(advantage=self._standardised(shuffled.advantage, sizes))
            for parts in zip(*(part.split(sizes.tolist()) for part in shuffled), strict=True):
                # With this weight the mean over ranks counts every step alike.
                self.optimiser.minimise(self.summed_loss(Samples(*parts)) * (count * comm.size / total))
        return Learned(options.epochs * count, self._diagnosis(samples, total))

    def summed_loss(self, batch: Samples) -> Tensor:
        """The sum of -min(r A, clip(r, 1 - e, 1 + e) A) + c_1 (V - G)^2 - c_2 H (equations 7 and 9)."""
        options, progress = self._options, self._clock.progress
        log_probability, entropy = self.policy.actor.judge(batch.inputs, batch.action)
        ratio, clip = (log_probability - batch.log_probability).exp(), options.clip(progress)
        gain = torch.minimum(ratio * batch.advantage, ratio.clamp(1 - clip, 1 + clip) * batch.advantage)
        value = self.critic(batch.inputs).squeeze(1)
        if options.value_clip:
            value = batch.value + (value - batch.value).clamp(
                -options.value_clip(progress), options.value_clip(progress)
            )
        error = value - batch.target
        loss = options.value_weight * error.dot(error) - gain.sum()
        return loss - options.entropy_weight * len(gain) * entropy if options.entropy_weight and len(gain) else loss

    @torch.no_grad()
    def samples(self, rollout: EpisodeStore) -> Samples:
        """Probabilities and values are those of the policy that acted. Only then do the inputs' statistics move."""
        options, inputs, rows = self._options, self.policy.inputs, np.flatnonzero(rollout[LEFT])
        obs, action = rollout.obs(rows), torch.as_tensor(rollout["action"][rows], device=self._device)
        old_inputs = inputs(rollout.obs(np.arange(len(rollout[LEFT]))))
        values = self.critic(old_inputs).squeeze(1).numpy(force=True)
        log_probability, _ = self.policy.actor.judge(old_inputs[torch.as_tensor(rows)], action)
        reward = self._scaled(rollout["reward"][rows], first=rollout[AGE][rows] == 0)
        value, terminated, last = values[rows], rollout["terminated"][rows], rollout[LEFT][rows] == 1
        advantage = advantages(reward, value, values[rows + 1], terminated, last, options.gamma, options.gae_lambda)
        inputs.update(obs, self._comm)
        estimates = torch.tensor(np.stack([value, value + advantage, advantage]), dtype=torch.float32)
        return Samples(inputs(obs), action, log_probability, *estimates.to(self._device))

    def _scaled(self, reward: Array, first: Array) -> Array:
        if not self._options.normalise_rewards:
            return reward
        so_far = discounted_sums(reward[::-1], self._options.gamma, first[::-1])
        self.returns.update(torch.from_numpy(so_far[:, None]), self._comm)
        return (reward * self.returns.scale.item()).clip(-_REWARD_LIMIT, _REWARD_LIMIT)

    def _standardised(self, advantage: Tensor, sizes: Array) -> Tensor:
        """Within each minibatch, over all ranks, with one collective per epoch."""
        values, batch = advantage.numpy(force=True).astype(np.float64), np.repeat(np.arange(len(sizes)), sizes)
        count, total, squares = self._comm.sum([np.bincount(batch, values**power, len(sizes)) for power in range(3)])
        mean = total[batch] / count[batch]
        deviation = np.sqrt(np.maximum(squares[batch] / count[batch] - mean**2, 0))
        return advantage.new_tensor((values - mean) / (deviation + 1e-8))

    @torch.no_grad()
    def _diagnosis(self, samples: Samples, total: float) -> dict[str, float]:
        """Means over the whole rollout, after its updates."""
        log_probability, entropy = self.policy.actor.judge(samples.inputs, samples.action)
        change = log_probability - samples.log_probability
        terms = {
            "loss/critic": (self.critic(samples.inputs).squeeze(1) - samples.target).square(),
            "ppo/entropy": entropy.expand_as(change),
            "ppo/kl": change.expm1() - change,
            "ppo/clipped": change.expm1().abs() > self._options.clip(self._clock.progress),
        }
        means = self._comm.sum([term.sum().item() for term in terms.values()]) / total
        return dict(zip(terms, means.tolist(), strict=True))
