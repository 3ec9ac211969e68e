import copy

import numpy as np
import pytest
import torch
from gymnasium_robotics.utils.rotations import euler2quat, quat_mul

from her.arrays import ACHIEVED, DESIRED, STATE
from her.config.flat import InputOptions
from her.learners.inputs import Inputs, Layout
from her.learners.networks import Mlp
from her.learners.normaliser import Normaliser
from her.learners.optimiser import Optimiser
from her.parallel import SingleProcess


@pytest.mark.parametrize("max_norm", [None, 0.01])
def test_the_optimiser_is_torchs_adam(max_norm):
    torch.manual_seed(0)
    ours, inputs = Mlp(3, [8], 2), torch.randn(16, 3)
    theirs = copy.deepcopy(ours)
    optimiser = Optimiser(ours.parameters(), lambda: 0.01, SingleProcess(), max_norm)
    reference = torch.optim.Adam(theirs.parameters(), 0.01)
    for _ in range(20):
        optimiser.minimise(ours(inputs).square().mean())
        reference.zero_grad()
        theirs(inputs).square().mean().backward()
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), max_norm or 1e9)
        reference.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_bfloat16_layers_give_full_precision_outputs_near_the_exact_ones():
    network, inputs = Mlp(6, [32, 32], 2), torch.randn(16, 6)
    with torch.autocast("cpu", torch.bfloat16):
        rounded = network(inputs)
    assert not torch.equal(rounded, network(inputs))
    torch.testing.assert_close(rounded, network(inputs), atol=0.01, rtol=0)


def fitted(*batches, **options):
    normaliser = Normaliser(batches[0].shape[1], InputOptions(**options))
    for batch in batches:
        normaliser.update(batch, SingleProcess())
    return normaliser


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_standardised_inputs_do_not_depend_on_units(unit):
    values = torch.randn(500, 3, generator=torch.Generator().manual_seed(0)) * torch.tensor([1, 3, 0]) + 2
    normaliser = fitted(values[:100] * unit, values[100:] * unit, memory=None)
    expected = ((values - values.mean(0)) / values.std(0, correction=0)).nan_to_num()
    torch.testing.assert_close(normaliser(values * unit), expected, atol=1e-4, rtol=0)
    assert normaliser(values * unit * 1e3).max() == 5


def test_statistics_fade_and_have_a_floor():
    normaliser = fitted(torch.zeros(100, 1), torch.ones(100, 1), memory=100, min_deviation=2)
    assert normaliser.mean.item() == pytest.approx(1 / (1 + np.exp(-1)))
    assert normaliser.scale.item() == 0.5


def test_inputs_are_the_state_then_the_goal():
    obs = {STATE: np.float32([[1]]), ACHIEVED: np.float32([[2]]), DESIRED: np.float32([[7]])}
    widths = dict.fromkeys(obs, 1)
    assert Inputs(widths, InputOptions(normalise=False))(obs).tolist() == [[1, 2, 7, 5]]
    assert Inputs(widths, InputOptions(normalise=False, achieved=False, difference=False))(obs).tolist() == [[1, 7]]


def test_closeups_show_the_gaps_to_the_effector_and_to_the_goal():
    obs = {STATE: np.float32([[5, 1]]), ACHIEVED: np.float32([[2]]), DESIRED: np.float32([[70]])}
    options = InputOptions(normalise=False, achieved=False, closeup=2)
    inputs = Inputs({STATE: 2, ACHIEVED: 1, DESIRED: 1}, options, Layout(effector=(1,), ignored={STATE: (0,)}))
    assert inputs(obs)[0].tolist() == pytest.approx([0, 1, 2 * np.tanh(0.5), 70, 68, 2])
    assert inputs.state_width == 3


def test_the_gap_between_orientations_is_the_turn_that_closes_it():
    start, turn = euler2quat(np.array([[0.3, -1, 2], [0.5, 0.2, -0.7]]))
    obs = {ACHIEVED: np.float32([[1, *start]]), DESIRED: np.float32([[4, *quat_mul(turn, start)]])}
    options = InputOptions(normalise=False, achieved=False)
    gap = Inputs(dict.fromkeys(obs, 5), options, Layout(quaternion=(1, 2, 3, 4)))(obs)[0, 5:]
    assert gap.tolist() == pytest.approx([3, turn[0] - 1, *turn[1:]], abs=1e-6)
