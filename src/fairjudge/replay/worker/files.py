"""The writable files of the sandbox: laid out before an execution, and read and removed after it."""

from __future__ import annotations

import base64
import contextlib
import os
import shutil
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_TABLES = (".csv", ".tsv", ".txt", ".parquet", ".jsonl")
_MODELS = (".joblib", ".pkl", ".pickle", ".pt", ".pth")
_COPY_BUDGET = 64 * 2**20  # data beyond this is linked, and so cannot be overwritten
_LARGEST_SUBMISSION = 128 * 2**20
_LARGEST_NOTES = {"report.json": 2**20, "step": 2**20, "twin": 2**20, "probe": 32 * 2**20}
_INODE_COST = 4096


class Scratch:
    """All that lies under `roots` on their own file systems, so never what is mounted there."""

    def __init__(self, roots: list[str]) -> None:
        self._roots = [Path(root) for root in roots]
        self._pristine = self._listing()
        self._staged: dict[Path, tuple[int, ...]] = {}
        self._used_before = 0

    def fill(self, job: dict[str, Any]) -> None:
        budget = _COPY_BUDGET
        for place, source in job["copies"].items():  # first, and as old as they were: `make` takes the code for newer
            budget -= _place(Path(place), Path(source), budget, keep_time=True)
        for name, text in (*job["files"].items(), *job["system_files"].items()):
            with contextlib.suppress(OSError):  # a name that is also a folder, say; the script shows if that matters
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).unlink(missing_ok=True)
                Path(name).touch(0o755 if text.startswith("#!") else 0o644)
                Path(name).write_bytes(text.encode("utf-8", "replace"))
        for folder in (job["notes"], *job["folders"]):
            with contextlib.suppress(OSError):
                Path(folder).mkdir(parents=True, exist_ok=True)
        budget = _COPY_BUDGET
        for place, source in job["data"].items():
            budget -= _place(Path(place), Path(source), budget)
        self._staged = {path: _version(info) for path, info in self._walk()}
        self._used_before = 0
        self._used_before = self.used()

    def used(self) -> int:
        """Return the bytes written since `fill`. An empty file takes memory too."""
        if os.getpid() == 1:
            disks = [os.statvfs(root) for root in self._roots]
            total = sum((d.f_blocks - d.f_bfree) * d.f_frsize + (d.f_files - d.f_ffree) * _INODE_COST for d in disks)
        else:
            total = sum(info.st_size + _INODE_COST for _, info in self._walk())
        return total - self._used_before

    def collect(self, job: dict[str, Any]) -> dict[str, Any]:
        """Return the submission, the names of other tables written, and the notes.

        No process of the script is left by now.
        """
        written = {
            path: info
            for path, info in self._walk()
            if stat.S_ISREG(info.st_mode) and self._staged.get(path) != _version(info)
        }
        notes = {
            path.name: _read(path, _LARGEST_NOTES[path.name]).decode("utf-8", "replace")
            for path in (Path(job["notes"], name) for name in _LARGEST_NOTES)
            if path in written
        }
        tables = [path for path in written if path.suffix.lower() in _TABLES or path.name.lower() in job["wanted"]]
        models = [path for path in written if path.suffix.lower() in _MODELS]
        result: dict[str, Any] = {"notes": notes, "tables": sorted(map(str, {*tables, *models}))[:20]}
        result["unread"] = [str(path) for path, info in self._walk() if str(path) in job["data"] and not info.st_atime]
        for wanted in job["wanted"]:
            if found := [path for path in tables if _is_named(path, wanted)]:
                found = _in_order_written({path: written[path] for path in found})
                path = found.pop()
                result["others"] = [str(one) for one in found[-20:]]
                result.update(submission=str(path), content=base64.b64encode(_read(path, _LARGEST_SUBMISSION)).decode())
                break
        return result

    def wipe(self) -> bool:
        """Remove all that is new. Whether that left everything as it was at the start."""
        for path, info in reversed(list(self._walk())):
            if path not in self._pristine:
                with contextlib.suppress(OSError):
                    path.rmdir() if stat.S_ISDIR(info.st_mode) else path.unlink()
        return self._listing() == self._pristine

    def _listing(self) -> dict[Path, tuple[Any, ...]]:
        return {
            path: (info.st_dev, info.st_ino, info.st_mode, *([] if stat.S_ISDIR(info.st_mode) else _version(info)))
            for path, info in self._walk()
        }

    def _walk(self) -> Iterator[tuple[Path, os.stat_result]]:
        """Yield the entries, parents before their children. It follows no link, and enters no mount."""
        for root in self._roots:
            device, pending = root.stat().st_dev, [root]
            yield root, root.stat()
            while pending:
                with contextlib.suppress(OSError):
                    for path in list(pending.pop().iterdir()):
                        info = path.lstat()
                        if info.st_dev == device:
                            yield path, info
                            pending += [path] if stat.S_ISDIR(info.st_mode) else []


def _place(place: Path, source: Path, budget: int, *, keep_time: bool = False) -> int:
    """Copy a file, or link to one that is over the budget, or to a folder. Return the bytes copied."""
    with contextlib.suppress(OSError):
        place.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir() and place.is_dir() and not place.is_symlink():  # the run has a folder of that name too
            return sum(_place(place / one.name, one, 0) for one in source.iterdir())
        place.unlink(missing_ok=True)
        if source.is_file() and source.stat().st_size <= budget:
            place.touch(0o755)  # an archive or a download may have cost `./run.sh` its mode
            shutil.copyfile(source, place)
            os.utime(place, (0, (source if keep_time else place).stat().st_mtime))  # reading sets the time of access
            return source.stat().st_size
        place.symlink_to(source)
    return 0


def _in_order_written(files: dict[Path, os.stat_result]) -> list[Path]:
    """Return text files first, then the others by when they were written or moved into place.

    The clock ticks too slowly to tell quick writes apart, and newer files get higher numbers. A moved file keeps its
    number, so among files of one tick with a move, the one nearest the top counts as the last.
    """
    moves = {info.st_ctime_ns for info in files.values() if info.st_mtime_ns != info.st_ctime_ns}

    def order(path: Path) -> tuple[bool, int, int, int]:
        tick = files[path].st_ctime_ns
        return path.suffix != ".txt", tick, -len(path.parts) if tick in moves else 0, files[path].st_ino

    return sorted(files, key=order)


def _is_named(path: Path, wanted: str) -> bool:
    return wanted == path.stem.lower() or str(path).lower().endswith("/" + wanted.lstrip("/"))


def _version(info: os.stat_result) -> tuple[int, ...]:
    return info.st_ino, info.st_size, info.st_ctime_ns


def _read(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError:
        return b""
