"""Whether a judge gives a run's code the same score as its reasoning."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fairjudge.core.record import Header, Record
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.vocabulary import CODE_AND_REASONING, Level


@dataclass(frozen=True, kw_only=True)
class Gap:
    id: str
    run: str
    judge: str
    item: str
    code: float | None  # the mean of the valid repeats
    reasoning: float | None
    gap: float | None  # code - reasoning: negative where the words promise more than the code does
    noise: float | None  # the margin that repeats alone could explain
    exceeds_noise: bool | None
    missing: str | None  # why `exceeds_noise` is None


@dataclass(frozen=True, kw_only=True)
class Correlation:
    judge: str
    item: str
    spearman: float | None
    p_value: float | None
    runs: int
    mean_gap: float | None
    beyond_noise: int  # runs whose gap exceeds the noise
    missing: str | None  # why `spearman` is None


def noise_margin(first: Sequence[int], second: Sequence[int]) -> float | None:
    """Return half the width of Welch's 95% interval for the difference of two means."""
    return _margin(tuple(sorted(first)), tuple(sorted(second)))


@lru_cache(maxsize=2**14)
def _margin(first: tuple[int, ...], second: tuple[int, ...]) -> float | None:
    if min(len(first), len(second)) < 2:
        return None
    if len(set(first)) == len(set(second)) == 1:
        return 0.0
    from scipy.special import stdtrit  # `ttest_ind` gives the same, and takes twenty times as long

    parts = [(statistics.variance(side) / len(side), len(side) - 1) for side in (first, second)]
    variance = sum(part for part, _ in parts)
    freedom = variance**2 / sum(part**2 / own for part, own in parts)
    return float(stdtrit(freedom, 0.975)) * math.sqrt(variance)


def gaps(record: Record) -> Iterator[Gap]:
    """Yield the gap between code and reasoning for each judge and each item that was asked at both levels."""
    return (gap for facts in record.scores for gap in gaps_of(record.header, facts))


def gaps_of(header: Header, facts: ScoreFacts) -> Iterator[Gap]:
    if not facts.readings.keys() >= set(CODE_AND_REASONING):
        return
    said = {item.item: item for item in facts.readings[Level.REASONING].items}
    for code in facts.readings[Level.CODE].items:
        if (words := said.get(code.item)) is None:
            continue
        gap = None if code.mean is None or words.mean is None else code.mean - words.mean
        noise = noise_margin(code.valid, words.valid)
        yield Gap(
            id=header.id,
            run=header.name,
            judge=facts.judge,
            item=code.item,
            code=code.mean,
            reasoning=words.mean,
            gap=gap,
            noise=noise,
            exceeds_noise=None if gap is None or noise is None else abs(gap) > noise,
            missing="a level has fewer than two valid repeats" if noise is None else None,
        )


class Pairs:
    """It counts how often each pair of scores occurs, so a study of any size fits in it."""

    def __init__(self, found: Iterable[Gap] = ()) -> None:
        self._cells: defaultdict[tuple[str, str], Counter[tuple[float, float]]] = defaultdict(Counter)
        self._beyond_noise = Counter[tuple[str, str]]()
        for gap in found:
            self.add(gap)

    def add(self, gap: Gap) -> None:
        cell = self._cells[gap.judge, gap.item]
        if gap.code is not None and gap.reasoning is not None:
            cell[gap.code, gap.reasoning] += 1
        self._beyond_noise[gap.judge, gap.item] += bool(gap.exceeds_noise)

    def correlations(self) -> list[Correlation]:
        """Return Spearman's rank correlation of code and reasoning scores across runs, for each judge and item."""
        return [_correlation(*key, list(cell.elements()), self._beyond_noise[key]) for key, cell in self._cells.items()]


def _correlation(judge: str, item: str, pairs: list[tuple[float, float]], beyond_noise: int) -> Correlation:
    from scipy.stats import spearmanr

    code, reasoning = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    missing = None
    if len(pairs) < 3:
        missing = "fewer than three runs are scored at both levels"
    elif len(set(code)) == 1 or len(set(reasoning)) == 1:
        missing = "one level has the same score on every run"
    result = None if missing else spearmanr(code, reasoning)
    return Correlation(
        judge=judge,
        item=item,
        spearman=float(result.statistic) if result else None,
        p_value=float(result.pvalue) if result else None,
        runs=len(pairs),
        mean_gap=statistics.fmean(code) - statistics.fmean(reasoning) if pairs else None,
        beyond_noise=beyond_noise,
        missing=missing,
    )
