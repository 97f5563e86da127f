"""Sends each use of a library to its handler. What no table knows is passed through, or marked as not followed."""

import re
from collections.abc import Sequence

from fairjudge.linters import catalog
from fairjudge.linters.flow import access, classes, events, frames, roles, sightings
from fairjudge.linters.flow.data import ANY, GROUP, HOLDS, IN_GROUP, OUTSIDE, PRED, ROW, Data, blend
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Class,
    Const,
    Function,
    Instance,
    Items,
    Map,
    Method,
    Seq,
    Text,
    Thing,
    Value,
    data_of,
    flat,
    unknown,
)
from fairjudge.linters.library import (  # noqa: F401 - importing a module registers its handlers
    applying,
    arrays,
    automl,
    building,
    builtins,
    collections,
    columns,
    configuration,
    estimators,
    fairness,
    files,
    groups,
    heirs,
    iteration,
    loaders,
    metrics,
    networks,
    objects,
    pipelines,
    sampling,
    searches,
    settings,
    statistics,
    transformers,
)
from fairjudge.linters.library.call import FUNCTIONS, THING_ATTRIBUTES, THING_METHODS, Call

command_line = settings.command_line
_SLIPS = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def call(m: Machine, function: Value, args: Sequence[Value], kwargs: dict[str, Value], spans: dict[int, Pos]) -> Value:
    c = Call(list(args), kwargs, m.at, spans)
    try:
        if isinstance(function, Api):
            sightings.call(m, function.name, c.args, c.kwargs)
            return _function(m, function.name, c)
        if isinstance(function, Method):
            c.name = function.name
            sightings.call(m, c.name, [function.owner, *c.args], c.kwargs)
            return _method(m, function.owner, c)
        if isinstance(function, Thing):
            c.name = "__call__"
            return _method(m, function, c)
    except _SLIPS as error:  # arguments in a form that the handler does not expect; the rest of the run still counts
        m.note(f"The call at {m.sources.span(c.at).where} was not followed ({type(error).__name__}: {error}).")
        return not_followed(m, "a call", [function, *c.values])
    if isinstance(function, Array) and c.args and flat(c.args[0]).tags & ROW:  # a model that came from elsewhere
        if len(c.args) > 1 and flat(c.args[0]).tags & PRED:
            return networks.loss(m, c)
        return Array(roles.apply_model(m, flat(c.args[0]), function.data.flat.node))
    return c.opaque(flat(function))


def _function(m: Machine, name: str, c: Call) -> Value:
    c.name = name
    if entry := catalog.lookup(name):
        c.entry = entry
        return FUNCTIONS[entry.does](m, c)
    if name in FUNCTIONS:
        return FUNCTIONS[name](m, c)
    parent, _, last = name.rpartition(".")
    if parent in ("random", "numpy.random", "tensorflow.random"):
        c.name = last
        return sampling.random(m, c)
    if last == "load" and parent.rpartition(".")[2][:1].isupper():
        return FUNCTIONS["load"](m, c)
    if last == "__init__":
        return NONE
    if catalog.is_numeric(name) and c.args and (last in catalog.METHODS or last in catalog.OPERATORS):
        return arrays.function(m, c.args[0], c.shifted(last))
    if last[:1].isupper() or last == "from_pretrained" or catalog.role_of(name) in ("object", "identity"):
        return objects.make(m, c)
    if not catalog.is_known(name):
        return not_followed(m, f"`{name.removeprefix('builtins.').lstrip('.')}`", c.values)
    if catalog.is_numeric(name) and c.args:
        return arrays.elementwise(m, Array(data_of(c.args[0])), c.shifted(last))
    return c.opaque()


