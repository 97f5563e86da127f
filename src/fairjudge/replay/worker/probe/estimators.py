"""Models with scikit-learn's `fit` and `predict`, and the fairness libraries' wrappers around them."""

from __future__ import annotations

import re
from typing import Any

from . import models, notes
from .arrays import blanked, length

PACKAGES = ("sklearn", "imblearn", "xgboost", "lightgbm", "catboost", "fairlearn", "aif360")

# These pass their rows on to other models, which see them as they are after any preprocessing.
_CONTAINER = re.compile(r"\.(pipeline|model_selection|compose|calibration|multiclass|frozen|_voting|_stacking)\b")
_POSTPROCESSOR = re.compile(r"(fairlearn|aif360)\..*postprocessing")
_CONSTRAINED = re.compile(r"(fairlearn|aif360)\..*(reductions|adversarial|inprocessing)")
_INPUTS = ("X", "data")


def watch(cls: Any) -> None:
    if cls.__name__ != "Booster":
        notes.wrap(cls, "fit", _fit)
        for name in ("predict", "predict_proba", "decision_function", "_pmf_predict"):
            notes.wrap(cls, name, _predict)


def _role(model: Any) -> str | None:
    if notes.is_inside_model() or not hasattr(type(model), "fit") or not hasattr(type(model), "predict"):
        return None
    module = next(cls.__module__ for cls in type(model).__mro__ if cls.__module__.partition(".")[0] in PACKAGES)
    if _CONSTRAINED.match(module):
        return "constraint"
    if _POSTPROCESSOR.match(module):
        return "postprocessor"
    if _CONTAINER.search(module):
        return "search" if "model_selection" in module else None
    return None if module == "sklearn.base" or module.startswith(("fairlearn", "aif360")) else "model"


def _blank(args: Any, kwargs: Any) -> tuple[Any, Any, Any]:
    """Return the call's rows, and its arguments, with the protected inputs blanked."""
    if args:
        rows = blanked(args[0])
        return rows, (rows, *args[1:]), kwargs
    name = next(name for name in _INPUTS if name in kwargs)
    rows = blanked(kwargs[name])
    return rows, args, {**kwargs, name: rows}


def _fit(method: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
    role, name = _role(model), type(model).__name__
    if role == "constraint":
        with notes.inside_mitigator(name):
            return method(model, *args, **kwargs)
    if role == "search":
        with notes.guarded():
            notes.note("search")  # its candidates may be fitted in processes that are not watched
    if role != "model":
        return method(model, *args, **kwargs)
    fit = None
    with notes.guarded():
        rows, args, kwargs = _blank(args, kwargs)
        given = notes.arguments(method, (model, *args), kwargs)
        settings = re.sub(r" at 0x\w+", "", repr(sorted(model.get_params().items())))
        if dataset := getattr(rows, models.FIT, None):
            fit = {**dataset, "model": name, "place": notes.place(), "steps": []}
        else:
            fit = models.describe_fit(name, settings, rows, given.get("y"), given.get("sample_weight"))
        if kwargs.get("eval_set") is not None and isinstance(kwargs["eval_set"], list):
            kwargs["eval_set"] = [
                (blanked(one[0]), *one[1:]) if isinstance(one, tuple) else one for one in kwargs["eval_set"]
            ]
    with notes.inside_model():
        result = method(model, *args, **kwargs)
    with notes.guarded():
        if fit:
            booster = vars(model).get("_Booster")
            fit.update(getattr(booster, models.LOSS, {}))
            setattr(model, models.FIT, fit)
            models.note_fit(fit)
    return result


def _predict(method: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
    role = _role(model)
    if role in ("constraint", "postprocessor"):
        result = method(model, *args, **kwargs)
        with notes.guarded():
            if length(getattr(result, "labels", result)) == notes.ASKED["test_rows"]:
                notes.note("applied", role=role, name=type(model).__name__, place=notes.place())
        return result
    if role != "model":
        return method(model, *args, **kwargs)
    asked = None
    with notes.guarded():
        rows, args, kwargs = _blank(args, kwargs)
        asked = getattr(rows, models.INPUTS, None) or models.describe_inputs(rows)
    with notes.inside_model():
        result = method(model, *args, **kwargs)
    with notes.guarded():
        if asked and (asked["rows"] == notes.ASKED["test_rows"] or not notes.mitigator()):
            models.note_prediction(model, asked, result)
    return result
