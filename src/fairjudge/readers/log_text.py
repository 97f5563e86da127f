"""The text of a log that may be huge or compressed: its start, or a piece at a time."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fairjudge.core import limits, text
from fairjudge.core.errors import InputError
from fairjudge.core.text import decode, read_start
from fairjudge.readers import archives
from fairjudge.readers.source import ByteRange

HEAD = 1 << 18
_BLOCK = 1 << 22


def head(path: Path) -> str:
    """Return the start of a file: enough to tell its format."""
    return decode(archives.read_start(path, HEAD)) if archives.is_log(path) else read_start(path, HEAD)


def read_bytes(path: Path) -> bytes:
    return archives.read(path) if archives.is_compressed(path) else text.read_bytes(path)


def is_copy(path: Path, original: Path) -> bool:
    """Return whether two files hold the same, once unpacked."""
    try:
        return original.is_file() and not original.is_symlink() and read_bytes(path) == read_bytes(original)
    except InputError:
        return False


def is_text(start: str) -> bool:
    """Return whether a file's start is text. A terminal's log may have a stray NUL."""
    return bool(start.strip()) and start.count("\0") <= 1 + len(start) // 1000


def spans(path: Path, most_lines: int = _BLOCK) -> Iterator[ByteRange]:
    """Yield the byte ranges of a JSON Lines file, a few megabytes each, cut before a record.

    A longer line is never held whole.
    """
    if archives.is_log(path):  # it can only be read from its start
        yield ByteRange(0, path.stat().st_size, 1)
        return
    with path.open("rb") as file:
        start = at = count = 0
        first = 1
        while size := len(line := file.readline(_BLOCK)):
            is_record = line.startswith(b"{")
            while line and not line.endswith(b"\n"):
                size += len(line := file.readline(_BLOCK))
            if count and is_record and (count >= most_lines or at + size - start > _BLOCK):
                yield ByteRange(start, at, first)
                start, first, count = at, first + count, 0
            at, count = at + size, count + 1
        if count:
            yield ByteRange(start, at, first)


def lines_of(path: Path, span: ByteRange) -> list[str]:
    limits.check_size(f"{path}: line {span.line}", span.stop - span.start)
    if (span.start, span.stop) == (0, path.stat().st_size):
        return list(lines(path))
    with path.open("rb") as file:
        file.seek(span.start)
        return decode(file.read(span.stop - span.start)).removesuffix("\n").split("\n")


def read(path: Path) -> str:
    """Return a whole log, which may be cut off.

    Among line feeds, a lone `\\r` redraws a progress bar and ends no line.
    """
    whole = decode(read_bytes(path))
    return whole if "\n" in whole else whole.replace("\r", "\n")


def lines(path: Path) -> Iterator[str]:
    """Yield the lines of `read`, one at a time: one emoji makes a Python string take four bytes a character."""
    stream, is_first = text.as_stream(read_bytes(path)), True
    while line := stream.readline():
        if line.endswith("\n"):
            yield (line := line[: -2 if line.endswith("\r\n") else -1])  # a huge line is not held twice
        else:
            yield from line.removesuffix("\r").split("\r") if is_first else [line]
        is_first = False


def read_as_utf8(path: Path) -> bytes:
    """A whole log's text in the form that takes the least memory, whatever encoding it was saved in."""
    stream = text.as_stream(read_bytes(path))
    return b"".join(iter(lambda: stream.read(_BLOCK).encode(), b""))


def first_lines(path: Path) -> str:
    """Return `head`, or two whole lines if the first is longer than that: one row alone looks like one log."""
    start = head(path)
    if "\n" not in start.strip() and archives.is_log(path):
        return "\n".join(islice(lines(path), 2)) if len(start) >= HEAD // 4 else start
    if "\n" not in start.strip():
        two = list(islice(spans(path, 1), 2))
        if len(two) == 2 and two[1].stop <= limits.BYTES:
            return "\n".join(line for span in two for line in lines_of(path, span))
    return start
