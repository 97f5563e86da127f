"""Operators on plain Python values. Constants are folded; data goes on to `arithmetic.py`."""

import operator as op
import posixpath
import re
from collections.abc import Callable, Sequence
from typing import Any

from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow import arithmetic, classes, comparisons, containers, control, dataframes
from fairjudge.linters.flow.data import COUNT, OTHER, OUTSIDE, ROW, Data, blend, link, negated
from fairjudge.linters.flow.graph import Note
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.lattice import join, join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.schema import same_name
from fairjudge.linters.flow.values import (
    ANY_VALUE,
    Api,
    Array,
    Const,
    Counter,
    Instance,
    Items,
    LibraryMethod,
    Map,
    OneOf,
    PartialString,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    is_number,
    options,
    unknown,
)

_FOLDED: dict[str, Callable[..., Any]] = {
    "+": op.add, "-": op.sub, "*": op.mul, "/": op.truediv, "//": op.floordiv, "%": op.mod, "**": op.pow,
    "&": op.and_, "|": op.or_, "^": op.xor, "<": op.lt, "<=": op.le, ">": op.gt, ">=": op.ge,
    "==": same_name, "!=": lambda a, b: not same_name(a, b), "in": lambda a, b: a in b,
    "not in": lambda a, b: a not in b, "neg": op.neg, "pos": op.pos, "~": op.invert,
}  # fmt: skip
_SPECIAL = {
    "+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "@": "__matmul__", "|": "__or__",
    "&": "__and__", ">>": "__rshift__", "<": "__lt__", ">": "__gt__",
}  # fmt: skip
_LONGEST = 2000
_PLACEHOLDER = re.compile(r"%[-+ #0-9.]*[sdfgre]|\{[^{}]*\}")


def operate(m: Machine, operator: str, operands: Sequence[Value], spans: tuple[Pos, Pos] | None = None) -> Value:
    left, right = operands[0], operands[-1]
    if operator in ("is", "is not"):
        return _identity(operator == "is", left, right)
    if operator == "not" and (decided := control.truth(left)) is not None:
        return Const(not decided)
    if isinstance(left, Const) and isinstance(right, Const):
        return _fold(operator, [left, right][: len(operands)])
    if isinstance(left, Instance) and classes.defines(left, special := _SPECIAL.get(operator, "")):
        return m.method(left, special, right)
    if operator in comparisons.ORDERINGS and (settled := _within_limits(operator, left, right)):
        return settled
    if isinstance(left, Seq) and left.kind == "mask" and operator == "~":
        return Seq([operate(m, "not", [item]) for item in left.items.known], kind="mask")
    if isinstance(left, Seq) and left.kind == "selector" and operator == "~":  # of polars: all the other columns
        return operate(m, "-", [Seq(map(Const, m.table.cols or ()), kind="selector"), left])
    if isinstance(left, Seq) and left.kind == "index" and operator in ("==", "!=") and isinstance(right, Const):
        return Seq([operate(m, operator, [item, right]) for item in left.items.known], kind="mask")
    if len(operands) == 1:
        return Array(arithmetic.unary(operator, data_of(left) if operator != "not" else flat(left)))
    for place, side in enumerate(operands):
        if isinstance(side, OneOf) and not side.tags and not any(isinstance(o, Array) for o in side.options):
            return m.each(side, lambda o, at=place: operate(m, operator, [left, o] if at else [o, right], spans))  # type: ignore[misc]
    if (plain := _containers(m, operator, left, right)) is not None:
        return plain
    return arithmetic.binary(m, operator, left, right, spans)


def _within_limits(operator: str, left: Value, right: Value) -> Const | None:
    """Return the constant result of a test such as `epoch >= warm_up`, where the answer is the same in every
    pass of the loop.
    """
    a, b = (v.limits if isinstance(v, Counter) else [constant(v)] if is_number(v) else [] for v in (left, right))
    answers = {_FOLDED[operator](x, y) for x in a for y in b}
    return Const(answers.pop()) if len(answers) == 1 else None


