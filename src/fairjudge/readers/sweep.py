"""Going through every entry under a path once the runs are found, so that nothing drops out of a gate unseen.

Discovery goes by names and layouts. This goes by content, and owes it nothing but the list of what it took. An entry
that shows an agent's work and lies in no run becomes a run of its own, or one that is refused with the reason.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.account import Entry, Fate
from fairjudge.core.errors import InputError
from fairjudge.core.text import ARCHIVES, decode
from fairjudge.readers import disk, log_text, names, packed, sniffing, traces
from fairjudge.readers.formats import atif
from fairjudge.readers.source import Source
from fairjudge.readers.traces import Trace
from fairjudge.readers.tree import Tree, file_source, folder_source

_WHOLE, _PLAIN = "", "/"  # in place of a log's path: a harness's folder, and a run with no structured log
_LOG_TYPES = (".jsonl", ".ndjson", ".traj", ".eval")
_EXCLUDE = "or leave it out with --exclude"


class Taken:
    """What the sources found so far consist of. It keeps hashes of paths, which take a fraction of their memory."""

    def __init__(self) -> None:
        self._files: set[int] = set()
        self._folders: dict[int, str] = {}
        self._shared: set[int] = set()
        self._above: set[int] = set()

    def add(self, source: Source) -> None:
        files = [*filter(None, [source.log]), *(source.members or ()), *source.tables]
        self._files.update(map(hash, files))
        if hash(source.path.parent) not in self._above:
            self._above.update(map(hash, source.path.parents))
        if source.path != source.folder:
            self._files.add(hash(source.path))
            self._shared.add(hash(source.folder))
        elif source.log:
            self._folders[hash(source.path)] = str(source.log.relative_to(source.path))
        else:
            self._folders[hash(source.path)] = _PLAIN if source.reader == "plain" else _WHOLE

    def has_file(self, path: Path) -> bool:
        return hash(path) in self._files

    def log_of(self, folder: Path) -> str | None:
        """The log of the run that a folder is, relative to it. None if it is no run."""
        return self._folders.get(hash(folder))

    def holds_runs(self, folder: Path) -> bool:
        return hash(folder) in self._above

    def is_shared(self, folder: Path) -> bool:
        """Whether some files in a folder are runs of their own."""
        return hash(folder) in self._shared


@dataclass(frozen=True)
class _Place:
    """What is known of a folder from those above it."""

    top: Path  # links may lead anywhere under this
    run: Path | None = None
    log: Path | None = None  # the run's structured log
    in_data: bool = False
    aside: str = ""  # why runs were not looked for here, or its files are no part of the run around it

    @property
    def is_kept_for_runs(self) -> bool:
        """Whether nothing but a run would explain a log-like file here."""
        return not (self.run or self.in_data or self.aside)


class Sweep:
    def __init__(self, tree: Tree, taken: Taken) -> None:
        self._tree, self._taken = tree, taken

    def __iter__(self) -> Iterator[Source | Entry]:
        return self._folder(self._tree.root, _Place(top=self._tree.root))

    def _folder(self, folder: Path, place: _Place) -> Iterator[Source | Entry]:
        log = self._taken.log_of(folder)
        if log == _WHOLE:
            yield Entry(folder, Fate.IN_RUN)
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
            place = _Place(top=folder, run=folder, log=None if log == _PLAIN else folder / log)
        elif self._is_plain_run(folder, entries, place):
            yield from self._take(folder_source(folder, "plain"), counted=False)
            place = _Place(top=folder, run=folder)
        foreign = disk.foreign_entries(folder, entries)
        for name in sorted(entries, key=disk.natural):
            path, is_folder = folder / name, entries[name]
            if self._tree.is_excluded(path):
                yield Entry(path, Fate.EXCLUDED)
            elif is_folder and (name in foreign or disk.is_tooling(path)):
                yield from self._tooling(path, place, foreign.get(name, "a tool's own folder"))
            elif name in foreign:
                yield Entry(path, Fate.NO_RUN, foreign[name])
            elif is_folder or self._taken.log_of(path) is not None:
                yield from _merged(path, self._folder(path, _entering(path, place)))
            elif self._taken.has_file(path):
                yield Entry(path, Fate.IN_RUN)
            else:
                yield from self._link(path, place) if is_folder is None else self._file(path, place)

    def _tooling(self, folder: Path, place: _Place, why: str) -> Iterator[Source | Entry]:
        """Packages are many and hold others' sample logs, so only a small folder of such a name is searched."""
        sizes = accumulate(len(folders) + len(files) for _, folders, files in os.walk(folder))
        if folder.name in disk.HISTORY or any(size > limits.TOOLING_ENTRIES for size in sizes):
            yield Entry(folder, Fate.NO_RUN, why)
        else:
            yield from _merged(folder, self._folder(folder, replace(place, aside=place.aside or why)))

    def _is_plain_run(self, folder: Path, entries: Iterable[str], place: _Place) -> bool:
        """Whether a folder whose text nobody has read holds a script that trains, and the story of its making."""
        if (place.run and not (place.log or place.in_data or place.aside)) or self._taken.is_shared(folder):
            return False
        if folder == self._tree.root or (place.run and names.is_part(folder) and folder.parent == place.run):
            return False
        files = [folder / name for name in entries if disk.suffix(name) in disk.CODE | names.TEXT]
        files = [path for path in files if disk.inside(folder, path.name) and not self._tree.is_excluded(path)]
        try:
            texts = (path for path in files if names.text_role(path) in ("words", "report", "readme"))
            return any(
                traces.of_file(path, in_data=False) is Trace.WORDS
                or ((names.is_told(path) or not (place.run or names.is_helper(folder))) and traces.has_own_words(path))
                for path in texts
            ) and any(traces.of_file(path, in_data=False) is Trace.PIPELINE for path in files)
        except InputError:
            return False  # the file's own turn comes

    def _file(self, path: Path, place: _Place) -> Iterator[Source | Entry]:
        try:
            found = self._examine(path, place)
        except (InputError, OSError) as error:
            is_needed = place.is_kept_for_runs or names.is_agents_log(path)
            found = _refused(path, _cause(error, path)) if is_needed and not names.is_table(path) else None
        if found:
            yield from self._take(found)
        else:
            yield _passed(path, place)

    def _examine(self, path: Path, place: _Place) -> Source | None:
        """The run that a file is, readable or not."""
        if path.name.startswith("._") or not path.is_file():
            return None
        if place.run and not place.aside and disk.suffix(path) in disk.CODE:
            return None
        start = traces.first_bytes(path)
        if packed.is_compressed(path) and log_text.is_copy(path, path.with_suffix("")):
            return None
        if (packed.is_packed(start) or path.suffix.lower() in ARCHIVES) and disk.suffix(path) != ".eval":
            if not packed.is_log(path):
                return self._archive(path, place)
        elif names.is_media(path) and not start.lstrip().startswith((b"{", b"[")):
            return None
        trace = traces.of_file(path, in_data=place.in_data)
        if disk.suffix(path) == ".eval" or (trace is Trace.LOG and not self._is_part(path, place)):
            return _log(path, place)
        if trace is Trace.LOG or (trace and self._is_part(path, place)):
            return None
        if trace is Trace.PROSE:  # above folders of runs, such a file is a study's notes on them
            is_notes = self._taken.holds_runs(path.parent) and not self._taken.is_shared(path.parent)
            trace = None if is_notes and not names.is_told(path) else Trace.MAYBE_LOG
        if trace is Trace.UNKNOWN_LOG or (trace is Trace.MAYBE_LOG and _needs_reading(path, place)):
            return _log(path, place)  # reading says what is wrong
        return self._words(path, place, trace)

    def _words(self, path: Path, place: _Place, trace: Trace | None) -> Source | None:
        """A log in plain text that no run has read, with the script of its name."""
        is_text = names.text_role(path) in ("words", "report")
        script, is_shared = disk.inside(path.parent, f"{names.stem(path)}.py"), self._taken.is_shared(path.parent)
        if is_shared and any(self._taken.has_file(path.with_name(names.stem(path) + end)) for end in names.STRUCTURED):
            return None  # a rendering of the log beside it
        if place.is_kept_for_runs:
            is_among_runs = is_text and (script or (is_shared and not names.is_generic(path)))
            is_run = trace is Trace.WORDS or (is_among_runs and traces.has_own_words(path))
        else:
            is_run = trace is Trace.WORDS and names.is_work_log(path) and not _was_read(path, place)
        if not is_run:
            return None
        if is_text and log_text.is_text(log_text.head(path)):
            return file_source("plain", *filter(None, [script]), path)
        return _refused(path, f"a log that is damaged, or not named .md, .txt or .log; mend it, {_EXCLUDE}")

    def _archive(self, path: Path, place: _Place) -> Source | None:
        if packed.is_compressed(path) and not packed.is_packed(start := packed.read_start(path, limits.MEMBER_BYTES)):
            inner = path.with_suffix("")
            trace = traces.of_text(inner, decode(start), in_data=place.in_data)
            found = {inner.name: trace} if trace else {}
            is_run = trace is Trace.PIPELINE and not place.in_data
        else:
            found, is_run = {}, False
            for name, trace in traces.in_archive(path, in_data=place.in_data):
                found[name] = trace
                if trace in (Trace.LOG, Trace.UNKNOWN_LOG):
                    break
        kinds = set(found.values())
        is_run = is_run or bool(kinds & {Trace.LOG, Trace.UNKNOWN_LOG}) or (Trace.WORDS in kinds)
        if is_run or (kinds and place.is_kept_for_runs):
            return _refused(path, f"it holds {list(found)[-1]}, and archives are not read; unpack it, {_EXCLUDE}")
        return None

    def _is_part(self, path: Path, place: _Place) -> bool:
        """Whether a log is a copy of its run's, or was read with another: a subagent's, or a continuation."""
        if place.log and (
            log_text.is_copy(path, place.log) or path.name in {one.name for one in atif.referenced(place.log)}
        ):
            return True
        above = [folder for folder in path.parents[:3] if folder.is_relative_to(self._tree.root)]
        return not packed.is_compressed(path) and any(
            name in self._tree.listing(folder).parts for folder in above for name in path.relative_to(folder).parts[:1]
        )

    def _link(self, link: Path, place: _Place) -> Iterator[Source | Entry]:
        """Nothing that lies outside is read into the results. A link that stands for a run there is refused."""
        target = Path(os.path.realpath(link))
        top = place.run or place.top
        if not os.path.exists(target):  # noqa: PTH110 - never raises
            is_log = names.is_agents_log(link) or (names.is_told(link) and not place.aside)
            is_log = is_log or (disk.suffix(link) in _LOG_TYPES and not (place.aside or place.in_data))
            is_lost = is_log or (place.is_kept_for_runs and not (names.is_material(link) or names.is_table(link)))
            is_lost = is_lost and not target.is_symlink()  # a circle never stood for anything
            why = f"a link to nothing; mend it, {_EXCLUDE}" if is_lost else None
        elif target.is_relative_to(os.path.realpath(self._tree.root)) and not place.run:
            why = None  # it has its own turn
        elif target.is_relative_to(os.path.realpath(top)) or Path(os.path.realpath(top)).is_relative_to(target):
            why = None
        elif self._leads_to_run(link, target, place):
            why = f"a link that leads out of {top}, so it is not read; name it as a PATH, {_EXCLUDE}"
        else:
            why = None
        yield from self._take(_refused(link, why)) if why else [Entry(link, Fate.NO_RUN, "a link")]

    def _leads_to_run(self, link: Path, target: Path, place: _Place) -> bool:
        is_folder = target.is_dir()
        if is_folder and place.run and (names.is_material(link) or names.is_source(link)):
            return False
        if target.is_relative_to(os.path.realpath(self._tree.root)) and (is_folder or place.log):
            return False
        sure = {Trace.LOG, Trace.UNKNOWN_LOG, Trace.WORDS}
        place = _entering(link, place) if is_folder else place
        if not is_folder and place.run and not (place.log or place.aside) and names.is_prose(place.run, link):
            return names.text_role(link) in ("words", "report", "readme")  # the run's own words
        files = disk.walk(target) if is_folder else iter([target])
        for path in islice(files, limits.RUN_ENTRIES):
            try:
                if path.is_file() and not names.is_media(path):
                    trace = traces.of_text(path if is_folder else link, log_text.head(path), in_data=place.in_data)
                    is_packed = path.suffix.lower() in ARCHIVES and not names.is_table(path)
                    if trace in sure or (place.is_kept_for_runs and (trace or is_packed)):
                        return True
                elif path.is_dir() and place.is_kept_for_runs:
                    return True  # a further link
            except InputError:
                if place.is_kept_for_runs:
                    return True
        return place.is_kept_for_runs and next(files, None) is not None

    def _take(self, source: Source, *, counted: bool = True) -> Iterator[Source | Entry]:
        self._taken.add(source)
        yield source
        if counted:
            yield Entry(source.path, Fate.IN_RUN)


