"""Gather what the page shows, one run at a time. Of each, a few hundred bytes stay in memory."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import IO, Any

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.specification import Trace
from fairjudge.analysis.study import Observation, Observer, without_lone_failures
from fairjudge.analysis.study_facts import QUESTIONS, answers
from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.record import Header, Record
from fairjudge.core.run import Run
from fairjudge.core.vocabulary import Flag
from fairjudge.report.html.detail_budget import DetailBudget
from fairjudge.report.html.details import SharedTexts, detail
from fairjudge.report.html.judges import Judges, ValidationFiles
from fairjudge.report.html.run_list import RunList
from fairjudge.report.html.study import study
from fairjudge.report.html.vocabulary import VOCABULARY
from fairjudge.report.samples import Reasons
from fairjudge.store import Store

_WARNINGS_SHOWN = 3


class Contents:
    """`names` and `details` are empty files to spool to. After the last `add`, take `rows` before `data`."""

    def __init__(self, validated: ValidationFiles, names: IO[bytes], details: IO[bytes], store: Store | None) -> None:
        self._validated, self._store = validated, store
        self._list, self._details = RunList(names), DetailBudget(details)
        self._observer, self._judges, self._texts = Observer(), Judges(), SharedTexts()
        self._runs: list[Observation] = []
        self._columns_missing = Reasons[str]()
        self._examples: list[int] = []  # runs whose gravest flag sets their words against a mitigation in their code

    def add(self, record: Record, verdicts: Verdicts, traced: Trace) -> None:
        header, facts = record.header, Facts(record)
        gravest = next((flag for flag in Flag if flag in verdicts.raised), None)
        first = verdicts.raised[gravest][0] if gravest else None
        written = [each.span for each in facts.standings.values() if each.mitigation]
        if first and first.said and first.code in written:
            self._examples.append(len(self._runs))
        self._runs.append(self._observer.observe(record, answers(facts, verdicts, traced)))
        self._list.add(header, first.sentence if first else header.error)
        if facts.code and facts.code.protected_missing:
            self._columns_missing.add(facts.code.protected_missing, header.name)
        self._judges.add(record)
        self._details.offer(
            gravest,
            lambda: detail(facts, verdicts, traced, self._run(header), self._texts),
        )

    def _run(self, header: Header) -> Run | None:
        return self._store.run(header.id) if self._store and not header.error else None

    def rows(self) -> Iterator[list[Any]]:
        self._runs = without_lone_failures(self._runs)
        return self._list.rows(self._runs, self._judges.names)

    def details(self) -> Iterator[bytes]:
        """Return the compressed detail of each run that keeps it. The page unpacks one when its run is opened."""
        return self._details.packed()

    def data(self) -> dict[str, Any]:
        return {
            "version": version("fairjudge"),
            "vocabulary": VOCABULARY,
            "questions": QUESTIONS,
            **self._list.tables(),
            "detailed": self._details.indices(),
            "examples": sorted(set(self._examples).intersection(self._details.indices())),
            "omission": self._details.omission(),
            "columns_missing": [(why, str(runs)) for why, runs in self._columns_missing.commonest(_WARNINGS_SHOWN)],
            "texts": list(self._texts),
            "study": study(self._runs),
            "judges": self._judges.described(),
            "validated": self._validated,
        }
