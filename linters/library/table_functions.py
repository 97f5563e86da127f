"""Joining tables, applying functions to them, and reading them out as Python values."""

from fairjudge.linters.flow import access, containers, dataframes
from fairjudge.linters.flow.data import (
    MATRIX,
    OTHER,
    OUTSIDE,
    ROW,
    Data,
    blend,
)
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import ANY_KEY, ANY_VALUE, Array, Const, Map, OneOf, Seq, Value, data_of, flat
from fairjudge.linters.library.call import Call, array_method
from fairjudge.linters.library.columns import attribute, is_callable, keys_of


@array_method("join")
def _join(m: Machine, array: Array, c: Call) -> Value:
    left, right = array.data, data_of(c.get(0, "right", "other"))
    keys = dataframes.names_in(c.get(None, "on", "left_on")) or [n for n in left.cols or () if n in (right.cols or ())]
    if not left.tags & ROW and right.tags & ROW:
        left, right = right, left
    if left.cols is None:
        return c.blended(left)
    added = right.cols if right.cols is not None else {right.origin or f"#{m.at.line}": right}
    if right.tags & ROW or not left.tags & ROW:
        new = {name: right.part(column) for name, column in added.items() if name not in left.cols or name == OTHER}
        return Array(left.but(cols=new | left.cols if OTHER in left.cols else left.cols | new))
    key = blend(dataframes.column(m, left, name) for name in keys or list(filter(m.schema.is_protected, left.cols)))
    spread = {name: containers.by_row(right.part(part), key) for name, part in added.items() if name not in keys}
    return Array(
        left.but(cols=left.cols | {name if name not in left.cols else f"{name}_*": d for name, d in spread.items()})
    )


@array_method("map")
def _map(m: Machine, array: Array, c: Call) -> Value:
    data, how = array.data, c.get(0, "func", "arg")
    if isinstance(how, Map):
        return containers.fetch(m, how, array)
    if isinstance(how, OneOf) and not is_callable(how):
        return m.each(how, lambda option: _map(m, array, Call([option], {}, c.at)))
    if how is None or not is_callable(how):
        return Array(containers.by_row(flat(how), data.flat) if data.tags & ROW else blend((data.flat, flat(how))))
    extra = m.items(c.kwargs["args"]).all if "args" in c.kwargs else ()
    named = {
        name: value for name, value in c.kwargs.items() if name not in ("args", "axis", "result_type", "return_dtype")
    }
    value = m.call(how, [Array(data), *extra], named)
    result = data_of(value)
    if isinstance(value, Const) and data.tags & ROW:  # the same for every row
        return Array(Data(ROW | OUTSIDE, value.node, rows=data.rows))
    if data.tags & ROW and not result.tags & ROW and (data.cols is None or c.option("axis") in (1, "columns")):
        return Array(containers.by_row(result, data.flat).but(event=data.event if not result.tags else 0))
    return Array(result)


@array_method("pipe")
def _pipe(m: Machine, array: Array, c: Call) -> Value:
    return m.call(c.args[0], [array, *c.args[1:]], c.kwargs)


@array_method("records")
def _records(m: Machine, array: Array, c: Call) -> Value:
    data = array.data
    if c.name == "iterrows":
        return Seq((), Seq([attribute(m, array, "index"), Array(data)], kind="tuple"))
    return Seq((), Array(data.but(tags=data.tags | MATRIX) if c.name != "to_dicts" else data))


@array_method("to_dict")
def _to_dict(m: Machine, array: Array, c: Call) -> Value:
    data = array.data
    if c.option("orient", place=0) == "records":
        return Seq((), Array(data))
    if data.cols is not None and c.option("orient", place=0) != "index":
        return Map({name: access.held(data.part(column)) for name, column in data.cols.items()})
    return Map({ANY_KEY: Array(keys_of(data)), ANY_VALUE: Array(data)})


@array_method("items")
def _items(m: Machine, array: Array, c: Call) -> Value:
    return m.method(_to_dict(m, array, Call([], {}, c.at)), c.name)
