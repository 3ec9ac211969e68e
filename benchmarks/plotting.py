"""Times `python -m plots` on 200 runs against importing matplotlib.pyplot: `python -m benchmarks.plotting`."""

import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import yaml

from her.config.resolve import resolve

TASKS = ("FetchPush-v4", "FetchPickAndPlace-v4", "FetchSlide-v4", "FetchReach-v4")
BATCHES = (64, 128, 256, 512, 1024)
ROWS = 200
COLUMNS = "env_steps,episodes,updates,wall_seconds,success_rate,success_any,mean_return,critic_loss,actor_loss"


def write_runs(root: Path, seeds: int) -> int:
    """Real configurations with made-up curves. Returns their number."""
    rng = np.random.default_rng(0)
    for task, batch, seed in itertools.product(TASKS, BATCHES, range(seeds)):
        folder = root / task / str(batch) / f"seed{seed}"
        folder.mkdir(parents=True)
        config = resolve({"env": task, "seed": seed, "learner.batch": batch})
        (folder / "config.yaml").write_text(yaml.safe_dump(config.model_dump(mode="json")))
        rows = rng.random((ROWS, COLUMNS.count(",") + 1))
        rows[:, 0] = 5000 * np.arange(1, ROWS + 1)
        rows[:, 4] = rng.binomial(50, 1 - np.exp(-((rows[:, 0] * batch**0.5 / rng.normal(5e6, 7e5)) ** 2))) / 50
        np.savetxt(folder / "progress.csv", rows, "%.7g", ",", header=COLUMNS, comments="")
    return len(TASKS) * len(BATCHES) * seeds


def seconds(*arguments: str) -> float:
    """The fastest of three."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        write_runs(Path(root), seeds=10)
        unit = seconds("-c", "import matplotlib.pyplot")
        print(f"import matplotlib.pyplot: {unit:.2f} s")
        for statistic in ("median", "iqm"):
            taken = seconds("-m", "plots", root, "--stat", statistic, "--out", f"{root}/curves.png")
            print(f"200 runs of {ROWS} rows, {statistic}: {taken:.2f} s, {taken / unit:.1f} times the import")


if __name__ == "__main__":
    main()
