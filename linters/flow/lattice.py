"""Join abstract values: build those that stand for either of two, and those that depend on a choice."""

from __future__ import annotations

from typing import Any

from fairjudge.linters.flow.data import link, merge
from fairjudge.linters.flow.graph import LITERAL, Node, Unseen
from fairjudge.linters.flow.ir import NOWHERE
from fairjudge.linters.flow.values import (
    NONE,
    PERHAPS,
    Array,
    Const,
    Items,
    Map,
    OneOf,
    Seq,
    Value,
    constant,
    data_of,
    options,
    unknown,
)

MAX_OPTIONS = 16  # besides strings and other constants, which cost little
MAX_CONSTANTS = 64


def depend(value: Value, node: Node, tags: int = 0) -> Value:
    """Return the same value, known to depend on `node` too."""
    if node is LITERAL and not tags:
        return value
    if isinstance(value, Array):
        return Array(value.data.after(node))
    if isinstance(value, Const) and not tags:
        return Const(value.value, link(value.node, node))
    if isinstance(value, OneOf):
        return OneOf(value.options, link(value.node, node), value.tags | tags)
    return OneOf((value,), node, tags)


def join(a: Value | None, b: Value | None, depth: int = 0) -> Value:
    """Return a value that stands for either."""
    if a is None or b is None or a is b:
        return a or b or NONE
    if isinstance(a, Const) and isinstance(b, Const) and a.value == b.value:
        return a if a.node is b.node else Const(a.value, link(a.node, b.node))
    if _numeric(a) and _numeric(b):
        return Array(merge(data_of(a), data_of(b)))
    if depth < 4 and isinstance(a, Seq) and isinstance(b, Seq) and a.kind == b.kind:
        return Seq(*join_items(a.items, b.items, depth + 1), kind=a.kind)
    if depth < 4 and isinstance(a, Map) and isinstance(b, Map):
        return Map({key: join(a.slots.get(key), b.slots.get(key), depth + 1) for key in a.slots | b.slots})
    kept = list(options(a))
    for new in options(b):
        alike = next((i for i, old in enumerate(kept) if old is new or (depth < 4 and _alike(old, new))), None)
        if alike is None:
            kept.append(new)
        else:
            kept[alike] = join(kept[alike], new, depth + 1)
    choices = [side for side in (a, b) if isinstance(side, OneOf)]
    tags = choices[0].tags | choices[-1].tags if choices else 0
    return _capped(kept, link(*(side.node for side in choices)), tags)


def _capped(options: list[Value], node: Node, tags: int) -> OneOf:
    """Return a choice among the latest options. Whatever is made from it is in doubt if some had to be left out."""
    if len(options) > MAX_OPTIONS:
        limit = MAX_CONSTANTS if sum(not isinstance(option, Const) for option in options) < MAX_OPTIONS else MAX_OPTIONS
        if dropped := options[:-limit]:
            first = dropped[0]
            at = getattr(getattr(first, "code", first), "at", NOWHERE)
            why = f"a value may be any of more than {limit} objs, and only so many were followed"
            left_out = Unseen(tuple(data_of(option).node for option in dropped), at, why, "try fewer in one run")
            return OneOf(tuple(options[-limit:]), link(node, left_out), tags)
    return OneOf(tuple(options), node, tags)


def _numeric(value: Value) -> bool:
    return isinstance(value, Array) or (isinstance(value, Const) and type(value.value) in (int, float))


def _alike(a: Value, b: Value) -> bool:
    if isinstance(a, Const) and isinstance(b, Const) and a.value == b.value:
        return True
    if isinstance(a, Seq) and isinstance(b, Seq):
        return a.kind == b.kind
    return (_numeric(a) and _numeric(b)) or (isinstance(a, Map) and isinstance(b, Map))


def join_all(values: Any, depth: int = 0) -> Value:
    result = None
    for value in values:
        result = join(result, value, depth)
    return result or unknown()


def join_items(a: Items, b: Items, depth: int = 0) -> Items:
    shared = min(len(a.known), len(b.known))
    known = tuple(join(x, y, depth) for x, y in zip(a.known, b.known, strict=False))
    extra = [*a.all[shared:], *b.all[shared:]]
    if all(isinstance(constant(item), str) for item in extra) and a.rest is b.rest is None:
        return Items((*known, *(Const(constant(name), PERHAPS) for name in extra)))
    return Items(known, join_all(extra, depth))
