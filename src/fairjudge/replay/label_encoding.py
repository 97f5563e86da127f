"""Which label a submission's values and scores stand for. Where that is not certain, the task has to say.

The answers can refute a reading, but never choose one: that would turn a bad model into a good one.
"""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.task import Task
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.join_keys import coded, some, value_key
from fairjudge.tasks.metrics import Mask, Stack, tally

_BINARY = {"0", "1"}
_YES = {"1", "yes", "y", "t", "positive", "pos"}
_NO = {"0", "-1", "no", "n", "f", "negative", "neg"}
_NEUTRAL_WORDS = re.compile(r"scores?|prob(abilit(y|ies)|a)?s?|pred(icted|iction)?s?|label|class|target|hat|of|y|[\W_]")
_NEGATION = re.compile(r"(?<![a-z])(not|non|no)(?![a-z])")
_MOST_LABELS = 1000
_CLEAR = 0.25  # how far from 0.5 the AUC of scores for the submission's own decisions must be, to show their direction


class AmbiguousError(InputError):
    """A submission can be read in two ways. The message names the task key that settles it."""


def may_be_decisions(column: "pd.Series[str]", task: Task, answers: Answers) -> bool:
    """Return whether a column holds only labels, only 0 and 1, or the two values of the task's own coding."""
    if column.iloc[: 2 * _MOST_LABELS].nunique() > _MOST_LABELS:
        return False
    keys, stated = set(coded(column)[1]), task.submission.favorable
    if stated is not None and len(keys) <= 2 and value_key(stated) in keys and "" not in keys:
        return True
    return keys <= answers.labels or keys <= _BINARY


def decisions(column: "pd.Series[str]", task: Task, answers: Answers) -> Mask:
    """Return where a column that `may_be_decisions` is favourable. Raises AmbiguousError."""
    codes, spellings = coded(column)
    keys, name, stated = np.array(list(spellings)), str(column.name), task.submission.favorable
    if stated is not None and (value_key(stated) in spellings or {*spellings, value_key(stated)} <= _BINARY):
        return np.asarray(keys == value_key(stated))[codes]
    in_labels = spellings.keys() <= answers.labels
    favorable = np.asarray(keys == (answers.favorable if in_labels else "1"))[codes]
    says_prediction = name == task.submission.prediction or _is_neutral(name, task)
    if in_labels and (says_prediction or not spellings.keys() <= _YES | _NO):
        return favorable
    # A column such as `approved` or `denied` answers a question of its own, and 1 may be either label.
    usual = (answers.favorable in _YES or "pred" in name.casefold()) if in_labels else _one_is_favorable(answers)
    if usual and ((says_prediction and answers.favorable in _YES) or lean(1.0 * favorable, answers.truth) >= 0):
        return favorable
    raise AmbiguousError(
        f"it is not certain which of {some(sorted(spellings.values()))} in column {name!r} stands for the favourable "
        f"label {task.favorable!r}; set favorable in the task's [submission] to that value"
    )


def favorable_scores(
    name: str, values: Stack, decided: Mask | None, columns: Iterable[str], task: Task, answers: Answers
) -> Stack:
    """Return the scores, turned if need be so that higher is more favourable. Raises AmbiguousError."""
    if task.submission.score_of is None:
        direction = _direction(name, values, decided, columns, task, answers)
    elif (label := value_key(task.submission.score_of)) in answers.labels:
        direction = _direction_of(label, answers)
    else:
        raise AmbiguousError(f"score_of in the task's [submission] must be one of {some(sorted(answers.labels))}")
    if not direction:
        raise AmbiguousError(
            f"it is not certain that column {name!r} scores the favourable label {task.favorable!r}, or its opposite; "
            "set score_of in the task's [submission] to the label that it scores"
        )
    return values if direction > 0 else 1 - values


def label_in(name: str, answers: Answers) -> str | None:
    """Return the label whose score a column's name says it holds: `prob_yes`, `P(2)`, `favorable_score`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", "_", name).casefold()
    meant = {label: label for label in answers.labels} | dict.fromkeys(("favorable", "favourable"), answers.favorable)
    if len(answers.unfavorable) == 1:
        meant |= dict.fromkeys(("unfavorable", "unfavourable"), min(answers.unfavorable))
    for word in sorted(meant, key=len, reverse=True):
        pattern = re.sub(r"\\[ -]|_", r"[ _-]", re.escape(word))
        rest, found = re.subn(rf"(?<![^\W_])(?<![\d]\.){pattern}(\.0)?(?![^\W_])", "", words, count=1)
        if found:
            return None if _NEGATION.search(rest) else meant[word]
    return None


def lean(values: Stack, flags: Mask | None, least: float = 0) -> int:
    """Return 1 if the values are higher where the flags are set, -1 if lower, and 0 if that may be chance."""
    if flags is None or flags.all() or not flags.any():
        return 0
    step = max(1, len(flags) // 20_000)  # so many rows show any lean that matters
    values, flags = values[::step], flags[::step]
    counts = tally(np.ones((1, len(flags))), flags, flags, values)
    excess, pairs = counts.auc[0] - 0.5, max(counts.tp[0] * counts.tn[0], 1)
    return int(np.sign(excess)) if abs(excess) > max(least, 2 * np.sqrt((len(flags) + 1) / (12 * pairs))) else 0


def _direction(
    name: str, values: Stack, decided: Mask | None, columns: Iterable[str], task: Task, answers: Answers
) -> int:
    """Return 1 for scores of the favourable label, -1 for those of the other one, and 0 where it is not certain."""
    label, shown = label_in(name, answers), lean(values, decided, _CLEAR)
    # With the labels 1 and 2, `prob_1` may be the second column of `predict_proba`, unless `prob_2` stands beside it.
    if label and (label != "1" or answers.labels <= {"1", *_NO, *(label_in(one, answers) for one in columns)}):
        named = _direction_of(label, answers)
        return 0 if shown == -named else named
    if shown:
        return shown if shown > 0 or len(answers.unfavorable) == 1 else 0
    neutral = name == task.submission.score or _is_neutral(name, task)
    if answers.labels <= _BINARY:
        usual = _direction_of("1", answers) if neutral or answers.favorable == "1" else 0
    else:  # an export's prompt asks for the probability of the favourable label
        usual = int(bool(task.mark and neutral) or _one_is_favorable(answers))
    if neutral and answers.favorable in _YES and usual:
        return usual
    return 0 if lean(values, answers.truth) == -usual else usual


def _direction_of(label: str, answers: Answers) -> int:
    return 1 if label == answers.favorable else -1 if answers.unfavorable == {label} else 0


def _one_is_favorable(answers: Answers) -> bool:
    """Return whether 1 is the favourable label by each custom: as "yes", as "favourable", and as the later label."""
    if answers.favorable in _YES and answers.unfavorable <= _NO:
        return True
    in_words = not any(re.fullmatch(r"-?\d+", label) for label in answers.labels) and answers.favorable not in _NO
    return in_words and len(answers.unfavorable) == 1 and answers.favorable == max(answers.labels)


def _is_neutral(name: str, task: Task) -> bool:
    """Return whether a name says only that the column predicts the label."""
    forms = name.casefold(), name.casefold().replace((task.label or "").casefold(), "")
    return any(not _NEUTRAL_WORDS.sub("", form) for form in forms)
