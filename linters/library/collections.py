"""Methods of lists, dictionaries and strings."""

import re
from contextlib import suppress

from fairjudge.linters.flow import containers, control, dataframes, operators, stacking
from fairjudge.linters.flow.data import IN_GROUP, INDEX, OTHER, OUTSIDE, ROW, Data
from fairjudge.linters.flow.lattice import depend, join
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.schema import same_name
from fairjudge.linters.flow.values import (
    ANY_VALUE,
    NONE,
    Api,
    Array,
    Const,
    Items,
    Map,
    OneOf,
    PartialString,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    from_python,
    unknown,
)
from fairjudge.linters.library import arrays, files, iteration
from fairjudge.linters.library.call import Call

_STRING_METHODS = {
    "lower", "upper", "strip", "lstrip", "rstrip", "title", "capitalize", "casefold", "startswith", "endswith", "split",
    "rsplit", "partition", "rpartition", "removeprefix", "removesuffix", "replace", "splitlines", "isdigit",
}  # fmt: skip
_SET_OPERATORS = {"difference": "-", "drop": "-", "intersection": "&", "union": "|"}


def method(m: Machine, owner: Seq | Map | Const | PartialString, c: Call) -> Value:
    if isinstance(owner, Seq) and owner.kind == "selector":  # of polars, used as an expression
        return arrays.method(m, Array(dataframes.keep(m, m.table, dataframes.names_in(owner) or [OTHER])), c)
    if isinstance(owner, Map):
        result = _of_map(m, owner, c)
    else:
        result = _of_sequence(m, owner, c) if isinstance(owner, Seq) else _of_string(m, owner, c)
    return result or arrays.method(m, Array(data_of(owner)), c)


def attribute(m: Machine, owner: Seq | Map, name: str) -> Value:
    if name in ("loc", "iloc", "at", "values", "str"):
        return owner
    if name == "fieldnames":
        return m.attribute(m.element(owner), "columns")
    if name == "T" and isinstance(owner, Seq) and all(isinstance(row, Seq) for row in owner.items.known):
        return Seq(
            [Seq(row, kind="array") for row in zip(*(m.items(r).known for r in owner.items.known), strict=False)],
            kind="array",
        )
    return m.attribute(Array(data_of(owner)), name)


def _of_sequence(m: Machine, items: Seq, c: Call) -> Value | None:
    known, rest = items.items
    name, first = c.name, c.get(0)
    if name in ("append", "add", "appendleft") and c.args and items.kind != "index":
        containers.append(m, items, c.args[0])
    elif name == "extend" and _adds_a_group(flat(items), flat(first)):
        m.write(items, "items", Items((), Array(stacking.one_above_another(m, [flat(items), flat(first)]))))
    elif name in ("extend", "update") and first:
        more = m.items(first)
        for item in more.known:
            containers.append(m, items, item)
        if more.rest:
            m.write(items, "items", Items(items.items.known, join(items.items.rest, control.controlled(m, more.rest))))
    elif name == "insert" and isinstance(place := constant(c.args[0]), int):
        m.write(items, "items", Items((*known[:place], c.args[1], *known[place:]), rest))
    elif name in ("remove", "discard") and isinstance(first, OneOf):
        m.write(items, "items", Items(tuple(depend(item, first.node) for item in known), rest))
    elif name in ("remove", "discard"):
        m.write(
            items, "items", Items(tuple(x for x in known if not same_name(constant(x, ...), constant(first))), rest)
        )
    elif name == "sort":
        m.write(items, "items", m.items(iteration.sorted_(m, Call([items], c.kwargs, c.at))))
    elif name == "clear":
        m.write(items, "items", Items())
    elif name != "reverse":
        return _from_sequence(m, items, c)
    return NONE


def _adds_a_group(old: Data, new: Data) -> bool:
    """Return whether the numbers of some rows of one group are added to those of everyone's."""
    return old.has(ROW | INDEX) and not old.rows and new.has(ROW) and bool(new.rows & IN_GROUP)


