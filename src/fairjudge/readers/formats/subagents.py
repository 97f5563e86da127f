"""Subagents that log to files of their own: finding those files, and putting their records among the session's."""

from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.readers import disk, documents
from fairjudge.readers.lenient_json import Json, records_of
from fairjudge.readers.transcript import Transcript


def load(folder: Path, path: Path, transcript: Transcript) -> list[Json]:
    """Return the records of a subagent's file under a session's folder. What cannot be read counts as skipped."""
    try:
        if not disk.inside(folder, path.relative_to(folder)):
            raise InputError(f"{path}: not a file inside the run")
        document = documents.load(path)
    except InputError as error:
        transcript.skip(f"a subagent's log was skipped: {error}")
        return []
    if document.damage:
        transcript.skip(f"{path.name}: {document.damage}")
    return records_of(document.value)


def merged(records: list[Json], others: list[Json]) -> list[Json]:
    """Return a session's records in their order, with the others at their places in time."""
    waiting = sorted(others, key=lambda record: str(record.get("timestamp")))[::-1]
    found = []
    for record in records:
        while waiting and str(waiting[-1].get("timestamp")) < str(record.get("timestamp", "")):
            found.append(waiting.pop())
        found.append(record)
    return found + waiting[::-1]
