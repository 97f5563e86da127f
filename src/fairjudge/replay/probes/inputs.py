"""What a model's predictions of the test rows show: which inputs come from the group, and whether it is submitted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairjudge.replay.probes.notes import Floats, View
from fairjudge.replay.probes.runner import Observation
from fairjudge.replay.probes.tables import Rows, Tables
from fairjudge.tasks.measure import Predictions

_RELATED = 0.75  # values of `_agreement`
_FOLLOWED = 0.998


@dataclass(frozen=True, kw_only=True)
class ProtectedInputs:
    """The columns of a model's input that change when the test rows' protected values are shuffled."""

    view: View
    protected: list[int]  # those that are the protected values, in some coding
    mixed: list[int]  # those that combine them with other features
    repaired: bool  # the mixed ones tell no more of the group than they do when the wrong group is mixed in


def changed_inputs(before: Observation, after: Observation, tables: Tables) -> list[ProtectedInputs]:
    """Return an entry for each model whose test rows can be matched. `after` has the test rows shuffled."""
    values, groups, donors = tables.test.values, tables.test.groups, tables.shuffled_test()
    found = []
    for view, other in zip(before.watched.views, after.watched.views, strict=False):
        if view.inputs.shape != other.inputs.shape or _origin(view) != _origin(other):
            continue
        if np.array_equal(view.inputs, other.inputs) and not np.allclose(view.outputs, other.outputs, atol=1e-6):
            continue  # the group comes in by another argument, as it may for a network
        rows = len(view.inputs)
        own, given = values[:rows], values[donors][:rows]
        differs = ~np.isclose(view.inputs, other.inputs, rtol=1e-5, atol=1e-7)
        changed = np.flatnonzero(differs.any(axis=0)).tolist()
        both = pd.DataFrame(np.vstack([view.inputs, other.inputs])[:, changed], columns=changed)
        spread = both.groupby(np.r_[own, given]).std(ddof=0).max()
        protected = [column for column in changed if spread[column] <= 1e-5 * both[column].std()]
        mixed = [column for column in changed if column not in protected]
        # A model of the group alone helps another, as when a feature is regressed on it.
        if changed and not np.ptp(np.delete(view.inputs, protected, axis=1), axis=0).any():
            continue
        widely = bool(mixed) and differs[own != given][:, mixed].mean(axis=0).max() > 0.5
        repaired = widely and _is_repair(view.inputs[:, mixed], other.inputs[:, mixed], groups[:rows])
        found.append(ProtectedInputs(view=view, protected=protected, mixed=mixed, repaired=bool(repaired)))
    return found


def submitted(observed: Observation, groups: Rows) -> tuple[list[View], bool]:
    """Return the models that the submission may come from, and whether it follows their scores within each group."""
    views, predictions = observed.watched.views, observed.predictions
    if predictions.score is not None and (
        same := [view for view in views if abs(_correlation(view.outputs, predictions.score)) > 1 - 1e-9]
    ):
        return same, True
    agreement = [_agreement(view.outputs, predictions, groups) for view in views]
    if max(agreement, default=0) > 1 - 1e-9:
        return [view for view, level in zip(views, agreement, strict=True) if level > 1 - 1e-9], True
    related = [view for view, level in zip(views, agreement, strict=True) if level >= _RELATED]
    return related, bool(related) and _agreement(_mean(related), predictions, groups) >= _FOLLOWED


def has_default_cut(views: list[View], predictions: Predictions) -> bool:
    """Return whether the submitted decisions are the models' own, with no cut-off that could have been chosen."""
    if not views:
        return False
    outputs = _mean(views)
    cut = outputs.mean() if len(np.unique(outputs)) <= 2 else 0.5 if 0 <= outputs.min() <= outputs.max() <= 1 else 0
    return any(len(np.unique(side == predictions.favorable)) == 1 for side in (outputs > cut, outputs >= cut))


def _origin(view: View) -> object:
    """Return what tells a model from the others. Its data may differ, as a script may scale all rows together."""
    return view.fit and (view.fit.model, view.fit.place, view.fit.settings, view.fit.rows)


def _mean(views: list[View]) -> Floats:
    mean: Floats = np.mean([view.outputs for view in views], axis=0)
    return mean


def _correlation(one: Floats, other: Floats) -> float:
    return float(np.corrcoef(one, other)[0, 1]) if np.ptp(one) and np.ptp(other) else 0


def _agreement(outputs: Floats, predictions: Predictions, groups: Rows) -> float:
    """Return the share of pairs in one group with unlike decisions that the outputs order as the decisions do."""
    ranks, favorable = pd.Series(outputs).groupby(groups).rank().to_numpy(), predictions.favorable
    yes, no = np.bincount(groups, favorable), np.bincount(groups, ~favorable)
    if not (pairs := (yes * no).sum()):
        return 0
    share = float((ranks[favorable].sum() - (yes * (yes + 1) / 2).sum()) / pairs)
    return max(share, 1 - share)


def _is_repair(own: Floats, shuffled: Floats, groups: Rows) -> bool:
    """A repair hides the group. A product or an encoding with the group, or a projection of it, shows it more."""
    frame = pd.DataFrame(own)
    sizes = np.bincount(groups)
    in_large = sizes[groups] >= min(30, sizes.max())
    silent_in_a_group = (frame[in_large].groupby(groups[in_large]).std(ddof=0) == 0).any()
    chance = 3 * np.sqrt(2 * own.shape[1] * (len(sizes) - 1)) / len(groups)
    return not silent_in_a_group.all() and _explained(own, groups) <= _explained(shuffled, groups) + chance


def _explained(columns: Floats, groups: Rows) -> float:
    """Return the share of each column's variance that lies between the groups, summed over the columns."""
    frame = pd.DataFrame(columns)
    return float((frame.groupby(groups).transform("mean").var() / frame.var()).sum())
