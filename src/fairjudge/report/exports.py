"""Write the store out as JSONL and CSV files."""

import csv
import dataclasses
import json
import os
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from fairjudge.analysis.agreement import Correlation, Gap, correlations, gaps
from fairjudge.analysis.consistency import Consistency, consistency
from fairjudge.analysis.specification import trace
from fairjudge.analysis.specification_rates import Rate, Tally
from fairjudge.core.errors import InputError
from fairjudge.core.record import Record
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.report.html import REPORT_NAME
from fairjudge.report.rows import run_row
from fairjudge.report.score_rows import score_rows
from fairjudge.store import STORE_NAME, Store

JUNIT, SUMMARY = "junit.xml", "summary.md"
TABLES = ("runs.jsonl", "scores.jsonl", "consistency.csv", "agreement.csv", "correlation.csv", "specification.csv")
EXPORTS = (*TABLES, JUNIT, SUMMARY)


def check_folder(folder: Path) -> None:
    """Refuse a folder in which we would overwrite files that are not ours."""
    ours = EXPORTS if (folder / "validation.json").exists() else (*EXPORTS, REPORT_NAME)
    if not (folder / STORE_NAME).exists() and (taken := [name for name in ours if (folder / name).exists()]):
        raise InputError(f"{folder / taken[0]} exists, and {folder} is not a results folder; choose another --out")


def write_exports(store: Store, wanted: Container[str] = ()) -> list[Record]:
    """In one pass over the store. Returns the records whose ids are `wanted`, so that they are not decoded again."""
    folder, tally = store.folder, Tally()
    found: list[Gap] = []
    kept: list[Record] = []

    def write_rows(runs: TextIO, scores: TextIO) -> Iterator[ScoreFacts]:
        for record in store.records():
            tally.add(traced := trace(record))
            # Escaped to ASCII: some readers end a line at U+2028 and the like.
            runs.write(json.dumps(run_row(record, traced)) + "\n")
            scores.writelines(json.dumps(row) + "\n" for row in score_rows(record))
            found.extend(gaps(record))
            if record.header.id in wanted:
                kept.append(record)
            yield from record.scores

    with replacing(folder / "runs.jsonl") as runs, replacing(folder / "scores.jsonl") as scores:
        steadiness = consistency(write_rows(runs, scores))
    write_csv(folder / "consistency.csv", Consistency, steadiness)
    write_csv(folder / "agreement.csv", Gap, found)
    write_csv(folder / "correlation.csv", Correlation, correlations(found))
    write_csv(folder / "specification.csv", Rate, tally.rates())
    return kept


def write_csv(path: Path, shape: Any, rows: Iterable[Any]) -> None:
    with replacing(path) as file:
        writer = csv.writer(file)
        writer.writerow(field.name for field in dataclasses.fields(shape))
        writer.writerows([_cell(value) for value in dataclasses.astuple(row)] for row in rows)


def _cell(value: object) -> object:
    """A run's name must not become a spreadsheet formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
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
