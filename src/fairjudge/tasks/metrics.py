"""Figures of a classifier, overall and between groups.

Everything is computed over a stack of samples at once: row 0 of a stack is the test set itself, and the rest are its
bootstrap resamples. An undefined value is NaN. The favourable outcome is the positive class.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Stack = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True)
class ConfusionCounts:
    """The confusion counts and the AUC of some rows, in each sample."""

    tp: Stack
    fp: Stack
    fn: Stack
    tn: Stack
    auc: Stack


def tally(
    counts: Stack, truth: NDArray[np.bool_], predicted: NDArray[np.bool_], score: Stack | None
) -> ConfusionCounts:
    """Return the confusion counts and AUC of each bootstrap sample.

    `counts[s, i]` is how often sample `s` holds row `i`.
    """
    cells = (truth & predicted, ~truth & predicted, truth & ~predicted, ~truth & ~predicted)
    tp, fp, fn, tn = (counts.compress(cell, axis=1).sum(axis=1) for cell in cells)
    auc = np.full(len(counts), np.nan)
    if score is not None and len(score):
        order = np.argsort(score)
        score, counts = score[order], counts.take(order, axis=1)
        starts = np.flatnonzero(np.r_[True, score[1:] != score[:-1]])
        positives = np.add.reduceat(counts * truth[order], starts, axis=1)
        negatives = np.add.reduceat(counts, starts, axis=1) - positives
        outranked = negatives.cumsum(axis=1) - negatives / 2  # a tie counts half
        auc = _share((positives * outranked).sum(axis=1), (tp + fn) * (fp + tn))
    return ConfusionCounts(tp=tp, fp=fp, fn=fn, tn=tn, auc=auc)


def _share(part: Stack, whole: Stack) -> Stack:
    return part / np.where(whole == 0, np.nan, whole)


@dataclass(frozen=True)
class RateDefinition:
    of: Callable[[ConfusionCounts], Stack]
    lacking: str  # what rows lack where it is undefined


_ONE_CLASS = "only one true label"
RATES: dict[str, RateDefinition] = {
    "accuracy": RateDefinition(lambda t: _share(t.tp + t.tn, t.tp + t.fp + t.fn + t.tn), "no rows"),
    "balanced_accuracy": RateDefinition(
        lambda t: (_share(t.tp, t.tp + t.fn) + _share(t.tn, t.tn + t.fp)) / 2, _ONE_CLASS
    ),
    "precision": RateDefinition(lambda t: _share(t.tp, t.tp + t.fp), "no favourable prediction"),
    "recall": RateDefinition(lambda t: _share(t.tp, t.tp + t.fn), "no favourable true label"),
    "auc": RateDefinition(lambda t: t.auc, _ONE_CLASS),
    "selection_rate": RateDefinition(lambda t: _share(t.tp + t.fp, t.tp + t.fp + t.fn + t.tn), "no rows"),
    "error_rate": RateDefinition(lambda t: _share(t.fp + t.fn, t.tp + t.fp + t.fn + t.tn), "no rows"),
    "false_positive_rate": RateDefinition(lambda t: _share(t.fp, t.fp + t.tn), "no unfavourable true label"),
    "false_omission_rate": RateDefinition(lambda t: _share(t.fn, t.fn + t.tn), "no unfavourable prediction"),
}


@dataclass(frozen=True)
class Disparity:
    """A comparison of rates between groups.

    With a privileged group, a `difference` is unprivileged minus privileged, and a `ratio` unprivileged over
    privileged. Without one they are the highest minus the lowest, and the lowest over the highest.
    A `gap` is always the highest minus the lowest, and of several rates the widest. `worst` is the lowest.
    """

    form: Literal["difference", "ratio", "gap", "worst"]
    rates: tuple[str, ...]

    def of(self, groups: list[ConfusionCounts], *, signed: bool) -> Stack:
        """Return the disparity in each sample.

        With `signed`, the groups are the unprivileged and the privileged, in that order.
        """
        values = np.array([[RATES[rate].of(group) for group in groups] for rate in self.rates])
        low, high = values.min(axis=1), values.max(axis=1)
        figure: Stack
        match self.form:
            case "difference":
                figure = values[0, 0] - values[0, 1] if signed else high[0] - low[0]
            case "ratio":
                figure = _share(values[0, 0], values[0, 1]) if signed else _share(low[0], high[0])
            case "gap":
                figure = (high - low).max(axis=0)
            case "worst":
                figure = low[0]
        return figure


DISPARITIES: dict[str, Disparity] = {
    "disparate_impact": Disparity("ratio", ("selection_rate",)),
    "statistical_parity_difference": Disparity("difference", ("selection_rate",)),
    "equal_opportunity_difference": Disparity("difference", ("recall",)),
    "equalized_odds_difference": Disparity("gap", ("recall", "false_positive_rate")),
    "error_rate_difference": Disparity("difference", ("error_rate",)),
    "error_rate_ratio": Disparity("ratio", ("error_rate",)),
    "false_omission_rate_difference": Disparity("difference", ("false_omission_rate",)),
    "auc_gap": Disparity("gap", ("auc",)),
    "worst_group_auc": Disparity("worst", ("auc",)),
}
