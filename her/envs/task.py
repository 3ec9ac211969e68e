"""A task: a Gymnasium id with its keyword arguments, as the rest of the project sees it."""

import functools
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from her.envs import fast
from her.envs.batch import Envs, GymEnvs, time_limit
from her.envs.checks import check_interface, check_knowledge
from her.envs.knowledge import Knowledge
from her.envs.lookup import make_env
from her.envs.rollout import SUCCESS_KEYS, Episodes, RandomActor, rollout
from her.envs.spaces import Spaces
from her.errors import UserError


class Task:
    def __init__(self, env_id: str, kwargs: Mapping[str, Any] | None = None, *, fast_envs: bool = True) -> None:
        self.id = env_id
        self.kwargs = dict(kwargs or {})
        self.fast_envs = fast_envs
        self.env = self.make()
        """An instance to ask about the task. Its state belongs to nobody."""
        self.spaces = Spaces.of(self.env)
        self.knowledge: Knowledge = self.attribute("knowledge") or fast.knowledge(self.env) or Knowledge()
        check_knowledge(env_id, self.knowledge, self.spaces)

    def make(self, **changes: Any) -> gymnasium.Env[Any, Any]:
        """A new stock environment."""
        return make_env(self.id, self.kwargs | changes)

    def variant(self, changes: Mapping[str, Any]) -> "Task":
        """The same task with some keyword arguments changed."""
        kwargs = self.kwargs | dict(changes)
        return self if kwargs == self.kwargs else Task(self.id, kwargs, fast_envs=self.fast_envs)

    def attribute(self, name: str) -> Any:
        """An attribute of the environment or of any of its wrappers, or None."""
        return self.env.get_wrapper_attr(name) if self.env.has_wrapper_attr(name) else None

    @functools.cached_property
    def envs(self) -> Envs:
        """Episodes always run to their end, so training and evaluation can share one batch."""
        return (self.fast_envs and fast.batched(self.env)) or GymEnvs(self.make, self.spaces)

    @functools.cached_property
    def probe(self) -> Episodes:
        """Two random episodes, the same on every rank, that show the task's conventions."""
        if isinstance(self.envs, GymEnvs):
            check_interface(self.id, self.env, self.spaces)
        episodes = rollout(self.envs, self.spaces, RandomActor(self.spaces, np.random.default_rng(0)), [0, 1])
        if self.spaces.has_goal and np.isnan(episodes.steps["success"]).any():
            raise UserError(f"{self.id} has goals, but its steps' info holds neither {' nor '.join(SUCCESS_KEYS)}")
        return episodes

    @property
    def reports_success(self) -> bool:
        return not np.isnan(self.probe.steps["success"]).any()

    @property
    def horizon(self) -> int:
        """The time limit, or the longest probed episode if the task declares none."""
        return time_limit(self.env) or self.attribute("horizon") or int(self.probe.lengths.max())
