"""A conversation that OpenHands saved as one file an event."""

from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.readers import disk, documents
from fairjudge.readers.formats import openhands, openhands_sdk
from fairjudge.readers.loose import mapping
from fairjudge.readers.transcript import Transcript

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
    for name in disk.matches(folder, "events/*.json"):
        try:
            events.append(documents.load(folder / name).value)
        except InputError as error:
            notes.append(f"an event was skipped: {error}")
    if openhands.recognise(events):
        transcript = next(openhands.read(events, folder))
    elif openhands_sdk.recognise(events):
        state = mapping(disk.text_inside(folder, "base_state.json"))
        transcript = next(openhands_sdk.read(state | {"events": events}, folder))
    else:
        raise InputError(f"{folder / 'events'}: holds no OpenHands events")
    transcript.notes += notes
    return transcript
