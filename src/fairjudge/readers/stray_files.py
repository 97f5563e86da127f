"""Handle files that belong to no run.

One that shows an agent's work is a run of its own, or is refused with the reason.
"""

from dataclasses import replace
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.core.text import ARCHIVES, decode
from fairjudge.readers import agent_traces, archives, disk, log_text, names, sniffing
from fairjudge.readers.agent_traces import AgentTrace
from fairjudge.readers.folder_tree import Tree, file_source
from fairjudge.readers.formats import atif
from fairjudge.readers.run_file_index import FolderContext, RunFileIndex, refused
from fairjudge.readers.source import Source


class Strays:
    def __init__(self, tree: Tree, index: RunFileIndex) -> None:
        self._tree, self._index = tree, index

    def run_in(self, path: Path, place: FolderContext) -> Source | None:
        """Return the run that a file is, readable or not."""
        try:
            return self._examine(path, place)
        except (InputError, OSError) as error:
            is_needed = place.is_kept_for_runs or (names.is_agents_log(path) and not place.in_data)
            is_needed = is_needed or _may_hide_runs(path, place, error)
            cause = str(getattr(error, "strerror", error)).removeprefix(f"{path}: ")
            return refused(path, cause) if is_needed and not names.is_table(path) else None

    def is_part(self, path: Path) -> bool:
        """Return whether a file is read with a log near it: a subagent's log, a continuation, or a long output."""
        if path.parent.name == "tool-results" or (path.parent.name == "subagents" and not archives.is_compressed(path)):
            path = path.parent.parent
        places = [path] if archives.is_compressed(path) or disk.suffix(path) != ".jsonl" else [path, path.parent]
        return any(
            place.parent.is_relative_to(self._tree.root) and place.name in self._tree.listing(place.parent).parts
            for place in places
        )

    def _examine(self, path: Path, place: FolderContext) -> Source | None:
        suffix = disk.suffix(path)
        if path.name.startswith("._") or (place.run and not place.aside and suffix in disk.CODE) or not path.is_file():
            return None
        if suffix == ".parquet":
            is_runs = not place.in_data and sniffing.kind_of(path, self._tree.columns) == "dataset"
            return file_source("dataset", path) if is_runs and (place.aside or not place.run or place.log) else None
        start = agent_traces.first_bytes(path)
        if archives.is_compressed(path) and log_text.is_copy(path, path.with_suffix("")):
            return None
        if (archives.is_packed(start) or path.suffix.lower() in ARCHIVES) and suffix != ".eval":
            if not archives.is_log(path):
                return _archive(path, place)
        elif _is_clutter(path, place) and not start.lstrip().startswith((b"{", b"[")):
            return None
        trace = agent_traces.of_file(path, in_data=place.in_data)
        if trace and (self.is_part(path) or _belongs_to(path, place.log)):
            return None
        if trace is AgentTrace.PROSE:  # above folders of runs, such a file is a study's notes on them
            is_notes = self._index.holds_runs(path.parent) and not self._index.is_shared(path.parent)
            trace = None if is_notes and not names.is_told(path) else AgentTrace.MAYBE_LOG
        if trace in (AgentTrace.LOG, AgentTrace.UNKNOWN_LOG) or (
            trace is AgentTrace.MAYBE_LOG and _needs_reading(path, place)
        ):
            return _log(path, place)  # if it cannot be read, reading says why
        return self._words(path, place, trace)

    def _words(self, path: Path, place: FolderContext, trace: AgentTrace | None) -> Source | None:
        """Return a log in plain text that no run has read, with the script of its name."""
        is_text = names.text_role(path) in ("words", "report")
        script, is_shared = disk.inside(path.parent, f"{names.stem(path)}.py"), self._index.is_shared(path.parent)
        if is_shared and any(self._index.has_file(path.with_name(names.stem(path) + end)) for end in names.STRUCTURED):
            return None  # a rendering of the log beside it
        if place.is_kept_for_runs:
            is_among_runs = is_text and (script or (is_shared and not names.is_generic(path)))
            is_run = trace is AgentTrace.WORDS or (is_among_runs and agent_traces.has_own_words(path))
        else:
            is_run = trace is AgentTrace.WORDS and names.is_work_log(path) and not _was_read(path, place)
        if not is_run:
            return None
        if is_text and log_text.is_text(log_text.head(path)):
            return file_source("plain", *filter(None, [script]), path)
        return refused(path, "a log that is damaged, or not named .md, .txt or .log")


