"""Deciding whether a folder that no harness marks is one run, several, or only a place where runs lie."""

import os
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from fairjudge.readers import disk, log_text, names, prose
from fairjudge.readers.folder_tree import FolderListing, Tree


def _children(here: FolderListing) -> Iterator[Path]:
    return (child for child in here.folders if not names.is_material(child))


def _peers(here: FolderListing) -> Iterator[Path]:
    """Return the subfolders that could be runs of their own."""
    return (child for child in _children(here) if not names.is_part(child))


def _several(found: Iterator[Path]) -> bool:
    return len(list(islice(found, 2))) > 1


def sole_log(tree: Tree, folder: Path) -> Path | None:
    """Return the log that makes the whole folder one run, if there is one."""
    here = tree.listing(folder)
    if corpus := next((log for log in here.logs if disk.unpacked(log).name == "run.json"), None):
        return corpus if len(here.logs) == 1 or here.code else None
    if not here.logs:
        return _log_in_part(tree, folder)
    if len(here.logs) > 1:
        return None
    if names.is_generic(here.logs[0]):
        return None if _several(filter(tree.has_sure_run, _peers(here))) else here.logs[0]
    if any(map(tree.has_sure_run, _peers(here))) or _several(filter(tree.has_loose_files, _peers(here))):
        return None
    has_code = here.code or any(tree.has_loose_files(child, code=True) for child in here.folders)
    is_own_folder = folder != tree.root and not (names.is_part(folder) or names.is_material(folder))
    return here.logs[0] if has_code or is_own_folder else None


def _log_in_part(tree: Tree, folder: Path) -> Path | None:
    """Return a run's log from one of its subfolders, as in `run/logs/session.jsonl` beside `run/workspace/train.py`."""
    here = tree.listing(folder)
    if not any(map(names.is_part, here.folders)):
        return None
    below = list(islice(filter(tree.has_logs, here.folders), 2))
    if len(below) != 1 or not names.is_part(below[0]):
        return None
    there = tree.listing(below[0])
    if len(there.logs) != 1 or there.code or any(map(tree.has_logs, there.folders)):
        return None
    if any(tree.has_sure_run(child) for child in here.folders if child != below[0]):
        return None
    has_code = here.code or any(
        names.is_part(child) and tree.has_loose_files(child, code=True) for child in here.folders
    )
    return there.logs[0] if has_code else None


def is_other_run(tree: Tree, child: Path) -> bool:
    """Return whether a folder inside a run is a run of its own. A copy of the log in `logs/` does not make it one."""
    there = tree.listing(child)
    if names.is_part(child):
        return bool(there.harness) or any(map(tree.has_logs, there.folders))
    return tree.has_logs(child)


def file_runs(tree: Tree, folder: Path) -> list[tuple[str, ...]]:
    """Return the runs that share a folder, each as its files: `a.py` with `a.md` beside `b.py` with `b.md`, or logs
    alone.
    """
    here = tree.listing(folder)
    if not here.texts:
        return []
    by_stem: dict[str, tuple[str, ...]] = {}
    for name in chain(here.code.names, here.texts.names):
        stem = name.rpartition(".")[0]
        by_stem[stem] = (*by_stem.get(stem, ()), name)
    pairs = [files for files in by_stem.values() if len({disk.suffix(name) in disk.CODE for name in files}) > 1]
    if len(pairs) > 1 and not any(names.is_generic(text) for text in here.texts):
        return list(by_stem.values())
    if any(map(tree.has_sure_run, here.folders)):
        return [] if is_plain_run(tree, folder) else pairs
    has_code = here.code or any(tree.has_loose_files(child, code=True) for child in here.folders)
    if has_code or here.has_data or all(map(names.is_generic, here.texts)):
        return []
    return [(text,) for text in here.texts.names] if len(here.texts) > 1 or folder == tree.root else []


def is_plain_run(tree: Tree, folder: Path) -> bool:
    """Return whether a folder's loose scripts and text, with its subfolders, are one run."""
    here = tree.listing(folder)
    if not (here.code or here.texts or any(map(names.is_part, _children(here)))):
        return False
    if not here.code and (here.is_results or (here.is_task and folder != tree.root and not here.texts)):
        return False
    sure = list(islice(filter(tree.has_sure_run, _children(here)), 2))
    if len(sure) > 1 or any(map(tree.has_logs, here.folders)):
        return False
    heads = [log_text.head(script) for script in here.code[:20] if os.access(script, os.R_OK)]
    trains = any(map(prose.is_pipeline, heads))
    if sure:
        return trains and bool(here.texts)  # a run with one experiment kept aside
    imported = prose.imported("\n".join(heads))
    peers = list(islice((peer for peer in _peers(here) if peer.name not in imported and tree.has_loose_files(peer)), 2))
    if len(peers) > 1 or (peers and not (trains or here.texts)):
        return False
    if here.code:
        return True
    has_code = any(tree.has_loose_files(child, code=True) for child in _children(here))
    if here.texts:
        return has_code or (not peers and (not here.has_data or any(map(names.is_generic, here.texts))))
    return has_code and not any(_holds_runs(tree, child) for child in _children(here))


def _holds_runs(tree: Tree, part: Path) -> bool:
    there = tree.listing(part)
    return not there.code and _several(filter(tree.has_loose_files, _peers(there)))
