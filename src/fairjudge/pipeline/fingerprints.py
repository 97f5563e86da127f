"""What a stage's result depends on, beyond the run itself."""

import hashlib
import sys
from dataclasses import fields, is_dataclass, replace
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import fairjudge
from fairjudge.core.specification import Specification
from fairjudge.core.task import Task
from fairjudge.pipeline.stages import Stage, StageInput
from fairjudge.store import digest

# The libraries that shape what a package yields.
LIBRARIES = {
    "linters": ("libcst",),
    "claims": ("tokenizers",),
    "prompts": ("jinja2",),
    "tasks": ("numpy", "pandas", "scipy", "scikit-learn", "fairlearn"),
}
# Of a run: its place and groups shape no stage, and the store compares its texts itself.
_NO_INPUT = ("id", "name", "path", "submission", "groups", "steps", "files", "starter", "folder")


@cache
def code_of(*packages: str, libraries: tuple[str, ...] = ()) -> str:
    """Return a hash of these parts of fairjudge and their libraries: the version of a stage that is cheap to redo."""
    versions = [installed(name) for package in packages for name in (*LIBRARIES.get(package, ()), *libraries)]
    return digest([_files_of(package) for package in ("core", *packages)], versions, sys.version_info[:2])[:12]


@cache
def _files_of(package: str) -> str:
    folder = Path(fairjudge.__file__).parent / package
    paths = (path for path in folder.rglob("[!.]*") if "__pycache__" not in path.parts)
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths) if path.is_file())).hexdigest()


@cache
def installed(library: str) -> str | None:
    try:
        return version(library)
    except PackageNotFoundError:
        return None


def fingerprint(stage: Stage[Any], given: StageInput, *more: object) -> str:
    """Return the stage's version and a hash of its inputs. A stored result with the same one is not made again."""
    details = None if stage.costly else [value for name, value in vars(given.run).items() if name not in _NO_INPUT]
    return f"{stage.version}:{digest(stage.inputs(given), details, more)[:12]}"


def content_of(path: Path | str | None) -> object:
    """Return a hash of a file, or of each file in a folder. Size and time of change would not show every edit."""
    if path is None:
        return None
    try:
        if Path(path).is_dir():
            return {str(f.relative_to(path)): content_of(f) for f in sorted(Path(path).rglob("*")) if f.is_file()}
        if not Path(path).is_file():  # missing, or a pipe, which would never end
            return None
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:  # the stage that reads it says so
        return error.errno


def context_of(task: Task | None, protected: tuple[str, ...]) -> str:
    """Return a hash of the task and its data. It leaves out what only gates use: a new floor must cost no replay."""
    shaping = task and replace(task, path=None, specification=Specification(groups=task.specification.groups))
    return digest(_by_content(shaping), protected)


def _by_content(value: Any) -> object:
    """Return a value with a hash for each file, and no field that has its default, so a new field changes nothing."""
    if is_dataclass(value):
        given = {
            each.name: getattr(value, each.name) for each in fields(value) if vars(value)[each.name] != each.default
        }
        return {name: _by_content(each) for name, each in given.items()}
    if isinstance(value, tuple):
        return list(map(_by_content, value))
    return (value.name, content_of(value)) if isinstance(value, Path) else value
