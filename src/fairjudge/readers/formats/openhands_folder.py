"""A conversation that OpenHands saved as one file an event."""

import re
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.readers import disk, documents
from fairjudge.readers.formats import openhands, openhands_sdk
from fairjudge.readers.lenient_json import mapping
from fairjudge.readers.transcript import EVERYTHING, Transcript

NAME = openhands.NAME
SIGNS = "events"


def recognise(folder: Path) -> bool:
    events = folder / "events"
    return events.is_dir() and (
        (events / "0.json").is_file()
        or any(events.glob("event-00000-*.json"))
        or (folder / "base_state.json").is_file()
    )


def read(folder: Path) -> Transcript:
    events, notes = [], []
    names = disk.matches(folder, "events/*.json")
    for name in names:
        try:
            document = documents.load(folder / name)
            events.append(document.value)
            notes += documents.as_note(document, str(name))
        except InputError as error:
            notes.append(f"an event was skipped: {error}")
    if openhands.recognise(events):
        transcript = next(openhands.read(events, folder))
    elif openhands_sdk.recognise(events):
        state = mapping(disk.text_inside(folder, "base_state.json"))
        transcript = next(openhands_sdk.read(state | {"events": events}, folder))
    else:
        raise InputError(f"{folder / 'events'}: holds no OpenHands events")
    transcript.is_stream = True
    numbers = [int(found[0]) for name in names if (found := re.search(r"\d{1,9}", Path(name).name))]
    if numbers and len(numbers) <= max(numbers) - min(numbers):
        notes.append("some of the numbered events are missing")
    for note in notes:
        transcript.skip(note, EVERYTHING)
    return transcript
