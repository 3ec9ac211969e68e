import numpy as np
import pytest

from her.arrays import ACHIEVED, STATE
from her.clock import Clock
from her.config.flat import EnergyOptions, MotionOptions, PriorityOptions
from her.envs.goals import RadiusGoals
from her.envs.knowledge import Knowledge, Relay
from her.replay import scores
from her.replay.selectors import ByEpisode, Prioritised
from her.replay.store import PRIORITY, EpisodeStore
from tests.her.replay.episodes import numbered

ERRORS = np.array([1.0, 4.0, 9.0, 16.0])


def prioritised(**options):
    episodes = numbered([4])
    store = EpisodeStore(100, episodes)
    selector = Prioritised(store, np.random.default_rng(0), PriorityOptions(**{"smoothing": 1, **options}), Clock())
    selector.update(store.add(episodes, selector.priorities(episodes)), -ERRORS)
    return store, selector


def test_frequencies_follow_priorities():
    rows = prioritised(alpha=0.5)[1].draw(50_000).rows
    np.testing.assert_allclose(np.bincount(rows) / len(rows), [0.1, 0.2, 0.3, 0.4], atol=0.01)


def test_alpha_zero_is_uniform_with_unit_weights():
    rows, weights = prioritised(alpha=0)[1].draw(50_000)
    np.testing.assert_allclose(np.bincount(rows) / len(rows), 0.25, atol=0.01)
    assert (weights == 1).all()


def test_full_weights_undo_the_bias():
    rows, weights = prioritised(alpha=1, beta=1)[1].draw(200_000)
    assert ERRORS[rows].mean() > 11
    assert np.average(ERRORS[rows], weights=weights) == pytest.approx(ERRORS.mean(), rel=0.02)


def test_priorities_average_repeats_and_remember_earlier_goals():
    store, selector = prioritised(alpha=1, smoothing=0.5)
    selector.update(np.array([0, 0]), np.array([3.0, 5.0]))
    assert store[PRIORITY][0] == pytest.approx(np.sqrt((1 + (9 + 25) / 2) / 2))


def test_new_steps_get_the_highest_priority():
    assert prioritised(alpha=0.5)[1].priorities(numbered([2])) == 4


@pytest.mark.parametrize(("score", "expected"), [([0, 1, 3], [0.2 / 3, 0.8 / 3, 2 / 3]), ([0, 0, 0], [1 / 3] * 3)])
def test_a_share_follows_episode_scores_and_the_rest_is_uniform(score, expected):
    episodes = numbered([5, 5, 5])
    store = EpisodeStore(100, episodes)
    selector = ByEpisode(store, np.random.default_rng(0), lambda _: np.array(score), share=0.8)
    store.add(episodes, selector.priorities(episodes))
    numbers = store.observed(ACHIEVED, selector.draw(50_000).rows)[:, 0].astype(int)
    np.testing.assert_allclose(np.bincount(numbers) / len(numbers), expected, atol=0.01)


def with_paths(*paths):
    episodes = numbered([len(paths[0]) - 1] * len(paths))
    episodes.obs[ACHIEVED] = np.array(paths, np.float32)
    return episodes


def test_motion_tells_still_pushed_lifted_and_dropped_apart():
    still, pushed = [[0, 0], [0, 0], [0.01, 0]], [[0, 0], [1, 0], [2, 0]]
    lifted, dropped = [[0, 0], [0, 1], [1, 0]], [[0, 0], [1, 0], [1, -3]]
    episodes, goals = with_paths(still, pushed, lifted, dropped), RadiusGoals(1.5)
    by_distance = scores.motion(episodes, MotionOptions(distance=0.1, lift_weight=9), goals, Knowledge(up=1))
    assert by_distance.tolist() == [0, 1, 1 + 9 / 2, 0]
    by_travel = scores.motion(episodes, MotionOptions(distance=0.5, travel_weight=3), goals, Knowledge(up=1))
    assert by_travel.tolist() == [0, 1 + 3 * 4, 1 + 3 * 2, 0]
    assert scores.motion(episodes, MotionOptions(), goals, Knowledge()).tolist() == [0, 1, 0, 1]


def test_steps_up_to_the_last_contact_weigh_more():
    episodes = with_paths([[0], [0], [5], [9], [12]], [[0], [0], [0], [0], [0]])
    episodes.obs[STATE] = np.tile(np.float32([[-4], [-1], [0], [0], [0]]), (2, 1, 1))
    knowledge = Knowledge(relay=Relay(slice(0, 1), radius=1, handover=1))
    weights = scores.motion(episodes, MotionOptions(distance=1, contact_weight=2), RadiusGoals(1), knowledge)
    assert weights.tolist() == [[1.5, 1.5, 0.5, 0.5], [0, 0, 0, 0]]


def test_energy_matches_a_worked_example():
    episodes = with_paths([[0, 0], [1, 0], [1, 0], [1, 1]])
    # Energies 0.5, 0 and 0.5 + 9.81: gains of 0.5 and 10.31, the second cut to the limit.
    assert scores.energy(episodes, EnergyOptions(limit=4, step_seconds=1), Knowledge(up=1)) == pytest.approx(4.5)


def test_energy_counts_turns_whatever_the_quaternions_sign():
    half = np.sqrt(0.5)
    episodes = with_paths([[0, 1, 0, 0, 0], [0, -half, -half, 0, 0]])
    knowledge = Knowledge(position=slice(0, 1), quaternion=slice(1, 5))
    energy = scores.energy(episodes, EnergyOptions(limit=9, step_seconds=1), knowledge)
    assert energy == pytest.approx(0.5 * (np.pi / 2) ** 2)
