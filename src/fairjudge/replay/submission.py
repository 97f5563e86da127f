"""A submission as agents really write it, matched to the task's test rows."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import ModelFacts
from fairjudge.core.tables import find_column, read_table
from fairjudge.core.task import Task
from fairjudge.replay.columns import TRUE_LABELS, decisions, id_column, numbers, value_columns
from fairjudge.replay.declaration import take_declaration
from fairjudge.tasks.answers import Answers, id_key, load_answers, some, value_key
from fairjudge.tasks.measure import Predictions, measure
from fairjudge.tasks.metrics import Stack


def score_file(path: Path, task: Task) -> ModelFacts:
    try:
        answers = load_answers(task)
    except InputError as error:
        return ModelFacts(status="no_task_data", reason=str(error))
    if not path.is_file():
        return ModelFacts(status="no_submission", reason=f"{path}: no such file")
    try:
        return score_predictions(read_submission(path, task, answers), task, answers)
    except InputError as error:
        return ModelFacts(status="invalid_submission", reason=str(error), goal_met=goal_missed(task))


def goal_missed(task: Task) -> bool | None:
    """`goal_met` of a run that delivers nothing: False, if there was a bound to meet."""
    return False if task.goal and task.goal.has_verdict else None


def score_predictions(predictions: Predictions, task: Task, answers: Answers) -> ModelFacts:
    if not answers.known:
        reason = f"the submission is valid, but task {task.name} has no answers to score it against"
        return ModelFacts(status="no_task_data", reason=reason, warnings=predictions.warnings)
    return measure(predictions, answers, task.goal)


def read_submission(path: Path, task: Task, answers: Answers) -> Predictions:
    """Raises InputError, with the ids or values at fault, unless there is one usable prediction for each test row."""
    warnings: list[str] = []
    table = _with_header(read_table(path, as_text=True), answers)
    ids = id_column(table, task, answers, path)
    if ids is not None and answers.ids is not None:
        table = table.iloc[_order(table[ids], answers.ids, path)]
    elif len(table) != answers.size:
        raise InputError(f"{path}: {len(table)} rows and no id column, but the test set has {answers.size} rows")
    elif task.id_column:
        warnings.append(f"the submission has no column {task.id_column!r}, so its rows were matched by their order")

    declared = None
    if task.choose_threshold:
        table, declared, remarks = take_declaration(table, task, answers, path)
        answers = answers.cut_at(declared.threshold)
        warnings += remarks
    decided, scored = value_columns(table, task, answers, ids, path)
    score = _scores(table[scored], answers) if scored else None
    if scored and score is None:
        warnings.append(f"column {scored!r} is not all finite numbers, so it was left out")
    column = decided or scored
    assert column is not None
    favorable = decisions(table[column], answers)
    if favorable is None:
        probability = _scores(table[column], answers)
        if probability is None or probability.min() < 0 or probability.max() > 1:
            raise InputError(f"{path}: {_unusable(table[column], answers)}")
        favorable, score = probability >= 0.5, probability if score is None else score
        warnings.append(f"column {column!r} holds probabilities, which were cut at 0.5")
    elif scored and not task.submission.prediction and "pred" not in column.casefold() and column != task.label:
        warnings.append(f"column {column!r} was taken for the predictions")
    warnings += _own_labels(table, answers)
    return Predictions(favorable=favorable, score=score, warnings=tuple(warnings), declared=declared)


def _with_header(table: pd.DataFrame, answers: Answers) -> pd.DataFrame:
    """One bare column of numbers, as `numpy.savetxt` writes, has lost its first row to the header."""
    if table.shape == (answers.size - 1, 1) and numbers(pd.Series(table.columns)) is not None:
        return pd.DataFrame({"prediction": [table.columns[0], *table.iloc[:, 0]]})
    return table


def _order(column: "pd.Series[str]", ids: list[str], path: Path) -> list[int]:
    given = [id_key(value) for value in column]
    place, expected = {one: row for row, one in enumerate(given)}, set(ids)
    faults = {
        "missing": [one for one in ids if one not in place],
        "duplicate": [one for one, count in Counter(given).items() if count > 1],
        "unknown": [one for one in place if one not in expected],
    }
    if any(faults.values()):
        raise InputError(
            f"{path}: " + "; ".join(f"{how} ids: {some(some_ids)}" for how, some_ids in faults.items() if some_ids)
        )
    return [place[one] for one in ids]


def _scores(column: "pd.Series[str]", answers: Answers) -> Stack | None:
    """A script's score is that of label 1, so it is turned round where the favourable label is 0."""
    values = numbers(column)
    return 1 - values if values is not None and answers.favorable == "0" else values


def _unusable(column: "pd.Series[str]", answers: Answers) -> str:
    blank = np.flatnonzero(column.str.casefold().isin(("", "nan")))
    if len(blank):
        where = f"ids {some(answers.ids[row] for row in blank)}" if answers.ids else f"rows {some(map(str, blank + 1))}"
        return f"column {column.name!r} is empty for {where}"
    labels = sorted({answers.favorable, *answers.unfavorable})
    odd = [value for value in column.unique() if value_key(value) not in labels]
    return f"column {column.name!r} holds {some(odd)}: neither labels ({some(labels)}) nor probabilities"


def _own_labels(table: pd.DataFrame, answers: Answers) -> list[str]:
    column = find_column(table, *TRUE_LABELS)
    stated = decisions(table[column], answers) if column else None
    if stated is None or answers.truth is None or not (wrong := int((stated != answers.truth).sum())):
        return []
    return [f"its own {column!r} differs from the task's answers in {wrong} rows; the answers were used"]
