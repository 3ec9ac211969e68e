"""The four Fetch tasks of Gymnasium-Robotics (Plappert et al. 2018): fast stepping, symmetries and the relay goal."""

from typing import Any

import mujoco
import numpy as np
from gymnasium_robotics.utils.rotations import mat2euler

from her.arrays import ACHIEVED, DESIRED, STATE, Array
from her.envs.fast.simulations import Simulations
from her.envs.knowledge import Knowledge, Mirror, Relay

_METRES_PER_ACTION = 0.05
_GRIPPER_ROTATION = np.array([1.0, 0.0, 1.0, 0.0])

# Where each three-vector starts in the observation, with and without an object.
_POSITIONS = {True: [0, 3], False: [0]}
_VECTORS = {True: [6, 14, 20], False: [5]}
_ROTATIONS = {True: [11, 17], False: []}


class Fetch:
    success_key = "is_success"

    def __init__(self, env: Any) -> None:
        self._env = env
        self._model = model = env.model
        fingers = [model.joint(f"robot0:{side}_gripper_finger_joint") for side in "rl"]
        self._finger_qpos = slice(fingers[0].qposadr[0], fingers[1].qposadr[0] + 1)
        self._finger_qvel = slice(fingers[0].dofadr[0], fingers[1].dofadr[0] + 1)
        self._actuated_qpos = model.jnt_qposadr[model.actuator_trnid[:, 0]]
        self._wrist = model.body("robot0:gripper_link").id
        self._grip = model.site("robot0:grip").id
        self._object = model.site("object0").id if env.has_object else self._grip

    def advance(self, simulations: list[Any], actions: Array) -> None:
        model, blocked = self._model, self._env.block_gripper
        moves = actions[:, :3] * _METRES_PER_ACTION
        for data, move, opening in zip(simulations, moves, actions[:, 3], strict=True):
            if model.nu:
                data.ctrl = data.qpos[self._actuated_qpos] + (0.0 if blocked else opening)
            data.mocap_pos[0] = data.xpos[self._wrist] + move
            data.mocap_quat[0] = data.xquat[self._wrist] + _GRIPPER_ROTATION
            mujoco.mj_step(model, data, self._env.n_substeps)
            if blocked:
                data.qpos[self._finger_qpos] = 0.0
                # Of the stock `mj_forward`, only the poses and Jacobians are ever read.
                mujoco.mj_kinematics(model, data)
                mujoco.mj_comPos(model, data)

    def observe(self, simulations: list[Any]) -> tuple[Array, Array]:
        count, seconds = len(simulations), self._env.dt
        jacobians = np.empty((count, 3, 3, self._model.nv))
        for data, (grip_linear, object_linear, object_angular) in zip(simulations, jacobians, strict=True):
            mujoco.mj_jacSite(self._model, data, grip_linear, None, self._grip)
            mujoco.mj_jacSite(self._model, data, object_linear, object_angular, self._object)
        qvel = np.array([data.qvel for data in simulations])
        grip_velocity, velocity, spin = (jacobians @ qvel[:, None, :, None])[..., 0].swapaxes(0, 1) * seconds
        sites = np.array([data.site_xpos for data in simulations])
        grip, position = sites[:, self._grip], sites[:, self._object]
        fingers = np.array([data.qpos[self._finger_qpos] for data in simulations])
        finger_velocity = qvel[:, self._finger_qvel] * seconds
        if not self._env.has_object:
            return np.concatenate([grip, fingers, grip_velocity, finger_velocity], 1), grip
        angles = mat2euler(np.array([data.site_xmat[self._object] for data in simulations]).reshape(count, 3, 3))
        parts = [grip, position, position - grip, fingers, angles, velocity - grip_velocity, spin, grip_velocity]
        return np.concatenate([*parts, finger_velocity], 1), position

    def succeeded(self, achieved: Array, desired: Array) -> Array:
        return self._env._is_success(achieved, desired)


def batched(env: Any, limit: int) -> Simulations:
    return Simulations(env, Fetch(env), limit)


def knowledge(env: Any) -> Knowledge:
    """The arm is not symmetric, but its gripper follows the commands closely enough for these to hold nearly."""
    mirrors, slides = [_mirror(env, 1)], np.any(env.target_offset)
    if not slides:  # Slide's goals lie on one side only.
        mirrors.append(_mirror(env, 0))
        if env.block_gripper:  # Closed, the fingers have a square footprint.
            mirrors.append(_diagonal_mirror(env))
    return Knowledge(
        mirrors=tuple(mirrors),
        shifts=tuple(_direction(env, axis) for axis in (0, 1)),
        relay=Relay(slice(0, 3), radius=0.03, handover=0.05 if env.block_gripper else 0.03) if env.has_object else None,
        up=2,
        # The puck is round, and stays flat for as long as it matters.
        ignored={STATE: [start + axis for start in _ROTATIONS[True] for axis in range(3)]} if slides else {},
    )


def _direction(env: Any, axis: int) -> dict[str, Array]:
    state = np.zeros(env.observation_space[STATE].shape, np.float32)
    state[[start + axis for start in _POSITIONS[env.has_object]]] = 1
    goal = np.eye(3, dtype=np.float32)[axis]
    return {STATE: state, ACHIEVED: goal, DESIRED: goal}


def _mirror(env: Any, axis: int) -> Mirror:
    """The reflection about the gripper's starting point. Rotations about the two other axes change sign."""
    positions = _direction(env, axis)
    sign = {key: 1 - 2 * direction for key, direction in positions.items()}
    sign[STATE][[start + axis for start in _VECTORS[env.has_object]]] = -1
    sign[STATE][[start + other for start in _ROTATIONS[env.has_object] for other in range(3) if other != axis]] = -1
    sign["action"] = 1 - 2 * np.eye(4, dtype=np.float32)[axis]
    centre = float(env.initial_gripper_xpos[axis])
    return Mirror(sign, {key: 2 * centre * direction for key, direction in positions.items()})


def _diagonal_mirror(env: Any) -> Mirror:
    """Swaps x and y about the gripper's starting point. Every rotation changes sign."""
    order, sign = np.arange(env.observation_space[STATE].shape[0]), np.ones(env.observation_space[STATE].shape)
    for start in (*_POSITIONS[env.has_object], *_VECTORS[env.has_object], *_ROTATIONS[env.has_object]):
        order[[start, start + 1]] = start + 1, start
    for start in _ROTATIONS[env.has_object]:
        sign[start : start + 3] = -1
    x, y = _direction(env, 0), _direction(env, 1)
    skew = float(env.initial_gripper_xpos[0] - env.initial_gripper_xpos[1])
    swap = np.array([1, 0, 2, 3])
    orders = {STATE: order, ACHIEVED: swap[:3], DESIRED: swap[:3], "action": swap}
    matrices = {key: np.eye(len(order))[:, order] for key, order in orders.items()}
    return Mirror({STATE: sign}, {key: skew * (x[key] - y[key]) for key in x}, matrices)
