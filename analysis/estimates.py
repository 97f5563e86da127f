"""Figures with 95% intervals. A run is the unit: its repeats and items are resampled together."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import krippendorff
import numpy as np
from numpy.typing import NDArray
from scipy import stats

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], Floats]  # from samples (sample, run, ...) to one value a sample, NaN where undefined

RESAMPLES = 1000
Z95 = float(stats.norm.ppf(0.975))
_CELLS_AT_ONCE = 2_000_000
_FEWEST_RANKED = 3


@dataclass(frozen=True, kw_only=True)
class Estimate:
    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0  # the runs behind it; for a share, what was counted
    missing: str | None = None  # why `value` is None


def absent(reason: str, n: int = 0) -> Estimate:
    return Estimate(value=None, n=n, missing=reason)


def bootstrap(statistic: Statistic, runs: Floats, undefined: str) -> Estimate:
    """Return the statistic of `runs`, a row each, with a percentile interval.

    The same data always give the same one.
    """
    n = len(runs)
    if not n or math.isnan(value := float(statistic(runs[None])[0])):
        return absent(undefined, n)
    if n == 1:
        return Estimate(value=value, n=n)
    picks = np.random.default_rng(0).integers(n, size=(RESAMPLES, n))
    batches = np.array_split(picks, min(RESAMPLES, 1 + RESAMPLES * runs.size // _CELLS_AT_ONCE))
    low, high = np.nanpercentile(np.concatenate([statistic(runs[batch]) for batch in batches]), [2.5, 97.5])
    return Estimate(value=_tidy(value), low=_tidy(low), high=_tidy(high), n=n)


def share(hits: int, total: int, undefined: str) -> Estimate:
    """Return `hits / total` with Wilson's interval, since a bootstrap of 3 in 3 would call it certain."""
    if not total:
        return absent(undefined)
    low, high = stats.binomtest(hits, total).proportion_ci(method="wilson")
    return Estimate(value=hits / total, low=float(low), high=float(high), n=total)


def mean(values: Floats, undefined: str) -> Estimate:
    """Return the mean of all values that are not NaN, with a bootstrap interval over the runs on axis 0."""
    return bootstrap(means, _rows_with(~np.isnan(values), values), undefined)


def spearman(first: Floats, second: Floats, undefined: str) -> Estimate:
    """Return Spearman's rho of two arrays (run, ...), over every place where both have a value.

    `first` is the judge's.
    """
    points = np.stack([first, second], axis=-1)
    known = ~(np.isnan(first) | np.isnan(second))
    runs = _rows_with(known, points)
    if len(runs) < _FEWEST_RANKED:
        return absent(f"only {len(runs)} of the runs have both figures" if len(runs) else undefined, len(runs))
    if np.ptp(first[known]) == 0:
        return absent("the judge's scores do not vary", len(runs))
    return bootstrap(rank_correlations, runs, "what the scores are compared with does not vary")


def ordinal_alpha(ratings: Floats, undefined: str) -> Estimate:
    """Return ordinal agreement: Krippendorff's alpha of (run, unit, rating), with NaN for a rating that is missing."""
    scale = np.unique(ratings[~np.isnan(ratings)])
    counts = (ratings[..., None] == scale).sum(axis=2).astype(float)  # (run, unit, score)
    counts[counts.sum(axis=-1) < 2] = 0
    runs = _rows_with(counts > 0, counts)
    return bootstrap(_alphas, runs, "the scores do not vary" if len(runs) else undefined)


def means(samples: Floats) -> Floats:
    flat = samples.reshape(len(samples), -1)
    return ratio(np.nansum(flat, axis=1), (~np.isnan(flat)).sum(axis=1).astype(float))


def ratio(above: Floats, below: Floats) -> Floats:
    result: Floats = np.divide(above, below, out=np.full(above.shape, np.nan), where=below != 0)
    return result


def rank_correlations(samples: Floats) -> Floats:
    """Return Spearman's rho for each sample of an array (sample, ..., 2)."""
    points = samples.reshape(len(samples), -1, 2)
    points = np.where(np.isnan(points).any(axis=-1, keepdims=True), np.nan, points)
    ranks = stats.rankdata(points, axis=1, nan_policy="omit")
    middle = ((~np.isnan(ranks)).sum(axis=1, keepdims=True) + 1) / 2
    first, second = np.moveaxis(np.nan_to_num(ranks - middle), -1, 0)
    spread, other = (first**2).sum(axis=1), (second**2).sum(axis=1)
    rho = ratio((first * second).sum(axis=1), np.sqrt(spread * other))
    # Scores that stand still while the other side moves show no agreement. To drop those samples would flatter them.
    return np.where((spread == 0) & (other > 0), 0.0, rho)


def _alphas(samples: Floats) -> Floats:
    return np.array(
        [
            krippendorff.alpha(value_counts=counts, level_of_measurement="ordinal")
            if np.count_nonzero(counts.sum(axis=0)) > 1
            else np.nan
            for counts in samples.reshape(len(samples), -1, samples.shape[-1])
        ]
    )


def _rows_with(wanted: NDArray[np.bool_], rows: Floats) -> Floats:
    kept: Floats = rows[wanted.any(axis=tuple(range(1, wanted.ndim)))]
    return kept


def _tidy(value: float) -> float:
    """Round a figure, so that a perfect correlation is 1, and not 0.9999999999999998."""
    return round(float(value), 12)
