"""The Shadow Hand tasks of Gymnasium-Robotics (Plappert et al. 2018): fast stepping and symmetries."""

from typing import Any

import mujoco
import numpy as np
from gymnasium_robotics.envs.shadow_dexterous_hand.reach import FINGERTIP_SITE_NAMES
from gymnasium_robotics.utils.rotations import quat2mat, quat_mul

from her.arrays import ACHIEVED, DESIRED, STATE, Array
from her.envs.fast.simulations import Simulations
from her.envs.knowledge import Knowledge, Mirror

_HAND_JOINTS = 24
_SPIN, _POSE = slice(51, 54), slice(54, 61)  # The object's, in the observation.


class Hand:
    success_key = "is_success"

    def __init__(self, env: Any) -> None:
        self._env = env
        self._low, self._high = env.model.actuator_ctrlrange.T
        self._fingertips = [env.model.site(name).id for name in FINGERTIP_SITE_NAMES]
        self._object = env.model.joint("object:joint") if _manipulates(env) else None

    def advance(self, simulations: list[Any], actions: Array) -> None:
        low, high = self._low, self._high
        controls = ((high + low) / 2.0 + actions * ((high - low) / 2.0)).clip(low, high)
        for data, control in zip(simulations, controls, strict=True):
            data.ctrl = control
            mujoco.mj_step(self._env.model, data, self._env.n_substeps)

    def observe(self, simulations: list[Any]) -> tuple[Array, Array]:
        qpos, qvel = np.array([data.qpos for data in simulations]), np.array([data.qvel for data in simulations])
        parts = [qpos[:, :_HAND_JOINTS], qvel[:, :_HAND_JOINTS]]
        if self._object is None:
            achieved = np.array([data.site_xpos[self._fingertips].ravel() for data in simulations])
        else:
            parts.append(qvel[:, self._object.dofadr[0] :][:, :6])
            achieved = qpos[:, self._object.qposadr[0] :][:, :7]
        return np.concatenate([*parts, achieved], 1), achieved

    def succeeded(self, achieved: Array, desired: Array) -> Array:
        return self._env._is_success(achieved, desired)


def batched(env: Any, limit: int) -> Simulations | None:
    # The pen's success test mixes up the rows of a batch, and touch sensors are not read here.
    unusual = env.relative_control or getattr(env, "ignore_z_target_rotation", False) or hasattr(env, "touch_get_obs")
    return None if unusual else Simulations(env, Hand(env), limit)


def knowledge(env: Any) -> Knowledge:
    if not _manipulates(env):
        return Knowledge()
    holds_a_cube = env.model.geom("object").type == mujoco.mjtGeom.mjGEOM_BOX
    return Knowledge(
        # Together they make every quarter turn, with both signs of its quaternion.
        mirrors=tuple(_turned(env, quarters * np.pi / 2) for quarters in (1, 2, 4)) if holds_a_cube else (),
        up=2,
        position=slice(0, 3),
        quaternion=slice(3, 7),
        ignored={DESIRED: range(3)} if env.target_position == "ignore" else {},
    )


def _turned(env: Any, angle: float) -> Mirror:
    """The same scene with the cube's faces named anew, by a turn about its own z axis. Its spin is in its own frame."""
    turn = np.array([np.cos(angle / 2), 0, 0, np.sin(angle / 2)])
    pose, state = np.eye(7), np.eye(env.observation_space[STATE].shape[0])
    pose[3:, 3:] = quat_mul(np.eye(4), np.tile(turn, (4, 1)))
    state[_SPIN, _SPIN], state[_POSE, _POSE] = quat2mat(turn), pose
    return Mirror(matrix={STATE: state, ACHIEVED: pose, DESIRED: pose})


def _manipulates(env: Any) -> bool:
    return hasattr(env, "target_rotation")
