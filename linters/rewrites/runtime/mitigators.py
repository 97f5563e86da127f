"""The mitigators of fairlearn, AIF360 and imbalanced-learn, made to hand back what they were given.

Their classes are patched, which outlasts `clone` and pickling. Each method still runs before its result is replaced.
`twins.json`, which is placed beside this file, holds what the catalog says of each class.
"""

from __future__ import annotations

import copy
import functools
import importlib
import inspect
import json
import threading
from pathlib import Path
from typing import Any

from .state import MODE, helper, note, shuffled
from .values import even_weights

_patched: set[tuple[type, str]] = set()
_inside = threading.local()


def _given(dataset: Any, *_: Any) -> Any:
    return dataset.copy(deepcopy=True)


def _cut_scores(dataset: Any, threshold: float = 0.5) -> Any:
    import numpy as np

    plain = _given(dataset)
    plain.labels = np.where(plain.scores >= threshold, plain.favorable_label, plain.unfavorable_label)
    return plain


def _estimator_decides(own: Any, features: Any, result: Any) -> Any:
    import numpy as np

    decisions = (np.asarray(own.estimator_.predict(features), dtype=float).ravel() >= 0.5).astype(int)
    return decisions if np.ndim(result) == 1 else np.column_stack([1.0 - decisions, 1.0 * decisions])


def _uncorrected(own: Any, features: Any, result: Any) -> Any:
    plain = copy.copy(own)
    plain.alpha = 0.0
    return plain.transform(features)


def _unrepaired(own: Any, dataset: Any, result: Any) -> Any:
    return _given(dataset)


def _as_array(own: Any, given: Any, result: Any) -> Any:
    import numpy as np

    return given if hasattr(result, "columns") else np.asarray(given, dtype=float)


def _unweighted(own: Any, given: Any, result: Any) -> Any:
    return (result[0], even_weights(result[1])) if isinstance(result, tuple) else even_weights(result)


# What a row's `replace` may name: functions of the object, the method's first argument and its real result.
REPLACEMENTS: dict[str, Any] = {
    "even_weights": _unweighted,
    "uncorrected": _uncorrected,
    "given_dataset": _unrepaired,
    "given_array": _as_array,
    "estimator_decides": _estimator_decides,
    "cut_scores": lambda own, dataset, result: _cut_scores(dataset),
}


@functools.lru_cache(maxsize=None)
def _twins() -> dict[str, Any]:
    twins: dict[str, Any] = json.loads(Path(__file__).with_name("twins.json").read_text(encoding="utf-8"))
    return twins


def _twin_of(kind: type) -> Any:
    """Return the class's `twin` in the catalog, or None. A row names the package that exports the class."""
    for name, twin in _twins().items():
        package, _, last = name.rpartition(".")
        if last == kind.__name__ and f"{kind.__module__}.".startswith(f"{package}."):
            return twin
    return None


@helper
def without_mitigation(mitigator: Any) -> Any:
    if hasattr(mitigator, "fit_resample"):
        # Another sampler of the same class may only balance the labels, so this one is changed alone.
        mitigator.fit_resample = functools.partial(_unsampled, mitigator.fit_resample)
        return mitigator
    if "._moments." in type(mitigator).__module__:  # a constraint does nothing without its reduction
        return mitigator
    kind = next((one for one in type(mitigator).__mro__ if _twin_of(one)), type(mitigator))
    twin = _twin_of(kind) or {"none": "it is not in the catalog"}
    if "none" in twin:
        note("doubt", f"{kind.__name__} has no twin: {twin['none']}")
    elif "set" in twin and MODE != "stress":
        for name, value in twin["set"].items():
            setattr(mitigator, name, value)
        note("altered")
    else:
        _neutralise(kind, twin)
    return mitigator


def _neutralise(kind: type, twin: dict[str, Any]) -> None:
    if "through" in twin:
        for path in twin["through"]:
            module, _, name = path.rpartition(".")
            _neutralise(getattr(importlib.import_module(module), name), _twins()[path])
    elif "refit" in twin:
        _patch(kind, "fit", _fit_plainly)
    else:
        _patch(kind, "fit", lambda own, given, result: result)
        for method, how in twin.get("replace", {"predict": ""}).items():  # under stress, `set` scrambles predictions
            if hasattr(kind, method):
                _patch(kind, method, functools.partial(_replaced, REPLACEMENTS.get(how)))


def _patch(kind: type, method: str, after: Any) -> None:
    if (kind, method) in _patched:
        return
    _patched.add((kind, method))
    real = getattr(kind, method)
    names = list(inspect.signature(real).parameters)[1:3]

    @functools.wraps(real)
    def patched(own: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(_inside, "busy", False):
            return real(own, *args, **kwargs)
        _inside.busy = True
        try:
            try:
                result = real(own, *args, **kwargs)
            except Exception as error:
                note(
                    "idle", f"{kind.__name__}.{method} raises {type(error).__name__}, and the script goes on without it"
                )
                raise
            given = [*args, *(kwargs[name] for name in names[len(args) :] if name in kwargs)]
            return helper(lambda result: after(own, given, result))(result)
        finally:
            _inside.busy = False

    setattr(kind, method, patched)


def _replaced(plain: Any, own: Any, given: list[Any], result: Any) -> Any:
    if plain is _unweighted:
        return plain(own, given[0], result)
    result = _scrambled(result) if MODE == "stress" else plain(own, given[0], result)
    note("altered")
    return result


def _scrambled(result: Any) -> Any:
    if not hasattr(result, "instance_weights"):
        return shuffled(result)
    dataset = _given(result)
    for part in ("features",) if result.metadata.get("transformer", "").endswith("transform") else ("labels", "scores"):
        setattr(dataset, part, shuffled(getattr(result, part)))
    return dataset


def _unsampled(resample: Any, X: Any, y: Any, **options: Any) -> Any:
    resample(X, y, **options)
    note("altered")
    resample.__self__.sample_indices_ = __import__("numpy").arange(len(y))
    return (shuffled(X), y) if MODE == "stress" else (X, y)


def _fit_plainly(reduction: Any, given: list[Any], result: Any) -> Any:
    """Every predictor of the reduction becomes its base estimator, fitted with no constraint."""
    import numpy as np
    from sklearn.base import clone

    features, labels = given[0], np.ravel(given[1])
    stream = np.random.get_state()
    plain = clone(reduction.estimator, safe=False)
    plain.fit(features, shuffled(labels) if MODE == "stress" else labels)
    np.random.set_state(stream)
    if hasattr(reduction, "_hs"):
        reduction._hs = reduction._hs.map(lambda _: plain.predict)
        reduction.predictors_ = reduction.predictors_.map(lambda _: plain)
    else:
        reduction.predictors_ = [plain] * len(reduction.predictors_)
    note("altered")
    return result
