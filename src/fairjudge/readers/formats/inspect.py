"""Inspect AI's `.json` and `.eval` logs. Each sample and epoch is a run."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.core.text import decode
from fairjudge.readers import disk, documents
from fairjudge.readers.archives import zipfile, zstd
from fairjudge.readers.formats import inspect_events
from fairjudge.readers.lenient_json import Json, dig, mapping, objects, string, text_of
from fairjudge.readers.source import PART_ROWS, SourcePart
from fairjudge.readers.transcript import Transcript

NAME = "inspect"
_SAMPLE = re.compile(r"samples/(.+_epoch_\d+)(?:/sample)?\.json")
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_STEP = 4096  # the library unpacks all that it is asked to fetch, before it compares that with the stated size
_CHUNKED = ("messages", "attachments", "events")
_MOST_REPEATS = 10
_MOST_PARTS = 256  # each reads the archive's whole index


def recognise(document: Any) -> bool:
    return isinstance(dig(document, "eval"), dict) and "version" in document


def read(document: Any, path: Path) -> Iterator[Transcript]:
    samples = objects(document.get("samples"))
    keys: Counter[str] = Counter()
    for sample in samples:
        transcript = _transcript(document, sample, path, is_alone=len(samples) == 1)
        keys[key := transcript.key] += 1
        transcript.key += f"#{keys[key]}" if keys[key] > 1 else ""  # else one would take the other's place
        yield transcript


def _open(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{path}: not a whole zip archive, as an Inspect .eval log is") from error


def _samples(archive: zipfile.ZipFile) -> list[re.Match[str]]:
    return [found for name in sorted(set(archive.namelist()), key=disk.natural) if (found := _SAMPLE.fullmatch(name))]


def parts(path: Path) -> list[SourcePart]:
    with _open(path) as archive:
        count = len(_samples(archive))
    size = max(PART_ROWS, count // _MOST_PARTS)
    return [SourcePart(first=first, rows=min(size, count - first)) for first in range(0, count, size)]


def read_archive(path: Path, part: SourcePart | None = None) -> Iterator[Transcript]:
    with _open(path) as archive:
        names, samples = set(archive.namelist()), _samples(archive)
        folders: dict[str, list[str]] = {}
        for name in names:
            folders.setdefault(name.rpartition("/")[0], []).append(name)
        # A log that is still being written has only its start.
        starts = [name for name in ("header.json", "_journal/start.json") if name in names]
        header = _member(archive, starts[0]) if starts else {}
        for found in samples[part.first : part.first + part.rows] if part else samples:
            try:
                sample = mapping(_member(archive, found[0]))
                if "message_refs" in sample:
                    chunks = [folders.get(f"samples/{found[1]}/{kind}", []) for kind in _CHUNKED]
                    sample |= _from_chunks(archive, f"{path}: {found[0]}", sample["message_refs"], *chunks)
                yield _transcript(header, sample, path, is_alone=len(samples) == 1)
            except InputError as error:
                yield Transcript(NAME, key=found[1], error=str(error))


def _member(archive: zipfile.ZipFile, name: str) -> Any:
    what, info = f"{archive.filename}: {name}", archive.getinfo(name)
    limits.check_size(f"{what}, unpacked", info.file_size)
    if info.compress_type not in _METHODS:
        raise InputError(f"{what} is packed in a way that Inspect does not use")
    try:
        with archive.open(info) as file:
            return documents.parse(decode(b"".join(iter(partial(file.read, _STEP), b""))))
    except RecursionError as error:
        raise limits.too_deep(what) from error
    except (ValueError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, zstd.ZstdError) as error:
        raise InputError(f"{what} is damaged ({error})") from error


def _from_chunks(
    archive: zipfile.ZipFile, what: str, ranges: Any, messages: list[str], attachments: list[str], events: list[str]
) -> Json:
    """Return a sample that is put together from its chunks.

    A large sample keeps its messages and attachments in numbered files, and lists the ranges that it ended with.
    """

    def sequence(names: list[str]) -> list[Any]:
        return [item for name in sorted(names, key=disk.natural) for item in _member(archive, name)]

    limits.check_size(
        f"{what}, unpacked", sum(archive.getinfo(name).file_size for name in messages + attachments + events)
    )
    try:
        pool, texts, logged = sequence(messages), sequence(attachments), sequence(events)
        if sum(len(range(len(pool))[start:end]) for start, end in ranges) > _MOST_REPEATS * len(pool):
            raise ValueError("it repeats its messages over and over")
        chosen = [message for start, end in ranges for message in pool[start:end]]
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} is damaged ({error})") from error
    return {"messages": chosen, "events": logged, "attachments": {str(at): text for at, text in enumerate(texts)}}


def _resolved(value: Any, attachments: Json) -> Any:
    if isinstance(value, str):
        return (
            attachments.get(value.partition("://")[2], value) if value.startswith(("attachment://", "tc://")) else value
        )
    if isinstance(value, dict):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    return [_resolved(item, attachments) for item in value] if isinstance(value, list) else value


def _transcript(header: Any, sample: Json, path: Path, *, is_alone: bool) -> Transcript:
    transcript = Transcript(
        NAME,
        agent=string(dig(header, "eval", "model")),
        task=string(dig(sample, "metadata", "task"), dig(header, "eval", "task")),
        key=f"{sample.get('id')}_epoch_{sample.get('epoch', 1)}",
        name=path.stem if is_alone else None,
    )
    transcript.workspace.keeps_folder = False
    attachments = mapping(sample.get("attachments"))
    messages = objects(_resolved(sample.get("messages"), attachments))
    events = inspect_events.scan(objects(sample.get("events")), messages, transcript)
    events.after = _resolved(events.after, attachments)
    try:
        limits.check_expanded(f"{path}: sample {transcript.key}", [messages, *events.after.values()])
    except InputError as error:
        transcript.error = str(error)
        return transcript
    if not messages:
        transcript.prompt(text_of(sample.get("input")))
    inspect_events.add_messages(transcript, messages, events)
    if limit := string(dig(sample, "limit", "type")):
        transcript.stop(f"{limit} limit")
    elif sample.get("error"):
        transcript.stop(text_of(dig(sample, "error", "message") or sample["error"]))
    return transcript
