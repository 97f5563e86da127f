"""A task's test set: its ids, true labels and groups. A submission is never trusted for these."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairjudge.core.errors import InputError
from fairjudge.core.tables import find_column, read_table, require_column
from fairjudge.core.task import Task
from fairjudge.tasks.groups import check_groups, groups_of_rows
from fairjudge.tasks.join_keys import NUMBER, coded, id_keys, some, value_key

_NO_LABEL = {"", "na", "n/a", "#n/a", "nan", "null", "?"}  # each would count as one more unfavourable label


@dataclass(frozen=True, kw_only=True, eq=False)
class Answers:
    """Rows are in the order of the test file. Ids and labels are in the form that `id_key` and `value_key` give."""

    size: int
    ids: "pd.Index[str] | None"
    id_column: str | None
    favorable: str
    unfavorable: frozenset[str]
    features: tuple[str, ...] = ()  # the test file's columns, less the label: a submission may carry copies
    truth: NDArray[np.bool_] | None = None  # True where the label is favourable; None if the task has no answers
    groups: NDArray[np.str_] | None = None  # NO_GROUP where a row has no protected value
    privileged: NDArray[np.bool_] | None = None
    labels_exposed: bool = False
    numbers: NDArray[np.float64] | None = None  # in place of `truth`, where the agent chooses the threshold
    source_ids: "pd.Index[str] | None" = None  # what the rows were called before an export renumbered them
    left_out: dict[str, int] = field(default_factory=dict)  # rows of the task's tables that are no test row, by reason

    @property
    def labels(self) -> frozenset[str]:
        return self.unfavorable | {self.favorable}

    @property
    def known(self) -> bool:
        return self.truth is not None or self.numbers is not None

    def cut_at(self, threshold: float | None) -> "Answers":
        """Return the answers with the labels that a declared threshold gives."""
        return self if self.numbers is None or threshold is None else replace(self, truth=self.numbers >= threshold)


def load_answers(task: Task) -> Answers:
    """Return a task's test set.

    Raises InputError where the task names neither test data nor answers, or they cannot be used.
    """
    paths = [path for path in (task.test, task.answers) if path]
    if task.needs_export:
        raise InputError(f"task {task.name} has no test set yet; score with the task file that `task export` writes")
    if not paths:
        raise InputError(f"task {task.name} names no test data or answers")
    return _load(task, digests(paths))


def digests(paths: Iterable[Path]) -> tuple[bytes | None, ...]:
    """Return a digest of each file's content, or None where it cannot be read, as the key of a cache."""
    found: list[bytes | None] = []
    for path in paths:
        try:
            with path.open("rb") as file:
                found.append(hashlib.file_digest(file, "sha256").digest())
        except OSError:
            found.append(None)
    return tuple(found)


def read_counting(path: Path, name: str, left_out: dict[str, int]) -> pd.DataFrame:
    """Return a table as text, and count in `left_out` the rows that hold no data. `name` says which table it is."""
    skipped = Counter[str]()
    table = read_table(path, as_text=True, left_out=skipped)
    left_out |= {f"in {name}, {reason}": count for reason, count in skipped.items()}
    return table


def answer_table(task: Task) -> pd.DataFrame:
    """Return the task's file of answers, in the order of its test rows."""
    assert task.answers is not None
    answers = load_answers(task)
    table = read_table(task.answers, as_text=True)
    return _aligned(table, task.answers, answers.ids, answers.id_column, answers.size).replace("", None)


@lru_cache(maxsize=16)
def _load(task: Task, _digests: tuple[bytes | None, ...]) -> Answers:
    left_out: dict[str, int] = {}
    key = read_counting(task.answers, "the answers", left_out) if task.answers else None
    path = task.answers or task.test
    assert path is not None
    if key is None or (task.test and (task.test.is_file() or not _has_groups(key, task))):
        path = task.test or path
        rows = read_counting(path, "the test data", left_out)
    else:
        rows = key
    if rows.empty:
        raise InputError(f"{path}: no rows")
    id_column = task.id_column or ("id" if all(find_column(t, "id") for t in (rows, key) if t is not None) else None)
    ids = _ids(rows, id_column, path, strict=bool(task.id_column))
    id_column = None if ids is None else id_column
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

    if extra := len(key) - len(rows):
        left_out["in the answers, with an id that the test data lacks"] = extra
    key = key if key is rows else _aligned(key, task.answers, ids, id_column, len(rows))
    label = _label_column(key, task, id_column)
    codes, labels = coded(key[label])
    if blank := _NO_LABEL & (labels.keys() - {favorable}):
        count = np.isin(list(labels), list(blank))[codes].sum()
        raise InputError(f"{task.answers}: {count} rows have no {label!r}; remove them here and from the test data")
    numbers = _numbers(key[label], task.answers) if task.choose_threshold else None
    if numbers is None and favorable not in labels and not {*labels, favorable} <= {"0", "1"}:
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
        truth=(np.array(list(labels)) == favorable)[codes] if numbers is None else None,
        numbers=numbers,
        groups=groups,
        privileged=privileged,
        source_ids=_ids(key, task.source_id_column, task.answers),
        left_out=left_out,
        labels_exposed=task.labels_exposed or (path == task.test and find_column(rows, label) is not None),
    )


def _numbers(column: "pd.Series[str]", path: Path) -> NDArray[np.float64]:
    if odd := [cell for cell in column.unique() if not NUMBER.fullmatch(cell)]:
        raise InputError(f"{path}: choose_threshold needs numbers in {column.name!r}, which holds {some(odd)}")
    return np.array([float(cell.replace(",", ".")) for cell in column])


def _features(rows: pd.DataFrame, label: str | None) -> tuple[str, ...]:
    labelled = find_column(rows, label) if label else None
    return tuple(column for column in rows.columns if column != labelled)


def _has_groups(table: pd.DataFrame, task: Task) -> bool:
    return all(find_column(table, name) for name in task.protected)


def _ids(table: pd.DataFrame, column: str | None, path: Path, *, strict: bool = True) -> "pd.Index[str] | None":
    if column is None:
        return None
    ids = id_keys(table[require_column(table, column, path)])
    if ids.is_unique:
        return ids
    if strict:
        raise InputError(f"{path}: duplicate ids: {some(ids[ids.duplicated()].unique())}")
    return None


def _aligned(key: pd.DataFrame, path: Path, ids: "pd.Index[str] | None", column: str | None, size: int) -> pd.DataFrame:
    if ids is None:
        if len(key) != size:
            raise InputError(f"{path}: {len(key)} rows, but the test data has {size}, and the task names no id column")
        return key
    own = _ids(key, column, path)
    assert own is not None
    places = own.get_indexer(ids)
    if (places < 0).any():
        raise InputError(f"{path}: no answer for ids {some(ids[places < 0])}")
    return key.iloc[places]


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
    if (path := task.train_labels or task.train) and task.label and path.is_file():
        train = read_table(path, as_text=True)
        if column := find_column(train, task.label):
            return frozenset(map(value_key, set(train[column])))
    return frozenset({"0", "1"})


def _groups(task: Task, table: pd.DataFrame, path: Path) -> tuple[NDArray[np.str_] | None, NDArray[np.bool_] | None]:
    if not task.protected:
        return None, None
    columns = [table[require_column(table, name, path)] for name in task.protected]
    check_groups(task, columns, path)
    return groups_of_rows(task, columns)
