"""The statistics, against worked examples and other libraries."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from fairjudge.analysis.estimates import Estimate, mean, ordinal_alpha, rank_correlations, share, spearman
from fairjudge.validation.thresholds import AGREEMENT, CUT, FAILURES, over_pairs, over_runs

NAN = np.nan


def test_alpha_is_that_of_krippendorffs_worked_example():
    """Four observers and twelve units, from "Computing Krippendorff's Alpha-Reliability" (2011)."""
    observers = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, NAN, NAN, NAN],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, NAN, 3],
        [NAN, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, NAN],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, NAN],
    ]
    found = ordinal_alpha(np.array(observers).T[:, None, :], "")
    assert found.value == pytest.approx(0.815, abs=5e-4) and found.n == 11 and found.low < found.value < found.high


@pytest.mark.parametrize(("ratings", "reason"), [([[3, 3], [3, 3]], "do not vary"), ([[1, NAN], [NAN, 2]], "single")])
def test_an_alpha_that_is_undefined_is_missing(ratings, reason):
    found = ordinal_alpha(np.array(ratings, dtype=float)[:, None, :], "single")
    assert found.value is None and reason in found.missing


def test_rank_correlations_equal_scipys_with_ties_and_gaps():
    dice = np.random.default_rng(1)
    samples = dice.integers(1, 5, size=(20, 30, 2)).astype(float)
    samples[dice.random(samples.shape) < 0.1] = NAN
    expected = [stats.spearmanr(*sample.T, nan_policy="omit").statistic for sample in samples]
    assert rank_correlations(samples) == pytest.approx(expected)


def test_the_interval_is_scipys_percentile_bootstrap():
    dice = np.random.default_rng(2)
    first = dice.normal(size=40)
    second = first + dice.normal(size=40)

    def rho(a, b, axis):
        return stats.pearsonr(stats.rankdata(a, axis=axis), stats.rankdata(b, axis=axis), axis=axis).statistic

    theirs = stats.bootstrap((first, second), rho, paired=True, method="percentile", n_resamples=4000, rng=dice)
    ours = spearman(first, second, "")
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.03)
    assert ours == spearman(first, second, "")


def test_a_runs_items_are_resampled_together():
    values = np.random.default_rng(3).normal(size=(20, 1))
    assert mean(np.repeat(values, 10, axis=1), "") == mean(values, "")


def test_agreement_that_rests_on_one_run_reaches_down_to_none():
    found = spearman(np.array([3.0] * 11 + [4.0]), np.arange(12.0), "")
    assert found.value > 0.4 and found.low == 0


@pytest.mark.parametrize(("hits", "total"), [(0, 3), (7, 10), (8, 8)])
def test_a_share_has_wilsons_interval(hits, total):
    found = share(hits, total, "")
    assert (found.low, found.high) == pytest.approx(proportion_confint(hits, total, method="wilson"), abs=1e-12)


@pytest.mark.parametrize(
    ("threshold", "figures", "outcome", "needed"),
    [
        (AGREEMENT, (0.8, 0.6, 0.9, 16), "pass", None),
        (AGREEMENT, (0.3, 0.0, 0.59, 16), "fail", None),
        (AGREEMENT, (0.75, 0.46, 0.9, 16), "inconclusive", 60),  # 16 * (0.29 / 0.15)^2 = 59.8
        (AGREEMENT, (0.5, 0.1, 0.79, 16), "inconclusive", 135),  # 16 * (0.29 / 0.1)^2 = 134.6
        (AGREEMENT, (0.6, 0.3, 0.8, 16), "inconclusive", 2000),
        (AGREEMENT, (1.0, 1.0, 1.0, 4), "inconclusive", 8),
        (FAILURES, (0.02, 0.0, 0.05, 16), "pass", None),
        (FAILURES, (0.4, 0.2, 0.6, 16), "fail", None),
    ],
)
def test_an_interval_against_its_threshold(threshold, figures, outcome, needed):
    check = over_runs(threshold, Estimate(**dict(zip(("value", "low", "high", "n"), figures, strict=True))))
    assert (check.outcome, check.needed) == (outcome, needed)


def test_the_pairs_needed_are_the_fewest_that_would_clear():
    needed = over_pairs(CUT, share(6, 8, "")).needed
    lows = [proportion_confint(0.75 * n, n, method="wilson")[0] for n in (needed - 1, needed)]
    assert lows[0] < CUT.bound <= lows[1]


@pytest.mark.parametrize(
    ("hits", "total", "outcome"), [(3, 3, "not measured"), (2, 3, "inconclusive"), (0, 3, "fail"), (6, 6, "pass")]
)
def test_a_few_pairs_can_fail_a_judge_but_do_not_hold_back_a_perfect_one(hits, total, outcome):
    assert over_pairs(CUT, share(hits, total, "")).outcome == outcome
