"""Figures that a script prints or saves, and whether they come from any data."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow import specification_uses
from fairjudge.linters.flow.data import COUNT, IN_GROUP, MEASURE, OUTSIDE, P0, P1, PRED, PS, RANDOM, ROW, Data
from fairjudge.linters.flow.graph import InventedFigure, Note, upstream
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import is_prediction
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    Const,
    LibraryObject,
    Map,
    OneOf,
    PartialString,
    Seq,
    Value,
    children,
    constant,
    flat,
    within,
)
from fairjudge.linters.library.call import Call, does, methods_of

# A metric's name, then at most a few more words, then the place of the figure.
_LABEL = re.compile(rf"(?<![a-z]){WORDS['metric']}(?![a-z])[a-z1 _()/-]{{0,28}}[:=]?\s*$")
_IN_TEXT = re.compile(r"([^\n,;|:=]{1,80}[:=]\s*)([-+]?\d+\.\d+)")
_NOT_A_RESULT = re.compile(WORDS["not_a_result"])


@does("print", "builtins.print")
def _print(m: Machine, c: Call) -> Value:
    if c.kwargs.get("file") or c.name == "logging.warning":  # the file may be a stream, which keeps nothing
        specification_uses.reported(m, c.args, complains=c.name == "logging.warning")
    if file := c.kwargs.get("file"):
        m.method(file, "write", PartialString(tuple(c.args)))
    else:
        report(m, c.args)
    return NONE


@methods_of("logger")
def _logger(m: Machine, logger: LibraryObject, c: Call) -> Value:
    template = c.option("msg", place=0)
    specification_uses.reported(m, c.args, complains=c.name in ("warning", "warn", "error", "critical"))
    if isinstance(template, str) and len(c.args) > 1:
        report(m, [m.operate("%", c.args[0], Seq(c.args[1:], kind="tuple"))])
    else:
        report(m, c.args)
    return NONE


def report(m: Machine, values: Sequence[Value], action: str = "printed") -> None:
    if m.dead:
        return
    specification_uses.reported(m, values)
    show(m, values, action)
    context = " ".join(str(constant(value, "")) for value in values).lower()
    figures = list(_labelled(PartialString(tuple(values)), "", 0))
    for (_, part), (_, whole) in pairwise(figures):
        _rate_in_counts(m, flat(part), flat(whole))
    for label, value in figures:
        random = _invented(value)
        named = random is not None and _LABEL.search(label.lower()[-120:])
        if named and not _NOT_A_RESULT.search(f"{label.lower()} {'' if random else context}"):
            m.graph.invented.append(InventedFigure(label.strip(" :=\n")[-60:], m.at, bool(random)))


def evaluated(m: Machine, values: Sequence[Value]) -> None:
    """Record as reported the predictions that go to a library function which no table lists.

    Predictions among them are there to be evaluated.
    """
    given = [item for value in values for item in (children(value) if isinstance(value, Map | Seq) else [value])]
    show(m, [item for item in given if isinstance(item, Array) and is_prediction(item.data.flat)], "")


def show(m: Machine, values: Sequence[Value], action: str) -> None:
    """Record that values are shown to the user. Predictions among them, or a figure of some, report their model."""
    for item in (item for value in values for item in within(value)) if not m.dead else ():
        if isinstance(item, Array):
            data = item.data.flat
            if data.tags & PRED:
                m.report(data)
            elif not data.tags & MEASURE:
                m.handle(action, item.data)


def _rate_in_counts(m: Machine, part: Data, whole: Data) -> None:
    """Record the rate that two printed counts show.

    A count of decisions in a group, and then the number of rows that it is out of, show a rate.
    """
    counts = part.tags & whole.tags & COUNT
    if counts and whole.event & (IN_GROUP | PS) == IN_GROUP and part.event ^ whole.event in (P0, P1):
        specification_uses.reported(m, [m.operate("/", Array(part), Array(whole))])


def _invented(value: Value) -> bool | None:
    """Return true for noise, False for a literal that looks like a result, and None for anything else."""
    if isinstance(value, Array):
        tags = value.data.flat.tags
        return True if tags & RANDOM and not tags & OUTSIDE else None
    number = constant(value)
    if not isinstance(value, Const) or not isinstance(number, float) or not abs(number) <= 100:
        return None
    # Goals and starting values are round. One of several settings that a loop tries is no result either.
    round_ = abs(number * 20 - round(number * 20)) < 1e-9 or (abs(number) < 0.04 and round(number, 2) == number)
    return None if round_ or any(node.role or node.note == Note.FROM_FILE for node in upstream([value.node])) else False


def _labelled(value: Value, label: str, depth: int) -> Iterator[tuple[str, Value]]:
    """Yield each figure in a value, with the words that stand before it."""
    if depth > 6:
        return
    if isinstance(value, PartialString):
        for part in value.parts:
            if isinstance(text := constant(part), str):
                for words, number in _IN_TEXT.findall(text[:2000]):
                    yield (
                        f"{label} {words}" if not _NOT_A_RESULT.search(text.lower()) else "",
                        Const(float(number), flat(part).node),
                    )
                label = f"{label}{text}".rpartition("\n")[2]
            else:
                yield from _labelled(part, label, depth + 1)
                label = ""
    elif isinstance(value, Map):
        for key, item in list(value.slots.items())[:60]:
            yield from _labelled(item, f"{label} {key}" if isinstance(key, str) else label, depth + 1)
    elif isinstance(value, Seq | OneOf):
        for item in (value.items.all if isinstance(value, Seq) else value.options)[:20]:
            yield from _labelled(item, label, depth + 1)
    elif isinstance(value, Array) and value.data.cols is not None and not value.data.tags & ROW:
        for name, column in value.data.cols.items():
            yield from _labelled(column.held or Array(column), f"{label} {name}", depth + 1)
    else:
        yield label, value
