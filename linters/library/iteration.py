"""Built-in functions that go through the items of something."""

import itertools

from fairjudge.linters.flow import arithmetic, containers, control, measures, ordering, origins
from fairjudge.linters.flow.data import (
    GAP,
    GROUP,
    INDEX,
    LABEL,
    MEASURE,
    OUTSIDE,
    PRED,
    ROW,
    SOFT,
    Data,
)
from fairjudge.linters.flow.lattice import depend, join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    Const,
    Instance,
    Items,
    LibraryObject,
    Map,
    OneOf,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    is_number,
    options,
    unknown,
)
from fairjudge.linters.library import statistics
from fairjudge.linters.library.call import Call, does, methods_of

_UNROLLED = 12


@does("builtins.enumerate")
def _enumerate(m: Machine, c: Call) -> Value:
    known, rest = m.items(c.args[0])
    start = c.option("start", 0, 1)
    place = Array(Data(ROW | INDEX | OUTSIDE)) if isinstance(rest, Array) and rest.data.tags & ROW else unknown()
    pairs = [Seq([Const(number), item], kind="tuple") for number, item in enumerate(known, start)]
    return Seq(pairs, rest and Seq([place, rest], kind="tuple"))


@does("builtins.zip")
def _zip(m: Machine, c: Call) -> Value:
    if len(c.args) == 1 and isinstance(record := c.args[0], Seq) and record.kind == "tuple":  # zip(*records)
        return Seq([Seq((), item) for item in record.items.known])
    sources = [_cells(m, value, c.args) for value in c.args]
    if not sources:
        return Seq()
    longest = min([len(items.known) for items in sources if items.rest is None] or [max(len(i.known) for i in sources)])
    known = [
        Seq([(*items.known, *[items.rest] * longest)[n] for items in sources], kind="tuple") for n in range(longest)
    ]
    rests = [items.rest for items in sources]
    return Seq(known, Seq(rests, kind="tuple") if all(rests) else None)


def _cells(m: Machine, value: Value, others: list[Value]) -> Items:
    """Return the cells of a row.

    A row of a matrix that is zipped with the matrix's header gives one cell for each name.
    """
    cols = value.data.cols if isinstance(value, Array) else None
    if cols and any(isinstance(o, Seq) and [constant(i) for i in o.items.known] == list(cols) for o in others):
        return Items(tuple(m.index(value, Const(name)) for name in cols))
    return m.items(value)


@does("product", "combinations")
def _product(m: Machine, c: Call) -> Value:
    sources = c.args * c.option("repeat", 1) if c.entry.does == "product" else c.args[:1] * 2
    found = [m.items(source) for source in sources[:8]]
    size = 1
    for items in found:
        size *= len(items.known) if items.rest is None else _UNROLLED + 1
    if size <= _UNROLLED:
        return Seq([Seq(row, kind="tuple") for row in itertools.product(*(items.known for items in found))])
    varied = m.node(role="varied")
    return Seq((), Seq([depend(join_all(items.all), varied) for items in found], kind="tuple"))


@does("chain")
def _chain(m: Machine, c: Call) -> Value:
    result = Seq()
    for source in c.args:
        m.method(result, "extend", source)
    return result


@does("runs")
def _runs(m: Machine, c: Call) -> Value:
    item, by = m.element(c.args[0]), c.get(1, "key")
    key = m.call(by, [item]) if by else item
    members = containers.of_group(item, flat(key)) if flat(key).has(ROW | GROUP) else item
    return Seq((), Seq([Array(statistics.key_of(flat(key))), Seq((), members)], kind="tuple"))


@does("builtins.map")
def _map(m: Machine, c: Call) -> Value:
    known, rest = m.items(_zip(m, Call([*c.args[1:], *c.args[1:2]], {}, c.at)))
    results = [m.call(c.args[0], m.items(row).known[:-1]) for row in (*known, *filter(None, [rest]))]
    return Seq(results[: len(known)], results[-1] if rest else None)


@does("builtins.filter")
def _filter(m: Machine, c: Call) -> Value:
    result = Seq()
    for item in m.items(c.args[1]).all:
        test = m.call(c.args[0], [item]) if c.get(0) else item
        if (kept := control.truth(test)) is not False:
            item = item if kept else depend(item, control.selection(m, flat(test), evident=False))
            containers.append(m, result, item)
    return result if m.items(c.args[1]).rest is None else Seq((), m.element(result))


