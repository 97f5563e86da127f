"""Which task file a run belongs to, among those in a folder."""

import os
import re
from dataclasses import replace
from pathlib import Path

from fairjudge.core.credentials import Masker
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.run import Run, Unreadable
from fairjudge.core.task import Task
from fairjudge.core.text import read_text

WORKSPACE, STARTER = "workspace", "train.py"
_MARK = re.compile(r"\bref-[0-9a-f]{12}\b")
_STATED_MARK = re.compile(rf"""^\s*mark\s*=\s*["']({_MARK.pattern})""", re.MULTILINE)
_MARK_IN_PATH = re.compile(r"ref-[0-9a-f]{12}(?![0-9a-f])")  # also beside an underscore
_DEEPEST = 4


def mark_of(digest: str) -> str:
    """Return the reference by which an export's prompt and starter are known.

    Unlike the task's name, it does not tell the goal.
    """
    return f"ref-{digest[:12]}"


class SeveralTasksError(InputError):
    """Any of `paths` may be the run's task."""

    def __init__(self, message: str, paths: list[Path]) -> None:
        super().__init__(message)
        self.paths = paths


class TaskFiles:
    """The `.toml` files in a folder, and the exports in the folders below it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Looked up by name and never joined to a path: the name comes from a log.
        self._named: dict[str, list[Path]] = {}
        self._marked: dict[str, list[Path]] = {}
        self.paths: list[Path] = []  # also those that no run can name, as in a folder below that is no export
        self._homes: dict[Path, Path] = {}
        self._exports: dict[Path, str] = {}  # their texts: a copy of an export is the same task, until it is edited
        for place, below, names in os.walk(folder):
            here, depth = Path(place), len(Path(place).relative_to(folder).parts)
            for path in (here / name for name in sorted(names) if name.lower().endswith(".toml")):
                self._add(path, top=depth == 0)
            # What lies inside an export is the agent's, and must not be able to stand in for its task.
            is_end = depth == _DEEPEST or here.resolve() in self._homes
            below[:] = [] if is_end else sorted(name for name in below if not _is_workspace(name) and name[0] != ".")

    def _add(self, path: Path, *, top: bool) -> None:
        self.paths.append(path)
        try:
            text = read_text(path)
        except InputError:
            text = ""  # loading it will say why
        stated = _STATED_MARK.search(text)
        if top or stated:
            self._named.setdefault(path.stem, []).append(path)
        if stated:
            self._exports[path] = text
            self._marked.setdefault(stated[1], []).append(path)
            self._homes[path.parent.resolve()] = path
            self._named.setdefault(path.parent.resolve().name, []).append(path)

    def path_for(self, run: Run | Unreadable, name: str | None) -> Path | None:
        """Find a run's task file: by the name of a task or of an export's folder; then by where the run lies, in an
        export or under its mark; then by the mark in it.

        Returns None for a run that tells nothing of its task, and raises InputError where no one file fits.
        """
        place = Path(run.path).resolve()
        home = [self._homes[folder] for folder in (place, *place.parents) if folder in self._homes]
        # The outermost mark counts, since an agent can name what lies below its own folder.
        home = home or next(filter(None, map(self._marked.get, _MARK_IN_PATH.findall(str(place)))), [])
        marks = sorted(_marks_in(run)) if self._exports or name is None else []
        marked = [path for mark in marks for path in self._marked.get(mark, [])]
        alike = (path for key, paths in self._named.items() if key.lower() == (name or "").lower() for path in paths)
        named = self._named.get(name or "") or list(alike)
        fitting = next(filter(None, ([p for p in clue if p in named or not named] for clue in (home, marked))), named)
        if not fitting:
            if name is not None:
                raise InputError(f"{self._folder} has no {name}.toml{did_you_mean(name, self._named)}")
            if marks:
                raise InputError(f"{self._folder} has no export with the mark {marks[0]}")
            return None
        if len({self._exports.get(path, path) for path in fitting}) > 1:
            raise SeveralTasksError(
                f"{self._folder} has several tasks for {name or run.name}, such as {fitting[0]} and {fitting[-1]}; "
                "name the export's folder as the task in --meta",
                fitting,
            )
        return fitting[0]


def _is_workspace(name: str) -> bool:
    """Return whether a folder is an agent's. In a grid, each is named by its export's mark."""
    return name == WORKSPACE or bool(_MARK.fullmatch(name))


def with_starter(run: Run, task: Task | None) -> Run:
    """Return the run with what its task knows of it: the starter, and whether it was made for another export."""
    if task is None:
        return run
    if task.mark and (marks := _marks_in(run)) and task.mark not in marks:
        note = f"the run was made for another export ({min(marks)}) than {task.path} ({task.mark})"
        run = replace(run, notes=(*run.notes, note))
    given = [name for name in run.files if Path(name).name == STARTER and name not in run.starter]
    if task.starter and len(given) == 1:
        try:
            return replace(run, starter=run.starter | Masker().files({given[0]: read_text(task.starter)}))
        except InputError as error:
            return replace(run, notes=(*run.notes, f"the starter script could not be read: {error}"))
    return run


def _marks_in(run: Run | Unreadable) -> set[str]:
    """Return the export references in the prompt or, failing that, in the rest of the log and the code."""
    if isinstance(run, Unreadable):
        return set()
    prompted = {mark for step in run.steps if step.role == "task" for mark in _MARK.findall(step.text)}
    texts = (*run.files.values(), *run.starter.values(), *(step.text for step in run.steps))
    return prompted or {mark for text in texts for mark in _MARK.findall(text)}
