"""Compressed files, which are read within the limit on size, and archives, which are only looked into."""

import bz2
import gzip
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from fairjudge.core import limits
from fairjudge.core.errors import InputError

if sys.version_info >= (3, 14):
    import tarfile
    import zipfile as zipfile

    from compression import zstd as zstd
else:
    from backports import zstd as zstd
    from backports.zstd import tarfile
    from backports.zstd import zipfile as zipfile

_OPENERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".zst": zstd.open, ".bz2": bz2.open, ".xz": lzma.open}
_LOGS = {".json", ".jsonl", ".ndjson", ".traj", ".md", ".markdown", ".txt", ".log", ".out"}
_UNLISTABLE = (b"7z\xbc\xaf", b"Rar!")
_SIGNATURES = (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"BZh", b"\xfd7zXZ", b"PK\x03\x04", *_UNLISTABLE)
_DAMAGE = (
    *(OSError, EOFError, ValueError, RuntimeError),
    *(zlib.error, lzma.LZMAError, zstd.ZstdError, tarfile.TarError, zipfile.BadZipFile),
)
_BLOCK = 1 << 20


def is_compressed(path: PurePath) -> bool:
    return path.suffix.lower() in _OPENERS


def is_log(path: PurePath) -> bool:
    """Return whether a file is named as a compressed log is, such as `session.jsonl.gz`."""
    return is_compressed(path) and PurePath(path.stem).suffix.lower() in _LOGS


def is_packed(start: bytes) -> bool:
    """Return whether a file's first bytes are those of a compressed file or an archive, whatever its name."""
    return start.startswith(_SIGNATURES) or start[257:262] == b"ustar"


def is_listable(start: bytes) -> bool:
    """Return whether an archive with these first bytes is of a type that `members` can look into."""
    return not start.startswith(_UNLISTABLE)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path}: could not be unpacked ({getattr(error, 'strerror', None) or error})") from error


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with _explained(path), _OPENERS[path.suffix.lower()](path) as file:
        yield file


def read_start(path: Path, size: int) -> bytes:
    with _opened(path) as file:
        return file.read(size)


def read(path: Path) -> bytes:
    """Return a compressed file's content. It is measured first, so that one past the limit takes no memory."""
    with _opened(path) as file:
        while file.read(_BLOCK):
            limits.check_size(f"{path}, unpacked", file.tell())
    with _opened(path) as file:
        return file.read()


def members(path: Path, most: int, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the start of each file in a ZIP or tar archive that is `wanted`. Nothing is written to disk.

    Raises InputError for any other archive, for a damaged one, and past the limits.
    """
    with _explained(path):
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                for count, name in enumerate(filter(wanted, archive.namelist())):
                    _check_count(path, count)
                    with archive.open(name) as file:
                        yield name, file.read(limits.MEMBER_BYTES)
            return
        with path.open("rb") as file:
            if not is_listable(file.read(8)):
                raise ValueError("only ZIP and tar archives are looked into")
        with tarfile.open(path) as tar:
            looked_at = 0
            for member in tar:
                if member.isfile() and wanted(member.name) and (content := tar.extractfile(member)):
                    _check_count(path, looked_at)
                    looked_at += 1
                    yield member.name, content.read(limits.MEMBER_BYTES)
                limits.check_size(f"{path}, unpacked", member.offset_data + member.size, most)
            if any(tar.fileobj.read(_BLOCK)):  # tarfile takes a damaged header for the end
                raise ValueError("it is damaged")


def _check_count(path: Path, count: int) -> None:
    if count >= limits.ARCHIVE_MEMBERS:
        raise limits.LimitError(f"{path}: has more than the limit of {limits.ARCHIVE_MEMBERS:,} files")
