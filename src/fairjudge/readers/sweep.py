"""Going through every entry under a path once the runs are found, so that nothing drops out of a gate unseen.

Discovery goes by names and layouts. This goes by content, and owes it nothing but the list of what it took. An entry
that shows an agent's work and lies in no run becomes a run of its own, or one that is refused with the reason.
"""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.account import AccountEntry, Fate
from fairjudge.core.errors import InputError
from fairjudge.readers import agent_traces, archives, disk, links, names, rows, sniffing
from fairjudge.readers.agent_traces import AgentTrace
from fairjudge.readers.folder_tree import Tree, folder_source
from fairjudge.readers.run_file_index import PLAIN, WHOLE, FolderContext, RunFileIndex, refused
from fairjudge.readers.source import Source
from fairjudge.readers.stray_files import Strays

_OWN_FILES = re.compile(r"journal|state|result|config|trace|trajectory|tree|(?:log|\.txt|\.out|\.py)$")  # of harnesses
_COPIES = re.compile(r"steps$|best_run")  # further folders of harnesses, whose logs are their own


class Sweep:
    def __init__(self, tree: Tree, index: RunFileIndex) -> None:
        self._tree, self._index, self._strays = tree, index, Strays(tree, index)

    def __iter__(self) -> Iterator[Source | AccountEntry]:
        return self._folder(self._tree.root, FolderContext())

    def _folder(self, folder: Path, place: FolderContext) -> Iterator[Source | AccountEntry]:
        log = self._index.log_of(folder)
        if log == WHOLE:
            yield from self._harness(folder)
            return
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry.is_dir() if not entry.is_symlink() else None for entry in listing}
            is_marked = log is None and any(map(sniffing.FOLDER_SIGNS.fullmatch, entries))
            harness = sniffing.folder_format(folder, self._tree.columns) if is_marked else None
        except (OSError, InputError):
            harness, entries = "unreadable", {}
        if self._tree.is_too_deep(folder):
            harness = "too-deep"
        if harness and not (harness == "dataset" and place.in_data):
            yield from self._take(folder_source(folder, harness))
            return
        if log is not None:
            place = FolderContext(run=folder, log=None if log == PLAIN else folder / log)
        elif self._is_plain_run(folder, entries, place):
            yield from self._take(folder_source(folder, "plain"), counted=False)
            place = FolderContext(run=folder)
        foreign = disk.foreign_entries(folder, entries)
        for name in sorted(entries, key=disk.natural):
            path, is_folder = folder / name, entries[name]
            if self._tree.is_excluded(path):
                yield AccountEntry(path, Fate.EXCLUDED)
            elif is_folder and (name in foreign or disk.is_tooling(path)):
                yield from self._tooling(path, place, foreign.get(name, "a tool's own folder"))
            elif name in foreign:
                yield AccountEntry(path, Fate.NO_RUN, foreign[name])
            elif is_folder or (self._index.log_of(path) is not None and not links.is_searched(path, self._tree.root)):
                yield from _merged(path, self._folder(path, place.entering(path)))
            elif self._index.has_file(path):
                yield AccountEntry(path, Fate.IN_RUN)
            else:
                yield from self._entry(path, place, is_link=is_folder is None)

    def _tooling(self, folder: Path, place: FolderContext, why: str) -> Iterator[Source | AccountEntry]:
        """Yield the entries of a folder of tools or packages.

        Packages are many and hold others' sample logs, so only a small folder of such a name is searched.
        """
        sizes = accumulate(len(folders) + len(files) for _, folders, files in os.walk(folder))
        is_large = any(size > limits.TOOLING_ENTRIES for size in sizes) and not _tracks_agents(folder)
        if folder.name in disk.HISTORY or is_large:
            yield AccountEntry(folder, Fate.NO_RUN, why)
        else:
            yield from _merged(folder, self._folder(folder, replace(place, aside=why)), why)

    def _is_plain_run(self, folder: Path, entries: Iterable[str], place: FolderContext) -> bool:
        """Return whether a folder whose text nobody has read holds a script that trains, and the story of its
        making.
        """
        if (place.run and not (place.log or place.in_data or place.aside)) or self._index.is_shared(folder):
            return False
        if folder == self._tree.root or (place.run and names.is_part(folder) and folder.parent == place.run):
            return False
        files = [folder / name for name in entries if disk.suffix(name) in disk.CODE | names.TEXT]
        files = [path for path in files if disk.inside(folder, path.name) and not self._tree.is_excluded(path)]
        try:
            texts = (path for path in files if names.text_role(path) in ("words", "report", "readme"))
            return any(
                agent_traces.of_file(path, in_data=False) is AgentTrace.WORDS
                or (
                    (names.is_told(path) or not (place.run or names.is_helper(folder)))
                    and agent_traces.has_own_words(path)
                )
                for path in texts
            ) and any(agent_traces.of_file(path, in_data=False) is AgentTrace.PIPELINE for path in files)
        except InputError:
            return False  # the file's own turn comes

    def _entry(self, path: Path, place: FolderContext, *, is_link: bool) -> Iterator[Source | AccountEntry]:
        found = links.run_behind(path, place, self._tree.root) if is_link else self._strays.run_in(path, place)
        if found:
            yield from self._take(found)
        elif is_link:
            yield AccountEntry(path, Fate.NO_RUN, "a link")
        elif (place.run and not place.aside) or (not place.run and self._strays.is_part(path)):
            yield AccountEntry(path, Fate.IN_RUN)
        else:
            yield AccountEntry(path, Fate.NO_RUN, place.aside or names.kind_in_words(path))

    def _harness(self, folder: Path) -> Iterator[Source | AccountEntry]:
        """Yield the entries of a harness's folder.

        A harness's reader knows its own files. Look only for those that it cannot open, and for other runs.
        """
        yield AccountEntry(folder, Fate.IN_RUN)
        if not os.access(folder, os.X_OK) or self._tree.is_too_deep(folder) or rows.is_saved(folder):
            return
        place = FolderContext(run=folder, aside="in a harness's folder")
        for path in self._inside(folder):
            is_folder = path.is_dir() and not path.is_symlink()
            if is_folder and not _is_harness_part(path):
                yield from self._sources(path, place.entering(path))
                continue
            for one in self._inside(path) if is_folder else [path]:
                yield from self._beside_harness(folder, one, place)

    def _beside_harness(self, harness: Path, path: Path, place: FolderContext) -> Iterator[Source]:
        """Look at a file at the top of a harness's folder, or at an entry of one of its parts."""
        is_general = path.parent == harness or names.is_helper(path.parent)  # as `logs` is, and `events` is not
        is_json = disk.suffix(path) in (".json", ".jsonl")
        if path.is_dir() and not path.is_symlink():
            yield from self._sources(path, place.entering(path)) if is_general else ()
        elif is_json and archives.is_log(path) and not disk.unpacked(path).exists():
            yield refused(path, f"it is compressed, so {harness} is read without it", "unpack it")
        elif is_json and path.is_symlink() and not disk.inside(harness, path.relative_to(harness)):
            yield refused(path, f"a link that leads out of {harness}, so that is read without it")
        elif is_general and not _OWN_FILES.search(path.name) and disk.inside(harness, path.relative_to(harness)):
            yield from filter(None, [self._strays.run_in(path, place)])

    def _inside(self, folder: Path) -> list[Path]:
        return sorted((path for path in folder.glob("*") if not self._tree.is_excluded(path)), key=disk.natural)

    def _sources(self, folder: Path, place: FolderContext) -> Iterator[Source]:
        found = self._tooling(folder, place, place.aside) if disk.is_tooling(folder) else self._folder(folder, place)
        return (source for source in found if isinstance(source, Source))

    def _take(self, source: Source, *, counted: bool = True) -> Iterator[Source | AccountEntry]:
        self._index.add(source)
        yield source
        if counted:
            yield AccountEntry(source.path, Fate.IN_RUN)


def _tracks_agents(folder: Path) -> bool:
    """Return whether a folder is an experiment tracker's, and a file in it is named as an agent's log."""
    files = (Path(name) for _, _, names_inside in os.walk(folder) for name in names_inside)
    return folder.name in disk.TRACKERS and any(names.is_agents_log(file) or names.is_told(file) for file in files)


def _is_harness_part(folder: Path) -> bool:
    return bool(names.is_part(folder) or sniffing.FOLDER_SIGNS.fullmatch(folder.name) or _COPIES.match(folder.name))


def _merged(folder: Path, found: Iterator[Source | AccountEntry], why: str = "") -> Iterator[Source | AccountEntry]:
    """Yield the entries under a folder, or one for the folder if none of them has to do with a run."""
    waiting: list[AccountEntry] = []
    for one in found:
        if not isinstance(one, AccountEntry) or one.fate is not Fate.NO_RUN:
            yield from (*waiting, one)
            yield from found
            return
        waiting.append(one)
    reasons = list(dict.fromkeys(entry.why for entry in waiting))
    yield AccountEntry(folder, Fate.NO_RUN, why or "; ".join(reasons[:3]) or "an empty folder")
