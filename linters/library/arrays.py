"""Methods that work row by row, or change an array's shape."""

from itertools import zip_longest

from fairjudge.linters.catalog import METHODS, OPERATORS
from fairjudge.linters.flow import (
    arithmetic,
    containers,
    dataframes,
    events,
    origins,
    roles,
    specification_uses,
    stacking,
)
from fairjudge.linters.flow.data import (
    ANY,
    CHANCE,
    COLUMN,
    COUNT,
    FEATURE,
    GROUP,
    HOLDS,
    IMAGE,
    IN_GROUP,
    INDEX,
    LOSS,
    MATRIX,
    OUTSIDE,
    P1,
    PAIRWISE,
    PRED,
    RANDOM,
    RANKED,
    ROW,
    SOFT,
    TEST,
    TEXT,
    VECTOR,
    WEIGHT,
    Data,
    blend,
    link,
)
from fairjudge.linters.flow.graph import Note, upstream
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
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
    is_number,
    within,
)
from fairjudge.linters.library.call import ARRAY_METHODS, Call, array_method, does
from fairjudge.linters.library.shapes import concat, delete, insert, select, where, without

_TAKE_LISTS = {"concat", "where", "select", "matrix", "delete", "without", "insert"}


def method(m: Machine, array: Array, c: Call) -> Value:
    name = c.name.removesuffix("_") if c.name not in METHODS else c.name
    if name in OPERATORS:
        other = c.args[:1] or [value for key, value in c.kwargs.items() if key == "other"]
        operands = [array, *other] if OPERATORS[name] != "~" else [array]
        result = m.operate(OPERATORS[name], *operands) if other or len(operands) == 1 else array
        if len(operands) == 2:
            result = specification_uses.method(m, OPERATORS[name], array, operands[1], result)
    else:
        result = ARRAY_METHODS.get(METHODS.get(name, ""), elementwise)(m, array, c)
    if (c.option("inplace") or name != c.name) and isinstance(result, Array):  # pandas' way, and PyTorch's
        m.update(array, result.data)
        return NONE if name == c.name else array
    return result


def function(m: Machine, first: Value, c: Call) -> Value:
    """Return the result of `np.name(first, ...)`."""
    behaviour = METHODS.get(c.name, "")
    if behaviour in _TAKE_LISTS:
        return _FUNCTIONS[behaviour](m, first, c)
    if c.name == "take" and isinstance(first, Seq) and c.values:
        return m.index(first, c.values[0])
    if c.name in OPERATORS and c.args:
        return m.operate(OPERATORS[c.name], first, c.args[0])
    if behaviour == "mean" and isinstance(first, Seq) and isinstance(shares := c.get(None, "weights"), Seq):
        pairs = zip_longest(first.items.known, shares.items.known[: len(first.items.known)])
        first = Seq([item for item, share in pairs if constant(share) != 0], first.items.rest)
    if isinstance(first, Const) and behaviour in ("same", "reshape", "decide", "detach"):
        return first
    return method(m, first if isinstance(first, Array) else Array(data_of(first)), c)


def elementwise(m: Machine, array: Array, c: Call) -> Value:
    data, others = array.data, [flat(value) for value in c.values]
    if data.cols is not None and not any(other.tags & ROW for other in others):
        return Array(data.after(*(other.node for other in others)))
    result = blend([data.flat, *others])
    result.tags &= ~(COLUMN | VECTOR)
    return Array(result.but(event=P1) if roles.is_prediction(result) else result)


@array_method("same")
def _same(m: Machine, array: Array, c: Call) -> Value:
    if c.name in ("one_hot", "to_categorical", "digitize", "bucketize") and array.data.has(ROW | GROUP):
        return Array(array.data.but(event=IN_GROUP))
    if c.name in ("digitize", "bucketize") and (group := _as_group(m, array, c)):
        return group
    if c.name == "align" and c.args:
        return Seq([Array(array.data), c.args[0]], kind="tuple")
    return array if c.name in ("to", "cuda", "requires_grad_") else Array(array.data)


@array_method("reshape")
def _reshape(m: Machine, array: Array, c: Call) -> Value:
    sizes = [constant(size) for value in c.values for size in (value.items.all if isinstance(value, Seq) else [value])]
    if c.name in ("unsqueeze", "expand_dims"):
        return Array(array.data.reshaped(to_column=sizes in ([1], [-1])))
    return Array(array.data.reshaped(to_column=c.name in ("reshape", "view") and sizes == [-1, 1]))


