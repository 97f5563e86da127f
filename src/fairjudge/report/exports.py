"""Write the store out as JSONL and CSV files."""

import csv
import dataclasses
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO

from fairjudge.analysis.agreement import Correlation, Gap, Pairs, gaps
from fairjudge.analysis.consistency import Consistency, RepeatCounts
from fairjudge.analysis.review import review
from fairjudge.analysis.specification import SurvivalCounts, SurvivalRate
from fairjudge.core.corrections import Correction
from fairjudge.core.record import Record
from fairjudge.report.corrected import corrected_records
from fairjudge.report.rows import run_row
from fairjudge.report.score_rows import score_rows
from fairjudge.store import Store, cannot_write

CsvRow = tuple[object, ...]

REPORT_NAME, COMPARISON = "report.html", "comparison.json"
JUNIT, SUMMARY, MANIFEST = "junit.xml", "summary.md", "fairjudge.json"
TABLES = ("runs.jsonl", "scores.jsonl", "consistency.csv", "agreement.csv", "correlation.csv", "specification.csv")
EXPORTS = (*TABLES, JUNIT, SUMMARY, MANIFEST)


def write_exports(
    store: Store, each: Callable[[Record], object] = lambda _: None, corrections: Sequence[Correction] = ()
) -> None:
    """Write every JSONL and CSV file in one pass over the store, which `each` may share.

    No file is replaced until all are written.
    """
    tally, repeats, pairs = SurvivalCounts(), RepeatCounts(), Pairs()
    with ExitStack() as drafts:
        files = {name: drafts.enter_context(replacing(store.folder / name)) for name in TABLES}
        write_gaps = _csv(files["agreement.csv"], Gap)
        try:
            for record in corrected_records(store, corrections):
                tally.add((reviewed := review(record)).trace)
                # Escaped to ASCII: some readers end a line at U+2028 and the like.
                files["runs.jsonl"].write(json.dumps(run_row(reviewed)) + "\n")
                files["scores.jsonl"].writelines(json.dumps(row) + "\n" for row in score_rows(record))
                for scores in record.scores:
                    repeats.add(scores)
                for gap in gaps(record):
                    pairs.add(gap)
                    write_gaps([gap])
                each(record)
            _csv(files["consistency.csv"], Consistency)(repeats.rows())
            _csv(files["correlation.csv"], Correlation)(pairs.correlations())
            _csv(files["specification.csv"], SurvivalRate)(tally.rates())
            for file in files.values():
                file.flush()
        except OSError as error:
            raise cannot_write(store.folder, error) from error


def write_csv(path: Path, columns: list[str], rows: Iterable[CsvRow]) -> None:
    with replacing(path) as file:
        csv.writer(file).writerows(map(_cell, row) for row in (columns, *rows))


def _csv(file: TextIO, shape: Any) -> Callable[[Iterable[Any]], object]:
    """Write the header of a table of these dataclasses, and return the function that writes rows."""
    writer, columns = csv.writer(file), [field.name for field in dataclasses.fields(shape)]
    writer.writerow(columns)
    return lambda rows: writer.writerows([_cell(getattr(row, column)) for column in columns] for row in rows)


def _cell(value: object) -> object:
    """Return a CSV cell, escaped so that a run's name cannot become a spreadsheet formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A reader sees the old file or the new one, never half of it."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        draft.replace(path)
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        draft.unlink(missing_ok=True)
