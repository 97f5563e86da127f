"""Take runs through the stages that need no judge, skipping each result that the store already holds."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from fairjudge.core.batching import batched
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.record import StageFailure
from fairjudge.core.run import Unreadable, run_id
from fairjudge.core.task import Task
from fairjudge.pipeline import worker_functions
from fairjudge.pipeline.fingerprints import fingerprint
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.source_queue import least_runs
from fairjudge.pipeline.stages import StageInput, StageOptions, registry
from fairjudge.pipeline.worker_functions import LoadedRun, LoadedSource, StageResult, WorkItem
from fairjudge.pipeline.workers import Workers
from fairjudge.readers import Source
from fairjudge.report.plain import printable
from fairjudge.store import Store

# A batch is about a quarter of a second's work, which is what a kill can cost each worker.
_BATCH = 16  # small runs
_LOG_BYTES, _PACKED_BYTES = 20_000, 2_000  # that count as one more
_LARGE_BATCH = 400  # for a stage that takes many runs at once
_NOT_YET = StageFailure("not_reached", "the job stopped before this stage; repeat the command")


class StageRunner:
    """This process alone touches the store. The workers are told only what is missing."""

    def __init__(self, store: Store, options: StageOptions, workers: Workers) -> None:
        self.store, self.options, self.workers = store, options, workers
        self.found: dict[str, Task | None] = {}  # each readable run's task, by id
        self.ready: list[str] = []  # those whose quick stages are done; it only grows
        self.unreadable: dict[str, str] = {}
        self.costly = defaultdict[str, dict[str, None]](dict)  # in order, the runs that each costly stage applies to
        self._in_bulk = defaultdict[str, dict[str, str]](dict)  # by stage, the runs that lack it and its fingerprints
        self._tasks: dict[str, Task | None] = {}  # by context: one copy of each

    def __contains__(self, run: object) -> bool:
        """Return whether the job has a run with this id."""
        return run in self.found or run in self.unreadable

    def take_in(self, intake: Intake, advance: Callable[[], object]) -> None:
        """Read and store every run, and compute the stages that are not costly. `advance` counts sources."""
        closing: set[str] = set()  # runs that are the last of their source

        def finish(run: str) -> None:
            if run in self.found:
                self.ready.append(run)
            if run in closing:
                closing.remove(run)
                advance()

        def items() -> Iterator[WorkItem]:
            load = partial(worker_functions.load, uuid.uuid4().hex, intake.inputs, self.options)
            sources = batched(intake.sources, _weight_of_source, _BATCH)
            for batch in self.workers.map(load, sources, partial(_lost_source, intake)):
                closing.update(each.runs[-1].header.id for each in batch)
                with self.store.together():
                    wanted = [(loaded, self._register(loaded)) for each in batch for loaded in each.runs]
                for warning in (warning for each in batch for warning in each.warnings):
                    intake.warn_once(warning)
                for loaded, item in wanted:
                    intake.note(loaded.header, loaded.path)
                    self._finish_stored(loaded.header.id, (n for n in loaded.fingerprints if not registry()[n].costly))
                    if item:
                        yield item
                    else:
                        finish(loaded.header.id)

        self._do(worker_functions.compute, batched(items(), _weight_of_item, _BATCH), finish)
        for absent in intake.missing_runs():
            self._register(LoadedRun(header=intake.header_of(absent), path=absent.path))
        intake.warn_of_unused_rows()
        for name, runs in self._in_bulk.items():
            left = (WorkItem(run, self.store.packed(run), self.found[run], {name: runs[run]}) for run in runs)
            self._do(
                partial(worker_functions.compute_many, name),
                batched(left, _weight_of_item, _LARGE_BATCH),
                lambda _: None,
            )

    def compute_costly(
        self, name: str, advance: Callable[[], object], workers: Workers, *, at_once: int | None
    ) -> None:
        """Compute a costly stage, for each run that it applies to and that lacks it."""

        def items() -> Iterator[list[WorkItem]]:
            for run in self.costly[name]:
                given = self.stage_input(run)
                if missing := self.store.missing(run, {name: fingerprint(registry()[name], given)}):
                    yield [WorkItem(run, self.store.packed(run), given.task, missing, given.code, given.claims)]
                else:
                    advance()
                    self._finish_stored(run, [name])

        self._do(worker_functions.compute, items(), lambda _: advance(), workers, at_once)

    def stage_input(self, run: str) -> StageInput:
        """Return a run that has been taken in, with what the linter found."""
        code: CodeFacts | None = self.store.get(run, "lint")
        return StageInput(self.store.run(run), self.found[run], self.options, code, self.store.get(run, "claims"))

    def _register(self, loaded: LoadedRun) -> WorkItem | None:
        """Store a run, and return the quick stages that are left to do on it."""
        run, store = loaded.header.id, self.store
        store.put_run(loaded.header, loaded.packed, loaded.context)
        if loaded.packed is None:
            self.unreadable[run] = loaded.header.error or ""
            return None
        self.found[run] = task = self._tasks.setdefault(loaded.context, loaded.task)
        missing = store.missing(run, {n: made for n, made in loaded.fingerprints.items() if not registry()[n].costly})
        for name, stage in registry().items():
            if name in missing:  # at once: a kill must leave neither a stale result nor a silent gap
                store.put(run, name, missing[name], _NOT_YET)
                if stage.compute_many:
                    self._in_bulk[name][run] = missing.pop(name)
            elif stage.costly and name in loaded.fingerprints:
                self.costly[name][run] = None
            elif not (stage.costly or name in loaded.fingerprints):
                store.drop(run, name)
        return WorkItem(run, loaded.packed.data, task, missing) if missing else None

    def _do(
        self,
        function: Callable[[StageOptions, list[WorkItem]], list[list[StageResult]]],
        batches: Iterable[list[WorkItem]],
        finish: Callable[[str], object],
        workers: Workers | None = None,
        at_once: int | None = None,
    ) -> None:
        for batch in (workers or self.workers).map(
            partial(function, self.options), batches, _lost_item, at_once=at_once
        ):
            with self.store.together():
                for result in (result for results in batch for result in results):
                    self.store.put(*result)
            for results in batch:
                self._finish_stored(results[0].run, [result.stage for result in results])
                finish(results[0].run)

    def _finish_stored(self, run: str, applying: Iterable[str]) -> None:
        """Complete these stages' stored results, where the stage has a way to. That may train baselines."""
        for name in applying:
            finish, task, options = registry()[name].finish, self.found[run], self.options
            if finish and task and (old := self.store.get(run, name)) and (new := finish(old, task, options)) != old:
                self.store.update(run, name, new)


def _weight_of_source(source: Source) -> float:
    with suppress(OSError):
        if source.log and not source.part:
            return 1 + source.log.stat().st_size / _LOG_BYTES
    return least_runs(source)


def _weight_of_item(item: WorkItem) -> float:
    return 1 + len(item.data) / _PACKED_BYTES


def _lost_source(intake: Intake, source: Source, how: str) -> LoadedSource:
    file, name, path = source.log or source.path, printable(source.name), printable(str(source.path))
    rows = f"rows {part.first + 1} to {part.first + part.rows} {part.split}".strip() if (part := source.part) else ""
    error = f"{path}: {rows or 'it'} could not be read: the worker died ({how})"
    run = Unreadable(id=run_id(name, file, rows), name=name, path=path, error=error)
    return LoadedSource([LoadedRun(header=intake.header_of(run), path=path)], [])


def _lost_item(item: WorkItem, how: str) -> list[StageResult]:
    failure = StageFailure("worker_died", f"the worker died on this run ({how})")
    return [StageResult(item.run, name, made, failure) for name, made in item.fingerprints.items()]
