"""HTTP to one server. It tells a request that failed from a server that is down."""

import base64
import json
import os
import random
import re
import threading
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote, urlsplit

import urllib3

from fairjudge.core.errors import InputError, JudgeError
from fairjudge.judge.replies import TRANSIENT, Failure
from fairjudge.judge.server.pacing import Pacing, retry_after
from fairjudge.judge.server.transport import Response, open_transport

RETRIES = 3
PATIENCE = 30.0  # seconds that a server may take to come back
_FIRST_WAIT = 0.5  # seconds before a retry, doubling, unless Retry-After asks for another
_LONGEST_WAIT = 60  # for one request; `Pacing` keeps the longer pauses that hold for all
_SIGNS_OF_LIFE = 12  # tries: a server that fails every other request must not pass for dead in a long job
_OVERFLOW = re.compile(
    r"maximum (context|model) length|exceed_context_size_error|context_length_exceeded"
    r"|exceed\w* (\S+ ){0,3}context (length|window|size)|(prompt|input) (is )?too long",
    re.IGNORECASE,
)
_TRY_AGAIN = (408, 409, 429)


class Connection:
    """Safe for several threads. `url` and every message are free of credentials."""

    def __init__(self, url: str, key_variable: str, warn: Callable[[str], None] | None = None) -> None:
        try:
            parts = urlsplit(url)
            if not parts.hostname or parts.port == 0:
                raise ValueError("it names no host and port")
        except ValueError as error:
            raise InputError("the judge's URL cannot be read; it should look like http://localhost:8000/v1") from error
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
        self.root = self.url.removesuffix("/v1")  # of /tokenize and /metrics
        self.timeout = 600.0
        self.outages = 0  # rises whenever a request finds the server gone or not ready
        self._key_variable = key_variable
        self._down: str | None = None
        self._closed = threading.Event()
        key = os.environ.get(key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{key_variable} holds characters that cannot be in an API key")
        password = unquote(parts.password or "")
        self._secrets = [secret for secret in (key, password) if secret]
        headers = {"Authorization": f"Bearer {key or 'none'}", "Content-Type": "application/json"}
        if parts.username:
            login = base64.b64encode(f"{unquote(parts.username)}:{password}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
            self._secrets.append(login)
        self._query = f"?{parts.query}" if parts.query else ""
        try:
            self._transport = open_transport(self.url, headers)
        except urllib3.exceptions.HTTPError as error:
            raise InputError(f"cannot connect to {self.url}: check it, and any proxy in the environment") from error
        self._pacing = Pacing(self.url, self._closed, warn)

    def close(self) -> None:
        self._down = self._down or f"the judge at {self.url} is closed"
        self._closed.set()
        self._transport.close()

    def request(
        self, path: str, body: dict[str, Any] | None = None, *, retries: int = RETRIES, timeout: float | None = None
    ) -> dict[str, Any] | Failure:
        """Send a GET, or with a body a POST, and return the JSON reply.

        Replies are read as plain JSON: servers add fields and leave others out.
        """
        text = self.fetch(path, body, retries=retries, timeout=timeout)
        if isinstance(text, Failure):
            return text
        try:
            document = json.loads(text)
        except ValueError:
            document = None
        if not isinstance(document, dict) or document.get("error") or document.get("object") == "error":
            return self._failure("server_error", text, 200)
        return document

    def fetch(self, path: str, body: dict[str, Any] | None, *, retries: int, timeout: float | None) -> str | Failure:
        """Return the text of a reply, or the failure. `path` is under `url`, or is a whole URL on this server."""
        target = (self.url + path if path.startswith("/") else path) + self._query
        data = None if body is None else json.dumps(body).encode()
        seconds = timeout or self.timeout
        response = self._send(target, data, seconds)
        for attempt in range(retries):
            timed_out = isinstance(response, Failure) and response.kind == "timeout"
            if timed_out and not self._pacing.heard_since(time.monotonic() - seconds / 2):
                break  # it has answered nobody of late, so more tries would only put off the news
            if not (isinstance(response, Failure) or response.status >= 500 or response.status in _TRY_AGAIN):
                break
            self._closed.wait(_wait(response, attempt))
            response = self._send(target, data, seconds)
        if isinstance(response, Failure):
            return response
        status, text = response.status, response.data.decode(errors="replace")
        if status < 300:
            return text
        if status == 401 or (status == 403 and path == "/models"):
            advice = f"put its API key in {self._key_variable}"
            raise JudgeError(f"the server at {self.url} refused us (HTTP {status}): {advice}")
        return self._failure("server_error" if status >= 500 or status in (404, 408, 429) else "rejected", text, status)

    def _send(self, target: str, data: bytes | None, seconds: float) -> Response | Failure:
        with self._pacing.request():
            response = self._exchange(target, data, seconds)
        if not isinstance(response, Failure):
            self._pacing.note_reply(response.status, response.headers)
        if response.kind == "connection" if isinstance(response, Failure) else response.status in (502, 503):
            self.outages += 1
        return response

    def _exchange(self, target: str, data: bytes | None, seconds: float) -> Response | Failure:
        if self._down:
            raise JudgeError(self._down)
        try:
            return self._transport.send(target, data, seconds)
        except TimeoutError:
            return Failure("timeout", f"no reply within {seconds:.0f} s")
        except OSError as error:
            return self._failure("connection", str(error))

    def chat(
        self, body: dict[str, Any], *, retries: int = RETRIES, timeout: float | None = None
    ) -> dict[str, Any] | Failure:
        """Return a chat completion. A provider's error inside a choice is a failure, as any other of the server's."""
        result = self.request("/chat/completions", body, retries=retries, timeout=timeout)
        if isinstance(result, Failure):
            return result
        if not (isinstance(choices := result.get("choices"), list) and choices):
            return self._failure("server_error", f"no choices in {json.dumps(result)}", 200)
        if not (errors := [each["error"] for each in choices if isinstance(each, dict) and each.get("error")]):
            return result
        failure = self._failure("server_error", json.dumps(errors[0]), 200)
        if not retries or failure.kind not in TRANSIENT:
            return failure
        self._closed.wait(_wait(failure, RETRIES - retries))
        return self.chat(body, retries=retries - 1, timeout=timeout)

    def raise_if_down(self, failure: Failure, model: str) -> None:
        """Raise JudgeError if the server is down.

        A failure that outlasted its retries is that request's alone if the server still answers a trivial one.
        """
        if failure.kind not in TRANSIENT:
            return
        trivial = {"model": model, "messages": [{"role": "user", "content": "Hello."}], "max_tokens": 1}
        hung = failure.kind == "timeout"  # then it has had its time to come back
        tries = 1 if hung else _SIGNS_OF_LIFE
        start = time.monotonic()

        def fails() -> bool:
            reply = self.chat(trivial, retries=0, timeout=self.timeout / 3 if hung else None)
            if not isinstance(reply, Failure) or reply.kind not in TRANSIENT:  # to refuse a field is a sign of life
                return False
            return not (reply.kind == "timeout" and self._pacing.heard_since(start))  # or it waited in a queue

        while all(fails() for _ in range(tries)):
            if hung or time.monotonic() >= start + PATIENCE:
                raise self.give_up(
                    f"the judge at {self.url} has stopped answering ({failure.error}). "
                    "Its replies so far are cached: start it again, and repeat the command."
                )
            self._closed.wait(1)
            tries = 1

    def give_up(self, why: str) -> JudgeError:
        """Return the error that every request raises from now on."""
        self._down = why
        return JudgeError(why)

    def _failure(self, kind: str, text: str, status: int | None = None) -> Failure:
        if _OVERFLOW.search(text):
            kind = "context_overflow"
        for secret in self._secrets:
            text = text.replace(secret, "***")
        detail = " ".join(text.split())[:300]
        return Failure(kind, f"HTTP {status} {detail}" if status else detail)


def _wait(response: Response | Failure, attempt: int) -> float:
    asked = None if isinstance(response, Failure) else retry_after(response.headers)
    if asked is not None and asked <= _LONGEST_WAIT:
        return asked
    return _FIRST_WAIT * 2.0**attempt * random.uniform(0.75, 1)  # uneven, so that requests do not return together
