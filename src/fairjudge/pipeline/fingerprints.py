"""What a stage's result depends on, beyond the run itself."""

import hashlib
from dataclasses import replace
from functools import cache
from pathlib import Path

import fairjudge
from fairjudge.core.specification import Specification
from fairjudge.core.task import Task
from fairjudge.store import digest


@cache
def code_of(*rooms: str) -> str:
    """A hash of these parts of fairjudge, so that an upgrade redoes the stages that it changed and no others."""
    hashed, package = hashlib.sha256(), Path(fairjudge.__file__).parent
    for room in rooms:
        for path in sorted((package / room).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                hashed.update(path.read_bytes())
    return hashed.hexdigest()[:24]


def stamp(path: Path | str | None) -> tuple[str, int, int] | None:
    """Data can be too large to hash at every start, so its size and time of change stand in."""
    if path is None or not Path(path).exists():
        return None
    status = Path(path).stat()
    return str(Path(path).resolve()), status.st_size, status.st_mtime_ns


def context_of(task: Task | None, protected: tuple[str, ...]) -> str:
    """Of [specification], only `groups` shapes a stage: a new floor or action must not cost hours of replay."""
    if task is None:
        return digest(None, protected, None)
    shaping = replace(task, specification=Specification(groups=task.specification.groups))
    return digest(shaping, protected, [stamp(path) for path in task.inputs])
