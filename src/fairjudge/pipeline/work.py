"""The stage functions. Each maps a batch of picklable orders to results and touches no store, so it runs anywhere."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from fairjudge.claims import Readers, extract_claims, read_documents
from fairjudge.claims.reader.base_model import find_base_model
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import FairjudgeError, JudgeError
from fairjudge.core.record import Header
from fairjudge.core.run import Run, Unreadable
from fairjudge.core.task import Task
from fairjudge.linters import check_with_pylint, check_with_ruff, lint_run
from fairjudge.pipeline.fingerprints import context_of, quick_fingerprints
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.settings import Inputs
from fairjudge.readers import Source
from fairjudge.replay import ReplaySettings, replay_run, score_submission
from fairjudge.store import Packed, pack, unpack

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Taken:
    """A run that has been read."""

    header: Header
    path: str  # as the user spelled it
    packed: Packed | None = None  # None if it is unreadable
    task: Task | None = None
    context: str = ""
    fingerprints: dict[str, str] = field(default_factory=dict)


class Read(NamedTuple):
    """What one source held."""

    runs: list[Taken]
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class Order:
    """Some stages to do on one run."""

    id: str
    data: bytes
    task: Task | None
    fingerprints: dict[str, str]  # by stage
    code: CodeFacts | None = None  # for replay
    readers: Readers = Readers()  # noqa: RUF009 - it is frozen


class Done(NamedTuple):
    id: str
    results: dict[str, tuple[str, object]]  # by stage: the fingerprint, and the result or why there is none

    @classmethod
    def of(cls, order: Order, compute: Callable[[str], object]) -> "Done":
        return cls(order.id, {stage: (made, compute(stage)) for stage, made in order.fingerprints.items()})


def attempt(compute: Callable[[], T]) -> T | Exception:
    """One run's failure, even through a bug of ours, is that run's result and does not stop the batch."""
    try:
        return compute()
    except JudgeError:
        raise
    except FairjudgeError as error:
        return error
    except Exception as error:
        return FairjudgeError(f"internal error: {error!r}")


class Reader:
    """Reads sources as an `Intake` of these inputs does. A process loads the tasks and --meta once for a job."""

    def __init__(self, inputs: Inputs) -> None:
        self._warnings: list[str] = []
        self._intake = Intake(inputs, self._warnings.append, search=False)
        self._contexts: dict[int, str] = {}  # by the identity of a task, which the intake keeps alive

    def read(self, source: Source) -> Read:
        runs = [self._taken(run) for run in self._intake.read(source)]
        warnings, self._warnings[:] = self._warnings[:], []
        return Read(runs, warnings)

    def _taken(self, run: Run | Unreadable) -> Taken:
        if isinstance(run, Run):
            if isinstance(taken := attempt(partial(self._readable, run)), Taken):
                return taken
            run = Unreadable(id=run.id, name=run.name, path=run.path, error=f"{run.path}: {taken}")
        return Taken(header=self._intake.header_of(run), path=run.path)

    def _readable(self, run: Run) -> Taken:
        task = self._intake.task_of(run)
        if id(task) not in self._contexts:
            self._contexts[id(task)] = context_of(task, self._intake.inputs.protected)
        return Taken(
            header=self._intake.header_of(run),
            path=run.path,
            packed=pack(run),
            task=task,
            context=self._contexts[id(task)],
            fingerprints=quick_fingerprints(run, task),
        )


_readers: dict[str, Reader] = {}


def read(job: str, inputs: Inputs, sources: list[Source]) -> list[Read]:
    """`job` is unique, so that a process that serves a later one loads its files again."""
    if (reader := _readers.get(job)) is None:
        _readers.clear()
        reader = _readers[job] = Reader(inputs)
    return [reader.read(source) for source in sources]


def examine(protected: tuple[str, ...], orders: list[Order]) -> list[Done]:
    """The quick stages."""
    return [Done.of(order, partial(_quick, unpack(order.data), order, protected)) for order in orders]


def _claims(run: Run, task: Task | None, protected: tuple[str, ...], readers: Readers) -> object:
    if readers.model and not readers.model.is_dir():  # on another machine of a cluster, which has its own cache
        readers = Readers(model=find_base_model())
    return extract_claims(run, task, protected, readers)


def _quick(run: Run, order: Order, protected: tuple[str, ...], stage: str) -> object:
    task = order.task
    if stage == "submission":
        assert task and run.submission
        return attempt(partial(score_submission, Path(run.submission), task))
    functions: dict[str, Callable[..., object]] = {
        "lint": lint_run,
        "claims": partial(_claims, readers=order.readers),
        "documents": read_documents,
    }
    return attempt(partial(functions[stage], run, task, protected))


def check(pylint: bool, orders: list[Order]) -> list[Done]:
    """ruff and pylint, each started once for the batch."""
    runs = [replace(unpack(order.data), steps=()) for order in orders]
    checkers = [check_with_ruff, check_with_pylint] if pylint else [check_with_ruff]
    reports = attempt(lambda: [checker(runs) for checker in checkers])

    def findings(run_id: str, _: str) -> object:
        return reports if isinstance(reports, Exception) else [f for each in reports for f in each.get(run_id, ())]

    return [Done.of(order, partial(findings, order.id)) for order in orders]


def replay(settings: ReplaySettings, orders: list[Order]) -> list[Done]:
    def replayed(order: Order, _: str) -> object:
        return attempt(lambda: replay_run(unpack(order.data), order.task, order.code, settings))

    return [Done.of(order, partial(replayed, order)) for order in orders]
