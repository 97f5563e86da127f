"""Parse JSON and JSON Lines that may be cut off, or have other lines between the records."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.readers import log_text
from fairjudge.readers.prose import clean

_LONE_SURROGATE = re.compile(r"(\\ud[89ab]\w\w\\ud[c-f]\w\w|\\\\)|\\ud[89a-f]\w\w", re.IGNORECASE)
_KEY = re.compile(r'"(\w{1,40})":')
_JUNK = r"[\x00-\x06\x0e-\x1a]"  # not the characters that terminals use
_GARBLED_NAME = re.compile(rf'"(?:[a-z_]{{1,30}}{_JUNK}++[a-z_]*|{_JUNK}++[a-z_]+)"', re.IGNORECASE)


@dataclass(frozen=True)
class Document:
    value: Any  # for JSON Lines, the list of records
    damage: str | None = None
    cut_off: bool = False


def parse(text: str) -> Any:
    """Parse JSON, allowing raw control characters and lone surrogates.

    Raise RecursionError past the limit on nesting.
    """
    try:
        return from_json(text)
    except (ValueError, TypeError) as error:
        if "recursion limit" in str(error):
            raise RecursionError from error
    return _lenient(text)


def _lenient(text: str) -> Any:
    """Parse JSON leniently, but refuse a garbled name.

    Damage inside a field's name would leave valid JSON, in which that field is missing.
    """
    if found := _GARBLED_NAME.search(text):
        raise ValueError(f"a name is garbled at character {found.start()}")
    return json.loads(text, strict=False)


def record(line: str) -> Any:
    """Return the object or list on a line. Raises ValueError if there is none."""
    line = (clean(line) if "\x1b" in line else line).strip().removesuffix(",")
    if not line.startswith(("{", "[")):
        raise ValueError("not JSON")
    return parse(line)


def _is_lost_record(line: str, keys: set[str]) -> bool:
    """Return whether a line that does not parse was a record, and not a program's message among records with these
    keys.
    """
    line = line.strip()
    if line.startswith("{") or "\0" in line:
        return True
    if re.match(r"\W{0,2}(?:\d{4}-|[A-Za-z]+[\]:] )", line) or not line.removesuffix(",").endswith("}"):
        own = [found[1] for found in islice(_KEY.finditer(line), 2)]
        return len(own) == 2 and own[0] in keys and (own[1] in keys or line.count('":') > 3)
    return '":' in line


def _records(source: Iterable[str]) -> Document | None:
    values, skipped, size, total, last = [], {}, 0, 0, 0
    for number, line in enumerate(source, start=1):
        if not line.strip():
            continue
        total, last = total + len(line), number
        try:
            values.append(record(line))
            size += len(line)
        except (ValueError, RecursionError):
            skipped[number] = line
    keys = {key for value in values if isinstance(value, dict) for key in value} if skipped else set()
    broken = [number for number, line in skipped.items() if _is_lost_record(line, keys)]
    if not values or (size < total / 4 and not broken):
        return None
    if broken == [last]:
        return Document(values, "the last line of the log is cut off", cut_off=True)
    listed = ", ".join(map(str, broken[:5])) + ", ..." * (len(broken) > 5)
    return Document(values, f"lines that are not valid JSON were skipped: {listed}" if broken else None)


def is_lines(start: str) -> bool:
    first, _, rest = start.lstrip().partition("\n")
    if first.rstrip() == "[" or first.startswith(("[{", "[ {")) or first.rstrip() == "{":
        return False
    return not first.startswith("{") or (rest.lstrip()[:1] == "{" and not first.rstrip().endswith(("[", ",")))


def _whole(text: str) -> Document | None:
    try:
        return Document(_lenient(text))
    except RecursionError:
        return None
    except ValueError as error:
        if "Extra data" in str(error) and (found := _records(text.split("\n"))) and len(found.value) > 1:
            return found
        extra = "Extra data" in str(error)
    try:
        value = from_json(_LONE_SURROGATE.sub(lambda found: found[1] or "\ufffd", text).rstrip(), allow_partial=True)
    except ValueError:
        return None
    return Document(value, "text after the end of the JSON was skipped") if extra else _cut_off(value)


def _cut_off(value: Any) -> Document:
    return Document(value, "the log is cut off", cut_off=True)


def _file(path: Path) -> Document | None:
    try:
        return Document(from_json(log_text.read_as_utf8(path)))
    except ValueError as error:
        if "recursion limit" in str(error):
            raise limits.too_deep(path) from error
        if "EOF while parsing" in str(error):
            with suppress(ValueError):
                return _cut_off(from_json(log_text.read_as_utf8(path), allow_partial=True))
    return _whole(log_text.read(path))


def of_text(text: str) -> Document | None:
    return _records(text.split("\n")) if is_lines(text) else _whole(text)


def peek(start: str) -> Any:
    """Return as much JSON as the start of a file holds; None if it is not JSON."""
    found = of_text(start)
    return found.value if found else None


def load(path: Path) -> Document:
    found = _records(log_text.lines(path)) if is_lines(log_text.head(path)) else _file(path)
    if found is None:
        try:
            parse(log_text.read(path))
        except RecursionError as error:
            raise limits.too_deep(path) from error
        except ValueError as error:
            raise InputError(f"{path}: not valid JSON ({error})") from error
        raise InputError(f"{path}: holds neither a JSON object nor a list")
    return found


def as_note(document: Document, name: str) -> list[str]:
    return [f"{name}: {document.damage}"] if document.damage else []
