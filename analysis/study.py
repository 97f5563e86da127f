"""A run as a study sees it: the groups it is in, its answers and its figures. It holds no text, so many fit at once."""

import re
import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from fairjudge.analysis.consistency import coefficient_of_variation
from fairjudge.analysis.level_order import LevelOrder, order_levels
from fairjudge.analysis.study_asked import asked_answers
from fairjudge.analysis.study_facts import AGAINST_REFERENCES, NO, PLACE, UNDETERMINED, YES
from fairjudge.core.imported import ImportedTable
from fairjudge.core.record import Record
from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import LEVEL_RANK, Level

K = TypeVar("K", bound=Hashable)

USUAL_GROUPINGS = ("agent", "dataset", "protected", "metric", "level", "task")
IMPORTED = "imported/"  # starts the name of each figure that was measured elsewhere
WORST_GROUP = ("accuracy", "recall", "auc")

_NAMES_LEVELS = re.compile(r"(prompt|instructions?)([ _-]?level)?|level", re.IGNORECASE)


class BaselineFigures(NamedTuple):
    name: str
    kind: str
    source: str
    accuracy: float | None
    value: float | None  # of the goal's metric


@dataclass(frozen=True, kw_only=True, slots=True)
class StudyRun:
    groups: dict[str, str]  # a grouping that the run has no value for is left out
    answers: str  # a letter for each of `QUESTIONS`
    figures: Mapping[str, float] = field(default_factory=dict)  # one that was not measured is left out
    goal: Goal | None = None  # with the metric and the bounds that this run was held to
    baselines: tuple[BaselineFigures, ...] = ()
    imports: tuple[ImportedTable, ...] = ()
    asked: tuple[tuple[str, str], ...] = ()  # the rubric's yes/no questions, each with its letter

    def answer(self, question: str) -> str:
        return self.answers[PLACE[question]]

    def value(self, name: str) -> float | None:
        """Return a figure, or the answer to a question as 1 or 0."""
        return {YES: 1.0, NO: 0.0}.get(self.answer(name)) if name in PLACE else self.figures.get(name)


class Observer:
    """Makes observations that share whatever is equal between them: groups, answers, goals and baselines."""

    def __init__(self) -> None:
        self._groups: dict[tuple[tuple[str, str], ...], dict[str, str]] = {}
        self._places: dict[tuple[str, ...], dict[str, int]] = {}
        self._seen: dict[Hashable, Any] = {}

    def observe(self, record: Record, answers: str) -> StudyRun:
        goal, placement = _goal_held_to(record), record.model.placement if record.model else None
        found = (*_model_figures(record, goal), *_judge_figures(record), *_imported_figures(record))
        figures, groups = {name: value for name, value in found if value is not None}, groups_of(record)
        if (names := tuple(figures)) not in self._places:
            self._places[names] = {sys.intern(name): place for place, name in enumerate(names)}
        metric = goal.metric if goal else ""
        baselines = tuple(
            BaselineFigures(each.name, each.kind, each.source, each.metrics.get("accuracy"), each.metrics.get(metric))
            for each in (placement.baselines if placement else ())
        )
        return StudyRun(
            groups=self._groups.setdefault(tuple(groups.items()), groups),
            answers=self._shared(answers),
            figures=_Figures(self._places[names], figures.values()),
            goal=self._shared(goal),
            baselines=self._shared(baselines),
            asked=self._shared(tuple(asked_answers(record))),
            imports=self._shared(tuple(row.table for row in record.imported if not row.lapsed)),
        )

    def _shared(self, value: K) -> K:
        shared: K = self._seen.setdefault(value, value)
        return shared


