"""Gather what the page shows, one run at a time. Of each, a few hundred bytes stay in memory."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import IO, Any

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.specification import SpecificationTrace
from fairjudge.analysis.study import Observer, StudyRun, without_lone_failures
from fairjudge.analysis.study_facts import QUESTIONS, answers
from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.record import Record
from fairjudge.core.vocabulary import Flag
from fairjudge.report.html.detail_budget import DetailBudget
from fairjudge.report.html.details import SharedTexts, detail
from fairjudge.report.html.judges import Judges, ValidationFiles
from fairjudge.report.html.review_data import ReviewData
from fairjudge.report.html.run_list import RunList
from fairjudge.report.html.study import study
from fairjudge.report.html.study_subsets import StudySubsets
from fairjudge.report.html.vocabulary import VOCABULARY
from fairjudge.report.samples import Reasons
from fairjudge.store import Store

_WARNINGS_SHOWN = 3


class Contents:
    """`names` and `details` are empty files to spool to. After the last `add`, take `rows` before `data`."""

    def __init__(
        self,
        validated: ValidationFiles,
        names: IO[bytes],
        details: IO[bytes],
        store: Store | None,
        coverage: str | None,
    ) -> None:
        self._validated, self._store, self._coverage = validated, store, coverage
        self._list, self.details = RunList(names), DetailBudget(details)
        self._observer, self._judges, self._texts = Observer(), Judges(), SharedTexts()
        self.review = ReviewData()
        self.comparison: object = None
        self._subsets = StudySubsets()
        self._runs: list[StudyRun] = []
        self._columns_missing = Reasons[str]()
        self._examples: list[int] = []  # runs whose first flag has both a quote and a mitigation to show

    def add(self, record: Record, verdicts: Verdicts, traced: SpecificationTrace) -> None:
        header, facts = record.header, Facts(record)
        most_severe = next((flag for flag in Flag if flag in verdicts.raised), None)
        first = verdicts.raised[most_severe][0] if most_severe else None
        written = [each.span for each in facts.standings.values() if each.mitigation or each.executed]
        if first and first.said and first.code in written:
            self._examples.append(len(self._runs))
        awaits_review = self.review.add(len(self._runs), record.label, verdicts)
        self._runs.append(self._observer.observe(record, answers(facts, verdicts, traced)))
        self._list.add(header, first.sentence if first else header.error)
        if facts.code and facts.code.protected_missing:
            self._columns_missing.add(facts.code.protected_missing, header.name)
        self._judges.add(record)
        self._subsets.add(record, self._runs[-1])
        store = None if header.error else self._store
        self.details.offer(
            most_severe,
            lambda: detail(facts, verdicts, traced, store.run(header.id) if store else None, self._texts),
            awaits_review=awaits_review,
        )

    def rows(self) -> Iterator[list[Any]]:
        self._runs = without_lone_failures(self._runs)
        return self._list.rows(self._runs, self._judges.names, self._judges.questions)

    def data(self) -> dict[str, Any]:
        return {
            "version": version("fairjudge"),
            "vocabulary": VOCABULARY,
            "questions": [*QUESTIONS, *self._judges.questions],
            **self._list.tables(),
            "detailed": self.details.indices(),
            "examples": sorted(set(self._examples).intersection(self.details.indices())),
            "omission": self.details.omission(),
            "columns_missing": [(why, str(runs)) for why, runs in self._columns_missing.commonest(_WARNINGS_SHOWN)],
            "coverage": self._coverage,
            "texts": list(self._texts),
            "review": self.review.data(),
            "study": study(self._runs),
            "comparison": self.comparison,
            "study_subsets": self._subsets.described(self._runs, self._validated),
            "judges": self._judges.described(self._validated),
            "validated": self._validated,
        }
