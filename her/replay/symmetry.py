"""Replays steps in the mirrors and at the shifts that a task declares (after Lin et al. 2020)."""

from collections.abc import Mapping, Sequence

import numpy as np

from her.arrays import Array
from her.config.flat import SymmetryOptions
from her.envs.knowledge import Knowledge, Mirror
from her.replay.sampler import Transitions

_ACTION = "action"


class Symmetry:
    """Samples are independent, so they simply take every combination of the mirrors in turn."""

    def __init__(
        self, knowledge: Knowledge, widths: Mapping[str, int], options: SymmetryOptions, rng: np.random.Generator
    ) -> None:
        """`widths` are those of the observation's keys and of `action`."""
        self._rng = rng
        self._reach = options.shift
        mirrors = knowledge.mirrors if options.mirror else ()
        shifts = knowledge.shifts if options.shift else ()
        self._shift_count = len(shifts)
        self._maps = {
            key: _combinations(mirrors, key, width)
            for key, width in widths.items()
            if any(key in mirror.sign or key in mirror.matrix for mirror in mirrors)
        }
        self._directions = {
            key: np.array([shift.get(key, np.zeros(width)) for shift in shifts], np.float32)
            for key, width in widths.items()
            if any(key in shift for shift in shifts)
        }

    def __call__(self, transitions: Transitions) -> None:
        both = (transitions.obs | {_ACTION: transitions.action}, transitions.next_obs)
        for key, maps in self._maps.items():
            for values in (arrays[key] for arrays in both if key in arrays):
                for turn, (matrix, offset) in enumerate(maps):
                    np.add(values[turn :: len(maps)] @ matrix, offset, out=values[turn :: len(maps)])
        amounts = self._rng.uniform(-self._reach, self._reach, (len(transitions.rows), self._shift_count))
        for key, directions in self._directions.items():
            displacement = amounts.astype(np.float32) @ directions
            for arrays in both:
                arrays[key] += displacement


def _combinations(mirrors: Sequence[Mirror], key: str, width: int) -> list[tuple[Array, Array]]:
    """Each subset of the mirrors as one map x @ matrix + offset."""
    maps = [(np.eye(width), np.zeros(width))]
    for mirror in mirrors:
        reflect = mirror.matrix.get(key, np.eye(width)) * mirror.sign.get(key, 1)
        maps += [(matrix @ reflect, offset @ reflect + mirror.offset.get(key, 0)) for matrix, offset in maps]
    return [(matrix.astype(np.float32), offset.astype(np.float32)) for matrix, offset in maps]
