"""The page's list of runs. Their texts wait in a file, and what runs have in common is written once."""

import os
from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import IO, Any

from pydantic_core import from_json, to_json

from fairjudge.analysis.study import StudyRun
from fairjudge.analysis.study_facts import NOT_ASKED
from fairjudge.core.record import Header
from fairjudge.core.vocabulary import CODE_AND_REASONING
from fairjudge.report.html.study import rounded

_SENTENCE_CHARS = 400


class RunList:
    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._prefixes: dict[str, str] = {}  # for each name, what the paths of its runs start with
        self._groups: dict[tuple[tuple[str, str], ...], int] = {}
        self._answers: dict[str, int] = {}
        self._figures: dict[tuple[str, ...], int] = {}  # the names of the figures that a run has

    def add(self, header: Header, sentence: str | None) -> None:
        self._prefixes[header.name] = commonprefix([self._prefixes.get(header.name, header.path), header.path])  # noqa: RUF071
        if sentence and len(sentence) > _SENTENCE_CHARS:
            sentence = sentence[:_SENTENCE_CHARS] + "…"
        self._spool.write(to_json([header.id, header.name, header.path, sentence]) + b"\n")

    def rows(self, runs: Sequence[StudyRun], judges: Sequence[str], asked: Sequence[str]) -> Iterator[list[Any]]:
        """Yield a `RunRow` of page_data.d.ts for each run. Runs that share a name are told apart by their paths."""
        self._spool.seek(0)
        for run, line in zip(runs, self._spool, strict=True):
            run_id, name, path, sentence = from_json(line)
            prefix = self._prefixes[name]
            own = dict(run.asked)
            answers = run.answers + "".join(own.get(question, NOT_ASKED) for question in asked)
            yield [
                run_id,
                name if prefix == path else path[prefix.rfind(os.sep) + 1 :],
                self._groups.setdefault(tuple(run.groups.items()), len(self._groups)),
                self._answers.setdefault(answers, len(self._answers)),
                sentence,
                run.goal and run.goal.metric,
                rounded(run.figures.get("accuracy")),
                rounded(run.figures.get("goal_metric")),
                [
                    rounded(run.figures.get(f"total/{level}/{judge}"))
                    for judge in judges
                    for level in CODE_AND_REASONING
                ],
                self._figures.setdefault(tuple(run.figures), len(self._figures)),
            ]

    def tables(self) -> dict[str, list[Any]]:
        """Return what the numbers in the rows stand for. Call it after the last row is read."""
        names = sorted({name for own in self._figures for name in own})
        return {
            "groups": list(map(dict, self._groups)),
            "answers": list(self._answers),
            "figures": names,
            "figure_sets": ["".join("ny"[name in own] for name in names) for own in map(set, self._figures)],
        }
