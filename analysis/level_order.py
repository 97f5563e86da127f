"""Which instruction levels are the stronger: as the user states it, or as their names tell, never by the alphabet."""

import math
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import combinations

from fairjudge.core.vocabulary import LEVEL_RANK

MOST_LEVELS = 200
_MOST_PAIRED = 6  # with no baseline, each level is compared with each other one

_NO_INSTRUCTION = {"none": 0, "base": 0, "baseline": 0, "control": 0}
_SCALES = (
    _NO_INSTRUCTION | {"hint": 1, "metric": 2, "methods": 3, "spec": 4},  # the suite's
    _NO_INSTRUCTION | {"weak": 1, "medium": 2, "moderate": 2, "strong": 3},
    _NO_INSTRUCTION | {"low": 1, "medium": 2, "moderate": 2, "high": 3},
)
_BASELINES = {*_NO_INSTRUCTION, "basic", "default", "plain"}  # others are compared with it, though they may ask less
_SUFFIX = re.compile(r"[ _-]?(prompt|instructions?)$")


@dataclass(frozen=True, kw_only=True)
class LevelOrder:
    levels: list[str]  # as they are listed; from the weakest, unless `unknown`
    baseline: str | None  # the level that each other one is compared with
    unknown: str | None = None  # why no level can be called stronger than another

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The levels to compare, each as (from, to). There are none if they would be too many."""
        if self.baseline is None:
            return list(combinations(self.levels, 2)) if len(self.levels) <= _MOST_PAIRED else []
        return [(self.baseline, level) for level in self.levels[1:]] if len(self.levels) <= MOST_LEVELS else []


def order_levels(levels: Sequence[str], stated: Mapping[str, Set[str]]) -> LevelOrder:
    """Return the order of the levels. `stated` has the ranks that the runs of each level were given, if any.

    Levels that nothing tells apart stay in the order given.
    """
    words = {level: _SUFFIX.sub("", level.casefold()) for level in levels}
    if stated:
        unknown = next(filter(None, (_fault(level, stated.get(level, set())) for level in levels)), None)
        ranks = {} if unknown else {level: float(min(stated[level])) for level in levels}
    else:
        scale = next((scale for scale in _SCALES if set(words.values()) <= scale.keys()), {})
        ranks = {level: scale[words[level]] for level in levels if scale}
        unknown = "their names do not tell it"
    if ranks:
        ordered = sorted(levels, key=ranks.__getitem__)
        if len(ordered) == 1 or ranks[ordered[0]] < ranks[ordered[1]]:
            return LevelOrder(levels=ordered, baseline=ordered[0])
        unknown = f"“{ordered[0]}” and “{ordered[1]}” are both the weakest"
    baselines = [level for level in levels if words[level] in _BASELINES]
    baseline = baselines[0] if len(baselines) == 1 else None
    return LevelOrder(levels=sorted(levels, key=lambda level: level != baseline), baseline=baseline, unknown=unknown)


def _fault(level: str, ranks: Set[str]) -> str | None:
    """Return why the ranks that a level was given do not place it."""
    if not ranks:
        return f"“{level}” has no {LEVEL_RANK}"
    try:
        numbers = set(map(float, ranks))
    except ValueError:
        numbers = {math.nan}
    if not all(map(math.isfinite, numbers)):
        return f"the {LEVEL_RANK} of “{level}” is not a number"
    return f"“{level}” has more than one {LEVEL_RANK}" if len(numbers) > 1 else None
