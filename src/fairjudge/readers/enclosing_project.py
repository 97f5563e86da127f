"""Reading a named script or module together with the project that it lies in, so that it can be linted."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from pathlib import Path

from fairjudge.core import limits
from fairjudge.core.entry_points import Modules, is_test
from fairjudge.core.run import Run, Unreadable, run_id
from fairjudge.readers import commands, disk, names, projects, prose
from fairjudge.readers.assembly import assemble
from fairjudge.readers.column_names import table_headers
from fairjudge.readers.folder_tree import Tree
from fairjudge.readers.formats import plain
from fairjudge.readers.transcript import Transcript

_TOP_MARKS = ("pyproject.toml", "setup.py", "setup.cfg", ".git")
_WEAK_MARKS = ("README.md", "requirements.txt")  # which a part of a project may have too
_MOST_LEVELS = 8  # between a file and the top of its project
_DATA_FILE = re.compile(r"[\w./-]+\.(?:json|toml|ya?ml|ini|cfg|csv|tsv|parquet)")


@dataclass(frozen=True)
class Focus:
    """A run to lint on behalf of some named files."""

    run: Run
    only: frozenset[str] | None = (
        None  # the named modules, where the run is their project and the rest was not asked for
    )


class EnclosingProject:
    """It reads each project once, however often it is asked."""

    def __init__(self) -> None:
        self._is_project: dict[Path, bool] = {}
        self._projects: dict[Path, Run] = {}

    def read(self, paths: Sequence[Path]) -> Iterator[Focus | Unreadable]:
        """Yield a run for each file that trains when it is started, and one for the other named files of each project.

        A file that lies in no project is a run with what it imports and names. An empty file gives nothing.
        """
        groups: dict[tuple[Path, Path | None], list[Path]] = {}
        for path in dict.fromkeys(map(_absolute, paths)):
            root, package = self._root(path.parent), _top_package(path.parent)
            groups.setdefault(
                (root, root) if root else (package.parent if package else path.parent, package), []
            ).append(path)
        is_relative = not any(path.is_absolute() for path in paths)
        for (root, whole), files in groups.items():
            shown = Path(os.path.relpath(root)) if is_relative else root
            yield from self._read_group(root, whole, files, shown)

    def _root(self, folder: Path) -> Path | None:
        """Return the top of the project that a folder lies in. A folder of runs, or of repositories, is none."""
        candidates = []
        for above in takewhile(lambda above: above not in (Path.home(), above.parent), [folder, *folder.parents]):
            if (is_top := _has(above, _TOP_MARKS)) or _has(above, _WEAK_MARKS):
                candidates.append(above)
            if is_top or len(folder.parts) - len(above.parts) >= _MOST_LEVELS:
                break
        return next((above for above in reversed(candidates) if self._holds_project(above)), None)

    def _holds_project(self, folder: Path) -> bool:
        if folder not in self._is_project:
            tree = Tree(folder, (), {})
            is_small = next(islice(disk.walk(folder), limits.PROJECT_ENTRIES, None), None) is None
            self._is_project[folder] = is_small and bool(
                projects.is_project(tree, folder) or projects.own_log(tree, folder)
            )
        return self._is_project[folder]

    def _read_group(
        self, root: Path, whole: Path | None, files: list[Path], shown: Path
    ) -> Iterator[Focus | Unreadable]:
        """Yield the runs for some named files.

        `whole` is the folder under `root` that is read in full: the project, or a package.
        """
        named = [path.relative_to(root).as_posix() for path in files]
        if whole and whole not in self._projects:
            self._projects[whole] = _read(root, list(islice(disk.walk(whole), limits.RUN_ENTRIES)))
        run = self._projects.get(whole) if whole else None
        if run is None or whole != root or not all(name in run.files for name in named):
            known = [root / name for name in run.files] if run else []
            run = _read(root, _with_mentioned(root, [*files, *known]))
        run, modules = replace(run, path=str(shown), name=root.name), Modules(run.files)
        for name in named:
            if name not in run.files:
                why = run.unread.get(name, "it could not be read")
                yield Unreadable(id=run_id(name, root / name), name=name, path=str(shown / name), error=why)
        named = [name for name in named if run.files.get(name, "").strip()]
        entries = [name for name in named if modules.is_startable(name) and modules.trains(name) and not is_test(name)]
        reached = {name for entry in entries for name in modules.reach(entry)}
        others = [name for name in named if name not in reached]
        if not (whole and run.script and modules.trains(run.script)):
            entries, others = [name for name in named if name in entries or name in others], []
        for name in entries:
            yield Focus(replace(run, id=run_id(name, root / name), script=name, is_project=False))
        if others:
            yield Focus(replace(run, is_project=True), frozenset(others))


def _absolute(path: Path) -> Path:
    """Return the absolute path. A link that the user names is followed, unlike one inside a run."""
    return path.resolve() if path.is_symlink() else Path(os.path.abspath(path))  # noqa: PTH100 - keeps linked folders


def _has(folder: Path, marks: Sequence[str]) -> bool:
    return any(os.access(folder / mark, os.F_OK) for mark in marks)


def _top_package(folder: Path) -> Path | None:
    return next(reversed(list(takewhile(names.is_package, [folder, *folder.parents[:-1]]))), None)


def _with_mentioned(root: Path, scripts: list[Path]) -> list[Path]:
    """Return the scripts, the modules that they import, and the configuration and tables that any of these names."""
    code = disk.with_imports(root, list(dict.fromkeys(scripts)))
    small = (path for path in code if disk.inside(root, path) and path.stat().st_size <= limits.CODE_BYTES)
    words = {word for path in small for word in re.findall(r"[\w./-]{5,200}", disk.text_inside(root, path) or "")}
    found = []
    for word in islice(sorted(filter(_DATA_FILE.fullmatch, words)), limits.CODE_FILES):
        name = Path(word).name
        found += [root / disk.contained(word), root / name, *islice(root.glob(f"*/{name}"), 10)]
    return list(dict.fromkeys([*code, *(path for path in found if disk.inside(root, path))]))


def _read(root: Path, paths: list[Path]) -> Run:
    """Return the code among `paths` as a run. Its prose and logs are of no use to the linter, and are not read."""
    transcript = Transcript(plain.NAME, launchers=commands.on_disk(root, paths), columns=table_headers(root, paths))
    transcript.files = disk.read_code(root, paths, transcript.notes, transcript.unread)
    return assemble(transcript, id=run_id(prose.clean(root.name), root), name=root.name, path=str(root))
