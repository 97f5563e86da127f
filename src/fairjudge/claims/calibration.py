"""Turn a judge's log-odds into a probability that can be trusted. Small judges say Yes far too readily."""

import hashlib
import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean, pvariance
from typing import Any

import yaml

from fairjudge.claims.asking import NO_ANSWER, ask_about, odds_in, template
from fairjudge.core.vocabulary import Kind
from fairjudge.judge.interface import Identity, Judge

# Of the pairs of a Yes and a No anchor, the share that a judge must put in the right order,
_LEAST_AUC = 0.9
# and how far apart its log-odds for the two must be, since a judge that is merely lucky gives them all much the same.
_LEAST_DISTANCE = 1.0
# Real passages are harder than the anchors, so the anchors' own means are taken as no surer than this.
_ANCHOR_LOG_ODDS = 3.0
# The same share, for a judge that was fitted on hard passages.
_LEAST_FITTED_AUC = 0.75
_UNANSWERED = f"it {NO_ANSWER} on an example passage"


@dataclass(frozen=True, kw_only=True)
class Calibration:
    slope: float
    intercept: float

    def probability(self, raw: float) -> float:
        return (1 + math.tanh((self.slope * raw + self.intercept) / 2)) / 2


def prompt_version() -> str:
    return hashlib.sha256(template().source.encode()).hexdigest()[:12]


@cache
def _data(name: str) -> Any:
    return yaml.safe_load(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def auc(yes: Sequence[float], no: Sequence[float]) -> float:
    return fmean((a > b) + (a == b) / 2 for a in yes for b in no)


def from_anchors(judge: Judge) -> Calibration | str:
    scores: dict[bool, list[float]] = {True: [], False: []}
    for anchor in _data("anchors.yaml"):
        (answer,) = ask_about(judge, anchor["passage"], [Kind(anchor["kind"])])
        if (raw := odds_in(answer)) is None:
            return _UNANSWERED if answer.samples[0].error else "it gives no probabilities for Yes and No"
        scores[anchor["answer"]].append(raw)
    yes, no = scores[True], scores[False]
    distance = fmean(yes) - fmean(no)
    if auc(yes, no) < _LEAST_AUC or distance < _LEAST_DISTANCE:
        return "it cannot tell plain examples of a mitigation from their look-alikes"
    # Linear discriminant: two bell curves of one width.
    variance = (pvariance(yes) + pvariance(no)) / 2
    slope = min(distance / max(variance, 1e-6), 2 * _ANCHOR_LOG_ODDS / distance)
    return Calibration(slope=slope, intercept=-slope * (fmean(yes) + fmean(no)) / 2)


_ANCHORED: dict[Identity, Calibration | str] = {}
_ANCHORING = threading.Lock()  # or every run in flight would ask about the anchors


def calibration(judge: Judge) -> Calibration | str:
    """The judge's calibration, or why it cannot have one."""
    identity = judge.identity
    fitted = _data("calibration.yaml").get(identity.model)
    if fitted and fitted["prompt"] == prompt_version():
        if fitted["auc"] < _LEAST_FITTED_AUC:  # its probabilities would never be sure enough to change a verdict
            return f"it was measured to read such passages little better than chance (AUC {fitted['auc']})"
        return Calibration(slope=fitted["slope"], intercept=fitted["intercept"])
    with _ANCHORING:
        found = _ANCHORED.get(identity) or from_anchors(judge)
        if found != _UNANSWERED:  # one failed request must not decide a whole job
            _ANCHORED[identity] = found
    return found
