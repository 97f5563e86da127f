"""Telling a project, which is one run with all that is in it, from a folder in which runs are kept."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.entry_points import Modules, is_test
from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text
from fairjudge.readers import layouts, names, sniffing
from fairjudge.readers.tree import Listing, Tree

_SCRIPTS_TRIED = 100  # in one folder, to find one that trains
_MANY_ALIKE = 5  # folders with the same training script, which even in a repository are runs


def is_project(tree: Tree, folder: Path) -> bool:
    """Whether a folder is one project: it is marked or laid out as one, has code, and holds no runs of an agent."""
    here = tree.listing(folder)
    if not _looks_like_one(tree, folder) or not any(there.code for _, there in tree.below(folder)):
        return False
    if _has_agent_logs(tree, folder) or _pairs_scripts_with_notes(tree, folder):
        return False
    kept = list(_kept_runs(tree, folder, is_repository=here.has_readme and here.has_manifest))
    if any(run.parent == folder or names.is_store(run.parent) for run in kept):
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
    """The logs, harnesses' folders and tables of runs under a folder, without the results and data that look alike."""
    for place, there in tree.below(folder):
        is_data = any(names.is_material(Path(part)) for part in place.relative_to(folder).parts)
        if there.harness and not (is_data and there.harness == "dataset"):
            yield place
        if there.is_task and "workspace" in there.folders.names:
            yield place
        for path in (*there.logs, *there.datasets):
            if sniffing.is_agents(path, tree.columns, beside_code=bool(there.code), in_data=is_data):
                yield path


def _has_agent_logs(tree: Tree, folder: Path) -> bool:
    return next(agent_logs(tree, folder), None) is not None


def own_log(tree: Tree, folder: Path) -> Path | None:
    """The log of the agent that wrote a marked project: its only one, at the top or in a folder such as `logs/`."""
    here = tree.listing(folder)
    logs = list(islice(agent_logs(tree, folder), 2)) if here.has_readme or here.has_manifest else []
    if len(logs) != 1 or logs[0].name not in (there := tree.listing(logs[0].parent)).logs.names:
        return None
    is_placed = there is here or (not there.code and names.is_component(logs[0].parent))
    if not is_placed or any(_kept_runs(tree, folder, is_repository=False)):
        return None
    return logs[0] if _trains(tree, folder) else None


def _pairs_scripts_with_notes(tree: Tree, folder: Path) -> bool:
    """As in `a.py` with `a.md` beside `b.py` with `b.md`, where both scripts train."""
    for place, there in tree.below(folder):
        if there.code and len(there.texts) > 1 and (place == folder or not names.is_component(place)):
            paired = [files[0] for files in layouts.file_runs(tree, place) if len(files) > 1]
            if len(list(islice((name for name in paired if _fits(place / name)), 2))) > 1:
                return True
    return False


def _kept_runs(tree: Tree, folder: Path, *, is_repository: bool) -> Iterator[Path]:
    """The folders under one that look like runs and not like parts: they lie in `runs/`, or resemble each other."""
    here = tree.listing(folder)
    children = [child for child in here.folders if not names.is_material(child) and not names.is_sample(child)]
    peers = [child for child in children if not names.is_component(child) and tree.has_loose_files(child, code=True)]
    if names.is_store(folder):
        yield from peers
    elif len(peers) > 1:
        signs = {peer: _signs(tree, peer, is_repository, many=len(peers) >= _MANY_ALIKE) for peer in peers}
        counts = Counter(sign for own in signs.values() for sign in own)
        yield from (peer for peer in peers if any(counts[sign] > 1 for sign in signs[peer]))
    for child in children:
        yield from _kept_runs(tree, child, is_repository=is_repository)


def _signs(tree: Tree, folder: Path, in_repository: bool, *, many: bool) -> set[str]:
    """What would make a folder a run, if another beside it had the same."""
    here = tree.listing(folder)
    signs = {"repository"} if here.is_clone else set()
    signs |= {"notes"} if any(map(names.is_log, here.texts)) or (here.texts and not in_repository) else set()
    if many or not in_repository:
        signs |= {script.name for script in here.code[:_SCRIPTS_TRIED] if _fits(script)}
        signs |= {"readme"} if here.has_readme and _trains(tree, folder) else set()
    return signs


def _trains(tree: Tree, folder: Path, leave_out: frozenset[Path] = frozenset()) -> bool:
    """Whether any script under a folder, tests and the folders `leave_out` aside, fits a model."""

    def scripts(here: Listing) -> Iterator[Path]:
        yield from (script for script in here.code if not is_test(script.relative_to(folder).as_posix()))
        for child in here.folders:
            if child not in leave_out:
                yield from scripts(tree.listing(child))

    return any(map(_fits, islice(scripts(tree.listing(folder)), limits.CODE_FILES)))


def _fits(script: Path) -> bool:
    with suppress(InputError):
        return Modules({script.name: read_text(script, limits.CODE_BYTES)}).fits(script.name)
    return False
