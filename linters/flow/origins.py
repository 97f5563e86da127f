"""Where the group, the label and the test rows come from, if not from a named column of a file."""

import re
from collections.abc import Sequence
from typing import TypeGuard

from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow import ir
from fairjudge.linters.flow.data import (
    ANSWER,
    ANY,
    COUNT,
    FEATURE,
    GROUP,
    IN_GROUP,
    INDEX,
    LABEL,
    LOSS,
    MADE,
    MATRIX,
    MEASURE,
    OUTSIDE,
    PICKED,
    PRED,
    RANDOM,
    ROW,
    SIMULATED,
    TEST,
    TEXT,
    UNSURE,
    VARIABLE,
    WEIGHT,
    Y1,
    Data,
)
from fairjudge.linters.flow.graph import Note, upstream
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Array, Const, Items, LibraryObject, OneOf, Value, constant, flat

_TEST_ROWS = re.compile(WORDS["test_rows"])
_HELD_OUT = re.compile(f"{WORDS['test_rows']}|{WORDS['validation_rows']}")
_NOT_DATA = PRED | MEASURE | COUNT | LOSS


def picked(m: Machine, place: object = 0, like: Data | None = None) -> Value:
    """Return the value of something that a user picks, types, sends or configures. It may be a column's name.

    A first pass sees whether that column is used as the group or as the label. On the second, this is then its name.
    """
    if column := m.schema.column_called(place):
        return one_person(m, column)
    name = f"{like.origin}.{place}" if like and like.origin else f"{PICKED} {m.at} {place}"
    if name in m.schema.protected or name in m.schema.labels:
        return Const(m.schema.protected[0] if name in m.schema.protected else name)
    return Array((like or Data(OUTSIDE)).but(origin=name))


def one_person(m: Machine, column: str) -> Array:
    """Return the group of the one person for whom an app is asked to decide."""
    return Array(named(m, column, Data(ROW | OUTSIDE)))


def is_picked(value: Value | None) -> TypeGuard[Array]:
    return isinstance(value, Array) and not value.data.tags & ROW and str(value.data.origin).startswith(PICKED)


def as_column_name(m: Machine, key: Value) -> Value:
    """Return the key by which a table's column is read.

    One that is not known at all is named after its first such use.
    """
    if not isinstance(key, Array) or key.data.tags & ~(UNSURE | ANY) != OUTSIDE or key.data.cols is not None:
        return key
    if key.data.origin is None:
        key.slots["data"] = key.data.but(origin=f"{PICKED} {m.at}")
    name, m.graph.picks_columns = key.data.origin, True
    if name in m.schema.protected:
        return Const(m.schema.protected[0])
    return Const(name) if is_picked(key) and (m.schema.first_pass or name in m.schema.labels) else key


def likeliest(m: Machine, items: Items) -> Value | None:
    """Return the first of the names that a search of the columns may have found: the protected one, if it is among
    them.
    """
    if not items.known or items.known[0] in items.sure:
        return None
    return next((Const(constant(item)) for item in items.known if constant(item) in m.schema.protected), None)


def simulated(m: Machine) -> Data:
    return Data(ROW | FEATURE | RANDOM | SIMULATED, m.node())


def made_up(result: Data, *parts: Data) -> Data | None:
    """Return the result, if it is simulated with the help of the group: it is then correlated with the group, and no
    more.

    A statistic of each group's own rows is no part of a simulation.
    """
    tags = 0
    for part in parts:
        if part.tags & (PRED | WEIGHT) or part.has(GROUP | FEATURE):
            return None
        tags |= part.tags
    if not tags & GROUP or not (tags & SIMULATED or tags & (RANDOM | OUTSIDE) == RANDOM):
        return None
    return result.but(tags=result.tags & ~GROUP | SIMULATED | FEATURE, event=0, origin=None)


def settled(data: Data) -> Data:
    """Return simulated rows as ordinary data, now that they are complete."""
    if not data.flat.tags & SIMULATED:
        return data
    cols = data.cols and {name: settled(column) for name, column in data.cols.items()}
    return data.but(tags=data.tags & ~(SIMULATED | RANDOM) | OUTSIDE, cols=cols)


def finish_simulating(m: Machine, table: Data) -> None:
    """Forget the mitigations that were seen while a table was simulated, since they only made it up."""
    making = upstream([table.flat.node], stop=("model",))
    m.graph.sites[:] = [site for site in m.graph.sites if site.node not in making]
    m.graph.weights[:] = [weights for weights in m.graph.weights if weights.parents[0] not in making]


