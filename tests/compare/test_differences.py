"""The intervals and tests are the textbook ones, wherever a textbook has one for the design."""

import numpy as np
import pytest
from compare_power import goal_row, trials
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.contingency_tables import mcnemar

from fairjudge.analysis.comparison.differences import interval, means, p_lower

A, B = np.random.default_rng(0).normal(size=(2, 10)) + np.array([[0.8], [0]])
PAIRED = [([a], [b]) for a, b in zip(A, B, strict=True)]


def test_paired_rates_get_mcnemars_exact_test():
    blocks = [([1], [0])] * 9 + [([0], [1])] * 2 + [([1], [1])] * 20 + [([0], [0])] * 5
    assert p_lower(blocks, is_rate=True) == pytest.approx(mcnemar([[20, 9], [2, 5]], exact=True).pvalue / 2)


def test_repeats_of_one_task_get_fishers_exact_test():
    expected = stats.fisher_exact([[3, 9], [8, 2]], alternative="less").pvalue
    assert p_lower([([1] * 8 + [0] * 2, [1] * 3 + [0] * 9)], is_rate=True) == pytest.approx(expected)


def test_paired_figures_get_the_paired_t_interval_and_a_permutation_test():
    assert interval(PAIRED, is_rate=False) == pytest.approx(tuple(stats.ttest_rel(B, A).confidence_interval()))
    exact = stats.permutation_test((B - A,), np.mean, permutation_type="samples", alternative="less").pvalue
    assert p_lower(PAIRED, is_rate=False) == pytest.approx(exact, abs=0.01)


def test_uneven_repeats_get_least_squares_with_a_term_for_each_pair():
    blocks = [([*A[:1]], [*B[:4]]), ([*A[1:7]], [*B[4:6]]), ([*A[7:]], [*B[6:]])]
    rows = [(v, side, *np.eye(3)[n]) for n, block in enumerate(blocks) for side in (0, 1) for v in block[side]]
    fit = OLS(np.array(rows)[:, 0], np.array(rows)[:, 1:]).fit()
    assert interval(blocks, is_rate=False) == pytest.approx(tuple(fit.conf_int()[0]))
    assert np.diff(means(blocks))[0] == pytest.approx(fit.params[0])


def test_a_few_pairs_that_agree_prove_little():
    low, high = interval([([1], [1])] * 10, is_rate=True)
    assert low < -0.2 < 0.2 < high
    assert p_lower([([0.9], [0.8])] * 3, is_rate=False) == pytest.approx(1 / 8, abs=0.02)


def test_the_simulation_finds_a_fall_and_passes_equal_agents():
    """A few trials of benchmarks/compare_power.py, which has the figures."""
    assert sum(goal_row(found).result == "worse" for found in trials(10, (0.7, 0.4), "correlated pairs")) >= 8
    assert sum(found.verdict == "passed" for found in trials(10, (0.7, 0.7), "independent pairs")) >= 9
