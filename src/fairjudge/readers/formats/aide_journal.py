"""An AIDE journal on its own, under any name or in a dataset's cell."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairjudge.readers.formats import aide
from fairjudge.readers.lenient_json import dig, objects
from fairjudge.readers.transcript import Transcript

NAME = aide.NAME


def recognise(document: Any) -> bool:
    return any({"plan", "code"} <= node.keys() for node in objects(dig(document, "nodes"))[:1])


def read(document: Any, path: Path) -> Iterator[Transcript]:
    transcript = Transcript(NAME, ends_with_answer=False)
    aide.add_search(transcript, aide.from_journal(document))
    yield transcript
