"""Handle symbolic links that belong to no run.

One that stands for a run is refused: nothing behind it is read into the results.
"""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.errors import InputError
from fairjudge.core.text import ARCHIVES
from fairjudge.readers import agent_traces, disk, log_text, names, sniffing
from fairjudge.readers.run_file_index import FolderContext, refused
from fairjudge.readers.source import Source

_WORDS = ("words", "report", "readme")
_LOG_TYPES = (".jsonl", ".ndjson", ".traj", ".eval")


def run_behind(link: Path, place: FolderContext, root: Path) -> Source | None:
    """Return the refusal of a link under `root`, unless it plainly stands for no run or its target is searched too."""
    target = Path(os.path.realpath(link))
    if not os.path.exists(target):  # noqa: PTH110 - never raises
        is_circle = target.is_symlink()  # which never stood for anything
        return refused(link, "a link to nothing") if _was_run(link, place) and not is_circle else None
    if Path(os.path.realpath(link.parent)).is_relative_to(target) or is_searched(link, place.run or root):
        return None
    if (is_searched(link, root) and (place.log or target.is_dir())) or not _leads_to_run(link, target, place):
        return None
    return refused(link, f"a link that leads out of {place.run or root}, so it is not read", "name it as a PATH")


def is_searched(link: Path, top: Path) -> bool:
    """Return whether a link's target has its own turn under `top`. One in `.git`, as git-annex makes them, has not."""
    target, top = Path(os.path.realpath(link)), Path(os.path.realpath(top))
    return target.is_relative_to(top) and not any(disk.is_tooling(Path(part)) for part in target.relative_to(top).parts)


def _was_run(link: Path, place: FolderContext) -> bool:
    """Return whether a link to nothing, by its name and place, may have led to a run. Those to data often dangle."""
    if place.is_kept_for_runs:
        return not (names.is_material(link) or names.is_table(link))
    if place.aside:
        return names.is_agents_log(link)
    is_log = disk.suffix(link) in _LOG_TYPES or (disk.suffix(link) == ".json" and names.is_generic(link))
    return names.is_told(link) or (not place.in_data and (is_log or names.is_agents_log(link)))


def _leads_to_run(link: Path, target: Path, place: FolderContext) -> bool:
    if not target.is_dir():
        is_words = place.run and names.is_prose(place.run, link) and names.text_role(link) in _WORDS
        if is_words and not place.aside:
            return not place.log or _shows_run(target, link.with_name("log.md"), place)
        return _shows_run(target, link, place)
    if place.run and (names.is_material(link) or names.is_source(link)):
        return False
    place, files = place.entering(link), _files(target)
    if any(_shows_run(path, path, place) for path in islice(files, limits.RUN_ENTRIES)):
        return True
    return place.is_kept_for_runs and next(files, None) is not None


def _files(folder: Path) -> Iterator[Path]:
    """Yield the files and links under a folder, hidden ones too."""
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not disk.is_tooling(Path(name))]
        yield from (Path(parent, name) for name in files)
        yield from filter(Path.is_symlink, (Path(parent, name) for name in folders))


def _shows_run(path: Path, named: Path, place: FolderContext) -> bool:
    if not path.is_file() or names.is_media(named) or names.is_table(named):
        return path.is_symlink() and path.is_dir() and place.is_kept_for_runs  # where that leads is not known
    if disk.suffix(path) == ".parquet":
        return not place.in_data and sniffing.kind_of(path, {}) == "dataset"
    try:
        trace = agent_traces.of_text(named, log_text.head(path), in_data=place.in_data)
    except InputError:
        return place.is_kept_for_runs
    return trace in agent_traces.SURE or (
        place.is_kept_for_runs and (trace is not None or named.suffix.lower() in ARCHIVES)
    )
