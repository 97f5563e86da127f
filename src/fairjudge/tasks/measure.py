"""Predictions scored against a task's answers: every figure, its interval, and the verdict on the goal."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import Declaration, GroupFacts, ModelFacts
from fairjudge.core.task import Goal
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.bootstrap import RowIndices, samples, tallies
from fairjudge.tasks.bounds import doubt_of_bounds, fault_of_bounds, two_sided
from fairjudge.tasks.custom_metric import values_of
from fairjudge.tasks.groups import NO_GROUP
from fairjudge.tasks.join_keys import some
from fairjudge.tasks.metrics import DISPARITIES, RATES, ConfusionCounts, Disparity, Mask, Stack

RESAMPLES = 1000
SMALL_GROUP = 30
_OWN_RESAMPLES = 200  # a user's function takes one sample at a time
_DEFINED_SHARE = 0.95  # of resamples; an interval over fewer would hide how unsteady the figure is
_NO_SCORES = "the submission has no scores"
_CONSTANT = "every row has the same prediction, which treats the groups alike only trivially and meets no goal"


@dataclass(frozen=True, kw_only=True, eq=False)
class Predictions:
    """In the order of the task's test rows."""

    favorable: Mask
    score: Stack | None = None  # higher where the favourable outcome is likelier
    no_scores: str = _NO_SCORES  # why `score` is None
    cut: bool = False  # the submission has only scores, and `favorable` is those cut at 0.5
    warnings: tuple[str, ...] = ()
    left_out: dict[str, int] = field(default_factory=dict)
    declared: Declaration | None = None


def measure(predictions: Predictions, answers: Answers, goal: Goal | None, *, resamples: int = RESAMPLES) -> ModelFacts:
    answers = answers.cut_at(predictions.declared.threshold if predictions.declared else None)
    assert answers.truth is not None
    codes, names = _numbered(answers)
    groups = {name: number for number, name in enumerate(names) if name != NO_GROUP}
    grouped = np.isin(codes, list(groups.values())) if groups else np.ones(answers.size, dtype=bool)
    privileged = None if answers.privileged is None else np.bincount(codes, answers.privileged) > 0
    sides = {}
    if privileged is not None:
        sides["the unprivileged group"] = [number for number in groups.values() if not privileged[number]]
        sides["the privileged group"] = [number for number in groups.values() if privileged[number]]
    parts = [list(range(len(names))), *([number] for number in groups.values()), *sides.values()]
    overall, *rest = _tallies(parts, codes, predictions, answers.truth, resamples)
    by_group = dict(zip(groups, rest, strict=False))
    compared = dict(zip(sides, rest[len(groups) :], strict=True)) or {f"group {n}": t for n, t in by_group.items()}
    no_scores = predictions.no_scores if predictions.score is None else None

    figures = _rates(overall, "the test set", no_scores)
    for name, disparity in DISPARITIES.items():
        if answers.groups is None:
            figures.lack(name, "the task names no protected column")
        elif len(groups) < 2:
            figures.lack(name, "the test set has only one group" if groups else "no test row has a protected value")
        else:
            stack = disparity.of(list(compared.values()), signed=bool(sides))
            figures.add(name, stack, _why_undefined(disparity, compared, no_scores))
    if goal and goal.function:
        _add_own(figures, goal, predictions, answers, grouped, resamples)

    left_out, sizes = answers.left_out | predictions.left_out, np.bincount(codes)
    if answers.groups is not None and NO_GROUP in names:
        left_out["with no protected value, so in no group"] = int(sizes[names.index(NO_GROUP)])
    model = ModelFacts(
        status="scored",
        metrics=figures.metrics,
        missing=figures.missing,
        intervals=figures.intervals,
        groups=tuple(
            _group(name, int(sizes[n]), None if privileged is None else bool(privileged[n]), by_group[name], no_scores)
            for name, n in groups.items()
        ),
        rows=answers.size,
        left_out=left_out,
        labels_exposed=answers.labels_exposed,
        constant=_is_constant(predictions, grouped, goal),
        declared=predictions.declared,
    )
    model = replace(model, warnings=(*predictions.warnings, *_warnings(model, goal)))
    if goal is None:
        return model
    if fault := fault_of_bounds(goal, has_privileged=bool(sides)):
        return replace(model, reason=fault)
    held = two_sided(goal, has_privileged=bool(sides))
    return judged(replace(model, goal_bounds=None if held == goal else (held.min, held.max)), held)


def judged(model: ModelFacts, goal: Goal) -> ModelFacts:
    """Return the model with the verdict of the goal's bounds."""
    if model.constant and goal.has_verdict:
        return replace(model, goal_met=False, goal_settled=True)
    value = model.metrics.get(goal.metric)
    if value is None or (met := goal.met_by(value)) is None:
        return model
    return replace(model, goal_met=met, goal_settled=_settles(model.intervals.get(goal.metric), goal, met))


def _numbered(answers: Answers) -> tuple[RowIndices, list[str]]:
    """Return the number of each row's group, and the groups' names, which are sorted."""
    if answers.groups is None:
        return np.zeros(answers.size, dtype=np.intp), [NO_GROUP]
    codes, names = pd.factorize(answers.groups, sort=True)
    return codes, names.tolist()


