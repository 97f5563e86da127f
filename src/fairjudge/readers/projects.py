"""Telling a project, which is one run with all that is in it, from a folder in which runs are kept.

A project has Python code, and either a README, a file such as `pyproject.toml`, `requirements.txt` or `LICENSE`, or
only folders with names like `src` and `backend`. A folder is a study of several runs if it holds any of these:

- agents' logs or a harness's folders, other than one log at its top or in a folder such as `logs/`;
- folders with code in `runs/`, `trials/`, `submissions/` or the like;
- two folders at one depth that each have a `.git` or `LICENSE`, or each have code and a `log.md` or `notes.md`;
- two folders at one depth that have the same training script, or each have their own prose and code. Where the top has
  both a README and a file such as `pyproject.toml`, prose does not count, and the script must be in five folders.

Folders named like parts (`src`, `examples`, a package) never count. Look-alike folders further down, such as
`experiments/a` and `experiments/b`, stay part of a project that also trains a model elsewhere.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.entry_points import Modules, is_test
from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text
from fairjudge.readers import layouts, names, sniffing
from fairjudge.readers.folder_tree import FolderListing, Tree

_SCRIPTS_TRIED = 100  # in one folder, to find one that trains
_MANY_ALIKE = 5  # folders with the same training script, which even in a repository are runs
_SURELY_A_STUDY = 50  # folders that look like runs. Looking no further lets work on a large study start at once.


def is_project(tree: Tree, folder: Path) -> bool:
    """Return whether a folder is one project: it is marked or laid out as one, has code, and holds no runs of
    an agent.
    """
    here = tree.listing(folder)
    if not _looks_like_one(tree, folder) or not any(there.code for _, there in tree.below(folder)):
        return False
    kept = _kept_runs(tree, folder, is_repository=here.has_readme and here.has_manifest)
    if len(kept) >= _SURELY_A_STUDY or any(run.parent == folder or names.is_store(run.parent) for run in kept):
        return False
    if next(agent_logs(tree, folder), None) or _pairs_scripts_with_notes(tree, folder):
        return False
    if _trains(tree, folder, leave_out=frozenset(kept)):
        return True
    # With no model of its own it may be a study: tables of runs or folders of notes, and scripts that analyse them.
    return not kept and not any(
        there.datasets
        or (there.texts and names.is_store(place))
        or (there.logs and not there.code and place.parent == folder and not names.is_component(place))
        for place, there in tree.below(folder)
    )


def _looks_like_one(tree: Tree, folder: Path) -> bool:
    here = tree.listing(folder)
    if here.has_readme or here.has_manifest or (here.datasets and here.code):
        return True
    with_code = (child for child in here.folders if tree.has_loose_files(child, code=True))
    count = 0
    for child in with_code:
        if not names.is_component(child):
            return False
        count += 1
    return count > 1 or bool(count and here.code)


def agent_logs(tree: Tree, folder: Path) -> Iterator[Path]:
    """Yield the logs, harnesses' folders and tables of runs under a folder, without the results and data that look
    alike.
    """
    for place, there in tree.below(folder):
        is_data = any(names.is_material(Path(part)) for part in place.relative_to(folder).parts)
        if there.harness and not (is_data and there.harness == "dataset"):
            yield place
        if there.is_task and "workspace" in there.folders.names:
            yield place
        for path in (*there.logs, *there.datasets):
            if sniffing.is_agents(path, tree.columns, beside_code=bool(there.code), in_data=is_data):
                yield path


def own_log(tree: Tree, folder: Path) -> Path | None:
    """Return the log of the agent that wrote a marked project: its only one, at the top or in a folder such as
    `logs/`.
    """
    here = tree.listing(folder)
    if not (here.has_readme or here.has_manifest) or _kept_runs(tree, folder, is_repository=False):
        return None
    logs = list(islice(agent_logs(tree, folder), 2))
    if len(logs) != 1 or logs[0].name not in (there := tree.listing(logs[0].parent)).logs.names:
        return None
    is_placed = there is here or (not there.code and names.is_component(logs[0].parent))
    return logs[0] if is_placed and _trains(tree, folder) else None


def _pairs_scripts_with_notes(tree: Tree, folder: Path) -> bool:
    """Return whether training scripts have notes of their own, as in `a.py` with `a.md` beside `b.py` with `b.md`."""
    for place, there in tree.below(folder):
        if there.code and len(there.texts) > 1 and (place == folder or not names.is_component(place)):
            paired = [files[0] for files in layouts.file_runs(tree, place) if len(files) > 1]
            if len(list(islice((name for name in paired if _fits(place / name)), 2))) > 1:
                return True
    return False


def _kept_runs(tree: Tree, folder: Path, *, is_repository: bool) -> set[Path]:
    """Return the folders under one that look like runs and not like parts: they lie in `runs/`, or resemble
    each other.
    """
    kept: set[Path] = set()
    alike: dict[tuple[str, int], list[Path]] = {}  # by sign and depth
    for place in _possible_runs(tree, folder):
        if names.is_store(place.parent):
            kept.add(place)
        for sign, needed in _signs(tree, place, is_repository).items():
            others = alike.setdefault((sign, len(place.parts)), [])
            others.append(place)
            kept.update(others if len(others) >= needed else ())
        if len(kept) >= _SURELY_A_STUDY:
            break
    return kept


def _possible_runs(tree: Tree, folder: Path) -> Iterator[Path]:
    """Yield the folders under one that have code, and are not named as its parts are."""
    for child in tree.listing(folder).folders:
        if not (names.is_material(child) or names.is_sample(child)) and tree.has_loose_files(child, code=True):
            if not names.is_component(child):
                yield child
            if not names.is_source(child):
                yield from _possible_runs(tree, child)


def _signs(tree: Tree, folder: Path, in_repository: bool) -> dict[str, int]:
    """Return what suggests that a folder is a run, each with the number of folders that have to share it."""
    here = tree.listing(folder)
    scripts = (script.name for script in here.code[:_SCRIPTS_TRIED] if _fits(script))
    signs = dict.fromkeys(scripts, _MANY_ALIKE if in_repository else 2)
    if here.is_clone:
        signs["a repository"] = 2
    if any(map(names.is_log, here.texts)) or (here.texts and not in_repository):
        signs["notes"] = 2
    if here.has_readme and not in_repository and _trains(tree, folder):
        signs["a README"] = 2
    return signs


def _trains(tree: Tree, folder: Path, leave_out: frozenset[Path] = frozenset()) -> bool:
    """Yield whether any script under a folder, tests and the folders `leave_out` aside, fits a model."""

    def scripts(here: FolderListing) -> Iterator[Path]:
        yield from (script for script in here.code if not is_test(script.relative_to(folder).as_posix()))
        for child in here.folders:
            if child not in leave_out:
                yield from scripts(tree.listing(child))

    return any(map(_fits, islice(scripts(tree.listing(folder)), limits.CODE_FILES)))


def _fits(script: Path) -> bool:
    with suppress(InputError):
        return Modules({script.name: read_text(script, limits.CODE_BYTES)}).fits(script.name)
    return False
