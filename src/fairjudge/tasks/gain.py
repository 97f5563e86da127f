"""How much nearer its ideal the goal metric is with one set of predictions than with another, on the same rows."""

import numpy as np
import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.task import Goal
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.bootstrap import RowIndices, samples
from fairjudge.tasks.custom_metric import values_of
from fairjudge.tasks.groups import NO_GROUP
from fairjudge.tasks.measure import RESAMPLES, Predictions, metric_rows
from fairjudge.tasks.metrics import DISPARITIES, Disparity, Mask, Stack, tally

_ROW_RESAMPLES = 200
_DEFINED_SHARE = 0.95


def gain_interval(own: Predictions, other: Predictions, answers: Answers, goal: Goal) -> tuple[float, float] | None:
    """Return a paired 95% interval of the gain of `own` over `other`, or None where the metric is undefined."""
    answers = answers.cut_at(own.declared.threshold if own.declared else None)
    if answers.truth is None or answers.groups is None:
        return None
    rows = answers.groups != NO_GROUP
    truth, signed = answers.truth[rows], answers.privileged is not None
    group = pd.factorize(answers.groups[rows])[0] if answers.privileged is None else 1 * answers.privileged[rows]
    if len(np.unique(group)) < 2:
        return None
    if goal.function:
        try:
            values = [_own_metric(one, answers, rows, group, goal) for one in (own, other)]
        except InputError:
            return None
    elif "auc" in (disparity := DISPARITIES[goal.metric]).rates:
        if own.score is None or other.score is None:
            return None
        values = [_of_scores(disparity, group, truth, score[rows], signed) for score in (own.score, other.score)]
    else:
        values = _of_decisions(disparity, group, truth, own.favorable[rows], other.favorable[rows], signed)
    gains = np.array(
        [goal.shortfall(without) - goal.shortfall(with_it) for with_it, without in zip(*values, strict=True)]
    )
    if np.isnan(gains[0]) or np.isfinite(gains).mean() < _DEFINED_SHARE:
        return None
    low, high = np.nanquantile(gains[1:], [0.025, 0.975])
    return float(min(low, gains[0])), float(max(high, gains[0]))


def _of_decisions(
    disparity: Disparity, group: RowIndices, truth: Mask, own: Mask, other: Mask, signed: bool
) -> list[Stack]:
    """The Bayesian bootstrap of the cells of group, label and both decisions.

    Each cell in which the decisions differ gets half a row more. Without that, two changed predictions that happen
    to point the same way would rule out any gain.
    """
    shape = (group.max() + 1, 2, 2, 2)
    size = np.bincount(np.ravel_multi_index((group, truth, own, other), shape), minlength=np.prod(shape))
    groups, truths, *decisions = np.unravel_index(np.arange(len(size)), shape)
    drawn = np.random.default_rng(0).gamma(size + 0.5 * (decisions[0] != decisions[1]), size=(RESAMPLES, len(size)))
    counts, parts = np.vstack([size, drawn]), [groups == number for number in range(shape[0])]
    return [
        disparity.of([tally(counts[:, at], truths[at] == 1, one[at] == 1, None) for at in parts], signed=signed)
        for one in decisions
    ]


def _of_scores(disparity: Disparity, group: RowIndices, truth: Mask, score: Stack, signed: bool) -> Stack:
    """The resamples are seeded, so two calls draw the same rows."""
    parts = [group == number for number in range(group.max() + 1)]
    return np.concatenate(
        [
            disparity.of([tally(counts[:, at], truth[at], truth[at], score[at]) for at in parts], signed=signed)
            for counts in samples(group, np.ones_like(group), _ROW_RESAMPLES)
        ]
    )


def _own_metric(predictions: Predictions, answers: Answers, rows: Mask, group: RowIndices, goal: Goal) -> Stack:
    table = metric_rows(predictions, answers)[rows]
    return values_of(goal, table, samples(group, np.ones_like(group), _ROW_RESAMPLES))
