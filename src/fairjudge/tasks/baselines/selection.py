"""The strong baseline: the best compromise among the mitigated candidates, judged on validation data alone."""

from dataclasses import dataclass

import numpy as np

from fairjudge.core.task import Goal
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.baselines.problem import Problem
from fairjudge.tasks.baselines.scripts import BaselineMethod, candidates
from fairjudge.tasks.baselines.training import TrainingBudget, TrainingError, predictions_of, validation_folds
from fairjudge.tasks.groups import groups_of_rows
from fairjudge.tasks.measure import measure

# Regrets that count alike: this much accuracy, or this distance from the ideal of a ratio or of any other metric.
TOLERATED_LOSS = 0.03
_RATIO_UNIT, _OTHER_UNIT = 0.1, 0.025


@dataclass(frozen=True, kw_only=True)
class CandidateResult:
    """A candidate on the validation data."""

    method: BaselineMethod
    accuracy: float | None = None
    value: float | None = None  # of the goal's metric
    constant: bool = False
    missing: str | None = None


def trials_of(problem: Problem, goal: Goal, budget: TrainingBudget | None) -> list[CandidateResult]:
    answers, trials = _validation_answers(problem), []
    for method in candidates(problem, goal):
        try:
            predictions = predictions_of(method, problem, budget, validation=True)
        except TrainingError as error:
            trials.append(CandidateResult(method=method, missing=str(error)))
            continue
        facts = measure(predictions, answers, goal, resamples=0)
        trials.append(
            CandidateResult(
                method=method,
                accuracy=facts.metrics["accuracy"],
                value=facts.metrics[goal.metric],
                constant=facts.constant,
                missing=facts.missing.get(goal.metric),
            )
        )
    return trials


def choose(trials: list[CandidateResult], goal: Goal) -> CandidateResult | None:
    """Return the candidate on the Pareto front whose larger regret, in accuracy or in fairness, is least.

    Candidates that predict more than one label come first, and among them those within the goal's bounds.
    """
    figures = {t: (t.accuracy, t.value) for t in trials if t.accuracy is not None and t.value is not None}
    pool = [trial for trial in figures if not trial.constant] or list(figures)
    pool = [trial for trial in pool if goal.met_by(figures[trial][1])] or pool
    if not pool:
        return None
    unit = _RATIO_UNIT if goal.is_ratio else _OTHER_UNIT
    costs = np.array([(-figures[one][0] / TOLERATED_LOSS, goal.shortfall(figures[one][1]) / unit) for one in pool])
    regrets = costs - costs.min(axis=0)
    # With the sum to break ties, a dominated candidate cannot come first, so the front need not be found.
    return pool[int(np.lexsort((regrets.sum(axis=1), regrets.max(axis=1)))[0])]


def _validation_answers(problem: Problem) -> Answers:
    rows = np.concatenate(validation_folds(problem))
    table = problem.train.iloc[rows][list(problem.protected)].astype(object).fillna("").astype(str)
    groups, privileged = groups_of_rows(problem.task, [table[name] for name in problem.protected])
    return Answers(
        size=len(rows),
        ids=None,
        id_column=None,
        favorable="1",
        unfavorable=frozenset({"0"}),
        truth=problem.truth[rows],
        groups=groups,
        privileged=privileged,
    )
