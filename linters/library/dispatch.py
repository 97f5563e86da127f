"""Sends each use of a library to its handler. What no table knows is passed through, or marked as not followed."""

import re
from collections.abc import Sequence

from fairjudge.linters import catalog
from fairjudge.linters.catalog import LIBRARIES
from fairjudge.linters.flow import (
    access,
    callbacks,
    classes,
    dataframes,
    origins,
    roles,
    specification_uses,
    unknown_calls,
)
from fairjudge.linters.flow.data import PRED, ROW, link
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.lattice import join
from fairjudge.linters.flow.machine import CONTAINED, Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Class,
    Const,
    Function,
    Instance,
    Items,
    LibraryMethod,
    LibraryObject,
    Map,
    PartialString,
    Seq,
    Value,
    children,
    constant,
    data_of,
    flat,
    unknown,
)
from fairjudge.linters.library import (  # noqa: F401 - importing a module registers its handlers
    apps,
    arrays,
    automl,
    boosters,
    builtins,
    collections,
    columns,
    configuration,
    estimators,
    fairness,
    files,
    formulas,
    groupby,
    hugging_face,
    in_place,
    iteration,
    loaders,
    metrics,
    networks,
    objects,
    pipelines,
    polars,
    processes,
    reported_figures,
    sampling,
    script_arguments,
    searches,
    statistics,
    subclasses,
    table_constructors,
    table_functions,
    transformers,
)
from fairjudge.linters.library.call import FUNCTIONS, OBJECT_ATTRIBUTES, OBJECT_METHODS, Call

command_line = script_arguments.command_line


def call(m: Machine, function: Value, args: Sequence[Value], kwargs: dict[str, Value], spans: dict[int, Pos]) -> Value:
    c = Call(list(args), kwargs, m.at, spans)
    try:
        if isinstance(function, Api):
            specification_uses.call(m, function.name, c.args, c.kwargs)
            return _function(m, function.name, c)
        if isinstance(function, LibraryMethod):
            c.name = function.name
            specification_uses.call(m, c.name, [function.owner, *c.args], c.kwargs)
            return _method(m, function.owner, c)
        if isinstance(function, LibraryObject):
            c.name = "__call__"
            return _method(m, function, c)
    except tuple(CONTAINED) as error:  # arguments in a form that the handler does not expect
        m.at = c.at
        m.note(f"The call at {m.sources.span(c.at).where} was not followed ({type(error).__name__}: {error}).")
        why = f"the linter failed on a call ({type(error).__name__})"
        return unknown_calls.call(m, why, "report this as a fault of fairjudge", [function, *c.values])
    if isinstance(function, Array) and c.args and flat(c.args[0]).tags & ROW:  # a model that came from elsewhere
        if len(c.args) > 1 and flat(c.args[0]).tags & PRED:
            return networks.loss(m, c)
        return Array(roles.apply_model(m, flat(c.args[0]), function.data.flat.node))
    return c.opaque(flat(function))


def _function(m: Machine, name: str, c: Call) -> Value:
    c.name = name
    if name.startswith("streamlit.") and (value := apps.widget(m, name.rpartition(".")[2], c)):
        return value
    if catalog.is_numeric(name) and (out := in_place.with_out(m, Api(name), c)):
        return out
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
    if name.startswith("flask.request."):
        return origins.picked(m)
    if catalog.shows(name):
        return apps.shown(m, c)
    if catalog.is_known(name) and not catalog.is_numeric(name) and not name.startswith("builtins."):
        reported_figures.evaluated(m, c.values)
    if last[:1].isupper() or last == "from_pretrained" or catalog.role_of(name) in ("object", "identity"):
        return objects.make(m, c)
    if not catalog.is_known(name):
        return _not_followed(m, name, c.values)
    if catalog.is_numeric(name) and c.args:
        result = arrays.elementwise(m, Array(data_of(c.args[0])), c.shifted(last))
        return unknown_calls.may_work_in_place(m, last, result, c.args[0], c.values[1:])
    return c.opaque()


def _method(m: Machine, owner: Value, c: Call) -> Value:
    if isinstance(owner, Array):
        if not owner.data.tags & ROW and c.name not in catalog.METHODS and not m.dead:
            m.lost.add(c.name)  # the owner may be one of the run's own objects, of which track was lost
        if origins.is_picked(owner) and c.name in ("get", "json", "get_json", "dict", "strip", "lower"):
            return origins.picked(m, constant(c.get(0), ""), owner.data)
        if c.name == "groupby":
            c.args[:1] = [_column_names(m, key) for key in c.args[:1]]
        if c.name in LIBRARIES["plots"]:
            return apps.shown(m, c, owner)
        if stored := in_place.method(m, owner, c) or in_place.with_out(m, LibraryMethod(owner, c.name), c):
            return stored
        if any(name in catalog.METHODS or name in catalog.OPERATORS for name in (c.name, c.name.removesuffix("_"))):
            return arrays.method(m, owner, c)
        return unknown_calls.may_work_in_place(m, c.name, arrays.method(m, owner, c), owner, c.values)
    if isinstance(owner, Seq | Map | Const | PartialString):
        return collections.method(m, owner, c)
    if isinstance(owner, Instance):
        return subclasses.inherited(m, owner, c)
    if isinstance(owner, LibraryObject):
        handler = OBJECT_METHODS.get(owner.role)
        before = owner.node
        result = (handler and handler(m, owner, c)) or estimators.protocol(m, owner, c)
        return (
            _of_foreign(m, owner, c, result, result is owner and owner.node is before) if _is_foreign(owner) else result
        )
    if isinstance(owner, Function) and c.name in ("command", "add_command"):  # a click group, and its sub-commands
        return apps.shown(m, c)
    if isinstance(owner, Class):
        return c.args[0] if c.name == "apply" and c.args else c.opaque()  # a torch.autograd.Function
    if c.name.endswith("_") and networks.change_parameters(m, owner, c.values):
        return owner
    if isinstance(owner, LibraryMethod) and isinstance(owner.owner, LibraryObject | Instance) and c.name != "__call__":
        return owner if c.name in ("items", "values", "get") else arrays.method(m, Array(flat(owner)), c)
    return c.opaque(flat(owner))


