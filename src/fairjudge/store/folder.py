"""The results folder on disk: one writer at a time, and what to say when writing fails."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fairjudge.core.errors import InputError

LOCK_NAME = ".fairjudge.lock"


@contextmanager
def write_lock(folder: Path) -> Iterator[None]:
    """Hold the folder, or raise InputError. The system frees the lock when its process ends, however that ends."""
    from filelock import FileLock, Timeout

    try:
        held = FileLock(folder / LOCK_NAME, timeout=0, thread_local=False).acquire()
    except Timeout as error:
        raise InputError(
            f"{folder} is in use by another fairjudge job; wait for it to end, or choose another --out"
        ) from error
    except OSError as error:
        raise cannot_write(folder, error) from error
    with held:
        yield


def cannot_write(path: Path, error: OSError | sqlite3.Error) -> InputError:
    if isinstance(error, OSError):
        cause, no_room = error.strerror, error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    else:  # SQLite reports a quota, or no room for its shared memory, as an I/O error
        cause, no_room = str(error), error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR"))
    advice = ". What is done is kept: free some room on that disk, and repeat the command" if no_room else ""
    return InputError(f"{path}: cannot be written: {cause}{advice}")
