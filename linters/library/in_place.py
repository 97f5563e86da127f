"""Calls that change an array in place. Each is followed as the assignment `array[key] = value` that it stands for."""

from fairjudge.linters.catalog import METHODS, OPERATORS, STORES
from fairjudge.linters.flow import access, dataframes
from fairjudge.linters.flow.data import GROUP, IN_GROUP, INDEX, ROW, Data
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import NONE, Api, Array, LibraryMethod, Seq, Value, data_of, flat
from fairjudge.linters.library import statistics
from fairjudge.linters.library.call import Call, does


def _assign(m: Machine, target: Value, key: Value | None, value: Value | None) -> None:
    key, value = (
        part.items.known[0] if isinstance(part, Seq) and len(part.items.known) == 1 else part or NONE
        for part in (key, value)
    )
    access.set_item(m, target, key, value)


def _overwrite(m: Machine, target: Value, value: Value, where: Value | None) -> None:
    """Follow `target[where] = value`.

    A mask that is not about the group, as in a guarded division, lets the value through.
    """
    mask = flat(where)
    if mask.has(ROW) and (mask.tags & GROUP or mask.event & IN_GROUP):
        _assign(m, target, where, value)
    elif isinstance(target, Array):
        m.update(target, data_of(value).after(mask.node, target.data.node) if where else data_of(value))


@does("store")
def _store(m: Machine, c: Call) -> Value:
    _assign(m, c.get(0) or NONE, c.get(1), c.get(2))
    return NONE


@does("copy_into")
def _copy_into(m: Machine, c: Call) -> Value:
    _overwrite(m, c.get(0) or NONE, c.get(1) or NONE, c.get(3))
    return NONE


@does("ufunc_at")
def _ufunc_at(m: Machine, c: Call) -> Value:
    """Follow a ufunc's `at`.

    `np.add.at(target, key, amounts)` changes the rows that are numbered or masked, or else totals by the key.
    """
    target, key, *amounts = c.args
    ufunc, by = c.name.removesuffix(".at"), flat(key)
    if by.tags & INDEX or flat(target).tags & ROW or not ufunc.endswith(".add"):
        known = flat(target).tags & ROW or not amounts
        _assign(m, target, key, m.call(Api(ufunc), [m.index(target, key), *amounts]) if known else amounts[0])
    elif isinstance(target, Array):
        weights = [amount for amount in amounts if flat(amount).tags & ROW]
        m.update(target, flat(statistics.bincount(m, Array(by), Call(weights, {}, c.at))))
    return NONE


def with_out(m: Machine, function: Value, c: Call) -> Value | None:
    """Return the array that a numeric call writes its result to, if it is given one."""
    is_ufunc = isinstance(function, Api) and function.name.removeprefix("numpy.") in OPERATORS.keys() - {"isclose"}
    if isinstance(function, LibraryMethod) and METHODS.get(function.name) not in (
        "smooth",
        "decide",
        "product",
        "rank",
    ):
        return None  # `table.assign(out=...)` names a column
    place = 2 if is_ufunc else None
    out = c.get(place, "out")
    out = out.items.known[0] if isinstance(out, Seq) and out.items.known else out
    if not isinstance(out, Array):
        return None
    others = {name: value for name, value in c.kwargs.items() if name not in ("out", "where")}
    _overwrite(m, out, m.call(function, c.args[:place], others, c.spans), c.get(None, "where"))
    return out


def method(m: Machine, array: Array, c: Call) -> Value | None:
    """Return the result of a method that stores into rows, or None if the call is no such thing."""
    row = STORES.get(c.name) or STORES.get(c.name.removesuffix("_"))
    if row is None or len(c.values) <= row["value"] or not flat(c.values[row.get("key", 0)]).tags & ROW:
        return None
    target = Array(array.data) if row.get("copies") and not c.name.endswith("_") else array
    value = c.values[row["value"]]
    if "key" in row:
        _assign(m, target, c.values[row["key"]], value)
    elif isinstance(value, Array):
        m.update(target, _updated(m, target.data, value.data))
    else:
        return None
    return target


def _updated(m: Machine, old: Data, new: Data) -> Data:
    """Return `old` with those rows and columns replaced that `new` has."""
    if old.cols is None:
        return dataframes.stored_in_rows(m, old, Array(dataframes.row_numbers(new)), Array(new)) if new.rows else new
    if new.cols is None:
        return old.after(new.node)
    for name, part in new.cols.items():
        old = dataframes.with_column(
            m, old, name, Array(_updated(m, dataframes.column(m, old, name).flat, new.part(part).flat))
        )
    return old
