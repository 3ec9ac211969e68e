"""The options that every method has."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, JsonValue

from her.config.fields import Count, NonNegative, Options, Share, Total, Whole
from her.config.yaml_text import parse_yaml
from her.errors import UserError

DEFAULT_ENV = "FetchPush-v4"
DEFAULT_METHOD = "her"


def as_keywords(value: Any, origin: str = "env_kwargs") -> dict[str, Any]:
    """Keyword arguments from a mapping, or from YAML text with or without its braces, or from `a=1 b=2`."""
    if isinstance(value, str) and all(re.fullmatch(r"\w+=[^=]+", word) for word in value.split()):
        value = {key: parse_yaml(text.rstrip(","), origin) for key, text in (w.split("=", 1) for w in value.split())}
    given = (parse_yaml(value, origin) if isinstance(value, str) else value) or {}
    # YAML reads `{a=1}` and `{a:1}` as one key with no value.
    if not isinstance(given, Mapping) or not all(str(key).isidentifier() for key in given):
        raise UserError(f"{origin}: expected keyword arguments such as '{{name: value}}' (got {value!r})")
    return dict(given)


Keywords = Annotated[dict[str, JsonValue], BeforeValidator(lambda value: as_keywords(value))]


class EvalOptions(Options):
    every: Count = 5000
    """Environment steps between evaluations; each is one row of progress.csv."""
    episodes: Count = 20
    """Episodes per evaluation."""
    final_episodes: Count = 100
    """Episodes of the last evaluation."""
    env_kwargs: Keywords = {}
    """Keyword arguments that differ in evaluation, such as a test distribution of goals."""


class CheckpointOptions(Options):
    every_seconds: NonNegative = 300
    """Time between checkpoints. There is always one at the end and after a stop signal."""
    at_evaluations: bool = False
    """Also write one after every evaluation."""


class LogOptions(Options):
    tensorboard: bool = True
    """Write TensorBoard events into the run directory."""
    wandb_project: str | None = None
    """Also log to this Weights & Biases project."""


class RunConfig(Options):
    env: str = DEFAULT_ENV
    """A Gymnasium id, or module:Id to import the module that registers it."""
    env_kwargs: Keywords = {}
    """Keyword arguments of the environment, such as '{reward_type: dense}'."""
    method: str = DEFAULT_METHOD
    """A method's name, or module:builder for your own."""
    seed: Whole = 0
    """Seed of every random stream."""
    steps: Count = 100_000
    """Budget of environment steps over all ranks. A larger one extends a finished run."""
    stop_at: Share | None = None
    """Stop once an evaluation of at least 100 episodes reaches this success rate."""
    run_dir: Path | None = None
    """Where the run is kept; by default runs/{env}/{method}/seed{seed}. Those three names are filled in."""
    device: Literal["cpu", "cuda"] = "cpu"
    """Where networks learn. With cuda, the ranks of a node take its GPUs in turn."""
    envs: Annotated[Total, Field(le=65_536)] = 4
    """Environments over all ranks. Each runs one episode per cycle."""
    fast_envs: bool = True
    """Use faster stepping, with the same observations, for the tasks that have it."""
    eval: EvalOptions = EvalOptions()
    checkpoint: CheckpointOptions = CheckpointOptions()
    log: LogOptions = LogOptions()

    @property
    def directory(self) -> Path:
        path = str(self.run_dir or "runs/{env}/{method}/seed{seed}")
        for name in ("env", "method", "seed"):
            path = path.replace(f"{{{name}}}", re.sub(r"[^\w.-]", "_", str(getattr(self, name))))
        return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises for an unknown user)


# Options that may change when a run resumes, because they do not make it another experiment.
CIRCUMSTANCES = ("steps", "stop_at", "run_dir", "device", "fast_envs", "checkpoint", "log")
