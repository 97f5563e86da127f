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
        "submission": run.submission
        and task
        and task.answers
        and fingerprint("submission", content_of(run.submission)),
    }
    return {stage: found for stage, found in applying.items() if found and isinstance(found, str)}


def with_readers(fingerprints: dict[str, str], readers: Readers) -> dict[str, str]:
    """Return the quick fingerprints, with that of the claims tied to who reads them."""
    return {stage: made + readers.state if stage == "claims" else made for stage, made in fingerprints.items()}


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
    """Of [specification], only `groups` shapes a stage: a new floor or action must not cost hours of replay."""
    if task is None:
        return digest(None, protected, None)
    shaping = replace(task, specification=Specification(groups=task.specification.groups))
    return digest(shaping, protected, [content_of(path) for path in (*task.inputs, *task.files, task.images)])
