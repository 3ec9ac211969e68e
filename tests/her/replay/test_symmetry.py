import mujoco
import numpy as np
import pytest

from her.arrays import ACHIEVED, DESIRED, STATE
from her.config.flat import SymmetryOptions
from her.envs.checks import check_knowledge
from her.envs.knowledge import Knowledge, Mirror, Relay
from her.envs.task import Task
from her.errors import UserError
from her.replay.sampler import Transitions
from her.replay.symmetry import Symmetry


def augmented(knowledge, obs, action, **options):
    widths = {key: values.shape[1] for key, values in obs.items()} | {"action": action.shape[1]}
    copies = [{key: values.astype(np.float32) for key, values in obs.items()} for _ in range(2)]
    batch = Transitions(np.arange(len(action)), copies[0], action.astype(np.float32), None, copies[1], None)
    Symmetry(knowledge, widths, SymmetryOptions(**options), np.random.default_rng(0))(batch)
    np.testing.assert_equal(batch.obs, batch.next_obs)
    return batch


def test_every_combination_of_mirrors_is_used():
    flip = Mirror({STATE: np.array([-1, 1]), "action": np.array([-1])}, {STATE: np.array([10, 0])})
    swap = Mirror(matrix={STATE: np.array([[0, 1], [1, 0]])})
    batch = augmented(Knowledge((flip, swap)), {STATE: np.tile([1, 2], (4, 1))}, np.ones((4, 1)))
    assert np.hstack([batch.obs[STATE], batch.action]).tolist() == [[1, 2, 1], [9, 2, -1], [2, 1, 1], [2, 9, -1]]
    assert (augmented(Knowledge((flip,)), {STATE: np.ones((4, 2))}, np.ones((4, 1)), mirror=False).action == 1).all()


def test_fetch_symmetries_keep_the_scene_consistent():
    task = Task("FetchPush-v4")
    obs = {key: values[0, :48] for key, values in task.probe.obs.items()}
    moved = augmented(task.knowledge, obs, np.zeros((48, 4)), shift=0.1).obs
    state = moved[STATE]
    np.testing.assert_allclose(state[:, 3:6] - state[:, :3], state[:, 6:9], atol=1e-6)
    np.testing.assert_allclose(state[:, 3:6], moved[ACHIEVED], atol=1e-6)
    distances = [np.linalg.norm(one[DESIRED] - one[ACHIEVED], axis=1) for one in (obs, moved)]
    np.testing.assert_allclose(*distances, atol=1e-6)
    assert np.abs(state[::8, :2] - obs[STATE][::8, :2]).max() == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize("which", range(3))
def test_a_mirrored_push_has_the_mirrored_outcome(which):
    task = Task("FetchPush-v4")
    env, knowledge = task.env.unwrapped, Knowledge((task.knowledge.mirrors[which],))

    def reflected(state, action):
        batch = augmented(knowledge, {STATE: np.stack([state] * 2)}, np.stack([action] * 2))
        return batch.obs[STATE][1], batch.action[1]

    def push(state, action):
        env.reset(seed=0)
        env.data.joint("object0:joint").qpos[:2] = state[3:5]
        mujoco.mj_forward(env.model, env.data)
        return [env.step(action)[0][STATE] for _ in range(6)][-1]

    start, action = env.reset(seed=0)[0][STATE], np.array([0.4, 0.05, 0, 0])
    start[3:5] = start[:2] + np.array([0.06, 0.025])
    outcome = push(start, action)
    expected, real = reflected(outcome, action)[0], push(*reflected(start, action))
    assert np.linalg.norm(outcome[3:5] - start[3:5]) > 0.03
    np.testing.assert_allclose(real[:9], expected[:9], atol=0.02)
    assert np.sign(real[13]) == np.sign(expected[13])  # The block turns the mirrored way.


@pytest.mark.parametrize("which", range(3))
def test_a_cube_with_its_faces_named_anew_moves_the_same_way(which):
    task = Task("HandManipulateBlockRotateZ-v1")
    env, knowledge = task.env.unwrapped, Knowledge((task.knowledge.mirrors[which],))

    def turned(obs):
        batch = augmented(knowledge, {key: np.stack([values] * 2) for key, values in obs.items()}, np.zeros((2, 20)))
        return {key: values[1] for key, values in batch.obs.items()}

    def step(obs):
        mujoco.mj_resetData(env.model, env.data)
        env.data.qpos[:24], env.data.qvel[:30], env.data.qpos[24:31] = np.split(obs[STATE], [24, 54])
        env.goal = obs[DESIRED]
        return env.step(np.zeros(20))[0]

    start = env.reset(seed=0)[0]
    start[STATE][51:54], start[STATE][56] = [3, -1, 2], start[STATE][56] + 0.1  # Spinning, above the palm.
    expected, real = turned(step(start)), step(turned(start))
    np.testing.assert_allclose(real[STATE], expected[STATE], atol=1e-4)
    distances = [env._goal_distance(obs[ACHIEVED], obs[DESIRED])[1] for obs in (start, turned(start))]
    np.testing.assert_allclose(*distances, atol=1e-4)


@pytest.mark.parametrize(
    ("knowledge", "cause"),
    [
        ({"up": 2}, "must be a her.envs.knowledge.Knowledge"),
        (Knowledge((Mirror({"actions": np.ones(4)}),)), "gives actions the shape"),
        (Knowledge((Mirror(matrix={STATE: np.ones(10)}),)), "gives observation the shape"),
        (Knowledge(shifts=({ACHIEVED: np.ones(2)},)), "gives achieved_goal the shape"),
        (Knowledge(ignored={STATE: [10]}), r"ignores \[10\] of observation"),
        (Knowledge(relay=Relay(slice(0, 2), 1, 1)), "as wide as a goal"),
        (Knowledge(quaternion=slice(0, 4)), "quaternion four"),
        (Knowledge(up=3), "up must be one of"),
    ],
)
def test_knowledge_that_does_not_fit_its_task_is_refused(knowledge, cause):
    with pytest.raises(UserError, match=cause):
        check_knowledge("Reach", knowledge, Task("FetchReach-v4").spaces)
