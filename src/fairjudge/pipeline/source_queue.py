"""Queue a job's sources on disk, finding them a little ahead of their use."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from fairjudge.readers import Source
from fairjudge.store import cannot_write

_FIRST = 500
_AHEAD = 8  # found for each one that is used, so that the total is known when an eighth of the work is done
_IN_MEMORY = 2**20


class SourceQueue:
    """Work starts at once, and a million sources take no more memory than a thousand. `len` finds them all."""

    def __init__(self, search: Iterable[Source]) -> None:
        self._search, self._found = iter(search), 0
        self._spool = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self.total: int | None = None  # until the search has ended
        self.runs = 0  # at least, in those found so far
        self._find(_FIRST)

    def __bool__(self) -> bool:
        return self._found > 0

    def __len__(self) -> int:
        while self.total is None:
            self._find(_FIRST)
        return self.total

    def __iter__(self) -> Iterator[Source]:
        used = place = 0
        while used < self._found:
            self._find(_AHEAD)
            self._spool.seek(place)
            source = pickle.load(self._spool)
            used, place = used + 1, self._spool.tell()
            yield source

    def _find(self, count: int) -> None:
        if self.total is not None:
            return
        more = list(islice(self._search, count))
        try:
            self._spool.seek(0, os.SEEK_END)
            self._spool.writelines(map(pickle.dumps, more))
            self._spool.flush()
        except OSError as error:
            raise cannot_write(Path(tempfile.gettempdir()), error) from error
        self._found += len(more)
        self.runs += sum(map(least_runs, more))
        if len(more) < count:
            self.total = self._found


def least_runs(source: Source) -> int:
    return source.part.rows if source.part else 1