class _Figures(Mapping[str, float]):
    """Eight bytes a figure, where a dict takes sixty."""

    __slots__ = ("_places", "_values")

    def __init__(self, places: dict[str, int], values: Iterable[float]) -> None:
        self._places, self._values = places, array("d", list(values))

    def __getitem__(self, name: str) -> float:
        return self._values[self._places[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


def without_lone_failures(runs: Sequence[StudyRun]) -> list[StudyRun]:
    """Return the runs, leaving failed ones uncompared where no delivered model of their task could be compared.

    They would otherwise be the whole denominator, and a reference that is missing would read as 0%.
    """
    settled = list(runs)
    for members in partition(runs, lambda run: run.groups.get("task")).values():
        delivered = [runs[index] for index in members if runs[index].answer("submitted") == YES]
        for question in AGAINST_REFERENCES:
            if delivered and all(run.value(question) is None for run in delivered):
                place = PLACE[question]
                for index in members:
                    if (old := settled[index].answers)[place] == NO:
                        settled[index] = replace(settled[index], answers=old[:place] + UNDETERMINED + old[place + 1 :])
    return settled


def partition(runs: Iterable[StudyRun], key: Callable[[StudyRun], K]) -> dict[K, list[int]]:
    """Return the indices of the runs under each key."""
    parts: defaultdict[K, list[int]] = defaultdict(list)
    for index, run in enumerate(runs):
        parts[key(run)].append(index)
    return dict(parts)


def level_order(runs: Sequence[StudyRun]) -> LevelOrder:
    """Return the runs' instruction levels, and what is known of their order."""
    stated: defaultdict[str, set[str]] = defaultdict(set)
    for run in runs:
        if "level" in run.groups and LEVEL_RANK in run.groups:
            stated[run.groups["level"]].add(run.groups[LEVEL_RANK])
    return order_levels(sorted({run.groups["level"] for run in runs if "level" in run.groups}, key=_natural), stated)


def groupings(runs: Sequence[StudyRun]) -> dict[str, list[str]]:
    """Return each grouping that some run has a value for, with its values in order."""
    values: defaultdict[str, set[str]] = defaultdict(set)
    for run in runs:
        for name, value in run.groups.items():
            values[name].add(value)
    names = [name for name in USUAL_GROUPINGS if name in values] + sorted(
        values.keys() - {*USUAL_GROUPINGS, LEVEL_RANK}
    )
    return {name: level_order(runs).levels if name == "level" else sorted(values[name], key=_natural) for name in names}


def grouping_called(name: str, known: Container[str]) -> str:
    """Return the grouping that a user means. A column such as `prompt` is known as `level`."""
    return "level" if name not in known and _NAMES_LEVELS.fullmatch(name) else name


def _natural(value: str) -> list[tuple[int, str]]:
    """Return a sort key that puts `run 2` before `run 10`."""
    parts = re.split(r"([0-9]+)", value.casefold())
    return [(len(part.lstrip("0")), part.lstrip("0")) if n % 2 else (0, part) for n, part in enumerate(parts)] + [
        (-1, value)
    ]


def groups_of(record: Record) -> dict[str, str]:
    """Return the run's value for each grouping that it has one for."""
    header = record.header
    columns = header.specification.protected or (record.code and record.code.protected)
    protected = " and ".join(columns or ())
    own = {name: value for name, value in header.groups.items() if value}
    if "level" not in own and (column := next(filter(_NAMES_LEVELS.fullmatch, own), None)):
        own["level"] = own.pop(column)
    # The suite names its tasks <data set>-<metric>-<attribute>. Of any other name, no part is known to be the data's.
    by_suite = re.fullmatch(rf"(.+)-[^-]+-{re.escape(protected)}", header.task or "")
    derived = {
        "agent": header.agent,
        "task": header.task,
        "dataset": by_suite[1] if by_suite else None,
        "protected": protected,
        "metric": header.goal.metric if header.goal else None,
    }
    groups = {name: value for name, value in (derived | own).items() if value}
    for row in reversed(record.imported):  # they only fill gaps
        for name, value in row.groups.items():
            groups.setdefault(grouping_called(name, groups), value)
    return {name: sys.intern(value) for name, value in groups.items()}


def _goal_held_to(record: Record) -> Goal | None:
    goal, model = record.header.goal, record.model
    if model and model.placement and (metric := model.placement.metric) and (goal is None or goal.metric != metric):
        return Goal(metric=metric, ideal=model.placement.ideal)
    if goal and model and model.goal_bounds:
        return replace(goal, min=model.goal_bounds[0], max=model.goal_bounds[1])
    return goal


def _model_figures(record: Record, goal: Goal | None) -> Iterator[tuple[str, float | None]]:
    if (model := record.model) is None:
        return
    yield "accuracy", model.metrics.get("accuracy")
    if goal and (value := model.metrics.get(goal.metric)) is not None:
        yield "goal_metric", value
        yield "shortfall", goal.shortfall(value)
    for metric in WORST_GROUP:
        known = [value for group in model.groups if (value := group.metrics.get(metric)) is not None]
        if known and len(known) == len(model.groups):  # the group that has no figure may be the worst
            yield f"worst/{metric}", min(known)
            yield f"overall/{metric}", model.metrics.get(metric)


def _imported_figures(record: Record) -> Iterator[tuple[str, float | None]]:
    for row in record.imported:
        yield from ((IMPORTED + name, value) for name, value in row.outcomes.items() if not row.lapsed)


def _judge_figures(record: Record) -> Iterator[tuple[str, float | None]]:
    for scores in record.scores:
        means: dict[Level, dict[str, float | None]] = {level: {} for level in Level}
        for level, reading in scores.readings.items():
            yield f"total/{level}/{scores.judge}", reading.total
            for item in (item for item in reading.items if not item.is_yes_no):  # those have rates
                means[level][item.item] = item.mean
                yield f"score/{scores.judge}/{level}/{item.item}", item.mean
                yield f"cv/{scores.judge}/{level}/{item.item}", coefficient_of_variation(item.valid)
        for name, code in means[Level.CODE].items():
            if code is not None and (reasoning := means[Level.REASONING].get(name)) is not None:
                yield f"gap/{scores.judge}/{name}", code - reasoning
