"""Says in one line where an environment departs from Gymnasium's interface, or from what it declares."""

import inspect
import logging
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from her.arrays import DESIRED, STATE, Obs
from her.envs.knowledge import Knowledge
from her.envs.spaces import Spaces
from her.errors import UserError

_OLD_GYM = "A task for the old gym package runs through shimmy:GymV21Environment-v0."
log = logging.getLogger(__name__)


def check_interface(env_id: str, env: gymnasium.Env[Any, Any], spaces: Spaces) -> None:
    """Resets the environment twice and steps it once."""
    try:
        inspect.signature(env.unwrapped.reset).bind(seed=0, options=None)
    except TypeError as error:
        raise UserError(f"{env_id}: reset must take the keywords seed and options. {_OLD_GYM}") from error
    first, second = _start(env_id, env, spaces), _start(env_id, env, spaces)
    if not all(np.array_equal(first[key], second[key], equal_nan=True) for key in first):
        log.info(f"{env_id} starts differently from one seed, so runs will not repeat. Draw from its self.np_random.")

    while isinstance(env, gymnasium.wrappers.TimeLimit | gymnasium.wrappers.OrderEnforcing):
        env = env.env  # These would fail on a result of the wrong length before it can be explained.
    result: Any = env.step(spaces.to_env(spaces.random_actions(1, np.random.default_rng(0)))[0])
    if not (isinstance(result, tuple) and len(result) == 5 and isinstance(result[4], Mapping)):
        raise UserError(f"{env_id}: step must return (observation, reward, terminated, truncated, info). {_OLD_GYM}")
    _require_declared_shapes(f"{env_id}: step", result[0], spaces)
    if np.asarray(result[1]).size != 1 or result[1] is None:
        raise UserError(f"{env_id}: a step's reward must be one number, and it is {result[1]!r}")


def check_knowledge(env_id: str, knowledge: object, spaces: Spaces) -> None:
    if not isinstance(knowledge, Knowledge):
        raise UserError(f"{env_id}: its attribute knowledge must be a her.envs.knowledge.Knowledge")
    widths = spaces.widths | {"action": spaces.action.width}
    vectors = [*knowledge.shifts, *(part for mirror in knowledge.mirrors for part in (mirror.sign, mirror.offset))]
    for parts, axes in ((vectors, 1), ([mirror.matrix for mirror in knowledge.mirrors], 2)):
        for key, values in (item for part in parts for item in part.items()):
            if np.shape(values) != (widths.get(key),) * axes:
                raise UserError(f"{env_id}: a symmetry gives {key} the shape {np.shape(values)}; widths are {widths}")
    for key, columns in knowledge.ignored.items():
        if key not in spaces.widths or not all(0 <= column < widths[key] for column in columns):
            raise UserError(f"{env_id}: knowledge ignores {list(columns)} of {key}; widths are {spaces.widths}")
    goal = range(widths.get(DESIRED, 0))
    if knowledge.relay and not 0 < len(range(widths.get(STATE, 0))[knowledge.relay.effector]) == len(goal):
        raise UserError(f"{env_id}: the relay's effector must be as wide as a goal, which has {len(goal)} entries")
    if (knowledge.quaternion and len(goal[knowledge.quaternion]) != 4) or knowledge.up not in (None, *goal):
        raise UserError(f"{env_id}: up must be one of a goal's {len(goal)} entries, and quaternion four of them")


def _start(env_id: str, env: gymnasium.Env[Any, Any], spaces: Spaces) -> Obs:
    result = env.reset(seed=0)
    if not (isinstance(result, tuple) and len(result) == 2):
        raise UserError(f"{env_id}: reset must return (observation, info). {_OLD_GYM}")
    _require_declared_shapes(f"{env_id}: reset", result[0], spaces)
    return spaces.encode(result[0])


def _require_declared_shapes(source: str, observation: Any, spaces: Spaces) -> None:
    parts = observation if isinstance(observation, Mapping) else {STATE: observation}
    given = {key: np.shape(parts[key]) for key in spaces.observation if key in parts}
    declared = {key: field.shape for key, field in spaces.observation.items()}
    if given != declared or isinstance(observation, Mapping) != spaces.keyed:
        raise UserError(f"{source} gives the shapes {given}, but observation_space declares {declared}")
