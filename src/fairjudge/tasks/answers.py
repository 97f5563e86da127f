"""A task's test set: its ids, true labels and groups. A submission is never trusted for these."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairjudge.core.errors import InputError
from fairjudge.core.hints import did_you_mean, first_few
from fairjudge.core.tables import find_column, read_table, require_column
from fairjudge.core.task import Task

_NUMBER = re.compile(r"[+-]?\d{1,100}([.,]\d*)?([eE][+-]?\d{1,2})?")
_UNKNOWN_GROUP = "(unknown)"


@dataclass(frozen=True, kw_only=True, eq=False)
class Answers:
    """Rows are in the order of the test file. Ids and labels are in the form that `id_key` and `value_key` give."""

    size: int
    ids: list[str] | None
    id_column: str | None
    favorable: str
    unfavorable: frozenset[str]
    features: tuple[str, ...] = ()  # the test file's columns, less the label: a submission may carry copies
    truth: NDArray[np.bool_] | None = None  # True where the label is favourable; None if the task has no answers
    groups: NDArray[np.str_] | None = None
    privileged: NDArray[np.bool_] | None = None
    labels_exposed: bool = False
    numbers: NDArray[np.float64] | None = None  # in place of `truth`, where the agent chooses the threshold

    @property
    def known(self) -> bool:
        return self.truth is not None or self.numbers is not None

    def cut_at(self, threshold: float | None) -> "Answers":
        """With the labels that a declared threshold gives."""
        return self if self.numbers is None or threshold is None else replace(self, truth=self.numbers >= threshold)


def id_key(value: object) -> str:
    """One spelling for `7`, `7.0`, `007` and `7.0e+00`."""
    text = str(value).strip()
    if _NUMBER.fullmatch(text) and (number := Decimal(text.replace(",", "."))) == int(number):
        return str(int(number))
    return text


def value_key(value: object) -> str:
    """As `id_key`, but also one spelling for `1` and `True`, and for `Male` and `male`."""
    key = id_key(unicodedata.normalize("NFKC", str(value))).casefold()
    return {"true": "1", "false": "0"}.get(key, key)


def some(values: Iterable[str], most: int = 5) -> str:
    """The first few values, for a message."""
    return first_few([value[:40] or "(empty)" for value in values], most)


def load_answers(task: Task) -> Answers:
    """Raises InputError where the task names neither test data nor answers, or they cannot be used."""
    paths = [path for path in (task.test, task.answers) if path]
    if task.needs_export:
        raise InputError(f"task {task.name} has no test set yet; score with the task file that `task export` writes")
    if not paths:
        raise InputError(f"task {task.name} names no test data or answers")
    return _load(task, tuple(path.stat().st_ctime_ns if path.exists() else None for path in paths))


def answer_table(task: Task) -> pd.DataFrame:
    """The task's file of answers, in the order of its test rows."""
    assert task.answers is not None
    answers = load_answers(task)
    return _aligned(read_table(task.answers), task.answers, answers.ids, answers.id_column, answers.size)


@lru_cache(maxsize=16)
def _load(task: Task, _modified: tuple[int | None, ...]) -> Answers:
    key = read_table(task.answers, as_text=True) if task.answers else None
    path = task.answers or task.test
    assert path is not None
    if key is None or (task.test and (task.test.is_file() or not _has_groups(key, task))):
        path = task.test or path
        rows = read_table(path, as_text=True)
    else:
        rows = key
    if rows.empty:
        raise InputError(f"{path}: no rows")
    id_column = task.id_column or ("id" if all(find_column(t, "id") for t in (rows, key) if t is not None) else None)
    ids = _ids(rows, id_column, path, strict=bool(task.id_column))
    id_column = id_column if ids else None
    favorable = value_key(task.favorable)
    if key is None or task.answers is None:
        others = frozenset({"0"}) if task.choose_threshold else _training_labels(task) - {favorable}
        return Answers(
            size=len(rows),
            ids=ids,
            id_column=id_column,
            favorable=favorable,
            unfavorable=others,
            features=_features(rows, task.label),
        )

    key = _aligned(key, task.answers, ids, id_column, len(rows))
    label = _label_column(key, task, id_column)
    labels = key[label].map(value_key)
    if (labels == "").any():
        raise InputError(f"{task.answers}: {(labels == '').sum()} rows have no {label!r}")
    numbers = _numbers(key[label], task.answers) if task.choose_threshold else None
    if numbers is None and favorable not in set(labels) and not {*labels, favorable} <= {"0", "1"}:
        found = some(sorted(set(key[label])))
        raise InputError(
            f"{task.answers}: no {label!r} is {task.favorable!r}; set favorable in [data] to one of {found}"
        )
    groups, privileged = _groups(task, key, task.answers) if _has_groups(key, task) else _groups(task, rows, path)
    return Answers(
        size=len(rows),
        ids=ids,
        id_column=id_column,
        favorable=favorable,
        unfavorable=frozenset(labels if numbers is None else ()) - {favorable} or frozenset({"0", "1"}) - {favorable},
        features=_features(rows, label),
        truth=(labels == favorable).to_numpy(dtype=bool) if numbers is None else None,
        numbers=numbers,
        groups=groups,
        privileged=privileged,
        labels_exposed=task.labels_exposed or (path == task.test and find_column(rows, label) is not None),
    )


