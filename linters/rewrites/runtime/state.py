"""What the twin was asked to do, and its notes on what it did."""

from __future__ import annotations

import functools
import json
import os
import sys
from pathlib import Path
from typing import Any

_ASKED = json.loads(os.environ.get("FAIRJUDGE_TWIN", "{}"))
# "remove" takes the mitigation out, and "vary" does so in another way, for a script that the first way breaks.
# "stress" distorts it, to see whether it reaches the submission at all. "keep" changes nothing.
MODE: str = _ASKED.get("mode", "keep")
KIND: str = _ASKED.get("kind", "")
LABEL: str | None = _ASKED.get("label")
PROTECTED: list[str] = [name.casefold() for name in _ASKED.get("protected", ())]
_FIXED_BRANCHES: dict[str, bool] = _ASKED.get("branches", {})

_noted: set[tuple[str, str]] = set()


def note(event: str, detail: str = "") -> None:
    """Append an event to the notes file, which outlasts other processes and an abrupt end of the script."""
    if (event, detail) not in _noted and "FAIRJUDGE_NOTES" in os.environ:
        _noted.add((event, detail))
        with Path(os.environ["FAIRJUDGE_NOTES"], "twin").open("a", encoding="utf-8") as notes:
            notes.write(json.dumps([event, detail]) + "\n")


def helper(replace: Any) -> Any:
    """Wrap a helper so that its own failure is noted and not raised: the script might catch it and go another way."""

    @functools.wraps(replace)
    def guarded(value: Any, *more: Any) -> Any:
        note("reached")
        if MODE == "keep":
            return value
        try:
            return replace(value, *more)
        except Exception as error:
            note("doubt", f"a {type(value).__name__} could not be neutralised ({type(error).__name__})")
            return value

    return guarded


def branch(name: str, test: Any) -> bool:
    taken = bool(test)
    note("taken" if taken else "skipped", name)
    return _FIXED_BRANCHES.get(name, taken)


def is_protected(column: Any) -> bool:
    """Return whether a column is a protected one, or an encoding of it such as `sex_male`."""
    return isinstance(column, str) and any(f"_{name}_" in f"_{column.casefold()}_" for name in PROTECTED)


def site() -> tuple[str, int]:
    """Return the place in the script that called the helper now running."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


def as_array(value: Any) -> Any:
    import numpy as np

    return value.detach().cpu().numpy() if hasattr(value, "detach") else np.asarray(value)


def like(original: Any, array: Any) -> Any:
    """Return an array's values in a container of the original's type, with its index, shape or device."""
    if hasattr(original, "new_tensor"):
        return original.new_tensor(array)
    if hasattr(original, "iloc"):
        labels = {"name": original.name} if original.ndim == 1 else {"columns": original.columns}
        result = type(original)(array, index=original.index, **labels)
        keeps_type = original.ndim == 1 and array.dtype == as_array(original).dtype
        return result.astype(original.dtype) if keeps_type else result
    return type(original)(array.tolist()) if isinstance(original, (list, tuple)) else array


def shuffled(value: Any) -> Any:
    """Return the rows in another order: the same order for the same length, and drawn from no stream of the
    script's.
    """
    import numpy as np

    array = as_array(value)
    return like(value, array[np.random.RandomState(0).permutation(len(array))])
