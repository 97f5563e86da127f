"""The results folder on disk: one writer at a time, and what to say when writing fails."""

import errno
import sqlite3
from pathlib import Path

from fairjudge.core.errors import InputError

LOCK_NAME = ".fairjudge.lock"


class WriteLock:
    """The system releases it when its process ends, however that ends, so it is never left behind."""

    def __init__(self, folder: Path) -> None:
        from filelock import FileLock, Timeout

        self._lock = FileLock(folder / LOCK_NAME, timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout as error:
            raise InputError(
                f"{folder} is in use by another fairjudge job; wait for it to end, or choose another --out"
            ) from error

    def release(self) -> None:
        self._lock.release()


def cannot_write(path: Path, error: OSError | sqlite3.Error) -> InputError:
    if isinstance(error, OSError):
        cause, no_room = error.strerror, error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    else:  # SQLite reports a quota, or no room for its shared memory, as an I/O error
        cause, no_room = str(error), error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR"))
    advice = ". What is done is kept: free some room on that disk, and repeat the command" if no_room else ""
    return InputError(f"{path}: cannot be written: {cause}{advice}")