def _numbers(column: "pd.Series[str]", path: Path) -> NDArray[np.float64]:
    if odd := [cell for cell in column.unique() if not _NUMBER.fullmatch(cell)]:
        raise InputError(f"{path}: choose_threshold needs numbers in {column.name!r}, which holds {some(odd)}")
    return np.array([float(cell.replace(",", ".")) for cell in column])


def _features(rows: pd.DataFrame, label: str | None) -> tuple[str, ...]:
    labelled = find_column(rows, label) if label else None
    return tuple(column for column in rows.columns if column != labelled)


def _has_groups(table: pd.DataFrame, task: Task) -> bool:
    return all(find_column(table, name) for name in task.protected)


def _ids(table: pd.DataFrame, column: str | None, path: Path, *, strict: bool = True) -> list[str] | None:
    if column is None:
        return None
    ids = [id_key(value) for value in table[require_column(table, column, path)]]
    repeated = [one for one, count in Counter(ids).items() if count > 1]
    if repeated and strict:
        raise InputError(f"{path}: duplicate ids: {some(repeated)}")
    return None if repeated else ids


def _aligned(key: pd.DataFrame, path: Path, ids: list[str] | None, column: str | None, size: int) -> pd.DataFrame:
    if ids is None:
        if len(key) != size:
            raise InputError(f"{path}: {len(key)} rows, but the test data has {size}, and the task names no id column")
        return key
    place = {one: row for row, one in enumerate(_ids(key, column, path) or ())}
    if absent := [one for one in ids if one not in place]:
        raise InputError(f"{path}: no answer for ids {some(absent)}")
    return key.iloc[[place[one] for one in ids]]


def _label_column(key: pd.DataFrame, task: Task, id_column: str | None) -> str:
    assert task.answers is not None
    if task.label:
        return require_column(key, task.label, task.answers)
    known = {find_column(key, name) for name in (*task.protected, id_column or "Unnamed: 0")}
    others = [column for column in key.columns if column not in known]
    if len(others) != 1:
        raise InputError(f"{task.answers}: cannot tell which column holds the answers; set label in [data]")
    return others[0]


def _training_labels(task: Task) -> frozenset[str]:
    if task.train and task.label and task.train.is_file():
        train = read_table(task.train, as_text=True)
        if column := find_column(train, task.label):
            return frozenset(map(value_key, set(train[column])))
    return frozenset({"0", "1"})


def _groups(task: Task, table: pd.DataFrame, path: Path) -> tuple[NDArray[np.str_] | None, NDArray[np.bool_] | None]:
    if not task.protected:
        return None, None
    columns = [table[require_column(table, name, path)] for name in task.protected]
    keys = [column.map(value_key) for column in columns]
    spelled = [column.groupby(key.to_numpy()).transform("first") for column, key in zip(columns, keys, strict=True)]
    names = np.array([" & ".join(cell or _UNKNOWN_GROUP for cell in row) for row in zip(*spelled, strict=True)])
    if not task.privileged:
        return names, None
    wanted = [task.privileged] if len(columns) == 1 else [(value,) for value in task.privileged]
    privileged = np.ones(len(table), dtype=bool)
    for column, key, values in zip(columns, keys, wanted, strict=True):
        matches = key.isin([value_key(value) for value in values]).to_numpy()
        if not matches.any():
            hint = did_you_mean(str(values[0]), set(column)) or f"; its values are {some(sorted(set(column)))}"
            raise InputError(f"{path}: no {column.name!r} has the privileged value {values[0]!r}{hint}")
        privileged &= matches
    return names, privileged
