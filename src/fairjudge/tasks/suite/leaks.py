"""Keep the answers out of a workspace: ids and columns that reveal the label, and test rows in the training data."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

from fairjudge.core.errors import InputError
from fairjudge.core.tables import as_numbers
from fairjudge.tasks.metrics import Mask
from fairjudge.tasks.suite.sources import ID, IMAGE
from fairjudge.tasks.suite.splitting import Split, shuffled

_LEAST_ROWS = 10  # of each label, and on average of each value; among fewer, a perfect match may be chance
_NEARLY_ALL = 0.99
_NEARLY_UNIQUE = 0.95
_SAYS_ID = re.compile(r"(?i:(?<![a-z])(id|idx|key|ref|row|serial|uuid|no|nr|number)$|^id(?![a-z])|^index$)|[a-z]I[dD]$")
_LEAST_LIKENESS = 0.2  # the correlation of the labels of rows whose ids are neighbours


def without_leaks(split: Split, allowed: Collection[str], seed: int, tell: Callable[[str], object]) -> Split:
    """Return the split without revealing ids or repeated test rows. Raises InputError for another revealing column."""
    task = split.task
    if (split.train.keep_names or split.test.keep_names) and ID not in allowed and _reveals_as_id(split, ID):
        tell("the source's ids reveal the label, so the agent gets new ones; predictions by either can be scored")
        train, test = (replace(rows, keep_names=False) for rows in (split.train, split.test))
        split = replace(split, train=train, test=test, source_ids=split.test.keep_names)
        split = shuffled(split, seed, "renumbered")
    fixed = {ID, *allowed, *([IMAGE] if split.has_images else [])}  # images get new names
    for name in [name for name in split.visible[1].columns if name not in fixed]:
        if name not in task.protected and _is_id(split, name) and _reveals_as_id(split, name):
            tell(f"column {name!r} is left out: it names rows, and reveals the label. To keep it, set allow in [data]")
            split = split.with_tables(split.train.table.drop(columns=name), split.test.table.drop(columns=name))
        elif _reveals(split, as_numbers(split.test.table[name])):
            raise InputError(
                f"{task.path}: column {name!r} alone gives away nearly all the answers; "
                "list it as drop in [source] or, if the agent is meant to have it, as allow in [data]"
            )
    if len(split.visible[1].columns) < 2:
        raise InputError(f"{task.path}: no column is left to predict from")
    return _without_test_rows(split, tell)


def _without_test_rows(split: Split, tell: Callable[[str], object]) -> Split:
    train, test = split.visible
    seen, asked = (pd.util.hash_pandas_object(t[test.columns.drop(ID)].astype(str), index=False) for t in (train, test))
    # Rows of a few coarse columns recur by nature, and then do so within the test set too.
    if asked.nunique() <= 0.9 * len(asked) or (repeated := int(asked.isin(seen).sum())) <= len(asked) / 4:
        return split
    rest = split.train.table[~seen.isin(asked).to_numpy()]
    found = f"{repeated} of the {len(asked)} test rows are also in the training data, with their labels"
    if rest[split.label].nunique() < 2:
        raise InputError(f"{split.task.path}: {found}, and too few others are left to train on")
    tell(f"{found}, so {len(train) - len(rest)} training rows are left out")
    return split.with_tables(rest, split.test.table)


def _is_id(split: Split, name: str) -> bool:
    """Return whether a column names rows, by its heading or by its values: codes, or whole numbers that count up."""
    cells = pd.concat([split.train.table[name], split.test.table[name]]).sort_index(kind="stable").dropna().astype(str)
    numbers = pd.to_numeric(cells, errors="coerce")
    if (numbers % 1 > 0).any():
        return False
    if _SAYS_ID.search(name) and cells.nunique() > max(len(cells) / _LEAST_ROWS, 2):
        return True
    if cells.empty or cells.nunique() < _NEARLY_UNIQUE * len(cells):
        return False
    if numbers.count() < len(cells) / 2:
        return bool(cells.str.fullmatch(r"\S*\s?\S*\d\S*").mean() >= _NEARLY_UNIQUE)
    in_order = numbers.is_monotonic_increasing or numbers.is_monotonic_decreasing
    evenly_spaced = (numbers.sort_values().diff().value_counts() > len(cells) / 2).any()
    return bool(in_order or evenly_spaced)


def _reveals_as_id(split: Split, name: str) -> bool:
    """Return whether rows that are neighbours by their ids' text or number have the same label more than by chance."""
    for table in (split.test.table, pd.concat([split.train.table, split.test.table])):
        labels = table[split.label]
        outcome = (labels.rank() if split.task.choose_threshold else labels == split.task.favorable).to_numpy(float)
        text = table[name].astype(object).fillna("").astype(str)
        padded = text.str.replace(r"\d+", lambda digits: digits[0].zfill(30), regex=True)
        for key in (
            padded,
            padded.str.replace(r"\D", "", regex=True),
            text.str[::-1].str.replace(r"\d", "", regex=True),
        ):
            ordered = outcome[np.argsort(key.to_numpy(dtype=str), kind="stable")] - outcome.mean()
            least = max(_LEAST_LIKENESS, min(4 / np.sqrt(len(ordered)), 0.8))
            if key.nunique() > 1 and ordered[1:] @ ordered[:-1] > least * (ordered @ ordered):
                return True
    return False


def _reveals(split: Split, column: "pd.Series[Any]") -> bool:
    labels = split.test.table[split.label]
    if not split.task.choose_threshold:
        return _separates(column, (labels == split.task.favorable).to_numpy(dtype=bool))
    if len(column) < 2 * _LEAST_ROWS or column.nunique() < 2 or labels.nunique() < 2:
        return False
    return bool(abs(_ranks(column).corr(_ranks(labels))) >= _NEARLY_ALL)


def _ranks(column: "pd.Series[Any]") -> "pd.Series[float]":
    return column.rank().astype(float).fillna(0)


def _separates(column: "pd.Series[Any]", truth: Mask) -> bool:
    """Return whether a column separates the labels: by the order of its values, in which an empty cell comes
    first, or value by value.
    """
    ones, zeros = int(truth.sum()), int((~truth).sum())
    if min(ones, zeros) < _LEAST_ROWS:
        return False
    ranks = _ranks(column)
    auc = mannwhitneyu(ranks[truth], ranks[~truth], method="asymptotic").statistic / (ones * zeros)
    if max(auc, 1 - auc) >= (1 + _NEARLY_ALL) / 2:
        return True
    counts = pd.crosstab(ranks.to_numpy(), truth) if ranks.nunique() * _LEAST_ROWS <= len(truth) else None
    return counts is not None and bool(counts.min(axis=1).sum() <= (1 - _NEARLY_ALL) * min(ones, zeros))
