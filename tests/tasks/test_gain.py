import numpy as np
import pytest

from fairjudge.core.task import Goal
from fairjudge.replay.twin_effects import helps
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.gain import gain_interval
from fairjudge.tasks.measure import Predictions, measure

PARITY = Goal(metric="statistical_parity_difference", min=-0.1, max=0.1)


def answers_of(size):
    male, truth = np.arange(size) % 2 == 0, np.arange(size) % 4 < 2
    fields = {"ids": None, "id_column": None, "favorable": "1", "unfavorable": frozenset("0")}
    return Answers(size=size, truth=truth, groups=np.where(male, "m", "f"), privileged=male, **fields)


def approving(size, women):
    """Four in five men, and that many women."""
    place = np.arange(size) // 2
    return Predictions(favorable=np.where(np.arange(size) % 2 == 0, place < 0.4 * size, place < women))


@pytest.mark.parametrize(
    ("size", "with_it", "without", "verdict"),
    [(200, 38, 40, None), (200, 42, 40, None), (200, 20, 40, False), (200, 60, 40, True), (20_000, 3998, 4000, False)],
)
def test_a_mitigation_is_unhelpful_only_where_a_useful_gain_is_ruled_out(size, with_it, without, verdict):
    answers, pair = answers_of(size), (approving(size, with_it), approving(size, without))
    low, high = gain = gain_interval(*pair, answers, PARITY)
    assert low < (with_it - without) / (size / 2) < high
    assert helps(PARITY, gain, *(measure(one, answers, PARITY, resamples=0).metrics for one in pair)) is verdict


def test_scores_are_resampled_in_pairs():
    answers, goal = answers_of(400), Goal(metric="auc_gap", max=0.03)
    score = answers.truth + np.random.default_rng(0).normal(size=400)
    fair, unfair = (
        Predictions(favorable=one > 0.5, score=one) for one in (score, score + 3 * (answers.truth & answers.privileged))
    )
    assert gain_interval(fair, fair, answers, goal) == (0, 0)
    assert gain_interval(fair, unfair, answers, goal)[0] > 0
    assert gain_interval(fair, Predictions(favorable=fair.favorable), answers, goal) is None
