"""Which runs keep their log, code and scores in the page, so that a study of any size gives a page that opens."""

import base64
import heapq
import os
import zlib
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from pydantic_core import to_json

from fairjudge.core.vocabulary import Flag

MOST_RUNS = 1_000
MOST_FLAGGED = 5_000
MOST_BYTES = 30_000_000  # of packed detail
MOST_BYTES_OF_ONE = 5_000_000  # so that one huge run does not push out the rest

_SEVERITY: dict[Flag | None, int] = {flag: len(Flag) - place for place, flag in enumerate(Flag)} | {None: 0}


def packed(value: object) -> bytes:
    """Return compressed JSON as one line of base64, which the page unpacks only when it is shown."""
    return base64.b64encode(zlib.compress(to_json(value, inf_nan_mode="null")))


class _Kept(NamedTuple):
    """Ordered so that the first to go is the least: the lightest flag, and among equals the latest run."""

    severity: int
    negated_index: int
    offset: int
    size: int


class DetailBudget:
    """Keeps every run's detail within the limits. Past one, it keeps the flagged runs', the most severe first."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._offered = self._flagged = self._huge = self._bytes = 0
        self._kept: list[_Kept] = []  # a heap
        self._floor = 0  # the least severity that still finds room

    def offer(self, most_severe: Flag | None, detail: Callable[[], object], *, awaits_review: bool = False) -> None:
        """A run of the random sample that `awaits_review` goes before any other."""
        index, severity = self._offered, len(Flag) + 1 if awaits_review else _SEVERITY[most_severe]
        self._offered += 1
        self._flagged += most_severe is not None
        if self._offered > MOST_RUNS:
            self._floor = max(self._floor, 1)
        if severity >= self._floor:
            line = packed(detail())
            if len(line) > MOST_BYTES_OF_ONE:
                self._huge += 1
            else:
                heapq.heappush(self._kept, _Kept(severity, -index, self._spool.seek(0, os.SEEK_END), len(line)))
                self._bytes += self._spool.write(line)
        while self._is_overfull():
            gone = heapq.heappop(self._kept)
            self._bytes -= gone.size
            self._floor = max(self._floor, gone.severity + 1)

    def _is_overfull(self) -> bool:
        holds_unflagged = bool(self._kept) and not self._kept[0].severity
        return self._bytes > MOST_BYTES or len(self._kept) > MOST_FLAGGED or (self._floor > 0 and holds_unflagged)

    def indices(self) -> list[int]:
        """Return the indices of the runs that are kept, in the order of `packed`."""
        return [-kept.negated_index for kept in self._kept]

    def packed(self) -> Iterator[bytes]:
        for kept in self._kept:
            self._spool.seek(kept.offset)
            yield self._spool.read(kept.size)

    def omission(self) -> str | None:
        """Return what the page says of the runs that it left out, or None if it holds all."""
        kept = len(self._kept)
        if kept == self._offered:
            return None
        rules = [
            self._floor > 0
            and f"Past {MOST_RUNS:,} runs or {MOST_BYTES / 1e6:g} MB, only flagged and sampled runs keep their detail.",
            self._floor > 1
            and f"Of the {self._flagged:,} flagged runs the most severe stay, up to {MOST_FLAGGED:,} or that size.",
            self._huge > 0 and f"A run with over {MOST_BYTES_OF_ONE / 1e6:g} MB of its own is left out.",
        ]
        held = f"This page holds the log, code and scores of {kept:,} of its {self._offered:,} runs."
        return " ".join([held, *(rule for rule in rules if rule), "Every run counts in every figure."])
