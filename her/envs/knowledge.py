"""What a task may declare about itself, as the attribute `knowledge` of its environment. All of it is optional."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from her.arrays import Array


@dataclass(frozen=True)
class Mirror:
    """A reflection or turn that leaves dynamics and rewards unchanged: x becomes `sign * (x @ matrix) + offset`."""

    sign: Mapping[str, Array] = field(default_factory=dict)
    """Per observation key, and for `action`."""
    offset: Mapping[str, Array] = field(default_factory=dict)
    matrix: Mapping[str, Array] = field(default_factory=dict)
    """For a map that swaps or mixes entries."""


@dataclass(frozen=True)
class Relay:
    """An easier goal on the way: first bring an effector to the thing that the task moves."""

    effector: slice
    """Where the effector's position is in `observation`; it lives in the same space as the goals."""
    radius: float
    """How near counts as reaching a point."""
    handover: float
    """How near to the achieved goal the effector must come before exploration stops pursuing it."""


@dataclass(frozen=True)
class Knowledge:
    mirrors: tuple[Mirror, ...] = ()
    shifts: tuple[Mapping[str, Array], ...] = ()
    """Directions, per observation key, along which the whole scene may be moved."""
    relay: Relay | None = None
    up: int | None = None
    """The coordinate of a goal that is its height."""
    position: slice = field(default_factory=lambda: slice(None))
    """The coordinates of a goal that are a position."""
    quaternion: slice | None = None
    """The coordinates of a goal that are an orientation, in the order w, x, y, z."""
    ignored: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Entries, per observation key, that say nothing about the task. The networks see them as zero."""
