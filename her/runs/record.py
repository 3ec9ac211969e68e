"""Keeps the run directory in step with the run."""

import contextlib
import dataclasses
import logging
import math
import time
from collections.abc import Iterator, Mapping
from typing import Any

import torch

from her.agent import Agent, Context
from her.config import RunConfig
from her.errors import UserError
from her.evaluation import Scores
from her.policy import BEST, LATEST, save_policy
from her.runs.checkpoints import Checkpoints
from her.runs.console import progress_bar
from her.runs.sinks import Sink, open_sinks
from her.runs.status import Row, is_finished

log = logging.getLogger(__name__)


class Record:
    """Starts from the newest checkpoint, if there is one. All ranks hold the same rows."""

    def __init__(self, config: RunConfig, context: Context, agent: Agent) -> None:
        self.rows: list[Row] = []
        self._config = config
        self._clock = context.clock
        self._comm = context.comm
        self._agent = agent
        self._checkpoints = Checkpoints(config.directory, context.comm)
        self._sinks: list[Sink] = []
        self._started_at = self._saved_at = time.monotonic()
        self._restore()

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        """Rows can be added inside this block. No file changes before it."""
        self._bar = progress_bar(self._clock.env_steps, self._config.steps, shown=self._comm.rank == 0)
        try:
            with self._bar:
                self._comm.on_root(lambda: self._sinks.extend(open_sinks(self._config, self.rows)))
                yield
            self._comm.on_root(self._close_sinks)
        finally:
            with contextlib.suppress(UserError):  # The first failure is the one to report.
                self._close_sinks()

    @property
    def last_row(self) -> Row | None:
        return self.rows[-1] if self.rows else None

    @property
    def finished(self) -> bool:
        return is_finished(self._config, self.last_row)

    @property
    def checkpoint_due(self) -> bool:
        options = self._config.checkpoint
        just_evaluated = bool(self.rows) and self.rows[-1]["env_steps"] == self._clock.env_steps
        return time.monotonic() - self._saved_at >= options.every_seconds or (options.at_evaluations and just_evaluated)

    def add_row(self, scores: Scores, columns: Row) -> None:
        clock = self._clock
        counters = {"env_steps": clock.env_steps, "episodes": clock.episodes, "updates": clock.updates}
        timing = {"wall_seconds": round(time.monotonic() - self._started_at, 2)}
        self.rows.append(counters | timing | scores.columns() | {"eval_episodes": len(scores.returns)} | columns)
        self._comm.on_root(self._publish_row)

    def show_progress(self) -> None:
        if self.rows and not math.isnan(self.rows[-1]["success_rate"]):
            self._bar.set_description_str(f"success {self.rows[-1]['success_rate']:.0%}, ", refresh=False)
        self._bar.update(min(self._clock.env_steps, self._config.steps) - self._bar.n)

    def save_checkpoint(self) -> None:
        self._comm.on_root(lambda: self._save_policy(LATEST))
        shared = {
            "clock": dataclasses.asdict(self._clock),
            "wall_seconds": time.monotonic() - self._started_at,
            "rows": self.rows,
            "parts": self._parts(),
        }
        self._checkpoints.save(shared, self._agent.stores)
        self._saved_at = time.monotonic()

    def _restore(self) -> None:
        shared = self._checkpoints.load(self._agent.stores)
        if shared is None:
            return
        vars(self._clock).update(shared["clock"], budget=self._config.steps)
        self._started_at = time.monotonic() - shared["wall_seconds"]
        self.rows = shared["rows"]
        try:
            for name, part in self._agent.parts.items():
                part.load_state_dict(shared["parts"][name])
        except (KeyError, RuntimeError) as error:
            raise UserError(
                f"the checkpoint in {self._config.directory} does not fit this task and method, whose code may have "
                f"changed ({type(error).__name__}: {' '.join(str(error).split())[:200]}). Choose another --run-dir."
            ) from error
        if not self.finished:
            log.info(f"Resumed at {self._clock.env_steps:,} steps.")

    def _parts(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._agent.parts.items()}

    def _close_sinks(self) -> None:
        while self._sinks:
            self._sinks.pop().close()

    def _publish_row(self) -> None:
        self._save_policy(LATEST)
        if _merit(self.rows[-1]) >= max(map(_merit, self.rows)):
            self._save_policy(BEST)
        for sink in self._sinks:
            sink.write(self.rows)

    def _save_policy(self, name: str) -> None:
        config, policy = self._config, self._agent.policy
        # The last update can spoil a critic or an optimiser after its loss was taken.
        if _holds_nan(self._parts()) or not all(weights.isfinite().all() for weights in policy.parameters()):
            raise UserError(
                f"a weight is not finite at step {self._clock.env_steps:,}; the last checkpoint is untouched"
            )
        origin = {
            "env": config.env,
            "env_kwargs": config.env_kwargs | config.eval.env_kwargs,
            "method": config.method,
            "env_steps": self._clock.env_steps,
        }
        save_policy(policy, config.directory / name, origin)


def _holds_nan(state: Any) -> bool:
    if isinstance(state, Mapping | list | tuple):
        return any(map(_holds_nan, state.values() if isinstance(state, Mapping) else state))
    return isinstance(state, torch.Tensor) and bool(state.isnan().any())


def _merit(row: Row) -> tuple[float, float]:
    return 0.0 if math.isnan(row["success_rate"]) else row["success_rate"], row["mean_return"]
