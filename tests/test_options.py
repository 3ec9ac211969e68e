"""Options whose formulas no other test spells out still have to reach the learning."""

import pytest

from her.runs.tensors import read_packed
from tests.fixtures.make import FAMILIES
from tests.support import assert_same_state, newest_checkpoint, train

BUSY = {"learner.updates_per_step": 0.5}
PUSH = FAMILIES["ddpg"] | BUSY | {"steps": 60}
THROUGH = FAMILIES["lesson"] | {"representation.through": "critic"}


@pytest.mark.parametrize(
    ("options", "change"),
    [
        (PUSH, {"learner.max_grad_norm": 1e-3}),
        (PUSH, {"replay.draw_ahead": 1}),
        (PUSH, {"relay.pursuit": 1}),
        (FAMILIES["landmarks"] | {"follow.radius": 1}, {"landmarks.goal_radius": 3}),
        (THROUGH, {"representation.through_weight": 5}),
        (THROUGH, {"worker.reward_scale": 5}),
        (FAMILIES["skild"], {"detector.sparsity": 1}),
        (FAMILIES["skild"], {"detector.flip_trust": 1e-3}),
        (FAMILIES["ppo"], {"ppo.gae_lambda": 0}),
    ],
    ids=lambda part: next(iter(part)),
)
def test_an_option_changes_what_is_learned(tmp_path, monkeypatch, options, change):
    monkeypatch.setattr("plots.run_picture", lambda directory: b"")
    runs = [train(tmp_path / name, given, ["debug"]) for name, given in (("a", options), ("b", options | change))]
    states = [read_packed(newest_checkpoint(run.directory) / "shared.safetensors")["parts"] for run in runs]
    with pytest.raises(AssertionError):
        assert_same_state(*states)
