"""Each flag's rate once our own errors are allowed for, from the reviewed part of a random sample of runs.

This is prediction-powered inference for a yes-or-no prediction: the sample tells how often a raised flag is true and
how often a clear one is missed, and all the runs tell how many there are of each. benchmarks/corrected_rates.py
measures the intervals.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, takewhile
from statistics import NormalDist
from typing import NamedTuple

from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.corrections import SAMPLE, CorrectionState, RunLabel
from fairjudge.core.vocabulary import Flag

_Z = NormalDist().inv_cdf(0.975)
# The 5% points of a Poisson mean, given 1, 2 and 3 events. Wilson's bound lies too close to so few (Brown, Cai and
# DasGupta, 2001), and a rare flag has no more.
_FEW_EVENTS = {1: 0.0513, 2: 0.3554, 3: 0.8177}


class Stratum(NamedTuple):
    """The runs on which fairjudge raised a flag, or those that it cleared."""

    runs: int
    reviewed: int
    true: int  # reviewed runs on which the flag holds


@dataclass(frozen=True, kw_only=True)
class CorrectedRate:
    flag: str
    decided: int  # the runs that fairjudge decided: the denominator of both rates
    raised: int  # before any correction
    raw: float | None
    reviewed: int
    false_alarms: int
    missed: int
    corrected: float | None = None
    low: float | None = None
    high: float | None = None
    missing: str | None = None  # why `corrected` is None


class SampleReviews:
    """Counts the flags of all runs, and keeps the decisions on those of the random sample."""

    def __init__(self) -> None:
        self._runs = Counter[tuple[Flag, bool]]()
        self._reviewed: dict[int, dict[Flag, tuple[bool, bool]]] = {}  # by place: whether raised, and whether true

    def add(self, label: RunLabel | None, verdicts: Verdicts) -> None:
        plain = verdicts.uncorrected or verdicts
        found = {flag: flag in plain.raised for flag in Flag if flag not in plain.undetermined}
        self._runs.update(found.items())
        if label and label.place is not None and is_reviewed(verdicts):
            disputed = {each.correction.about for each in verdicts.rulings if each.state is CorrectionState.DISPUTED}
            known = found.keys() - disputed - verdicts.undetermined.keys()
            self._reviewed[label.place] = {flag: (found[flag], flag in verdicts.raised) for flag in known}

    @property
    def counted(self) -> int:
        """The runs from the sample's start to its first gap. One that is picked from further on is no random draw."""
        return sum(1 for _ in takewhile(self._reviewed.__contains__, count()))

    @property
    def waiting(self) -> int:
        """The reviewed runs behind that gap."""
        return len(self._reviewed) - self.counted

    def rates(self) -> Iterator[CorrectedRate]:
        sample = [self._reviewed[place] for place in range(self.counted)]
        for flag in Flag:
            seen = Counter(run[flag] for run in sample if flag in run)
            raised, clear = (
                Stratum(self._runs[flag, found], seen[found, True] + seen[found, False], seen[found, True])
                for found in (True, False)
            )
            decided, reviewed = raised.runs + clear.runs, raised.reviewed + clear.reviewed
            value, low, high = corrected_rate(raised, clear) if reviewed else (None, None, None)
            why = "no reviewed run of the random sample bears on it" if decided else "it was decided for no run"
            yield CorrectedRate(
                flag=flag.value,
                decided=decided,
                raised=raised.runs,
                raw=raised.runs / decided if decided else None,
                reviewed=reviewed,
                false_alarms=raised.reviewed - raised.true,
                missed=clear.true,
                corrected=value,
                low=low,
                high=high,
                missing=None if reviewed else why,
            )


def is_reviewed(verdicts: Verdicts) -> bool:
    """Return whether a reviewer has read the run, as it now is, for the sample. That settles every decided flag."""
    return any(each.correction.about == SAMPLE and each.state is CorrectionState.CONFIRMS for each in verdicts.rulings)


def corrected_rate(raised: Stratum, clear: Stratum) -> tuple[float, float, float]:
    """Return the share of the runs on which a flag truly holds, and its 95% interval.

    The two strata's errors add in squares on each side (Zou and Donner's MOVER), so a lopsided interval stays so.
    """
    parts = [_true_runs(raised, unseen=1), _true_runs(clear, unseen=0)]
    value, runs = sum(part[0] for part in parts), raised.runs + clear.runs
    below, above = (math.hypot(*(part[side] - part[0] for part in parts)) for side in (1, 2))
    return value / runs, max(0.0, value - below) / runs, min(runs, value + above) / runs


def _true_runs(stratum: Stratum, *, unseen: int) -> tuple[float, float, float]:
    """Return on how many of a stratum's runs the flag holds, with bounds. With none reviewed, `unseen` of them."""
    runs, reviewed, true = stratum
    if not reviewed:
        return unseen * runs, 0, runs
    if reviewed == runs:
        return true, true, true
    size = reviewed * (runs - 1) / (runs - reviewed)  # drawn without replacement, a sample is worth this many
    low, high = _lower_bound(true, reviewed, size), 1 - _lower_bound(reviewed - true, reviewed, size)
    value = runs * true / reviewed
    # Runs come whole, and those that were reviewed are certain.
    return value, max(true, math.floor(runs * low + 0.5)), min(runs - reviewed + true, math.ceil(runs * high - 0.5))


def _lower_bound(events: int, trials: int, size: float) -> float:
    hits = size * events / trials
    wilson = (hits + _Z**2 / 2 - _Z * math.sqrt(hits * (size - hits) / size + _Z**2 / 4)) / (size + _Z**2)
    return min(wilson, _FEW_EVENTS.get(events, trials) / trials)
