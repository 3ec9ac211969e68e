"""How much episodes have to teach, judged by what happened to their achieved goals."""

import numpy as np

from her.arrays import ACHIEVED, STATE, Array
from her.config.flat import EnergyOptions, MotionOptions
from her.envs.goals import Goals
from her.envs.knowledge import Knowledge
from her.envs.rollout import INFO, Episodes

_GRAVITY = 9.81
_HANDOVERS_IN_CONTACT = 1.5


def motion(episodes: Episodes, options: MotionOptions, goals: Goals, knowledge: Knowledge) -> Array:
    """Each episode's score; with `contact_weight`, each step's, since no action matters once an object coasts."""
    scores, relay = _moved(episodes, options, goals, knowledge), knowledge.relay
    if not (relay and options.contact_weight):
        return scores
    gaps = np.linalg.norm(episodes.obs[STATE][:, :-1, relay.effector] - episodes.obs[ACHIEVED][:, :-1], axis=2)
    contact = (gaps < _HANDOVERS_IN_CONTACT * relay.handover) & episodes.mask
    weights = 1 + options.contact_weight * np.logical_or.accumulate(contact[:, ::-1], axis=1)[:, ::-1]
    return scores[:, None] * weights / weights.mean(1, keepdims=True, where=episodes.mask)


def _moved(episodes: Episodes, options: MotionOptions, goals: Goals, knowledge: Knowledge) -> Array:
    """1 if the achieved goal ended away from its start without falling, else 0; plus bonuses for travel and lift."""
    path = episodes.obs[ACHIEVED]
    if options.distance is None:
        info = {key: episodes.last(INFO + key) for key in goals.info_keys}
        return (~goals.judge(path[:, -1], path[:, 0], info)[1]).astype(np.float32)
    travel = np.linalg.norm(path[:, -1] - path[:, 0], axis=1) / options.distance
    moved = (travel > 1) * (1 + options.travel_weight * travel)
    if knowledge.up is None:
        return moved
    rise = path[:, :, knowledge.up] - path[:, :1, knowledge.up]
    share_aloft = ((rise[:, 1:] > options.distance) * episodes.mask).sum(1) / episodes.lengths
    return moved * (rise[:, -1] > -options.distance) + options.lift_weight * share_aloft


def energy(episodes: Episodes, options: EnergyOptions, knowledge: Knowledge) -> Array:
    """The summed gains in energy of an object of unit mass and inertia (Zhao and Tresp 2018)."""
    path = episodes.obs[ACHIEVED].astype(np.float64)
    squared_moves = np.square(np.diff(path[:, :, knowledge.position], axis=1)).sum(2)
    if knowledge.quaternion is not None:
        turns = path[:, :, knowledge.quaternion]
        squared_moves += np.square(2 * np.arccos(np.abs((turns[:, 1:] * turns[:, :-1]).sum(2)).clip(max=1)))
    total = 0.5 * squared_moves / options.step_seconds**2
    if knowledge.up is not None:
        total += _GRAVITY * (path[:, 1:, knowledge.up] - path[:, :1, knowledge.up])
    return (np.diff(total, axis=1, prepend=0).clip(0, options.limit) * episodes.mask).sum(1)
