import contextlib
import json
import resource
import signal
import time

import pytest

import her
from her.config.resolve import resolve
from her.errors import UserError
from her.flat.agent import FlatAgent
from her.runs.signals import StopRequest
from her.runs.status import status_of
from tests.faults import WALK, set_fault
from tests.support import ROOT, assert_same_run, newest_checkpoint, python, train


@pytest.fixture(autouse=True)
def no_fault_remains():
    yield
    set_fault(None)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return train(tmp_path_factory.mktemp("unbroken"), WALK).directory


@pytest.fixture
def stopped(tmp_path):
    """A run with two checkpoints."""
    train(tmp_path, WALK, stop_after=2)
    return train(tmp_path, WALK, stop_after=2).directory


def status(folder):
    return status_of(resolve(WALK | {"run_dir": str(folder)}))


@contextlib.contextmanager
def files_limited_to(size):
    """The system refuses to write past this size, as on a full disk."""
    former = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, former[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, former)


@pytest.mark.parametrize("name", ["SIGUSR1", "SIGTERM", "SIGINT"])
def test_a_signal_stops_with_a_checkpoint(tmp_path, unbroken, name):
    former = signal.getsignal(signal.Signals[name])
    set_fault(name)
    assert her.fit(WALK | {"run_dir": tmp_path}).exit_status == 75
    assert signal.getsignal(signal.Signals[name]) == former
    assert status(tmp_path) == "stopped"
    assert_same_run(train(tmp_path, WALK).directory, unbroken)
    assert status(tmp_path) == "done"


def test_a_second_ctrl_c_interrupts_but_an_echo_of_the_first_does_not():
    with StopRequest() as stop:
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        assert stop.requested
        time.sleep(1.05)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)


def test_checkpoints_come_by_time(tmp_path, unbroken):
    result = train(tmp_path, WALK | {"checkpoint.every_seconds": 0})
    assert int(newest_checkpoint(tmp_path).name) == result.rows[-1]["episodes"] // WALK["envs"]
    assert int(newest_checkpoint(unbroken).name) == 1


def test_checkpoints_may_follow_evaluations(tmp_path):
    rows = train(tmp_path, WALK | {"checkpoint.at_evaluations": True}).rows
    assert 1 < int(newest_checkpoint(tmp_path).name) == len(rows) < rows[-1]["episodes"] // WALK["envs"]


@pytest.mark.parametrize("name", ["shared.safetensors", "replay-0.safetensors", "manifest.json"])
@pytest.mark.parametrize("damage", [lambda old: old[:20], lambda old: old[:-9] + b"damaged!!"], ids=["cut", "changed"])
def test_a_damaged_checkpoint_is_passed_over(stopped, unbroken, capsys, name, damage):
    path = newest_checkpoint(stopped) / name
    path.write_bytes(damage(path.read_bytes()))
    train(stopped, WALK)
    assert f"{path.parent} is damaged" in capsys.readouterr().out
    assert_same_run(stopped, unbroken)


def test_unusable_checkpoints_are_refused(stopped):
    manifest = newest_checkpoint(stopped) / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(UserError, match="has format 99"):
        train(stopped, WALK)
    for path in stopped.glob("checkpoint/*/manifest.json"):
        path.write_text("")
    with pytest.raises(UserError, match=r"every checkpoint .* is damaged"):
        train(stopped, WALK)


@pytest.mark.parametrize("fits", ["nothing", "the policy"])
def test_a_full_disk_leaves_the_last_checkpoint(stopped, unbroken, fits):
    before = newest_checkpoint(stopped)
    size = 0 if fits == "nothing" else (before / "replay-0.safetensors").stat().st_size
    culprit = "status.json" if fits == "nothing" else "replay-0.safetensors"
    with pytest.raises(UserError, match=f"cannot write .*{culprit}: File too large"), files_limited_to(size):
        train(stopped, WALK, stop_after=1)
    assert newest_checkpoint(stopped) == before
    assert not list(stopped.rglob("*.partial"))
    assert_same_run(train(stopped, WALK).directory, unbroken)


def spoil_loss(agent, learned):
    learned.losses["critic_loss"] = float("inf")


def spoil_critic(agent, learned):
    tensors = tensors_in(agent.parts["trainer"].learner.state_dict())
    next(tensor for path, tensor in tensors if "critic" in path).fill_(float("nan"))


def tensors_in(state, path=""):
    for key, value in state.items() if isinstance(state, dict) else ():
        yield from [(f"{path}/{key}", value)] if hasattr(value, "fill_") else tensors_in(value, f"{path}/{key}")


@pytest.mark.parametrize("spoil", [None, spoil_loss, spoil_critic], ids=["observation", "loss", "critic"])
def test_what_is_not_finite_is_never_saved(stopped, unbroken, monkeypatch, spoil):
    def learn(agent, honest=FlatAgent.learn):
        learned = honest(agent)
        spoil(agent, learned)
        return learned

    before = newest_checkpoint(stopped), (stopped / "policy.safetensors").read_bytes()
    monkeypatch.setattr(FlatAgent, "learn", learn) if spoil else set_fault("nan", step=50)
    with pytest.raises(UserError, match="not finite"):
        train(stopped, WALK | {"checkpoint.every_seconds": 0})
    assert (newest_checkpoint(stopped), (stopped / "policy.safetensors").read_bytes()) == before
    assert status(stopped) == "failed"
    monkeypatch.undo()
    set_fault(None)
    assert_same_run(train(stopped, WALK).directory, unbroken)


def test_a_replay_too_large_is_refused_with_the_numbers(tmp_path):
    with pytest.raises(UserError, match=r"needs [\d,.]+ GB .* [\d,.]+ GB are available"):
        train(tmp_path / "run", WALK | {"replay.capacity": 10**13})
    assert not (tmp_path / "run").exists()


def test_kills_at_random_moments_lose_nothing():
    assert "equals the unbroken run" in python("-m", "benchmarks.kills", "--kills", 4, cwd=ROOT).stdout