def named(m: Machine, name: str, data: Data) -> Data:
    """Return data as it is known once it is assigned to a name.

    Under that of a protected column they are the group, whatever they were made of.
    """
    if data.tags & _NOT_DATA or data.cols is not None:
        return data
    if name in m.schema.protected and not data.tags & GROUP and data.tags & (ROW | RANDOM | ANY):
        if data.origin and data.origin.startswith(VARIABLE):
            m.graph.group_columns.add(data.origin)  # the very same values, under an earlier name
        m.graph.reads += 1
        m.handle("made", data, name)
        tags = data.tags & (OUTSIDE | TEST | ANSWER | TEXT | MATRIX) | ROW | GROUP
        return Data(tags, m.node(data.node), IN_GROUP, data.rows, origin=name)
    if data.tags & LABEL or (name.startswith(VARIABLE) and data.origin):
        return data
    if (data.tags & SIMULATED and name in m.schema.labels) or f"{MADE} {name}" in m.schema.labels:
        return Data(data.tags & ~(FEATURE | GROUP | SIMULATED | RANDOM) | LABEL, data.node, Y1, data.rows, origin=name)
    return data.but(origin=name) if data.tags & SIMULATED else data


def assigned(m: Machine, target: ir.Code, value: Value) -> Value:
    """Return the value of a variable. A name counts only if the user gave it as protected, or if it says "held out"."""
    if not isinstance(target, ir.Name | ir.Attribute):
        return value
    if isinstance(value, LibraryObject) and value.role == "dataset" and _TEST_ROWS.search(target.name):  # AIF360's
        m.graph.splits_off_a_test |= not m.dead
        labels = flat(value.slots.get("labels"))
        if m.schema.split_is_test and not labels.tags & PRED:
            m.write(value, "labels", Array(as_test(labels)))
    is_input = is_picked(value) or (isinstance(value, OneOf) and value.node.note == Note.PICKED)
    if is_input and (column := m.schema.column_called(target.name)):
        return one_person(m, column)
    if not isinstance(value, Array):
        return value
    data = value.data
    if data.tags & (ROW | LABEL | PRED | ANY) == ROW | LABEL and _HELD_OUT.search(target.name) and not m.dead:
        m.graph.held_out.append((node := m.node(data.node), data))
        value = Array(data := data.but(node=node))
    is_rows = data.tags & ROW and not m.loops  # within a loop, they are a fold of a cross-validation
    if is_rows and _TEST_ROWS.search(target.name) and not data.flat.tags & (PRED | INDEX):
        m.graph.splits_off_a_test |= not m.dead
        return Array(as_test(data)) if m.schema.split_is_test else value
    if (
        target.name in m.schema.protected
        and data.tags & (ROW | INDEX) == ROW
        and not (data.tags & LABEL and data.origin)
    ):
        data = named(m, target.name, data)
    elif data.tags & SIMULATED and target.name not in m.schema.protected:
        data = named(m, f"{VARIABLE} {target.at}", data)
    return value if data is value.data else Array(data)


def as_test(data: Data, tags: int = ANSWER) -> Data:
    """Return the same rows, with their labels and groups marked as the test's, or with no `tags`, unmarked."""
    if not tags and not any(part.tags & ANSWER for part in (data, *(data.cols or {}).values())):
        return data
    cols = data.cols and {name: as_test(column, tags) for name, column in data.cols.items()}
    return data.but(tags=data.tags & ~ANSWER | (0 if data.tags & FEATURE or cols else tags), cols=cols)


def part_of_split(m: Machine, data: Data) -> Data:
    """Return one part of a train/test split. Which is the test is only known from what it is called."""
    is_all_there_is = not m.schema.task and sum(entry == m.entry for entry, _ in m.graph.files_read) < 2
    part = settled(data if data.tags & TEST and not is_all_there_is else as_test(data, 0)).but()
    m.graph.taken_from[part] = data
    return part


def binned(m: Machine, data: Data, result: Data, cuts: Sequence[object]) -> Data | None:
    """Return the group, where it is made afresh from the number behind it: `age < 26` for `age_group`."""
    if not data.origin or data.tags & (GROUP | PRED) or not m.schema.gives_group(data.origin, cuts):
        return None
    m.graph.reads += 1
    m.handle(f"made from `{data.origin}`", data, m.schema.protected[0])
    node = m.node(result.node, role="read")
    return Data(result.tags & ~FEATURE | GROUP, node, IN_GROUP, result.rows, origin=data.origin)
