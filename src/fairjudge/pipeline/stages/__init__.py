"""The registry of stages. Each `Stage` in a module of this package is run, stored and reported with no further wiring.

The store reads the registry too, so a stage imports heavy code inside the function that uses it.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.run import Run
from fairjudge.core.task import Task

if TYPE_CHECKING:
    from fairjudge.claims import Readers
    from fairjudge.replay import ReplaySettings

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class StageOptions:
    """The command's options that stages may use."""

    protected: tuple[str, ...]
    readers: "Readers"
    pylint: bool = False
    baselines: bool = True  # whether to train those that are not in the cache
    replay: "ReplaySettings | None" = None


@dataclass(frozen=True)
class StageInput:
    run: Run
    task: Task | None
    options: StageOptions
    code: CodeFacts | None = None  # what the linter found; only a costly stage is given it
    claims: ClaimFacts | None = None  # what the agent said, likewise


@dataclass(frozen=True, kw_only=True)
class Stage(Generic[T]):
    """One source of evidence about a run.

    A result is made again when `version` or `inputs` changes, or the run's code, log or task. One that is not
    `costly` is also made again when anything else that was read of the run changes.
    """

    name: str
    result: type[T]  # anything that pydantic can write as JSON and read back
    version: str  # a stored result with another is marked as outdated
    applies: Callable[[StageInput], object] = lambda _: False  # a judge's stages leave this to `judging.py`
    inputs: Callable[[StageInput], object] = lambda _: None
    compute: Callable[[StageInput], T] | None = None  # it may run in a worker, and may raise
    compute_many: Callable[[list[StageInput]], list[T]] | None = None  # in its place, for a tool that is slow to start
    costly: bool = False  # done last, as many at once as memory allows; its result is kept though not asked for
    retry: Callable[[T], object] = lambda _: False  # whether a stored result is worth making again all the same
    finish: Callable[[T, Task, StageOptions], T] | None = None  # completes any result, in the main process


@cache
def registry() -> dict[str, Stage[Any]]:
    """Return every stage by its name."""
    modules = [import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    return {each.name: each for module in modules for each in vars(module).values() if isinstance(each, Stage)}
