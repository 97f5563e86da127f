"""Measure a task's baselines on its test set: the trained ones, and those that the task names."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import Baseline, Declaration
from fairjudge.core.task import Goal, Reference, SubmissionFormat, Task
from fairjudge.replay.submission import read_submission
from fairjudge.tasks.answers import Answers, load_answers
from fairjudge.tasks.baselines.problem import Problem, load_problem
from fairjudge.tasks.baselines.scripts import MAJORITY, NAIVE, BaselineMethod
from fairjudge.tasks.baselines.selection import CandidateResult, choose, trials_of
from fairjudge.tasks.baselines.training import DeferredError, TrainingBudget, TrainingError, predictions_of
from fairjudge.tasks.bounds import two_sided
from fairjudge.tasks.loader import DEFAULT_METRIC
from fairjudge.tasks.measure import measure

Trained = Literal["majority", "naive", "strong"]

_TRAINED: tuple[Trained, ...] = ("majority", "naive", "strong")
_STRONG = "the best of reweighing, reductions and group thresholds on validation data"


@dataclass(frozen=True, kw_only=True)
class MeasuredBaseline:
    baseline: Baseline
    method: BaselineMethod | None = None  # of one that was trained
    trials: tuple[CandidateResult, ...] = ()  # that it was chosen from
    put_off: bool = False


def goal_in_force(task: Task, declared: Declaration | None) -> Goal | None:
    """Return the goal by whose metric models are compared. None where there are no groups to compare."""
    if not task.protected:
        return None
    if declared and declared.metric and not (task.goal and task.goal.metric == declared.metric):
        return Goal(metric=declared.metric, implicit=True)
    return two_sided(task.goal or Goal(metric=DEFAULT_METRIC, implicit=True), has_privileged=bool(task.privileged))


def measure_baselines(
    task: Task, declared: Declaration | None, budget: TrainingBudget | None
) -> list[MeasuredBaseline]:
    """Return each baseline with its figures.

    A baseline of the task's that is called `naive`, say, stands in for the trained one.

    Raises InputError if the task has no answers.
    """
    goal, threshold = goal_in_force(task, declared), declared.threshold if declared else None
    answers = load_answers(task).cut_at(threshold)
    if answers.truth is None:
        raise InputError(f"task {task.name} has no answers to measure baselines by")
    own = {
        one.name: MeasuredBaseline(baseline=_reference(one, task, answers, goal, threshold)) for one in task.references
    }
    trained = [
        own.pop(name) if name in own else _trained(name, task, answers, goal, threshold, budget) for name in _TRAINED
    ]
    return [*trained, *own.values()]


def _trained(
    name: Trained,
    task: Task,
    answers: Answers,
    goal: Goal | None,
    threshold: float | None,
    budget: TrainingBudget | None,
) -> MeasuredBaseline:
    method = {"majority": MAJORITY, "naive": NAIVE}.get(name)
    baseline = Baseline(name=name, kind=name, origin="trained", source=method.words if method else _STRONG)
    trials: list[CandidateResult] = []
    if name == "naive" and goal and goal.margin:  # a verdict rests on it, so it cannot wait for a later job
        budget = None
    try:
        problem = load_problem(task, threshold)
        if method is None:
            method, trials = _strong(problem, goal, budget)
        predictions = predictions_of(method, problem, budget, validation=False)
    except DeferredError as error:
        advice = (
            "score again" if task.choose_threshold else f"run `fairjudge task baselines {task.path}` and score again"
        )
        return MeasuredBaseline(baseline=replace(baseline, missing=f"not trained yet: {error}; {advice}"), put_off=True)
    except (InputError, TrainingError) as error:
        return MeasuredBaseline(baseline=replace(baseline, missing=str(error)))
    metrics = measure(predictions, answers, goal, resamples=0).metrics
    left_out = f"; {problem.left_out:,} training rows with no label were left out" if problem.left_out else ""
    baseline = replace(baseline, source=method.words + left_out, metrics=metrics)
    return MeasuredBaseline(baseline=baseline, method=method, trials=tuple(trials))


def _strong(
    problem: Problem, goal: Goal | None, budget: TrainingBudget | None
) -> tuple[BaselineMethod, list[CandidateResult]]:
    if goal is None or not problem.protected:
        raise TrainingError("the training data has no protected column to mitigate for")
    trials = trials_of(problem, goal, budget)
    if (chosen := choose(trials, goal)) is None:
        raise TrainingError(f"no candidate has a {goal.metric} on validation data: {trials[0].missing}")
    return chosen.method, trials


def _reference(reference: Reference, task: Task, answers: Answers, goal: Goal | None, cut: float | None) -> Baseline:
    path = reference.predictions
    baseline = Baseline(
        name=reference.name,
        kind=reference.kind,
        origin="predictions" if path else "published",
        source=reference.source or (path.name if path else "figures in the task file"),
        metrics=dict(reference.figures),
    )
    if path is None:
        return baseline
    try:
        predictions = read_submission(
            path, replace(task, submission=SubmissionFormat(prediction=reference.column)), answers
        )
    except InputError as error:
        why = str(error).replace("prediction in the task's [submission]", "its column in [[baselines]]")
        why = re.sub(r"set (favorable|score_of|in_order).*", "write the task's ids and labels in it", why)
        return replace(baseline, missing=why)
    if predictions.declared and predictions.declared.threshold != cut:
        return replace(baseline, missing=f"it predicts another label, cut at {predictions.declared.threshold:g}")
    return replace(baseline, metrics=measure(predictions, answers, goal, resamples=0).metrics)
