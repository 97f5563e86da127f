"""Splitting, drawing and repeating rows, and random numbers."""

import re

from fairjudge.linters.catalog import LIBRARIES
from fairjudge.linters.flow import dataframes, events, origins
from fairjudge.linters.flow.data import (
    ANY,
    COUNT,
    GROUP,
    IN_GROUP,
    INDEX,
    LABEL,
    MATRIX,
    OUTSIDE,
    PRED,
    RANDOM,
    ROW,
    SIMULATED,
    WEIGHT,
    Y1,
    YS,
    Data,
)
from fairjudge.linters.flow.graph import LITERAL, Node, Note
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.lattice import depend
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Const,
    Instance,
    LibraryObject,
    Map,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    is_number,
    unknown,
)
from fairjudge.linters.library.call import Call, array_method, does, methods_of


def _row_numbers() -> Data:
    return Data(ROW | INDEX | OUTSIDE)


@does("split")
def _split(m: Machine, c: Call) -> Value:
    m.practise("holdout")
    m.handle("used to stratify a split", flat(c.get(None, "stratify")))
    return Seq(
        [Array(origins.part_of_split(m, v.data)) if isinstance(v, Array) else v for v in c.args for _ in range(2)]
    )


@does("simulate")
def _simulate(m: Machine, c: Call) -> Value:
    features = origins.simulated(m)
    labels = Data(ROW | LABEL, features.node, Y1)
    return Seq([Array(features.but(tags=features.tags | MATRIX)), Array(labels)], kind="tuple")


@methods_of("splitter")
def _splitter(m: Machine, splitter: LibraryObject, c: Call) -> Value:
    if c.name != "split":
        return unknown()
    m.practise("cross_validation")
    return Seq((), Seq([Array(_row_numbers()), Array(_row_numbers())], kind="tuple"))


@does("random_split")
def _random_split(m: Machine, c: Call) -> Value:
    m.practise("holdout")
    return Seq((), c.get(0))


@does("shuffled")
def _shuffled(m: Machine, c: Call) -> Value:
    return c.args[0] if len(c.args) == 1 else Seq(c.args)


@does("permutation")
def _permutation(m: Machine, c: Call) -> Value:
    source = flat(c.get(0))
    if source.tags & ROW:
        return Array(data_of(c.get(0)))
    return Array(_row_numbers().but(node=source.node, rows=source.event))


def drawn(m: Machine, rows: Data, *sizes: Node, evident: bool = True) -> Data:
    return events.rows_drawn(m, rows, sizes, evident) or rows.after(*sizes)


def by_weight(m: Machine, weights: Data, at: Pos | None) -> Node:
    return events.drawn_by_chances(m, weights, at) or weights.node


@does("draw")
def _resample(m: Machine, c: Call) -> Value:
    size = flat(c.get(None, "n_samples")).node
    weights = c.get(None, "sample_weight")
    chance = by_weight(m, flat(weights), c.span(weights))
    parts = [Array(drawn(m, data_of(value), size).after(chance)) for value in c.args]
    return parts[0] if len(parts) == 1 else Seq(parts)


@array_method("sample")
def _sample(m: Machine, array: Array, c: Call) -> Value:
    data = array.data
    if weights := c.get(3, "weights"):
        chances = dataframes.column(m, data, weights.value) if isinstance(weights, Const) else flat(weights)
        return Array(data.after(by_weight(m, chances, None if isinstance(weights, Const) else c.span(weights))))
    share = c.get(1, "frac", "fraction")
    if isinstance(share, Const) and share.value <= 1 and not c.option("replace"):
        # The same share of each group is a stratified split. A share of one cell, picked by a mask, is not.
        one_cell = data.rows & ~IN_GROUP and data.rows & YS != YS and share.value < 1
        return Array(drawn(m, data, evident=False) if one_cell else data.but())
    return Array(drawn(m, data, *(flat(value).node for value in (c.get(0, "n"), share))))


@array_method("repeat")
def _repeat(m: Machine, array: Array, c: Call) -> Value:
    data, times = array.data, flat(c.get(0, "repeats", "reps"))
    if times.has(ROW | GROUP):
        whole = data if data.tags & ROW else _row_numbers()
        return Array(whole.after(by_weight(m, times, c.span(c.get(0, "repeats")))))
    return Array(drawn(m, data, times.node) if data.tags & ROW else data)


@does("weighted_draw")
def _weighted_draw(m: Machine, c: Call) -> Value:
    weights = c.get(0, "input")
    return Array(_row_numbers().but(node=by_weight(m, flat(weights), c.span(weights))))


@does("normal")
def _normal(m: Machine, c: Call) -> Value:
    """Follow a draw from the normal distribution. `torch.randn` makes up rows, or a parameter's first values."""
    c.name = "randn"
    if not c.option("requires_grad") and _makes_up_rows(m, c) and not isinstance(m.frame.first, Instance):
        return Array(origins.simulated(m))
    return m.call(Api("torch.zeros"), c.args, c.kwargs)


