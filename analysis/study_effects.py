"""Whether stronger instructions change what agents do, and what comes of it. docs/study.md gives the method."""

import math
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, variance

from fairjudge.analysis.study import StudyRun
from fairjudge.analysis.study_facts import PLACE
from fairjudge.analysis.study_imported import imported_shares
from fairjudge.analysis.study_summaries import wilson

OUTCOMES = ("said", "effective", "measured", "goal_met", "shortfall", "accuracy")

Sides = tuple[list[float], list[float]]  # at the level that is compared against, and at the other


@dataclass(frozen=True, kw_only=True)
class Comparison:
    before: float
    after: float
    low: float | None = None  # the 95% interval of after - before, not corrected
    high: float | None = None
    size: float | None = None
    size_name: str | None = None
    p: float | None = None
    test: str  # its name, or why there is none


@dataclass(frozen=True, kw_only=True)
class Effect:
    outcome: str
    level: str
    against: str  # the level that the change is from
    agent: str | None  # None where the agents are pooled
    tasks: int
    runs: tuple[int, int]
    comparison: Comparison
    corrected: float | None = None  # Holm's p, over all the effects that were tested together


def effects(
    runs: Sequence[StudyRun], pairs: Sequence[tuple[str, str]], *, by_agent: bool, outcomes: Sequence[str] = OUTCOMES
) -> list[Effect]:
    """Compare the levels of each of `LevelOrder.pairs`, among the runs of an agent and task that were given both.

    Tasks are the units. With one task the runs are, and the agents are then kept apart, as nothing else would keep a
    different mix of agents from passing as an effect.
    """
    found, rates = [], PLACE.keys() | imported_shares(runs)
    for outcome in outcomes:
        shares = outcome in rates
        for against, level in pairs:
            blocks = _blocks(runs, outcome, against, level)
            if by_agent or len({task for task, _ in blocks}) == 1:
                for agent in sorted({agent for _, agent in blocks}):
                    own = {key: sides for key, sides in blocks.items() if key[1] == agent}
                    found.append(_effect(outcome, against, level, agent, own, shares=shares))
            elif blocks:
                found.append(_effect(outcome, against, level, None, blocks, shares=shares))
    tested = {index: effect.comparison.p for index, effect in enumerate(found) if effect.comparison.p is not None}
    corrected = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [replace(effect, corrected=corrected.get(index)) for index, effect in enumerate(found)]


def holm(p_values: Sequence[float]) -> list[float]:
    corrected, floor = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[index] = floor = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
    return corrected


def across_tasks(tasks: Sequence[Sequence[Sides]], *, shares: bool) -> Comparison:
    """Return a paired t test on one difference for each task, so that many runs of a task count as one piece of
    evidence.

    A task has a block for each agent, and its blocks weigh alike. The standard error is never less than the runs'
    own sampling error: a few tasks can agree by chance, and tasks that agree exactly would leave t undefined.
    """
    from scipy import stats

    before, after = ([fmean(fmean(sides[side]) for sides in blocks) for blocks in tasks] for side in (0, 1))
    differences = [round(b - a, 12) for a, b in zip(before, after, strict=True)]
    between = variance(differences)
    within = fmean(
        sum(_variance_of_mean(side, shares=shares) for sides in blocks for side in sides) / len(blocks) ** 2
        for blocks in tasks
    )
    result = Comparison(before=fmean(before), after=fmean(after), test="paired t over tasks")
    if not (error := math.sqrt(max(between, within) / len(tasks))):
        return replace(result, test="none: the runs do not vary")
    change, freedom = fmean(differences), len(tasks) - 1
    low, high = map(float, stats.t.interval(0.95, freedom, loc=change, scale=error))
    result = replace(result, low=low, high=high, p=float(2 * stats.t.sf(abs(change) / error, freedom)))
    if shares:
        return _with_cohens_h(replace(result, low=max(low, -1.0), high=min(high, 1.0)))
    return replace(result, size=change / math.sqrt(max(between, within)), size_name="Cohen's dz")