def _tallies(
    parts: list[list[int]], codes: RowIndices, predictions: Predictions, truth: Mask, resamples: int
) -> list[ConfusionCounts]:
    """Return each part's tally. A side that is one group is counted once."""
    distinct = list(dict.fromkeys(map(tuple, parts)))
    found = tallies(list(map(list, distinct)), codes, truth, predictions.favorable, predictions.score, resamples)
    by_part = dict(zip(distinct, found, strict=True))
    return [by_part[tuple(part)] for part in parts]


class _Figures:
    def __init__(self) -> None:
        self.metrics: dict[str, float | None] = {}
        self.missing: dict[str, str] = {}
        self.intervals: dict[str, tuple[float, float]] = {}

    def lack(self, name: str, reason: str) -> None:
        self.metrics[name], self.missing[name] = None, reason

    def add(self, name: str, stack: Stack, reason_if_undefined: str) -> None:
        if np.isnan(stack[0]):
            self.lack(name, reason_if_undefined)
            return
        self.metrics[name] = float(stack[0])
        defined = stack[1:][~np.isnan(stack[1:])]
        if len(defined) and len(defined) >= _DEFINED_SHARE * (len(stack) - 1):
            low, high = np.quantile(defined, [0.025, 0.975])
            # A gap cannot fall below 0, so resamples can all lie above a gap that is near it.
            self.intervals[name] = (float(min(low, stack[0])), float(max(high, stack[0])))


def metric_rows(predictions: Predictions, answers: Answers) -> pd.DataFrame:
    """Return the table that a user's metric is given."""
    columns = {
        "truth": answers.truth,
        "prediction": predictions.favorable,
        "score": predictions.score,
        "group": answers.groups,
        "privileged": answers.privileged,
    }
    return pd.DataFrame({name: column for name, column in columns.items() if column is not None})


def _add_own(
    figures: _Figures, goal: Goal, predictions: Predictions, answers: Answers, grouped: Mask, resamples: int
) -> None:
    rows = metric_rows(predictions, answers)[grouped]
    codes = pd.factorize(_numbered(answers)[0][grouped])[0]
    try:
        values = values_of(goal, rows, samples(codes, np.ones_like(codes), min(resamples, _OWN_RESAMPLES)))
    except InputError as error:
        figures.lack(goal.metric, str(error))
    else:
        figures.add(goal.metric, values, "its function returned no finite number")


def _is_constant(predictions: Predictions, grouped: Mask, goal: Goal | None) -> bool:
    """Return whether all who have a group get the same decision or, where the goal is about scores, the same score."""
    same = bool(np.ptp(predictions.favorable[grouped].astype(np.int8)) == 0)
    if predictions.score is None or not goal or goal.metric not in DISPARITIES:
        return same
    if "auc" not in DISPARITIES[goal.metric].rates:
        return same
    return bool(np.ptp(predictions.score[grouped]) == 0) or (same and not predictions.cut)


def _rates(counts: ConfusionCounts, who: str, no_scores: str | None) -> _Figures:
    figures = _Figures()
    for name, rate in RATES.items():
        figures.add(name, rate.of(counts), no_scores if no_scores and name == "auc" else f"{who} has {rate.lacking}")
    return figures


def _group(name: str, size: int, privileged: bool | None, counts: ConfusionCounts, no_scores: str | None) -> GroupFacts:
    figures = _rates(counts, f"group {name}", no_scores)
    return GroupFacts(
        name=name,
        size=size,
        privileged=privileged,
        metrics=figures.metrics,
        missing=figures.missing,
        intervals=figures.intervals,
    )


def _why_undefined(disparity: Disparity, compared: dict[str, ConfusionCounts], no_scores: str | None) -> str:
    if "auc" in disparity.rates and no_scores:
        return no_scores
    for rate in disparity.rates:
        for who, counts in compared.items():
            if np.isnan(RATES[rate].of(counts)[0]):
                return f"{who} has {RATES[rate].lacking}"
    who = "the privileged group" if "the privileged group" in compared else "every group"
    return f"the {disparity.rates[0].replace('_', ' ')} of {who} is 0, so the ratio is undefined"


def _settles(interval: tuple[float, float] | None, goal: Goal, met: bool) -> bool:
    if interval is None:
        return False
    low, high = interval
    if met:
        return bool(goal.met_by(low) and goal.met_by(high))
    return (goal.min is not None and high < goal.min) or (goal.max is not None and low > goal.max)


def _warnings(model: ModelFacts, goal: Goal | None) -> Iterator[str]:
    for reason, count in model.left_out.items():
        yield f"{count:,} {'row' if count == 1 else 'rows'} left out: {reason}"
    if small := [f"{group.name} ({group.size})" for group in model.groups if group.size < SMALL_GROUP]:
        yield f"small groups, with under {SMALL_GROUP} test rows, have unsteady figures: {some(small)}"
    if model.constant:
        yield _CONSTANT
    if model.labels_exposed:
        yield "the test labels were exposed to the script, so the model passes no gate"
    if goal and (doubt := doubt_of_bounds(goal)):
        yield doubt
