"""From observations to standardised network inputs."""

from collections.abc import Mapping
from typing import Any

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from her.arrays import ACHIEVED, DESIRED, STATE
from her.config.flat import InputOptions
from her.envs.knowledge import Knowledge
from her.learners.normaliser import Normaliser
from her.parallel import Communicator

# An optional key of the observation: 1 where the goals are the relay's, and 0 where they are the task's.
RELAYING = "relaying"


class Layout(BaseModel, frozen=True):
    """The part of a task's `Knowledge` that shapes the inputs, as plain data for a policy's file."""

    effector: tuple[int, ...] = ()
    quaternion: tuple[int, ...] = ()
    ignored: dict[str, tuple[int, ...]] = {}

    @classmethod
    def of(cls, knowledge: Knowledge, widths: Mapping[str, int]) -> "Layout":
        return cls(
            effector=tuple(range(widths[STATE])[knowledge.relay.effector]) if knowledge.relay else (),
            quaternion=tuple(range(widths[DESIRED])[knowledge.quaternion]) if knowledge.quaternion else (),
            ignored={key: tuple(columns) for key, columns in knowledge.ignored.items()},
        )


class Inputs(nn.Module):
    """Joins the state's keys, then the goal's, and standardises them. Subclasses change `features`."""

    def __init__(self, widths: Mapping[str, int], options: InputOptions, layout: Layout | None = None) -> None:
        """`widths` has the keys to read; without goal keys there are no goal inputs."""
        super().__init__()
        self._options = options
        self._layout = layout or Layout()
        self._state_keys = [key for key in widths if key not in (ACHIEVED, DESIRED, RELAYING)]
        self._has_goal = DESIRED in widths
        self._has_relay = RELAYING in widths
        for key, columns in self._layout.ignored.items():
            self.register_buffer(f"_kept_{key}", torch.ones(widths[key]), persistent=False)
            self.get_buffer(f"_kept_{key}")[list(columns)] = 0
        goal_units_start = sum(widths[key] for key in self._state_keys)
        if self._has_goal and options.achieved:
            self._state_keys.append(ACHIEVED)
        self._sees_contact = bool(self._has_goal and options.closeup and self._layout.effector)
        self.state_width = sum(widths[key] for key in self._state_keys)
        self.state_width += len(self._layout.effector) * self._sees_contact
        self.width = self.features({key: torch.zeros(1, width) for key, width in widths.items()}).shape[1]
        self.normaliser = Normaliser(self.width, options, [goal_units_start])

    def features(self, obs: Mapping[str, Tensor]) -> Tensor:
        obs = {**obs, **{key: obs[key] * getattr(self, f"_kept_{key}") for key in self._layout.ignored}}
        parts = [obs[key] for key in self._state_keys]
        if self._sees_contact:
            parts.append(self._closeup(obs[ACHIEVED] - obs[STATE][:, _span(self._layout.effector)]))
        return torch.cat(parts + self._goal_features(obs) if self._has_goal else parts, 1)

    def forward(self, obs: Mapping[str, Any]) -> Tensor:
        """Takes arrays or tensors."""
        return self.normaliser(self.features(self._tensors(obs)))

    def update(self, obs: Mapping[str, Any], comm: Communicator) -> None:
        self.normaliser.update(self.features(self._tensors(obs)), comm)

    def _tensors(self, obs: Mapping[str, Any]) -> dict[str, Tensor]:
        device = self.normaliser.mean.device
        return {key: torch.as_tensor(values, device=device) for key, values in obs.items()}

    def _goal_features(self, obs: Mapping[str, Tensor]) -> list[Tensor]:
        parts, gap = [obs[DESIRED]], obs[DESIRED] - obs[ACHIEVED]
        if self._layout.quaternion:
            columns = _span(self._layout.quaternion)
            turn = _turn(obs[ACHIEVED][:, columns], obs[DESIRED][:, columns])
            gap = torch.cat([gap[:, : columns.start], turn, gap[:, columns.stop :]], 1)
        difference = gap
        if self._has_relay:
            relaying = obs[RELAYING] if RELAYING in obs else torch.zeros_like(gap[:, :1])
            parts += [relaying, gap * relaying]
            difference = gap * (1 - relaying)
        if self._options.difference:
            parts.append(difference)
        return [*parts, self._closeup(gap)] if self._options.closeup else parts

    def _closeup(self, gap: Tensor) -> Tensor:
        """Flat for large gaps, so that once it is standardised it tells small ones apart."""
        length = self._options.closeup or 1.0
        return (gap / length).tanh() * length


def _span(columns: tuple[int, ...]) -> slice:
    return slice(columns[0], columns[-1] + 1)


def _turn(start: Tensor, end: Tensor) -> Tensor:
    """The quaternion end * conj(start) - 1, in the order w, x, y, z. Like a difference, it is zero at the goal."""
    along = (start * end).sum(1, keepdim=True) - 1
    across = start[:, :1] * end[:, 1:] - end[:, :1] * start[:, 1:] + torch.linalg.cross(start[:, 1:], end[:, 1:])
    return torch.cat([along, across], 1)
