"""The files that `validate` writes. docs/validation.md describes them."""

import dataclasses
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from fairjudge.analysis.estimates import Estimate
from fairjudge.analysis.validation_results import Figures, FlagPrecision, JudgeResult, Ranking, Sensitivity, Validation
from fairjudge.core.errors import InputError
from fairjudge.core.tables import read_table
from fairjudge.report.exports import CsvRow, replacing, write_csv

SHEET = "sheet.csv"
VERDICTS = "validation.json"
KEPT_MARKS = "kept_marks.json"
_READERS, _FLAGS = "claim_readers.csv", "flag_precision.csv"
# The columns of each table. The sheet is blind: it shows no judge's score, no flag and no label.
_SHEET_COLUMNS = ["run", "level", "item", "score", "rater", "path", "scale"]
_FIGURE_COLUMNS = ["judge", "view", "item", "measure", "of", "value", "low", "high", "n", "missing"]
_FLAG_COLUMNS = ["flag", "precision", "low", "high", "right", "wrong", "disputed", "raised"]
_READER_COLUMNS = ["reader", "verdict", "runs", "field", "right", "wrong", "missed"]
ON_JUDGES = (VERDICTS, "validation.csv", _READERS)  # each validation of judges replaces these
FILES = (*ON_JUDGES, _FLAGS, KEPT_MARKS, SHEET)


def write_validation(folder: Path, found: Validation) -> None:
    with replacing(folder / VERDICTS) as file:
        file.write(json.dumps([dataclasses.asdict(judge) for judge in found.judges], indent=1, allow_nan=False) + "\n")
    write_csv(folder / "validation.csv", _FIGURE_COLUMNS, (row for judge in found.judges for row in _rows(judge)))
    readers = [
        (each.reader, each.verdict, each.runs, name, *dataclasses.astuple(tally))
        for each in found.readers
        for name, tally in (("claimed", each.claimed), ("pursued", each.pursued))
    ]
    _write_or_remove(folder / _READERS, _READER_COLUMNS, readers)


def write_flag_precision(folder: Path, flags: Sequence[FlagPrecision]) -> None:
    rows = [
        (f.flag, f.precision.value, f.precision.low, f.precision.high, f.right, f.wrong, f.disputed, f.raised)
        for f in flags
    ]
    _write_or_remove(folder / _FLAGS, _FLAG_COLUMNS, rows)


def holds_marks(folder: Path) -> bool:
    """Return whether an earlier validation left marks on flags here, or their precision."""
    with suppress(OSError), (folder / _FLAGS).open("rb") as file:
        return file.readline(200).rstrip() == ",".join(_FLAG_COLUMNS).encode()
    return (folder / KEPT_MARKS).is_file()


def _write_or_remove(path: Path, columns: list[str], rows: Sequence[CsvRow]) -> None:
    if rows:
        write_csv(path, columns, rows)
    else:
        path.unlink(missing_ok=True)  # an earlier job's would pass for this one's


def write_sheet(folder: Path, rows: Iterable[CsvRow]) -> None:
    """Write the blank sheet. One that someone has begun to fill in, or a table that is not ours, is left as it is."""
    path = folder / SHEET
    if path.exists():
        try:
            table = read_table(path, as_text=True)
        except InputError:
            return
        if list(table.columns) != _SHEET_COLUMNS or table[["score", "rater"]].ne("").any(axis=None):
            return
    write_csv(path, _SHEET_COLUMNS, rows)


def _rows(judge: JudgeResult) -> Iterator[CsvRow]:
    def row(view: str | None, item: str | None, measure: str, of: str | None, found: Estimate) -> CsvRow:
        return (judge.judge, view, item, measure, of, *dataclasses.astuple(found))

    for each in judge.items:
        yield from (row(each.view, each.item, *named) for named in _named(each.figures))
    for pooled in judge.pooled:
        yield from (row(pooled.view, None, *named) for named in _named(pooled.figures))
    for pair in judge.subscores:
        yield row(pair.view, pair.first, "subscores", pair.second, pair.spearman)
    for record, item in ((judge.sensitivity, judge.sensitivity and judge.sensitivity.item), (judge.ranking, None)):
        prefix = "pairs_" if item else "ranking_"
        for measure, of, found in _named(record) if record else ():
            yield row(None, item or None, prefix + measure, of, found)


def _named(record: Figures | Sensitivity | Ranking) -> Iterator[tuple[str, str | None, Estimate]]:
    for measure, value in vars(record).items():
        if isinstance(value, Estimate):
            yield measure, None, value
        elif isinstance(value, dict):
            yield from ((measure, of, found) for of, found in value.items())
