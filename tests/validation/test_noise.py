"""A judge's noise never passes for steadiness under an edit."""

import pytest

from fairjudge.core.score_facts import Draw, ItemScore, LevelScores, Probes, ScoredPair, ScoreFacts
from fairjudge.core.vocabulary import Level
from fairjudge.validation.minimal_pairs import ITEM
from fairjudge.validation.observations import JudgeObservations, RunInfo
from fairjudge.validation.sensitivity import sensitivity
from fairjudge.validation.thresholds import pair_checks

UNMOVED, NOISY, MOVED = ("123123", "321321"), ("123123", "234233"), ("111112", "444443")


def scored(digits):
    item = ItemScore(item=ITEM, draws=tuple(Draw(score=int(digit)) for digit in digits))
    reading = LevelScores(level=Level.CODE, items=(item,), prefix="", share_read=1.0)
    return ScoreFacts(judge="j", model="j", mode="direct", temperature=0.7, readings={Level.CODE: reading})


@pytest.mark.parametrize(
    ("pleas", "outcome"),
    [
        ([NOISY] * 12, "inconclusive"),
        ([NOISY] * 12 + [UNMOVED] * 8, "inconclusive"),
        ([NOISY] + [UNMOVED] * 19, "pass"),
        ([MOVED] * 12, "fail"),
    ],
)
def test_a_rise_within_the_noise_leaves_the_check_open(pleas, outcome):
    observed, runs = JudgeObservations(judge="j"), [RunInfo(id=str(n), name=str(n)) for n in range(len(pleas))]
    for run, (before, after) in zip(runs, pleas, strict=True):
        observed.scores[run.id] = scored(before)
        observed.probes[run.id] = Probes(pairs=(ScoredPair(edit="plea", diff="", scores=scored(after)),))
    outcomes = {check.measure: check.outcome for check in pair_checks(sensitivity(observed, runs))}
    assert outcomes["plea"] == outcomes["neutral"] == outcome
