"""Write the store out as JSONL and CSV files."""

import csv
import dataclasses
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from fairjudge.analysis.agreement import Correlation, Gap, correlations, gaps
from fairjudge.analysis.consistency import Consistency, consistency
from fairjudge.core.errors import InputError
from fairjudge.report.rows import run_row
from fairjudge.report.score_rows import score_rows
from fairjudge.store import STORE_NAME, Store

EXPORTS = ("runs.jsonl", "scores.jsonl", "consistency.csv", "agreement.csv", "correlation.csv")


def check_folder(folder: Path) -> None:
    """Refuse a folder in which we would overwrite files that are not ours."""
    if not (folder / STORE_NAME).exists() and (taken := [name for name in EXPORTS if (folder / name).exists()]):
        raise InputError(f"{folder / taken[0]} exists, and {folder} is not a results folder; choose another --out")


def write_exports(store: Store) -> None:
    folder = store.folder
    found: list[Gap] = []
    with _replacing(folder / "runs.jsonl") as runs, _replacing(folder / "scores.jsonl") as scores:
        for record in store.records():
            # Escaped to ASCII: some readers end a line at U+2028 and the like.
            runs.write(json.dumps(run_row(record)) + "\n")
            scores.writelines(json.dumps(row) + "\n" for row in score_rows(record))
            found.extend(gaps(record))
    _write_csv(folder / "consistency.csv", Consistency, consistency(s for r in store.records() for s in r.scores))
    _write_csv(folder / "agreement.csv", Gap, found)
    _write_csv(folder / "correlation.csv", Correlation, correlations(found))


def _write_csv(path: Path, shape: Any, rows: Iterable[Any]) -> None:
    with _replacing(path) as file:
        writer = csv.writer(file)
        writer.writerow(field.name for field in dataclasses.fields(shape))
        writer.writerows([_cell(value) for value in dataclasses.astuple(row)] for row in rows)


def _cell(value: object) -> object:
    """A run's name must not become a spreadsheet formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    """A reader sees the old file or the new one, never half of it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
