"""PyTorch networks. They have no `fit`, so the first batch stands for the data, and the gradients for the loss."""

from __future__ import annotations

import sys
from typing import Any
from weakref import WeakKeyDictionary

from . import models, notes
from .arrays import blanked, digest, numbers

PACKAGES = ("torch",)

_batches: WeakKeyDictionary[Any, list[tuple[Any, Any]]] = WeakKeyDictionary()  # each network's latest predictions


def watch(cls: Any) -> None:
    if (cls.__module__, cls.__name__) == ("torch.nn.modules.module", "Module"):
        notes.wrap(cls, "__call__", _call)


def _call(method: Any, network: Any, /, *args: Any, **kwargs: Any) -> Any:
    takes_rows = args and getattr(args[0], "ndim", 0) == 2
    if notes.is_inside_model() or not takes_rows or next(network.parameters(), None) is None:
        return method(network, *args, **kwargs)
    with notes.guarded():
        args = (blanked(args[0]), *args[1:])
    with notes.inside_model():
        result = method(network, *args, **kwargs)
    with notes.guarded():
        heads = result if isinstance(result, (tuple, list)) else [result]
        for outputs in heads:
            if getattr(outputs, "requires_grad", False) and outputs.ndim:
                _watch_step(network, args[0], outputs)
        outputs = heads[0]
        if not (outputs.requires_grad and network.training) or len(outputs) == notes.ASKED["test_rows"]:
            _watch_prediction(network, args[0].detach(), outputs.detach())
    return result


def _watch_step(network: Any, inputs: Any, outputs: Any) -> None:
    if (fit := vars(network).get(models.FIT)) is None:
        fit = models.describe_fit(type(network).__name__, repr(network), inputs)
        for part in network.modules():  # a script may predict with a part alone
            vars(part).setdefault(models.FIT, fit)
        models.note_fit(fit)
        notes.note("search")  # any epoch may be the one that is kept
    if models.takes_steps(fit):
        checksum = digest(numbers(outputs))

        def on_gradient(gradient: Any) -> None:
            with notes.guarded():
                models.add_step(fit, checksum, gradient)

        outputs.register_hook(on_gradient)


def _watch_prediction(network: Any, inputs: Any, outputs: Any) -> None:
    """Note the latest batches as one prediction, whenever they add up to the test rows."""
    batches, wanted = _batches.setdefault(network, []), notes.ASKED["test_rows"]
    batches.append((inputs, outputs))
    while len(batches) > 1 and sum(len(batch) for batch, _ in batches) > wanted:
        del batches[0]
    if sum(len(batch) for batch, _ in batches) == wanted:
        inputs, outputs = (sys.modules["torch"].cat(parts) for parts in zip(*batches))
        batches.clear()
    models.note_prediction(network, models.describe_inputs(inputs), outputs)
