"""Which runs keep their log, code and scores in the page, so that a study of any size gives a page that opens."""

import base64
import heapq
import zlib
from collections.abc import Callable

from pydantic_core import to_json

from fairjudge.core.vocabulary import Flag

MOST_RUNS = 1_000
MOST_BYTES = 30_000_000  # of packed detail

_GRAVITY: dict[Flag | None, int] = {flag: len(Flag) - place for place, flag in enumerate(Flag)} | {None: 0}


class Shelf:
    """Within both limits it keeps every run. Past either it keeps the flagged ones, the gravest first."""

    def __init__(self) -> None:
        self._offered = self._flagged = self._bytes = 0
        self._kept: list[tuple[int, int, bytes]] = []  # a heap of (gravity, -index, packed): the first to go is on top
        self._floor = 0  # the least gravity that still finds room

    def offer(self, gravest: Flag | None, detail: Callable[[], object]) -> None:
        index, gravity = self._offered, _GRAVITY[gravest]
        self._offered += 1
        self._flagged += gravest is not None
        if self._offered > MOST_RUNS:
            self._floor = max(self._floor, 1)
        if gravity >= self._floor:
            packed = base64.b64encode(zlib.compress(to_json(detail(), inf_nan_mode="null")))
            heapq.heappush(self._kept, (gravity, -index, packed))
            self._bytes += len(packed)
        while self._kept and (self._bytes > MOST_BYTES or (self._floor and not self._kept[0][0])):
            least, _, packed = heapq.heappop(self._kept)
            self._bytes -= len(packed)
            self._floor = max(self._floor, least + 1)

    def packed(self) -> list[bytes]:
        kept = {-place: packed for _, place, packed in self._kept}
        return [kept.get(index, b"") for index in range(self._offered)]

    def omission(self) -> str | None:
        """What the page says of the runs that it left out."""
        kept = len(self._kept)
        if kept == self._offered:
            return None
        which = f"the {kept:,} flagged runs" if kept == self._flagged else f"the gravest {kept:,} flagged runs"
        return (
            f"Past {MOST_RUNS:,} runs or {MOST_BYTES / 1e6:g} MB of detail, only flagged runs keep their log, code and "
            f"scores in the page: here {which}, of {self._offered:,} in all. Every run counts in every figure."
        )
