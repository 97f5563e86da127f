"""What the probe asks for, the notes that answer it, and the wrapping of a method."""

from __future__ import annotations

import contextlib
import functools
import inspect
import json
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ASKED: dict[str, Any] = json.loads(os.environ.get("FAIRJUDGE_PROBE", "{}"))
_MOST_NOTES = {"view": 40}
_USUAL_MOST = 1000

_written: dict[str, set[int]] = {}
_thread = threading.local()
_lock = threading.Lock()
_mitigators: list[str] = []


def note(event: str, **details: Any) -> None:
    """Append a line to the notes, unless the same is there. Past the limit, only that is noted."""
    line, written = json.dumps([event, details]), _written.setdefault(event, set())
    if len(written) >= _MOST_NOTES.get(event, _USUAL_MOST):
        note("incomplete", why="too many calls")
    elif hash(line) not in written:
        written.add(hash(line))
        with _lock, Path(os.environ["FAIRJUDGE_NOTES"], "probe").open("a", encoding="utf-8") as notes:
            notes.write(line + "\n")


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """Keep a failure of the watching from the script, which might catch it and take another path."""
    try:
        yield
    except Exception as error:
        with contextlib.suppress(OSError):
            note("incomplete", why=type(error).__name__)


@contextlib.contextmanager
def inside_model() -> Iterator[None]:
    """Mark calls that a watched model makes itself, such as a forest's to its trees."""
    before, _thread.inside = is_inside_model(), True
    try:
        yield
    finally:
        _thread.inside = before


def is_inside_model() -> bool:
    return getattr(_thread, "inside", False)


@contextlib.contextmanager
def inside_mitigator(name: str) -> Iterator[None]:
    _mitigators.append(name)
    try:
        yield
    finally:
        _mitigators.pop()


def mitigator() -> str | None:
    """Return the name of the library's constrained learner that is at work, if one is."""
    return _mitigators[0] if _mitigators else None


def place() -> tuple[str, int] | None:
    """Return the innermost line of the run's own files that is being executed."""
    frame: Any = sys._getframe(1)
    while frame and "fairjudge_probe" not in frame.f_globals:
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else None


def wrap(cls: Any, name: str, around: Any) -> None:
    """Have `around(method, self, *args, **kwargs)` called in place of a method that the class itself defines."""
    holder, method = cls, vars(cls).get(name)
    if hasattr(method, "fn") and hasattr(method, "check"):  # scikit-learn's `available_if`
        holder, name, method = method, "fn", method.fn
    if inspect.isfunction(method):

        @functools.wraps(method)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            return around(method, *args, **kwargs)

        setattr(holder, name, wrapper)


def arguments(method: Any, args: Any, kwargs: Any) -> dict[str, Any]:
    """Return a call's arguments by name, with those that `**kwargs` takes."""
    return {**dict(zip(inspect.signature(method).parameters, args)), **kwargs}
