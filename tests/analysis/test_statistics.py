import pytest
from hypothesis import given
from hypothesis import strategies as st
from records import record, scores
from scipy import stats

from fairjudge.analysis.agreement import Pairs, gaps, noise_margin
from fairjudge.analysis.consistency import coefficient_of_variation, consistency
from fairjudge.core.score_facts import Draw, ItemScore, LevelScores

repeats = st.lists(st.integers(1, 4), min_size=2, max_size=8)


@given(repeats)
def test_cv_equals_scipys(values):
    assert coefficient_of_variation(values) == pytest.approx(stats.variation(values, ddof=1))


def test_cv_is_the_mean_over_runs_with_two_valid_repeats():
    (row,) = consistency([scores(code=[1, 3, None]), scores(code=[4, 4, 4]), scores(code=[3, None, None])])
    assert row.cv == pytest.approx((2**0.5 / 2 + 0) / 2)
    assert (row.mean, row.runs, row.failures, row.samples) == (3, 2, 3, 9)


def test_failures_leave_the_mean_alone_and_are_never_zero():
    clean, holed, empty = (consistency([scores(code=v)])[0] for v in ([2, 4], [2, None, 4], [None, None]))
    assert (holed.mean, holed.cv, holed.failures) == (clean.mean, clean.cv, 1)
    assert (empty.mean, empty.cv, empty.missing) == (None, None, "no run has two valid repeats")


def test_noise_is_welchs_margin():
    first, second = [1, 2, 2, 4, 3], [1, 1, 2]
    interval = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert noise_margin(first, second) == pytest.approx((interval.high - interval.low) / 2)


@pytest.mark.parametrize(
    ("code", "reasoning", "gap", "exceeds"),
    [
        ([3] * 5, [1] * 5, 2, True),
        ([3] * 5, [3] * 5, 0, False),
        ([1, 4, 1, 4], [4, 2, 4, 2], -0.5, False),
        ([3], [1, 1], 2, None),
        ([None, None], [1, 1], None, None),
    ],
)
def test_the_gap_is_code_minus_reasoning(code, reasoning, gap, exceeds):
    (found,) = gaps(record(scores=(scores(code=code, reasoning=reasoning),)))
    assert (found.gap, found.exceeds_noise) == (gap, exceeds)


def test_rank_correlation_across_runs():
    def correlate(pairs):
        (row,) = Pairs(
            g for c, r in pairs for g in gaps(record(scores=(scores(code=[c], reasoning=[r]),)))
        ).correlations()
        return row

    assert correlate([(1, 1), (2, 3), (3, 2), (4, 4)]).spearman == pytest.approx(1 - 6 * 2 / (4 * 15))
    flat = correlate([(1, 4), (2, 4), (3, 4)])
    assert flat.spearman is None and "same score" in flat.missing


def test_the_total_is_weighted_and_needs_every_weighted_item():
    def total(*pairs):
        items = tuple(ItemScore(item="i", weight=weight, draws=(Draw(score=score),)) for weight, score in pairs)
        return LevelScores(level="code", items=items).total

    assert total((3, 4), (1, 2), (0, None)) == 3.5
    assert total((3, 4), (1, None)) is None
