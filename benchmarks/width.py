"""Where the time of each method goes, at its usual size and at ten times that."""

import contextlib
import io
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measure import Table, clock
from her import load_policy, loop, session
from her.config.flags import parse_flags
from her.runs.record import Record
from her.runs.signals import StopRequest


class Case(NamedTuple):
    flags: str
    ten_times: str
    """Flags that make one of its sizes ten times the usual."""


_MAZE = "--env PointMaze_Medium_Diverse_GR-v3 --env-kwargs max_episode_steps=100 --steps 800 --explore.warmup_steps 0"
_BODIES = "--env hindsight/VariedHopper-v0 --steps 1000 --explore.warmup_steps 0"
_SKILLS = "--env hindsight/FactoredFetch-v0 --explore.warmup_steps 0 --discovery_steps 1600 --steps 2400"
_BATCH = "--learner.batch 2560 --learner.updates_per_step 0.1"
_MORE_SKILLS = "--learner.batch 2560 --learner.updates_per_step 0.05"
CASES = {
    **{kind: Case(f"{_MAZE} --learner.kind {kind}", _BATCH) for kind in ("ddpg", "td3", "sac")},
    "dqn": Case("--env CartPole-v1 --steps 800 --explore.warmup_steps 0", _BATCH),
    **{name: Case(f"{_MAZE} --replay.selector {name}", _BATCH) for name in ("uniform", "energy", "per")},
    "many environments": Case(f"{_MAZE} --learner.updates_per_step 0.05", "--envs 40 --steps 8000"),
    "landmarks": Case(f"{_MAZE} --method landmarks", "--landmarks.count 4000 --landmarks.pool 20000 --envs 40"),
    "grid": Case(f"{_MAZE} --method grid", "--grid.spacing 0.316"),
    "lesson": Case(
        "--env hindsight/AntFourRooms-v0 --method lesson --steps 8000 --env-kwargs horizon=500 --eval.episodes 2 "
        "--worker.explore.warmup_steps 0 --manager.explore.warmup_steps 0",
        "--worker.batch 2560 --worker.updates_per_step 0.01",
    ),
    "skild": Case(f"{_SKILLS} --method skild --schedule.random_manager_steps 800", _MORE_SKILLS),
    "diayn": Case(f"{_SKILLS} --method diayn --envs 8 --learner.updates_per_step 0.2", _MORE_SKILLS),
    "ppo": Case("--env Walker2d-v5 --method ppo --steps 8000", "--envs 80"),
    **{
        method: Case(f"{_BODIES} --method {method}", "--learner.batch 1280 --learner.updates_per_step 0.04")
        for method in ("oracle", "tcn", "dmap", "rma")
    },
}


def main(out: Path) -> None:
    """Everything runs in this process, after one run that pays for the imports."""
    table, seconds = Table(out / "width.csv"), Counter[str]()
    _clock_the_loop(seconds)
    _measure(CASES["ddpg"].flags, seconds)
    for name, case in CASES.items():
        table.add(case=name, size="usual", **_measure(case.flags, seconds))
        table.add(case=name, size="10x", **_measure(f"{case.flags} {case.ten_times}", seconds))


def _clock_the_loop(seconds: Counter[str]) -> None:
    assemble = session.assemble

    def assemble_with_clocks(*arguments: Any) -> Any:
        agent, context = assemble(*arguments)
        for method in ("observe", "learn", "report"):
            clock(agent, method, seconds, method)
        return agent, context

    session.assemble = assemble_with_clocks
    clock(session, "assemble", seconds, "build")
    clock(loop, "rollout", seconds, "collect")
    clock(loop, "_evaluate", seconds, "evaluate")
    clock(Record, "save_checkpoint", seconds, "save")
    clock(Record, "_restore", seconds, "resume")


def _measure(flags: str, seconds: Counter[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        config = parse_flags([*flags.split(), "--eval.every=1e9", "--eval.final_episodes=4", "--run-dir", folder])
        seconds.clear()
        last = session.run(config, StopRequest()).rows[-1]
        training = seconds.copy()
        session.run(config, StopRequest())
        start = time.perf_counter()
        load_policy(folder)
        loading = time.perf_counter() - start
    return {
        "build_ms": 1e3 * training["build"],
        "us_per_step": 1e6 * (training["collect"] + training["observe"]) / last["env_steps"],
        "ms_per_update": 1e3 * training["learn"] / last["updates"],
        "ms_per_episode_evaluated": 1e3 * training["evaluate"] / last["eval_episodes"],
        "report_ms": 1e3 * training["report"],
        "save_ms": 1e3 * training["save"],
        "resume_ms": 1e3 * (seconds["resume"] - training["resume"]),
        "load_ms": 1e3 * loading,
    }
