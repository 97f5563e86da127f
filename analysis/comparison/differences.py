"""The mean difference between the sides of many pairs, with its interval and its test.

A block is one pair's values on each side. With one value a side, the interval is the paired t test's, and the test of a
rate is McNemar's exact test. With a single block they are Student's two-sample interval and Fisher's exact test.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, reduce
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

Block = tuple[list[float], list[float]]

_SHUFFLES = 4999
_VALUES_AT_ONCE = 1000


def means(blocks: Sequence[Block]) -> tuple[float, float]:
    """Return each side's mean. Both sides of a block have the same weight, Mantel and Haenszel's."""
    weights = [_weight(block) for block in blocks]
    a, b = (fmean([sum(block[side]) / len(block[side]) for block in blocks], weights) for side in (0, 1))
    return a, b


def interval(blocks: Sequence[Block], *, is_rate: bool) -> tuple[float, float] | None:
    """Return the 95% interval of B less A, by least squares with a term for each block.

    For a rate, one pair that differs is added in each direction, as Bonett and Price do: ten equal pairs are no proof
    of equality. There is no interval for one run a side, or for a figure whose differences do not vary.
    """
    if len(blocks) == 1 and len(blocks[0][0]) == len(blocks[0][1]) == 1:
        return None
    padded = [*blocks, *([([0.0], [1.0]), ([1.0], [0.0])] if is_rate else [])]
    change = _change(padded)
    squares = 0.0
    for a, b in padded:
        shifted = [*a, *(value - change for value in b)]
        squares += math.dist(shifted, [fmean(shifted)] * len(shifted)) ** 2
    freedom = sum(len(a) + len(b) - 1 for a, b in padded) - 1
    if (error := math.sqrt(squares / freedom / sum(map(_weight, padded)))) < 1e-12:
        return None
    margin, seen = float(special.stdtrit(freedom, 0.975)) * error, _change(blocks)
    low, high = min(change - margin, seen), max(change + margin, seen)
    return (max(low, -1.0), min(high, 1.0)) if is_rate else (low, high)


def p_lower(blocks: Sequence[Block], *, is_rate: bool) -> float | None:
    """Return the chance that B is as low as this, if the runs of each block were dealt to the sides at random.

    None where no deal would differ from another, so that there is nothing to test. 1 where B is not lower.
    """
    if not (varied := [(a, b) for a, b in blocks if len({*a, *b}) > 1]):
        return None
    if _change(varied) >= 0:
        return 1.0
    return _exact(varied) if is_rate else _shuffled(varied)


def _exact(blocks: Sequence[Block]) -> float:
    """In each block, the number of B's runs that have the higher of the two values is hypergeometric."""
    chances = [_chances(len(a + b), (a + b).count(max(a + b)), len(b)) for a, b in blocks]
    seen = sum(b.count(max(a + b)) for a, b in blocks)
    return min(1.0, float(reduce(np.convolve, chances)[: seen + 1].sum()))


@lru_cache
def _chances(runs: int, higher: int, in_b: int) -> NDArray[np.float64]:
    return np.asarray(stats.hypergeom.pmf(np.arange(in_b + 1), runs, higher, in_b))


def _shuffled(blocks: Sequence[Block]) -> float:
    """The same data always give the same answer."""
    by_shape = defaultdict[tuple[int, int], list[float]](list)
    for a, b in blocks:
        by_shape[len(a), len(b)] += a + b
    seen, totals = sum(sum(b) for _, b in blocks), np.zeros(_SHUFFLES)
    for (in_a, in_b), values in by_shape.items():
        step = (in_a + in_b) * max(1, _VALUES_AT_ONCE // (in_a + in_b))
        for start in range(0, len(values), step):
            part = values[start : start + step]
            totals += _deals(in_a, in_b, len(part) // (in_a + in_b), start) @ np.array(part)
    return (1 + int((totals <= seen + 1e-9).sum())) / (1 + _SHUFFLES)


@lru_cache(maxsize=4)
def _deals(in_a: int, in_b: int, blocks: int, seed: int) -> NDArray[np.bool_]:
    """Return, for each shuffle, which values of so many blocks go to B."""
    to_b = np.broadcast_to(np.arange(in_a + in_b) >= in_a, (_SHUFFLES, blocks, in_a + in_b))
    return np.random.default_rng([in_a, in_b, seed]).permuted(to_b, axis=2).reshape(_SHUFFLES, -1)


def _change(blocks: Sequence[Block]) -> float:
    a, b = means(blocks)
    return b - a


def _weight(block: Block) -> float:
    a, b = len(block[0]), len(block[1])
    return a * b / (a + b)
