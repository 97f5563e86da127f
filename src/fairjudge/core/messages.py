"""Helpers for error messages, such as "did you mean"."""

import difflib
from collections.abc import Iterable, Sequence


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """Return the end of an error message that offers the nearest choice, or "" if none is near."""
    lowered = {choice.lower(): choice for choice in choices}
    near = difflib.get_close_matches(name.lower(), lowered, n=1)
    return f"; did you mean {lowered[near[0]]!r}?" if near else ""


def first_few(names: Sequence[str], most: int = 5, total: int | None = None) -> str:
    """Return the first names, joined, and "and N more". `total` counts them all, where `names` holds only the first."""
    rest = (total or len(names)) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")
