"""Reading the arguments of a fit by its learner's row: which are the data, the weights, and a model to go on from."""

import re
from typing import NamedTuple

from fairjudge.linters import catalog
from fairjudge.linters.catalog import LEARNING, Learner
from fairjudge.linters.flow import dataframes
from fairjudge.linters.flow.data import GROUP, ROW, Data
from fairjudge.linters.flow.graph import Node, Unseen
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    Array,
    Const,
    Instance,
    LibraryObject,
    OneOf,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    options,
    within,
)
from fairjudge.linters.library.call import Call

_FEATURES, _LABELS = ("X", "x", "exog", "data"), ("y", "Y", "endog", "label")
REQUEST = "fit request"  # the slot for what `set_fit_request(sample_weight=...)` was given


class FitArguments(NamedTuple):
    """What a model is fitted on. `others` are the remaining arguments, by name."""

    features: Value | None
    labels: Value | None
    weights: Value | None
    weights_at: Pos | None
    others: dict[str, Value]


def by_name(names: tuple[str, ...], c: Call) -> dict[str, Value]:
    """Return the call's arguments by name.

    Any beyond `names` are called by their place, and None counts as not given.
    """
    places = [*names, *(f"argument {place + 1}" for place in range(len(names), len(c.args)))]
    given = dict(zip(places, c.args, strict=False)) | c.kwargs
    return {name: value for name, value in given.items() if constant(value, 0) is not None}


def weights_among(given: dict[str, Value], learner: Learner) -> Value | None:
    """Return the argument that is a weight for each row. A pipeline's `step__` prefix is allowed."""
    found = (value for name, value in given.items() if name.rpartition("__")[2] in learner.weights)
    return next((value for value in found if flat(value).tags & ROW or isinstance(flat(value).node, Unseen)), None)


def read(m: Machine, model: LibraryObject, c: Call) -> FitArguments:
    """Return the rows that a call of one of the model's fitting methods gives it."""
    learner, spans = catalog.learner(model.api), c.spans
    if learner.constructor:
        slots = {name: value for name, value in model.slots.items() if isinstance(value, Value) and name != "fitted"}
        numbered = [slots.pop(str(place)) for place in range(len(slots)) if str(place) in slots]
        given, spans = by_name(learner.constructor, Call(numbered, slots, c.at)), model.slots.get("spans", {})
    else:
        given = by_name(tuple(LEARNING["methods"].get(c.name, learner.fit)), c)
    features, labels = (next((given.pop(n) for n in names if n in given), None) for names in (_FEATURES, _LABELS))
    features = features or next((given.pop(name) for name in list(given) if flat(given[name]).has(ROW)), None)
    if learner.takes_batches and labels is None and features:
        features = _as_slices(m, features)
    rows, weights = unbundle(features), weights_among(given, learner)
    at = rows.weights_at if rows.weights else spans.get(id(weights))
    return FitArguments(rows.features, rows.labels or labels, rows.weights or weights, at, rows.others | given)


def _as_slices(m: Machine, source: Value) -> Value:
    """Return a generator, a loader or a sequence of batches, in the form of a `tf.data.Dataset`."""
    if not all(isinstance(option, Seq | LibraryObject | Instance) for option in options(source)):
        return source
    batch = options(m.element(source))[-1]
    return Seq((), batch, "slices") if isinstance(batch, Seq) else source


def unbundle(value: Value | None) -> FitArguments:
    """Return the parts of a library's own data set. Anything else is only features."""
    if isinstance(value, OneOf):
        return unbundle(value.options[-1])
    if isinstance(value, LibraryObject) and value.role == "bundle":
        parts = {name: part for name, part in value.slots.items() if isinstance(part, Value) and name != "reference"}
        features, labels, weights = (parts.pop(name, None) for name in ("data", "label", "weight"))
        return FitArguments(features, labels, weights, value.slots["spans"].get(id(weights)), parts)
    if isinstance(value, Seq) and value.kind == "slices":
        batch = value.items.rest
        features, labels, weights = [*(batch.items.known if isinstance(batch, Seq) else [batch]), None, None, None][:3]
        return FitArguments(features, labels, weights, None, {})
    return FitArguments(value, None, None, None, {})


def further_sources(m: Machine, api: str, others: dict[str, Value], trains: bool = True) -> list[Node]:
    """Return what else shapes the model: an earlier one that it continues, and group data that no row explains.

    Unless the caller `trains` the model with its weights, those are not explained either.
    """
    learner = catalog.learner(api)
    nodes = [flat(others[name]).node for name in learner.continues if name in others]
    explained = (*(learner.weights if trains else ()), *learner.ignores, *learner.continues)
    for name, value in others.items() if catalog.is_known(api) else ():
        last = name.rpartition("__")[2]
        if last in explained or re.fullmatch(LEARNING["fit"]["evaluation"], last):
            continue
        if groups := [
            item.data.flat for item in within(value) if isinstance(item, Array) and item.data.flat.has(ROW | GROUP)
        ]:
            why = f"`{api.rpartition('.')[2]}` is given the group as `{name}`, and what it does with that is not known"
            nodes.append(m.unseen(why, "add that argument to the catalog", groups[0].node, hides="training"))
    return nodes


def used_columns(m: Machine, api: str, features: Value | None, settings: dict[str, Value]) -> Data:
    """Return the features, less those that a setting tells the model to ignore."""
    table, ignored = data_of(features), settings.get(catalog.learner(api).ignored_columns)
    if not isinstance(ignored, Seq) or not ignored.items.all:
        return table
    return dataframes.drop(
        m, table, dataframes.names_in(ignored) or list(dataframes.by_position(m, table, ignored).cols or ())
    )


def routed(model: Value, kwargs: dict[str, Value]) -> dict[str, Value]:
    """Return the keywords that scikit-learn's metadata routing hands to a model's fit, given what the model has asked
    for.
    """
    last = options(model)[-1]
    owner = last.base if isinstance(last, Instance) else last
    request = owner.slots.get(REQUEST) if isinstance(owner, LibraryObject) else None
    if not isinstance(request, Const) or request.value is True:
        return kwargs
    others = {name: value for name, value in kwargs.items() if name not in ("sample_weight", request.value)}
    return others | ({"sample_weight": kwargs[request.value]} if request.value in kwargs else {})
