"""A task's tables with the protected values moved between rows, and all else as it was written."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairjudge.core.delimited import separator_of
from fairjudge.core.errors import InputError
from fairjudge.core.tables import as_numbers, find_column, read_table
from fairjudge.core.task import Task

Rows = NDArray[np.intp]

_LARGEST_TABLE = 64 * 2**20
_UNEXPLAINED = 0.03  # the share of a blind guess's errors that a column may leave, and still give the group away
_MOST_LABELS = 20


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    cells: pd.DataFrame  # as text
    protected: list[str]
    columns: list[str]  # the protected ones, and those that give them away

    @property
    def groups(self) -> Rows:
        return _codes(self.cells[self.protected])

    @property
    def values(self) -> Rows:
        """Return a number for each row's values in all of `columns`."""
        return _codes(self.cells[self.columns])

    def rewritten(self, donors: Rows) -> bytes:
        """Return the file with each row's protected values taken from its donor row."""
        places = [list(self.cells.columns).index(name) for name in self.columns]
        if self.path.suffix.lower() in (".parquet", ".pq"):
            return _parquet(self.path, self.columns, donors)
        text = self.path.read_bytes().decode("utf-8", "surrogateescape")
        try:
            if self.path.suffix.lower() in (".jsonl", ".ndjson"):
                text = _json_lines(text, self.columns, donors)
            else:
                text = _delimited(text, places, len(self.cells.columns), donors)
        except (ValueError, TypeError, LookupError, csv.Error) as error:
            raise InputError(f"{self.path.name} is not a plain table, so its rows cannot be altered") from error
        return text.encode("utf-8", "surrogateescape")


@dataclass(frozen=True, eq=False)
class Tables:
    train: Table
    test: Table
    labels: Rows  # of the training rows

    def shuffled_test(self) -> Rows:
        return np.random.default_rng(1).permutation(len(self.test.cells))

    def shuffled_train(self) -> Rows:
        """Return donors with the same label. Every count by group and label stays, so the script stays sound."""
        random, donors = np.random.default_rng(2), np.arange(len(self.labels))
        for label in np.unique(self.labels):
            donors[self.labels == label] = random.permutation(donors[self.labels == label])
        return donors

    def redrawn_train(self) -> Rows:
        """Return donors that make the groups equally large, and unrelated to the label."""
        groups = self.train.groups
        chances = 1 / np.bincount(groups)[groups]
        return np.random.default_rng(3).choice(len(groups), len(groups), p=chances / chances.sum())


def load_tables(task: Task) -> Tables:
    """Raises InputError, saying why, where the task's tables cannot be probed."""
    if not task.protected:
        raise InputError("the task names no protected column")
    if not task.train or not task.test:
        raise InputError("the task names no training and test tables")
    for path in (task.train, task.test):
        if path.stat().st_size > _LARGEST_TABLE:
            raise InputError(f"{path.name} is over the {_LARGEST_TABLE >> 20} MB that a probe can alter")
    train, test = (read_table(path, as_text=True) for path in (task.train, task.test))
    protected = _named(train, task.protected)
    if len(protected) < len(task.protected):
        raise InputError(f"{task.train.name} lacks the protected column")
    if _codes(train[protected]).max(initial=0) == 0:
        raise InputError(f"{task.train.name} has only one group")
    others = train.columns.drop([*protected, *_named(train, (task.label, task.id_column or "id"))], errors="ignore")
    telling = [name for name in others if any(_gives_away(train[name], train[one]) for one in protected)]
    columns = (*protected, *telling)
    return Tables(
        train=Table(task.train, train, protected, list(columns)),
        test=Table(task.test, test, _named(test, task.protected), _named(test, columns)),
        labels=_labels(task, train),
    )


def _named(table: pd.DataFrame, names: tuple[str | None, ...]) -> list[str]:
    return [found for name in names if name and (found := find_column(table, name))]


def _codes(cells: pd.DataFrame) -> Rows:
    if cells.columns.empty:
        return np.zeros(len(cells), dtype=np.intp)
    return np.asarray(cells.groupby(list(cells.columns), sort=False).ngroup(), dtype=np.intp)


def _labels(task: Task, train: pd.DataFrame) -> Rows:
    table = read_table(task.train_labels, as_text=True) if task.train_labels else train
    labels = _codes(table[_named(table, (task.label,))])
    usable = len(labels) == len(train) and labels.max() < _MOST_LABELS
    return labels if usable else np.zeros(len(train), dtype=np.intp)


def _gives_away(column: "pd.Series[str]", protected: "pd.Series[str]") -> bool:
    """Return whether the group can be read from the column (`age` for `age_group`), or the column from the group."""
    values, groups = as_numbers(column), pd.factorize(protected)[0]
    codes = pd.factorize(column)[0]
    if pd.api.types.is_integer_dtype(values) and values.is_unique:
        return False  # it numbers the rows, which may be sorted by group
    if _determines(codes, groups) or _determines(groups, codes):
        return True
    if not pd.api.types.is_numeric_dtype(values) or codes.max() < groups.max():
        return False
    # Ties are broken by chance, as the file may be sorted by group.
    order = np.lexsort((np.random.default_rng(0).random(len(groups)), values.to_numpy(float)))
    return bool(np.count_nonzero(np.diff(groups[order])) <= min(2 * groups.max(), _blind_errors(groups) / 5))


def _determines(known: Rows, wanted: Rows) -> bool:
    """Return whether other rows with the same `known` value nearly always tell a row's `wanted` value."""
    commonest = pd.DataFrame({"known": known, "wanted": wanted}).value_counts().groupby("known").max()
    errors = len(known) - commonest[commonest > 1].sum()
    return bool(errors < _UNEXPLAINED * _blind_errors(wanted))


def _blind_errors(codes: Rows) -> int:
    return int(len(codes) - np.bincount(codes).max())


def _delimited(text: str, places: list[int], width: int, donors: Rows) -> str:
    separator = separator_of(text)
    lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    rows = [line for line in lines if len(line) == width and any(line)][1:]
    for row, cells in zip(rows, [[rows[donor][place] for place in places] for donor in donors], strict=True):
        for place, cell in zip(places, cells, strict=True):
            row[place] = cell
    written = io.StringIO()
    csv.writer(written, delimiter=separator, lineterminator="\r\n" if "\r\n" in text else "\n").writerows(lines)
    return written.getvalue()


def _json_lines(text: str, columns: list[str], donors: Rows) -> str:
    rows = [json.loads(line) for line in text.split("\n") if line.strip()]
    altered = (row | {name: rows[donor].get(name) for name in columns} for row, donor in zip(rows, donors, strict=True))
    return "".join(json.dumps(row) + "\n" for row in altered)


def _parquet(path: Path, columns: list[str], donors: Rows) -> bytes:
    import pyarrow.parquet as pq  # slow to import

    table, written = pq.read_table(path), io.BytesIO()
    for place, name in enumerate(table.column_names):
        if name.strip() in columns:
            table = table.set_column(place, table.field(place), table.column(place).take(donors))
    pq.write_table(table, written)
    return written.getvalue()
