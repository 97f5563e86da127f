"""Each flag's rate once our own errors are allowed for, from the reviewed part of a random sample of runs.

This is prediction-powered inference for a yes-or-no prediction: the sample tells how often a raised flag is true and
how often a clear one is missed, and all the runs tell how many there are of each. benchmarks/corrected_rates.py
measures the intervals.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, takewhile
from typing import TYPE_CHECKING, NamedTuple

from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.corrections import SAMPLE, CorrectionState, RunLabel
from fairjudge.core.vocabulary import Flag

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_TAIL = 0.025
# A lower bound has the prior Beta(a, 1 - a), and an upper one its mirror. Jeffreys' a = 0.5 covers rare flags too
# seldom, and 0, which is Clopper and Pearson's, is wider than the sample's own interval. The bound that faces the
# nearer of 0% and 100% has little room to widen, so it takes the more cautious of these.
_PRIOR, _CAUTIOUS_PRIOR = 0.4, 0.25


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

    In each stratum the reviewed runs are known, and the number of true ones among the rest is beta-binomial. The
    interval is that of their sum. A normal interval would have no width for a flag that the sample never shows.
    """
    runs = raised.runs + clear.runs
    # Where no run of a stratum was reviewed, fairjudge's verdict is the best guess.
    value = raised.runs * (raised.true / raised.reviewed if raised.reviewed else 1)
    value += clear.runs * (clear.true / clear.reviewed if clear.reviewed else 0)
    below, above = (_CAUTIOUS_PRIOR, _PRIOR) if value <= runs / 2 else (_PRIOR, _CAUTIOUS_PRIOR)
    low, high = _quantile(raised, clear, below, _TAIL), _quantile(raised, clear, 1 - above, 1 - _TAIL)
    return value / runs, min(low, value) / runs, max(high, value) / runs


def _quantile(raised: Stratum, clear: Stratum, prior: float, share: float) -> int:
    """Return the least number of true runs whose cumulative probability reaches `share`."""
    first, second = _chances(raised, prior), _chances(clear, prior).cumsum()
    below = first.cumsum()

    def at_most(total: int) -> float:
        start, stop = max(0, total - len(second) + 1), min(total + 1, len(first))
        certain = below[start - 1] if start else 0
        return float(certain + first[start:stop] @ second[total - stop + 1 : total - start + 1][::-1])

    return raised.true + clear.true + bisect_left(range(len(first) + len(second) - 2), share, key=at_most)


def _chances(stratum: Stratum, prior: float) -> "NDArray[np.float64]":
    """Return the probability that the flag holds on 0, 1, 2 and so on of the runs that were not reviewed."""
    import numpy as np  # a job without a reviewed sample does without it

    rest, true = stratum.runs - stratum.reviewed, stratum.true + prior
    k, false = np.arange(rest), stratum.reviewed + 1 - true
    logs = np.append(0, np.log((rest - k) * (k + true) / ((k + 1) * (rest - k - 1 + false))).cumsum())
    chances: NDArray[np.float64] = np.exp(logs - logs.max())
    return chances / float(chances.sum())
