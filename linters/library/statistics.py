"""Methods that summarise rows."""

from collections.abc import Callable

from fairjudge.linters.flow import control, dataframes, events, measures, roles
from fairjudge.linters.flow.data import (
    COLUMN,
    COUNT,
    GROUP,
    IN_GROUP,
    LABEL,
    LOSS,
    MEASURE,
    OUTSIDE,
    P0,
    P1,
    PRED,
    PS,
    RANKED,
    ROW,
    SOFT,
    TEXT,
    Y0,
    Y1,
    YS,
    Data,
    blend,
)
from fairjudge.linters.flow.graph import ModelFit
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import is_features, sees_group
from fairjudge.linters.flow.values import NONE, Api, Array, Const, Seq, Value, flat
from fairjudge.linters.library.call import Call, array_method, does


def _along_rows(array: Array, c: Call) -> bool:
    """Return whether the summary runs across each row, as over an ensemble's members, and so keeps the rows."""
    axis = c.option("axis", c.option("dim"), 0 if c.name not in ("quantile", "percentile") else 1)
    data = array.data
    stacked = data.has(ROW | PRED) and data.cols is None and not data.tags & LOSS and axis == 0 and not data.rows
    return bool(data.tags & ROW) and (axis in (1, -1, "columns") or stacked)


def _each_column(m: Machine, array: Array, c: Call, summarise: Callable[[Data], Data]) -> Value:
    data = array.data
    if _along_rows(array, c):
        return Array(data.flat.but(tags=data.flat.tags & ~(TEXT | COLUMN)))
    if data.cols is None or len(data.cols) == 1 or not (data.rows or data.flat.tags & (PRED | MEASURE)):
        return Array(summarise(data.flat))
    return Array(Data(OUTSIDE, cols={name: summarise(data.part(column)) for name, column in data.cols.items()}))


@array_method("mean")
def _mean(m: Machine, array: Array, c: Call) -> Value:
    if (weights := c.get(None, "weights")) and flat(weights).tags & ROW:
        by = flat(weights)
        if array.data.tags & LOSS:
            array = Array(array.data.after(events.weights_applied(m, by, c.span(weights)) or by.node))
        elif by.event:
            array = Array(array.data.but(rows=array.data.rows | by.event))
    return _each_column(m, array, c, lambda data: measures.total(m, data, mean=True))


@array_method("sum")
def _sum(m: Machine, array: Array, c: Call) -> Value:
    if (across := measures.across(array.data)) and c.option("axis", place=0) in (1, "columns"):
        return Array(array.data.but(event=array.data.event & ~across, node=m.node(array.data.node)))
    return _each_column(m, array, c, lambda data: measures.total(m, data, mean=False))


@array_method("count")
def _count(m: Machine, array: Array, c: Call) -> Value:
    if c.name == "size" and not c.args and not array.data.rows:
        return shape(m, array.data)
    return Array(measures.count(m, array.data) if array.data.tags & ROW else Data(OUTSIDE))


def shape(m: Machine, data: Data) -> Value:
    return Seq([Array(measures.count(m, data))], Array(Data(OUTSIDE)), "tuple")


@array_method("summary")
def _summary(m: Machine, array: Array, c: Call) -> Value:
    if c.name == "describe" and array.data.cols:
        return Array(
            Data(OUTSIDE, cols={name: measures.summary(m, array.data.part(d)) for name, d in array.data.cols.items()})
        )
    return _each_column(m, array, c, lambda data: measures.summary(m, data))


@array_method("extreme")
def _extreme(m: Machine, array: Array, c: Call) -> Value:
    if c.args and isinstance(c.args[0], Array):
        return m.operate("max", array, c.args[0])
    if array.data.tags & COUNT:
        return Array(array.data.but(event=array.data.event & ~IN_GROUP))
    return _summary(m, array, c)


@array_method("quantile")
def _quantile(m: Machine, array: Array, c: Call) -> Value:
    data, level = array.data.flat, flat(c.get(0, "q"))
    if level.tags & ROW:  # each row's rank, mapped back to a value
        return Array(blend((data.but(rows=0), level)))
    result = measures.summary(m, data).after(level.node)
    return Array(result if isinstance(c.get(0, "q"), Seq) else events.quantile_taken(m, data, result) or result)


@array_method("fact")
def _fact(m: Machine, array: Array, c: Call) -> Value:
    data = array.data.flat
    return Array(Data(OUTSIDE) if data.tags & ROW or c.name not in ("any", "all") else data)


@array_method("unique")
def _unique(m: Machine, array: Array, c: Call) -> Value:
    data = array.data.flat
    keys = key_of(data)
    if roles.is_prediction(data):  # candidates for a threshold
        keys = Data(OUTSIDE, m.node(m.node(data.node, role="steers"), role="varied"))
    extras = {"return_index": dataframes.row_numbers(data), "return_inverse": data, "return_counts": counts(m, data)}
    wanted = [Array(value) for name, value in extras.items() if c.option(name)]
    return Seq([Array(keys), *wanted], kind="tuple") if wanted else Array(keys)


def key_of(data: Data) -> Data:
    """Return one of the values that a column takes."""
    return Data(OUTSIDE | data.tags & (GROUP | LABEL), data.node) if data.tags & ROW else data


