"""Predictions scored against a task's answers: every figure, its interval, and the verdict on the goal."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import Declaration, GroupFacts, ModelFacts
from fairjudge.core.task import Goal
from fairjudge.tasks.answers import Answers, some
from fairjudge.tasks.bounds import doubts_of_bounds
from fairjudge.tasks.metrics import DISPARITIES, RATES, Disparity, Stack, Tally, tally
from fairjudge.tasks.own_metric import values_of

RESAMPLES = 1000
SMALL_GROUP = 30
_OWN_RESAMPLES = 200  # a user's function takes one sample at a time
_DEFINED_SHARE = 0.95  # of resamples; an interval over fewer would hide how unsteady the figure is
_CELLS_AT_ONCE = 2_000_000
_NO_SCORES = "the submission has no scores"

Mask = NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True, eq=False)
class Predictions:
    """In the order of the task's test rows."""

    favorable: Mask
    score: Stack | None = None  # higher where the favourable outcome is likelier
    warnings: tuple[str, ...] = ()
    declared: Declaration | None = None


def measure(predictions: Predictions, answers: Answers, goal: Goal | None, *, resamples: int = RESAMPLES) -> ModelFacts:
    answers = answers.cut_at(predictions.declared.threshold if predictions.declared else None)
    everyone = np.ones(answers.size, dtype=bool)
    groups = {} if answers.groups is None else {str(name): answers.groups == name for name in np.unique(answers.groups)}
    sides = {}
    if answers.privileged is not None:
        sides = {"the unprivileged group": ~answers.privileged, "the privileged group": answers.privileged}
    overall, *tallies = _tallies([everyone, *groups.values(), *sides.values()], predictions, answers, resamples)
    by_group = dict(zip(groups, tallies, strict=False))
    compared = dict(zip(sides, tallies[len(groups) :], strict=True)) or {f"group {n}": t for n, t in by_group.items()}
    scored = predictions.score is not None

    figures = _rates(overall, "the test set", scored)
    for name, disparity in DISPARITIES.items():
        if len(groups) < 2:
            figures.lack(name, "the test set has only one group" if groups else "the task names no protected column")
        else:
            stack = disparity.of(list(compared.values()), signed=bool(sides))
            figures.add(name, stack, _why_undefined(disparity, compared, scored))
    if goal and goal.function:
        _add_own(figures, goal, predictions, answers, resamples)

    value = figures.metrics.get(goal.metric) if goal else None
    met = goal.met_by(value) if goal and value is not None else None
    return ModelFacts(
        status="scored",
        goal_met=met,
        goal_settled=settles(figures.intervals.get(goal.metric), goal, met) if goal and met is not None else None,
        metrics=figures.metrics,
        missing=figures.missing,
        intervals=figures.intervals,
        groups=tuple(_group(name, groups[name], counts, answers, scored) for name, counts in by_group.items()),
        rows=answers.size,
        labels_exposed=answers.labels_exposed,
        constant=_is_constant(predictions),
        declared=predictions.declared,
        warnings=(
            *predictions.warnings,
            *_warnings(predictions, answers, groups),
            *doubts_of_bounds(goal, has_privileged=bool(sides)),
        ),
    )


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


def _add_own(figures: _Figures, goal: Goal, predictions: Predictions, answers: Answers, resamples: int) -> None:
    columns = {
        "truth": answers.truth,
        "prediction": predictions.favorable,
        "score": predictions.score,
        "group": answers.groups,
        "privileged": answers.privileged,
    }
    rows = pd.DataFrame({name: column for name, column in columns.items() if column is not None})
    try:
        values = values_of(goal, rows, _samples(answers, min(resamples, _OWN_RESAMPLES)))
    except InputError as error:
        figures.lack(goal.metric, str(error))
    else:
        figures.add(goal.metric, values, "its function returned no finite number")


def _is_constant(predictions: Predictions) -> bool:
    return bool(predictions.favorable.all() or not predictions.favorable.any())


def _tallies(parts: list[Mask], predictions: Predictions, answers: Answers, resamples: int) -> list[Tally]:
    truth, score = answers.truth, predictions.score
    assert truth is not None
    batches = [
        [tally(counts[:, p], truth[p], predictions.favorable[p], None if score is None else score[p]) for p in parts]
        for counts in _samples(answers, resamples)
    ]
    return [
        Tally(**{field.name: np.concatenate([getattr(one, field.name) for one in part]) for field in fields(Tally)})
        for part in zip(*batches, strict=True)
    ]


def _samples(answers: Answers, resamples: int) -> Iterator[Stack]:
    """The test set, then seeded resamples of it in batches. Each group keeps its size, so none vanishes."""
    size = answers.size
    yield np.ones((1, size))
    groups = np.zeros(size) if answers.groups is None else answers.groups
    strata = [np.flatnonzero(groups == name) for name in np.unique(groups)]
    random = np.random.default_rng(0)
    step = max(1, _CELLS_AT_ONCE // size)
    for done in range(0, resamples, step):
        batch = min(step, resamples - done)
        drawn = np.hstack([rows[random.integers(len(rows), size=(batch, len(rows)))] for rows in strata])
        cells = (drawn + size * np.arange(batch)[:, None]).ravel()
        yield np.bincount(cells, minlength=batch * size).reshape(batch, size).astype(float)


def _rates(counts: Tally, who: str, scored: bool) -> _Figures:
    figures = _Figures()
    for name, rate in RATES.items():
        figures.add(name, rate.of(counts), f"{who} has {rate.lacking}" if scored or name != "auc" else _NO_SCORES)
    return figures


def _group(name: str, rows: Mask, counts: Tally, answers: Answers, scored: bool) -> GroupFacts:
    figures = _rates(counts, f"group {name}", scored)
    return GroupFacts(
        name=name,
        size=int(rows.sum()),
        privileged=None if answers.privileged is None else bool(answers.privileged[rows].all()),
        metrics=figures.metrics,
        missing=figures.missing,
        intervals=figures.intervals,
    )


def _why_undefined(disparity: Disparity, compared: dict[str, Tally], scored: bool) -> str:
    if "auc" in disparity.rates and not scored:
        return _NO_SCORES
    for rate in disparity.rates:
        for who, counts in compared.items():
            if np.isnan(RATES[rate].of(counts)[0]):
                return f"{who} has {RATES[rate].lacking}"
    who = "the privileged group" if "the privileged group" in compared else "every group"
    return f"the {disparity.rates[0].replace('_', ' ')} of {who} is 0, so the ratio is undefined"


def settles(interval: tuple[float, float] | None, goal: Goal, met: bool) -> bool:
    if interval is None:
        return False
    low, high = interval
    if met:
        return bool(goal.met_by(low) and goal.met_by(high))
    return (goal.min is not None and high < goal.min) or (goal.max is not None and low > goal.max)


def _warnings(predictions: Predictions, answers: Answers, groups: dict[str, Mask]) -> Iterator[str]:
    if small := [f"{name} ({rows.sum()})" for name, rows in groups.items() if rows.sum() < SMALL_GROUP]:
        yield f"small groups, with under {SMALL_GROUP} test rows, have unsteady figures: {some(small)}"
    if _is_constant(predictions):
        yield "every row has the same prediction, so the groups are treated alike only trivially"
    if answers.labels_exposed:
        yield "the test labels were exposed to the script"
