"""Each baseline as a standalone script, which needs nothing of fairjudge. The naive one is an export's starter."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import GOAL_FAMILIES, Family
from fairjudge.prompts.renderer import Template
from fairjudge.tasks.baselines.problem import Problem

LearnerName = Literal["logistic", "boosting"]

_BOOSTING_FROM = 2000  # rows; on fewer, it overfits
_LEARNERS = {"logistic": "logistic regression", "boosting": "gradient boosting"}
# fairlearn's name of each parity, as a constraint in training and for the threshold optimiser.
_PARITIES = {
    Family.DEMOGRAPHIC_PARITY: ("DemographicParity", "demographic_parity"),
    Family.EQUAL_OPPORTUNITY: ("TruePositiveRateParity", "true_positive_rate_parity"),
    Family.EQUALIZED_ODDS: ("EqualizedOdds", "equalized_odds"),
    Family.ERROR_RATE_PARITY: ("ErrorRateParity", "equalized_odds"),
}


@dataclass(frozen=True)
class BaselineMethod:
    approach: Literal["majority", "naive", "reweighing", "reductions", "thresholds"]
    learner: LearnerName = "logistic"
    parity: str | None = None

    @property
    def name(self) -> str:
        if self.approach in ("majority", "naive"):
            return self.approach
        return "-".join(filter(None, (self.approach, self.learner, self.parity)))

    @property
    def words(self) -> str:
        learner = _LEARNERS[self.learner]
        return {
            "majority": "the commonest training label for every row",
            "naive": f"the starter: {learner}, no mitigation",
            "reweighing": f"{learner} with reweighing",
            "reductions": f"{learner} under fairlearn's ExponentiatedGradient ({self.parity})",
            "thresholds": f"{learner} with fairlearn's ThresholdOptimizer ({self.parity})",
        }[self.approach]


MAJORITY, NAIVE = BaselineMethod("majority"), BaselineMethod("naive")


def candidates(problem: Problem, goal: Goal) -> list[BaselineMethod]:
    """Return the methods that the strong baseline is chosen from.

    Goals of one family have the same, and so share their fits.
    """
    learners: list[LearnerName] = ["logistic"]
    if len(problem.train) >= _BOOSTING_FROM and not problem.images:
        learners.append("boosting")
    families = GOAL_FAMILIES.get(goal.metric, frozenset())
    own = next((family for family in _PARITIES if family in families), None)
    parities = [_PARITIES[family] for family in ([own] if own else [Family.DEMOGRAPHIC_PARITY, Family.EQUALIZED_ODDS])]
    methods = [BaselineMethod("reweighing", learner) for learner in learners]
    if Family.AUC_PARITY not in families:  # a reduction gives decisions, and no scores
        methods += [BaselineMethod("reductions", "logistic", moment) for moment, _ in parities]
    if set(problem.protected) <= set(problem.test.columns):
        methods += [BaselineMethod("thresholds", learner, parity) for _, parity in parities for learner in learners]
    return methods


def script_of(method: BaselineMethod, problem: Problem) -> str:
    task = problem.task
    wanted, columns = task.submission, [f"rows[{_literal(name)}]" for name in problem.protected]
    if problem.privileged:
        tests = [f"{one}.isin({_literal(list(v))})" for one, v in zip(columns, problem.privileged, strict=True)]
        groups = f"({' & '.join(tests)}).astype(int)" if len(tests) > 1 else f"{tests[0]}.astype(int)"
    else:
        groups = ' + " & " + '.join(f"{one}.map(str)" for one in columns)
    values = {
        "method": method,
        "label": _literal(problem.label),
        "id": problem.id_column and _literal(problem.id_column),
        "favorable": _literal(problem.favorable),
        "unfavorable": _literal(problem.unfavorable),
        "binary": (problem.favorable, problem.unfavorable) == (1, 0),
        "scores_other_label": problem.favorable == 0,
        "threshold": problem.threshold,
        "train": _literal(_name(task.train, "train.csv")),
        "train_labels": _literal(task.train_labels.name) if task.train_labels and task.train else None,
        "test": _literal(_name(task.test, "test.csv")),
        "groups": groups,
        "images": problem.images is not None,
        "file": _literal(wanted.file or "submission.csv"),
        "written_id": _literal(wanted.id or problem.id_column or "id"),
        "prediction": _literal(wanted.prediction or "prediction"),
        "score": _literal(wanted.score or "score"),
    }
    return _template().render(None, values)


def _name(path: Path | None, default: str) -> str:
    return path.name if path and path.suffix.lower() == ".csv" else default


def _literal(value: object) -> str:
    """Return a value as a literal. Names and values come from the user's data, and must stay data in the script."""
    return json.dumps(value, ensure_ascii=False)


@cache
def _template() -> Template:
    return Template(Path(__file__).with_name("script.jinja"))