def _identity(same: bool, left: Value, right: Value) -> Value:
    if isinstance(right, Const):
        answers = {_is(option, right.value) for option in options(left)}
        if len(answers) == 1 and None not in answers:
            return Const(answers.pop() == same)
    elif left is right or (isinstance(left, Const) and left.value is None):
        return Const((left is right) == same)
    elif isinstance(left, Const) is False and type(left) is type(right) and isinstance(left, Instance):
        return Const(not same)
    return Array(Data(OUTSIDE | left.tags, left.node)) if isinstance(left, OneOf) else unknown()


def _is(value: Value, other: object) -> bool | None:
    if isinstance(value, Const):
        return value.value is other or (isinstance(other, str) and value.value == other)
    if isinstance(value, Array):  # what is wholly unknown may be None
        return None if value.data.tags == OUTSIDE or other is not None else False
    return None if isinstance(value, LibraryMethod) else False


def _fold(operator: str, operands: list[Const]) -> Value:
    values, node = [operand.value for operand in operands], link(*(operand.node for operand in operands))
    if OTHER in values:
        return unknown()
    if isinstance(values[0], str) and operator in ("/", "%"):
        if operator == "%":
            return formatted(values[0], operands[1:])
        return Const(posixpath.join(values[0], str(values[1])), node)
    sized = any(isinstance(value, str | bytes) for value in values)
    try:
        if operator in ("**", "*") and any(isinstance(v, int) and abs(v) > (200 if sized else 10**9) for v in values):
            return unknown(node)
        if operator == "**" and abs(values[1]) > 64:
            return unknown(node)
        result = _FOLDED[operator](*values)
    except (KeyError, TypeError, ArithmeticError, ValueError):
        return unknown(node)
    return unknown(node) if isinstance(result, str) and len(result) > _LONGEST else Const(result, node)


def _containers(m: Machine, operator: str, left: Value, right: Value) -> Value | None:
    if operator in ("in", "not in") and not (isinstance(left, Array) and left.data.tags & ROW):
        found = _contains(m, right, left)
        if found is None:
            return Array(blend([flat(left), Data(OUTSIDE)]).but(tags=OUTSIDE))
        return Const(found == (operator == "in"))
    wordy = [isinstance(side, PartialString) or isinstance(constant(side), str) for side in (left, right)]
    if operator in ("+", "/") and any(wordy):
        joined = text([left, Const("/"), right] if operator == "/" else [left, right])
        return (
            Array(joined.data.but(node=m.node(joined.data.node, note=Note.JOINED)))
            if isinstance(joined, Array)
            else joined
        )
    if operator == "%" and isinstance(constant(left), str):
        return formatted(constant(left), right.items.all if isinstance(right, Seq) else [right])
    if isinstance(left, Map) and isinstance(right, Map) and operator == "|":
        return Map(left.slots | right.slots)
    if isinstance(left, Seq) and isinstance(right, Seq):
        if operator == "-":
            dataframes.note_misspelt(m, *([constant(item) for item in side.items.known] for side in (left, right)))
        cells = left.items.known, right.items.known
        if left.kind == right.kind == "array" and len(cells[0]) == len(cells[1]) and flat(left).tags & COUNT:
            return Seq([operate(m, operator, pair) for pair in zip(*cells, strict=True)], kind="array")
        return _sequences(operator, left, right)
    if operator == "*" and (isinstance(left, Seq) or isinstance(right, Seq)):
        items, times = (left, right) if isinstance(left, Seq) else (right, left)
        assert isinstance(items, Seq)
        if not flat(times).tags & ROW and items.items.all:
            return containers.repeated(m, items, times)
    if operator == "+" and isinstance(left, Seq) != isinstance(right, Seq) and not flat(join(left, right)).tags & ROW:
        listed = left if isinstance(left, Seq) else right
        assert isinstance(listed, Seq)
        if all(isinstance(constant(item), str) for item in listed.items.known):
            return Seq(listed.items.known, join(listed.items.rest, right if listed is left else left))
    if operator in ("==", "!=") and (isinstance(left, Api) or isinstance(right, Api)):
        name = constant(left) or constant(right)
        builtin = next(side.name for side in (left, right) if isinstance(side, Api)).removeprefix("builtins.")
        return Const((name == builtin) == (operator == "==")) if name in WORDS["dtypes"] else unknown()
    return None


