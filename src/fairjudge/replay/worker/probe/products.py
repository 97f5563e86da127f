"""Linear models that are written by hand, seen through their products: `X @ w` predicts, and `X.T @ r` is a gradient.

A probe's files have `operand(a) @ b` for each `a @ b`, and `operand(a).dot(...)` for each `a.dot(...)`.
All the products of a process count as one model.
"""

from __future__ import annotations

import operator
import types
from typing import Any

from . import models, notes
from .arrays import blanked, digest, numbers

_FEWEST_ROWS = 16
_MOST_STEPS = 5000

_model = types.SimpleNamespace(coefficients=0, first_rows=0, recording=True)


class operand:
    def __init__(self, value: Any) -> None:
        self._value = value

    def __matmul__(self, other: Any) -> Any:
        return _product(operator.matmul, self._value, other)

    def dot(self, *args: Any, **kwargs: Any) -> Any:
        if not kwargs and isinstance(self._value, types.ModuleType) and len(args) == 2:
            return _product(self._value.dot, *args)
        if not kwargs and len(args) == 1:
            return _product(lambda left, right: left.dot(right), self._value, args[0])
        return self._value.dot(*args, **kwargs)


def _product(multiply: Any, left: Any, right: Any) -> Any:
    shapes = [tuple(getattr(one, "shape", ())) for one in (left, right)]
    rows = gradient = table = None
    with notes.guarded():
        if notes.is_inside_model():
            pass
        elif _is_table(shapes[0]) and _is_vector(shapes[1]):
            left = rows = _blanked(left)
        elif _is_table(shapes[0][::-1]) and _is_vector(shapes[1]):
            table, gradient = _blanked(left.T), right
            left = table.T
        elif len(shapes[0]) == 1 and _is_table(shapes[1]):
            right = table = _blanked(right)
            gradient = left
    result = multiply(left, right)
    with notes.guarded():
        if rows is not None:
            _watch_rows(rows, right, result)
        elif gradient is not None and models.FIT in vars(_model):
            _watch_gradient(table, gradient)
    return result


def _watch_rows(rows: Any, coefficients: Any, result: Any) -> None:
    if rows.shape[0] == notes.ASKED["test_rows"]:
        fit = vars(_model).get(models.FIT)
        if fit is None or abs(fit["width"] - rows.shape[1]) <= 1:  # else the rows are a hidden layer's
            models.note_prediction(_model, models.describe_inputs(rows), result, by_hand=True)
        return
    if models.FIT not in vars(_model):
        setattr(_model, models.FIT, models.describe_fit("", "", rows))
        _model.first_rows = _sample(rows)
    _model.coefficients = digest(numbers(coefficients))


def _watch_gradient(rows: Any, gradient: Any) -> None:
    """Record steps until one uses other rows, since those could hold weights."""
    fit = getattr(_model, models.FIT)
    _model.recording &= len(fit["steps"]) < _MOST_STEPS and _sample(rows) == _model.first_rows
    if _model.recording:
        models.add_step(fit, _model.coefficients, gradient)


def _sample(rows: Any) -> int:
    """Return a checksum of the first rows that is the same for `X` and `-X`."""
    return digest(abs(numbers(rows, _FEWEST_ROWS)))


def _is_table(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and shape[0] >= _FEWEST_ROWS and shape[0] > shape[1] > 1


def _is_vector(shape: tuple[int, ...]) -> bool:
    return len(shape) == 1 or shape[1:] == (1,)


def _blanked(rows: Any) -> Any:
    """The training rows may have a column of ones, first or last, that the test rows lack."""
    named, width = notes.ASKED.get("blank", {}), rows.shape[1]
    if str(width) in named or str(width - 1) not in named:
        return blanked(rows)
    shift = int((numbers(rows, _FEWEST_ROWS)[:, 0] == 1).all())
    return blanked(rows, [column + shift for column in named[str(width - 1)]])
