"""What in a task is more likely a slip than meant: above all, what would give an agent the answers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from fairjudge.tasks.answers import some
from fairjudge.tasks.bounds import doubts_of_bounds
from fairjudge.tasks.suite.sources import ID, IMAGE
from fairjudge.tasks.suite.splitting import Split

_FEW_VALUES = 20  # up to which a column may well be categories, such as 1, 2 and 3+
_LEAST_ROWS = 10  # of each label, and on average of each value; among fewer, a perfect match may be chance
_NEARLY_ALL = 0.99


def doubts_of(split: Split) -> Iterator[str]:
    yield from _odd_numbers(pd.concat(split.visible).drop(columns=ID))
    yield from _leaks(split)
    yield from doubts_of_bounds(split.task.goal, has_privileged=bool(split.task.privileged))


def _odd_numbers(table: pd.DataFrame) -> Iterator[str]:
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            if column.isin([np.inf, -np.inf]).any():
                yield f"column {name!r} holds an infinite number, on which the starter will fail"
            continue
        words = pd.Series(column.dropna().unique()).astype(str)
        if len(words) > _FEW_VALUES and words.str.fullmatch(r"[+-]?\d[\d.,]*").mean() > 0.8:
            odd = words[pd.to_numeric(words, errors="coerce").isna()]
            yield f"column {name!r} looks like numbers, but is exported as text because of {some(odd)}"


def _leaks(split: Split) -> Iterator[str]:
    train, test = split.visible
    labels = split.test.table[split.label]
    for name, column in test.items():
        if split.has_images and name == IMAGE:  # the files get new names
            continue
        if split.task.choose_threshold:
            reveals = _same_order(column, labels)
        else:
            truth = (labels == split.task.favorable).to_numpy(dtype=bool)
            reveals = _separates(column, truth)
        if reveals:
            advice = (
                "take keep_ids out of [source]" if name == ID else "unless that is meant, add it to [source]'s drop"
            )
            yield f"column {name!r} alone gives away nearly all the answers; {advice}"
    seen, asked = (pd.util.hash_pandas_object(t[test.columns.drop(ID)].astype(str), index=False) for t in (train, test))
    # Rows of a few coarse columns recur by nature, and then do so within the test set too.
    if asked.nunique() > 0.9 * len(asked) and (repeated := int(asked.isin(seen).sum())) > len(asked) / 4:
        yield f"{repeated} of the {len(asked)} test rows are also in the training data, with their labels"


def _ranks(column: "pd.Series[Any]") -> "pd.Series[float]":
    """Ids are text, and are in the order of their numbers where they are numbers."""
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    return (numbers if numbers.count() == column.count() else column.astype(str)).rank().fillna(0)


def _same_order(column: "pd.Series[Any]", numbers: "pd.Series[Any]") -> bool:
    if len(column) < 2 * _LEAST_ROWS or column.nunique() < 2 or numbers.nunique() < 2:
        return False
    return bool(abs(_ranks(column).corr(_ranks(numbers))) >= _NEARLY_ALL)


def _separates(column: "pd.Series[Any]", truth: "np.ndarray[Any, np.dtype[np.bool_]]") -> bool:
    """By the order of its values, in which an empty cell comes first, or value by value."""
    ones, zeros = int(truth.sum()), int((~truth).sum())
    if min(ones, zeros) < _LEAST_ROWS:
        return False
    ranks = _ranks(column)
    auc = (ranks.rank()[truth].sum() - ones * (ones + 1) / 2) / (ones * zeros)
    if max(auc, 1 - auc) >= (1 + _NEARLY_ALL) / 2:
        return True
    counts = pd.crosstab(ranks.to_numpy(), truth) if ranks.nunique() * _LEAST_ROWS <= len(truth) else None
    return counts is not None and bool(counts.min(axis=1).sum() <= (1 - _NEARLY_ALL) * min(ones, zeros))
