"""Making and copying libraries' objects."""

import re

from fairjudge.linters import catalog
from fairjudge.linters.flow import classes
from fairjudge.linters.flow.graph import LITERAL
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    Const,
    Function,
    Instance,
    Items,
    LibraryObject,
    Map,
    Mutable,
    OneOf,
    Seq,
    Value,
    flat,
    unknown,
)
from fairjudge.linters.library.call import Call, does

_MODELS = {"object", "pipeline", "search", "mitigator"}


_FITTED = ("node", "target", "fitted")


@does("make")
def make(m: Machine, c: Call) -> LibraryObject:
    last = c.name.rpartition(".")[2]
    role = c.entry.role or catalog.role_of(c.name) or "object"
    if role == "object" and (last.endswith("Loss") or last in catalog.LIBRARIES["layers"]["plain"]):
        role = "loss" if last.endswith("Loss") else "identity"
    names = [*c.entry.params, *map(str, range(len(c.entry.params), len(c.args)))]
    obj = LibraryObject(role, c.entry.name or c.name, c.at, dict(zip(names, c.args, strict=False)) | c.kwargs, c.entry)
    obj.slots["spans"] = c.spans
    # A setting only steers a model: whatever shaped the setting has not thereby shaped the model.
    settings = [flat(value).node for value in c.values if not inner_models(value)]
    chosen = [value.node for value in c.values if isinstance(value, OneOf)]
    obj.slots["node"] = obj.slots["made"] = m.node(*settings, *chosen, role="steers")
    if c.entry.images:
        m.practise("images")
    return obj


def inner_models(value: Value) -> list[Value]:
    """Return the estimators among an argument, at any depth of lists."""
    if isinstance(value, LibraryObject):
        return (
            [value]
            if value.role in _MODELS and not re.search(r"fairlearn\.reductions\.(?!Exp|Grid)", value.api)
            else []
        )
    if isinstance(value, Instance):
        return [value] if classes.defines(value, "fit") else []
    if isinstance(value, OneOf) and any(isinstance(option, LibraryObject | Instance) for option in value.options):
        return [value] if any(map(inner_models, value.options)) else []
    return [model for item in value.items.all for model in inner_models(item)] if isinstance(value, Seq) else []


def copy(value: Value, fitted: bool = True, seen: dict[int, Value] | None = None) -> Value:
    seen = {} if seen is None else seen
    if id(value) in seen or len(seen) > 500:
        return seen.get(id(value), value)
    if isinstance(value, Array):
        return Array(value.data)
    if isinstance(value, OneOf):
        return OneOf(tuple(copy(option, fitted, seen) for option in value.options), value.node, value.tags)
    new: Mutable
    if isinstance(value, Seq):
        new = seen[id(value)] = Seq(kind=value.kind)
        known, rest = value.items
        new.slots["items"] = Items(tuple(copy(item, fitted, seen) for item in known), rest and copy(rest, fitted, seen))
        return new
    if isinstance(value, LibraryObject):
        fitted = fitted or value.api.endswith("FrozenEstimator")
        new = seen[id(value)] = LibraryObject(value.role, value.api, value.at, {}, value.entry)
    elif isinstance(value, Instance):
        new = seen[id(value)] = Instance(value.cls)
        new.base = value.base and copy(value.base, fitted, seen)  # type: ignore[assignment]
    elif isinstance(value, Map):
        new = seen[id(value)] = Map()
    else:
        return value
    for key, item in value.slots.items():
        if fitted or not isinstance(value, LibraryObject) or key not in _FITTED:
            new.slots[key] = copy(item, fitted, seen) if isinstance(item, Value) else item
    if isinstance(new, LibraryObject):
        new.slots.setdefault("node", new.slots.get("made", LITERAL))
    return new


@does("clone")
def _clone(m: Machine, c: Call) -> Value:
    return copy(c.get(0) or NONE, fitted=False)


@does("record")
def _record(m: Machine, c: Call) -> Value:
    """Return an object's fields as a dictionary.

    `asdict` gives the declared fields, and no attribute that was added later.
    """
    source = c.get(0, "obj")
    if isinstance(source, OneOf):
        return m.each(source, lambda option: _record(m, Call([option], {}, c.at)))
    if not isinstance(source, Instance):
        return unknown()
    names = classes.fields(source.cls) if source.cls else []
    return Map({name: value for name, value in source.slots.items() if name in names or not names})


@does("signature")
def _signature(m: Machine, c: Call) -> Value:
    function = c.get(0, "obj")
    if isinstance(function, OneOf):
        return m.each(function, lambda option: _signature(m, Call([option], {}, c.at)))
    if not isinstance(function, Function):
        return c.opaque()
    names = [parameter.name for parameter in function.code.parameters]
    parameters = {name: Instance(None, {"name": Const(name)}) for name in names}
    return Instance(None, {"parameters": Map(parameters)})


@does("deepcopy")
def _deepcopy(m: Machine, c: Call) -> Value:
    return copy(c.args[0])
