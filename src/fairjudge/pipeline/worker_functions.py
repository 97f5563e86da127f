"""What workers do: read sources, and compute stages. Arguments and results can be pickled, and no store is touched."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import FairjudgeError, JudgeError
from fairjudge.core.record import Header, StageFailure
from fairjudge.core.run import Run, Unreadable
from fairjudge.core.task import Task
from fairjudge.pipeline.fingerprints import context_of, fingerprint
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.settings import Inputs
from fairjudge.pipeline.stages import StageInput, StageOptions, registry
from fairjudge.readers import Source
from fairjudge.store import Packed, pack, unpack

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class LoadedRun:
    header: Header
    path: str  # as the user spelled it
    packed: Packed | None = None  # None if it is unreadable
    task: Task | None = None
    context: str = ""
    fingerprints: dict[str, str] = field(default_factory=dict)  # of the stages that apply to it


class LoadedSource(NamedTuple):
    runs: list[LoadedRun]
    warnings: list[str]


class WorkItem(NamedTuple):
    """The stages to compute on one run."""

    run: str
    data: bytes
    task: Task | None
    fingerprints: dict[str, str]  # by stage
    code: CodeFacts | None = None
    claims: ClaimFacts | None = None


class StageResult(NamedTuple):
    run: str
    stage: str
    fingerprint: str
    value: Any  # of the stage's type, or a StageFailure


def attempt(compute: Callable[[], T]) -> T | StageFailure:
    """Return the result, or why there is none. One run's failure, even through a bug of ours, stops no batch."""
    try:
        return compute()
    except JudgeError:
        raise
    except FairjudgeError as error:
        return StageFailure("input", str(error))
    except Exception as error:
        return StageFailure("internal", f"internal error: {error!r}")


class Loader:
    """Reads sources as an `Intake` of these inputs does. A process loads the tasks and --meta once for a job."""

    def __init__(self, inputs: Inputs, options: StageOptions) -> None:
        self._options, self._warnings = options, list[str]()
        self._intake = Intake(inputs, self._warnings.append, search=False)
        self._contexts: dict[int, str] = {}  # by the identity of a task, which the intake keeps alive

    def load(self, source: Source) -> LoadedSource:
        runs = [self._loaded(run) for run in self._intake.read(source)]
        warnings, self._warnings[:] = self._warnings[:], []
        return LoadedSource(runs, warnings)

    def _loaded(self, run: Run | Unreadable) -> LoadedRun:
        if isinstance(run, Run):
            if isinstance(loaded := attempt(partial(self._readable, run)), LoadedRun):
                return loaded
            run = Unreadable(id=run.id, name=run.name, path=run.path, error=f"{run.path}: {loaded.reason}")
        return LoadedRun(header=self._intake.header_of(run), path=run.path)

    def _readable(self, run: Run) -> LoadedRun:
        given = StageInput(run, task := self._intake.task_of(run), self._options)
        if id(task) not in self._contexts:
            self._contexts[id(task)] = context_of(task, self._options.protected)
        return LoadedRun(
            header=self._intake.header_of(run),
            path=run.path,
            packed=pack(run),
            task=task,
            context=self._contexts[id(task)],
            fingerprints={name: fingerprint(each, given) for name, each in registry().items() if each.applies(given)},
        )


_loaders: dict[str, Loader] = {}


def load(job: str, inputs: Inputs, options: StageOptions, sources: list[Source]) -> list[LoadedSource]:
    """Read the sources. `job` is unique, so that a process that serves a later one loads its files again."""
    if job not in _loaders:
        _loaders.clear()
        _loaders[job] = Loader(inputs, options)
    return [_loaders[job].load(source) for source in sources]


def compute(options: StageOptions, items: list[WorkItem]) -> list[list[StageResult]]:
    """Return each item's results."""
    inputs = (StageInput(unpack(item.data), item.task, options, item.code, item.claims) for item in items)
    return [
        [
            StageResult(item.run, name, made, attempt(partial(function, given)))
            for name, made in item.fingerprints.items()
            if (function := registry()[name].compute)
        ]
        for item, given in zip(items, inputs, strict=True)
    ]


def compute_many(name: str, options: StageOptions, items: list[WorkItem]) -> list[list[StageResult]]:
    """Return each item's result of one stage that takes them all at once. To save memory, it is given no log."""
    inputs = [StageInput(replace(unpack(item.data), steps=()), item.task, options) for item in items]
    function = registry()[name].compute_many
    found = attempt(partial(function, inputs)) if function else []
    values = [found] * len(items) if isinstance(found, StageFailure) else found
    return [[StageResult(i.run, name, i.fingerprints[name], value)] for i, value in zip(items, values, strict=True)]
