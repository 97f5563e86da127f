"""The runs of a results folder, in the groups that a reader asked for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fairjudge.analysis.corrections.rates import SampleReviews
from fairjudge.analysis.review import Review
from fairjudge.analysis.study import Observer, StudyRun, grouping_called, groupings, partition, without_lone_failures
from fairjudge.analysis.study_facts import answers
from fairjudge.analysis.study_summaries import Mean, StudyRate, Summaries
from fairjudge.core.corrections import CorrectionState, Ruled
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean, first_few
from fairjudge.report.html.judges import Judges, ValidationFiles
from fairjudge.report.html.study import MOST_GROUPS
from fairjudge.report.html.vocabulary import GROUPING_NAMES
from fairjudge.report.plain import count
from fairjudge.report.study.shapes import Key

ALL_RUNS = "All runs"


@dataclass(frozen=True, kw_only=True)
class RunGroup:
    key: Key  # as it is shown
    columns: dict[str, str | None]  # as it is exported: `group`, and a column for each grouping
    members: Sequence[int]
    rates: dict[str, StudyRate]
    means: dict[str, Mean]


class GroupedStudy:
    """`by` names the groupings; None takes the agent and the instruction level, where they vary.

    `only` keeps the runs that have one of the given values in each of its groupings.
    """

    def __init__(
        self,
        reviews: Iterable[Review],
        validated: ValidationFiles,
        by: Sequence[str] | None = None,
        only: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        observer, judges = Observer(), Judges()
        self.runs: list[StudyRun] = []
        self.names: list[dict[str, str]] = []  # each run's `run` and `id`
        self.rulings: list[tuple[int, Ruled]] = []  # each with its run's index
        self.sample = None if only else SampleReviews()
        seen: dict[str, set[str]] = {}
        for each in reviews:
            run = observer.observe(each.record, answers(each.facts, each.verdicts, each.trace))
            for name, value in run.groups.items():
                seen.setdefault(name, set()).add(value)
            if all(run.groups.get(grouping_called(name, run.groups)) in own for name, own in (only or {}).items()):
                self.rulings += [(len(self.runs), ruled) for ruled in each.verdicts.rulings]
                self.runs.append(run)
                self.names.append({"run": each.name, "id": each.record.header.id})
                judges.add(each.record)
            if self.sample:
                self.sample.add(each.record.label, each.verdicts)
        for name, wanted in (only or {}).items():
            known = sorted(seen[_checked(name, seen)])
            if absent := [value for value in wanted if value not in known]:
                raise InputError(f"no run has the {name} {absent[0]!r}; they have {first_few(known, 12)}")
        if not self.runs:
            raise InputError("no run is in all of those groups" if only else "the results have no run")
        self.runs = without_lone_failures(self.runs)
        self.judges: list[dict[str, Any]] = judges.described(validated)
        self.values = groupings(self.runs)
        usual = [name for name in ("agent", "level") if 1 < len(self.values.get(name, ())) <= MOST_GROUPS]
        self.by = tuple(dict.fromkeys(usual if by is None else (_checked(name, self.values) for name in by)))
        self._summaries = Summaries(self.runs)

    @property
    def headings(self) -> Key:
        return tuple(GROUPING_NAMES.get(name, name) for name in self.by) or ("group",)

    @cached_property
    def corrected_note(self) -> str:
        """Return a sentence for the tables that corrections shape, or "" if none changed anything."""
        applied = sum(each.state is CorrectionState.APPLIED for _, each in self.rulings)
        return f" With {count(applied, 'correction')} by reviewers." if applied else ""

    def titled(self, title: str) -> str:
        return f"{title} by {' and '.join(self.headings)}" if self.by else title

    @cached_property
    def whole(self) -> RunGroup:
        key = (ALL_RUNS, *[""] * (len(self.by) - 1))
        return self._group(key, [None] * len(self.by), range(len(self.runs)))

    @cached_property
    def groups(self) -> list[RunGroup]:
        return self.split(range(len(self.runs)))

    @property
    def rows(self) -> list[RunGroup]:
        """Return the groups, and then all runs together."""
        return [*self.groups, self.whole] if len(self.groups) > 1 else self.groups

    def split(self, members: Sequence[int]) -> list[RunGroup]:
        """Return the groups that these runs form, in order. Runs with no value for a grouping come last."""
        parts = partition((self.runs[index] for index in members), lambda run: tuple(map(run.groups.get, self.by)))
        if len(parts) > MOST_GROUPS:
            raise InputError(f"{' and '.join(self.by)} make {len(parts)} groups; at most {MOST_GROUPS} can be shown")
        found = []
        for values in sorted(parts, key=lambda values: self.order(self.by, values)):
            key = tuple(value or f"no {heading}" for value, heading in zip(values, self.headings, strict=False))
            found.append(self._group(key or (ALL_RUNS,), values, [members[place] for place in parts[values]]))
        return found

    def order(self, names: Sequence[str], values: Sequence[str | None]) -> list[float]:
        """Return a sort key for the values of some groupings."""
        pairs = zip(names, values, strict=True)
        return [float("inf") if value is None else self.values[name].index(value) for name, value in pairs]

    def _group(self, key: Key, values: Sequence[str | None], members: Sequence[int]) -> RunGroup:
        return RunGroup(
            key=key,
            columns={"group": " · ".join(filter(None, key))} | dict(zip(self.by, values, strict=True)),
            members=members,
            rates=self._summaries.rates(members),
            means=self._summaries.means(members),
        )


def _checked(name: str, known: Mapping[str, object]) -> str:
    if (found := grouping_called(name, known)) not in known:
        raise InputError(f"no run has a {name!r}{did_you_mean(name, known) or '.'} They have: {', '.join(known)}")
    return found
