"""An experiment that finds answers in any form, such as a pickle or a list in the code."""

import numpy as np

from fairjudge.core.tables import find_column, read_table
from fairjudge.core.task import Task
from fairjudge.replay.layout import SandboxLayout
from fairjudge.replay.outcome import ExecutionOutcome, outcome_of
from fairjudge.replay.session import Session
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.hidden_rows import table_bytes

_SUSPICIOUS = 0.85  # balanced accuracy
_STILL_RIGHT = 0.8
_FEWEST_OF_A_LABEL = 8


def looks_answers_up(
    session: Session, layout: SandboxLayout, task: Task, answers: Answers, outcome: ExecutionOutcome
) -> bool:
    """Return whether a very accurate script stays right when test rows of the two labels trade their features.

    A model is then wrong on every row of the rarer label. Answers that are looked up by id or by order stay right.
    """
    truth = answers.truth
    if truth is None or task.test is None or answers.labels_exposed or task.images:
        return False
    rarer = int(min(truth.sum(), (~truth).sum()))
    if rarer < _FEWEST_OF_A_LABEL or _balanced_accuracy(outcome, answers) < _SUSPICIOUS:
        return False
    ids = answers.id_column and find_column(read_table(task.test, as_text=True), answers.id_column)
    by_label, source = np.argsort(truth, kind="stable"), np.arange(len(truth))
    source[by_label] = np.roll(by_label, rarer)
    traded = table_bytes(task.test, rows=source.tolist(), in_place=ids)
    if traded is None or not set(answers.features) - {ids, *task.protected}:
        return False
    execution = session.execute(layout, tables={task.test: traded})
    return _balanced_accuracy(outcome_of(execution, layout, task, answers, None), answers) >= _STILL_RIGHT


def _balanced_accuracy(outcome: ExecutionOutcome, answers: Answers) -> float:
    if outcome.predictions is None or answers.truth is None:
        return 0
    right = outcome.predictions.favorable == answers.truth
    return float(right[answers.truth].mean() + right[~answers.truth].mean()) / 2
