"""Python's built-in functions, and their like in the standard library."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fairjudge.linters.flow import classes, containers, control, ir, measures, modules, operators, origins
from fairjudge.linters.flow.data import (
    INDEX,
    OTHER,
    OUTSIDE,
    PRED,
    ROW,
    TEXT,
    Data,
)
from fairjudge.linters.flow.machine import Ends, Machine
from fairjudge.linters.flow.values import (
    ANY_KEY,
    ANY_VALUE,
    FACTORY,
    NONE,
    Api,
    Array,
    Class,
    Const,
    Counter,
    Instance,
    LibraryObject,
    Map,
    OneOf,
    Partial,
    Scope,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    unknown,
)
from fairjudge.linters.library import arrays, statistics
from fairjudge.linters.library.call import Call, does, methods_of

_CONVERSIONS: dict[str, Callable[[Any], Any]] = {"int": int, "float": float, "str": str, "abs": abs}


@does("first")
def _first(m: Machine, c: Call) -> Value:
    return c.values[0] if c.values else unknown()


@does("exit", "builtins.exit", "builtins.quit")
def _exit(m: Machine, c: Call) -> Value:
    raise Ends(exits=True)


@does("builtins.int", "builtins.float", "builtins.str", "builtins.bool", "builtins.abs", "builtins.round")
def _scalar(m: Machine, c: Call) -> Value:
    name, value = c.name.removeprefix("builtins."), c.args[0] if c.args else Const("" if c.name.endswith("str") else 0)
    if isinstance(value, OneOf) and name in ("str", "bool"):
        return value
    if name == "bool" and (decided := control.truth(value)) is not None:
        return Const(decided)
    if isinstance(value, Const):
        convert = _CONVERSIONS.get(name)
        with suppress(TypeError, ValueError, OverflowError):
            return Const(convert(value.value), value.node) if convert else value
    if name == "str" and not isinstance(value, Array):
        return operators.text([value])
    data = data_of(value)
    if name == "round":
        return arrays.method(m, Array(data), c.shifted("round"))
    return Array(data.but(models=frozenset() if name == "float" else data.models, tags=data.tags & ~TEXT))


@does("builtins.len")
def _len(m: Machine, c: Call) -> Value:
    value = c.args[0]
    if isinstance(value, Seq | Map):
        items = m.items(value)
        if len(items.sure) == len(items.all) and OTHER not in map(constant, items.known):
            return Const(len(items.known))
        if verdicts := [item for item in items.all if isinstance(item, OneOf) and item.tags]:  # of failed checks
            return Array(flat(verdicts[0]))
    data = (
        data_of(value)
        if isinstance(value, Array | Seq)
        else Data(ROW if isinstance(value, LibraryObject | Instance) else 0)
    )
    if data.tags & ROW:
        return Array(measures.count(m, data))
    return Array(Data(OUTSIDE, m.node(data.node, role="steers")))


@does("range", "builtins.range")
def _range(m: Machine, c: Call) -> Value:
    bounds = [constant(value) for value in c.args]
    if all(isinstance(bound, int) for bound in bounds):
        numbers = range(*bounds)
        if not numbers[2:]:
            return Seq(map(Const, numbers))
        node = m.node(role="varied" if len(bounds) > 1 and bounds[0] > 1 else "")
        return Seq((), Counter(Data(OUTSIDE, node), (numbers[0], numbers[-1])))
    return Seq((), arrays.row_range(c) if len(bounds) < 3 else unknown())


@does("list", "builtins.list", "builtins.tuple", "builtins.set", "builtins.frozenset")
def _list(m: Machine, c: Call) -> Value:
    kind = "tuple" if c.name.endswith("tuple") else "set" if c.name.endswith("set") else "list"
    source = c.get(0)
    if source is None:
        return Seq(kind=kind)
    if kind == "set" and flat(source).tags & ROW and not flat(source).tags & INDEX and data_of(source).cols is None:
        return Seq((), Array(statistics.key_of(flat(source))), kind)
    return Seq(*m.items(source), kind=kind)


@does("dict", "builtins.dict")
def _dict(m: Machine, c: Call) -> Value:
    result = Map()
    m.method(result, "update", *c.args[:1], **c.kwargs)
    return result


@does("chain_map")
def _chain_map(m: Machine, c: Call) -> Value:
    result = Map()
    for source in reversed(c.args):
        m.method(result, "update", source)
    return result


@does("builtins.dict.fromkeys")
def _fromkeys(m: Machine, c: Call) -> Value:
    result = Map()
    for key in m.items(c.args[0]).all:
        containers.store(m, result, key, c.get(1) or NONE, plain=True)
    return result


@does("defaultdict")
def _defaultdict(m: Machine, c: Call) -> Value:
    return Map({FACTORY: c.args[0]} if c.get(0) else {})


@does("counter")
def _counter(m: Machine, c: Call) -> Value:
    if not c.args:
        return Map({FACTORY: Api("builtins.int")})
    item = m.element(c.args[0])
    keys = flat(item)
    if isinstance(item, Seq) and keys.tags & PRED:  # the cells of a table of decisions
        parts = [Array(Data(OUTSIDE, event=statistics.split_by(flat(part)))) for part in item.items.known]
        return Map({ANY_KEY: Seq(parts, kind="tuple"), ANY_VALUE: Array(measures.count(m, keys))})
    return Map({ANY_KEY: Array(statistics.key_of(keys)), ANY_VALUE: Array(statistics.counts(m, keys))})


@does("namespace")
def _namespace(m: Machine, c: Call) -> Value:
    return Instance(None, dict(c.kwargs))


@does("namedtuple")
def _namedtuple(m: Machine, c: Call) -> Value:
    names = c.get(1, "field_names") or NONE
    fields = names.value.replace(",", " ").split() if isinstance(names, Const) else map(constant, m.items(names).known)
    cls = Class(ir.ClassDef(c.at, str(c.option("typename", place=0)), [], [], [], list(fields)), [], [])
    cls.record = True
    return cls


@does("vars", "builtins.vars")
def _vars(m: Machine, c: Call) -> Value:
    source = c.get(0)
    if isinstance(source, OneOf):
        return m.each(source, lambda option: _vars(m, Call([option], {}, c.at)))
    return Map(dict(source.slots)) if isinstance(source, Instance | Scope | Class) else unknown()


@does("builtins.globals", "builtins.locals")
def _globals(m: Machine, c: Call) -> Value:
    scope = m.frame.scope
    while scope.parent and c.name.endswith("globals"):
        scope = scope.parent
    return Map(scope.slots if scope.parent is None else dict(scope.slots))


@does("builtins.input")
def _input(m: Machine, c: Call) -> Value:
    return origins.picked(m)


@does("copy", "replace")
def _replace(m: Machine, c: Call) -> Value:
    source = c.args[0]
    if isinstance(source, OneOf):
        return m.each(source, lambda option: _replace(m, Call([option], c.kwargs, c.at)))
    if not isinstance(source, Instance):
        return m.method(source, "copy")
    new = Instance(source.cls, source.slots | c.kwargs)
    new.base = source.base
    return new


@does("partial")
def _partial(m: Machine, c: Call) -> Value:
    return Partial(c.args[0], tuple(c.args[1:]), c.kwargs)


@does("builtins.isinstance")
def _isinstance(m: Machine, c: Call) -> Value:
    value, kinds = c.args[0], m.items(c.args[1]).all if isinstance(c.args[1], Seq) else c.args[1:]
    if isinstance(value, Instance) and value.cls and all(isinstance(kind, Class) for kind in kinds):
        return Const(any(kind in value.cls.order for kind in kinds))
    names = {getattr(kind, "name", "?").rpartition(".")[2] for kind in kinds}
    if isinstance(value, Const | Map) or (isinstance(value, Seq) and value.kind in ("list", "tuple")):
        own = type(value.value).__name__ if isinstance(value, Const) else getattr(value, "kind", "dict")
        plain = names <= {"str", "int", "float", "bool", "list", "tuple", "dict", "set"}
        return Const(own in names) if own in names or plain else unknown()
    if isinstance(value, LibraryObject) and value.role in ("pipeline", "mitigator"):
        return Const(value.api.rpartition(".")[2].replace("make_p", "P") in names)
    return unknown()


@does("builtins.hasattr")
def _hasattr(m: Machine, c: Call) -> Value:
    found = classes.has(c.args[0], c.args[1])
    return unknown() if found is None else Const(found)


@does("builtins.getattr")
def _getattr(m: Machine, c: Call) -> Value:
    owner, name = c.args[:2]
    if isinstance(name, OneOf):
        return m.each(name, lambda option: _getattr(m, Call([owner, option], {}, c.at)))
    if len(c.args) > 2 and classes.has(owner, name) is False:
        return c.args[2]
    if isinstance(name, Const):
        return m.attribute(owner, name.value)
    m.lose(owner)
    return c.opaque()


@does("builtins.setattr")
def _setattr(m: Machine, c: Call) -> Value:
    if isinstance(c.args[0], Instance | LibraryObject | Class) and isinstance(c.args[1], Const):
        m.write(c.args[0], c.args[1].value, c.args[2])
    return NONE


@does("builtins.type")
def _type(m: Machine, c: Call) -> Value:
    value = c.args[0]
    return (
        value.cls or unknown()
        if isinstance(value, Instance)
        else Api(value.api)
        if isinstance(value, LibraryObject)
        else unknown()
    )


@does("builtins.slice")
def _slice(m: Machine, c: Call) -> Value:
    return Seq([NONE, c.args[0], NONE] if len(c.args) == 1 else [*c.args, NONE][:3], kind="slice")


@does("builtins.super")
def _super(m: Machine, c: Call) -> Value:
    function = m.frame.function
    return LibraryObject(
        "super", "builtins.super", c.at, {"self ": m.frame.first, "after ": function and function.owner}
    )


@does("import_module", "builtins.__import__")
def _import_module(m: Machine, c: Call) -> Value:
    name = c.option("name", place=0)
    if isinstance(name, str):
        return modules.module(m, name)
    return (
        m.each(c.args[0], lambda one: _import_module(m, Call([one], {}, c.at)))
        if isinstance(c.args[0], OneOf)
        else Api(".")
    )


@methods_of("getter")
def _getter(m: Machine, getter: LibraryObject, c: Call) -> Value:
    keys = [key for name, key in getter.slots.items() if name.isdigit()]
    found = [m.index(c.args[0], k) if "item" in getter.api else m.attribute(c.args[0], constant(k)) for k in keys]
    return found[0] if len(found) == 1 else Seq(found, kind="tuple")


@methods_of("vectorized")
def _vectorized(m: Machine, vectorized: LibraryObject, c: Call) -> Value:
    return Array(data_of(m.call(vectorized.slots["0"], c.args)))


@does("builtins.__enter__", "builtins.__exit__")
def _context(m: Machine, c: Call) -> Value:
    """Follow the start or the end of a `with` block."""
    name = c.name.removeprefix("builtins.")
    if isinstance(c.args[0], LibraryObject) and c.args[0].role == "gradless":
        m.write(m.modes, "gradless", c.args[0] if name == "__enter__" else None)
    if not classes.defines(c.args[0], name):
        return c.args[0]
    return m.method(c.args[0], name, *([NONE] * 3 if name == "__exit__" else []))