@array_method("convert")
def _convert(m: Machine, array: Array, c: Call) -> Value:
    data, to = array.data, c.get(0, "dtype")
    if c.name == "replace" and isinstance(to, Map) and data.cols is None and data.tags & ROW:
        return containers.look_up(m, to.values, array, list(to.entries))
    wordy = constant(to) in ("category", "str", "string", "object") or getattr(to, "name", "") == "builtins.str"
    return Array(data if wordy or c.name == "replace" else data.but(tags=data.tags & ~TEXT))


@array_method("matrix")
def _matrix(m: Machine, value: Value, c: Call) -> Value:
    if isinstance(value, Seq) and value.items.known and not flat(value).tags & ROW and c.name != "Parameter":
        if all(isinstance(item, Const) and not is_number(item) for item in value.items.known):
            return Seq(*value.items, kind="array")
        if all(map(is_number, value.items.known)) and len(value.items.known) > 1:
            return Array(_small_table(m, value))
    if isinstance(value, Seq) and isinstance(row := m.element(value), Seq) and flat(row).tags & ROW:
        return Array(stacking.side_by_side([data_of(item) for item in row.items.all]).but(tags=ROW | OUTSIDE | MATRIX))
    data = data_of(value)
    if c.name in ("Parameter", "Variable") or c.option("requires_grad"):
        return Array(data.but(models=frozenset({LibraryObject("object", "parameter", m.at, {})})))
    keeps_gradient = c.name != "tensor"
    data = data.reshaped() if isinstance(value, Seq) and value.items.known else data
    return Array(data.as_matrix().but(models=data.models if keeps_gradient else frozenset()))


def _small_table(m: Machine, numbers: Seq) -> Data:
    weights = WEIGHT if roles.are_weights(list(numbers.items.known)) else 0
    return Data(weights, m.node(flat(numbers).node, m.node()))


@array_method("detach")
def _detach(m: Machine, array: Array, c: Call) -> Value:
    data = array.data
    frozen = data.models and all(model.node is model.slots.get("made") for model in data.models)
    if (
        c.name == "numpy" and frozen and data.has(IMAGE | PRED)
    ):  # what a network that is not trained here makes of images
        return Array(Data(ROW | FEATURE | IMAGE | OUTSIDE | MATRIX | data.tags & TEST, data.node, rows=data.rows))
    return Array(array.data.but(models=frozenset(), tags=array.data.tags | MATRIX))


@array_method("decide")
def _decide(m: Machine, array: Array, c: Call) -> Value:
    data = array.data
    whole = not c.values or constant(c.values[0]) == 0
    return Array(data.but(tags=data.tags & ~SOFT) if whole and data.tags & ROW else data)


@array_method("smooth")
def _smooth(m: Machine, array: Array, c: Call) -> Value:
    return Array(array.data.after(*(flat(value).node for value in c.values)))


@array_method("logarithm")
def _logarithm(m: Machine, array: Array, c: Call) -> Value:
    if array.data.cols is not None:
        return Array(array.data)
    data = c.blended(array.data).data
    logit = array.data.node.note == Note.ODDS  # log(p / (1 - p)) is still a score; any other logarithm of one is a loss
    return Array(data.but(tags=data.tags | LOSS, event=0) if data.has(ROW | PRED | SOFT) and not logit else data)


@array_method("wave")
def _wave(m: Machine, array: Array, c: Call) -> Value:
    """Follow a wave function, such as a cosine.

    Waves along random directions are features, though the projection looks like a model that is not yet trained.
    """
    data = array.data.flat
    fit = m.graph.fits[-1] if m.graph.fits else None
    if not (fit and roles.is_prediction(data) and not data.models and not fit.learns):
        return elementwise(m, array, c)
    if fit.node not in upstream([data.node], stop=("model",)):
        return elementwise(m, array, c)
    m.graph.fits.pop()
    fit.node.role = ""
    tags = data.tags & ~(PRED | SOFT | RANDOM) | FEATURE | MATRIX | (HOLDS if fit.sees_group else 0)
    return Array(data.but(tags=tags, event=0))


@array_method("missing")
def _missing(m: Machine, array: Array, c: Call) -> Value:
    return Array(Data(OUTSIDE | array.data.tags & ROW))


@array_method("isin")
def _isin(m: Machine, array: Array, c: Call) -> Value:
    data, other = array.data.flat, flat(c.get(0))
    if other.rows & IN_GROUP and not data.tags & GROUP:  # is the row one of those picked from a group?
        among = Data(ROW | OUTSIDE, link(data.node, other.node), IN_GROUP | CHANCE)
        return Array(events.rows_looked_up(m, data, other) or among)
    if c.name == "between" and (group := _as_group(m, array, c)):
        return group
    return arithmetic.binary(m, "in" if c.name != "between" else ">=", array, c.get(0) or NONE)


