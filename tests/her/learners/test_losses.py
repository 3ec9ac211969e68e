"""Each loss against an example that is small enough to work out by hand."""

import math

import pytest
import torch
from torch import nn

from her.clock import Clock
from her.config.flat import LearnerOptions
from her.envs.spaces import Field
from her.learners.core import Batch
from her.learners.critics import COUNTING_STEPS, DistanceCritic, PlainCritic, make_critic
from her.learners.ddpg import Ddpg, Td3
from her.learners.dqn import Dqn
from her.learners.networks import GaussianActor, GreedyActor
from her.learners.sac import Sac
from her.parallel import SingleProcess


def linear(weights, bias=0.0):
    layer = nn.Linear(len(weights[0]), len(weights))
    layer.load_state_dict({"weight": torch.tensor(weights).float(), "bias": torch.zeros(len(weights)) + bias})
    return layer


def critic(bias=0.0):
    """Q = s + 2a + bias"""
    return PlainCritic(linear([[1, 2]], bias))


def made(kind, *networks, **options):
    return kind(*networks, LearnerOptions(**{"gamma": 0.5, **options}), SingleProcess(), Clock())


def column(*values):
    return torch.tensor(values).float()[:, None]


# The second step is terminal.
BATCH = Batch(column(1, 2), column(0.5, -1), torch.tensor([-1.0, 0]), column(0.5, 9), torch.tensor([0.5, 0]))
HALF = [[0.5]]


def test_ddpg():
    learner = made(Ddpg, linear(HALF), [critic()], action_penalty=2)
    loss, errors = learner.critic_loss(BATCH)
    assert errors.tolist() == [-2.5, 0]  # y = -1 + 0.5 (0.5 + 2 * 0.25) and Q = 2; y = 0 and Q = 0
    assert loss.item() == 2.5**2 / 2
    assert learner.critic_loss(BATCH._replace(weights=torch.tensor([0.2, 1])))[0].item() == pytest.approx(0.625)
    assert learner.actor_loss(BATCH).item() == -(2 + 4) / 2 + 2 * (0.25 + 1) / 2


def test_the_anchor_pulls_arrival_to_zero():
    learner = made(Ddpg, linear(HALF), [critic()], anchor=0.5)
    loss, _ = learner.critic_loss(BATCH._replace(anchor_inputs=column(2, 3)))
    assert loss.item() == 2.5**2 / 2 + 0.5 * (9 + 1) / 2


@pytest.mark.parametrize(
    ("rewards", "bias", "clip", "expected"),
    [((-1, 0), 100, True, 0), ((-1, 0), -100, True, -2), ((0, 1), 100, True, 2), ((-1, 0), 100, False, 49.5)],
)
def test_targets_stay_within_the_returns_that_rewards_allow(rewards, bias, clip, expected):
    learner = made(Ddpg, linear(HALF), [critic(bias)], clip_target=clip)
    learner.reward_range = rewards
    assert learner.target(BATCH)[0] == expected


def test_td3_takes_the_lesser_critic_and_smooths_its_target():
    learner = made(Td3, linear(HALF), [critic(), critic(-1)], target_noise=0)
    assert learner.target(BATCH).tolist() == [-1, 0]
    assert learner.critic_loss(BATCH)[0].item() == (9 + 0 + 4 + 1) / 2
    noisy = made(Td3, linear(HALF), [critic(), critic()], target_noise=9).next_action(torch.zeros(500, 1))
    assert (noisy.min(), noisy.max()) == (-0.5, 0.5)


def test_sac():
    learner = made(Sac, GaussianActor(linear([[0.5], [0]])), [critic(), critic(-1)], temperature=0.2)

    def expected(inputs):
        torch.manual_seed(0)
        action = (0.5 * inputs + torch.randn(2, 1)).tanh()
        squashed = torch.distributions.TransformedDistribution(
            torch.distributions.Normal(0.5 * inputs, 1), torch.distributions.TanhTransform()
        )
        torch.manual_seed(0)
        return (inputs + 2 * action - 1 - 0.2 * squashed.log_prob(action))[:, 0], -squashed.log_prob(action).mean()

    soft_value, _ = expected(BATCH.next_inputs)
    assert learner.target(BATCH).tolist() == pytest.approx([-1 + 0.5 * soft_value[0].item(), 0], abs=1e-5)
    soft_value, entropy = expected(BATCH.inputs)
    loss = learner.actor_loss(BATCH)
    assert loss.item() == pytest.approx(-soft_value.mean().item(), abs=1e-5)
    assert torch.autograd.grad(loss, learner.log_temperature)[0].item() == pytest.approx(entropy.item() + 1, abs=1e-5)


