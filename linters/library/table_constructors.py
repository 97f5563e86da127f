"""Making tables and series."""

from fairjudge.linters.flow import dataframes, origins
from fairjudge.linters.flow.data import (
    COUNT,
    FEATURE,
    GROUP,
    IN_GROUP,
    MATRIX,
    MEASURE,
    OPEN,
    OTHER,
    OUTSIDE,
    PRED,
    RANDOM,
    ROW,
    SIMULATED,
    Data,
)
from fairjudge.linters.flow.lattice import join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import ANY_KEY, Array, Instance, Map, OneOf, Seq, Value, data_of, flat
from fairjudge.linters.library import shapes
from fairjudge.linters.library.call import Call, does


@does("frame")
def _frame(m: Machine, c: Call) -> Value:
    source, names = c.get(0), dataframes.names_in(c.get(2, "columns", "schema"))
    if source is None:
        return Array(Data(OUTSIDE, cols={}))
    if isinstance(source, OneOf) and len(source.options) == 1 and isinstance(source.options[0], Map | Seq):
        return Array(data_of(_frame(m, Call([source.options[0]], c.kwargs, c.at))).after(source.node))
    record = m.element(source) if isinstance(source, Seq) else source
    if isinstance(source, Map) and source.values and all(isinstance(v, Map | OneOf) for v in source.values):
        record = join_all(source.values)  # {name: {figure: value}}, which is nearly always transposed next
    table = _from_record(m, record, names)
    if table is None:
        table = data_of(source)
        if names and table.cols is not None and len(names) == len(table.cols):
            table = dataframes.renamed(m, table, names)
        elif names and table.cols is None and (len(names) == 1 or not table.tags & ROW or table.tags & PRED):
            table = dataframes.with_columns(m, Data(OUTSIDE, cols={}), names, source)
        elif names and table.cols is None and any(map(m.schema.is_protected, names)) and not table.tags & GROUP:
            table = dataframes.keep(m, table.but(tags=table.tags | OPEN), names)
    if _lists_people(m, table, record):
        columns = {name: dataframes.fresh_column(m, table, name) for name in table.cols or ()}
        origins.finish_simulating(m, table)
        table = Data(ROW | OUTSIDE, m.node(), cols=columns)
    return Array(table.but(tags=table.tags & ~MATRIX))


def _lists_people(m: Machine, table: Data, record: Value) -> bool:
    """Return whether a table that was written out, or drawn row by row, is data with a protected column, and no
    results.
    """
    cols = table.cols or {}
    named = [name for name in cols if name in m.schema.protected]
    if (
        not named
        or table.flat.tags & (PRED | MEASURE | COUNT)
        or any(c.tags & (FEATURE | SIMULATED) == FEATURE for c in cols.values())
    ):
        return False
    column = record.slots.get(named[0]) if isinstance(record, Map) else None
    is_long = isinstance(column, Seq) and (len(column.items.known) > 5 or column.items.rest is not None)
    return len(cols) > 2 and bool(is_long or table.flat.tags & (RANDOM | SIMULATED))


def _from_record(m: Machine, record: Value, names: list[str] | None) -> Data | None:
    fields: dict[str, Value]
    if isinstance(record, OneOf):
        tables = [_from_record(m, option, names) for option in record.options]
        found = [table for table in tables if table is not None]
        return shapes.join_data(found).after(record.node) if found else None
    if isinstance(record, Map | Instance):
        fields = {
            str(key) if type(key) is not object else OTHER: v for key, v in record.slots.items() if key is not ANY_KEY
        }
    elif isinstance(record, Seq) and record.items.known:
        fields = dict(zip(names or map(str, range(99)), record.items.known, strict=False))
    else:
        return None
    table = Data(OUTSIDE, cols={})
    of_results = any(flat(value).tags & (MEASURE | ROW) == MEASURE for value in fields.values())
    for name, value in fields.items():
        if (
            of_results and isinstance(value, Array) and value.data.has(ROW | PRED)
        ):  # a candidate's predictions, in one cell
            value = Array(Data(OUTSIDE, held=value))
        table = dataframes.with_column(m, table, name, value)
    shared = [part.rows for part in (table.cols or {}).values() if part.tags & ROW]
    return table.but(rows=IN_GROUP if shared and all(rows & IN_GROUP for rows in shared) else 0)


@does("series")
def _series(m: Machine, c: Call) -> Value:
    source = c.get(0)
    if isinstance(source, Map):
        return (
            source
            if not flat(source).tags
            else Array(data_of(source) if len(source.entries) < 2 else _record(m, source))
        )
    data = origins.named(m, str(c.option("name", "")), flat(source)) if "name" in c.kwargs else flat(source)
    if not data.tags & ROW and (index := flat(c.get(1))).rows & IN_GROUP:  # one value for some rows of a table
        data = data.but(tags=data.tags | ROW, rows=index.rows).after(index.node)
    return Array(data.but(tags=data.tags & ~MATRIX))


def _record(m: Machine, source: Map) -> Data:
    if any(map(m.schema.is_group_value, source.entries)):
        return data_of(source)
    return _from_record(m, source, None) or Data()
