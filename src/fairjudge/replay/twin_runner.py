"""Run rewritten versions of a script, and compare their submissions with the original's."""

import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Kind
from fairjudge.linters.rewrites import hold_branches, runtime_files
from fairjudge.replay.layout import SandboxLayout
from fairjudge.replay.outcome import ExecutionOutcome, outcome_of
from fairjudge.replay.session import Session
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.measure import Predictions, measure

_SCORE_TOLERANCE = 1e-6
_NOISY_CONTROLS = 3


@dataclass(frozen=True)
class Difference:
    flipped: int  # predictions
    scores_moved: bool

    def __bool__(self) -> bool:
        return bool(self.flipped or self.scores_moved)


def difference(one: Predictions, other: Predictions) -> Difference:
    if one.score is None or other.score is None:
        moved = False
    else:
        moved = not np.allclose(one.score, other.score, rtol=0, atol=_SCORE_TOLERANCE)
    return Difference(int((one.favorable != other.favorable).sum()), moved)


@dataclass(frozen=True)
class TwinExecution:
    """One execution of a rewritten script."""

    outcome: ExecutionOutcome
    gate_opened: bool = False

    @property
    def predictions(self) -> Predictions | None:
        return self.outcome.predictions

    def noted(self, event: str) -> list[str]:
        """Return the details of each such event that the rewrite's helpers noted."""
        details = []
        for line in self.outcome.execution.notes.get("twin", "").splitlines():
            try:
                name, detail = json.loads(line)
            except (ValueError, TypeError, RecursionError):
                continue
            details += [str(detail)[:300]] if name == event else []
        return details

    @property
    def steady_branches(self) -> dict[str, bool]:
        """The branches that always went the same way, and that way."""
        taken, skipped = set(self.noted("taken")), set(self.noted("skipped"))
        return {name: name in taken for name in sorted(taken ^ skipped)}


@dataclass(kw_only=True)
class TwinRunner:
    session: Session
    run: Run
    layout: SandboxLayout
    task: Task
    answers: Answers
    original: ExecutionOutcome

    @property
    def predictions(self) -> Predictions:
        assert self.original.predictions is not None
        return self.original.predictions

    @property
    def seconds(self) -> float:
        """The time that a rerun may take. A script that trains until it is fair may never end once it is altered."""
        return 60 + 10 * self.original.execution.seconds

    def metrics(self, predictions: Predictions) -> dict[str, float | None]:
        return measure(predictions, self.answers, self.task.goal, resamples=0).metrics if self.answers.known else {}

    @cached_property
    def noise(self) -> Difference | None:
        """Return how far the unchanged script strays from itself at most. None if it does not always deliver."""
        worst = Difference(0, False)
        for _ in range(_NOISY_CONTROLS):
            control = self._outcome().predictions
            if control is None:
                return None
            strayed = difference(self.predictions, control)
            worst = Difference(max(worst.flipped, strayed.flipped), worst.scores_moved or strayed.scores_moved)
            if not worst:
                break
        return worst

    def trial(
        self, files: dict[str, str], kind: Kind, mode: str, protected: tuple[str, ...], *, pinned: bool = False
    ) -> TwinExecution:
        """Run one rewritten script.

        Without its mitigation, a script may well fail its own fairness check. Then it is run again, with every branch
        that the original always took the same way held that way, so that there is a submission to compare.
        """
        asked: dict[str, object] = {"mode": mode, "kind": kind, "protected": protected, "label": self.task.label}
        outcome = self._outcome(files, asked, pinned)
        if outcome.stopped_itself and self._steady_branches:
            held = self._outcome(
                hold_branches(self.layout.files | files), asked | {"branches": self._steady_branches}, pinned
            )
            if held.predictions is not None:
                return TwinExecution(held, gate_opened=True)
        return TwinExecution(outcome)

    @cached_property
    def _steady_branches(self) -> dict[str, bool]:
        return TwinExecution(self._outcome(hold_branches(self.layout.files), {"mode": "keep"})).steady_branches

    def _outcome(
        self, files: dict[str, str] | None = None, asked: dict[str, object] | None = None, pinned: bool = False
    ) -> ExecutionOutcome:
        helpers, env = (runtime_files(), {"FAIRJUDGE_TWIN": json.dumps(asked)}) if asked else (None, None)
        execution = self.session.execute(
            self.layout, files=files, helpers=helpers, env=env, pinned=pinned, seconds=self.seconds
        )
        return outcome_of(execution, self.layout, self.task, self.answers, None)
