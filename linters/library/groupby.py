"""Follow `groupby` and similar methods."""

from fairjudge.linters.catalog import METHODS
from fairjudge.linters.flow import containers, dataframes, events, measures, stacking
from fairjudge.linters.flow.data import (
    CHANCE,
    GROUP,
    IN_GROUP,
    INDEX,
    OUTSIDE,
    PRED,
    RANKED,
    ROW,
    Data,
    blend,
    link,
)
from fairjudge.linters.flow.graph import Node, Note
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    ANY_KEY,
    ANY_VALUE,
    NONE,
    Array,
    Const,
    LibraryObject,
    Map,
    Seq,
    Value,
    constant,
    data_of,
    flat,
)
from fairjudge.linters.library import arrays, statistics
from fairjudge.linters.library.call import Call, array_method, attributes_of, methods_of


def _keys(m: Machine, table: Data, c: Call, by: Value | None) -> list[Data]:
    found = []
    for key in m.items(by).all if isinstance(by, Seq) and by.items.known else [by or NONE]:
        if names := dataframes.names_in(key):
            found += [dataframes.column(m, table, name, c.at, "groupby") for name in names]
        else:
            found.append(flat(key))
    m.graph.group_columns |= {key.origin for key in found if key.origin and key.tags & GROUP}
    return found


def grouped(m: Machine, table: Data, keys: list[Data]) -> LibraryObject:
    narrowed = 0
    for key in keys:
        narrowed |= statistics.split_by(key) | key.rows
    key = blend(keys)
    part = table.but(rows=table.rows | narrowed, node=link(table.node, m.node(key.node, role="steers")))
    m.table = part
    slots = {"part": Array(part), "whole": Array(table), "key": Array(key), "keys": Seq(map(Array, keys), kind="tuple")}
    return LibraryObject("groupby", "groupby", m.at, slots)


@array_method("groupby")
def _groupby(m: Machine, array: Array, c: Call) -> Value:
    by = Seq(c.args) if len(c.args) > 1 else c.get(0, "by", "level")
    return grouped(m, array.data, _keys(m, array.data, c, by))


@array_method("pivot_table")
def _pivot_table(m: Machine, array: Array, c: Call) -> Value:
    keys = [key for by in (c.get(1, "index"), c.get(2, "columns")) if by for key in _keys(m, array.data, c, by)]
    groups: Value = grouped(m, array.data, keys)
    if values := c.get(0, "values"):
        groups = m.index(groups, values)
    return m.method(groups, "agg", c.get(3, "aggfunc") or Const("mean"))


@array_method("over")
def _over(m: Machine, array: Array, c: Call) -> Value:
    key = blend(_keys(m, m.table, c, Seq(c.args)))
    data = array.data.flat
    if data.has(ROW | INDEX) and key.tags & GROUP:
        return Array(_place_in_group(data.after(key.node)))
    return Array(_back_to_rows(m, data, key, m.table.rows))


def _place_in_group(rows: Data) -> Data:
    """Return each row's place within its group, by which each group can be cut to one size."""
    ranked = rows.tags & PRED
    return Data(ROW | GROUP | OUTSIDE | ranked, Node((rows.node,), note=Note.PLACE), 0 if ranked else IN_GROUP | CHANCE)


@array_method("partition")
def _partition(m: Machine, array: Array, c: Call) -> Value:
    groups = grouped(m, array.data, _keys(m, array.data, c, Seq(c.args) if c.args else c.get(None, "by")))
    part, key = groups.slots["part"], Array(statistics.key_of(groups.slots["key"].data))
    return Map({ANY_KEY: key, ANY_VALUE: part}) if c.option("as_dict") else Seq((), part)


def _back_to_rows(m: Machine, result: Data, key: Data, rows: int) -> Data:
    """Return what was computed within each group, laid over all rows again."""
    if not result.tags & ROW:
        return containers.by_row(result.flat, key)
    whole = result.but(rows=rows).after(key.node)
    if result.cols is not None and len(result.cols) > 3:
        return whole
    return events.computed_within_keys(m, key, whole) or whole