def _is_clutter(path: Path, place: FolderContext) -> bool:
    """Return whether a file is of a kind that comes in thousands, so that only its first bytes are worth reading."""
    is_data = place.in_data and not names.is_work_log(path) and disk.suffix(path) not in names.STRUCTURED
    is_table = names.is_table(path) and not place.is_kept_for_runs
    return is_data or is_table or names.is_media(path) or names.is_source_code(path)


def _may_hide_runs(path: Path, place: FolderContext, error: Exception) -> bool:
    """Return whether a file is an archive that could not be looked through, and that nothing shows to be data.

    A folder of data explains one that is large or of another type. It does not explain damage.
    """
    if not names.is_archive(path) or names.is_packed_data(path):
        return False
    try:
        start = agent_traces.first_bytes(path)
    except OSError:
        return True
    is_whole = isinstance(error, limits.LimitError) or not archives.is_listable(start)
    return archives.is_packed(start) and (names.is_packed_runs(path) or not (place.in_data and is_whole))


def _belongs_to(path: Path, log: Path | None) -> bool:
    return log is not None and (log_text.is_copy(path, log) or path.name in {one.name for one in atif.referenced(log)})


def _archive(path: Path, place: FolderContext) -> Source | None:
    if archives.is_compressed(path) and not archives.is_packed(start := archives.read_start(path, limits.MEMBER_BYTES)):
        trace = agent_traces.of_text(path.with_suffix(""), decode(start), in_data=place.in_data)
        is_run = trace in agent_traces.SURE or (trace is AgentTrace.PIPELINE and not place.in_data)
        name = path.stem if is_run or (trace and place.is_kept_for_runs) else None
    else:
        most = limits.DATA_ARCHIVE_BYTES if names.is_packed_data(path) and not place.is_kept_for_runs else limits.BYTES
        found = agent_traces.in_archive(path, most, in_data=place.in_data)
        name = next((name for name, trace in found if trace in agent_traces.SURE or place.is_kept_for_runs), None)
    return refused(path, f"it holds {name}, and archives are not read", "unpack it") if name else None


def _was_read(path: Path, place: FolderContext) -> bool:
    """Return whether the run around a text has its words: it read the file, or its log shows it."""
    if place.run is None:
        return False
    if place.log:
        return agent_traces.is_shown_in(path, place.log)
    is_seen = not place.aside and not path.name.startswith(".") and names.is_prose(place.run, path)
    return is_seen and log_text.is_text(log_text.head(path)) and names.text_role(path) != "other"


def _log(path: Path, place: FolderContext) -> Source:
    """Return a log with the files beside it that it names, unless those are another run's."""
    source = file_source("log", path)
    if names.is_generic(path) and path.parent != place.run:
        source = replace(source, name=path.absolute().parent.name)
    return source if path.parent == place.run else replace(source, members=None, mentioned_only=True)


def _needs_reading(path: Path, place: FolderContext) -> bool:
    """Return whether a file that may be a log has to be accounted for as one: beside runs, or in a run that has no
    other.
    """
    if place.is_kept_for_runs:
        return True
    is_log = names.is_agents_log(path) or names.is_told(path) or disk.suffix(path) in names.TEXT
    is_placed = place.run in (None, path.parent) or names.is_work_log(path.parent) or path.parent.name == "logs"
    return is_log and is_placed and not place.in_data and not place.log
