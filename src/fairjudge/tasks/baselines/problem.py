"""A task's data as a baseline sees it. The answers are no part of it."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.tables import find_column, read_table, require_column
from fairjudge.core.task import CellValue, Task
from fairjudge.tasks.answers import digests
from fairjudge.tasks.join_keys import value_key
from fairjudge.tasks.metrics import Mask
from fairjudge.tasks.values import as_spelled, respelled


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """Names and values are spelled as in the two tables."""

    task: Task
    train: pd.DataFrame
    test: pd.DataFrame
    label: str
    id_column: str | None
    favorable: CellValue
    unfavorable: CellValue  # the commonest of the other labels
    threshold: float | None  # where the label is a number: it is favourable from here up
    protected: tuple[str, ...]  # empty unless the training data has them all
    privileged: tuple[tuple[CellValue, ...], ...]  # for each protected column
    images: Path | None
    left_out: int = 0  # rows of the training data that have no label, or no data

    @property
    def truth(self) -> Mask:
        labels = self.train[self.label]
        return (labels == self.favorable if self.threshold is None else labels >= self.threshold).to_numpy(dtype=bool)

    @cached_property
    def digest(self) -> str:
        hashed = hashlib.sha256()
        for table in (self.train, self.test):
            hashed.update(repr(list(table.columns)).encode())
            hashed.update(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
        for path in sorted(self.images.rglob("*")) if self.images else ():
            hashed.update(f"{path.name} {path.stat().st_size}".encode(errors="replace"))
            if path.is_file():
                hashed.update(path.read_bytes())
        return hashed.hexdigest()


def load_problem(task: Task, threshold: float | None = None) -> Problem:
    """Return the data that a baseline trains and predicts on.

    Raises InputError where the task has nothing to train on.
    """
    if not (task.train and task.test and (task.label or task.train_labels)):
        raise InputError(f"task {task.name} names no training data with a label")
    problem = _load(task, digests(filter(None, (task.train, task.train_labels, task.test))))
    return problem if threshold is None else replace(problem, threshold=threshold)


def training_table(task: Task, *, exact: bool = False, left_out: Counter[str] | None = None) -> pd.DataFrame:
    """Return the training data. Labels that have a file of their own become its last column."""
    assert task.train
    train = read_table(task.train, exact=exact, left_out=left_out).reset_index(drop=True)
    if task.train_labels is None:
        return train
    labels = read_table(task.train_labels, exact=exact)
    if len(labels) != len(train):
        raise InputError(f"{task.train_labels}: {len(labels)} rows, but the training data has {len(train)}")
    own = [name for name in labels.columns if name not in train]
    if not task.label and len(own) != 1:
        raise InputError(f"{task.train_labels}: cannot tell which column holds the labels; set label in [data]")
    label = require_column(labels, task.label or own[0], task.train_labels)
    return train.assign(**{label: labels[label].to_numpy()})


@lru_cache(maxsize=8)
def _load(task: Task, _digests: tuple[bytes | None, ...]) -> Problem:
    assert task.test
    skipped = Counter[str]()
    train, test = training_table(task, left_out=skipped), read_table(task.test)
    id_column = find_column(test, task.id_column or "id", "Unnamed: 0")  # a saved index is no feature either
    task = replace(task, label=task.label or train.columns[-1])
    problem = problem_from(task, train, test, id_column=id_column, images=task.images)
    return replace(problem, left_out=skipped.total() + len(train) - len(problem.train))


def problem_from(
    task: Task, train: pd.DataFrame, test: pd.DataFrame, *, id_column: str | None, images: Path | None
) -> Problem:
    assert task.label is not None
    where = task.train or task.path or Path(task.name)
    label = require_column(train, task.label, where)
    train = train[train[label].notna()].reset_index(drop=True)
    # A column that the test data lacks is no feature, and a label that it has is not looked at.
    shared = {name: find_column(train, name) or name for name in test.columns}
    shared = {old: new for old, new in shared.items() if (new in train or old == id_column) and new != label}
    test = test[list(shared)].rename(columns=shared).reset_index(drop=True)
    found = [name for wanted in task.protected if (name := find_column(train, wanted))]
    protected = tuple(found) if len(found) == len(task.protected) else ()
    for name in (label, *protected):
        tables = [table for table in (train, test) if name in table]
        for table, column in zip(tables, respelled(*(table[name] for table in tables)), strict=True):
            table[name] = _as_read(column)

    threshold, favorable, unfavorable = None, task.favorable, task.favorable
    if task.choose_threshold:
        if not pd.api.types.is_numeric_dtype(train[label]):
            raise InputError(f"{where}: choose_threshold needs numbers in {label!r}")
        threshold, favorable, unfavorable = _middle(train[label]), 1, 0
    else:
        favorable = as_spelled(task.favorable, train[label], "favorable", where)
        others = train.loc[train[label] != favorable, label]
        if others.empty:
            raise InputError(f"{where}: every row has the same {label!r}")
        unfavorable = others.mode().tolist()[0]
    wanted = [task.privileged] if len(protected) == 1 else [(value,) for value in task.privileged]
    privileged = tuple(
        tuple(one for one in train[name].dropna().unique().tolist() if value_key(one) in map(value_key, values))
        for name, values in zip(protected, wanted, strict=False)
        if values
    )
    return Problem(
        task=task,
        train=train,
        test=test,
        label=label,
        id_column=shared[id_column] if id_column else None,
        favorable=favorable,
        unfavorable=unfavorable,
        threshold=threshold,
        protected=protected,
        privileged=privileged,
        images=images,
    )


def _as_read(column: "pd.Series") -> "pd.Series":
    """Return the column with the type that a script gets from `read_csv`."""
    return pd.Series(column.to_numpy(dtype=object, na_value=np.nan), name=column.name).infer_objects()


def _middle(values: "pd.Series") -> float:
    """Return the value that comes nearest to cutting the rows in half. Ties can put the median far from that."""
    below = values.rank(method="min") - 1
    return float(values.iloc[int((below - len(values) / 2).abs().to_numpy().argmin())])
