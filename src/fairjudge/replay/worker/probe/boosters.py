"""The boosting libraries' own interfaces: their data sets, their boosters, and custom objectives."""

from __future__ import annotations

import re
import zlib
from typing import Any

from . import models, notes
from .arrays import blanked, digest, numbers

PACKAGES = ("xgboost", "lightgbm", "catboost")


def watch(cls: Any) -> None:
    if cls.__name__ in ("DMatrix", "Dataset", "Pool"):
        notes.wrap(cls, "__init__", _dataset)
        notes.wrap(cls, "set_weight", _set_weight)
    elif cls.__name__ == "Booster":
        notes.wrap(cls, "__init__", _booster)
        notes.wrap(cls, "update", _update)
        notes.wrap(cls, "predict", _predict)


def _dataset(method: Any, dataset: Any, /, *args: Any, **kwargs: Any) -> Any:
    if notes.is_inside_model():
        return method(dataset, *args, **kwargs)
    described = {}
    with notes.guarded():
        rows = blanked(args[0] if args else kwargs["data"])
        args, kwargs = ((rows, *args[1:]), kwargs) if args else (args, {**kwargs, "data": rows})
        given = notes.arguments(method, (dataset, *args), kwargs)
        described[models.INPUTS] = models.describe_inputs(rows)
        if given.get("label") is not None:
            name = type(dataset).__module__.partition(".")[0]
            described[models.FIT] = models.describe_fit(name, "", rows, given["label"], given.get("weight"))
    with notes.inside_model():
        method(dataset, *args, **kwargs)
    vars(dataset).update(described)
    return None


def _set_weight(method: Any, dataset: Any, /, *args: Any, **kwargs: Any) -> Any:
    result = method(dataset, *args, **kwargs)
    with notes.guarded():
        weights = args[0] if args else kwargs["weight"]
        if weights is not None and (fit := vars(dataset).get(models.FIT)):
            labels = dataset.get_label()
            fit["weights"] = models.describe_fit("", "", labels, labels, weights).get("weights")
    return result


def _booster(method: Any, booster: Any, /, *args: Any, **kwargs: Any) -> Any:
    with notes.guarded():
        settings = re.sub(r" at 0x\w+", "", repr(args[0] if args else kwargs.get("params")))
        booster._fairjudge_settings = zlib.crc32(settings.encode())
    return method(booster, *args, **kwargs)


def _update(method: Any, booster: Any, /, *args: Any, **kwargs: Any) -> Any:
    """One round of boosting. It is watched inside a model too, as only here does a custom objective show."""
    with notes.guarded():
        given = dict(zip(method.__code__.co_varnames[1:], args), **kwargs)
        dataset = given.get("dtrain", vars(booster).get("train_set"))
        if models.FIT not in vars(booster) and (fit := getattr(dataset, models.FIT, None)):
            fit = {**fit, "settings": booster._fairjudge_settings, "place": notes.place(), "steps": []}
            setattr(booster, models.FIT, fit)
            models.note_fit(fit)
        if objective := given.get("fobj"):
            loss = vars(booster).get(models.FIT) or vars(booster).setdefault(models.LOSS, {"steps": []})
            args, kwargs = (), {**given, "fobj": _recording(objective, loss)}
    with notes.inside_model():
        return method(booster, *args, **kwargs)


def _recording(objective: Any, loss: dict[str, Any]) -> Any:
    def recorded(outputs: Any, dataset: Any) -> Any:
        gradient, curvature = objective(outputs, dataset)
        with notes.guarded():
            if models.takes_steps(loss):
                models.add_step(loss, digest(numbers(outputs)), gradient)
        return gradient, curvature

    return recorded


def _predict(method: Any, booster: Any, /, *args: Any, **kwargs: Any) -> Any:
    if notes.is_inside_model() or not args:
        return method(booster, *args, **kwargs)
    asked = None
    with notes.guarded():
        args = (blanked(args[0]), *args[1:])
        asked = getattr(args[0], models.INPUTS, None) or models.describe_inputs(args[0])
    with notes.inside_model():
        result = method(booster, *args, **kwargs)
    with notes.guarded():
        if asked:
            models.note_prediction(booster, asked, result)
    return result
