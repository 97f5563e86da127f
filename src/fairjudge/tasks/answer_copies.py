"""Whether a file holds a task's answers. It goes by content, never by name, and executes nothing."""

import filecmp
import gzip
import json
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairjudge.core.answer_facts import TABLE_SUFFIXES
from fairjudge.core.errors import InputError
from fairjudge.core.tables import find_column, read_table
from fairjudge.core.task import Task
from fairjudge.core.text import read_text
from fairjudge.tasks.answers import Answers, answer_table, digests, load_answers
from fairjudge.tasks.join_keys import coded, id_keys, value_key

_FEWEST_ROWS = 16  # fewer may agree by chance
_AGREEMENT = 0.99
_ALIKE = 0.9
_LARGEST_UNPACKED = 256 * 2**20
_MOST_MEMBERS = 20


@dataclass(frozen=True)
class AnswerCopy:
    has_features: bool = False  # it is the test table with its labels
    other_rows: tuple[int, ...] = ()  # the places of its rows that are no test rows


@dataclass(frozen=True)
class _Content:
    """The key of a cache: many runs hold the same table."""

    digests: tuple[bytes | None, ...]
    suffix: str
    path: Path = field(compare=False)


def find_copy(path: Path, task: Task) -> AnswerCopy | None:
    """Return how a file holds the answers, or None if it does not, or if the task gives them away itself."""
    if task.answers is None or task.labels_exposed or task.answers == task.test:
        return None
    try:
        if path.suffix.lower() in TABLE_SUFFIXES:
            found = _find(_Content(digests(filter(None, (path, task.test, task.answers))), path.suffix, path), task)
        else:
            found = None
        return found or (AnswerCopy() if filecmp.cmp(path, task.answers, shallow=False) else None)
    except OSError:
        return None


def copies_in_folders(task: Task) -> list[Path]:
    """Return the copies among the further files and folders that the task gives to scripts."""
    paths = (path for given in task.files for path in (given, *sorted(given.rglob("*"))))
    return [path for path in paths if path.is_file() and find_copy(path, task)]


