"""The policy of a flat agent."""

import torch

from her.arrays import Array, Obs
from her.config.flat import InputOptions, LearnerOptions
from her.learners.choice import make_actor
from her.learners.inputs import RELAYING, Inputs, Layout
from her.policy import Blueprint, Policy


class FlatBlueprint(Blueprint, frozen=True):
    inputs: InputOptions
    learner: LearnerOptions
    relay: bool = False
    layout: Layout = Layout()


class FlatPolicy(Policy):
    kind = "flat"
    blueprint_type = FlatBlueprint

    def __init__(self, blueprint: FlatBlueprint) -> None:
        super().__init__(blueprint)
        widths = self.spaces.widths | ({RELAYING: 1} if blueprint.relay else {})
        self.inputs = Inputs(widths, blueprint.inputs, blueprint.layout)
        self.actor = make_actor(blueprint.learner, self.inputs.state_width, self.inputs.width, self.spaces.action)

    @torch.no_grad()
    def act(self, obs: Obs) -> Array:
        return self.actor(self.inputs(obs)).numpy(force=True)