@methods_of("random")
def _generator(m: Machine, generator: LibraryObject, c: Call) -> Value:
    return random(m, c)


@does("random")
def random(m: Machine, c: Call) -> Value:
    source, c.name = c.get(0, "a", "population"), c.name.rpartition(".")[2]
    if c.name in ("seed", "shuffle"):
        return NONE
    if c.name == "permutation":
        return _permutation(m, c)
    if _makes_up_rows(m, c):
        return Array(origins.simulated(m).after(*(flat(value).node for value in c.values)))
    if c.name in ("choice", "choices", "sample") and source:
        pool = data_of(source)
        if not pool.tags & (ROW | COUNT) and not c.get(3 if c.name == "choice" else 1, "p", "weights"):
            return m.element(source) if isinstance(source, Seq) and len(c.values) == 1 else Array(_noise(c))
        if not pool.tags & ROW:
            pool = _row_numbers().but(node=pool.node, rows=pool.event) if pool.tags else _noise(c)
        weights = c.get(None, "p", "weights") or c.get(3 if c.name == "choice" else 1 if c.name == "choices" else 9)
        size = flat(c.get(1, "size", "k")).node
        return Array(drawn(m, pool, size).after(by_weight(m, flat(weights), c.span(weights))))
    bound = next((flat(value) for value in c.args[:2] if flat(value).tags & COUNT), None)
    if c.name in ("randint", "integers") and bound:
        return Array(drawn(m, _row_numbers().but(node=bound.node, rows=bound.event)))
    return Array(_noise(c))


def _makes_up_rows(m: Machine, c: Call) -> bool:
    """Return whether a draw is a column of a simulated table. Beside real data, only a long one is."""
    place = LIBRARIES["size_of_a_draw"].get(c.name)
    size = c.get(place, "size", "k")
    if c.name in ("choice", "choices") and not isinstance(c.get(0, "a", "population"), Seq | Const):
        return False
    if any(flat(value).has(ROW | SIMULATED) for value in c.values):
        return True
    if size is None or any(flat(value).tags & (ROW | PRED) for value in c.values):
        return False
    rows = m.items(size).all[0] if isinstance(size, Seq) and size.items.all else size
    has_data = any(entry == m.entry for entry, _ in m.graph.files_read)
    if is_number(rows):
        return bool(constant(rows) >= (1000 if has_data else 20))
    return not has_data and not flat(rows).tags & (COUNT | ANY) and not m.graph.fits and flat(rows).node is not LITERAL


def _noise(c: Call) -> Data:
    parts = [flat(value) for value in c.values]
    data = c.blended(Data(RANDOM)).data
    sized = any(part.tags & COUNT for part in parts)
    if sized and not data.tags & ROW:
        return Data(ROW | RANDOM | OUTSIDE)
    return data.but(event=next((part.event for part in parts if part.tags & PRED), 0))


@methods_of("sampler")
def _sampler(m: Machine, sampler: LibraryObject, c: Call) -> Value | None:
    if c.name not in ("fit_resample", "fit_sample"):
        return None
    features, strata = c.get(0, "X") or NONE, c.get(1, "y") or NONE
    if function := sampler.slots.get("func"):
        return m.call(function, [features, strata])
    by, rows = flat(strata), data_of(features)
    node = events.balanced(m, rows, by, sampler.node, c.span(strata)) or sampler.node
    m.write(sampler, "sample_indices_", Array(_row_numbers().but(node=node)))
    labels = by.but(tags=by.tags & ~GROUP, event=Y1) if by.has(GROUP | LABEL) else by  # the label is decoded from it
    labels = labels.after(node)
    if not re.search(LIBRARIES["undersamplers"], sampler.api):
        m.graph.enlarged_from[labels] = by
    return Seq([Array(rows.after(node)), Array(labels)], kind="tuple")


@does("balanced")
def _balanced(m: Machine, c: Call) -> Value:
    key = flat(c.get(None, "y") or c.args[-1])
    tags = WEIGHT | OUTSIDE | key.tags & (GROUP | LABEL | (0 if c.entry.table else ROW))
    weights = Data(tags, m.node(key.node))
    if tags & GROUP:
        m.graph.weights.append(Node((weights.node,), c.at, note=Note.PER_ROW if tags & ROW else ""))
    return Array(weights)


@does("parameter_grid")
def parameter_grid(m: Machine, c: Call) -> Value:
    grid = c.get(0, "param_grid")
    grid = m.element(grid) if isinstance(grid, Seq) else grid
    if not isinstance(grid, Map):
        return Seq((), unknown())
    return Seq(
        (), Map({name: depend(m.element(values), m.node(role="varied")) for name, values in grid.entries.items()})
    )
