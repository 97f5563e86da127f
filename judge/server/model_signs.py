"""Know a served model again, whatever it is called: from job to job, and when the server changes within one."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from fairjudge.judge.server.connection import Connection

STATED_SIGNS = ("system_fingerprint", "model")  # the fields of a completion that say what gave it


class ModelWatch:
    """Stops a job whose server comes back with another model, before one of that model's replies is cached.

    A new fingerprint or a lost connection is only a cause to look: one name can have many servers behind it.
    `likeliest_reply` asks the model the preflight's question again.
    """

    def __init__(
        self, connection: Connection, signs: Mapping[str, str], likeliest_reply: Callable[[], str | None]
    ) -> None:
        self._connection, self._reply, self._likeliest_reply = connection, signs.get("reply"), likeliest_reply
        self._fields = [field for field in STATED_SIGNS if field in signs]
        self._seen = {(connection.outages, *(signs[field] for field in self._fields))}
        self._lock = threading.Lock()

    def check(self, response: Mapping[str, Any]) -> None:
        """Raise JudgeError if another model gave this completion."""
        state = (self._connection.outages, *(str(response.get(field)) for field in self._fields))
        if state in self._seen or not self._reply:
            return
        with self._lock:
            if state not in self._seen and self._likeliest_reply() not in (None, self._reply):
                raise self._connection.give_up(
                    f"the model at {self._connection.url} changed during the job. Repeat the command to score every "
                    "run with the model that is there now; the earlier one's replies stay cached."
                )
            self._seen.add(state)
