"""Trains with `her.train`'s flags and prints, as JSON, rank 0's rate and where its time goes once it is learning."""

import collections
import json
import sys
import tempfile
import time

from benchmarks.measure import clock
from her import loop
from her.config.flags import parse_flags
from her.learners.trainer import Trainer
from her.parallel import connect
from her.runs.record import Record
from her.runs.signals import StopRequest
from her.session import run

seconds: collections.Counter[str] = collections.Counter()
marks: list[tuple[int, collections.Counter[str]]] = []


def mark(record: Record) -> None:
    if record._clock.updates and not record.rows:
        marks.append((record._clock.env_steps, collections.Counter(seconds, all=time.perf_counter())))


if __name__ == "__main__":
    comm = connect()
    clock(loop, "rollout", seconds, "stepping")
    clock(Trainer, "learn", seconds, "learning")
    clock(comm, "average", seconds, "allreduce")
    Record.show_progress = mark
    with tempfile.TemporaryDirectory() as folder:
        quiet = ["--eval.every=1e9", "--eval.final_episodes=1", "--run-dir", comm.gather(folder)[0]]
        run(parse_flags([*sys.argv[1:], *quiet]), StopRequest())
    (first_step, before), (last_step, after) = marks[0], marks[-1]
    spent = after - before
    shares = {"stepping": spent["stepping"], "update": spent["learning"] - spent["allreduce"]}
    shares["allreduce"] = spent["allreduce"]
    if comm.rank == 0:
        rate = {"steps_per_second": (last_step - first_step) / spent["all"]}
        print(json.dumps(rate | {f"{name}_share": value / spent["all"] for name, value in shares.items()}))
