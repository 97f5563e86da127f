"""The bootstrap. Rows that are alike form a cell, and a resample is a draw of each cell's count.

That is the same as drawing rows, at a cost that does not grow with their number.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from fairjudge.tasks.metrics import ConfusionCounts, Mask, Stack, tally

RowIndices = NDArray[np.intp]

_COUNTS_AT_ONCE = 500_000
_STEPS = 384  # into which the scores of each label are cut, shared among the groups
_FEWEST_STEPS, _MOST_STEPS = 16, 128  # for one group


@dataclass(frozen=True, kw_only=True, eq=False)
class _Cells:
    """In the order of their groups."""

    size: RowIndices
    group: RowIndices
    truth: Mask
    predicted: Mask
    score: Stack | None


def tallies(
    parts: list[list[int]], group: RowIndices, truth: Mask, predicted: Mask, score: Stack | None, resamples: int
) -> list[ConfusionCounts]:
    """Return each part's tally in the test set and then in its resamples.

    `group` numbers each row's group from 0, and a part is a list of those numbers.
    """
    rows = _places_by_group(group)
    cells = _cells(rows, group, truth, predicted, score)
    of_group = _places_by_group(cells.group)
    places = [_joined(of_group, part) for part in parts]
    batches = [
        [tally(counts[:, at], cells.truth[at], cells.predicted[at], _at(cells.score, at)) for at in places]
        for counts in samples(cells.group, cells.size, resamples)
    ]
    found = [
        ConfusionCounts(
            **{
                field.name: np.concatenate([getattr(one, field.name) for one in part])
                for field in fields(ConfusionCounts)
            }
        )
        for part in zip(*batches, strict=True)
    ]
    if score is None:
        return found
    # Scores within a cell count as tied. The figure itself is taken from the rows, and its resamples move with it.
    for number, part in enumerate(parts):
        at, auc = _joined(rows, part), found[number].auc
        exact = tally(np.ones((1, len(at))), truth[at], predicted[at], score[at]).auc[0]
        found[number] = replace(found[number], auc=np.clip(auc - auc[0] + exact, 0, 1))
    return found


def samples(group: RowIndices, size: RowIndices, resamples: int) -> Iterator[Stack]:
    """Yield the cells' sizes, then seeded resamples of them in batches. Each group keeps its size, so none vanishes."""
    yield size[None].astype(float)
    strata, random = _places_by_group(group), np.random.default_rng(0)
    step = max(1, _COUNTS_AT_ONCE // len(size))
    for done in range(0, resamples, step):
        counts = np.empty((min(step, resamples - done), len(size)))
        for at in strata:
            counts[:, at] = random.multinomial(size[at].sum(), size[at] / size[at].sum(), size=len(counts))
        yield counts


def _cells(rows: list[RowIndices], group: RowIndices, truth: Mask, predicted: Mask, score: Stack | None) -> _Cells:
    band, steps = np.zeros(len(group), dtype=np.intp), min(max(_STEPS // len(rows), _FEWEST_STEPS), _MOST_STEPS)
    typical = np.zeros((len(rows), 2 * steps + 1))  # the median score of each band of each group
    for number, at in enumerate(rows if score is not None else ()):
        assert score is not None
        ordered = at[np.argsort(score[at])]
        band[ordered] = bands = _bands(score[ordered], truth[ordered], steps)
        used, first, count = np.unique(bands, return_index=True, return_counts=True)
        typical[number, used] = score[ordered[first + count // 2]]
    shape = (*typical.shape, 2, 2)
    size = np.bincount(np.ravel_multi_index((group, band, truth, predicted), shape))
    filled = np.flatnonzero(size)
    groups, bands, truths, predictions = np.unravel_index(filled, shape)
    return _Cells(
        size=size[filled],
        group=groups,
        truth=truths == 1,
        predicted=predictions == 1,
        score=None if score is None else typical[groups, bands],
    )


def _bands(score: Stack, truth: Mask, steps: int) -> RowIndices:
    """Number bands of sorted scores, so that each holds a small share of either label's rows, or one score alone."""
    starts = np.r_[True, score[1:] != score[:-1]]
    first, tie = np.flatnonzero(starts), starts.cumsum() - 1
    middles = (np.cumsum(one)[first] - one[first] + np.add.reduceat(one, first) / 2 for one in (1 * truth, 1 * ~truth))
    totals = max(truth.sum(), 1), max((~truth).sum(), 1)
    passed = [(steps * middle / total).astype(np.intp) for middle, total in zip(middles, totals, strict=True)]
    bands: RowIndices = (passed[0] + passed[1])[tie]
    return bands


def _places_by_group(group: RowIndices) -> list[RowIndices]:
    return np.split(np.argsort(group, kind="stable"), np.cumsum(np.bincount(group))[:-1])


def _joined(places: list[RowIndices], part: list[int]) -> RowIndices:
    return np.concatenate([np.empty(0, dtype=np.intp), *(places[number] for number in part)])


def _at(score: Stack | None, places: RowIndices) -> Stack | None:
    return None if score is None else score[places]
