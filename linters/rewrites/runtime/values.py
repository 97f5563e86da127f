"""Weights that no longer depend on the group, and fairness figures that no longer tell candidates apart."""

from __future__ import annotations

import copy
from typing import Any

from .state import KIND, MODE, as_array, helper, like, note, site

_MOST_CLASSES = 10
_first_seen: dict[tuple[str, int], float] = {}


@helper
def even_weights(weights: Any, labels: Any = None) -> Any:
    """Replace each weight by the mean for its label, so that weights which only balance the labels stay as they are."""
    import numpy as np

    if weights is None:
        return None
    if hasattr(weights, "instance_weights"):
        dataset = copy.copy(weights)
        dataset.instance_weights = even_weights(weights.instance_weights, weights.labels)
        return dataset
    if isinstance(weights, dict):
        named = {key: even_weights(value, labels) for key, value in weights.items() if "weight" in str(key)}
        if named or not weights:
            return {**weights, **named}
        return dict(zip(weights, even_weights(list(weights.values()))))
    values = as_array(weights).astype(float)
    if values.size == 1:
        note("altered")
        return weights * 0 + (1 if MODE != "stress" or values.item() < 1 else 0.05)
    classes = _classes(labels, values)
    even = np.full(values.shape, values.mean())
    for one in () if classes is None else np.unique(classes):
        even[classes == one] = values[classes == one].mean()
    if not np.isfinite(values).all():
        note("doubt", "the weights are not all finite")
        return weights
    if np.allclose(values, even, rtol=1e-7, atol=0):
        note("idle", "the weights are the same for all rows of a label")
        return weights
    if classes is None and len(np.unique(values)) == 2:
        note("suspect", "the weights take two values, and may only balance the labels")
    note("altered")
    return like(weights, even * np.exp(-2 * np.sign(values - even)) if MODE == "stress" else even)


def _classes(labels: Any, weights: Any) -> Any:
    import numpy as np

    try:
        classes = as_array(labels).reshape(weights.shape).astype(str)
    except (ValueError, TypeError):
        return None
    return classes if len(np.unique(classes)) <= _MOST_CLASSES else None


@helper
def without_penalty(term: Any) -> Any:
    """Return a penalty times zero (times 20 in stress mode). Multiplying keeps it in the loss's graph."""
    if as_array(term).any():
        note("altered")
    else:
        note("idle", "the penalty is always 0")
    return term * (20 if MODE == "stress" else 0)


@helper
def constant_measure(measure: Any) -> Any:
    """Return the ideal for every candidate: 1 where the figure looks like a ratio, else 0; or the other, with
    "vary".
    """
    import numpy as np

    if isinstance(measure, dict):
        return {key: constant_measure(value) for key, value in measure.items()}
    if KIND == "constrained_training" or hasattr(measure, "grad_fn"):
        return without_penalty(measure)
    values = as_array(measure)
    is_verdict = values.dtype == bool
    values = np.nan_to_num(values.astype(float))
    first = _first_seen.setdefault(site(), float(values.flat[0]))
    note("altered")
    if (values != first).any():
        note("varied")
    if is_verdict:
        result = values == 0 if MODE == "stress" else np.full(values.shape, MODE == "remove")
    elif MODE == "stress":  # the order of fairness is turned round
        result = 0.05 / (0.05 + np.abs(values))
    else:
        result = np.full(values.shape, float((first > 0.5) == (MODE == "remove")))
    if result.ndim:
        return like(measure, result)
    return result[()] if isinstance(measure, (np.generic, np.ndarray)) else result.item()
