"""Finding the runs under a path, and leaving out what only lies beside them."""

import filecmp
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from fairjudge.core.account import Account, AccountEntry, Fate
from fairjudge.core.errors import InputError
from fairjudge.core.vocabulary import Layout
from fairjudge.readers import disk, layouts, names, projects, rows, sniffing, tabular
from fairjudge.readers.folder_tree import FolderListing, Tree, file_source, folder_source
from fairjudge.readers.formats import inspect
from fairjudge.readers.run_file_index import RunFileIndex
from fairjudge.readers.source import Source, SourcePart
from fairjudge.readers.sweep import Sweep

_HARNESS_FILES = {"journal.json", "tree_plot.html", "trace.json", "main_log", "logs.txt", "info_logs.txt"}


def find_sources(
    paths: Sequence[Path],
    exclude: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    layout: Layout = Layout.AUTO,
    account: Account | None = None,
) -> Iterator[Source]:
    """Return the runs at or under `paths`, each once, in a fixed order. `columns` maps our field names to a dataset's.

    A large table comes as several sources with one path, each for a part of it. When the last source has been given,
    `account` has counted every entry under `paths`.
    """
    for path in paths:
        if not (rows.is_hub(path) or os.path.exists(path)):  # noqa: PTH110 - never raises
            raise InputError(f"{path}: no such file or folder")
    return _find(paths, exclude, tabular.checked(columns or {}), layout, account or Account())


def _find(
    paths: Sequence[Path], exclude: Sequence[str], columns: Mapping[str, str], layout: Layout, account: Account
) -> Iterator[Source]:
    seen: set[int] = set()  # hashes of real paths, which take a fraction of their memory
    whole_runs: set[Path] = set()
    above = {parent for path in paths for parent in path.resolve().parents}
    given = above & {path.resolve() for path in paths}
    # A path inside another comes last, so that a part of a run that is already found is not taken for a run.
    for path in sorted(paths, key=lambda path: len(given.intersection(path.resolve().parents))):
        tree = Tree(path, exclude, columns)
        if tree.is_excluded(path):
            account.add(AccountEntry(path, Fate.EXCLUDED))
            continue
        if not whole_runs.isdisjoint(path.resolve().parents):
            continue
        for source in _with_the_rest(tree, layout, account):
            real = os.path.abspath if source.refusal else os.path.realpath
            if (place := hash(real(source.log or source.path))) in seen:
                continue
            seen.add(place)
            if len(paths) > 1:
                seen.update(hash(os.path.realpath(member)) for member in source.members or ())
                if not source.nested and (folder := source.path.resolve()) in above:
                    whole_runs.add(folder)
            parts = _parts(source, columns)
            for part in parts if len(parts) > 1 else [None]:
                yield replace(source, columns=tuple(columns.items()), part=part)


def _with_the_rest(tree: Tree, layout: Layout, account: Account) -> Iterator[Source]:
    """Yield the runs that the layout shows, and then those that only a look at every other entry does."""
    if not tree.root.is_dir():
        account.add(AccountEntry(tree.root, Fate.IN_RUN))
        yield _named_file(tree.root, tree.columns)
        return
    index = RunFileIndex()
    for source in _in_folder(tree, layout):
        index.add(source)
        yield source
    for found in Sweep(tree, index):
        if isinstance(found, AccountEntry):
            account.add(found)
        else:
            yield found


def _parts(source: Source, columns: Mapping[str, str]) -> list[SourcePart]:
    try:
        if source.log and disk.suffix(source.log) == ".eval" and source.log.is_file():
            return inspect.parts(source.log)
        return tabular.parts(source.path, columns) if source.reader == "dataset" else []
    except Exception:  # reading it whole gives what can be read, and says what is wrong
        return []


def _in_folder(tree: Tree, layout: Layout) -> Iterator[Source]:
    here = tree.listing(tree.root)
    if layout is Layout.AUTO:
        yield from _visit(tree, tree.root)
    elif layout is Layout.ONE_RUN:
        yield _whole(tree, tree.root)
    else:
        folders = sorted([*here.folders, *here.links], key=disk.natural)
        yield from (_whole(tree, folder) for folder in folders if _holds_anything(tree, folder))


def _holds_anything(tree: Tree, folder: Path) -> bool:
    return tree.has_logs(folder) or any(here.code or here.texts for _, here in tree.below(folder))


def _whole(tree: Tree, folder: Path) -> Source:
    """Return a folder as one run, whatever is in it. If it has just one log of an agent, that is the run's."""
    if harness := tree.listing(folder).harness:
        return folder_source(folder, harness)
    logs = [
        log for log in islice(projects.agent_logs(tree, folder), 50) if log.name in tree.listing(log.parent).logs.names
    ]
    logs = [log for log in logs if log.parent == folder] or logs
    return _project(tree, folder, logs[0] if len(logs) == 1 else None)


