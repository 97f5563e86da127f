"""What each folder under a path holds, as far as finding runs needs to know."""

import os
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import overload

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.readers import archives, disk, log_text, names, sniffing
from fairjudge.readers.source import Source

_LOOKAHEAD = 4096  # folders whose listing is remembered


def folder_source(folder: Path, reader: str) -> Source:
    name = Path(os.path.abspath(folder)).name  # noqa: PTH100 - unlike resolve(), it keeps a link's own name
    return Source(path=folder, name=name or "run", reader=reader, folder=folder)


def file_source(reader: str, path: Path, *beside: Path) -> Source:
    log, members = (path, beside) if reader == "log" else (None, (path, *beside))
    return Source(path=path, name=names.stem(path), reader=reader, log=log, folder=path.parent, members=members)


class Entries(Sequence[Path]):
    """Paths in one folder, kept as names: a Path takes five times the memory, and there may be 100,000."""

    __slots__ = ("folder", "names")

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names: list[str] = []

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Path]:
        return map(self.folder.joinpath, self.names)

    @overload
    def __getitem__(self, at: int) -> Path: ...
    @overload
    def __getitem__(self, at: slice) -> list[Path]: ...
    def __getitem__(self, at: int | slice) -> Path | list[Path]:
        return (
            [self.folder / name for name in self.names[at]] if isinstance(at, slice) else self.folder / self.names[at]
        )


class FolderListing:
    def __init__(self, folder: Path, harness: str | None = None) -> None:
        self.harness = harness  # the format, where the whole folder is one run or one dataset
        self.logs = Entries(folder)
        self.datasets = Entries(folder)
        self.code = Entries(folder)
        self.texts = Entries(folder)  # that may hold an agent's words
        self.folders = Entries(folder)
        self.links = Entries(folder)  # to folders
        self.excluded = Entries(folder)
        self.parts: set[str] = set()  # files and folders that are read with one of the logs
        self.is_task = False  # it holds a task file
        self.has_data = False
        self.is_results = False
        self.has_readme = False
        self.has_manifest = False
        self.is_clone = False  # it has a history or a licence of its own


def _lost_logs(folder: Path, listing: FolderListing, broken: list[Path]) -> list[Path]:
    """Return the files that are not valid JSON and were probably logs. Damage must not make a run vanish."""
    if any(map(names.is_generic, listing.logs)) or (listing.texts and not listing.logs):
        return []
    if listing.code:
        return [path for path in broken if not listing.logs and names.is_generic(path) and "out" not in path.stem]
    is_storage = (names.is_part(folder) and "log" not in folder.name) or names.is_material(folder) or listing.has_data
    return broken if listing.logs or not is_storage else []


def _is_of_session(folder: Path) -> bool:
    """Return whether a folder that is named after a log holds what the session kept aside: subagents, or long
    outputs.
    """
    return any((folder / name).is_dir() for name in ("subagents", "tool-results"))


class Tree:
    def __init__(self, root: Path, exclude: Sequence[str], columns: Mapping[str, str]) -> None:
        self.root, self.exclude, self.columns = root, exclude, columns
        self.listing = lru_cache(_LOOKAHEAD)(self._list)

    def is_excluded(self, path: Path) -> bool:
        if not self.exclude:
            return False
        below = path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else path.name
        forms = [path.as_posix(), f"./{path.as_posix()}", below, path.name]
        for pattern in self.exclude:
            spelled = [*forms, path.absolute().as_posix()] if Path(pattern).is_absolute() else forms
            if any(fnmatchcase(form + end, pattern) for form in spelled for end in ("", "/")):
                return True
        return False

    def is_too_deep(self, folder: Path) -> bool:
        return len(folder.parts) - len(self.root.parts) > limits.FOLDER_DEPTH

    def _list(self, folder: Path) -> FolderListing:
        if self.is_too_deep(folder):
            return FolderListing(folder)
        try:
            entries = os.listdir(folder)  # noqa: PTH208 - names alone
            is_marked = any(map(sniffing.FOLDER_SIGNS.fullmatch, entries))
            if is_marked and (harness := sniffing.folder_format(folder, self.columns)):
                return FolderListing(folder, harness)
        except (OSError, InputError):
            return FolderListing(folder, "unreadable")
        listing, broken = FolderListing(folder), list[Path]()
        entries.sort(key=disk.natural)
        foreign = disk.foreign_entries(folder, entries)
        listing.is_results = disk.RESULTS_MARKER in foreign
        for name in (name for name in entries if name not in foreign):
            listing.has_readme |= names.is_readme(name)
            listing.has_manifest |= names.is_manifest(name)
            listing.is_clone |= name == ".git" or name.startswith("LICENSE")
            if not name.startswith("."):
                self._add(listing, folder / name, broken)
        listing.logs.names += [path.name for path in _lost_logs(folder, listing, broken)]
        if companions := {log.name for log in sniffing.companions(listing.logs) if log.parent == folder}:
            listing.logs.names = [name for name in listing.logs.names if name not in companions]
            listing.parts |= companions
        if listing.logs and listing.folders:
            stems = set(map(names.stem, listing.logs))
            listing.parts |= {name for name in listing.folders.names if name in stems and _is_of_session(folder / name)}
            listing.parts |= sniffing.subagent_folders(listing.logs, listing.folders.names)
            listing.folders.names = [name for name in listing.folders.names if name not in listing.parts]
        return listing

    def _add(self, listing: FolderListing, path: Path, broken: list[Path]) -> None:
        name = path.name
        listing.has_data |= names.is_data(path)
        if self.is_excluded(path):
            listing.excluded.names.append(name)
        elif os.path.isdir(path):  # noqa: PTH112 - never raises
            if path.is_symlink():
                listing.links.names.append(name)
            elif not disk.is_tooling(path):
                listing.folders.names.append(name)
        elif disk.suffix(path) in sniffing.SUFFIXES and disk.inside(listing.logs.folder, name):
            if archives.is_compressed(path) and log_text.is_copy(path, path.with_suffix("")):
                return
            match sniffing.kind_of(path, self.columns):
                case "log":
                    listing.logs.names.append(name)
                case "dataset":
                    listing.datasets.names.append(name)
                case "broken":
                    broken.append(path)
                case "code":
                    listing.code.names.append(name)
                case "task":
                    listing.is_task = True
                case "text" if names.text_role(path) in ("words", "report"):
                    listing.texts.names.append(name)

    def below(self, folder: Path) -> Iterator[tuple[Path, FolderListing]]:
        """Yield a folder and all those under it, each with its listing."""
        yield folder, (here := self.listing(folder))
        for child in here.folders:
            yield from self.below(child)

    def has_logs(self, folder: Path) -> bool:
        return any(here.harness or here.logs or here.datasets for _, here in self.below(folder))

    def has_sure_run(self, folder: Path) -> bool:
        """Return whether there is more under a folder than the modules and notes that any project has."""
        if self.has_logs(folder):
            return True
        if names.is_material(folder):
            return False
        places = self.below(folder)
        return any(here.code and here.texts and not names.is_part(place) for place, here in places)

    def has_loose_files(self, folder: Path, *, code: bool = False) -> bool:
        return not names.is_material(folder) and any(
            here.code or (here.texts and not code) for _, here in self.below(folder)
        )