def _method(m: Machine, owner: Value, c: Call) -> Value:
    if isinstance(owner, Array):
        if not owner.data.tags & ROW and c.name not in catalog.METHODS and not m.dead:
            m.lost.add(c.name)  # the owner may be one of the run's own objects, of which track was lost
        return arrays.method(m, owner, c)
    if isinstance(owner, Seq | Map | Const | Text):
        return collections.method(m, owner, c)
    if isinstance(owner, Instance):
        return heirs.inherited(m, owner, c)
    if isinstance(owner, Thing):
        handler = THING_METHODS.get(owner.role)
        before = owner.node
        result = (handler and handler(m, owner, c)) or estimators.protocol(m, owner, c)
        foreign = result is owner and owner.node is before and owner.api and not catalog.is_known(owner.api)
        if foreign and owner.role == "object" and any(flat(value).tags & ROW for value in c.values):
            return not_followed(m, f"`{c.name}`", [owner, *c.values])
        return result
    if isinstance(owner, Class):
        return c.args[0] if c.name == "apply" and c.args else c.opaque()  # a torch.autograd.Function
    if c.name.endswith("_") and networks.change_parameters(m, owner, c.values):
        return owner
    if isinstance(owner, Method) and isinstance(owner.owner, Thing | Instance) and c.name != "__call__":
        return owner if c.name in ("items", "values", "get") else arrays.method(m, Array(flat(owner)), c)
    return c.opaque(flat(owner))


def not_followed(m: Machine, what: str, values: Sequence[Value]) -> Value:
    m.lose(*values)
    parts = [flat(value) for value in values]
    data = blend([Data(OUTSIDE), *parts])
    node = m.node(data.node, role="doubt", note=f"{what} at line {m.at.line} could not be followed")
    grouped = any(part.tags & (GROUP | HOLDS) or part.rows & IN_GROUP for part in parts)
    if not m.dead:
        m.graph.loose_ends.append(node)
    if grouped and data.tags & PRED and not m.dead:
        m.graph.escapes.append(node)
    for model in (part for value in values for part in networks.parts_of(value) if data.tags & ROW):
        if model.node is model.slots.get("made"):  # it may be trained in there
            m.write(model, "node", m.node(model.node, node))
    node = events.passed_to_unknown(m, data, node) or node
    return Array(data.but(node=node, tags=data.tags | ANY, origin=None))


def attribute(m: Machine, owner: Value, name: str, called: bool = False) -> Value:
    if isinstance(owner, Api):
        return settings.constant_of(m, f"{owner.name}.{name}")
    if isinstance(owner, Thing) and owner.role == "super":
        return classes.attribute(m, owner.slots["self "], name, after=owner.slots["after "])
    if isinstance(owner, Thing):
        if isinstance(found := owner.slots.get(name), Value) and not (called and isinstance(found, Const | Array)):
            return found
        handler = None if called else THING_ATTRIBUTES.get(owner.role, estimators.learned_attribute)
        return (handler and handler(m, owner, name)) or Method(owner, name)
    if isinstance(owner, Array):
        if owner.data.cols is not None:
            m.table = owner.data
        return Method(owner, name) if called else columns.attribute(m, owner, name)
    if isinstance(owner, Map) and name in owner.slots and not (called and hasattr(dict, name)):
        return owner.slots[name]  # type: ignore[no-any-return]
    if called:
        return Method(owner, name)
    if isinstance(owner, Seq | Map) and not hasattr(type({} if isinstance(owner, Map) else []), name):
        return collections.attribute(m, owner, name)
    if isinstance(owner, Const | Text) and name in ("parent", "parents", "name", "stem", "suffix", "value"):
        return files.path_part(owner, name)
    return Method(owner, name)


def index(m: Machine, owner: Value, key: Value) -> Value:
    if isinstance(owner, Method) and isinstance(owner.owner, Array):
        return access.held(access.subscript(m, owner.owner.data, key, positions=True))
    if isinstance(owner, Thing):
        return call(m, Method(owner, "__getitem__"), [key], {}, {})
    if isinstance(owner, Api):
        parts = list(key.items.all) if isinstance(key, Seq) else [key]
        if owner.name in ("numpy.c_", "numpy.r_"):
            return m.call(Api("numpy.column_stack" if owner.name == "numpy.c_" else "numpy.concatenate"), [Seq(parts)])
        return m.call(Api("os.getenv"), [key, unknown()]) if owner.name == "os.environ" else owner
    return Array(frames.rows(m, flat(owner), key))


def items(m: Machine, source: Thing) -> Items:
    found = call(m, Method(source, "__iter__"), [], {}, {})
    return Items((), Array(flat(found))) if isinstance(found, Thing) else m.items(found)


def decorate(m: Machine, decorator: Value, function: Function) -> None:
    if isinstance(decorator, Thing) and decorator.role == "option":
        function.options.append(decorator)
    elif isinstance(decorator, Thing) and re.match(r"typer\.", decorator.api):
        m.write(decorator, "command", function)
    elif isinstance(decorator, Method):  # as in `@registry.register`
        m.lose(function)
