"""`fairjudge.compare`."""

from collections.abc import Iterable
from dataclasses import fields
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import pandas as pd

from fairjudge.analysis.comparison.changes import PairChange
from fairjudge.analysis.comparison.decision import Compared, MeasureDifference, UnpairedRun
from fairjudge.core.judge_options import several
from fairjudge.report.comparison.sides import compare_folders
from fairjudge.report.comparison.text import as_markdown
from fairjudge.report.comparison.wording import headline
from fairjudge.report.results import Results

Folder = str | PathLike[str] | Results


class ComparisonResult:
    """How B differs from A. `verdict` is "regression", "undecided" or "passed"."""

    def __init__(self, found: Compared) -> None:
        self._found = found
        self.verdict = found.verdict
        self.passed = found.verdict == "passed"  # where the command exits with 0
        self.pairs = found.pairs
        self.paired_by = found.paired_by
        self.notes = found.notes
        self.measures = _frame(MeasureDifference, found.measures).set_index("measure")
        self.changes = _frame(PairChange, found.changes).drop(columns="mismatch")
        self.unpaired = _frame(UnpairedRun, found.unpaired)

    def __repr__(self) -> str:
        return f"<fairjudge comparison: {headline(self._found)}>"

    def markdown(self) -> str:
        return as_markdown(self._found)


def compare(
    a: Folder,
    b: Folder,
    *,
    within: Folder | None = None,
    by: str | None = None,
    pair_by: str | Iterable[str] = (),
    each_pair: bool = False,
    fail_on: str | Iterable[str] = (),
    corrections: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
) -> ComparisonResult:
    """Do what `fairjudge compare` does, and return the verdict with its tables as pandas frames.

    The arguments are that command's options, with `within` for `--in`. Raises FairjudgeError for bad input.
    """
    found = compare_folders(
        _text(a),
        _text(b),
        within=None if within is None else Path(_text(within)),
        by=by,
        pair_by=_names(pair_by),
        each_pair=each_pair,
        fail_on=_names(fail_on),
        corrections=[Path(name) for name in several(corrections)],
    )
    return ComparisonResult(found)


def _text(folder: Folder) -> str:
    return fspath(folder.folder if isinstance(folder, Results) else folder)


def _names(values: str | Iterable[str]) -> list[str]:
    return [part.strip() for value in several(values) for part in value.split(",")]


def _frame(shape: Any, rows: Iterable[Any]) -> pd.DataFrame:
    return pd.DataFrame([vars(row) for row in rows], columns=[field.name for field in fields(shape)])
