"""Steps and CPU time until a task is solved."""

import json
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Table, python, read_rows, step_unit

_PUSH = "--env FetchPush-v4 --stop-at 0.9 --steps 150000"
_UNAIDED = "--symmetry.mirror false --symmetry.shift 0 --relay.share 0"
_PICK = "--env FetchPickAndPlace-v4 --stop-at 0.9 --steps 150000"
_LONG = "--steps 150000 --eval.every 30000 --eval.episodes 100"


class Study(NamedTuple):
    flags: str
    seeds: int
    first_seed: int = 0


STUDIES = {
    "push": Study(_PUSH, 5),
    "pick": Study(_PICK, 3),
    "reach": Study("--env FetchReach-v4 --stop-at 0.95 --steps 10000", 3),
    "push-frugal": Study(f"{_PUSH} --preset frugal", 3),
    "pick-frugal": Study(f"{_PICK} --preset frugal", 3),
    "push-uniform": Study(f"{_PUSH} --replay.selector uniform", 3),
    "push-energy": Study(f"{_PUSH} --replay.selector energy", 3),
    "push-per": Study(f"{_PUSH} --per", 3),
    "push-unaided": Study(f"{_PUSH} {_UNAIDED} --steps 60000 --learner.actor_lr 1e-3 --learner.critic_lr 1e-3", 3),
    "push-long": Study(f"--env FetchPush-v4 {_LONG}", 3),
    "pick-long": Study(f"--env FetchPickAndPlace-v4 {_LONG}", 3),
    "slide": Study("--env FetchSlide-v4 --eval.episodes 100", 3, first_seed=2),
    "hand-reach": Study("--env HandReach-v3 --eval.episodes 100", 1),
    "hand-block": Study("--env HandManipulateBlockRotateZ-v1 --eval.episodes 100", 1),
    "push-classic": Study("--env FetchPush-v4 --preset classic --stop-at 0.9", 1),
}


def run_study(name: str, out: Path) -> None:
    """Each seed is one whole command on one rank."""
    flags, seeds, first_seed = STUDIES[name]
    table = Table(out / f"{name}.csv")
    for seed in range(first_seed, first_seed + seeds):
        with tempfile.TemporaryDirectory() as folder:
            unit = step_unit()
            timed = python("-m", "her.train", *flags.split(), "--seed", seed, "--run-dir", folder)
            kept = out / name / f"seed{seed}"
            kept.mkdir(parents=True, exist_ok=True)
            for file in ("config.yaml", "progress.csv"):
                shutil.copy(Path(folder, file), kept)
        last = read_rows(kept / "progress.csv")[-1]
        table.add(
            seed=seed,
            env_steps=int(last["env_steps"]),
            success_rate=float(last["success_rate"]),
            cpu_seconds=timed.cpu_seconds,
            step_unit_ms=1000 * unit,
            step_units=round(timed.cpu_seconds / unit),
        )
    medians = {column: statistics.median(row[column] for row in table.rows) for column in ("env_steps", "step_units")}
    print(f"median: {medians}")


def peer_with_ten_times_the_time(out: Path) -> None:
    """Stable-Baselines3 with its recommended HER settings, given ten times the median CPU time of `push`."""
    seconds = 10 * statistics.median(float(row["cpu_seconds"]) for row in read_rows(out / "push.csv"))
    result = json.loads(python("-m", "benchmarks.sb3", "recommended", "--seconds", seconds).output)
    Table(out / "peer.csv").add(cpu_seconds=seconds, **result)


def draw_figure(out: Path) -> None:
    folders = [f"Hindsight={out / name}" for name in ("push", "pick")]
    print(python("-m", "plots", *folders, "--out", out / "success.png").output)
