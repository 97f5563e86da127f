"""The expressions and selectors of polars. Each is computed at once, on the table that was used last."""

import re

from fairjudge.linters.flow import arithmetic, dataframes, measures
from fairjudge.linters.flow.data import OTHER, OUTSIDE, ROW, TEXT, Data
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import NONE, Array, Const, LibraryObject, Seq, Value, flat
from fairjudge.linters.library.call import Call, array_method, does, methods_of
from fairjudge.linters.library.columns import search


def _table(m: Machine) -> Data:
    """Return the table that an expression is about. One that is written before any table is used is about the data."""
    if m.table.cols is None and not m.table.tags & ROW:
        m.table = dataframes.load(m, "")
    return m.table


def _names(table: Data, c: Call) -> list[str]:
    """Return the columns that the arguments name, where `*` is all of them and `^...$` is a pattern."""
    found = []
    for name in dataframes.names_in(Seq(c.args)) or ():
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            found += [known for known in table.cols or () if name == "*" or search(name, known)]
        else:
            found.append(name)
    return found


@does("expression")
def _expression(m: Machine, c: Call) -> Value:
    table = _table(m)
    if not c.args:
        return Array(measures.count(m, table))
    names = _names(table, c) or [OTHER]
    return Array(dataframes.column(m, table, names[0]) if len(names) == 1 else dataframes.keep(m, table, names))


@does("every_column")
def _every_column(m: Machine, c: Call) -> Value:
    """Follow `pl.all()`, and `pl.exclude(...)`."""
    return _exclude(m, Array(_table(m)), c) if c.name.endswith("exclude") else Array(_table(m))


@array_method("exclude")
def _exclude(m: Machine, array: Array, c: Call) -> Value:
    return Array(dataframes.drop(m, array.data, _names(array.data, c)))


@does("selector")
def _selector(m: Machine, c: Call) -> Value:
    """Return the names of the columns that it selects, so that `-`, `&` and `|` work as on any sets of names."""
    table, how = _table(m), c.name.rpartition(".")[2]
    cols, given = table.cols or {}, _names(table, c)
    if how == "by_name":
        names = given
    elif c.entry.format:
        patterns = [c.entry.format.format(text if how == "matches" else re.escape(text)) for text in given]
        names = [name for name in cols if any(search(pattern, name) for pattern in patterns)] or [OTHER]
    elif how in ("numeric", "string"):
        names = [name for name, data in cols.items() if name == OTHER or bool(data.tags & TEXT) == (how == "string")]
    else:
        names = [name for name in cols if name not in given]
    return Seq(map(Const, names), kind="selector")


@does("named_series")
def _named_series(m: Machine, c: Call) -> Value:
    name = c.option("name", place=0)
    if isinstance(name, str):
        return Array(dataframes.with_column(m, Data(OUTSIDE, cols={}), name, c.get(1, "values") or NONE))
    return Array(flat(c.get(0, "values")))


@methods_of("when")
def _when(m: Machine, chain: LibraryObject, c: Call) -> Value:
    steps = [
        *chain.slots.get("steps", Seq([chain.slots["0"]]) if "0" in chain.slots else Seq()).items.known,
        *c.args[:1],
    ]
    if c.name in ("when", "then"):
        return LibraryObject("when", chain.api, chain.at, {"steps": Seq(steps)})
    result = steps.pop() if c.name == "otherwise" else NONE
    while len(steps) > 1:
        value, test = steps.pop(), steps.pop()
        result = Array(arithmetic.where(m, flat(test), value, result))
    return result if c.name == "otherwise" else m.method(result, c.name, *c.args)