@pytest.mark.parametrize("learned", [False, True])
def test_the_temperature_is_fixed_on_request(learned):
    learner = made(Sac, GaussianActor(linear([[0], [0]])), [critic(), critic()], learn_temperature=learned)
    learner.improve_policy(BATCH)
    assert (learner.log_temperature.item() < math.log(0.1) - 1e-4) == learned


def test_dqn_values_the_online_choice_with_the_target():
    learner = made(Dqn, GreedyActor(PlainCritic(linear([[1], [3]]))))
    learner.target_critics.network[0].body.weight.copy_(column(8, 4))
    loss, errors = learner.critic_loss(BATCH._replace(action=torch.tensor([0, 1])))
    assert errors.tolist() == [-1 + 0.5 * 2 - 1, 0 - 6]
    assert loss.item() == (1 + 36) / 2


def test_the_actor_and_the_targets_keep_their_own_pace():
    learner = made(Ddpg, linear(HALF), [critic()], actor_every=2, target_every=3, target_rate=0.25)
    seen = []
    for _ in range(3):
        learner.update(BATCH, 2)
        seen.append((learner.actor.weight.item(), learner.target_actor.network.weight.item()))
    moved = seen[1][0]
    assert moved > 0.5
    assert seen == [(0.5, 0.5), (moved, 0.5), (moved, pytest.approx(0.5 + 0.25 * (moved - 0.5)))]


def test_targets_computed_ahead_equal_those_computed_in_turn():
    together, in_turn = (made(Ddpg, linear(HALF), [critic()], target_every=3, critic_lr=0.1) for _ in range(2))
    samples = Batch(*(part.repeat_interleave(8, 0) for part in BATCH[:5]))
    errors = torch.cat([together.update(block, 2) for block in samples.split([4, 12])])
    torch.testing.assert_close(errors, torch.cat([in_turn.update(batch, 2) for batch in samples.split(2)]))
    assert together.updates == 8 and len(errors[:8].unique()) == 4


def test_a_distance_is_the_return_of_that_many_steps():
    values = DistanceCritic(PlainCritic(linear([[1]])), 0.5)(column(0, 1, 3))
    assert values.flatten().tolist() == pytest.approx([0, -1, -1.75])


def test_a_learned_discount_moves_within_its_bounds():
    network = DistanceCritic(critic(), 0.95, learned=True)
    learner = made(Ddpg, linear(HALF), [network], gamma=0.95, learn_gamma=True, critic="distance", critic_lr=0.1)
    assert network.gamma.item() == pytest.approx(0.95)
    learner.update(BATCH, 2)
    assert network.gamma.item() != pytest.approx(0.95)
    for logit, bound in ((-99, 0.9), (99, 0.999)):
        network.gamma_logit.data.fill_(logit)
        assert network.gamma.item() == pytest.approx(bound)


@pytest.mark.parametrize("kind", ["plain", "distance", "l1", "l2", "dot", "mlp", "mrn"])
@pytest.mark.parametrize("layer_norm", [False, True])
def test_every_critic_serves_both_kinds_of_action(kind, layer_norm):
    torch.manual_seed(0)
    options, inputs = LearnerOptions(critic=kind, layer_norm=layer_norm, hidden=(8, 8)), torch.randn(5, 6)
    values = make_critic(options, 4, 6, Field(shape=(2,)))(inputs, torch.randn(5, 2))
    assert values.shape == (5, 1)
    assert make_critic(options, 4, 6, Field(choices=3))(inputs).shape == (5, 3)
    assert (values <= 0).all() or kind not in COUNTING_STEPS[1:]
