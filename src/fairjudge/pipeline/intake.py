"""Read the runs that a job names, and give each its task."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from fairjudge.core.account import Account
from fairjudge.core.errors import InputError
from fairjudge.core.record import Header
from fairjudge.core.run import Run, Unreadable
from fairjudge.core.specification import Action, Specification
from fairjudge.core.task import Task
from fairjudge.core.text import read_text
from fairjudge.pipeline.fingerprints import code_of
from fairjudge.pipeline.settings import Inputs
from fairjudge.pipeline.source_queue import SourceQueue
from fairjudge.readers import Source, find_sources, load_meta, read_source
from fairjudge.readers.meta import own_columns
from fairjudge.readers.specification import without_given
from fairjudge.report.plain import names
from fairjudge.tasks import load_task
from fairjudge.tasks.finder import SeveralTasksError, TaskFiles, with_starter
from fairjudge.tasks.specification import given_texts, may_stop_delivery, whole_specification

_MOST_WARNINGS = 20


@dataclass(frozen=True)
class _Assignment:
    """A run's task, or what stands in for it."""

    task: Task | None = None
    specification: Specification = field(default_factory=Specification)
    given: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, task: Task) -> "_Assignment":
        return cls(task, whole_specification(task), given_texts(task))

    @classmethod
    def unknown(cls, why: str) -> "_Assignment":
        """Return the assignment of a run whose task is not known.

        A typo in a task file, or a damaged log, must not open a gate.
        """
        return cls(None, Specification(on_miss=Action.BLOCK, unknown=why))


class Intake:
    """With `search` off, as in a worker, it reads the sources that it is handed and looks for none."""

    def __init__(self, inputs: Inputs, warn: Callable[[str], None], *, search: bool = True) -> None:
        self.inputs = inputs
        self._warn, self._warned = warn, set[str]()
        self._meta = load_meta(inputs.meta) if inputs.meta else None
        self._common = _Assignment.of(load_task(inputs.task)) if inputs.task else _Assignment()
        self._folder = inputs.tasks
        if self._folder and not self._folder.is_dir():
            raise InputError(f"{self._folder}: --tasks needs a folder of <name>.toml files")
        self._files = TaskFiles(self._folder) if self._folder else None
        self._loaded: dict[Path, _Assignment] = {}
        self.account, columns = Account(), inputs.columns or None
        found = find_sources(inputs.paths, inputs.exclude, columns, inputs.layout, self.account) if search else ()
        self.sources = SourceQueue(found)
        if search and not self.sources:
            raise InputError(f"no run found in {', '.join(map(str, inputs.paths))}")

    def runs(self) -> Iterator[Run | Unreadable]:
        for source in self.sources:
            yield from self.read(source)
        yield from self.missing_runs()
        self.warn_of_unused_rows()

    def read(self, source: Source) -> Iterator[Run | Unreadable]:
        for run in read_source(source):
            if isinstance(run, Run):
                run = self._meta.apply(run) if self._meta else run
                found = self._assignment(run, run.task)
                run = without_given(with_starter(run, found.task), found.given)
            yield run

    def note(self, header: Header, path: str) -> None:
        """Note that a worker has read this run, so the rows of --meta that fit it are not unused."""
        if self._meta:
            self._meta.groups(Unreadable(id=header.id, name=header.name, path=path, error=""))

    def missing_runs(self) -> list[Unreadable]:
        """Return the runs that --meta places under the paths, and that are not there. Call it when all are read."""
        return list(self._meta.missing(self.inputs.paths, self.inputs.exclude)) if self._meta else []

    def warn_of_unused_rows(self) -> None:
        if self._meta and (unmatched := self._meta.unmatched()):
            self.account.unused_rows = len(unmatched)
            self._warn(f"{self._meta.path}: no run matches {names(unmatched)}")

    def task_of(self, run: Run) -> Task | None:
        return self._assignment(run, run.task).task

    def _assignment(self, run: Run | Unreadable, name: str | None) -> _Assignment:
        if self._files is None:
            return self._common
        try:
            path = self._files.path_for(run, name)
        except InputError as error:
            gated = any(map(_may_stop, error.paths)) if isinstance(error, SeveralTasksError) else self._has_gates
            self._do_without(error, gated=gated)
            return _Assignment.unknown(str(error)) if gated else _Assignment()
        if path is None:
            why = run.error if isinstance(run, Unreadable) else "the run names none; give it one with --meta or --task"
            unknown = _Assignment.unknown(f"its task, which may block, is not known: {why}")
            return unknown if self._has_gates else _Assignment()
        if path not in self._loaded:
            try:
                self._loaded[path] = _Assignment.of(load_task(path))
            except InputError as error:
                self._do_without(error, gated=_may_stop(path))
                self._loaded[path] = _Assignment.unknown(str(error)) if _may_stop(path) else _Assignment()
        return self._loaded[path]

    def _do_without(self, error: InputError, *, gated: bool) -> None:
        self.warn_once(f"{error}; runs of that task are scored without one{', and fail the gate' * gated}")

    def warn_once(self, message: str) -> None:
        if message not in self._warned and len(self._warned) <= _MOST_WARNINGS:
            self._warned.add(message)
            self._warn(message if len(self._warned) <= _MOST_WARNINGS else "more runs are scored without their task")

    @cached_property
    def _has_gates(self) -> bool:
        return bool(self._files and any(map(_may_stop, self._files.paths)))

    @cached_property
    def _roots(self) -> set[Path]:
        return {Path(os.path.realpath(path)) for path in self.inputs.paths}

    def _depth(self, path: Path) -> int | None:
        return next((depth for depth, above in enumerate([path, *path.parents]) if above in self._roots), None)

    def header_of(self, run: Run | Unreadable) -> Header:
        path = str(Path(run.path).resolve()) if Path(run.path).exists() else run.path
        if isinstance(run, Unreadable):  # it still counts in the rates of its agent, task and groups
            known = self._meta.groups(run) if self._meta else {}
            agent, name, groups = known.get("agent"), known.get("task"), own_columns(known)
        else:
            agent, name, groups = run.agent, run.task, run.groups
        found = self._assignment(run, name)
        task = found.task
        header = Header(
            id=run.id,
            name=run.name,
            path=path,
            depth=self._depth(Path(path)),
            agent=agent,
            task=task.name if task else name,
            goal=task.goal if task else None,
            specification=found.specification,
            read_by=code_of("readers", "tasks", "pipeline"),
            groups=dict(task.variant if task else ()) | groups,
        )
        if isinstance(run, Unreadable):
            return replace(header, error=run.error)
        return replace(
            header,
            format=run.format,
            script=run.script,
            exact=run.exact,
            unseen=run.unseen,
            unchanged_starter=run.starter_unchanged,
            invocation=run.invocation,
            finished=run.finished,
            stop_reason=run.stop_reason,
            notes=run.notes,
        )


def _may_stop(path: Path) -> bool:
    try:
        return may_stop_delivery(read_text(path))
    except InputError:
        return True