@array_method("order")
def _order(m: Machine, array: Array, c: Call) -> Value:
    data = array.data.flat
    if not data.tags & ROW:
        return ARRAY_METHODS["arg_best"](m, array, c)
    if data.has(INDEX | PRED):  # the order of an order is a rank
        return _rank(m, array, c)
    return Array(dataframes.row_numbers(data).but(tags=ROW | INDEX | OUTSIDE | data.tags & PRED))


@array_method("product")
def _product(m: Machine, array: Array, c: Call) -> Value:
    return Array(arithmetic.product(m, array.data, data_of(c.get(0))))


@does("einsum")
def _einsum(m: Machine, c: Call) -> Value:
    result = data_of(c.args[1])
    for operand in c.args[2:]:
        result = arithmetic.product(m, result, data_of(operand))
    return Array(result)


@does("pairwise")
def _pairwise(m: Machine, c: Call) -> Value:
    data = c.blended().data
    return Array(data.but(tags=data.tags | PAIRWISE, rows=flat(c.get(0)).rows))


@array_method("outer")
def _outer(m: Machine, array: Array, c: Call) -> Value:
    a, b = array.data.flat, flat(c.get(0))
    result = blend((a, b))
    counted = a.tags & b.tags & COUNT
    if (a.tags | b.tags) & FEATURE:  # a part of the features, however its direction was scaled
        result.tags &= ~WEIGHT
    return Array(result.but(tags=result.tags | (a.tags | b.tags) & FEATURE | counted))


@array_method("blank")
def _blank_like(m: Machine, array: Array, c: Call) -> Value:
    return Array(flat(c.get(0, "fill_value")) if c.name in ("full_like", "new_tensor") else Data())


@array_method("fill")
def _fill(m: Machine, array: Array, c: Call) -> Value:
    m.update(array, flat(c.get(0)))
    return array


@does("blank")
def _blank(m: Machine, c: Call) -> Value:
    if c.option("requires_grad"):
        return _matrix(m, Array(Data(OUTSIDE)), c)
    one_for_each_row = len(c.args) == 1 and isinstance(c.args[0], Array) and c.args[0].data.has(COUNT)
    return Array(Data(OUTSIDE | (VECTOR if one_for_each_row and not c.name.endswith("eye") else 0)))


@does("full")
def _full(m: Machine, c: Call) -> Value:
    return Array(flat(c.get(1, "fill_value")))


@does("grid")
def _grid(m: Machine, c: Call) -> Value:
    whole = c.name.endswith("arange") and not any(isinstance(constant(value), float) for value in c.args)
    if whole and len(c.args) < 3:
        return row_range(c)
    return Array(Data(OUTSIDE, m.node(*(flat(value).node for value in c.args), role="varied")))


@does("row_range")
def _row_range(m: Machine, c: Call) -> Value:
    return row_range(c)


def row_range(c: Call) -> Value:
    """Return an item of `range(...)`. Those of `range(len(table))` number the table's rows."""
    size = blend(map(flat, c.args))
    counts = [flat(value) for value in c.args if flat(value).tags & COUNT]
    if not counts:
        return Array(Data(OUTSIDE | size.tags & ANY))
    return Array(Data(ROW | INDEX | OUTSIDE, size.node, rows=counts[-1].event))


@array_method("rank")
def _rank(m: Machine, array: Array, c: Call) -> Value:
    data = array.data
    ranks = c.name != "cumsum" and data.cols is None and data.tags & PRED
    return Array(data.but(event=RANKED, tags=data.tags & ~(SOFT | INDEX)) if ranks else data)


@does("bins")
def _bins(m: Machine, c: Call) -> Value:
    numbers = Array(flat(c.get(0)))
    return _as_group(m, numbers, c) or numbers


def _as_group(m: Machine, numbers: Array, c: Call) -> Value | None:
    """Return the group, if cutting these numbers at the call's edges makes it."""
    edges = [constant(item) for value in c.values for item in within(value)]
    group = origins.binned(m, numbers.data.flat, numbers.data.flat, edges)
    return Array(group) if group else None


@array_method("predict")
def _predict(m: Machine, array: Array, c: Call) -> Value:
    """Follow a prediction of a model that came from code that was not followed."""
    features = flat(c.get(0))
    node = m.node(array.data.flat.node, features.node, role="model")
    m.deliver("prediction", node)
    return Array(Data(ROW | PRED | OUTSIDE | (0 if c.name == "predict" else SOFT), node, P1, features.rows))


_FUNCTIONS = {
    "concat": concat,
    "where": where,
    "select": select,
    "matrix": _matrix,
    "delete": delete,
    "without": without,
    "insert": insert,
}
