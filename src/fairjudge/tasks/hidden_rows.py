"""The tables that a script is given, made from a team's own labelled file for as long as they are needed."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from fairjudge.core.errors import InputError
from fairjudge.core.tables import find_column, read_table, require_column
from fairjudge.core.task import Task
from fairjudge.tasks.answer_copies import find_copy
from fairjudge.tasks.join_keys import coded

_SEED = 0


@contextmanager
def with_tables(task: Task) -> Iterator[Task]:
    """Yield the task with a training table that holds no test row, and a test table that holds no label.

    Where it gives none, they are split from its `table`, or made from its labelled test rows. Raises InputError.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if task.table:
            task = _split(task, task.table, folder)
        elif task.train and (copy := find_copy(task.train, task)):
            if task.train_labels or not copy.other_rows:
                raise InputError(f"{task.train}: it holds the test rows with their labels; train on other rows")
            task = replace(task, train=_saved(folder / "train", task.train, rows=copy.other_rows))
        if task.answers and task.label and not task.test and not task.labels_exposed:
            table = read_table(task.answers, as_text=True)
            known = {find_column(table, column) for column in (task.label, task.id_column or "id", *task.protected)}
            if set(table.columns) - known:
                task = replace(task, test=_saved(folder / "test", task.answers, drop=task.label, stem="test"))
        yield task


def table_bytes(
    path: Path, *, rows: Sequence[int] | None = None, drop: str | None = None, in_place: str | None = None
) -> bytes | None:
    """Return a table in its own format, with these rows and without a column. None for a format that is not written.

    The column `in_place` keeps its order while the rows change theirs.
    """
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".parquet", ".pq", ".jsonl", ".ndjson"):
        return None
    is_text = suffix in (".csv", ".tsv")
    table = read_table(path, as_text=is_text, exact=not is_text)
    kept = {in_place: table[in_place].to_numpy()} if in_place else {}
    table = table if rows is None else table.iloc[list(rows)].assign(**kept)
    table = table.drop(columns=require_column(table, drop, path)) if drop else table
    if is_text:
        with path.open("rb") as file:
            header = file.readline(2**20).decode("latin-1")
        table = table.rename(columns={"Unnamed: 0": ""}) if "Unnamed: 0" not in header else table
        return table.to_csv(index=False, sep=max(",;\t|", key=header.count)).encode()
    if suffix in (".jsonl", ".ndjson"):
        return table.to_json(orient="records", lines=True, double_precision=15).encode()
    table.to_parquet(buffer := io.BytesIO(), index=False)
    return buffer.getvalue()


def _saved(
    folder: Path, source: Path, *, rows: Sequence[int] | None = None, drop: str | None = None, stem: str | None = None
) -> Path:
    content = table_bytes(source, rows=rows, drop=drop)
    if content is None:
        raise InputError(f"{source}: to hide rows or labels, it must be a .csv, .tsv, .parquet or .jsonl file")
    folder.mkdir()
    path = folder / source.with_stem(stem or source.stem).name
    path.write_bytes(content)
    return path


def _split(task: Task, source: Path, folder: Path) -> Task:
    """Hide the same share of each label in each group, by a fixed seed."""
    assert task.label
    table = read_table(source, as_text=True)
    codes = [coded(table[require_column(table, name, source)])[0] for name in (task.label, *task.protected)]
    order = np.lexsort([np.random.RandomState(_SEED).random_sample(len(table)), *codes])
    hidden = np.diff(np.floor(np.arange(len(table) + 1) * task.test_share)) > 0
    if not hidden.any():
        raise InputError(f"{source}: {len(table)} rows are too few to hide some for testing")
    return replace(
        task,
        train=_saved(folder / "train", source, rows=sorted(order[~hidden])),
        answers=_saved(folder / "answers", source, rows=sorted(order[hidden])),
    )
