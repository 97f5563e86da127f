"""The Study worked out again for the runs of each agent and of each task, so that the page can be filtered to one."""

from collections.abc import Sequence
from typing import Any

from fairjudge.analysis.study import StudyRun, groupings
from fairjudge.core.record import Record
from fairjudge.report.html.detail_budget import packed
from fairjudge.report.html.judges import Judges, ValidationFiles
from fairjudge.report.html.study import study

MOST_SUBSETS = 60  # of one grouping; each adds to the time that writing the page takes


class StudySubsets:
    def __init__(self) -> None:
        self._judges: dict[str, dict[str, Judges]] = {"agent": {}, "task": {}}

    def add(self, record: Record, run: StudyRun) -> None:
        for name, by_value in self._judges.items():
            if name in run.groups and len(by_value) <= MOST_SUBSETS:
                by_value.setdefault(run.groups[name], Judges()).add(record)

    def described(self, runs: Sequence[StudyRun], validated: ValidationFiles) -> dict[str, Any]:
        """Return the `StudySubsets` of page_data.d.ts. A subset that would hold every run is left out."""
        values, subsets = groupings(runs), []
        crowded = [name for name, by_value in self._judges.items() if len(by_value) > MOST_SUBSETS]
        for name, by_value in self._judges.items():
            for value in () if name in crowded else values.get(name, ()):
                own = [run for run in runs if run.groups.get(name) == value]
                if len(own) < len(runs):
                    contents = {"study": study(own), "judges": by_value[value].described(validated)}
                    subsets.append({"grouping": name, "value": value, "packed": packed(contents).decode()})
        return {"subsets": subsets, "crowded": crowded}
