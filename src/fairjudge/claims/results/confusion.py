"""The scores that follow from a printed two-by-two confusion matrix."""

import re
from collections.abc import Iterator
from statistics import fmean

_ROW = r"\[ {0,12}(\d{1,12})[ ,]{1,12}(\d{1,12}) {0,2}\]"
_GRID = re.compile(rf"{_ROW}[\s,]{{0,40}}{_ROW}")
_CELL = r"\b(tn|fp|fn|tp)\W{1,4}(\d{1,12})(?!\.?\d)"
_LABELLED = re.compile(r"\W{1,12}".join([_CELL] * 4), re.IGNORECASE)


def _matrices(text: str) -> Iterator[tuple[int, list[int]]]:
    """Each one's offset and its counts in scikit-learn's order: tn, fp, fn, tp."""
    for match in _GRID.finditer(text):
        yield match.start(1), [int(count) for count in match.groups()]
    for match in _LABELLED.finditer(text):
        cells = dict(zip(map(str.lower, match.groups()[::2]), match.groups()[1::2], strict=True))
        if len(cells) == 4:
            yield match.start(2), [int(cells[name]) for name in ("tn", "fp", "fn", "tp")]


def matrix_scores(text: str) -> Iterator[tuple[str, float, int]]:
    """Each score's name, its value and the offset of its matrix. F1 is that of either class, or their mean."""
    for offset, (tn, fp, fn, tp) in _matrices(text):
        if tn + fp and fn + tp:
            yield "balanced_accuracy", fmean((tn / (tn + fp), tp / (tp + fn))), offset
            by_class = [2 * right / (2 * right + fp + fn) for right in (tp, tn)]
            yield from (("f1", value, offset) for value in (*by_class, fmean(by_class)))
