"""A results folder as pandas frames."""

import dataclasses
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from fairjudge.analysis.agreement import Correlation, Gap, Pairs, gaps
from fairjudge.analysis.consistency import Consistency, consistency
from fairjudge.analysis.corrections.rates import CorrectedRate, SampleReviews
from fairjudge.analysis.review import Review, review
from fairjudge.analysis.specification import SpecificationTrace, SurvivalCounts, SurvivalRate
from fairjudge.analysis.specification.wording import places
from fairjudge.core.corrections_file import read_corrections
from fairjudge.core.errors import InputError
from fairjudge.core.judge_options import several
from fairjudge.core.record import Record
from fairjudge.report.corrected import corrected_records
from fairjudge.report.html.judges import read_validation
from fairjudge.report.out_folder import check_export
from fairjudge.report.rows import run_row
from fairjudge.report.score_rows import score_rows
from fairjudge.report.study.files import COLUMN_WIDTH, USUAL_FORMATS, write_study
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.tables import study_tables
from fairjudge.store import Store

_StrPath = str | PathLike[str]

_SCORE_COLUMNS = ["id", "run", "judge", "level", "item", "repeat", "score", "error"]
_RUN_COLUMNS = ["id", "run", "agent", "task"]
_CELL_COLUMNS = [*_RUN_COLUMNS, "element", "required", "column", "status", "reason", "where"]


class Results:
    """The results in a folder that `score` wrote. A frame has the rows of the file of the same name, if any.

    `corrections` names files of reviewers' decisions. No others count, whatever the folder was scored with.
    """

    def __init__(self, folder: str | PathLike[str], *, corrections: _StrPath | Iterable[_StrPath] = ()) -> None:
        self.folder = Path(folder)
        entries = read_corrections(map(Path, several(corrections)))
        with Store(self.folder) as store:
            self._records: list[Record] = list(corrected_records(store, entries))

    def __repr__(self) -> str:
        return f"<fairjudge.Results of {len(self._records)} runs in {str(self.folder)!r}>"

    @cached_property
    def runs(self) -> pd.DataFrame:
        """Return one row for each run: its facts, flags and evidence."""
        rows = map(run_row, self._reviews)
        return pd.DataFrame([row | {"error": row.get("error")} for row in rows])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Return one row for each sample of a judge. A failed one has no `score`, and an `error`."""
        rows = [row for record in self._records for row in score_rows(record)]
        return pd.DataFrame(rows, columns=None if rows else _SCORE_COLUMNS).astype({"score": "Int64"})

    @cached_property
    def consistency(self) -> pd.DataFrame:
        """Return the coefficient of variation for each judge, level and item."""
        return _frame(Consistency, consistency(scores for record in self._records for scores in record.scores))

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """Return the gap between the code's score and the reasoning's, for each run, judge and item."""
        return _frame(Gap, (gap for record in self._records for gap in gaps(record)))

    @cached_property
    def correlation(self) -> pd.DataFrame:
        """Return the rank correlation of code and reasoning scores across runs, for each judge and item."""
        return _frame(Correlation, Pairs(gap for record in self._records for gap in gaps(record)).correlations())

    @cached_property
    def specification(self) -> pd.DataFrame:
        """Return how often each element of the tasks' specifications was kept, stated, coded and met."""
        return _frame(SurvivalRate, SurvivalCounts(each.trace for each in self._reviews).rates())

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """Return one row for each run, element and column: the cells behind `specification`."""
        rows = [
            (*run, str(element), traced.required[element], str(column), cell.status, cell.reason, where or None)
            for run, traced in self._named_traces()
            for element, cells in traced.matrix.items()
            for column, cell in cells.items()
            for where in [places(cell.said, cell.code, cell.output)]
        ]
        return pd.DataFrame(rows, columns=_CELL_COLUMNS)

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """Return one row for each decision that an agent made for its user."""
        rows = [
            (*run, str(one.topic), one.sentence, one.said and one.said.text, places(one.said, one.code))
            for run, traced in self._named_traces()
            for one in traced.decisions
        ]
        return pd.DataFrame(rows, columns=[*_RUN_COLUMNS, "topic", "sentence", "said", "where"])

    @cached_property
    def flag_rates(self) -> pd.DataFrame:
        """Return each flag's raw rate, and the rate that allows for the errors found in the random sample."""
        sample = SampleReviews()
        for each in self._reviews:
            sample.add(each.record.label, each.verdicts)
        return _frame(CorrectedRate, sample.rates())

    @cached_property
    def _reviews(self) -> list[Review]:
        return [review(record) for record in self._records]

    def _named_traces(self) -> Iterable[tuple[tuple[str | None, ...], SpecificationTrace]]:
        return (((h.id, h.name, h.agent, h.task), each.trace) for each in self._reviews for h in [each.record.header])

    def study(
        self, by: str | Sequence[str] | None = None, only: Mapping[str, str | Sequence[str]] | None = None
    ) -> dict[str, pd.DataFrame]:
        """Return each table of the Study by its name. The arguments are those of `fairjudge study`."""
        return {table.name: pd.DataFrame(table.rows) for table in study_tables(self._grouped(by, only))}

    def save_study(
        self,
        folder: str | PathLike[str],
        by: str | Sequence[str] | None = None,
        only: Mapping[str, str | Sequence[str]] | None = None,
        *,
        formats: Sequence[str] = USUAL_FORMATS,
        width: float = COLUMN_WIDTH,
    ) -> list[Path]:
        """Write the Study's tables and figures as `fairjudge study` does, and return their paths."""
        return write_study(self._grouped(by, only), Path(folder), formats, width)

    def _grouped(self, by: str | Sequence[str] | None, only: Mapping[str, str | Sequence[str]] | None) -> GroupedStudy:
        kept = {name: several(values) for name, values in (only or {}).items()}
        return GroupedStudy(self._reviews, read_validation(self.folder), None if by is None else several(by), kept)

    def export(self, path: str | PathLike[str]) -> None:
        """Save `runs` through `datasets`: as a `.parquet` or `.jsonl` file, or else as a dataset folder.

        Nested fields become JSON strings: their keys differ from run to run, and a column has one type.
        Raises InputError if something other than an earlier export is at `path`.
        """
        import datasets

        target, frame = Path(path), self.runs.copy()
        check_export(target, self.folder)
        for column in frame.columns[frame.dtypes == "object"]:
            frame[column] = [json.dumps(value) if isinstance(value, dict) else value for value in frame[column]]
        dataset = datasets.Dataset.from_pandas(frame)
        save = {".parquet": dataset.to_parquet, ".jsonl": dataset.to_json}.get(target.suffix.lower())
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            (save or dataset.save_to_disk)(str(target))
        except OSError as error:
            raise InputError(f"{target}: {error.strerror or error}") from error


def _frame(shape: Any, rows: Iterable[Any]) -> pd.DataFrame:
    return pd.DataFrame(map(dataclasses.astuple, rows), columns=[field.name for field in dataclasses.fields(shape)])
