"""How rows are chosen: stratified splits, which are no mitigation, and weighted draws, which may be one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from . import notes
from .arrays import digest, length, numbers

PACKAGES = ("sklearn", "pandas", "torch")


def watch(cls: Any) -> None:
    if cls.__name__ in ("StratifiedShuffleSplit", "StratifiedKFold"):
        notes.wrap(cls, "split", _split)
    elif cls.__name__ == "WeightedRandomSampler":
        notes.wrap(cls, "__init__", _draw)
    elif cls.__name__ == "NDFrame":
        notes.wrap(cls, "sample", _draw)


def _split(method: Any, splitter: Any, /, *args: Any, **kwargs: Any) -> Any:
    if notes.is_inside_model():
        return method(splitter, *args, **kwargs)
    with notes.guarded():
        if notes.ASKED.get("unstratified"):
            rows = args[0] if args else kwargs["X"]
            args, kwargs = (rows, [0] * length(rows)), {}
    return _noted(method(splitter, *args, **kwargs))


def _noted(splits: Any) -> Iterator[Any]:
    for train, test in splits:
        with notes.guarded():
            notes.note("split", checksum=digest(test))
        yield train, test


def _draw(method: Any, source: Any, /, *args: Any, **kwargs: Any) -> Any:
    with notes.guarded():
        weights = notes.arguments(method, (source, *args), kwargs).get("weights")
        if weights is not None:
            table = numbers(source[weights] if isinstance(weights, str) else weights)
            table.sort(axis=0)  # so that only the weights count, and not the rows that happen to have them
            notes.note("draw", checksum=digest(table))
    return method(source, *args, **kwargs)