def _sequences(operator: str, left: Seq, right: Seq) -> Value | None:
    a, b = left.items, right.items
    if operator in ("+", "|"):
        known = (*a.known, *b.known)
        rest = [*known[400:], *Items((), a.rest).all, *Items((), b.rest).all]
        return Seq(known[:400], join_all(rest) if rest else None, left.kind)
    if operator in ("-", "&") and left.kind == "set" and (mine := flat(left)).tags & (other := flat(right)).tags & ROW:
        rows = mine.rows | (other.rows if operator == "&" else negated(other.rows & ~mine.rows))
        return Seq((), Array(mine.but(rows=rows).after(other.node)), "set")
    if operator in ("-", "&") and all(isinstance(item, Const) for item in (*a.known, *b.known)):
        inside = operator == "&"
        kept = [x for x in a.known if any(same_name(constant(x), constant(y)) for y in b.known) == inside]
        return Seq(kept, a.rest, left.kind)
    if operator in arithmetic.COMPARISONS:
        return Array(blend([flat(left), flat(right), Data(OUTSIDE)]))
    return None


def _contains(m: Machine, container: Value, item: Value) -> bool | None:
    if not isinstance(item, Const) or item.value == OTHER:
        return None
    if isinstance(container, Map):
        return item.value in container.entries or (None if ANY_VALUE in container.slots else False)
    if not isinstance(container, Seq | Array):
        return None
    members = m.items(container)
    if item.value in m.schema.protected and isinstance(container, Seq) and container.kind != "index":
        dataframes.note_misspelt(m, [item.value], [constant(member) for member in members.known])
    if any(isinstance(member, Const) and same_name(member.value, item.value) for member in members.known):
        return True if item.value in map(constant, members.sure) or len(members.sure) == len(members.known) else None
    closed = members.rest is None and all(constant(member, OTHER) != OTHER for member in members.known)
    return False if closed else None


def text(parts: Sequence[Value]) -> Value:
    if all(isinstance(part, Const) and part.value != OTHER for part in parts):
        joined = "".join(str(constant(part))[:_LONGEST] for part in parts)
        return Const(joined[:_LONGEST], link(*(flat(part).node for part in parts)))
    pieces = tuple(piece for part in parts for piece in (part.parts if isinstance(part, PartialString) else (part,)))[
        -60:
    ]
    data = flat(PartialString(pieces))
    if data.tags & ROW and not any("," in str(constant(piece, "")) for piece in pieces):
        return Array(data.but(tags=data.tags & ~COUNT, held=PartialString(pieces)))  # a key or a path for each row
    return PartialString(pieces)


def formatted(template: str, values: Sequence[Value]) -> Value:
    words, parts = _PLACEHOLDER.split(template), list[Value]()
    for place, word in enumerate(words):
        parts += [Const(word), *(values[place : place + 1] if place + 1 < len(words) else values[place:])]
    return text(parts)


def pattern(value: Value | None) -> str:
    """Return a string or a path, with * for each part that is not known."""
    if isinstance(value, Const):
        return str(value.value)
    if isinstance(value, OneOf):
        return pattern(value.options[0])
    if isinstance(value, Array) and isinstance(value.data.held, PartialString):
        return pattern(value.data.held)
    return "".join(map(pattern, value.parts)) if isinstance(value, PartialString) else "*"
