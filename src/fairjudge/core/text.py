"""The one place where a user's bytes become text."""

import logging
from pathlib import Path

from bs4.dammit import UnicodeDammit

from fairjudge.core import limits
from fairjudge.core.errors import InputError

ARCHIVES = {".gz", ".tgz", ".zst", ".bz2", ".xz", ".zip", ".tar", ".7z"}  # never opened
_REST_OF_LINE = 4096

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of a file that holds only a byte-order mark


def decode(data: bytes) -> str:
    """Text with no byte-order mark, and with `\\n` for `\\r\\n`. Latin-1 takes any bytes, so this never fails."""
    # Not a statistical detector: those read valid UTF-8 such as "a≥b", or a progress bar, as another encoding.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    return (text or "").replace("\r\n", "\n")


def read_bytes(path: Path, most: int | None = None) -> bytes:
    """A whole file, unless it is past the limit on files, or has more than `most` bytes."""
    try:
        limits.check_size(path, path.stat().st_size, most)
        return path.read_bytes()
    except (OSError, ValueError) as error:  # the latter: a NUL in the name
        raise InputError(f"{path}: {getattr(error, 'strerror', error)}") from error


def read_text(path: Path, most: int | None = None) -> str:
    """A whole file, with its lines ended as Python ends them."""
    return decode(read_bytes(path, most)).replace("\r", "\n")


def read_start(path: Path, size: int) -> str:
    """About the first `size` bytes of a file. It reads on to the end of the line, so as to cut no character in two."""
    try:
        with path.open("rb") as file:
            data, rest = file.read(size), file.readline(_REST_OF_LINE)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return decode(data + rest[: len(rest) // 2 * 2]).replace("\r", "\n")


def encodable(text: str) -> str:
    """JSON can spell a lone surrogate, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
