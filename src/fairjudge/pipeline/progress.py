"""How a job tells its user what it is doing. It all goes to stderr."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from fairjudge.core.record import Record
from fairjudge.report.plain import printable
from fairjudge.report.preview import preview

_COUNTED = "{desc}: {n}/{total} |{bar:20}| {elapsed} gone, ETA {remaining}"
_UNCOUNTED = "{desc}: {n}, still finding more | {elapsed} gone"


class Progress:
    def __init__(self, *, quiet: bool = False) -> None:
        self._quiet = quiet

    def say(self, message: str) -> None:
        if not self._quiet:
            tqdm.write(printable(message), file=sys.stderr)

    def warn(self, message: str) -> None:
        tqdm.write(printable(f"warning: {message}"), file=sys.stderr)

    def findings(self, records: Iterable[Record], *, so_far: bool) -> None:
        for line in preview(records, so_far=so_far):
            self.say(line)

    @contextmanager
    def bar(
        self, description: str, total: int | Callable[[], int | None], *, done: int = 0
    ) -> Iterator[Callable[[], object]]:
        """Yields the function that counts one more run as done. A total may become known along the way."""
        current = total if callable(total) else lambda: total
        with tqdm(
            desc=description,
            total=current(),
            initial=done,
            disable=self._quiet or current() == done,
            smoothing=0,  # runs differ widely in length, so the overall mean is the better estimate
            mininterval=0.2 if sys.stderr.isatty() else 15,
            bar_format=_UNCOUNTED if current() is None else _COUNTED,
        ) as bar:

            def advance() -> None:
                if bar.total is None and current() is not None:
                    bar.total, bar.bar_format = current(), _COUNTED
                bar.update()

            yield advance
