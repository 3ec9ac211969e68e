"""Environment steps per wall second while learning FetchPush."""

import itertools
import json
from pathlib import Path

from benchmarks.measure import Table, python

# Twin critics, as Stable-Baselines3's TD3 has them. Relabelling, symmetry and the relay stay on, at our own cost.
EQUAL_WORK = (
    "--learner.kind=td3 --learner.hidden=128,128,128 --learner.batch=256 --learner.updates_per_step=0.4 "
    "--learner.actor_every=2 --learner.target_every=2 --learner.target_rate=0.005 --envs=4 --explore.warmup_steps=1000"
)
# A shared machine's speed drifts, so the contenders take turns.
_TURNS = 3


def ours(flags: str, ranks: int = 1) -> dict[str, float]:
    return json.loads(python("-m", "benchmarks.split", *flags.split(), ranks=ranks).output.splitlines()[-1])


def peer(cores: int, *flags: str) -> dict[str, float]:
    return json.loads(python("-m", "benchmarks.sb3", "equal-work", *flags, threads=cores).output)


def equal_work(out: Path) -> None:
    flags = f"{EQUAL_WORK} --steps=3200"
    contenders = {
        "Stable-Baselines3, one core": lambda: peer(1),
        "Hindsight, one core": lambda: ours(flags),
        "Hindsight, one core, float32": lambda: ours(f"{flags} --learner.precision=float32"),
        "Stable-Baselines3, two threads": lambda: peer(2),
        "Stable-Baselines3, two threads, subprocess environments": lambda: peer(2, "--processes"),
        "Hindsight, two ranks": lambda: ours(flags, ranks=2),
    }
    table = Table(out / "equal-work.csv")
    for turn, (name, measure) in itertools.product(range(_TURNS), contenders.items()):
        table.add(turn=turn, code=name, steps_per_second=measure()["steps_per_second"])


def ranks(out: Path) -> None:
    table = Table(out / "ranks.csv")
    for turn, count in itertools.product(range(_TURNS), (1, 2, 8)):
        table.add(turn=turn, ranks=count, **ours("--envs=8 --steps=5200", count))