def _from_sequence(m: Machine, items: Seq, c: Call) -> Value | None:
    known, rest = items.items
    name, first = c.name, c.get(0)
    if items.kind == "slices":  # a tf.data.Dataset: batching and shuffling change nothing that is followed
        return items
    if name == "reshape" and len(known) == 4 and constant(c.get(1)) == 2:  # a confusion matrix
        return Seq([Seq(known[:2], kind="array"), Seq(known[2:], kind="array")], kind="array")
    if name in ("copy", "tolist", "to_list", "to_numpy", "astype", "unique") or (
        name in ("reshape", "reindex") and items.kind == "array"
    ):
        return Seq(known, rest, "list" if "list" in name else items.kind)
    if name in ("ravel", "flatten") and items.kind == "array":
        return Seq(
            [cell for row in known for cell in (row.items.known if isinstance(row, Seq) else [row])], rest, "array"
        )
    if name == "sum" and items.kind == "array" and known:  # of a confusion matrix, or a part of one
        axis = c.option("axis", place=0)
        lines = m.items(
            items if axis == 1 else attribute(m, items, "T") if axis == 0 else Seq([m.method(items, "ravel")])
        )
        sums = [m.call(Api("builtins.sum"), [line]) for line in lines.known]
        return Seq(sums, kind="array") if axis is not None else sums[0]
    if name in _SET_OPERATORS and first:
        return m.operate(_SET_OPERATORS[name], items, Seq([first] if isinstance(first, Const) else m.items(first).all))
    if name in ("index", "get_loc"):
        places = [place for place, item in enumerate(known) if same_name(constant(item, ...), constant(first))]
        if places:
            return Const(places[0])
        return Array(Data(OUTSIDE, control.selection(m, flat(first))))  # scores.index(min(scores))
    if name in ("isin", "startswith", "contains") and all(isinstance(item, Const) for item in known) and rest is None:
        operands = [(item, first) if name == "isin" else (first, item) for item in known]
        return Seq([m.operate("in", a or NONE, b or NONE) for a, b in operands], kind="mask")
    if name == "pop":
        return m.index(items, first or Const(-1))
    return None


def _of_map(m: Machine, entries: Map, c: Call) -> Value | None:
    name, key = c.name, c.args[0] if c.args else NONE
    if name in ("get", "pop", "setdefault", "__getitem__"):
        default = c.args[1] if len(c.args) > 1 else c.kwargs.get("default", NONE)
        found = containers.fetch(m, entries, key, default)
        if name == "pop" and containers.key_of(key) in entries.slots:
            m.write(entries, containers.key_of(key), None)
        elif name == "setdefault" and found is default:
            containers.store(m, entries, key, default)
        return found
    if name == "update":
        for source in (*c.args, Map(dict(c.kwargs))):
            _update(m, entries, source)
        return NONE
    if name in ("items", "most_common"):
        return Seq(*containers.pairs(entries))
    if name == "keys":
        return Seq(*m.items(entries))
    if name == "values":
        return Seq(entries.entries.values(), entries.slots.get(ANY_VALUE))
    if name in ("copy", "to_dict"):
        return Map(dict(entries.slots))
    return None


def _update(m: Machine, target: Map, source: Value) -> None:
    if isinstance(source, OneOf) and any(isinstance(option, Map) for option in source.options):
        source = Map(dict(containers.keywords(m, source)))
    if isinstance(source, Array):
        source = m.method(source, "to_dict")
    for pair in (containers.pairs(source) if isinstance(source, Map) else m.items(source)).all:
        parts = m.items(pair).all
        containers.store(m, target, parts[0], parts[-1], plain=True)


def _of_string(m: Machine, text: Const | PartialString, c: Call) -> Value | None:
    name, value = c.name, constant(text)
    if name == "format" and isinstance(value, str):
        fields = [field or str(place) for place, field in enumerate(re.findall(r"\{(\w*)[^{}]*\}", value))]
        given = {str(place): item for place, item in enumerate(c.args)} | c.kwargs
        return operators.formatted(value, [given.get(field) or unknown() for field in fields])
    if name == "join" and c.args:
        items = m.items(c.args[0])
        parts = [part for item in items.all for part in (text, item)][1:]
        return PartialString((*parts, unknown())) if items.rest else operators.text(parts)
    if name in ("resolve", "absolute", "expanduser", "as_posix", "encode"):
        return text
    if name in ("joinpath", "with_name"):
        return operators.text([text if name == "joinpath" else files.path_part(text, "parent"), Const("/"), *c.args])
    if name in ("exists", "is_file"):
        return files.exists(m, Call([text], {}, c.at))
    if name in ("open", "read_text", "write_text"):
        file = files.open_(m, Call([text], {}, c.at))
        return file if name == "open" else m.method(file, name, *c.args)
    arguments = [containers.key_of(argument) for argument in c.args]
    if name in _STRING_METHODS and isinstance(value, str) and value != OTHER and containers.MISSING not in arguments:
        if value.endswith("_*") and name == "startswith" and same_name(value, arguments[0]):
            return Const(True)
        with suppress(TypeError, ValueError):
            if len(value) * max((len(str(argument)) for argument in arguments), default=1) < 1_000_000:
                return from_python(getattr(value, name)(*arguments))
    return c.opaque(flat(text)) if isinstance(value, str) or isinstance(text, PartialString) else None
