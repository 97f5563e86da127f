"""What the sandbox gets of a run's folder: all of it, less its old outputs, its credentials and any answers."""

import filecmp
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from fairjudge.core.credentials import Masker
from fairjudge.core.entry_points import is_code
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.replay.run_folder import TOO_LARGE, list_folder
from fairjudge.tasks.answer_copies import find_copy
from fairjudge.tasks.hidden_rows import table_bytes

HOLDS_ANSWERS = "it holds the answers"
_MB = 2**20
_MASKED_SUFFIXES = {"", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".xml", ".txt"}
_MASKED_SUFFIXES |= {".md", ".sh", ".bash", ".mk", ".log", ".out", ".sql", ".r", ".py", ".ipynb"}
_LARGEST_MASKED = 4 * _MB  # a larger text is data


@dataclass
class RunCopy:
    """Each is by the name within the run."""

    files: dict[str, Path | bytes] = field(default_factory=dict)  # a file on this machine, or its changed content
    tables: dict[str, Path] = field(default_factory=dict)  # the run's own copies of the task's tables, and their source
    old_outputs: dict[str, Path | bytes] = field(default_factory=dict)
    withheld: dict[str, str] = field(default_factory=dict)  # with the reason, to follow "since"
    trimmed: dict[str, str] = field(default_factory=dict)  # given without the answers, with what was taken out
    folders: list[str] = field(default_factory=list)

    @property
    def holds_answers(self) -> bool:
        """Return whether the run itself does, so that something was kept out of this copy."""
        return bool(self.trimmed) or HOLDS_ANSWERS in self.withheld.values()


def copy_of(run: Run, task: Task, is_output: Callable[[str], bool], masker: Masker) -> RunCopy:
    """Sort the files on disk that are not among `run.files`. `masker` learns each credential that is met."""
    listing = list_folder(run)
    copy = RunCopy(withheld=listing.withheld, folders=listing.folders)
    room = task.limits.run_mb * _MB
    sizes = {name: path.stat().st_size for name, path in listing.files.items()}
    for name in sorted(sizes, key=sizes.__getitem__):  # so that one huge checkpoint crowds nothing out
        path = listing.files[name]
        if is_code(name) and name in run.files:
            continue
        if source := _task_table(path, task):
            copy.tables[name] = source
        elif sizes[name] > room and is_output(name):
            copy.withheld[name] = "it is an old output, and too large to put back"
        elif sizes[name] > room:
            limit = f"{task.limits.run_mb} MB; a task can raise run_mb in [limits]"
            copy.withheld[name] = f"{TOO_LARGE} {limit}"
        elif found := find_copy(path, task):
            if found.has_features and not found.other_rows and task.test and not is_output(name):
                copy.tables[name], copy.trimmed[name] = task.test, "its labels"
            elif found.other_rows and (rest := table_bytes(path, rows=found.other_rows)):
                (copy.old_outputs if is_output(name) else copy.files)[name] = rest
                copy.trimmed[name] = "the test rows"
            else:
                copy.withheld[name] = HOLDS_ANSWERS
        elif name not in run.files:
            try:
                (copy.old_outputs if is_output(name) else copy.files)[name] = _masked(name, path, masker)
                room -= sizes[name]
            except OSError as error:
                copy.withheld[name] = f"it could not be read ({error.strerror})"
    return copy


def _task_table(path: Path, task: Task) -> Path | None:
    """Return the task's table that a file stands for: it has the same content, or the same name and first line."""
    try:
        for table in filter(None, (task.train, task.train_labels, task.test)):
            namesake = path.name == table.name and _first_line(path) == _first_line(table)
            if namesake or filecmp.cmp(path, table, shallow=False):
                return table
        if task.table and filecmp.cmp(path, task.table, shallow=False):
            return task.train
    except OSError:
        pass
    return None


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(_MB).strip()


def _masked(name: str, path: Path, masker: Masker) -> Path | bytes:
    """Return the file, or its text with the credentials masked if it has any."""
    with path.open("rb") as file:
        if PurePosixPath(name).suffix.lower() not in _MASKED_SUFFIXES or path.stat().st_size > _LARGEST_MASKED:
            return path
        text = file.read().decode("latin-1")  # every byte comes back as it was
    changed = text if "\0" in text else masker.files({name: text})[name]
    return path if changed == text else changed.encode("latin-1")
