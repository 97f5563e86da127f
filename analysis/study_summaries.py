"""Rates and means over any set of a study's runs, each with its count and its 95% interval."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairjudge.analysis.study import StudyRun
from fairjudge.analysis.study_facts import NO, QUESTIONS, UNDETERMINED, YES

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


def mean(values: NDArray[np.float64]) -> Mean:
    """Return the mean with Student's interval. A single value has no interval."""
    centre, count = float(values.mean()), len(values)
    if count == 1:
        return Mean(centre, count, None, None)
    from scipy.special import stdtrit

    margin = float(stdtrit(count - 1, 0.975) * values.std(ddof=1)) / math.sqrt(count)
    return Mean(centre, count, centre - margin, centre + margin)


class Summaries:
    def __init__(self, runs: Sequence[StudyRun]) -> None:
        letters = np.frombuffer("".join(run.answers for run in runs).encode(), dtype=np.uint8)
        self._answers = letters.reshape(len(runs), len(QUESTIONS))
        names = dict.fromkeys(name for run in runs for name in run.figures)
        self._figures = {name: np.full(len(runs), np.nan) for name in names}
        for index, run in enumerate(runs):
            for name in run.figures:
                self._figures[name][index] = run.figures[name]

    def rates(self, members: Sequence[int]) -> dict[str, StudyRate]:
        """Return a rate for each question that applies to any of these runs."""
        chosen = self._answers[np.array(members, dtype=int)]
        counts = zip(*((chosen == ord(letter)).sum(axis=0).tolist() for letter in (YES, NO, UNDETERMINED)), strict=True)
        return {question: rate(*found) for question, found in zip(QUESTIONS, counts, strict=True) if any(found)}

    def means(self, members: Sequence[int]) -> dict[str, Mean]:
        """Return a mean for each figure that any of these runs has."""
        rows = np.array(members, dtype=int)
        known = {name: column[rows][np.isfinite(column[rows])] for name, column in self._figures.items()}
        return {name: mean(values) for name, values in known.items() if len(values)}
