"""The notes on a model of any library: what it was fitted on, and what it was asked about."""

from __future__ import annotations

import zlib
from typing import Any

from .arrays import digest, length, numbers, packed
from .notes import ASKED, mitigator, note, place

FIT = "_fairjudge_fit"  # an attribute, so that it stays with a model that one step saves and another loads
LOSS = "_fairjudge_loss"  # of a booster: the steps of its custom objective
INPUTS = "_fairjudge_inputs"  # of a booster's data set
_MOST_CELLS = 20_000_000
_MOST_COLUMNS = 200
_VIEW_CELLS = 500_000
_MOST_STEPS = 500
_GRADIENTS_KEPT = 512


def describe_fit(model: str, settings: str, inputs: Any, labels: Any = None, weights: Any = None) -> dict[str, Any]:
    """Return checksums and counts of a training set, by which two executions can be compared."""
    import numpy as np

    width = numbers(inputs, 1).shape[1]
    table = numbers(inputs, _MOST_CELLS // width)
    varying = np.flatnonzero(np.ptp(table, axis=0))[:_MOST_COLUMNS]
    rows = [digest(row) for row in table]
    fit: dict[str, Any] = {
        "model": model,
        "place": place(),
        "mitigator": mitigator(),
        "settings": zlib.crc32(f"{model} {settings}".encode()),
        "rows": length(inputs),
        "width": width,
        "distinct": len(set(rows)),
        "row_set": sum(set(rows)),
        "row_counts": sum(rows),
        "inputs": digest(table),
        "columns": [digest(table[:, column]) for column in varying],
        "steps": [],
    }
    classes = np.zeros(fit["rows"], dtype=int)
    if labels is not None:
        target = numbers(labels)[:, -1]
        classes = np.unique(target, return_inverse=True)[1]
        fit.update(labels=digest(target), label_share=float(np.mean(classes == 0)))
    if weights is not None and np.ndim(weights):
        weights = numbers(weights)[:, 0]
        example = np.zeros(classes.max() + 1)
        example[classes] = weights
        if not np.allclose(weights, example[classes], rtol=1e-6, atol=0):
            fit["weights"] = digest(weights)
    return fit


def note_fit(fit: dict[str, Any]) -> None:
    if not fit["mitigator"]:
        note("fit", **{**fit, "columns": [], "steps": []})


def add_step(fit: dict[str, Any], outputs: int, gradient: Any) -> None:
    """Record the loss's gradient for each row at one step of training, given a checksum of the model's outputs."""
    table = numbers(gradient)
    if not fit["steps"]:
        fit["gradient"] = abs(table[:_GRADIENTS_KEPT]).sum(axis=1).tolist()
    fit["steps"].append((outputs, digest(table)))


def takes_steps(fit: dict[str, Any]) -> bool:
    return len(fit["steps"]) < _MOST_STEPS


def describe_inputs(inputs: Any) -> dict[str, Any]:
    """Return a checksum of rows to predict and, if they are as many as the test rows, the first of them."""
    rows, width = length(inputs), numbers(inputs, 1).shape[1]
    described = {"rows": rows, "width": width, "checksum": digest(numbers(inputs, _MOST_CELLS // width))}
    if rows != ASKED["test_rows"]:
        return described
    return {**described, "inputs": packed(numbers(inputs, min(ASKED["view_rows"], _VIEW_CELLS // width)))}


def note_prediction(model: Any, asked: dict[str, Any], outputs: Any, *, by_hand: bool = False) -> None:
    note("asked", checksum=asked["checksum"])
    if "inputs" in asked:
        scores = packed(numbers(outputs)[:, -1])
        note(
            "view",
            width=asked["width"],
            inputs=asked["inputs"],
            outputs=scores,
            fit=vars(model).get(FIT),
            by_hand=by_hand,
        )
