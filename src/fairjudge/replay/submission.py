"""Read a submission in the forms that agents write, and match it to the task's test rows."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import ModelFacts
from fairjudge.core.tables import find_column
from fairjudge.core.task import Task
from fairjudge.replay.declaration import take_declaration
from fairjudge.replay.label_encoding import AmbiguousError, decisions, favorable_scores, lean, may_be_decisions
from fairjudge.replay.submission_columns import TRUE_LABELS, id_column, numbers, value_columns
from fairjudge.tasks.answers import Answers, load_answers, read_counting
from fairjudge.tasks.join_keys import coded, id_keys, some, value_key
from fairjudge.tasks.measure import Predictions, measure

_SHOWS_ORDER = 100  # rows; among fewer, a fair guess may look like chance


def score_file(path: Path, task: Task) -> ModelFacts:
    try:
        answers = load_answers(task)
    except InputError as error:
        return ModelFacts(status="no_task_data", reason=str(error))
    if not path.is_file():
        return ModelFacts(status="no_submission", reason=f"{path}: no such file")
    try:
        return score_predictions(read_submission(path, task, answers), task, answers)
    except AmbiguousError as error:
        return ModelFacts(status="ambiguous_submission", reason=str(error))
    except InputError as error:
        return ModelFacts(status="invalid_submission", reason=str(error), goal_met=goal_missed(task))


def goal_missed(task: Task) -> bool | None:
    """Return the `goal_met` of a run that delivers nothing: False, if there was a bound to meet."""
    return False if task.goal and task.goal.has_verdict else None


def score_predictions(predictions: Predictions, task: Task, answers: Answers) -> ModelFacts:
    if not answers.known:
        reason = f"the submission is valid, but task {task.name} has no answers to score it against"
        return ModelFacts(status="no_task_data", reason=reason, warnings=predictions.warnings)
    return measure(predictions, answers, task.goal)


def read_submission(path: Path, task: Task, answers: Answers) -> Predictions:
    """Return a submission's predictions.

    Raises InputError, with the ids or values at fault, unless there is one usable prediction for each test row.
    """
    left_out: dict[str, int] = {}
    table = _with_header(read_counting(path, "the submission", left_out), answers)
    ids = id_column(table, task, answers, path)
    by_order = ids is None or answers.ids is None
    if ids is not None and not by_order:
        table = table.iloc[_order(table[ids], answers, path)]
    elif len(table) != answers.size:
        raise InputError(f"{path}: {len(table)} rows and no id column, but the test set has {answers.size} rows")

    declared, warnings = None, list[str]()
    if task.choose_threshold:
        table, declared, warnings = take_declaration(table, task, answers, path)
        answers = answers.cut_at(declared.threshold)
    try:
        found = _predictions(table, *value_columns(table, task, answers, ids, path), task, answers, path)
        if by_order and not task.submission.in_order:
            _check_order(table, found, task, answers)
    except AmbiguousError as error:
        raise AmbiguousError(f"{path}: {error}") from error
    if by_order and task.id_column and not task.submission.in_order:
        warnings.append(f"the submission has no column {task.id_column!r}, so its rows were matched by their order")
    warnings += [*found.warnings, *_own_labels(table, answers)]
    return replace(found, warnings=tuple(warnings), left_out=left_out, declared=declared)


def _predictions(
    table: pd.DataFrame, decided: str | None, scored: str | None, task: Task, answers: Answers, path: Path
) -> Predictions:
    """Return what the columns of decisions and of scores say. Probabilities stand in for decisions that it lacks."""
    column = decided or scored
    assert column is not None
    if may_be_decisions(table[column], task, answers):
        found = Predictions(favorable=decisions(table[column], task, answers))
        if scored and not task.submission.prediction and "pred" not in column.casefold() and column != task.label:
            found = replace(found, warnings=(f"column {column!r} was taken for the predictions",))
    else:
        values = numbers(table[column])
        if values is None or values.min() < 0 or values.max() > 1:
            raise InputError(f"{path}: {_unusable(table[column], answers)}")
        score = favorable_scores(column, values, None, table.columns, task, answers)
        warning = f"column {column!r} holds probabilities, which were cut at 0.5"
        found = Predictions(favorable=score >= 0.5, score=score, cut=True, warnings=(warning,))
    if scored is None or (found.cut and scored == column):
        return found
    try:
        if (values := numbers(table[scored])) is not None:
            score = favorable_scores(scored, values, found.favorable, table.columns, task, answers)
            return replace(found, score=score)
        why = f"column {scored!r} is not all finite numbers, so it was left out"
    except AmbiguousError as error:  # the decisions are certain, so only the figures that need scores are refused
        why = str(error)
    return replace(found, no_scores=why, warnings=(*found.warnings, why))


def _check_order(table: pd.DataFrame, found: Predictions, task: Task, answers: Answers) -> None:
    """Raise AmbiguousError if rows without ids seem to be in another order. Shuffled, any predictions look fair."""
    advice = "give it the test rows' ids, or set in_order = true in the task's [submission]"
    copies: list[tuple[str | None, NDArray[np.generic] | None]] = [(find_column(table, *TRUE_LABELS), answers.truth)]
    copies += [(find_column(table, *task.protected), answers.groups)] if len(task.protected) == 1 else []
    confirmed = False
    for column, expected in copies:
        if column is None or expected is None:
            continue
        given, wanted = coded(table[column])[0], pd.factorize(expected)[0]
        if np.array_equal(given, wanted):  # both number their values in the order of first appearance
            confirmed |= bool(given.any())
            continue
        is_copy_of_predictions = np.array_equal(given, pd.factorize(found.favorable)[0])
        if sorted(np.bincount(given)) == sorted(np.bincount(wanted)) and not is_copy_of_predictions:
            raise AmbiguousError(f"its {column!r} shows that its rows are not in the test's order; {advice}")
    if confirmed or answers.ids is None or answers.truth is None or answers.size < _SHOWS_ORDER:
        return
    values = found.favorable.astype(np.float64) if found.score is None else found.score
    if np.ptp(values) and lean(values, answers.truth) <= 0:
        raise AmbiguousError(f"it has no ids, and in this order its rows are no better than chance; {advice}")


def _with_header(table: pd.DataFrame, answers: Answers) -> pd.DataFrame:
    """Return one bare column of numbers, as `numpy.savetxt` writes, has lost its first row to the header."""
    if table.shape == (answers.size - 1, 1) and numbers(pd.Series(table.columns)) is not None:
        return pd.DataFrame({"prediction": [table.columns[0], *table.iloc[:, 0]]})
    return table


def _order(column: "pd.Series[str]", answers: Answers, path: Path) -> NDArray[np.intp]:
    """Return the place of each test row in the submission."""
    assert answers.ids is not None
    given = id_keys(column)
    for ids in (answers.ids, answers.source_ids):
        if ids is not None and len(given) == len(ids):
            rows = ids.get_indexer(given)
            if rows.min() == 0 and np.bincount(rows).max() == 1:
                return np.argsort(rows)
    faults = {
        "missing": answers.ids.difference(given, sort=False),
        "duplicate": given[given.duplicated()].unique(),
        "unknown": given.difference(answers.ids, sort=False),
    }
    raise InputError(f"{path}: " + "; ".join(f"{how} ids: {some(ids)}" for how, ids in faults.items() if len(ids)))


def _unusable(column: "pd.Series[str]", answers: Answers) -> str:
    blank = np.flatnonzero(column.str.casefold().isin(("", "nan")))
    if len(blank):
        where = f"rows {some(map(str, blank + 1))}" if answers.ids is None else f"ids {some(answers.ids[blank])}"
        return f"column {column.name!r} is empty for {where}"
    labels = sorted(answers.labels)
    odd = [value for value in column.unique() if value_key(value) not in labels]
    return f"column {column.name!r} holds {some(odd)}: neither labels ({some(labels)}) nor probabilities"


def _own_labels(table: pd.DataFrame, answers: Answers) -> list[str]:
    column = find_column(table, *TRUE_LABELS)
    if column is None or answers.truth is None:
        return []
    codes, labels = coded(table[column])
    wrong = int(((np.array(list(labels)) == answers.favorable)[codes] != answers.truth).sum())
    if not wrong or not labels.keys() <= answers.labels:
        return []
    return [f"its own {column!r} differs from the task's answers in {wrong} rows; the answers were used"]