@does("reduce")
def _reduce(m: Machine, c: Call) -> Value:
    result, *others = [*c.args[2:3], *m.items(c.args[1]).all]
    for item in others:
        result = m.call(c.args[0], [result, item])
    return result


@does("builtins.sum")
def _sum(m: Machine, c: Call) -> Value:
    known, rest = m.items(c.args[0])
    if rest is None or (len(c.args) > 1 and isinstance(c.args[1], Seq)):
        result = c.get(1) or Const(0)
        for item in Items(known, rest).all:
            result = m.operate("+", result, item) if constant(result) != 0 else item
        return result
    data = flat(c.args[0])
    if isinstance(c.args[0], Seq) and data.tags & SOFT and not data.rows:  # the scores of several models
        return Array(data)
    if data.tags & ROW and not data.tags & (GROUP | LABEL | PRED) and data.rows:  # sum(1 for ... if ...)
        return Array(measures.count(m, data))
    total = measures.total(m, data, mean=False)
    return Array(total.but(tags=total.tags | OUTSIDE))


@does("builtins.min", "builtins.max")
def _extreme(m: Machine, c: Call) -> Value:
    source = c.args[0] if len(c.args) == 1 else Seq(c.args)
    item = m.element(source)
    if c.get(None, "key") or not isinstance(item, Array | Const):
        return ordering.best(m, source, c.get(None, "key"))
    if len(c.args) > 1 and all(map(is_number, c.args)):
        return (min if c.name.endswith("min") else max)(c.args, key=constant)
    if len(c.args) == 2:
        both = flat(c.args[0]).tags & flat(c.args[1]).tags
        result = data_of(arithmetic.binary(m, "max", c.args[0], c.args[1]))
        return Array(result.but(tags=result.tags | (GAP if both & MEASURE else 0)))
    return m.method(Array(flat(source)), "max")


@does("builtins.sorted")
def sorted_(m: Machine, c: Call) -> Value:
    source = c.args[0]
    item = m.element(source)
    if (
        c.get(None, "key") is None
        and isinstance(item, Array | Const | OneOf)
        and not isinstance(options(item)[0], Instance)
    ):
        return Seq(*m.items(source))
    return Seq((), ordering.best(m, source, c.get(None, "key"), evident=False))


@does("builtins.iter", "builtins.reversed")
def _iter(m: Machine, c: Call) -> Value:
    if not isinstance(c.args[0], Seq | Map):
        return c.args[0]
    known, rest = m.items(c.args[0])
    if c.name.endswith("iter"):
        return Seq(known, rest)
    return Seq(known[::-1]) if rest is None else Seq((), join_all((*known, rest)))


@does("builtins.next")
def _next(m: Machine, c: Call) -> Value:
    source = c.args[0]
    known, rest = m.items(source)
    if name := origins.likeliest(m, Items(known, rest)):
        return name
    if isinstance(source, Seq) and source.items.sure and not (m.loops and source.born < m.loops[-1]):
        m.write(source, "items", Items(known[1:], rest))
        return known[0]
    return join_all([*known, *filter(None, [rest]), *c.args[1:]])


@does("builtins.any", "builtins.all")
def _any(m: Machine, c: Call) -> Value:
    items = m.items(c.args[0])
    answers = [control.truth(item) for item in items.all]
    decisive = c.name.endswith("any")
    if None not in answers and items.rest is None and not any(flat(item).node.parents for item in items.known):
        return Const(decisive if decisive in answers else not decisive)
    data = flat(c.args[0])
    return Array(Data(OUTSIDE) if data.tags & ROW else data.but(tags=data.tags | OUTSIDE))


@methods_of("pool")
def _pool(m: Machine, pool: LibraryObject, c: Call) -> Value:
    if c.name == "submit":
        return LibraryObject("pool", pool.api, c.at, {"value": m.call(c.args[0], c.args[1:], c.kwargs)})
    return _map(m, c) if "map" in c.name else pool.slots.get("value") or NONE


@does("push")
def _push(m: Machine, c: Call) -> Value:
    return m.method(c.args[0], "append", c.args[1])


@does("top")
def _top(m: Machine, c: Call) -> Value:
    first = ordering.best(m, c.args[-1], c.get(None, "key"))
    return first if len(c.args) == 1 else Seq((), first)
