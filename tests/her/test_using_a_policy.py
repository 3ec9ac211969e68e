import re
import shutil
import sys

import gymnasium
import imageio.v3 as imageio
import numpy as np
import onnxruntime
import pytest
import safetensors.numpy

import her
from her import evaluate, export
from her.envs.lookup import make_env
from her.errors import UserError
from her.evaluation import Scores
from her.policy import BEST, LATEST
from her.runs.tensors import pack, read_packed
from tests.support import ENVIRONMENT, ROOT, TINY, progress, python, train
from tests.toy_tasks import toy

SMALL = {"learner.hidden": [8], "replay.capacity": 2000, "log.tensorboard": False}
HEADLESS = {name: value for name, value in ENVIRONMENT.items() if "DISPLAY" not in name and name != "MUJOCO_GL"}


@pytest.fixture(scope="module")
def puck(tmp_path_factory):
    options = SMALL | {"env": "examples.own_task:Puck-v0", "env_kwargs.radius": 300}
    return train(tmp_path_factory.mktemp("puck"), options, ["debug"]).directory


@pytest.fixture
def report(capsys, monkeypatch):
    monkeypatch.setattr("her.video._has_display", lambda: True)  # So that no GL backend is set in this process.

    def evaluated(*arguments):
        assert evaluate.main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    return evaluated


def altered(run, folder, change):
    saved = read_packed(run / LATEST)
    change(saved)
    (folder / LATEST).write_bytes(pack(saved))
    return folder


def test_fit_takes_a_config_a_mapping_or_a_file(tmp_path):
    first = her.fit(TINY | {"run_dir": tmp_path / "a"})
    (tmp_path / "b.yaml").write_text(f"extends: a/config.yaml\nrun_dir: {tmp_path / 'b'}")
    her.fit(tmp_path / "b.yaml")
    her.fit(her.Config(run_dir=tmp_path / "c"), presets=[str(tmp_path / "a/config.yaml")])
    assert progress(tmp_path / "a") == progress(tmp_path / "b") == progress(tmp_path / "c")
    assert first.policy.origin["env_steps"] == first.rows[-1]["env_steps"]


def test_fit_keeps_numpy_to_one_thread_even_if_it_was_imported_first(tmp_path):
    script = f"""import numpy, threadpoolctl, her
her.fit({TINY | {"run_dir": str(tmp_path)}})
print(max(pool["num_threads"] for pool in threadpoolctl.threadpool_info()))"""
    unset = {name: value for name, value in ENVIRONMENT.items() if name != "OMP_NUM_THREADS"}
    assert python("-c", script, env=unset).stdout.splitlines()[-1] == "1"


def test_a_policy_takes_one_observation_or_a_batch(puck):
    policy, env = her.load_policy(puck), gymnasium.make("Puck-v0")
    observations = [env.reset(seed=seed)[0] for seed in range(3)]
    actions = [policy(observation) for observation in observations]
    assert all(map(env.action_space.contains, actions))
    batch = {key: [one[key] for one in observations] for key in observations[0]}
    np.testing.assert_allclose(policy(batch), actions, atol=1e-4)
    with pytest.raises(UserError, match="expects observations of shape"):
        policy(np.zeros(6))


def test_the_report_is_repeatable_and_follows_its_flags(puck, report):
    text = report(puck, "--episodes", "1e1")
    assert text == report(puck / LATEST, "--episodes", 10) != report(puck, "--episodes", 10, "--seed", 1)
    assert "Puck-v0 with {'radius': 300}, 10 episodes" in text
    assert BEST in report(puck, "--best", "--episodes", 1)
    assert "100.0%  (95% interval 96.3% to 100.0%)" in report(
        puck, "--env-kwargs", "radius=2000", "max_episode_steps=2"
    )
    assert f"on {toy('Reach')}, 2 episodes" in report(puck, "--env", toy("Reach"), "--episodes", 2)


def test_intervals_match_a_worked_example():
    successes = np.repeat([1.0, 0.0], [8, 2])
    at_end, _, returns = evaluate.summary(Scores(successes, successes, np.arange(10.0), []))
    assert "80.0%  (95% interval 49.0% to 94.3%)" in at_end
    assert "4.5  (95% interval 2.334 to 6.666)" in returns
    assert len(evaluate.summary(Scores(successes * np.nan, successes * np.nan, np.arange(10.0), []))) == 1


@pytest.mark.parametrize("name", ["a film é.mp4", "film.GIF"])
def test_a_video_has_a_frame_per_observation(puck, report, tmp_path, name):
    report(puck, "--episodes", 2, "--video", tmp_path / name, "--env-kwargs", "max_episode_steps=3")
    assert np.shape(list(imageio.imiter(tmp_path / name))) == (8, 200, 200, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--episodes", "0"], "at least 1"),
        (["--env", "Pendulum-v1"], "but Pendulum-v1 has observation [3], action [1]"),
        (["--video", "film.avi"], "must end in .mp4 or .gif"),
        (["--video", "absent/film.gif"], "there is no folder absent"),
        (["--video", "film.gif", "--env", toy("Reach")], "cannot be drawn"),
        (["--window"], "no render mode human"),
    ],
)
def test_bad_input_is_explained(puck, report, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=re.escape(message)):
        report(puck, *arguments)
    assert not list(tmp_path.iterdir())


