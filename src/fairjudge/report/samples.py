"""Count all runs and keep a few, so that a summary takes the same memory for any number of them."""

from collections.abc import Hashable, Iterator
from typing import Generic, TypeVar

from fairjudge.report.plain import NAMES_SHOWN, names

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

_MOST_REASONS = 200  # a reason may hold a run's own path or figures


class TopItems(Generic[T]):
    """The `size` items of lowest rank. Among equals the earliest stay."""

    def __init__(self, size: int) -> None:
        self.total, self._size = 0, size
        self._kept: list[tuple[tuple[float, ...], T]] = []

    def add(self, item: T, *rank: float) -> None:
        self.total += 1
        if len(self._kept) < self._size or rank < self._kept[-1][0]:
            self._kept = sorted([*self._kept, (rank, item)], key=lambda pair: pair[0])[: self._size]

    def __iter__(self) -> Iterator[T]:
        return (item for _, item in self._kept)

    def __bool__(self) -> bool:
        return self.total > 0

    @property
    def rest(self) -> int:
        return self.total - len(self._kept)


class Names(TopItems[str]):
    def __init__(self) -> None:
        super().__init__(NAMES_SHOWN)

    def __str__(self) -> str:
        return names(list(self), self.total)


class Reasons(Generic[K]):
    """The runs to which each reason applies."""

    def __init__(self) -> None:
        self._runs: dict[K, Names] = {}
        self._total = 0

    def add(self, reason: K, run: str) -> None:
        self._total += 1
        if reason not in self._runs and len(self._runs) < _MOST_REASONS:
            self._runs[reason] = Names()
        if reason in self._runs:
            self._runs[reason].add(run)

    def __bool__(self) -> bool:
        return self._total > 0

    def commonest(self, size: int) -> list[tuple[K, Names]]:
        return sorted(self._runs.items(), key=lambda pair: -pair[1].total)[:size]

    def rest(self, size: int) -> int:
        """Return how many cases the commonest reasons leave out."""
        return self._total - sum(runs.total for _, runs in self.commonest(size))
