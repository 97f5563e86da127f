"""Which of a submission's columns hold its ids, its decisions and its scores."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.tables import find_column, require_column
from fairjudge.core.task import Task
from fairjudge.replay.label_encoding import label_in, may_be_decisions
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.join_keys import coded, id_keys, some, value_key
from fairjudge.tasks.metrics import Stack

TRUE_LABELS = ("actual_y", "actual", "y_true", "true_label")
_PREDICTIONS = (
    *("prediction", "predictions", "predicted_y", "predicted", "predicted_label", "predicted_class"),
    *("pred", "preds", "y_pred", "pred_y", "y_hat", "decision"),
)
_SCORES = ("score", "scores", "probability", "probabilities", "proba", "prob", "y_score", "y_prob", "y_proba")
_LABELS = ("label", "target", "class", "y")
_INDEXES = ("Unnamed: 0", "index", "level_0")
_SAYS_SCORE = re.compile(r"score|prob", re.IGNORECASE)
_SAYS_GROUP = ("group", "sensitive", "protected", "privileged")


def id_column(table: pd.DataFrame, task: Task, answers: Answers, path: Path) -> str | None:
    if task.submission.id:
        return require_column(table, task.submission.id, path)
    named = find_column(table, answers.id_column or "id", "id")
    if named or answers.ids is None:
        return named
    if len(table.columns) < 2:
        return None
    # Ids under another heading, or none: most values of the first column are ids, and they are not just row numbers.
    first = id_keys(table.iloc[:, 0])
    shared = max(len(ids.intersection(first)) for ids in (answers.ids, answers.source_ids) if ids is not None)
    counts_rows = first.equals(pd.RangeIndex(len(first)).astype(str))
    return table.columns[0] if 2 * shared > max(answers.size, 4) and not counts_rows else None


def value_columns(
    table: pd.DataFrame, task: Task, answers: Answers, ids: str | None, path: Path
) -> tuple[str | None, str | None]:
    """Return the columns of decisions and of scores, in a table whose rows are in the test's order.

    At least one is there.

    Scores stand in only where there are no decisions: cut at 0.5, they lose any threshold that the script chose.
    """
    wanted = task.submission
    copied = (*_INDEXES, *TRUE_LABELS, *task.protected, *answers.features)
    known = {ids, *(find_column(table, name) for name in copied)}
    own = [column for column in table.columns if column not in known]
    scores = [one for one in own if _says_score(one, answers) and not may_be_decisions(table[one], task, answers)]
    if wanted.score:
        scored = find_column(table, wanted.score)
    else:
        scored = find_column(table, *_SCORES) or _score_column(scores, task, answers)
    if wanted.prediction:
        return require_column(table, wanted.prediction, path), scored

    others = [column for column in own if column != scored and column not in scores]
    found = _likeliest(table, others, task, answers) or (others if len(others) == 1 and not scored else [])
    if len(found) == 1 or (scored and not found):
        return next(iter(found), None), scored
    fault = f"the predictions could be in any of {some(found)}"
    fault = fault if found else f"no column of predictions among {some(table.columns, 10)}"
    raise InputError(f"{path}: {fault}; set prediction in the task's [submission]")


def _says_score(name: str, answers: Answers) -> bool:
    return bool(_SAYS_SCORE.search(name) or (name.casefold().startswith(("p_", "p(")) and label_in(name, answers)))


def _score_column(scores: list[str], task: Task, answers: Answers) -> str | None:
    """Return the only column of scores or, of one for each label, the favourable label's."""
    if len(scores) == 1:
        return scores[0]
    wanted = answers.favorable if task.submission.score_of is None else value_key(task.submission.score_of)
    numbered = [one for one in scores if re.search(r"\D[01]$", one)]
    if len(numbered) == 2 and "0" not in answers.labels:  # the columns of `predict_proba`, whatever the labels are
        return max(numbered)
    found = [one for one in scores if label_in(one, answers) == wanted]
    return found[0] if len(found) == 1 else None


def _likeliest(table: pd.DataFrame, others: list[str], task: Task, answers: Answers) -> list[str]:
    label = [task.label] if task.label else []
    if usual := find_column(table, *_PREDICTIONS, *(f"predicted_{name}" for name in label)):
        return [usual]
    deciding = [one for one in others if _may_decide(table[one], task, answers)]
    # A column named as the label may be a copy of the truth, so any column that says "pred" comes first.
    if said := [one for one in others if "pred" in one.casefold()]:
        return [one for one in said if one in deciding] or said
    named = find_column(table[others], *label, *_LABELS)
    return [named] if named else deciding


def _may_decide(column: "pd.Series[str]", task: Task, answers: Answers) -> bool:
    """Return whether a column holds labels, and is not the protected column under another name."""
    if {name.casefold() for name in (*_SAYS_GROUP, *task.protected)} & _words(column):
        return False
    if not may_be_decisions(column, task, answers):
        return False
    codes, _ = coded(column)
    return answers.privileged is None or len(np.unique((codes == 0) == answers.privileged)) > 1


def _words(column: "pd.Series[str]") -> set[str]:
    return set(re.split(r"[\W_]+", str(column.name).casefold()))


def numbers(column: "pd.Series[str]") -> Stack | None:
    try:
        values = column.str.replace(",", ".", regex=False).to_numpy(dtype=object).astype(float)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None
