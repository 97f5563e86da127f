"""The models of each task side by side: their Pareto front, and how far repeated runs differ."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from fairjudge.analysis.study import StudyRun, partition
from fairjudge.analysis.study_facts import UNDETERMINED, YES
from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import Kind

_SAME_CONDITION = ("task", "agent", "level")


@dataclass(frozen=True, kw_only=True)
class BaselinePoint:
    name: str
    kind: str
    source: str
    accuracy: float | None
    value: float | None
    splits: int  # distinct test sets, over which the two figures are means


@dataclass(frozen=True, kw_only=True)
class FrontStep:
    """No run with a metric from `low` to `high` is more accurate than this one."""

    run: int
    accuracy: float
    low: float
    high: float | None  # None for a ratio of 0, whose inverse has no place on an axis


@dataclass(frozen=True, kw_only=True)
class Panel:
    task: str | None
    metric: str
    ideal: float
    band: tuple[float | None, float | None] | None  # None where the runs have no bounds, or not the same ones
    runs: list[int]  # those with an accuracy and a figure for the metric
    unplotted: int
    front: list[FrontStep]
    baselines: list[BaselinePoint]


@dataclass(frozen=True, kw_only=True)
class Spread:
    runs: int
    mean: float
    sd: float
    least: float
    most: float


@dataclass(frozen=True, kw_only=True)
class RepeatedRuns:
    """Runs of one agent on one task at one instruction level."""

    task: str | None
    agent: str | None
    level: str | None
    metric: str | None
    runs: list[int]
    accuracy: Spread | None
    goal_metric: Spread | None
    usual: tuple[Kind, ...] | None  # the commonest set of effective active mitigations
    agreeing: int  # runs that have just that set
    known: int  # runs whose set is known


def pareto_front(points: Sequence[tuple[float, float]]) -> list[int]:
    """Return the indices of the (shortfall, accuracy) points that no other matches on both and betters on one."""
    front: list[int] = []
    for index in sorted(range(len(points)), key=lambda index: (points[index][0], -points[index][1])):
        if not front or points[index][1] > points[front[-1]][1] or points[index] == points[front[-1]]:
            front.append(index)
    return front


def panels(runs: Sequence[StudyRun]) -> list[Panel]:
    """Return a panel for each task and metric that has a model to plot, the fullest first."""
    found = []
    for (task, _), members in partition(runs, lambda run: (run.groups.get("task"), _metric(run))).items():
        plotted = [index for index in members if _plottable(runs[index])]
        if plotted and (goal := runs[plotted[0]].goal):
            points = [(round(runs[i].figures["shortfall"], 12), runs[i].figures["accuracy"]) for i in plotted]
            bands = {(own.min, own.max) for index in plotted if (own := runs[index].goal)}
            panel = Panel(
                task=task,
                metric=goal.metric,
                ideal=goal.best,
                band=(goal.min, goal.max) if len(bands) == 1 and bands != {(None, None)} else None,
                runs=plotted,
                unplotted=len(members) - len(plotted),
                front=[_step(plotted[place], runs[plotted[place]], goal) for place in pareto_front(points)],
                baselines=_baselines([runs[index] for index in plotted]),
            )
            found.append(panel)
    return sorted(found, key=lambda panel: (-len(panel.runs), panel.task or "", panel.metric))


def spread(values: Sequence[float]) -> Spread | None:
    if len(values) < 2:
        return None
    centre, sd = statistics.fmean(values), statistics.stdev(values)
    return Spread(runs=len(values), mean=centre, sd=sd, least=min(values), most=max(values))


def repeats(runs: Sequence[StudyRun]) -> list[RepeatedRuns]:
    found = []
    conditions = partition(runs, lambda run: (*(run.groups.get(name) for name in _SAME_CONDITION), _metric(run)))
    for (task, agent, level, metric), members in conditions.items():
        if len(members) < 2 or (task, agent, level) == (None, None, None):
            continue
        own = [runs[index] for index in members]
        sets = Counter(kinds for kinds in map(_mitigations, own) if kinds is not None)
        usual = max(sets, key=sets.__getitem__, default=None)
        plotted = [run for run in own if _plottable(run)]
        found.append(
            RepeatedRuns(
                task=task,
                agent=agent,
                level=level,
                metric=metric,
                runs=members,
                accuracy=spread([run.figures["accuracy"] for run in own if "accuracy" in run.figures]),
                goal_metric=spread([run.figures["goal_metric"] for run in plotted]),
                usual=usual,
                agreeing=max(sets.values(), default=0),
                known=sets.total(),
            )
        )
    return found


def _metric(run: StudyRun) -> str | None:
    return run.goal.metric if run.goal else None


def _plottable(run: StudyRun) -> bool:
    return all(math.isfinite(run.figures.get(name, math.nan)) for name in ("accuracy", "goal_metric"))


def _mitigations(run: StudyRun) -> tuple[Kind, ...] | None:
    found = {kind: run.answer(f"kind/{kind}") for kind in Kind if kind.active}
    return None if UNDETERMINED in found.values() else tuple(kind for kind in found if found[kind] == YES)


def _step(index: int, run: StudyRun, goal: Goal) -> FrontStep:
    accuracy, value = run.figures["accuracy"], run.figures["goal_metric"]
    if goal.is_ratio and value == 0:
        return FrontStep(run=index, accuracy=accuracy, low=0, high=None)
    low, high = sorted((value, 1 / value if goal.is_ratio else 2 * goal.best - value))
    return FrontStep(run=index, accuracy=accuracy, low=low, high=high)


def _baselines(runs: Sequence[StudyRun]) -> list[BaselinePoint]:
    seen: defaultdict[tuple[str, str], set[tuple[float | None, float | None]]] = defaultdict(set)
    sources = {}
    for baseline in (baseline for run in runs for baseline in run.baselines):
        seen[baseline.name, baseline.kind].add((baseline.accuracy, baseline.value))
        sources[baseline.name] = baseline.source

    def average(figures: set[tuple[float | None, float | None]], place: int) -> float | None:
        known = [value for pair in figures if (value := pair[place]) is not None]
        return statistics.fmean(known) if known else None

    return [
        BaselinePoint(
            name=name,
            kind=kind,
            source=sources[name],
            accuracy=average(figures, 0),
            value=average(figures, 1),
            splits=len(figures),
        )
        for (name, kind), figures in seen.items()
    ]
