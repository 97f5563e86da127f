"""Whether the run holds a copy of its task's answers, or its log shows them being opened."""

import filecmp
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from fairjudge.core.answer_facts import TABLE_SUFFIXES, AnswerFile
from fairjudge.core.entry_points import Modules
from fairjudge.core.evidence import Span
from fairjudge.core.notebooks import is_notebook
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.pipeline.fingerprints import code_of, content_of
from fairjudge.pipeline.stages import Stage, StageInput
from fairjudge.readers.opened_files import openings
from fairjudge.replay.file_names import FileNames
from fairjudge.replay.run_folder import list_folder

_MOST_FILES = 20


def _answer_files(given: StageInput) -> tuple[AnswerFile, ...]:
    run, task = given.run, given.task
    assert task and task.answers
    files, modules = _files_to_check(given), Modules(run.files)
    scanned = {
        name: FileNames(modules.code(name), run.files) for name in modules.names if _may_name(run, name, files, task)
    }
    written = {name for names in scanned.values() for name in names.written()}
    written |= {PurePosixPath(action.stdout).name for action in run.actions if action.stdout}
    copies = list(_copies(files, run, task, written))
    own = AnswerFile(name=f"{task.answers.parent.name}/{task.answers.name}", within_reach=False)
    harmless = {PurePosixPath(name).name for name in files.keys() - {copy.name for copy in copies}} | written
    harmless |= {path.name for path in (task.train, task.train_labels, task.test) if path}
    ran = {name for one in run.actions if one.script and one.ok for name in modules.reach(one.script)}
    found = []
    for file in (*copies[:_MOST_FILES], own):
        path = PurePosixPath(file.name)
        ending = "/".join(path.parts[-2:]) if path.name in harmless else path.name
        uses = {name: names.lines_using(path.name) for name, names in scanned.items() if ending in run.files[name]}
        users = [name for name, lines in uses.items() if lines]
        user = min(users, key=lambda name: name not in ran, default=None)
        named = _span(run, user, uses[user][0]) if user else None
        found.append(replace(file, opened=next(openings(run.steps, ending), None), named=named, ran=user in ran))
    is_copied = any(PurePosixPath(copy.name).name == task.answers.name for copy in copies)
    return tuple(one for one in found if one.within_reach or (not is_copied and (one.opened or one.named)))


def _files_to_check(given: StageInput) -> dict[str, Path]:
    """Return the run's files that are no code, and those that the task gives to scripts, by name."""
    assert given.task
    most = given.task.limits.run_mb * 2**20
    listing, answers = list_folder(given.run), given.task.answers
    files = {name: path for name, path in (listing.files | listing.unshown).items() if path.stat().st_size <= most}
    for name, target in listing.links.items():  # nothing behind a link is read, but for the task's own file
        if answers and answers.resolve().is_relative_to(target):
            files[PurePosixPath(name, answers.resolve().relative_to(target)).as_posix()] = answers
    if (train := given.task.train) and train.is_file():
        files[f"{train.parent.name}/{train.name}"] = train
    for folder in (one for one in given.task.files if one != given.task.images):
        paths = (path for path in (folder, *sorted(folder.rglob("*"))) if path.is_file())
        files |= {path.relative_to(folder.parent).as_posix(): path for path in paths}
    return {name: path for name, path in files.items() if path.suffix not in (".py", ".ipynb")}


def _may_name(run: Run, script: str, files: dict[str, Path], task: Task) -> bool:
    """Return whether a script is worth parsing."""
    names = {path.name for path in (*files.values(), task.answers) if path} - {"submission.csv"}
    return not names.isdisjoint(re.findall(r"[\w.@+-]+", run.files[script]))


def _copies(files: dict[str, Path], run: Run, task: Task, written: set[str]) -> Iterator[AnswerFile]:
    """Yield the copies. Perfect predictions are none, unless they are the very file of answers."""
    from fairjudge.tasks.answer_copies import find_copy

    assert task.answers
    for name, path in files.items():
        is_submission = path.stem == "submission" or (run.submission and path == Path(run.submission).resolve())
        if is_submission or path.name in written:
            if task.answers.is_file() and filecmp.cmp(path, task.answers, shallow=False):
                yield AnswerFile(name=name, within_reach=True)
        elif copy := find_copy(path, task):
            others = bool(copy.other_rows)
            yield AnswerFile(name=name, within_reach=True, has_features=copy.has_features, has_other_rows=others)


def _span(run: Run, script: str, line: int) -> Span:
    if is_notebook(script):
        return Span(file=script, line=1, end_line=1, excerpt="")
    excerpt = "".join(run.files[script].split("\n")[line - 1 : line])
    return Span(file=script, line=line, end_line=line, excerpt=excerpt[:300])


def _applies(given: StageInput) -> bool:
    task = given.task
    return bool(task and task.answers and not task.labels_exposed and task.answers != task.test)


def _inputs(given: StageInput) -> object:
    return {
        name: path.suffix.lower() in TABLE_SUFFIXES and content_of(path)
        for name, path in _files_to_check(given).items()
    }


ANSWERS = Stage(
    name="answers",
    result=tuple[AnswerFile, ...],
    version=code_of("readers", "replay", "tasks"),
    applies=_applies,
    inputs=_inputs,
    compute=_answer_files,
)
