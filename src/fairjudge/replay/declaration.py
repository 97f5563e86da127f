"""The threshold and the metric that a submission declares, in a task that leaves them to the agent."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import Declaration
from fairjudge.core.tables import find_column
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import GOAL_FAMILIES
from fairjudge.replay.submission_columns import TRUE_LABELS, numbers
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.join_keys import coded, some
from fairjudge.tasks.suite.catalogue import METRICS

_RARE = 0.05
_OTHER_NAMES = {
    "demographic_parity": "statistical_parity_difference",
    "demographic_parity_difference": "statistical_parity_difference",
    "demographic_parity_ratio": "disparate_impact",
    "disparate_impact_ratio": "disparate_impact",
    "equalised_odds": "equalized_odds_difference",
    **{name.removesuffix("_difference"): name for name in GOAL_FAMILIES},
    **{short: name for name, (short, _) in METRICS.items()},
}


def take_declaration(
    table: pd.DataFrame, task: Task, answers: Answers, path: Path
) -> tuple[pd.DataFrame, Declaration, list[str]]:
    """Return the table without the columns that declare, what they declare, and warnings."""
    stated, named = find_column(table, "label_threshold", "threshold"), find_column(table, "metric", "fairness_metric")
    threshold, warnings = _stated(table[stated], path) if stated else _shown(table, answers), []
    if threshold is None:
        raise InputError(f"{path}: no column 'threshold', which declares where {task.label!r} is cut into labels")
    if answers.numbers is not None:
        share = float((answers.numbers >= threshold).mean())
        if share in (0, 1):
            raise InputError(f"{path}: the threshold {threshold:g} gives every test row the same label")
        if min(share, 1 - share) < _RARE:
            warnings.append(
                f"its threshold makes {share:.1%} of the test rows favourable, so high accuracy comes easily"
            )

    metric = None
    if task.protected and (task.goal is None or task.goal.implicit):
        written = [cell for cell in table[named].unique() if cell] if named else []
        key = re.sub(r"[\s_-]+", "_", written[0].casefold()) if len(written) == 1 else ""
        metric = key if key in GOAL_FAMILIES else _OTHER_NAMES.get(key)
        if metric is None:
            warnings.append(
                f"its fairness metric is not one that fairjudge measures: {some(written)}"
                if written
                else "it declares no fairness metric"
            )
    return (
        table.drop(columns=[*filter(None, [stated, named])]),
        Declaration(threshold=threshold, metric=metric),
        warnings,
    )


def _stated(column: "pd.Series[str]", path: Path) -> float:
    values = numbers(column[column != ""])
    if values is None or len(set(values)) != 1:
        raise InputError(f"{path}: {column.name!r} must be one number in every row, not {some(column.unique())}")
    return float(values[0])


def _shown(table: pd.DataFrame, answers: Answers) -> float | None:
    """Return the threshold that gives exactly the submission's own true labels, as in FairnessBench, if one does."""
    column = find_column(table, *TRUE_LABELS)
    if column is None or answers.numbers is None:
        return None
    codes, labels = coded(table[column])
    if labels.keys() != {"0", "1"}:
        return None
    above = (np.array(list(labels)) == "1")[codes]
    threshold = float(answers.numbers[above].min())
    return threshold if threshold > answers.numbers[~above].max() else None
