"""Reads the YAML that users write, within stated limits."""

import re
from pathlib import Path
from typing import Any

import yaml

from her.errors import UserError

MAX_BYTES = 100_000
MAX_DEPTH = 16
MAX_VALUES = 50_000
_NO_BREAK_SPACE = "\xa0"


class _Loader(yaml.SafeLoader):
    """Refuses repeated keys, of which YAML would keep the last, and reads `1e6` and `-.5` as numbers."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
            if str(key.value).startswith(_NO_BREAK_SPACE):  # It only looks indented.
                raise yaml.MarkedYAMLError(problem="this line is not indented", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?((\d[\d_]*(\.\d*)?|\.\d+)[eE][-+]?\d+|\.\d+)$"), list("-+.0123456789")
)
# In YAML 1.1 `010` is eight, which nobody who pads a seed with zeros means.
_Loader.add_constructor(
    "tag:yaml.org,2002:int", lambda _, node: int(node.value) if re.fullmatch(r"[-+\d_]+", node.value) else node.value
)


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a file; an empty file holds an empty one."""
    try:
        with path.open("rb") as file:
            content = parse_yaml(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    if not isinstance(content, dict | None):
        raise UserError(f"{path} must hold lines of the form `option: value`")
    return content or {}


def parse_yaml(text: str | bytes, origin: str) -> Any:
    if len(text) > MAX_BYTES:
        raise UserError(f"{origin} is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        _check_extent(text, origin)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UserError(f"{origin}{line}: {error.problem}{_invisible_cause(error)}") from error
    except (yaml.YAMLError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise UserError(f"{origin} is not YAML in UTF-8 or UTF-16: {str(error).splitlines()[0]}") from error


def _invisible_cause(error: yaml.MarkedYAMLError) -> str:
    if "'\\t'" in str(error.problem):
        return "; indent with spaces, not tabs"
    if error.problem_mark and _NO_BREAK_SPACE in (error.problem_mark.buffer or ""):
        return "; the text has no-break spaces, as if pasted from a web page: replace them by plain ones"
    return ""


def _check_extent(text: str | bytes, origin: str) -> None:
    """Measures the document as it would be with its aliases expanded, before anything is built."""
    values = 0
    open_collections: list[tuple[str | None, int]] = []
    anchored: dict[str | None, int] = {}
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            anchored[event.anchor] = MAX_VALUES  # An alias inside its own anchor never ends.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            anchored[anchor] = values - values_before
        values += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_collections) > MAX_DEPTH or values > MAX_VALUES:
            raise UserError(f"{origin} is past the limits of {MAX_DEPTH} levels and {MAX_VALUES:,} values")
