"""Methods and attributes that treat a table by its columns."""

import re
from collections.abc import Callable

from fairjudge.linters.catalog import METHODS
from fairjudge.linters.flow import access, arithmetic, dataframes, measures, operators
from fairjudge.linters.flow.data import (
    ANY,
    CHANCE,
    GROUP,
    IN_GROUP,
    INDEX,
    MEASURE,
    OTHER,
    OUTSIDE,
    ROW,
    TEXT,
    Data,
    blend,
)
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Const,
    Function,
    Instance,
    LibraryMethod,
    Map,
    Partial,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    options,
    unknown,
)
from fairjudge.linters.library import shapes, statistics
from fairjudge.linters.library.call import Call, array_method, does


def is_callable(value: Value | None) -> bool:
    return value is not None and any(
        isinstance(o, Function | Partial | LibraryMethod | Api | Instance) for o in options(value)
    )


def attribute(m: Machine, array: Array, name: str) -> Value:
    data = array.data
    if name in ("loc", "iloc", "at", "iat"):
        return LibraryMethod(array, name)
    if name in ("columns", "feature_names") and data.cols is not None:
        return Seq(map(Const, data.cols), kind="index")
    if name == "index":
        return Array(dataframes.row_numbers(data) if data.tags & ROW else keys_of(data))
    if name == "shape":
        return statistics.shape(m, data)
    if name in ("size", "height") and name not in (data.cols or ()):
        return Array(measures.count(m, data))
    if name == "dtype" and data.has(TEXT | GROUP):
        return Const("object")
    if name in ("columns", "dtype", "dtypes", "device", "ndim", "empty", "categories", "name") and name not in (
        data.cols or ()
    ):
        return Array(keys_of(statistics.key_of(data))) if name == "categories" else unknown()
    if name in ("values", "codes"):
        return Array(data.but(tags=data.tags & ~TEXT).as_matrix())
    if name in ("T", "str", "cat", "dt", "real", "indices", "x", "grad") and name not in (data.cols or ()):
        return Array(data)
    if name == "data" and name not in (data.cols or ()):
        return array
    if name in (data.cols or ()) or (name not in METHODS and (data.cols is not None or data.tags & ANY)):
        return access.held(dataframes.column(m, data, name))
    return LibraryMethod(array, name) if name in METHODS else Array(data)


def keys_of(table: Data) -> Data:
    flat_tags = table.flat.tags
    return Data(OUTSIDE | (flat_tags & GROUP if table.cols is None or not flat_tags & MEASURE else 0), table.node)


@array_method("alias")
def _alias(m: Machine, array: Array, c: Call) -> Value:
    return Array(dataframes.with_column(m, Data(OUTSIDE, cols={}), str(c.option("name", place=0)), array))


@array_method("drop")
def _drop(m: Machine, array: Array, c: Call) -> Value:
    labels = c.get(None, "columns") or c.get(0, "labels", "index")
    names = dataframes.names_in(
        Seq(c.args[:1] if len(c.args) > 1 and not isinstance(constant(c.args[1]), str) else c.args)
    )
    names = dataframes.names_in(labels) if not c.args else names
    if names is not None:
        return Array(dataframes.drop(m, array.data, names))
    if "columns" in c.kwargs or c.option("axis", place=1) in (1, "columns"):
        return Array(array.data)
    return Array(shapes.without_rows(m, array.data, flat(labels)))


@array_method("pop")
def _pop(m: Machine, array: Array, c: Call) -> Value:
    names = dataframes.names_in(c.get(0, "item")) or [OTHER]
    taken = dataframes.column(m, array.data, names[0])
    m.update(array, dataframes.drop(m, array.data, names))
    return Array(taken)


@array_method("assign")
def _assign(m: Machine, array: Array, c: Call) -> Value:
    table = array.data
    for value in (item for arg in c.args for item in (m.items(arg).all if isinstance(arg, Seq) else [arg])):
        data = data_of(value)
        table = dataframes.with_columns(m, table, list(data.cols or [data.origin or OTHER]), value)
    for name, value in c.kwargs.items():
        table = dataframes.with_column(m, table, name, m.call(value, [Array(table)]) if is_callable(value) else value)
    return Array(table)


@array_method("select")
def _select(m: Machine, array: Array, c: Call) -> Value:
    values = [item for arg in c.args for item in (m.items(arg).all if isinstance(arg, Seq) else [arg])]
    names = [constant(value) for value in values if isinstance(constant(value), str)]
    computed = Call([value for value in values if isinstance(value, Array)], c.kwargs, c.at)
    return _assign(m, Array(dataframes.keep(m, array.data, names)), computed)


@array_method("rename")
def _rename(m: Machine, array: Array, c: Call) -> Value:
    data, names = array.data, c.get(0, "columns")
    if isinstance(names, Map) and data.cols is not None:
        return Array(dataframes.renamed(m, data, [str(constant(names.slots.get(old), old)) for old in data.cols]))
    return _alias(m, array, c) if isinstance(constant(names), str) and data.cols is None else Array(data)


@array_method("set_index")
def _set_index(m: Machine, array: Array, c: Call) -> Value:
    names, table = dataframes.names_in(c.get(0, "keys")) or [], array.data
    if not (c.option("drop", True) and table.tags & ROW):
        return Array(table)
    table = dataframes.drop(m, table, names)
    return Array(table.but(origin=next(filter(m.schema.is_protected, names), table.origin)))


