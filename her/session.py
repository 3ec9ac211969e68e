"""Sets one run up, trains it and says how it ended."""

import logging
import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import threadpoolctl
import torch

from her import loop, methods
from her.agent import Agent, Context
from her.clock import Clock
from her.config import RunConfig
from her.config.resolve import resolve
from her.envs.task import Task
from her.errors import UserError
from her.parallel import Communicator, connect
from her.policy import BEST, LATEST, Policy, load_policy
from her.runs.console import console
from her.runs.directory import FIGURE, claimed, describe, refuse_other_experiment
from her.runs.record import Record
from her.runs.signals import StopRequest
from her.runs.status import mark_ended
from her.runs.trackers import require_packages
from her.streams import Streams

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    directory: Path
    finished: bool
    """False if a signal stopped the run; repeating the call resumes it."""
    rows: list[dict[str, float]]
    """The rows of progress.csv."""

    @property
    def policy(self) -> Policy:
        return load_policy(self.directory)

    @property
    def exit_status(self) -> int:
        """0, or 75 for a run that wants to be resumed."""
        return os.EX_OK if self.finished else os.EX_TEMPFAIL


def fit(
    config: RunConfig | Mapping[str, Any] | str | os.PathLike[str] | None = None, *, presets: Sequence[str] = ()
) -> Result:
    """Trains as `python -m her.train` does. `config` is a `Config`, a mapping of options, or a preset or YAML file.

    Options that are not set come from `presets`, or else from the task's tuned preset.
    """
    if isinstance(config, str | os.PathLike):
        presets = [*presets, os.fspath(config)]
        config = None
    options = config.model_dump(exclude_unset=True) if isinstance(config, RunConfig) else config or {}
    with StopRequest() as stop:
        return run(resolve(options, presets), stop)


def run(requested: RunConfig, stop: StopRequest) -> Result:
    comm = connect()
    config = requested.rounded(comm.size)
    with console(comm):
        comm.on_root(lambda: refuse_other_experiment(requested))
        comm.on_root(lambda: require_packages(config))
        agent, context = assemble(config, comm)
        with claimed(requested, comm):
            record = Record(config, context, agent)
            if record.finished:
                log.info(f"{config.directory} holds this run already. A larger --steps extends it.")
            else:
                comm.on_root(lambda: describe(requested, comm))
                _announce(requested, config, context, agent)
                with record.opened():
                    loop.train(agent, config, context, record, stop)
            comm.on_root(lambda: mark_ended(config.directory, record.last_row))
        result = Result(config.directory, record.finished, record.rows)
        _conclude(result, context)
    return result


def assemble(config: RunConfig, comm: Communicator) -> tuple[Agent, Context]:
    """The task and an untrained agent. All that can be wrong with them is found here, before a file is written."""
    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(1)
        threadpoolctl.threadpool_limits(1)  # numpy's threads spin between its small products, and starve the rest.
    task = Task(config.env, config.env_kwargs, fast_envs=config.fast_envs)
    if not task.reports_success and config.stop_at is not None:
        raise UserError(f"stop_at needs a success rate, and {config.env} reports none")
    if task.variant(config.eval.env_kwargs).spaces.widths != task.spaces.widths:
        raise UserError("eval.env_kwargs change the size of the observations")
    context = Context(task, comm, Streams(config.seed, comm.rank), Clock(config.steps), _device(config.device, comm))
    context.streams.seed_weights()
    return methods.builder(config.method)(config, context), context


def _device(kind: str, comm: Communicator) -> torch.device:
    if kind == "cpu":
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise UserError(f"device is cuda, but torch {torch.__version__} sees no GPU")
    torch.cuda.set_device(comm.local_rank % torch.cuda.device_count())
    return torch.device("cuda", torch.cuda.current_device())


def _announce(requested: RunConfig, config: RunConfig, context: Context, agent: Agent) -> None:
    comm = context.comm
    replay_bytes = comm.size * sum(store.bytes_when_full for store in agent.stores.values())
    log.info(
        f"{config.method} on {config.env}, seed {config.seed}, {config.steps:,} steps, in {config.directory}\n"
        f"ranks: {comm.size}, threads per rank: {torch.get_num_threads()}, device: {context.device}, "
        f"replay when full: {replay_bytes / 1e6:,.0f} MB"
    )
    if rounded := requested.differences(config):
        changes = ", ".join(f"{name} {old} -> {new}" for name, (old, new) in rounded.items())
        log.info(f"Rounded up to a multiple of {comm.size} ranks: {changes}")


def _conclude(result: Result, context: Context) -> None:
    folder, steps = result.directory, context.clock.env_steps
    if not result.finished:
        log.info(f"Stopped at {steps:,} steps with a whole checkpoint. Repeat the command to resume.")
        return
    last = result.rows[-1]
    score = f"success {last['success_rate']:.0%}, " if context.task.reports_success else ""
    log.info(
        f"Finished at {steps:,} steps: {score}mean return {last['mean_return']:.1f} "
        f"over {last['eval_episodes']} episodes.\n"
        f"  policy  {folder / LATEST} (best so far: {BEST})\n"
        f"  plot    {folder / FIGURE}\n"
        f"  next    python -m her.evaluate {shlex.quote(str(folder))} --video policy.mp4"
    )
