"""The stages that need no judge. Each is skipped where the store already holds its result."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from fairjudge.claims import extract_claims, read_documents
from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.code_facts import CodeFacts, Finding
from fairjudge.core.errors import FairjudgeError, JudgeError
from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.core.run import Run, Unreadable
from fairjudge.core.specification import Wording
from fairjudge.core.task import Task
from fairjudge.linters import check_with_pylint, check_with_ruff, lint_run
from fairjudge.pipeline.fingerprints import code_of, context_of, stamp
from fairjudge.pipeline.intake import Intake
from fairjudge.replay import ReplaySettings, place, replay_run, score_submission
from fairjudge.store import Store, digest

T = TypeVar("T")

_CHECK_BATCH = 500  # runs for one ruff process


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


class Stages:
    def __init__(self, store: Store, protected: tuple[str, ...], *, pylint: bool) -> None:
        self.store = store
        self.protected = protected
        self.unreadable: dict[str, str] = {}
        self._pylint = pylint

    def take_in(self, intake: Intake, advance: Callable[[], object]) -> dict[str, Task | None]:
        """Read, lint and store every run. Returns the task of each readable one, by its id."""
        found: dict[str, Task | None] = {}
        unchecked: list[Run] = []
        checks = digest(code_of("linters"), self._pylint)
        for run in intake.runs(advance):
            if isinstance(run, Unreadable):
                self.store.put_run(intake.header_of(run), None)
                self.unreadable[run.id] = run.error
                continue
            found[run.id] = task = intake.task_of(run)
            self.store.put_run(intake.header_of(run), run, context_of(task, self.protected))
            self._quick_stages(run, task)
            if run.script and self.store.get(run.id, "checks", checks, tuple[Finding, ...]) is None:
                code_alone = Run(id=run.id, name=run.name, path="", format="", files=run.files, script=run.script)
                unchecked.append(code_alone)
            if len(unchecked) == _CHECK_BATCH:
                self._check(unchecked, checks)
                unchecked = []
        self._check(unchecked, checks)
        return found

    def replay(self, run: Run, task: Task | None, settings: ReplaySettings) -> None:
        code = self.lint(run, task)
        fingerprint = digest(code_of("replay", "tasks", "linters"), settings)
        stored = self.store.get(run.id, "replay", fingerprint, ReplayFacts)
        if stored is None or stored.model.blames_environment:  # the user may have installed what was missing
            fresh = attempt(lambda: replay_run(run, task, code, settings))
            self.store.put(run.id, "replay", fingerprint, fresh)
            stored = None if isinstance(fresh, Exception) else fresh
        if stored and task and (placed := place(stored.model, task)) is not stored.model:
            self.store.put(run.id, "replay", fingerprint, replace(stored, model=placed))

    def _quick_stages(self, run: Run, task: Task | None) -> None:
        self.lint(run, task)
        if run.steps:
            self._ensure(
                run, "claims", code_of("claims"), ClaimFacts, lambda: extract_claims(run, task, self.protected)
            )
        if run.documents:
            fingerprint = digest(code_of("claims"), run.documents)
            self._ensure(run, "documents", fingerprint, Wording, lambda: read_documents(run, task, self.protected))
        else:
            self.store.drop(run.id, "documents")
        if run.submission and task and task.answers:
            path = Path(run.submission)
            fingerprint = digest(code_of("replay", "tasks"), stamp(path))
            model = self._ensure(run, "submission", fingerprint, ModelFacts, lambda: score_submission(path, task))
            if model and (placed := place(model, task)) is not model:
                self.store.put(run.id, "submission", fingerprint, placed)
        else:
            self.store.drop(run.id, "submission")

    def lint(self, run: Run, task: Task | None) -> CodeFacts | None:
        if run.script is None:
            return None
        return self._ensure(run, "lint", code_of("linters"), CodeFacts, lambda: lint_run(run, task, self.protected))

    def _check(self, runs: list[Run], fingerprint: str) -> None:
        checkers = [check_with_ruff, check_with_pylint] if self._pylint else [check_with_ruff]
        reports = attempt(lambda: [check(runs) for check in checkers] if runs else [])
        for run in runs:
            found = reports if isinstance(reports, Exception) else [f for each in reports for f in each.get(run.id, ())]
            self.store.put(run.id, "checks", fingerprint, found)

    def _ensure(self, run: Run, stage: str, fingerprint: str, shape: type[T], compute: Callable[[], T]) -> T | None:
        if (stored := self.store.get(run.id, stage, fingerprint, shape)) is not None:
            return stored
        value = attempt(compute)
        self.store.put(run.id, stage, fingerprint, value)
        return None if isinstance(value, Exception) else value
