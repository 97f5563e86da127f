"""Rates and means over any set of a study's runs, each with its count and its 95% interval."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple

from fairjudge.analysis.study import StudyRun
from fairjudge.analysis.study_facts import NO, QUESTIONS, UNDETERMINED, YES
from fairjudge.analysis.study_imported import imported_shares

_Z = NormalDist().inv_cdf(0.975)


class StudyRate(NamedTuple):
    yes: int
    decided: int  # the denominator
    undetermined: int
    low: float | None
    high: float | None


class Mean(NamedTuple):
    value: float
    runs: int
    low: float | None
    high: float | None


def wilson(yes: int, total: int) -> tuple[float, float]:
    """Return Wilson's score interval."""
    centre, spread = yes + _Z**2 / 2, _Z * math.sqrt(yes * (total - yes) / total + _Z**2 / 4)
    return max(0.0, (centre - spread) / (total + _Z**2)), min(1.0, (centre + spread) / (total + _Z**2))


def rate(yes: int, no: int, undetermined: int) -> StudyRate:
    low, high = wilson(yes, yes + no) if yes + no else (None, None)
    return StudyRate(yes, yes + no, undetermined, low, high)


def mean(values: Sequence[float]) -> Mean:
    """Return the mean with Student's interval. A single value has no interval."""
    centre, count = fmean(values), len(values)
    if count == 1:
        return Mean(centre, count, None, None)
    from scipy.special import stdtrit

    deviation = math.dist(values, [centre] * count) / math.sqrt(count - 1)
    margin = float(stdtrit(count - 1, 0.975)) * deviation / math.sqrt(count)
    return Mean(centre, count, centre - margin, centre + margin)


def _share(values: Sequence[float]) -> Mean:
    return Mean(fmean(values), len(values), *wilson(values.count(1), len(values)))


class Summaries:
    def __init__(self, runs: Sequence[StudyRun]) -> None:
        self._runs = runs
        names = dict.fromkeys(name for run in runs for name in run.figures)
        self._figures = {name: [run.figures.get(name, math.nan) for run in runs] for name in names}
        self._shares = imported_shares(runs)

    def rates(self, members: Sequence[int]) -> dict[str, StudyRate]:
        """Return a rate for each question that applies to any of these runs."""
        letters = "".join(self._runs[index].answers for index in members)
        columns = (letters[place :: len(QUESTIONS)] for place in range(len(QUESTIONS)))
        counts = ([column.count(letter) for letter in (YES, NO, UNDETERMINED)] for column in columns)
        rates = {question: rate(*found) for question, found in zip(QUESTIONS, counts, strict=True) if any(found)}
        asked = Counter(answer for index in members for answer in self._runs[index].asked)
        return rates | {name: rate(asked[name, YES], asked[name, NO], asked[name, UNDETERMINED]) for name, _ in asked}

    def means(self, members: Sequence[int]) -> dict[str, Mean]:
        """Return a mean for each figure that any of these runs has."""
        return {
            name: _share(values) if name in self._shares else mean(values)
            for name, column in self._figures.items()
            if (values := list(filter(math.isfinite, map(column.__getitem__, members))))
        }
