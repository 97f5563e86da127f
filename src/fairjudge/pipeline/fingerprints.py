"""What a stage's result depends on, beyond the run itself."""

import hashlib
import sys
from dataclasses import replace
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import fairjudge
from fairjudge.claims import Readers
from fairjudge.core.run import Run
from fairjudge.core.specification import Specification
from fairjudge.core.task import Task
from fairjudge.store import digest

# The libraries that shape what a room yields. Readers need no entry: runs are read anew by every job, and compared.
LIBRARIES = {
    "linters": ("libcst",),
    "claims": ("tokenizers",),
    "prompts": ("jinja2",),
    "tasks": ("numpy", "pandas", "scipy", "scikit-learn", "fairlearn"),
}
CHECKERS = ("ruff", "pylint")
ROOMS = {
    "lint": ("linters",),
    "checks": ("linters",),
    "claims": ("claims",),
    "documents": ("claims",),
    "submission": ("replay", "tasks"),
    "replay": ("replay", "tasks", "linters"),
}


@cache
def code_of(*rooms: str) -> str:
    """A hash of these parts of fairjudge, so that an upgrade redoes the stages that it changed and no others."""
    libraries = [installed(name) for room in rooms for name in LIBRARIES.get(room, ())]
    return digest([_files_of(room) for room in ("core", *rooms)], libraries, sys.version_info[:2])


@cache
def _files_of(room: str) -> str:
    hashed = hashlib.sha256()
    for path in sorted((Path(fairjudge.__file__).parent / room).rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith("."):
            hashed.update(path.read_bytes())
    return hashed.hexdigest()


@cache
def installed(library: str) -> str | None:
    try:
        return version(library)
    except PackageNotFoundError:
        return None


@cache
def version_of(stage: str) -> str:
    """Each of the stage's fingerprints starts with this, by which the store tells stale results."""
    return digest(code_of(*ROOMS[stage]), [installed(name) for name in CHECKERS] if stage == "checks" else None)[:12]


def fingerprint(stage: str, *inputs: object) -> str:
    return version_of(stage) + (digest(*inputs)[:12] if inputs else "")


def quick_fingerprints(run: Run, task: Task | None) -> dict[str, str]:
    """Of those quick stages that apply to the run."""
    applying = {
        "lint": run.script and fingerprint("lint", run.is_project, run.commands, run.columns, run.unread),
        "claims": run.steps and fingerprint("claims", run.format, run.documents),
        "documents": run.documents and fingerprint("documents", run.documents),
        "submission": run.submission and task and task.answers and fingerprint("submission", stamp(run.submission)),
    }
    return {stage: found for stage, found in applying.items() if found and isinstance(found, str)}


def with_readers(fingerprints: dict[str, str], readers: Readers) -> dict[str, str]:
    """Return the quick fingerprints, with that of the claims tied to who reads them."""
    return {stage: made + readers.state if stage == "claims" else made for stage, made in fingerprints.items()}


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
    readable = [file for path in task.files for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return digest(shaping, protected, [stamp(path) for path in (*task.inputs, *readable)])
