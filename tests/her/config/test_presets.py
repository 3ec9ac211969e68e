import re
from pathlib import Path

import pytest
import yaml

from her import evaluate
from her.config import Config, presets
from her.config.resolve import resolve
from her.config.schedule import schedule
from her.errors import UserError
from tests.support import on_ranks, train

CLEAN = "env: Pendulum-v1\nsteps: 1000000\nseed: 10\nlearner:\n  actor_lr: 0.0003\n  layer_norm: true\n"


def from_file(folder, content):
    path = folder / "my préset.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return resolve({}, [str(path)])


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "---\n# né\n\n" + CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace("1000000", "1e6").replace("0.0003", "3e-4").replace(": 10\n", ": 010\n").replace("true", "Yes"),
        CLEAN.replace("1000000", "'1_000_000'").replace("learner", "Learner").replace("actor_lr", "Actor-LR"),
        CLEAN.replace("learner:\n", "explore:\n").replace("\n  ", "\nlearner."),
    ],
)
def test_a_preset_as_editors_save_it(tmp_path, content):
    assert from_file(tmp_path, content) == from_file(tmp_path, CLEAN)


BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("seed: 1\nseed: 2", "line 2: seed is given twice"),
        ("learner.gamma: 0.9\nLearner: {gamma: 0.8}", "préset.yaml: learner.gamma is given twice"),
        ("sed: 1", "préset.yaml: there is no option sed. Did you mean seed?"),
        ("learner:\n\tgamma: 0.9", "indent with spaces"),
        ("env_kwargs:\n\xa0\xa0seed: 3", "line 2: this line is not indented; the text has no-break spaces"),
        ("seed:\xa01\nsteps: 5", "the text has no-break spaces"),
        ("replay.motion: {distance: none, travel_weight: 1}", "travel_weight and lift_weight need a distance"),
        ("", "holds no options"),
        ("steps=5", "option: value"),
        ("- 1", "option: value"),
        ("seed: 1\n---\nseed: 2", "line 2"),
        ("steps: yes", "expected a number"),
        ("relabel: {future: no}", "expected a number"),
        ("if_known: 3", "if_known must hold"),
        ("seed: !!python/object/apply:os.getpid []", "could not determine a constructor"),
        ("seed: !!bool x", "is not YAML"),
        ("# é".encode("cp1252"), "UTF-8"),
        ("extends: my préset.yaml", "in a circle"),
        ("extends: gone.yaml", "cannot read"),
        ("a: &a [*a]", "past the limits"),
        pytest.param("a: " + "[" * 5000, "past the limits", id="deep"),
        pytest.param(BOMB, "past the limits", id="aliases"),
        pytest.param("#" * 100_001, "larger than the limit", id="large"),
    ],
)
def test_a_bad_preset_gets_one_line_that_names_the_cause(tmp_path, content, message):
    with pytest.raises(UserError, match=re.escape(message)) as caught:
        from_file(tmp_path, content)
    assert "\n" not in str(caught.value)


def test_defaults_then_presets_from_the_left_then_flags(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: classic\nseed: 1\nsteps: 1\nenvs: 1\nenv_kwargs: {a: 1, b: 1}")
    (tmp_path / "left.yaml").write_text("extends: base.yaml\nsteps: 2\nenvs: 2")
    (tmp_path / "right.yaml").write_text("envs: 3\nif_known: {learner.gamma: 0.5, absent: 1}")
    config = resolve({"env_kwargs.b": 4}, [str(tmp_path / "left.yaml"), str(tmp_path / "right.yaml")])
    assert (config.seed, config.steps, config.envs, config.env_kwargs) == (1, 2, 3, {"a": 1, "b": 4})
    assert (config.learner.batch, config.learner.gamma) == (2048, 0.5)


def test_a_tuned_preset_applies_only_to_its_task_and_without_other_presets():
    task = {"env": "her.envs:hindsight/BitFlip-v0"}
    assert resolve(task) == resolve(task, ["bit-flip"]) == resolve(task, ["tuned"]) != Config(**task)
    assert resolve(task, ["debug"]).envs == Config().envs
    assert resolve({"env": "Pendulum-v1"}) == Config(env="Pendulum-v1")


@pytest.mark.parametrize("name", presets.shipped())
def test_the_saved_options_of_a_preset_repeat_it(tmp_path, name):
    config = resolve({}, [name])
    assert from_file(tmp_path, yaml.safe_dump(config.model_dump(mode="json"))) == config


def test_totals_round_up_to_the_rank_count():
    config = resolve({"env": "Pendulum-v1", "envs": 4, "learner.batch": 256, "replay.capacity": 300})
    assert config.differences(config.rounded(3)) == {"envs": (4, 6), "learner.batch": (256, 258)}


def test_schedules():
    assert [schedule(text)(0.5) for text in (2, "lin_4", "LIN_4_2", "step_8_0.5_0.25")] == [2, 2, 3, 2]
    assert schedule("lin_4_2")(1.1) == 2
    for text in ("lin_", "lin_1_2_3", "step_1_2_0.5", "inf", "cos_1"):
        with pytest.raises(ValueError, match="expected a number"):
            schedule(text)


def one_cycle_of_every_preset(folder):
    """Episodes are cut short, to be quick. The first policy of each method is also evaluated from its file."""
    brief = {"steps": 1, "envs": 2, "env_kwargs.max_episode_steps": 30, "log.tensorboard": False}
    evaluated = set()
    for name in presets.shipped():
        print(name, flush=True)
        result = train(Path(folder, name), brief, [name, "debug"])
        assert result.rows[-1]["episodes"] == 2
        if (method := resolve({}, [name]).method) not in evaluated:
            evaluated.add(method)
            assert evaluate.main([str(result.directory), "--episodes", "2"]) == 0


def test_every_shipped_preset_runs_one_cycle_on_two_ranks(tmp_path):
    on_ranks(2, one_cycle_of_every_preset, tmp_path)
    assert {path.parent.name for path in tmp_path.glob("*/policy.safetensors")} == set(presets.shipped())