def _entering(folder: Path, place: _Place) -> _Place:
    aside = place.aside or ("in a hidden folder" if folder.name.startswith(".") else "")
    return replace(place, in_data=place.in_data or names.is_material(folder), aside=aside)


def _was_read(path: Path, place: _Place) -> bool:
    """Whether the run around a text has its words: it read the file, or its log shows it."""
    if place.run is None:
        return False
    if place.log:
        return traces.is_shown_in(path, place.log)
    is_seen = not place.aside and not path.name.startswith(".") and names.is_prose(place.run, path)
    return is_seen and log_text.is_text(log_text.head(path)) and names.text_role(path) != "other"


def _log(path: Path, place: _Place) -> Source:
    """A log with the files beside it that it names, unless those are another run's."""
    source = file_source("log", path)
    if names.is_generic(path) and path.parent != place.run:
        source = replace(source, name=path.absolute().parent.name)
    return source if path.parent == place.run else replace(source, members=None, mentioned_only=True)


def _needs_reading(path: Path, place: _Place) -> bool:
    """Whether a file that may be a log has to be accounted for as one: beside runs, or in a run that has no other."""
    if place.is_kept_for_runs:
        return True
    is_log = names.is_agents_log(path) or names.is_told(path) or disk.suffix(path) in names.TEXT
    return is_log and not place.in_data and (not place.log or not place.run)


def _passed(path: Path, place: _Place) -> Entry:
    if place.run and not place.aside:
        return Entry(path, Fate.IN_RUN)
    return Entry(path, Fate.NO_RUN, place.aside or names.kind_in_words(path))


def _merged(folder: Path, found: Iterator[Source | Entry]) -> Iterator[Source | Entry]:
    """The entries under a folder, or one for the folder if none of them has to do with a run."""
    waiting: list[Entry] = []
    for one in found:
        if not isinstance(one, Entry) or one.fate is not Fate.NO_RUN:
            yield from (*waiting, one)
            yield from found
            return
        waiting.append(one)
    reasons = list(dict.fromkeys(entry.why for entry in waiting))
    yield Entry(folder, Fate.NO_RUN, "; ".join(reasons[:3]) or "an empty folder")


def _cause(error: Exception, path: Path) -> str:
    cause = error.strerror if isinstance(error, OSError) else str(error).removeprefix(f"{path}: ")
    return f"{cause}; mend it, {_EXCLUDE}"


def _refused(path: Path, why: str) -> Source:
    return Source(path=path, name=path.name, reader="refused", refusal=why)