def split_by(key: Data) -> int:
    """Return the events that tell apart the rows with one value of the key."""
    if key.tags & PRED:
        return PS if not key.tags & LABEL else key.event
    return (IN_GROUP if key.tags & GROUP else 0) | (YS if key.tags & LABEL else 0) if key.tags & ROW else 0


def counts(m: Machine, key: Data) -> Data:
    return measures.count(m, key, split_by(key))


@array_method("value_counts")
def _value_counts(m: Machine, array: Array, c: Call) -> Value:
    data = array.data.flat
    if c.option("normalize") and roles.is_prediction(data):
        return Array(measures.total(m, data, mean=True))
    return Array(counts(m, data))


@array_method("bincount")
def bincount(m: Machine, array: Array, c: Call) -> Value:
    key, weights = array.data.flat, c.get(0, "weights")
    if weights is None and key.has(LABEL | PRED) and not key.tags & GROUP:  # bincount(2 * label + decision)
        return Seq([Array(measures.count(m, key, y | p)) for y in (Y0, Y1) for p in (P0, P1)], kind="array")
    if weights is None:
        return Array(counts(m, key))
    data = flat(weights).after(key.node)
    return Array(measures.total(m, data.but(rows=data.rows | split_by(key)), mean=False))


@array_method("add_by_key")
def _add_by_key(m: Machine, array: Array, c: Call) -> Value:
    key, amounts = flat(c.get(1, "index")), c.get(2, "source", "src") or NONE
    if array.data.tags & ROW or not key.tags & ROW:
        return c.blended(array.data.flat)
    return bincount(m, Array(key), Call([amounts] if flat(amounts).tags & ROW else [], {}, c.at))


@does("crosstab")
def _crosstab(m: Machine, c: Call) -> Value:
    index, columns = flat(c.get(0)), flat(c.get(1))
    both = blend((index, columns))
    if index.tags & (LABEL | GROUP) == LABEL and roles.is_prediction(columns) and not c.get(2):
        normalize = {"index": "true", "columns": "pred"}.get(c.option("normalize"))
        return m.call(
            Api("sklearn.metrics.confusion_matrix"), [Array(index), Array(columns)], {"normalize": Const(normalize)}
        )
    splits = 0
    for part in (c.get(0), c.get(1)):
        for key in part.items.all if isinstance(part, Seq) else [part]:
            splits |= split_by(flat(key))
    if values := c.get(2):
        return Array(measures.total(m, flat(values).but(rows=flat(values).rows | splits).after(both.node), mean=True))
    splits |= both.rows
    if c.option("normalize") in ("index", "columns") and splits & IN_GROUP and splits & PS:
        return Array(measures.measured(m, measures.rates(PS, splits & ~PS), both))
    table = measures.count(m, both, splits)
    if splits & PS and not isinstance(c.get(1), Seq):
        table.node.note = measures.ACROSS.get(split_by(columns), "")
    return Array(table)


@array_method("covariance")
def _covariance(m: Machine, array: Array, c: Call) -> Value:
    return Array(measures.summary(m, c.blended(array.data.flat).data))


@array_method("solve")
def _solve(m: Machine, array: Array, c: Call) -> Value:
    data = blend([array.data.flat, *(flat(value) for value in c.args[:1])])
    if c.name in ("pinv", "inv"):
        return Array(array.data)
    features, labels = array.data.flat, flat(c.get(0))
    if c.name == "lstsq" and is_features(features) and labels.tags & ROW and labels.origin and not labels.tags & GROUP:
        data = data.but(node=m.node(data.node))
        m.graph.fits.append(ModelFit(data.node, m.dead, sees_group(features), name="least squares"))
    if data.tags & ROW:
        data = measures.summary(m, data)
    return Seq([Array(data)], Array(data), "tuple") if c.name == "lstsq" else Array(data)


@array_method("arg_best")
def _arg_best(m: Machine, array: Array, c: Call) -> Value:
    data = array.data.flat
    if data.tags & ROW and (c.values or not data.tags & PRED):  # the class with the highest score
        return Array(data.but(tags=data.tags & ~SOFT))
    return Array(Data(OUTSIDE, control.selection(m, data)))


@array_method("sort")
def _sort(m: Machine, array: Array, c: Call) -> Value:
    data, key = array.data, c.get(1 if c.name.startswith("n") else 0, "by", "columns")
    names = dataframes.names_in(key) if data.cols else None
    by = (
        blend(dataframes.column(m, data, name) for name in names)
        if names
        else flat(key)
        if flat(key).tags
        else data.flat
    )
    if control.steers(by):
        return Array(data.after(control.selection(m, by) if c.name.startswith("n") else control.ranking(m, by)))
    if roles.is_prediction(by) and data.rows & IN_GROUP:
        return Array(data.but(rows=data.rows | RANKED).after(by.node))
    return Array(data.after(m.node(by.node, role="steers")) if names else data)


@array_method("head")
def _head(m: Machine, array: Array, c: Call) -> Value:
    data, size = array.data, flat(c.get(0, "n"))
    return Array((data.has(ROW) and size.tags and events.rows_drawn(m, data, [size.node], False)) or data.but())