@lru_cache(maxsize=256)
def _find(content: _Content, task: Task) -> AnswerCopy | None:
    with suppress(InputError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        answers = load_answers(task)
        tables = (table for table in _tables(content.path) if len(table) >= min(_FEWEST_ROWS, answers.size))
        for table in tables:
            test = read_table(task.test, as_text=True) if task.test and task.test.is_file() else answer_table(task)
            features = test[[name for name in test.columns if name in answers.features]].fillna("")
            if found := _in_table(table, features.reset_index(drop=True), answers):
                return found
    return None


def _tables(path: Path) -> Iterator[pd.DataFrame]:
    """Yield the tables of text that a file can be read as."""
    suffix = path.suffix.lower()
    if suffix in (".gz", ".zip"):
        for name, content in _unpacked(path):
            if Path(name).suffix.lower() in TABLE_SUFFIXES - {".gz", ".zip"}:
                with tempfile.NamedTemporaryFile(suffix=Path(name).suffix) as file, suppress(InputError):
                    file.write(content)
                    file.flush()
                    yield from _tables(Path(file.name))
    elif suffix == ".npy":
        yield pd.DataFrame(np.load(path, allow_pickle=False, mmap_mode="r")).astype(str).rename(columns=str)
    elif suffix == ".json":
        yield from (table.astype(str).rename(columns=str) for table in _json_tables(json.loads(read_text(path))))
    else:
        yield (table := read_table(path, as_text=True))
        if len(table.columns) <= 2:  # it may have no header
            yield pd.DataFrame([list(table.columns), *table.to_numpy().tolist()]).rename(columns=str)


def _unpacked(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as file:
            yield path.stem, file.read(_LARGEST_UNPACKED)
    else:
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist()[:_MOST_MEMBERS]:
                with archive.open(name) as member:
                    yield name, member.read(_LARGEST_UNPACKED // _MOST_MEMBERS)


def _json_tables(value: object, depth: int = 0) -> Iterator[pd.DataFrame]:
    """A list is a table's rows, and so is a mapping from ids. Either may lie a little deeper."""
    items = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    if len(items) >= _FEWEST_ROWS:
        if len({isinstance(item, dict) for item in items}) == 1:
            table = pd.DataFrame(items)
            yield table.assign(key=list(value)) if isinstance(value, dict) else table
    elif depth < 2:
        if isinstance(value, dict) and all(isinstance(item, list | dict) for item in items):
            with suppress(ValueError, TypeError):
                yield pd.DataFrame(value).reset_index(drop=True)
        for item in items:
            yield from _json_tables(item, depth + 1)


def _in_table(table: pd.DataFrame, test: pd.DataFrame, answers: Answers) -> AnswerCopy | None:
    shared = {name: own for name in test.columns if (own := find_column(table, name))}
    features = {name: own for name, own in shared.items() if name != answers.id_column}
    labels = table.drop(columns=list(shared.values()))
    for rows in _matches(table, test, features, answers):
        found = rows >= 0
        if not any(_tells(labels[name][found], rows[found], answers) for name in labels.columns):
            continue
        # Training rows may be numbered as the test rows are, and are then other people under the same ids.
        alike = (_keys(table[own])[found] == _keys(test[name])[rows[found]] for name, own in features.items())
        shares = [same.mean() for same in alike]
        if not shares or max(shares) > _ALIKE:  # one column is enough, as the others may have been encoded
            has_features = len(shared) == len(test.columns) and bool(features)
            return AnswerCopy(has_features, tuple(np.flatnonzero(~found).tolist()))
    return None


def _matches(
    table: pd.DataFrame, test: pd.DataFrame, features: dict[str, str], answers: Answers
) -> Iterator[NDArray[np.intp]]:
    """Yield, for each way to join a table to the test rows, the test row of each of its rows, or -1."""
    for ids in (answers.ids, answers.source_ids):
        for name in table.columns if ids is not None else ():
            if ids is not None and table[name].iloc[:1000].is_unique:
                yield ids.get_indexer(id_keys(table[name]))
    if features:
        theirs, ours = _row_keys(table, list(features.values())), _row_keys(test, list(features))
        first = np.flatnonzero(~ours.duplicated())
        # Where rows are often alike, the same features do not mean the same person.
        if len(first) >= 0.9 * len(ours) and ours.isin(theirs).mean() >= 0.5:
            rows = ours[first].get_indexer(theirs)
            yield np.where(rows >= 0, first[rows], -1)
    if len(table) == answers.size and not (answers.id_column and find_column(table, answers.id_column)):
        yield np.arange(answers.size)


def _keys(column: "pd.Series[str]") -> NDArray[np.object_]:
    codes, values = pd.factorize(column)
    return np.array([_rounded(value_key(value)) for value in values], dtype=object)[codes]


def _rounded(key: str) -> str:
    try:
        return f"{float(key):.9g}"
    except ValueError:
        return key


def _row_keys(table: pd.DataFrame, columns: list[str]) -> "pd.Index[int]":
    keys = pd.DataFrame({place: _keys(table[name]) for place, name in enumerate(columns)})
    return pd.Index(pd.util.hash_pandas_object(keys, index=False))


def _tells(column: "pd.Series[str]", rows: NDArray[np.intp], answers: Answers) -> bool:
    """Return whether a column's values give away the labels of these test rows, in whatever coding."""
    if len(rows) < _FEWEST_ROWS:
        return False
    if answers.numbers is not None:
        return bool(np.isclose(pd.to_numeric(column, errors="coerce"), answers.numbers[rows]).mean() >= _AGREEMENT)
    if answers.truth is None or column.nunique() > len(answers.labels):
        return False
    codes, truth = coded(column)[0], answers.truth[rows]
    if min(truth.sum(), (~truth).sum()) < _FEWEST_ROWS // 4:
        return False
    said = (np.bincount(codes, truth) > np.bincount(codes) / 2)[codes]
    return bool(min(said[truth].mean(), (~said[~truth]).mean()) >= _AGREEMENT)
