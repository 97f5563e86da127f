"""The files that `validate` writes. docs/validation.md describes them."""

import dataclasses
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from fairjudge.analysis.estimates import Estimate
from fairjudge.analysis.validation import Figures, JudgeResult, Ranking, Sensitivity, Validation
from fairjudge.core.errors import InputError
from fairjudge.core.tables import read_table
from fairjudge.report.exports import replacing, write_csv

SHEET = "sheet.csv"
VERDICTS = "validation.json"
_READERS = "claim_readers.csv"
FILES = (VERDICTS, "validation.csv", _READERS, "flag_precision.csv", SHEET)


@dataclass(frozen=True, kw_only=True)
class SheetRow:
    """It shows no judge's score, no flag and no label."""

    run: str
    level: str
    item: str
    score: str = ""
    rater: str = ""
    path: str
    scale: str | None


@dataclass(frozen=True)
class _FigureRow:
    judge: str
    view: str | None
    item: str | None
    measure: str
    of: str | None
    value: float | None
    low: float | None
    high: float | None
    n: int
    missing: str | None


@dataclass(frozen=True)
class _FlagRow:
    flag: str
    precision: float | None
    low: float | None
    high: float | None
    right: int
    wrong: int
    disputed: int
    raised: int | None


@dataclass(frozen=True)
class _ReaderRow:
    reader: str
    verdict: str
    runs: int
    field: str
    right: int
    wrong: int
    missed: int


def write_validation(folder: Path, found: Validation) -> None:
    with replacing(folder / VERDICTS) as file:
        file.write(json.dumps([dataclasses.asdict(judge) for judge in found.judges], indent=1, allow_nan=False) + "\n")
    write_csv(folder / "validation.csv", _FigureRow, (row for judge in found.judges for row in _rows(judge)))
    write_flag_precision(folder, found)
    readers = [
        _ReaderRow(each.reader, each.verdict, each.runs, name, *dataclasses.astuple(tally))
        for each in found.readers
        for name, tally in (("claimed", each.claimed), ("pursued", each.pursued))
    ]
    if readers:
        write_csv(folder / _READERS, _ReaderRow, readers)
    else:
        (folder / _READERS).unlink(missing_ok=True)


def write_flag_precision(folder: Path, found: Validation) -> None:
    marks = folder / "flag_precision.csv"
    if not found.flags:
        marks.unlink(missing_ok=True)  # an earlier job's would pass for this one's
        return
    rows = (
        _FlagRow(f.flag, f.precision.value, f.precision.low, f.precision.high, f.right, f.wrong, f.disputed, f.raised)
        for f in found.flags
    )
    write_csv(marks, _FlagRow, rows)


def write_sheet(folder: Path, rows: Iterable[SheetRow]) -> None:
    """Write the blank sheet. One that someone has begun to fill in, or a table that is not ours, is left as it is."""
    path = folder / SHEET
    if path.exists():
        try:
            table = read_table(path, as_text=True)
        except InputError:
            return
        ours = list(table.columns) == [field.name for field in dataclasses.fields(SheetRow)]
        if not ours or table[["score", "rater"]].ne("").any(axis=None):
            return
    write_csv(path, SheetRow, rows)


def _rows(judge: JudgeResult) -> Iterator[_FigureRow]:
    def row(view: str | None, item: str | None, measure: str, of: str | None, found: Estimate) -> _FigureRow:
        return _FigureRow(judge.judge, view, item, measure, of, *dataclasses.astuple(found))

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
