"""Running statistics of network inputs."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from her.arrays import Array
from her.config.flat import InputOptions
from her.parallel import Communicator

_SHARE_OF_MEDIAN_DEVIATION = 0.01


class Normaliser(nn.Module):
    """Standardises by statistics that are pooled over ranks."""

    moments: Tensor
    mean: Tensor
    scale: Tensor

    def __init__(self, width: int, options: InputOptions, unit_changes: Sequence[int] = ()) -> None:
        """`unit_changes` are the columns from which on values may have other units."""
        super().__init__()
        self._options = options
        self._unit_changes = list(unit_changes)
        self.register_buffer("moments", torch.zeros(3, width, dtype=torch.float64))  # Count, sum, sum of squares.
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def forward(self, values: Tensor) -> Tensor:
        if not self._options.normalise:
            return values
        return ((values - self.mean) * self.scale).clamp_(-self._options.clip, self._options.clip)

    def update(self, values: Tensor, comm: Communicator) -> None:
        rows, options = values.numpy(force=True).astype(np.float64), self._options
        fresh = comm.sum([np.full(rows.shape[1], len(rows)), rows.sum(0), np.square(rows).sum(0)])
        fading = np.exp(-fresh[0, 0] / options.memory) if options.memory else 1.0
        count, total, squares = moments = fading * self.moments.numpy(force=True) + fresh
        mean = total / count
        deviation = np.sqrt(np.maximum(squares / count - mean**2, 0))
        floor = options.min_deviation or self._floor(np.where(deviation > 1e-6 * np.abs(mean), deviation, 0))
        for buffer, new in ((self.moments, moments), (self.mean, mean), (self.scale, 1 / np.maximum(deviation, floor))):
            buffer.copy_(torch.from_numpy(new))

    def _floor(self, deviation: Array) -> Array:
        """Keeps the rounding noise of nearly constant inputs small, by comparing them with their neighbours."""
        groups = np.split(deviation, self._unit_changes)
        floors = [_SHARE_OF_MEDIAN_DEVIATION * np.median(one[one > 0]) if one.any() else 1.0 for one in groups]
        return np.repeat(floors, [len(one) for one in groups])