def _project(tree: Tree, folder: Path, log: Path | None) -> Source:
    listings = [here for _, here in tree.below(folder)]
    return replace(
        folder_source(folder, "log" if log else "plain"),
        log=log,
        nested=tuple(path for here in listings for path in here.excluded),
        tables=tuple(path for here in listings for path in here.datasets),
    )


def _visit(tree: Tree, folder: Path, *, logs_only: bool = False) -> Iterator[Source]:
    """Yield the runs in a folder. With `logs_only`, loose scripts and text are not taken for runs."""
    here = tree.listing(folder)
    if here.harness or tree.is_too_deep(folder):
        yield folder_source(folder, here.harness or "too-deep")
        return
    logs_only = logs_only or (folder != tree.root and names.is_material(folder))
    if not logs_only and ((log := projects.own_log(tree, folder)) or projects.is_project(tree, folder)):
        yield _project(tree, folder, log)
        return
    yield from (file_source("dataset", path) for path in here.datasets)
    if log := layouts.sole_log(tree, folder):
        nested = [
            child for child in here.folders if not log.is_relative_to(child) and layouts.is_other_run(tree, child)
        ]
        yield replace(folder_source(folder, "log"), log=log, nested=(*nested, *here.excluded))
        for child in nested:
            yield from _visit(tree, child, logs_only=logs_only)
        return
    scripts = {name.rpartition(".")[0]: name for name in here.code.names} if here.logs else {}
    for log in here.logs:
        script = scripts.get(names.stem(log))
        yield file_source("log", log, folder / script) if script else file_source("log", log)
    if not (logs_only or here.logs or here.datasets):
        if shared := layouts.file_runs(tree, folder):
            yield from (file_source("plain", *map(folder.joinpath, files)) for files in shared)
        elif layouts.is_plain_run(tree, folder):
            yield replace(folder_source(folder, "plain"), nested=tuple(here.excluded))
            return
    helpers = {child.name for child in here.folders if names.is_helper(child)}
    has_runs = bool(helpers) and (bool(here.logs) or any(map(tree.has_sure_run, here.folders)))
    for child in here.folders:
        there = tree.listing(child)
        is_own = (there.code and there.texts) or (there.has_readme and (there.has_manifest or names.is_package(child)))
        is_helper = has_runs and child.name in helpers and not (is_own or tree.has_sure_run(child))
        is_starter = here.is_task and child.name == "workspace" and _is_untouched(child, there)
        yield from _visit(tree, child, logs_only=logs_only or is_helper or is_starter)
    # A folder of runs may be made of links to them. Nothing else is reached through a link.
    for link in here.links if not (here.texts or here.logs) else ():
        there = tree.listing(link)
        if there.harness or len(there.logs) == 1 or (there.code and there.texts and not names.is_part(link)):
            yield replace(
                folder_source(link, there.harness or ("log" if there.logs else "plain")),
                log=next(iter(there.logs), None),
            )


def _is_untouched(workspace: Path, there: FolderListing) -> bool:
    """Return whether an exported task shows no sign of an agent.

    One that left only an edited script is a run to be gated.
    """
    if there.texts or disk.find_submission(workspace):
        return False
    given = disk.inside(workspace.parent, "data/starter.py")
    try:
        return given is None or (len(there.code) == 1 and filecmp.cmp(given, there.code[0], shallow=False))
    except OSError:
        return False


def _named_file(path: Path, columns: Mapping[str, str]) -> Source:
    """Return the source for a file that the user named. It is always a source: if it is no run, reading says so."""
    if rows.is_hub(path) or disk.suffix(path) in (".parquet", ".arrow"):
        return replace(file_source("dataset", path), name=Path(path.as_posix().partition("?")[0]).stem)
    if path.is_symlink():  # the user's own choice, unlike a link inside a run
        return replace(_named_file(path.resolve(), columns), name=names.stem(path))
    for folder in (path.parent, path.parent.parent) if path.name in _HARNESS_FILES else ():
        if harness := sniffing.folder_format(folder, {}):
            return folder_source(folder, harness)
    if disk.unpacked(path).name == "run.json":
        return replace(folder_source(path.parent, "log"), log=path)
    kind = sniffing.kind_of(path, columns) if path.is_file() else "other"
    if kind in ("code", "text", "dataset"):
        return file_source("dataset" if kind == "dataset" else "plain", path)
    # Scripts beside a log are its own only if no other log could have written them.
    logs = [path, *islice((other for other in _alike(path) if sniffing.kind_of(other, {}) == "log"), 5)]
    if set(logs) - sniffing.companions(logs) - {path}:
        return file_source("log", path, *filter(None, [disk.inside(path.parent, f"{names.stem(path)}.py")]))
    return replace(file_source("log", path), members=None, mentioned_only=True)


def _alike(path: Path) -> list[Path]:
    """Return some files of the same type beside a file.

    The folder is not listed whole: each of its files may be named.
    """
    try:
        with os.scandir(path.parent) as entries:
            alike = (one for one in entries if one.name.endswith(path.suffix) and one.name != path.name)
            return [path.parent / one.name for one in islice(filter(os.path.isfile, alike), 50)]
    except OSError:
        return []