def test_a_folder_of_runs_is_answered_with_one_of_them(puck, tmp_path):
    shutil.copytree(puck, tmp_path / "seed0")
    with pytest.raises(UserError, match=r"Did you mean .*seed0"):
        her.load_policy(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_fetch_is_filmed_with_no_display_or_else_there_is_a_hint(tmp_path):
    options = {"env": "FetchReach-v4", "env_kwargs.max_episode_steps": 2, "steps": 1, "eval.final_episodes": 1}
    train(tmp_path, SMALL | options | {"envs": 1})
    command = ["-m", "her.evaluate", tmp_path, "--episodes", 1, "--env-kwargs", "width=64 height=64"]
    python(*command, "--video", tmp_path / "fetch.mp4", env=HEADLESS)
    frames = np.array(list(imageio.imiter(tmp_path / "fetch.mp4")))
    assert frames.shape == (3, 64, 64, 3)
    assert frames.std() > 10
    failed = python(*command, "--video", tmp_path / "no.mp4", env=HEADLESS | {"MUJOCO_GL": "vulkan"}, check=False)
    assert re.fullmatch(r"error: .*MUJOCO_GL=osmesa.*\n", failed.stderr)
    assert "there is no display" in python(*command, "--window", env=HEADLESS, check=False).stderr


def test_onnx_gives_the_policys_actions_in_the_tasks_units(puck, tmp_path):
    corridor = train(tmp_path, SMALL | {"env": toy("Corridor")}, ["debug"]).directory
    for run in (puck, corridor, ROOT / "tests/fixtures/format-1/hand"):
        export.main([str(run), "--out", str(tmp_path / "policy.onnx")])
        policy = her.load_policy(run)
        env = make_env(policy.origin["env"], {})
        starts = [env.reset(seed=seed)[0] for seed in range(9)]
        batch = {key: np.array([start[key] for start in starts]) for key in starts[0]}
        batch |= {key: np.float32(values) for key, values in batch.items() if values.dtype == float}
        (actions,) = onnxruntime.InferenceSession(tmp_path / "policy.onnx").run(["action"], batch)
        np.testing.assert_allclose(actions, policy(batch), atol=1e-3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda saved: saved["blueprint"]["learner"].update(hidden=[16_000] * 30), "far larger than the weights"),
        (lambda saved: saved["blueprint"]["spaces"]["action"].update(shape=[10**10]), "not a whole policy file"),
        (lambda saved: saved["blueprint"]["spaces"].update(low=[0.0] * 3), "not a whole policy file"),
        (lambda saved: saved["blueprint"]["spaces"].update(observation={}), "not a whole policy file"),
        (lambda saved: saved["state"].popitem(), "not a whole policy file"),
        (lambda saved: saved.update(state=[]), "not a whole policy file"),
        (lambda saved: saved.update(origin={"env": 3}), "not a whole policy file"),
        (lambda saved: saved.update(kind="this"), "of kind 'this'"),
    ],
)
def test_an_inconsistent_policy_file_is_refused(puck, tmp_path, change, message):
    with pytest.raises(UserError, match=message):
        her.load_policy(altered(puck, tmp_path, change))


def test_newer_cut_and_foreign_files_are_refused(puck, tmp_path):
    contents = [safetensors.numpy.save({}, {"format": "99"}), (puck / LATEST).read_bytes()[:-9], b"\x80\x04N."]
    for content, message in zip(contents, ["has format 99", "damaged", "damaged"], strict=True):
        (tmp_path / LATEST).write_bytes(content)
        with pytest.raises(UserError, match=message):
            her.load_policy(tmp_path)


@pytest.mark.parametrize("module", ["beside", "chores", "chores.inner", "this", "pip.__main__", "absent"])
def test_a_policy_file_imports_only_a_task_module_that_the_user_already_has(
    puck, tmp_path, monkeypatch, report, module
):
    for path, text in (("run/beside.py", "gymnasium.register()"), ("own/chores.py", "")):
        (tmp_path / path).parent.mkdir()
        (tmp_path / path).write_text(f"raise SystemExit('imported')\n{text}")
        monkeypatch.syspath_prepend((tmp_path / path).parent)
    run = altered(puck, tmp_path / "run", lambda saved: saved["origin"].update(env=f"{module}:Puck-v0"))
    with pytest.raises(UserError, match=f"add --env {module}:Puck-v0"):
        report(run)


def test_a_module_named_in_keyword_arguments_is_not_imported_either(puck, tmp_path, report):
    origin = {"env": "GymV26Environment-v0", "env_kwargs": {"env_id": "this:Task-v0"}}
    with pytest.raises(UserError, match="asks to import"):
        report(altered(puck, tmp_path, lambda saved: saved.update(origin=origin)))
