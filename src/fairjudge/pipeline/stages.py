"""Take runs through the stages that need no judge, skipping each result that the store already holds."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from fairjudge.claims import Readers
from fairjudge.core.account import Account
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import FairjudgeError
from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.core.run import Run, Unreadable, run_id
from fairjudge.core.task import Task
from fairjudge.pipeline import work
from fairjudge.pipeline.fingerprints import ROOMS, fingerprint, version_of, with_readers
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.sources import least_runs
from fairjudge.pipeline.work import Done, Order, Read, Taken
from fairjudge.pipeline.workers import Workers, batched
from fairjudge.readers import Source
from fairjudge.replay import ReplaySettings, place
from fairjudge.report.plain import printable
from fairjudge.store import Store

# A batch is about a quarter of a second's work, which is what a kill can cost each worker.
_BATCH = 16  # small runs
_LOG_BYTES, _PACKED_BYTES = 20_000, 2_000  # that count as one more
_CHECK_BATCH = 400  # for one ruff process
_NOT_YET = FairjudgeError("the job stopped before this stage; repeat the command")


class Stages:
    """This process alone touches the store. The workers are told only what is missing."""

    def __init__(
        self,
        store: Store,
        protected: tuple[str, ...],
        readers: Readers,
        *,
        pylint: bool,
        workers: Workers | None = None,
    ) -> None:
        self.store = store
        self.protected = protected
        self.readers = readers
        self.workers = workers or Workers()
        self.found: dict[str, Task | None] = {}  # each readable run's task, by id
        self.ready: list[str] = []  # those whose quick stages are done; it only grows
        self.unreadable: dict[str, str] = {}
        self.account: Account | None = None  # once all runs are taken in
        self._pylint = pylint
        self._tasks: dict[str, Task | None] = {}  # by context: one copy of each
        self._unchecked: list[str] = []

    def __contains__(self, run: object) -> bool:
        """Whether the job has a run with this id."""
        return run in self.found or run in self.unreadable

    def take_in(self, intake: Intake, advance: Callable[[], object]) -> dict[str, Task | None]:
        """Read, lint and store every run. `advance` counts sources. Returns `found`."""
        self.store.put_versions({stage: version_of(stage) for stage in ROOMS})
        closing: set[str] = set()  # runs that are the last of their source

        def finish(run: str) -> None:
            if run in self.found:
                self.ready.append(run)
            if run in closing:
                closing.remove(run)
                advance()

        def orders() -> Iterator[Order]:
            read = partial(work.read, uuid.uuid4().hex, intake.inputs)
            sources = batched(intake.sources, _weight_of_source, _BATCH)
            for batch in self.workers.map(read, sources, partial(_lost_source, intake)):
                closing.update(each.runs[-1].header.id for each in batch)
                with self.store.together():
                    wanted = [(taken.header.id, self._register(taken)) for each in batch for taken in each.runs]
                _take_note(intake, batch)
                for run, order in wanted:
                    if order:
                        yield order
                    else:
                        finish(run)

        self._do(partial(work.examine, self.protected), batched(orders(), _weight_of_order, _BATCH), finish)
        for run in intake.missing_runs():
            self._register(Taken(header=intake.header_of(run), path=run.path))
        intake.warn_of_unused_rows()
        self.account = intake.account
        checks = {"checks": fingerprint("checks", self._pylint)}
        unchecked = (self._order(run, checks) for run in self._unchecked)
        self._do(partial(work.check, self._pylint), batched(unchecked, _weight_of_order, _CHECK_BATCH), lambda _: None)
        return self.found

    def note_asked(self, of_judges: list[str], *, replay: bool) -> None:
        """Record which stages this job asks for. Results of any other stay in the store, and decide no gate."""
        self.store.put_asked(self.found, [*(stage for stage in ROOMS if replay or stage != "replay"), *of_judges])

    def replay(self, settings: ReplaySettings, advance: Callable[[], object], *, at_once: int | None) -> None:
        made = fingerprint("replay", settings)

        def orders() -> Iterator[list[Order]]:
            for run in self.found:
                stored = self.store.get(run, "replay", made, ReplayFacts)
                if stored is None or stored.model.blames_environment:  # the user may have installed what was missing
                    yield [replace(self._order(run, {"replay": made}), code=self.code(run))]
                else:
                    self._place(run, "replay", made, stored)
                    advance()

        self._do(partial(work.replay, settings), orders(), lambda _: advance(), at_once)

    def code(self, run: str) -> CodeFacts | None:
        """What the linter found, for a run that has been taken in."""
        return self.store.get(run, "lint", self.store.fingerprints(run).get("lint", ""), CodeFacts)

    def lint(self, run: Run, task: Task | None) -> CodeFacts | None:
        return self.code(run.id)

    def _register(self, taken: Taken) -> Order | None:
        """Store a run, and return what is left to do on it."""
        run, store = taken.header.id, self.store
        store.put_run(taken.header, taken.packed, taken.context)
        if taken.packed is None:
            self.unreadable[run] = taken.header.error or ""
            return None
        self.found[run] = task = self._tasks.setdefault(taken.context, taken.task)
        stored = store.fingerprints(run)
        wanted = with_readers(taken.fingerprints, self.readers)
        missing = {stage: made for stage, made in wanted.items() if stored.get(stage) != made}
        if "claims" in missing:  # a judge's reading was settled with the one that is now replaced
            for stage in stored:
                if stage.startswith("claims:"):
                    store.drop(run, stage)
        for stage, made in missing.items():  # at once: a kill must leave neither a stale result nor a silent gap
            store.put(run, stage, made, _NOT_YET)
        for stage in {"documents", "submission"} - taken.fingerprints.keys():
            store.drop(run, stage)
        if "submission" in taken.fingerprints.keys() - missing.keys():
            made = taken.fingerprints["submission"]
            self._place(run, "submission", made, store.get(run, "submission", made, ModelFacts))
        if taken.header.script and stored.get("checks") != fingerprint("checks", self._pylint):
            self._unchecked.append(run)
        order = Order(id=run, data=taken.packed.data, task=task, fingerprints=missing, readers=self.readers)
        return order if missing else None

    def _order(self, run: str, fingerprints: dict[str, str]) -> Order:
        return Order(id=run, data=self.store.packed(run), task=self.found[run], fingerprints=fingerprints)

    def _do(
        self,
        function: Callable[[list[Order]], list[Done]],
        batches: Iterable[list[Order]],
        finish: Callable[[str], object],
        at_once: int | None = None,
    ) -> None:
        for batch in self.workers.map(function, batches, _lost_order, at_once=at_once):
            results = [(done.id, stage, *result) for done in batch for stage, result in done.results.items()]
            with self.store.together():
                for result in results:
                    self.store.put(*result)
            for result in results:
                self._place(*result)
            for done in batch:
                finish(done.id)

    def _place(self, run: str, stage: str, made: str, facts: object) -> None:
        """Among its task's baselines. Here and not in the workers, each of which would train them."""
        model = facts.model if isinstance(facts, ReplayFacts) else facts
        if isinstance(model, ModelFacts) and (task := self.found[run]) and (placed := place(model, task)) is not model:
            self.store.put(run, stage, made, replace(facts, model=placed) if isinstance(facts, ReplayFacts) else placed)


def _take_note(intake: Intake, batch: list[Read]) -> None:
    for runs, warnings in batch:
        for warning in warnings:
            intake.warn_once(warning)
        for taken in runs:
            intake.note(taken.header, taken.path)


def _weight_of_source(source: Source) -> float:
    with suppress(OSError):
        if source.log and not source.part:
            return 1 + source.log.stat().st_size / _LOG_BYTES
    return least_runs(source)


def _weight_of_order(order: Order) -> float:
    return 1 + len(order.data) / _PACKED_BYTES


def _lost_source(intake: Intake, source: Source, how: str) -> Read:
    file, name, path = source.log or source.path, printable(source.name), printable(str(source.path))
    rows = f"rows {part.first + 1} to {part.first + part.rows} {part.split}".strip() if (part := source.part) else ""
    error = f"{path}: {rows or 'it'} could not be read: the worker died ({how})"
    run = Unreadable(id=run_id(name, file, rows), name=name, path=path, error=error)
    return Read([Taken(header=intake.header_of(run), path=path)], [])


def _lost_order(order: Order, how: str) -> Done:
    return Done.of(order, lambda _: FairjudgeError(f"the worker died on this run ({how})"))
