"""How much a judge's scores vary between repeats. A steady judge need not be a right one."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fairjudge.core.score_facts import ScoreFacts

_Key = tuple[str, str, str, str, float]  # judge, level, item, mode, temperature


@dataclass(frozen=True, kw_only=True)
class Consistency:
    judge: str
    level: str
    item: str
    cv: float | None  # mean over `runs` of sd / mean
    mean: float | None  # mean of the run means, over runs with any valid repeat
    sd: float | None  # mean over `runs` of the sd between repeats
    runs: int  # runs with two valid repeats or more
    failures: int  # repeats that gave no score
    mode: str
    temperature: float
    samples: int  # all repeats, failed ones too
    missing: str | None  # why `cv` is None


def coefficient_of_variation(scores: Sequence[int]) -> float | None:
    """Return sd / mean, with n - 1 in the sd. It is 0 for a judge that repeats itself."""
    if len(scores) < 2 or not any(scores):
        return None
    return _sd(tuple(sorted(scores))) / statistics.fmean(scores)


@lru_cache(maxsize=4096)  # it is exact, and so slow
def _sd(scores: tuple[int, ...]) -> float:
    return statistics.stdev(scores)


class RepeatCounts:
    """It counts how often each set of repeats occurs, so a study of any size fits in it."""

    def __init__(self) -> None:
        self._cells: defaultdict[_Key, Counter[tuple[int, ...]]] = defaultdict(Counter)
        self._drawn = Counter[_Key]()

    def add(self, facts: ScoreFacts) -> None:
        for level, reading in facts.readings.items():
            for item in (item for item in reading.items if not item.lacks_log):
                key = (facts.judge, level.value, item.item, facts.mode, facts.temperature)
                self._cells[key][tuple(sorted(item.valid))] += 1
                self._drawn[key] += len(item.draws)

    def rows(self) -> list[Consistency]:
        """Return a row of consistency figures for each judge, level and item."""
        return [self._row(key) for key in sorted(self._cells, key=lambda key: key[:2])]

    def _row(self, key: _Key) -> Consistency:
        (judge, level, item, mode, temperature), runs = key, self._cells[key]
        repeated = sum(count for valid, count in runs.items() if len(valid) >= 2)
        cv = _mean(runs, coefficient_of_variation)
        why = "every score is 0" if repeated else "no run has two valid repeats"
        return Consistency(
            judge=judge,
            level=level,
            item=item,
            cv=cv,
            mean=_mean(runs, lambda valid: statistics.fmean(valid) if valid else None),
            sd=_mean(runs, lambda valid: _sd(valid) if len(valid) >= 2 else None),
            runs=repeated,
            failures=self._drawn[key] - sum(len(valid) * count for valid, count in runs.items()),
            mode=mode,
            temperature=temperature,
            samples=self._drawn[key],
            missing=why if cv is None else None,
        )


def consistency(scored: Iterable[ScoreFacts]) -> list[Consistency]:
    repeats = RepeatCounts()
    for facts in scored:
        repeats.add(facts)
    return repeats.rows()


def _mean(runs: Counter[tuple[int, ...]], figure: Callable[[tuple[int, ...]], float | None]) -> float | None:
    """Return the mean of a figure over the runs that have it."""
    known = [(value, count) for valid, count in runs.items() if (value := figure(valid)) is not None]
    return statistics.fmean([value for value, _ in known], [count for _, count in known]) if known else None
