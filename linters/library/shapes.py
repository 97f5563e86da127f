"""Choosing, deleting and stacking rows and columns."""

from fairjudge.linters.flow import access, arithmetic, dataframes, events, roles, stacking
from fairjudge.linters.flow.data import (
    MATRIX,
    PRED,
    ROW,
    Data,
    merge,
)
from fairjudge.linters.flow.lattice import join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import NONE, Array, Const, Map, Seq, Value, data_of, flat
from fairjudge.linters.library.call import Call, array_method


@array_method("where")
def _series_where(m: Machine, array: Array, c: Call) -> Value:
    if c.name == "where" and not c.get(1, "other") and roles.is_prediction(array.data):  # summaries skip the others
        return access.index(m, array, c.get(0, "cond") or NONE)
    other = c.get(1, "other") or Const(float("nan"))
    yes, no = (array, other) if c.name == "where" else (other, array)
    return Array(arithmetic.where(m, flat(c.get(0, "cond")), yes, no))


def where(m: Machine, test: Value, c: Call) -> Value:
    if len(c.args) < 2:
        return Seq([_nonzero(m, Array(flat(test)), c)], kind="tuple")
    return Array(arithmetic.where(m, flat(test), c.args[0], c.args[1]))


def select(m: Machine, tests: Value, c: Call) -> Value:
    choices = m.items(c.get(0, "choicelist") or NONE).all
    result = c.get(1, "default") or choices[-1]
    for test, choice in zip(m.items(tests).all, choices, strict=False):
        result = Array(arithmetic.where(m, flat(test), choice, result))
    return result


@array_method("choose")
def _choose(m: Machine, index: Array, c: Call) -> Value:
    result, *others = m.items(c.get(0, "choices") or NONE).all
    for choice in others or [result]:
        result = Array(arithmetic.where(m, index.data.flat, choice, result))
    return result


@array_method("masked_fill")
def _masked_fill(m: Machine, array: Array, c: Call) -> Value:
    return Array(arithmetic.where(m, flat(c.get(0, "mask")), c.get(1, "value") or NONE, array))


@array_method("nonzero")
def _nonzero(m: Machine, array: Array, c: Call) -> Value:
    mask = array.data.flat
    if not mask.tags & ROW:
        return Array(mask)
    numbers = dataframes.row_numbers(mask, mask.event)
    return Array(numbers.but(tags=numbers.tags | mask.tags & PRED))


@array_method("take")
def _take(m: Machine, array: Array, c: Call) -> Value:
    return access.index(m, array, c.args[0 if c.name != "index_select" else -1]) if c.args else array


@array_method("delete")
def delete(m: Machine, first: Value, c: Call) -> Value:
    data, which = data_of(first), c.get(0, "obj") or NONE
    if c.option("axis", place=1) in (1, -1) and data.cols:
        gone = dataframes.by_position(m, data, Seq(m.items(which).all) if isinstance(which, Seq) else Seq([which]))
        return Array(dataframes.drop(m, data, list(gone.cols or ()) if not flat(which).tags else []))
    return Array(without_rows(m, data, flat(which)))


def without_rows(m: Machine, data: Data, gone: Data) -> Data:
    return events.rows_removed(m, data, gone) or data.after(gone.node)


@array_method("without")
def without(m: Machine, first: Value, c: Call) -> Value:
    if isinstance(first, Seq) and c.args:
        return m.operate("-", first, Seq(m.items(c.args[0]).all))
    return Array(without_rows(m, data_of(first), flat(c.get(0))))


@array_method("concat")
def _concat_method(m: Machine, array: Array, c: Call) -> Value:
    if not c.args or c.name == "stack":
        return Array(array.data)
    return concat(m, Seq([array, *c.args]), Call([], c.kwargs, c.at, name=c.name.replace("append", "concat")))


def concat(m: Machine, first: Value, c: Call) -> Value:
    values = [first, *c.args[:1]] if c.name in ("append", "union1d") else m.items(first).all
    if isinstance(first, Map):
        values = first.values
    if isinstance(first, Array) and c.name not in ("append", "union1d"):
        return Array(first.data)
    parts = [data_of(value) for value in values]
    axis = c.option("axis", c.option("dim", c.option("how"), 0), 0 if c.name != "append" else 1)
    tables = any(part.cols is not None for part in parts)
    beside = c.name == "column_stack" or axis in (1, -1, "columns", "horizontal") or (c.name == "hstack" and tables)
    if not parts:
        return Array(Data())
    if beside and len(parts) > 1 and any(part.tags & ROW for part in parts):
        if all(roles.is_prediction(part.flat) for part in parts) and not tables:
            return Array(merge(parts[0], join_data(parts)))
        table = stacking.side_by_side(parts)
        return Array(table if c.name == "concat" else table.but(tags=table.tags | MATRIX))
    return Array(stacking.one_above_another(m, parts))


def join_data(parts: list[Data]) -> Data:
    return data_of(join_all(map(Array, parts)))


@array_method("insert")
def _insert_column(m: Machine, array: Array, c: Call) -> Value:
    if isinstance(name := c.option("column", place=1), str):
        m.update(array, dataframes.with_column(m, array.data, name, c.get(2, "value") or NONE))
    return NONE


def insert(m: Machine, first: Value, c: Call) -> Value:
    return Array(stacking.side_by_side([data_of(c.get(1, "values")), data_of(first)]))


@array_method("split")
def _split(m: Machine, array: Array, c: Call) -> Value:
    if c.name == "unbind" and array.data.cols:
        return Seq([Array(array.data.part(column)) for column in array.data.cols.values()], kind="tuple")
    return Seq([Array(array.data.but()) for _ in range(3)], Array(array.data.but()))