def _of_foreign(m: Machine, obj: LibraryObject, c: Call, result: Value, ignored: bool) -> Value:
    """Follow a method of an unknown class. The usual protocol holds for it only while it cannot get at the group."""
    has_rows, own = any(flat(value).tags & ROW for value in c.values), obj.api.startswith(".")
    if ignored and (has_rows or own):
        return _not_followed(m, obj.api, [obj, *c.values])
    settings = [value for value in children(obj) if not isinstance(value, LibraryObject)]
    if not has_rows or not (own or unknown_calls.has_group(m, [*settings, *c.values])):
        return result
    node = flat(_not_followed(m, obj.api, [*settings, *c.values])).node
    m.write(obj, "node", link(obj.node, node))
    return Array(result.data.after(node)) if isinstance(result, Array) else result


def _not_followed(m: Machine, name: str, values: Sequence[Value]) -> Value:
    """Follow a call of something that is neither in the run nor in a library that the catalog knows."""
    module, _, last = name.lstrip(".").rpartition(".")
    if module == "builtins":
        return unknown_calls.call(m, f"`{last}` is not defined in the run", "add the code that defines it", values)
    why = f"`{last}` comes from {f'`{module}`' if module else 'a module'}, which could not be read"
    own = name.startswith(".")
    remedy = "add that module to the run" if own else "add that module to the run, or its library to the catalog"
    return unknown_calls.call(m, why, remedy, values, own=own)


def _column_names(m: Machine, key: Value) -> Value:
    if isinstance(key, Seq) and key.items.rest is None:
        return Seq([origins.as_column_name(m, item) for item in key.items.known], kind=key.kind)
    return origins.as_column_name(m, key)


def _is_foreign(obj: LibraryObject) -> bool:
    return obj.role in ("object", "base") and bool(obj.api) and not catalog.is_known(obj.api)


def attribute(m: Machine, owner: Value, name: str, called: bool = False) -> Value:
    if isinstance(owner, Api):
        if owner.name == "flask.request" and name != "get_json":
            return origins.picked(m)
        if name == "session_state" and owner.name == "streamlit":
            return m.modules[m.script].slots.setdefault(" session", Map()) if m.script in m.modules else Map()
        return script_arguments.constant_of(m, f"{owner.name}.{name}")
    if isinstance(owner, LibraryObject) and owner.role == "super":
        return classes.attribute(m, owner.slots["self "], name, after=owner.slots["after "])
    if isinstance(owner, LibraryObject):
        if isinstance(found := owner.slots.get(name), Value) and not (called and isinstance(found, Const | Array)):
            return found
        handler = None if called else OBJECT_ATTRIBUTES.get(owner.role, estimators.learned_attribute)
        return (handler and handler(m, owner, name)) or LibraryMethod(owner, name)
    if isinstance(owner, Array):
        if owner.data.cols is not None:
            m.table = owner.data
        return LibraryMethod(owner, name) if called else columns.attribute(m, owner, name)
    if isinstance(owner, Map) and name in owner.slots and not (called and hasattr(dict, name)):
        return owner.slots[name]  # type: ignore[no-any-return]
    if called:
        return LibraryMethod(owner, name)
    if isinstance(owner, Seq | Map) and not hasattr(type({} if isinstance(owner, Map) else []), name):
        return collections.attribute(m, owner, name)
    if isinstance(owner, Const | PartialString) and name in ("parent", "parents", "name", "stem", "suffix", "value"):
        return files.path_part(owner, name)
    return LibraryMethod(owner, name)


def index(m: Machine, owner: Value, key: Value) -> Value:
    if isinstance(owner, LibraryMethod) and isinstance(owner.owner, Array):
        return access.held(access.subscript(m, owner.owner.data, key, positions=True))
    if isinstance(owner, LibraryObject):
        return call(m, LibraryMethod(owner, "__getitem__"), [key], {}, {})
    if isinstance(owner, Api):
        parts = list(key.items.all) if isinstance(key, Seq) else [key]
        if owner.name in ("numpy.c_", "numpy.r_"):
            return m.call(Api("numpy.column_stack" if owner.name == "numpy.c_" else "numpy.concatenate"), [Seq(parts)])
        return m.call(Api("os.getenv"), [key, unknown()]) if owner.name == "os.environ" else owner
    return Array(dataframes.rows(m, flat(owner), key))


def items(m: Machine, source: LibraryObject) -> Items:
    found = call(m, LibraryMethod(source, "__iter__"), [], {}, {})
    return Items((), Array(flat(found))) if isinstance(found, LibraryObject) else m.items(found)


def decorate(m: Machine, decorator: Value, function: Function) -> None:
    if isinstance(decorator, LibraryObject) and decorator.role == "option":
        function.options.append(decorator)
    elif isinstance(decorator, LibraryObject) and re.match(r"typer\.", decorator.api):
        m.write(decorator, "command", join(decorator.slots.get("command"), function))
    elif isinstance(decorator, LibraryObject) and decorator.role == "app":  # as in `@app.post("/predict")`
        callbacks.register(m, function)
    elif isinstance(decorator, LibraryMethod):  # as in `@registry.register`
        m.lose(function)
