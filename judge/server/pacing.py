"""Waiting for a server: for as long as it asks, and with a word to the user when it falls silent."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

import urllib3

from fairjudge.core.errors import JudgeError

SILENCE = 25.0  # seconds of waiting after which the user is told
_LATER_SILENCE = 2  # times as long, once the user knows that the server can be slow
_FIRST_PAUSE, _MOST_PAUSES = 1.0, 7  # where a rate limit names no wait; doubling, these outlast a limit by the minute
_LONGEST_PAUSE = 900  # seconds; a server that asks for more stops the job


class Pacing:
    """Shared by all of a connection's threads."""

    def __init__(self, url: str, closed: threading.Event, warn: Callable[[str], None] | None) -> None:
        self._url, self._closed, self._warn = url, closed, warn
        self._lock = threading.Lock()
        self._waiting = 0  # requests
        self._pauses = 0  # of our own choosing, since the last request that was served
        self._heard = self._busy_since = self._paused_until = 0.0
        if warn:
            threading.Thread(target=self._watch, args=(warn,), daemon=True).start()

    @contextmanager
    def request(self) -> Iterator[None]:
        """Wait out any pause, and count what is sent within as unanswered."""
        while (left := self._paused_until - time.monotonic()) > 0 and not self._closed.is_set():
            if left > _LONGEST_PAUSE:
                raise JudgeError(
                    f"the judge at {self._url} asks for a wait of {left / 60:.0f} minutes. "
                    "Its replies so far are cached: repeat the command then."
                )
            self._closed.wait(left)
        with self._lock:
            if not self._waiting:
                self._busy_since = time.monotonic()
            self._waiting += 1
        try:
            yield
        finally:
            with self._lock:
                self._waiting -= 1

    def note_reply(self, status: int, headers: Mapping[str, str]) -> None:
        """Record a sign of life. A rate limit, or a failure with Retry-After, pauses every request."""
        self._heard = now = time.monotonic()
        if status != 429 and status < 500:
            self._pauses = 0
            return
        with self._lock:
            asked, is_new = retry_after(headers), self._paused_until <= now
            if asked is None and status == 429 and is_new:
                if self._pauses == _MOST_PAUSES:
                    raise JudgeError(
                        f"the judge at {self._url} keeps refusing requests (HTTP 429): check its quota, or lower "
                        "--concurrency. Its replies so far are cached: repeat the command."
                    )
                asked = _FIRST_PAUSE * 2**self._pauses
                self._pauses += 1
            self._paused_until = max(self._paused_until, now + (asked or 0))
        if self._warn and is_new and asked and SILENCE <= asked <= _LONGEST_PAUSE:
            self._warn(f"the judge at {self._url} refuses requests for now; waiting {asked:.0f} s")

    def heard_since(self, moment: float) -> bool:
        return self._heard > moment

    def _watch(self, warn: Callable[[str], None]) -> None:
        """Warn once of each silence."""
        limit, told = SILENCE, None
        while not self._closed.wait(SILENCE / 10):
            since = max(self._heard, self._busy_since)
            if self._waiting and since != told and time.monotonic() - since > limit:
                warn(f"the judge at {self._url} has not answered for {limit:.0f} s: it is slow, or it hangs")
                limit, told = SILENCE * _LATER_SILENCE, since


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Return the seconds that a reply asks us to wait, whether it gives them as a number or as a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (asked := float(headers[name]) * unit) >= 0:
                return asked
    with suppress(KeyError, ValueError, OverflowError, urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().parse_retry_after(headers["retry-after"])
    return None
