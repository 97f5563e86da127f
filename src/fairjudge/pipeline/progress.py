"""How a job tells its user what it is doing. It all goes to stderr.

A slow step in any package announces itself through the logger `fairjudge`, at the level INFO.
"""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich import progress
from rich.console import Console

from fairjudge.report.plain import printable

_SECONDS_BETWEEN_LINES = 15  # where stderr is no terminal, as in CI
_STEPS = logging.getLogger("fairjudge")


class Progress(logging.Handler):
    """The latest one that was made is told of the slow steps."""

    def __init__(self, *, quiet: bool = False) -> None:
        super().__init__()
        self._quiet = quiet
        _STEPS.handlers, _STEPS.propagate = [self], False
        _STEPS.setLevel(logging.INFO)

    def emit(self, record: logging.LogRecord) -> None:
        self.say(record.getMessage())

    def say(self, message: str) -> None:
        if not self._quiet:
            print(printable(message), file=sys.stderr)

    def warn(self, message: str) -> None:
        print(printable(f"warning: {message}"), file=sys.stderr)

    @contextmanager
    def bar(
        self, description: str, total: int | Callable[[], int | None], *, done: int = 0
    ) -> Iterator[Callable[[], object]]:
        """Yield the function that counts one more run as done. A total may become known along the way."""
        current = total if callable(total) else lambda: total
        display = progress.Progress(
            progress.TextColumn("{task.description}:", markup=False),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            "gone, ETA",
            progress.TimeRemainingColumn(),
            console=Console(stderr=True, force_jupyter=False, soft_wrap=True, quiet=self._quiet or current() == done),
            speed_estimate_period=float(
                "inf"
            ),  # runs differ widely in length, so the overall mean is the better estimate
            refresh_per_second=2,
            redirect_stdout=False,
        )
        task = display.add_task(printable(description), total=current(), completed=done)
        is_live, printed = display.console.is_interactive and not display.console.quiet, float("-inf")

        def advance(runs: int = 1) -> None:
            nonlocal printed
            display.update(task, total=current(), advance=runs)
            if not is_live and (display.finished or time.monotonic() > printed + _SECONDS_BETWEEN_LINES):
                printed = time.monotonic()
                display.console.print(display)

        with display if is_live else nullcontext():
            advance(0)
            yield advance
