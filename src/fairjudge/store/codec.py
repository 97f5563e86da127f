"""Encode records as JSON, decode them, and hash them."""

import hashlib
import zlib
from functools import cache
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_json

from fairjudge.core.run import Run

T = TypeVar("T")


def encode(value: object) -> str:
    return to_json(value).decode()


class Packed(NamedTuple):
    """A run as it is stored, and sent between processes."""

    content: str  # a digest of its log and code
    data: bytes


def pack(run: Run) -> Packed:
    """Compress a run for the store.

    The run never becomes one string: a single emoji would make that four bytes a character.
    """
    content = digest(run.steps, run.output_missing, run.files, run.script, run.invocation, run.starter)
    return Packed(content, zlib.compress(to_json(run), 1))


def unpack(data: bytes) -> Run:
    return decode(zlib.decompress(data), Run)


def decode(text: str | bytes, shape: type[T]) -> T:
    """Return the record that a JSON text holds. Fields added to a record since it was stored take their defaults."""
    value: T = _adapter(shape).validate_json(text)  # type: ignore[arg-type]
    return value


def digest(*values: object) -> str:
    return hashlib.sha256(to_json(values)).hexdigest()[:24]


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
