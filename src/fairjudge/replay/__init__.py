"""The model level: score a submission, or run its script again in a sandbox. Heavy libraries load on use."""

from collections.abc import Collection
from pathlib import Path

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Kind
from fairjudge.replay.settings import Probing, ReplaySettings, check_replay

__all__ = ["Probing", "ReplaySettings", "check_replay", "place", "replay_run", "score_submission"]


def score_submission(path: Path, task: Task) -> ModelFacts:
    """Score a file of predictions, executing nothing. What cannot be scored comes back as a status with a reason."""
    from fairjudge.replay.submission import score_file

    return score_file(path, task)


def place(model: ModelFacts, task: Task, *, train: bool = True) -> ModelFacts:
    """Return the model with its place among the task's baselines, or the same object if it has one or was not scored.

    With `train`, baselines are trained on first need, within a time budget. It never raises: a gap has a reason.
    """
    if model.status != "scored" or (model.placement and not model.placement.provisional):
        return model
    from fairjudge.replay.baseline_comparison import placed
    from fairjudge.tasks.hidden_rows import with_tables

    try:
        with with_tables(task) as ready:
            return placed(model, ready, train=train)
    except InputError:
        return placed(model, task, train=train)  # which gives the reason


def replay_run(
    run: Run, task: Task | None, code: CodeFacts | None, settings: ReplaySettings, claimed: Collection[Kind] = ()
) -> ReplayFacts:
    """Run the final script, its twins and its probes. It never raises for a bad script, and calls may overlap.

    `claimed` is the kinds that the agent says it uses. One that the linter did not find is a reason to probe.
    """
    from fairjudge.replay.runner import replay

    return replay(run, task, code, settings, claimed)
