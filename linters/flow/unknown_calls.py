"""Calls that cannot be followed: what they may return, and what they may change."""

from collections.abc import Iterable, Sequence

from fairjudge.linters.flow import events
from fairjudge.linters.flow.data import (
    ANSWER,
    ANY,
    FEATURE,
    GROUP,
    HOLDS,
    IN_GROUP,
    OUTSIDE,
    PRED,
    ROW,
    Data,
    blend,
    link,
)
from fairjudge.linters.flow.graph import Hides, Node
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Array, Const, LibraryObject, Value, data_of, flat, parts_of, within


def has_group(m: Machine, values: Iterable[Value]) -> bool:
    """Return whether a protected column is among these, as data or by its name."""
    for item in (item for value in values for item in within(value)):
        if isinstance(item, Array) and (item.data.flat.tags & (GROUP | HOLDS) or item.data.rows & IN_GROUP):
            return True
        if isinstance(item, Const) and item.value in m.schema.protected:
            return True
    return False


def call(m: Machine, why: str, remedy: str, values: Sequence[Value], *, own: bool = False) -> Value:
    """Return the result of a call that is not followed.

    `own` code is the project's, and may get at the group by itself.
    """
    m.lose(*values)
    data = blend([Data(OUTSIDE), *map(flat, values)])
    grouped = has_group(m, values)
    if grouped or own or not data.tags & ROW:  # what gets no rows may load its own
        trains = own or bool(grouped and data.tags & ROW and not data.tags & PRED)
        hides: Hides = "decisions" if data.tags & PRED and not (own or data.tags & FEATURE) else "anything"
        node: Node = m.unseen(
            why, remedy, data.node, hides=hides, independent=trains or (grouped and hides != "anything")
        )
    else:
        node = m.node(data.node, role="doubt", note=why)
    for value in values:
        m.handle("passed to code that was not followed", data_of(value))
    if not m.dead:
        m.graph.loose_ends.append(node)
    if grouped and data.tags & PRED and not m.dead:
        m.graph.escapes.append(node)
    for model in (part for value in values for part in parts_of(value) if data.tags & ROW or own):
        if model.node is model.slots.get("made"):  # it may be trained in there
            m.write(model, "node", m.node(model.node, node))
    result = Array(
        data.but(node=events.passed_to_unknown(m, data, node) or node, tags=data.tags & ~ANSWER | ANY, origin=None)
    )
    if grouped:
        m.unknown = m.at, lambda: _changed(m, values, node)
    return result


def may_work_in_place(m: Machine, name: str, result: Value, target: Value, others: Sequence[Value]) -> Value:
    """Return the result of an array function that no table lists.

    If nobody takes it, the call was made to change `target`.
    """
    if isinstance(target, Array) and any(
        flat(other).has(ROW | GROUP) or flat(other).rows & IN_GROUP for other in others
    ):
        why = f"`{name}` may change its argument in place"
        m.unknown = (
            m.at,
            lambda: _changed(m, [target], m.unseen(why, "assign the values directly", flat(result).node)),
        )
    return result


def _changed(m: Machine, values: Sequence[Value], node: Node) -> None:
    for item in (item for value in values for item in within(value)):
        if isinstance(item, Array):
            m.update(item, item.data.after(node))
        elif isinstance(item, LibraryObject):
            m.write(item, "node", link(item.node, node))
