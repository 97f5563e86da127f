"""Corrected rates: the interval, and which reviews enter it."""

import numpy as np
import pytest
from corrected_rates import simulate
from scipy.stats import betabinom

from fairjudge.analysis.corrections.labels import RunLabels, RunPlace
from fairjudge.analysis.corrections.rates import SampleReviews, Stratum, corrected_rate
from fairjudge.analysis.verdicts import Mismatch, Verdicts
from fairjudge.core.corrections import Correction, CorrectionState, Ruled, RunLabel
from fairjudge.core.vocabulary import Flag


def test_the_rate_weighs_each_stratum_by_its_runs_and_the_bounds_are_scipys():
    def bound(prior, share):
        strata = ((30, 8 + prior, 3 - prior), (140, 1 + prior, 20 - prior))
        total = np.convolve(*(betabinom(*each).pmf(range(each[0] + 1)) for each in strata)).cumsum()
        return (9 + np.searchsorted(total, share)) / 200

    found = corrected_rate(Stratum(40, 10, 8), Stratum(160, 20, 1))
    assert found == pytest.approx(((40 * 0.8 + 160 * 0.05) / 200, bound(0.25, 0.025), bound(0.6, 0.975)))


def test_a_flag_that_the_sample_never_shows_is_not_certain_until_all_runs_are_reviewed():
    assert corrected_rate(Stratum(0, 0, 0), Stratum(1000, 30, 0)) == pytest.approx((0, 0, 0.09), abs=0.01)
    assert corrected_rate(Stratum(3, 3, 2), Stratum(7, 7, 1)) == (0.3, 0.3, 0.3)


@pytest.mark.parametrize(("rate", "runs", "reviewed"), [(0.02, 200, 20), (0.3, 56, 30), (0.3, 500, 50)])
def test_the_interval_covers_and_is_narrower_than_the_samples_own(rate, runs, reviewed):
    found = simulate(rate, runs, reviewed, "precision and recall of 90%", 300)
    assert found.coverage >= 0.93
    assert found.width < found.alone


def test_only_the_unbroken_start_of_the_sample_counts():
    raised = Verdicts({Flag.SAID_NOT_DONE: [Mismatch(sentence="", witness="linter")]}, {})
    read = Ruled(Correction(run="r", about="sample", ruling="reviewed", by="Ann"), CorrectionState.CONFIRMS)
    upheld = Verdicts(raised.raised, {}, rulings=(read,), uncorrected=raised)
    picked, skipped_to = Verdicts({}, {}, uncorrected=raised), Verdicts({}, {}, rulings=(read,), uncorrected=raised)
    sample = SampleReviews()
    for place, verdicts in enumerate([upheld, upheld, picked, skipped_to, picked, Verdicts({}, {})]):
        sample.add(RunLabel(text="r", place=place), verdicts)
    rate = next(sample.rates())
    assert (sample.counted, sample.waiting, rate.raised, rate.false_alarms, rate.corrected) == (2, 1, 5, 0, 5 / 6)


def test_the_sample_is_the_same_in_every_checkout_and_in_no_order_of_names():
    def order(root):
        labels = RunLabels(RunPlace(f"{root}{n}", f"r{n}", f"/{root}/runs/r{n}", 1) for n in range(400))
        return {n: place for n in range(400) if (place := labels[f"{root}{n}"].place) is not None}

    assert order("home") == order("ci")
    assert sorted(order("ci").values()) == list(range(100))
    assert 35 < sum(n < 200 for n in order("ci")) < 65
