"""CPU time of each command."""

import tempfile
from pathlib import Path

from benchmarks.measure import Table, python
from benchmarks.plotting import write_runs


def main(out: Path) -> None:
    table = Table(out / "commands.csv")
    with tempfile.TemporaryDirectory() as scratch:
        folder = f"{scratch}/run"
        train = ["-m", "her.train", "--env=FetchReachDense-v4", "--preset=debug", "--run-dir", folder]
        commands = {
            "import torch": ["-c", "import torch"],
            "train --help": ["-m", "her.train", "--help"],
            "a misspelt option": ["-m", "her.train", "--stpes=1"],
            "train one cycle, plot and save": [*train, "--steps=1"],
            "resume a finished run": [*train, "--steps=1"],
            "load_policy": ["-c", f"import her; her.load_policy({folder!r})"],
        }
        for episodes in (20, 200):
            commands[f"evaluate {episodes} episodes"] = ["-m", "her.evaluate", folder, f"--episodes={episodes}"]
        for seeds in (1, 10):
            runs = Path(scratch, f"curves{seeds}")
            commands[f"plot {write_runs(runs, seeds)} runs"] = ["-m", "plots", runs, "--out", runs / "figure.png"]
        for seeds in (10, 100):
            sweep = Path(scratch, f"sweep{seeds}.yaml")
            sweep.write_text(f"{{seeds: {seeds}, grid: {{learner.batch: {list(range(100, 1100, 100))}}}}}")
            commands[f"list a sweep of {10 * seeds} runs"] = ["-m", "her.sweep", sweep, "--list"]
        for name, arguments in commands.items():
            table.add(command=name, cpu_seconds=python(*arguments, check=name != "a misspelt option").cpu_seconds)
