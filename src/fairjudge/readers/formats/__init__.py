"""One module a format. docs/extending.md says how to add one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from fairjudge.readers.formats import (
    aide,
    aide_journal,
    atif,
    chat,
    claude_code,
    codex,
    codex_exec,
    gemini,
    harbor,
    inspect,
    mini_swe_agent,
    mlagentbench,
    mlzero,
    openhands,
    openhands_folder,
    openhands_sdk,
    swe_agent,
)
from fairjudge.readers.transcript import Transcript


class FolderFormat(Protocol):
    """A harness that leaves one folder a run."""

    NAME: str
    SIGNS: str  # a pattern; `recognise` is asked only about folders that hold an entry of such a name

    def recognise(self, folder: Path, /) -> bool: ...
    def read(self, folder: Path, /) -> Transcript: ...


class LogFormat(Protocol):
    """A log in JSON or JSON Lines. `recognise` is also given the start of one alone."""

    NAME: str

    def recognise(self, document: Any, /) -> bool: ...
    def read(self, document: Any, path: Path, /) -> Iterator[Transcript]: ...


FOLDER_FORMATS: tuple[FolderFormat, ...] = (mlagentbench, aide, mlzero, harbor, openhands_folder)
# The most particular first: several of these are also lists of chat messages.
LOG_FORMATS: tuple[LogFormat, ...] = (
    atif,
    inspect,
    aide_journal,
    codex,
    codex_exec,
    gemini,
    claude_code,
    openhands,
    openhands_sdk,
    swe_agent,
    mini_swe_agent,
    chat,
)


def log_format(document: Any) -> LogFormat | None:
    return next((format for format in LOG_FORMATS if format.recognise(document)), None)
