"""Gather what the page shows, in one pass over the results."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.analysis.specification import trace
from fairjudge.analysis.study import Observation, observe, without_lone_failures
from fairjudge.analysis.study_facts import QUESTIONS, answers
from fairjudge.core.errors import InputError
from fairjudge.core.record import Header, Record
from fairjudge.report.html.details import Texts, detail
from fairjudge.report.html.judges import Judges, Validated, read_validation
from fairjudge.report.html.shelf import Shelf
from fairjudge.report.html.study import rounded, study
from fairjudge.report.terminal import told_apart
from fairjudge.store import STORE_NAME, Store


@dataclass(frozen=True)
class Contents:
    data: dict[str, Any]  # parsed when the page opens
    details: list[bytes]  # one for each run, unpacked when that run is opened; empty where it was left out


def gather(folder: Path, records: Iterable[Record] | None) -> Contents:
    validated = read_validation(folder)
    gathering = _Gathering()
    if (folder / STORE_NAME).exists():
        with Store(folder) as store:
            for record in store.records() if records is None else records:
                gathering.add(record, store)
    elif validated.error:
        raise InputError(validated.error)
    elif validated.judges is None:
        raise InputError(f"{folder}: no results here (neither {STORE_NAME} nor validation.json)")
    return gathering.contents(folder.resolve().name, validated)


class _Gathering:
    def __init__(self) -> None:
        self._names: list[Record] = []  # with a bare header each
        self._runs: list[Observation] = []
        self._sentences: list[str | None] = []
        self._judges, self._shelf, self._texts = Judges(), Shelf(), Texts()

    def add(self, record: Record, store: Store) -> None:
        header, facts = record.header, Facts(record)
        verdicts, traced = derive_flags(facts), trace(record)
        self._names.append(Record(header=Header(id=header.id, name=header.name, path=header.path)))
        self._runs.append(observe(record, answers(facts, verdicts, traced)))
        self._sentences.append(next((found[0].sentence for found in verdicts.raised.values()), header.error))
        self._judges.add(record)
        self._shelf.offer(
            next(iter(verdicts.raised), None),
            lambda: detail(facts, verdicts, traced, None if header.error else store.run(header.id), self._texts),
        )

    def contents(self, title: str, validated: Validated) -> Contents:
        runs, details = without_lone_failures(self._runs), self._shelf.packed()
        rows = zip(told_apart(self._names), runs, self._sentences, details, strict=True)
        data = {
            "title": title,
            "version": version("fairjudge"),
            "questions": QUESTIONS,
            "runs": [
                {
                    "id": named.header.id,
                    "name": named.header.name,
                    "groups": run.groups,
                    "answers": run.answers,
                    "accuracy": rounded(run.figures.get("accuracy")),
                    "metric": run.goal and run.goal.metric,
                    "value": rounded(run.figures.get("goal_metric")),
                    "shortfall": rounded(run.figures.get("shortfall")),
                    "sentence": sentence,
                    "detailed": bool(packed),
                }
                for named, run, sentence, packed in rows
            ],
            "omission": self._shelf.omission(),
            "texts": list(self._texts),
            "study": study(runs),
            "judges": self._judges.described(),
            "validated": validated,
        }
        return Contents(data, details)