@array_method("reset_index")
def _reset_index(m: Machine, array: Array, c: Call) -> Value:
    """Follow `reset_index`. A table's `origin` is the protected column in its index, if there is one."""
    table = array.data
    if table.cols is not None and table.origin and not c.option("drop"):
        return Array(dataframes.with_column(m, table, table.origin, Array(dataframes.column(m, table, table.origin))))
    named = not table.tags & ROW and table.cols is None and c.option("name")
    return Array(Data(cols={named: table}) if named else table)


@array_method("level")
def _level(m: Machine, array: Array, c: Call) -> Value:
    name = c.option("level", place=0)
    return Array(
        dataframes.column(m, array.data.but(tags=array.data.tags & ~INDEX), name)
        if name in m.schema.protected
        else array.data
    )


@array_method("reindex")
def _reindex(m: Machine, array: Array, c: Call) -> Value:
    names = dataframes.names_in(c.get(None, "columns"))
    if names and array.data.tags & ROW:
        return Array(dataframes.keep(m, array.data, names))
    key = c.get(0, "index")
    return Array(dataframes.rows(m, array.data, key) if key and flat(key).tags & ROW else array.data)


def matching(m: Machine, table: Data, test: Callable[[str, Data], bool]) -> Data:
    names = [name for name, column in (table.cols or {}).items() if name == OTHER or test(name, column)]
    return dataframes.keep(m, table, names) if table.cols else table


def search(expression: str, name: str) -> bool:
    """Return whether a run's pattern matches a name. One that is invalid or could be slow counts as matching."""
    plain = len(expression) < 200 and not re.search(r"\)[*+{]", expression) and expression.count("*") < 5
    try:
        return not plain or bool(re.search(expression, name))
    except re.error:
        return True


@array_method("filter")
def _filter(m: Machine, array: Array, c: Call) -> Value:
    if isinstance(text := c.option("like", c.option("regex")), str):
        expression = re.escape(text) if "like" in c.kwargs else text
        return Array(matching(m, array.data, lambda name, _: search(expression, name)))
    return access.index(m, array, c.get(0, "items") or NONE)


def of_dtype(m: Machine, table: Data, include: Value | None, exclude: Value | None) -> Data:
    def wordy(value: Value) -> bool:
        kinds = m.items(value).all if isinstance(value, Seq) else [value]
        return any(re.search("object|categor|str", str(constant(k) or getattr(k, "name", ""))) for k in kinds)

    wants_text = wordy(include) if include else not wordy(exclude) if exclude else None
    return matching(m, table, lambda _, column: wants_text is None or bool(column.tags & TEXT) == wants_text)


@array_method("select_dtypes")
def _select_dtypes(m: Machine, array: Array, c: Call) -> Value:
    return Array(of_dtype(m, array.data, c.get(0, "include"), c.get(1, "exclude")))


@does("dtype_test")
def _dtype_test(m: Machine, c: Call) -> Value:
    wordy = flat(c.get(0)).has(TEXT | GROUP) or constant(c.get(0)) == "object"
    return Const(c.entry.text) if wordy else unknown()


@array_method("query")
def _query(m: Machine, array: Array, c: Call) -> Value:
    text = operators.pattern(c.get(0, "expr"))
    if c.name == "eval" and not c.args:
        return array
    if c.name == "eval" and (assigned := re.match(r"\s*(\w+)\s*=(?!=)(.*)", text)):
        used = [name for name in re.findall(r"\w+", assigned[2]) if name in (array.data.cols or ())] or [OTHER]
        value = Array(blend(dataframes.column(m, array.data, name) for name in used))
        return Array(dataframes.with_column(m, array.data, assigned[1], value))
    mask: Value | None = None
    for name, operator, other in re.findall(r"`?([A-Za-z_]\w*)`?\s*(==|!=|<=|>=|<|>| in )\s*(\S+)?", text):
        if number := re.match(r"-?\d+", other):
            right: Value = Const(int(number[0]))
        else:
            right = Const(other.strip("'\"()")) if other[:1] in "'\"" else unknown()
        test = arithmetic.binary(m, operator.strip(), Array(dataframes.column(m, array.data, name)), right)
        mask = arithmetic.binary(m, "&", mask, test) if mask else test
    if isinstance(mask, Array) and mask.data.event & IN_GROUP and re.search(r"\bnot\s*\(|~\s*\(|\bor\b|\|", text):
        mask = Array(mask.data.but(event=IN_GROUP | CHANCE))  # no plain conjunction: some rows of each group
    return Array(dataframes.rows(m, array.data, mask)) if mask and c.name == "query" else mask or Array(array.data)


@array_method("dummies")
def _dummies(m: Machine, array: Array, c: Call) -> Value:
    data, chosen = array.data, dataframes.names_in(c.get(None, "columns"))
    m.practise("encoding")
    if data.cols is None:
        return Array(data.but(tags=data.tags & ~TEXT))
    cols = {}
    for name, column in data.cols.items():
        expands = column.tags & GROUP and (name in chosen if chosen else column.tags & TEXT)
        cols[f"{name}_*" if expands else name] = column.but(tags=column.tags & ~TEXT)
    return Array(data.but(cols=cols))


@array_method("factorize")
def _factorize(m: Machine, array: Array, c: Call) -> Value:
    data = array.data.flat
    return Seq([Array(data.but(tags=data.tags & ~TEXT)), Array(statistics.key_of(data))], kind="tuple")
