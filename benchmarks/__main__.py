"""`python -m benchmarks quick|full|NAME ...`: runs benchmarks and writes their raw CSV files. Use a quiet machine."""

import argparse
import functools
from pathlib import Path

from benchmarks import commands, learning, replay, throughput, width

BENCHMARKS = {
    **{name: functools.partial(learning.run_study, name) for name in learning.STUDIES},
    "peer": learning.peer_with_ten_times_the_time,
    "equal-work": throughput.equal_work,
    "ranks": throughput.ranks,
    "replay": replay.main,
    "width": width.main,
    "commands": commands.main,
    "figure": learning.draw_figure,
}
SUITES = {"quick": ["push", "pick", "reach", "equal-work", "figure"], "full": list(BENCHMARKS)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="+", choices=[*SUITES, *BENCHMARKS])
    parser.add_argument("--out", type=Path, default=Path("runs/bench"), help="where results go [runs/bench]")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for chosen in arguments.names:
        for name in SUITES.get(chosen, [chosen]):
            print(f"\n{name}", flush=True)
            BENCHMARKS[name](arguments.out.resolve())


if __name__ == "__main__":
    main()
