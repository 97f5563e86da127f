"""Hand out batches, a few ahead of the workers, and find the one item that kills a worker."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_GLANCE = 0.02  # seconds between calls of `meanwhile`


class WorkerDiedError(Exception):
    """The message says how."""


class Pool(Protocol):
    size: int  # how many calls it runs at once
    is_local: bool

    def submit(self, function: Callable[[T], R], argument: T) -> Future[R]: ...

    def death_in(self, error: BaseException) -> str | None:
        """Return how the worker died, if that is what a call's error means."""
        ...

    def close(self) -> None: ...


class Workers:
    """Without a pool, the work is done in this process."""

    def __init__(self, pool: Pool | None = None) -> None:
        self.pool = pool
        self.meanwhile: Callable[[], None] = lambda: None  # called in this thread, between batches and while waiting

    def close(self) -> None:
        if self.pool:
            self.pool.close()

    @contextmanager
    def beside(self, function: Callable[[T], object], argument: T) -> Iterator[None]:
        """Call a function on this machine: during the block if a worker can, and otherwise after it."""
        future = self.pool.submit(function, argument) if self.pool and self.pool.is_local else None
        yield
        if future is None or future.exception():  # an error of its own then comes again, with its traceback
            function(argument)

    def map(
        self,
        function: Callable[[list[T]], list[R]],
        batches: Iterable[list[T]],
        lost: Callable[[T, str], R],
        *,
        at_once: int | None = None,
    ) -> Iterator[list[R]]:
        """Yield results as they come. `lost` gives that of an item which, even alone, twice killed its worker."""
        if self.pool is None:
            results: Iterable[list[R]] = map(function, batches)
        else:
            results = self._pooled(self.pool, function, iter(batches), lost, at_once or 2 * self.pool.size)
        for result in results:
            yield result
            self.meanwhile()

    def _pooled(
        self,
        pool: Pool,
        function: Callable[[list[T]], list[R]],
        batches: Iterator[list[T]],
        lost: Callable[[T, str], R],
        at_once: int,
    ) -> Iterator[list[R]]:
        pending: dict[Future[list[R]], tuple[list[T], bool]] = {}
        again: deque[tuple[list[T], bool]] = deque()  # each with whether it is the last try
        while True:
            batch, last = None, False
            if len(pending) < at_once:
                batch, last = again.popleft() if again else (next(batches, None), False)
            if batch:
                pending[pool.submit(function, batch)] = batch, last
            elif not pending:
                return
            elif not wait(pending, _GLANCE, FIRST_COMPLETED).done:
                self.meanwhile()
            for future in [each for each in pending if each.done()]:
                batch, last = pending.pop(future)
                if not ((error := future.exception()) and (death := pool.death_in(error))):
                    yield future.result()
                elif last:
                    yield [lost(batch[0], death)]
                else:
                    again.extend(([item], len(batch) == 1) for item in batch)
