"""Clocks and tables for the benchmarks."""

import csv
import os
import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from her.envs.lookup import make_env

_ROOT = Path(__file__).parents[1]


class Timed(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    output: str


def python(*arguments: object, ranks: int = 1, threads: int = 1, check: bool = True) -> Timed:
    """Runs a whole Python command, start-up included. CPU time covers all of its processes."""
    launcher = [str(Path(sys.executable).with_name("mpirun")), "-np", str(ranks)] if ranks > 1 else []
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads), "PYTHONPATH": str(_ROOT)}
    wall, cpu = time.perf_counter(), _children_cpu_seconds()
    command = [*launcher, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if check and done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return Timed(time.perf_counter() - wall, _children_cpu_seconds() - cpu, done.stdout)


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def clock(owner: Any, method: str, seconds: Counter[str], name: str) -> None:
    """From now on, adds the wall time of each call of the method to `seconds[name]`."""
    original = getattr(owner, method)

    def clocked(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = original(*arguments)
        seconds[name] += time.perf_counter() - start
        return result

    setattr(owner, method, clocked)


def step_unit() -> float:
    """The CPU seconds of one stock FetchPush step under random actions, without resets."""
    env, seconds = make_env("FetchPush-v4", {}), 0.0
    env.action_space.seed(0)
    for episode in range(20):
        env.reset(seed=episode)
        actions = [env.action_space.sample() for _ in range(50)]
        start = time.process_time()
        for action in actions:
            env.step(action)
        seconds += time.process_time() - start
    return seconds / 1000


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


class Table:
    """Prints each row as it comes, and keeps a CSV file of all of them."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.rows: list[dict[str, Any]] = []

    def add(self, **row: Any) -> None:
        self.rows.append({name: float(f"{v:.4g}") if isinstance(v, float) else v for name, v in row.items()})
        print("  ".join(f"{name}={value}" for name, value in self.rows[-1].items()), flush=True)
        with self._path.open("w", newline="") as file:
            writer = csv.DictWriter(file, list(row), lineterminator="\n")
            writer.writeheader()
            writer.writerows(self.rows)
