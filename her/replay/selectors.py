"""Which stored steps are replayed. Priorities live in the store, so selectors have no state to save."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from her.arrays import Array
from her.clock import Clock
from her.config.flat import PriorityOptions
from her.envs.rollout import Episodes
from her.replay.store import PRIORITY, EpisodeStore

_LEAST_ERROR = 1e-4


class Draw(NamedTuple):
    rows: Array
    weights: Array | None = None
    """Importance weights, up to a common factor."""


class Selector(Protocol):
    """Chooses which stored steps to replay. It may use no collective."""

    def priorities(self, episodes: Episodes) -> Array | None:
        """The priorities with which new episodes are stored: [episodes, T], [episodes, 1] or none."""

    def draw(self, count: int) -> Draw: ...

    def update(self, rows: Array, td_errors: Array) -> None: ...


class Uniform:
    def __init__(self, store: EpisodeStore, rng: np.random.Generator) -> None:
        self._store = store
        self._rng = rng

    def priorities(self, episodes: Episodes) -> None:
        return None

    def draw(self, count: int) -> Draw:
        return Draw(self._store.draw_uniform(count, self._rng))

    def update(self, rows: Array, td_errors: Array) -> None:
        pass


class ByEpisode:
    """Draws a share of the steps in proportion to a score per episode, or per step, and the rest uniformly."""

    def __init__(
        self, store: EpisodeStore, rng: np.random.Generator, score: Callable[[Episodes], Array], share: float
    ) -> None:
        self._store = store
        self._rng = rng
        self._score = score
        self._share = share

    def priorities(self, episodes: Episodes) -> Array:
        return self._score(episodes).reshape(len(episodes.lengths), -1)

    def draw(self, count: int) -> Draw:
        rows = self._store.draw_uniform(count, self._rng)
        scored = np.flatnonzero(self._rng.random(count) < self._share)
        rows[scored] = self._store.draw_by_priority(len(scored), self._rng)
        return Draw(rows)

    def update(self, rows: Array, td_errors: Array) -> None:
        pass


class Prioritised:
    """Proportional prioritised replay (Schaul et al. 2016): P(i) ∝ p_i^alpha, with weights (N P(i))^-beta.

    A step's TD error depends on the goal that it was given, so p_i is a running root mean square of its errors.
    """

    def __init__(self, store: EpisodeStore, rng: np.random.Generator, options: PriorityOptions, clock: Clock) -> None:
        self._store = store
        self._rng = rng
        self._options = options
        self._clock = clock

    def priorities(self, episodes: Episodes) -> Array:
        return np.full((len(episodes.lengths), 1), self._store[PRIORITY].max() if self._store.steps else 1.0)

    def draw(self, count: int) -> Draw:
        store = self._store
        rows = store.draw_by_priority(count, self._rng)
        times_uniform = store[PRIORITY][rows] * (store.steps / store.total_priority)
        return Draw(rows, times_uniform ** -self._options.beta(self._clock.progress))

    def update(self, rows: Array, td_errors: Array) -> None:
        alpha, smoothing = self._options.alpha, self._options.smoothing
        if alpha == 0:
            return
        rows, inverse, repeats = np.unique(rows, return_inverse=True, return_counts=True)
        newest = np.bincount(inverse, np.square(td_errors, dtype=np.float64)) / repeats
        former = self._store[PRIORITY][rows].astype(np.float64) ** (2 / alpha)
        mean_square = np.maximum(former + smoothing * (newest - former), _LEAST_ERROR**2)
        self._store.set_priorities(rows, mean_square ** (alpha / 2))
