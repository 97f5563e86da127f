"""Follow code that picks the best of several items by a figure."""

from fairjudge.linters.flow import classes, control
from fairjudge.linters.flow.data import (
    IN_GROUP,
    PRED,
    RANKED,
    ROW,
)
from fairjudge.linters.flow.lattice import depend, join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    Array,
    OneOf,
    Seq,
    Value,
    constant,
    flat,
    is_number,
    options,
    within,
)


def best(m: Machine, source: Value, key: Value | None, evident: bool = True) -> Value:
    """Return the item that `min`, `max` or `sorted` puts first."""
    items = m.items(source).all
    item, at = join_all(items), m.at
    if key is None and classes.defines(options(item)[0], "__lt__"):
        figures = [m.method(item, "__lt__", options(item)[0])]
    elif key is None or constant(key, 0) is None:
        figures = [_leading(option) for option in items if isinstance(option, Seq | OneOf)]
    else:
        figures = [m.call(key, [option]) for option in (items if len(items) < 4 else [item])]
    m.at = at
    if not figures:
        return item
    by = flat(Seq([leaf for figure in figures for leaf in within(figure) if isinstance(leaf, Array)], kind="tuple"))
    if by.has(ROW | PRED) and by.rows & IN_GROUP and isinstance(item, Array):  # a group's rows, by their scores
        return Array(item.data.but(rows=item.data.rows | by.rows | RANKED).after(by.node))
    return depend(item, control.selection(m, by) if evident else control.ranking(m, by))


def _leading(value: Value) -> Value:
    """Return the figures that come first in a tuple, and so decide its order."""
    if isinstance(value, OneOf):
        return join_all(map(_leading, value.options))
    if not isinstance(value, Seq) or not value.items.known:
        return value
    first, *others = value.items.known
    return Seq([first, *others[:1]]) if is_number(first) or not flat(first).tags else first
