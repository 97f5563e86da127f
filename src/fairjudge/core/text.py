"""The one place where a user's bytes become text."""

import io
from pathlib import Path

import chardet

from fairjudge.core import limits
from fairjudge.core.errors import InputError

ARCHIVES = {".gz", ".tgz", ".zst", ".bz2", ".xz", ".zip", ".tar", ".7z"}  # never opened
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "windows-1252")


def as_stream(data: bytes) -> io.TextIOWrapper:
    """Return bytes as text with no byte-order mark. What is no character, such as half of one, becomes U+FFFD."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    return io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8", errors="replace", newline="\n")


def decode(data: bytes) -> str:
    """Return the whole text, with `\\n` for `\\r\\n`."""
    return as_stream(data).read().replace("\r\n", "\n")


def read_bytes(path: Path, most: int | None = None) -> bytes:
    """Return a whole file, unless it is past the limit on files, or has more than `most` bytes."""
    try:
        limits.check_size(path, path.stat().st_size, most)
        return path.read_bytes()
    except (OSError, ValueError) as error:  # the latter: a NUL in the name
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from error


def read_text(path: Path, most: int | None = None) -> str:
    """Return a whole file, with its lines ended as Python ends them."""
    return decode(read_bytes(path, most)).replace("\r", "\n")


def read_start(path: Path, size: int) -> str:
    """Return the text in the first `size` bytes of a file."""
    try:
        with path.open("rb") as file:
            return decode(file.read(size)).replace("\r", "\n")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def encodable(text: str) -> str:
    """Return text without the lone surrogates that JSON can spell and UTF-8 cannot."""
    return text.encode(errors="replace").decode()
