"""Tell the role that data has for a model, and follow it into fits and predictions."""

from fairjudge.linters.flow import events
from fairjudge.linters.flow.data import (
    ANY,
    FEATURE,
    GROUP,
    HOLDS,
    IMAGE,
    IN_GROUP,
    LABEL,
    LOSS,
    OUTSIDE,
    P1,
    PRED,
    PS,
    RANKED,
    ROW,
    SOFT,
    TEST,
    UNSURE,
    Data,
)
from fairjudge.linters.flow.graph import LITERAL, ModelFit, Node
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Value, constant, is_number


def is_prediction(data: Data) -> bool:
    return data.has(ROW | PRED) and not data.tags & LOSS


def is_features(data: Data) -> bool:
    return data.has(ROW | FEATURE) and not data.tags & PRED


def is_from_file(data: Data) -> bool:
    """Return whether it is made from one column of a file, and from nothing else."""
    return bool(data.origin and not data.origin.startswith("\0"))


def is_mask(data: Data) -> bool:
    return bool(data.event & IN_GROUP)


def is_by_group(data: Data) -> bool:
    """Return whether it has a value for each row that depends on the row's group, and on no model."""
    return data.tags & (ROW | GROUP | PRED) == ROW | GROUP


def concerns_predictions(old: Data, new: Data, by: Data) -> bool:
    """Return whether `old[by] = new` changes predictions, stores them, or picks its rows by them."""
    return any(map(is_prediction, (old, new, by))) or bool(by.rows & (RANKED | PS))


def are_weights(values: list[Value], by: Data | None = None) -> bool:
    """Return whether literals look like weights (1.0, 2.5), and not codes (0, 1, 2) or cut-offs (0.4, 0.5)."""
    numbers = [constant(value) for value in values if is_number(value)]
    if len(numbers) != len(values) or len(numbers) < 2 or min(numbers) <= 0:
        return False
    if len(numbers) == 2 and by is not None and by.has(LABEL):  # neither a code nor a cut-off needs the label
        return True
    return max(numbers) > 1 and float in map(type, numbers)


def sees_group(features: Data) -> bool | None:
    if features.tags & (HOLDS | GROUP):
        return None if features.tags & UNSURE else True
    return False if features.has(ROW | FEATURE) and not features.tags & (ANY | IMAGE) else None


def apply_model(m: Machine, features: Data, learned: Node, learns: bool = False) -> Data:
    """Return the scores of a network or a formula."""
    node = m.node(features.node, learned, role="model")
    if not features.tags & PRED or features.tags & (GROUP | HOLDS):
        m.handle("an input of the model", features)
        m.graph.fits.append(ModelFit(node, m.dead, sees_group(features), learns))
    return Data(
        ROW | PRED | SOFT | OUTSIDE | features.tags & (TEST | IMAGE), node, P1, features.rows, models=features.models
    )


def apply_formula(m: Machine, total: Data) -> Data:
    """Return the predictions of a formula that was written by hand, with no fit behind it."""
    return apply_model(m, events.formula_delivered(m, total) or total, LITERAL)