@attributes_of("groupby")
def _attribute(m: Machine, groups: LibraryObject, name: str) -> Value | None:
    part, key = groups.slots["part"].data, groups.slots["key"].data
    if name in ("groups", "indices"):
        return Map({ANY_KEY: Array(statistics.key_of(key)), ANY_VALUE: Array(dataframes.row_numbers(part))})
    if name == "ngroups":
        return Array(Data(OUTSIDE))
    return m.index(groups, Const(name)) if name not in METHODS or name in (part.cols or ()) else None


@methods_of("groupby")
def _method(m: Machine, groups: LibraryObject, c: Call) -> Value:
    part, key, rows = groups.slots["part"], groups.slots["key"].data, groups.slots["whole"].data.rows
    if c.name == "__getitem__":
        return LibraryObject("groupby", "groupby", groups.at, groups.slots | {"part": m.index(part, c.args[0])})
    if c.name == "__iter__":
        names = [Array(statistics.key_of(item.data)) for item in groups.slots["keys"].items.known]
        return Seq((), Seq([names[0] if len(names) == 1 else Seq(names, kind="tuple"), part], kind="tuple"))
    if c.name in ("get_group", "filter"):
        return part if c.name == "get_group" else groups.slots["whole"]  # type: ignore[no-any-return]
    if c.name == "ngroup":
        return Array(key)
    if c.name == "cumcount":
        return Array(
            _place_in_group(part.data.flat) if key.tags & GROUP else dataframes.row_numbers(part.data).but(rows=rows)
        )
    if c.name in ("transform", "rank", "cumsum"):
        how = c.get(0, "func") if c.name == "transform" else Const("rank")
        result = data_of(_apply(m, part, how))
        filled = result.tags & ROW and c.name == "transform" and result.node is part.data.node  # only gaps are filled
        return Array(result.but(rows=rows) if filled else _back_to_rows(m, result, key, rows))
    if c.name in ("apply", "map_groups"):
        result = data_of(
            m.call(c.args[0], [part, *c.args[1:]], {k: v for k, v in c.kwargs.items() if k != "include_groups"})
        )
        return Array(stacking.one_above_another(m, [result]).but(rows=rows) if result.tags & ROW else result)
    if c.name == "size":
        return Array(measures.count(m, part.data))
    if c.name == "len":
        return Array(Data(OUTSIDE, cols={c.option("name", "len"): measures.count(m, part.data)}))
    if c.name in ("head", "tail") and part.data.flat.tags & PRED:
        return Array(part.data.but(rows=part.data.rows | RANKED, node=part.data.flat.node))
    if c.name == "head" and (capped := events.rows_drawn(m, part.data, (), False)):
        return Array(capped.but(rows=rows))
    if c.name in ("first", "last", "nunique"):
        return Array(measures.summary(m, part.data))
    value = arrays.method(m, part, c)
    return Array(value.data.but(rows=rows)) if isinstance(value, Array) and value.data.tags & ROW else value


def _apply(m: Machine, part: Value, how: Value | None) -> Value:
    if isinstance(name := constant(how), str):
        return m.method(part, "count" if name == "size" else name)
    if isinstance(how, Seq):
        if "sum" in (names := {constant(item) for item in how.items.all}) and names & {"count", "size"}:
            m.method(part, "mean")  # a rate, shown as its two counts
        named = {str(constant(item, place)): flat(_apply(m, part, item)) for place, item in enumerate(how.items.all)}
        return Array(Data(OUTSIDE, cols=named))
    return m.call(how, [part]) if how else part


@array_method("aggregate")
def _aggregate(m: Machine, array: Array, c: Call) -> Value:
    how, cols = c.get(0, "func"), {}
    if isinstance(how, Map):
        cols = {str(name): flat(_apply(m, m.index(array, Const(name)), one)) for name, one in how.entries.items()}
    elif how and not flat(how).tags:
        return _apply(m, array, how)
    for value in (item for arg in c.args for item in (m.items(arg).all if isinstance(arg, Seq) else [arg])):
        if isinstance(value, Array):  # polars expressions, which have been computed already
            cols |= value.data.cols or {value.data.origin or f"#{len(cols)}": value.data}
    for name, one in c.kwargs.items():
        if isinstance(one, Seq) and len(one.items.known) == 2:
            cols[name] = flat(_apply(m, m.index(array, one.items.known[0]), one.items.known[1]))
        else:
            cols[name] = one.data if isinstance(one, Array) else flat(_apply(m, array, one))
    return Array(Data(OUTSIDE, cols=cols))
