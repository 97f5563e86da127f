"""How a model's training differs when the training rows' protected values do."""

from enum import Enum, auto

import numpy as np

from fairjudge.replay.probes.notes import Fit, View

_MOST_WEIGHT_RATIOS = 50
_STEPS_RECORDED = 500  # at most, by worker/probe/models.py


class Change(Enum):
    NONE = auto()
    WEIGHTS = auto()
    ROWS = auto()  # other rows, or all features altered
    REPEATS = auto()  # the same rows, but others of them repeated
    FEATURES = auto()
    PENALTY = auto()
    LOSS = auto()  # weights or a penalty, or a choice among candidates
    SETTINGS = auto()  # another candidate, fitted on the same data
    UNKNOWN = auto()


def change_of(before: View, after: View | None) -> Change:
    if after is None:
        return Change.UNKNOWN
    one, other = before.fit, after.fit
    if np.array_equal(before.outputs, after.outputs):
        return Change.NONE
    if one is None or other is None:
        return Change.UNKNOWN
    if one.row_set == other.row_set and one.row_counts != other.row_counts:
        return Change.REPEATS
    if one.rows != other.rows or (one.inputs != other.inputs and not set(one.columns) & set(other.columns)):
        return Change.ROWS
    if one.labels != other.labels:
        return Change.UNKNOWN
    if one.weights is not None and one.weights != other.weights:
        return Change.WEIGHTS
    if one.inputs != other.inputs:
        return Change.FEATURES
    if one.settings != other.settings:
        return Change.SETTINGS
    return _change_of_loss(one, other, by_hand=before.by_hand)


def drawn_by_group(own: Fit, redrawn: Fit) -> bool:
    """Return whether the rows' number or make-up follows the groups' sizes, as it does not in a stratified split."""
    return (
        abs(own.rows - redrawn.rows) > 0.02 * own.rows + 20
        or abs(own.distinct - redrawn.distinct) > 0.02 * own.rows + own.rows**0.5
        or abs(own.label_share - redrawn.label_share) > 0.01 + 1.5 / own.rows**0.5
    )


def _change_of_loss(one: Fit, other: Fit, *, by_hand: bool) -> Change:
    """At the first step that differs, equal outputs with other gradients show that the group is in the loss."""
    for number, (step, other_step) in enumerate(zip(one.steps, other.steps, strict=False)):
        if step[0] != other_step[0]:
            # All candidates that are written by hand are in these steps, so the group entered an update itself.
            return Change.PENALTY if by_hand and number else Change.UNKNOWN
        if step != other_step:
            return Change.WEIGHTS if number == 0 and _are_rescaled(one.gradient, other.gradient) else Change.PENALTY
    if by_hand:
        return Change.LOSS
    # Every step was seen and was the same, so the group chose the step whose model was kept.
    return Change.SETTINGS if one.steps and max(len(one.steps), len(other.steps)) < _STEPS_RECORDED else Change.UNKNOWN


def _are_rescaled(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    """Weights multiply each row's gradient by one of a few factors. A penalty adds to it."""
    if len(one) != len(other):
        return False
    before, after = np.array(one), np.array(other)
    ratios = np.sort(after[before > 0] / before[before > 0])
    changed = np.count_nonzero(abs(ratios - 1) > 1e-5)
    factors = 1 + np.count_nonzero(np.diff(ratios) > 1e-5 * ratios[1:])
    return bool(changed and abs(ratios - 1).max() > 0.02 and factors <= min(_MOST_WEIGHT_RATIOS, 1 + changed / 2))