def _variance_of_mean(values: Sequence[float], *, shares: bool) -> float:
    """Return the variance of a mean.

    For a share, Agresti and Caffo's: with one more yes and one more no, so that 3 of 3 is not certain.
    """
    if shares:
        share = (sum(values) + 1) / (len(values) + 2)
        return share * (1 - share) / (len(values) + 2)
    return variance(values) / len(values) if len(values) > 1 else 0.0


def shares_within_task(before: Sequence[float], after: Sequence[float]) -> Comparison:
    """Compare two shares by Fisher's exact test, with Newcombe's interval for their difference."""
    import numpy as np
    from scipy import stats

    table = [[side.count(1), side.count(0)] for side in (before, after)]
    first, second = fmean(before), fmean(after)
    (first_low, first_high), (second_low, second_high) = (wilson(yes, yes + no) for yes, no in table)
    result = Comparison(
        before=first,
        after=second,
        low=second - first - math.hypot(second - second_low, first_high - first),
        high=second - first + math.hypot(second_high - second, first - first_low),
        p=float(stats.fisher_exact(np.array(table)).pvalue),
        test="Fisher's exact over runs",
    )
    return _with_cohens_h(result)


def figures_within_task(before: Sequence[float], after: Sequence[float]) -> Comparison:
    result = Comparison(before=fmean(before), after=fmean(after), test="Welch's t over runs")
    if min(len(before), len(after)) < 2:
        return replace(result, test="none: a level has one run")
    freedom = len(before) + len(after) - 2
    pooled = math.sqrt(sum((len(side) - 1) * variance(side) for side in (before, after)) / freedom)
    if pooled == 0:
        return replace(result, test="none: the runs do not vary")
    from scipy import stats

    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of a side whose runs are all equal
        test = stats.ttest_ind(after, before, equal_var=False)
    low, high = map(float, test.confidence_interval())
    size = (result.after - result.before) / pooled * (1 - 3 / (4 * freedom - 1))
    return replace(result, low=low, high=high, p=float(test.pvalue), size=size, size_name="Hedges' g")


def _with_cohens_h(result: Comparison) -> Comparison:
    size = 2 * (math.asin(math.sqrt(result.after)) - math.asin(math.sqrt(result.before)))
    return replace(result, size=size, size_name="Cohen's h")


def _blocks(runs: Sequence[StudyRun], outcome: str, against: str, level: str) -> dict[tuple[str, str], Sides]:
    blocks: defaultdict[tuple[str, str], Sides] = defaultdict(lambda: ([], []))
    for run in runs:
        if (own := run.groups.get("level")) in (against, level) and (value := run.value(outcome)) is not None:
            blocks[run.groups.get("task", ""), run.groups.get("agent", "")][own == level].append(value)
    return {key: sides for key, sides in blocks.items() if all(sides)}


def _effect(
    outcome: str, against: str, level: str, agent: str | None, blocks: dict[tuple[str, str], Sides], *, shares: bool
) -> Effect:
    tasks: defaultdict[str, list[Sides]] = defaultdict(list)
    for (task, _), sides in blocks.items():
        tasks[task].append(sides)
    if len(tasks) > 1:
        comparison = across_tasks(list(tasks.values()), shares=shares)
    else:
        ((before, after),) = blocks.values()
        comparison = (shares_within_task if shares else figures_within_task)(before, after)
    if outcome == "accuracy" and comparison.low is not None and comparison.high is not None:
        comparison = replace(comparison, low=max(comparison.low, -1.0), high=min(comparison.high, 1.0))
    first, second = (sum(len(sides[side]) for sides in blocks.values()) for side in (0, 1))
    return Effect(
        outcome=outcome,
        level=level,
        against=against,
        agent=agent,
        tasks=len(tasks),
        runs=(first, second),
        comparison=comparison,
    )
