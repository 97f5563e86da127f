"""Follow data frames column by column: reading, selecting, dropping and storing columns, and selecting rows."""

import posixpath
from collections.abc import Iterable
from typing import Any

from fairjudge.core.specification import Use
from fairjudge.linters.flow import containers, control, events, origins
from fairjudge.linters.flow.data import (
    ANSWER,
    ANY,
    FEATURE,
    GROUP,
    HOLDS,
    IN_GROUP,
    INDEX,
    LABEL,
    MADE,
    MATRIX,
    MEASURE,
    MIXED,
    OPEN,
    OTHER,
    OUTSIDE,
    PICKED,
    PRED,
    RANDOM,
    ROW,
    SIMULATED,
    TEST,
    TEXT,
    UNSURE,
    VECTOR,
    WEIGHT,
    Y1,
    Data,
    blend,
    link,
    merge,
)
from fairjudge.linters.flow.graph import Node, Note
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import concerns_predictions
from fairjudge.linters.flow.schema import same_name
from fairjudge.linters.flow.values import Array, Const, OneOf, Seq, Value, constant, data_of, flat, options


def load(m: Machine, path: str, has_header: bool = True) -> Data:
    role, node = m.schema.file_role(path), m.node()
    tags = ROW | OUTSIDE | (0 if role == "train" else TEST) | (ANSWER if role in ("test", "answers") else 0)
    m.graph.test_files |= bool(tags & TEST)
    known = m.schema.header and role == "train"
    table = Data(tags | (0 if known else OPEN), node, cols={})
    columns = m.schema.columns(role, posixpath.basename(path) if has_header else "")
    return table.but(cols={name: fresh_column(m, table, name, text) for name, text in columns.items()})


def fresh_column(m: Machine, table: Data, name: str, text: bool = False) -> Data:
    """Return a column as it is in the file."""
    tags = ROW | OUTSIDE | (TEXT if text else 0)
    if m.schema.is_protected(name):
        return Data(tags | GROUP, Node((), table.node.at), IN_GROUP, origin=name)
    if name in m.schema.labels or f"{MADE} {name}" in m.schema.labels:
        return Data(tags | LABEL | table.tags & ANSWER, event=Y1, origin=name)
    return Data(tags | (0 if m.schema.is_id(name) else FEATURE) | table.tags & ANY, origin=name)


def names_in(value: Value | None) -> list[str] | None:
    """Return the column names that a value lists, or None if it is not a list of names."""
    if isinstance(value, Const):
        return [value.value] if isinstance(value.value, str) else None
    if isinstance(value, OneOf) or (isinstance(value, Seq) and value.kind != "slice"):
        parts = value.options if isinstance(value, OneOf) else value.items.all
        found = [names_in(part) for part in parts if constant(part, 0) is not None]
        if found and not any(found) and any(names is None for names in found):
            return None
        return [name for names in found for name in (names if names is not None else [OTHER])]
    return None


def _stored(m: Machine, table: Data, name: str) -> Data:
    cols = table.cols or {}
    if name in cols:
        return cols[name]
    if found := [column for known, column in cols.items() if same_name(known, name)]:
        return found[0]
    if m.schema.is_protected(name):
        return next((c for known, c in cols.items() if m.schema.is_protected(known)), fresh_column(m, table, name))
    if table.cols is None and not table.tags & (OPEN | ANY):
        return table
    if not table.tags & (OPEN | ANY | MATRIX) and cols and not table.tags & OUTSIDE:
        return blend(column.flat for column in cols.values())  # renamed or reshaped in a way that was not followed
    if OTHER in cols and name not in m.schema.labels:
        return cols[OTHER].but(origin=name, tags=cols[OTHER].tags & ~(FEATURE if m.schema.is_id(name) else 0))
    return fresh_column(m, table, name)


def column(m: Machine, table: Data, name: str, at: Pos | None = None, note: str = "") -> Data:
    if (
        table.tags & ~ANY == OUTSIDE and table.cols is None and name in m.schema.protected
    ):  # a table from who knows where
        table = table.but(tags=table.tags | ROW | OPEN)
    if not table.tags & ROW and name not in (table.cols or ()):
        return table.flat if table.cols is None or not table.cols else _any_column(table)
    stored = _stored(m, table, name)
    if name.startswith(PICKED) and note == "groupby":
        m.graph.group_columns.add(name)
    data = table.part(stored) if stored is not table else table
    made = data.origin is None and data.tags & (FEATURE | GROUP) == FEATURE
    drawn = data.has(RANDOM | GROUP) and not m.schema.is_protected(name)  # as a simulated label is, at a rate by group
    if (made or drawn) and stored is not table and not data.tags & PRED:
        data = data.but(origin=f"{MADE} {name}")
    if data.has(ROW | GROUP) and data.event == IN_GROUP and not data.tags & PRED:
        data = data.but(node=Node((data.node,), at or m.at, "read", note))
        m.graph.reads += 1
        m.handle("read", data, data.origin or name)
        m.note_use(Use.READS_GROUP, data.node, values=[data.origin or name])
    return data


def _any_column(table: Data) -> Data:
    parts = [table.part(part).flat for part in (table.cols or {}).values()]
    result = parts[0]
    for part in parts[1:]:
        result = merge(result, part)
    return result


def keep(m: Machine, table: Data, names: Iterable[str]) -> Data:
    if table.cols is None and not table.tags & (OPEN | ANY):
        return table
    cols = {name: _stored(m, table, name) for name in names}
    for name, data in cols.items():
        if data.tags & GROUP and len(cols) <= 2:
            cols[name] = data.but(node=m.node(data.node, role="read", note="columns"))
    _note_drop(m, table, cols, explicit=False)
    return table.but(cols=cols, tags=table.tags & ~(OPEN | HOLDS | GROUP | FEATURE | LABEL))


def some_columns(table: Data, key: Data) -> Data:
    """Return the columns that an unknown list selects.

    Whether the protected one is among them is then not known either.
    """
    cols = {name: c.but(tags=c.tags | UNSURE) if c.tags & GROUP else c for name, c in (table.cols or {}).items()}
    return table.but(cols=cols).after(key.node)


def renamed(m: Machine, table: Data, names: list[str]) -> Data:
    columns = zip(names, (table.cols or {}).values(), strict=True)
    return table.but(cols={name: origins.named(m, name, column) for name, column in columns})


def drop(m: Machine, table: Data, names: list[str]) -> Data:
    if table.cols is None:
        if table.tags & (ANY | HOLDS) and any(map(m.schema.is_protected, names)):
            m.graph.drops.append(node := m.node(note=Note.EXPLICIT))
            return table.but(tags=table.tags & ~HOLDS, node=link(table.node, node))
        return table
    cols = {
        known: data for known, data in table.cols.items() if not any(same_name(known, n) for n in names if n != OTHER)
    }
    note_misspelt(m, list(table.cols), names)
    removal = _note_drop(m, table, cols, explicit=True)
    return table.but(cols=cols, node=link(table.node, removal) if removal else table.node)


def note_misspelt(m: Machine, columns: list[Any], unwanted: list[Any]) -> None:
    """Record a drop of the protected column that fails, since it is in another case or already in dummies."""
    meant = {name.lower() for name in unwanted if isinstance(name, str)}
    encoded = any(name in unwanted and f"{name}_*" in columns for name in m.schema.protected)
    if encoded or any(
        name in columns and name not in unwanted and name.lower() in meant for name in m.schema.protected
    ):
        m.graph.drops.append(m.node(note=Note.EXPLICIT))


def _note_drop(m: Machine, table: Data, left: dict[str, Data], explicit: bool) -> Node | None:
    def protected(cols: dict[str, Data]) -> bool:
        return any(m.schema.is_protected(name) for name in cols)

    if not protected(table.cols or {}) or protected(left) or not any(data.tags & FEATURE for data in left.values()):
        return None
    m.graph.drops.append(node := m.node(note=Note.EXPLICIT if explicit else ""))
    m.handle("dropped" if explicit else "left out", table)
    if not explicit:
        name = next(name for name, data in left.items() if data.tags & FEATURE)
        left[name] = left[name].after(node)
    return node


def by_position(m: Machine, table: Data, key: Value) -> Data:
    """Return the result of `table[:, key]`."""
    if not table.cols and table.tags & SIMULATED:
        return table.but(origin=None)
    if not table.cols or (isinstance(key, Seq) and key.kind == "slice" and not any(map(constant, key.items.known))):
        return table
    if (names := names_in(key)) is not None:
        return column(m, table, names[0]) if isinstance(key, Const) else keep(m, table, names)
    order = list(table.cols)
    if isinstance(key, Seq):
        places = [constant(part, ...) for part in key.items.all]
        if key.kind == "slice" and m.schema.header and all(place in (None, *order) for place in places):  # by name
            return keep(m, table, order[order.index(places[0] or order[0]) : order.index(places[1] or order[-1]) + 1])
        if key.kind == "slice" and all(place is None or isinstance(place, int) for place in places) and places[2] != 0:
            return keep(m, table, order[slice(*places)] or order[-1:])
        if len(places) == len(order) and (key.kind == "mask" or all(isinstance(place, bool) for place in places)):
            return keep(m, table, [name for name, kept in zip(order, places, strict=True) if kept])
        if key.kind != "slice" and all(isinstance(place, int) for place in places):
            return keep(m, table, [order[p] if -len(order) <= p < len(order) else OTHER for p in places])
    elif isinstance(place := constant(key), int):
        return column(m, table, order[place] if -len(order) <= place < len(order) else OTHER)
    elif constant(key, 0) in (None, ...):
        return table
    return table.after(flat(key).node)


def rows(m: Machine, table: Data, key: Value) -> Data:
    """Return the result of `table[key]`, where the key is a mask, row numbers, a slice, or a key into a small table."""
    by = flat(key)
    sliced = isinstance(key, Seq) and key.kind == "slice"
    if not table.tags & ROW:
        if by.tags & ROW and not by.tags & INDEX and not sliced:
            if table.flat.tags & ~(OUTSIDE | VECTOR) or table.node.parents or not by.event:
                return containers.by_row(table.flat, by)
            return Data(ROW | table.tags, link(table.node, by.node), rows=by.event | by.rows)  # ones(n)[mask]
        if by.tags & ROW:
            return table.but(tags=table.tags | ROW, node=link(table.node, by.node), rows=by.rows)
        if control.steers(by):
            return table.after(control.selection(m, by, evident=False))
        return table.after(m.node(by.node, role="steers")) if by.tags else table.after(by.node)
    if table.tags & MIXED and (sliced or by.tags & ROW):  # taken to separate the training rows again
        cols = table.cols and {name: data.but(tags=data.tags & ~ANSWER) for name, data in table.cols.items()}
        table = table.but(tags=table.tags & ~(ANSWER | MIXED), cols=cols)
    if marked := events.rows_selected(m, table, key):
        return marked
    narrowed = by.rows | (0 if by.tags & INDEX else by.event) if by.tags & ROW else 0
    ranked = PRED if table.tags & INDEX and by.tags & PRED else 0  # row numbers that were picked by their scores
    scored = by.tags & ANSWER if table.tags & PRED else 0  # predictions that are picked by the test set's labels
    return table.but(tags=table.tags | ranked | scored, node=link(table.node, by.node), rows=table.rows | narrowed)


def row_numbers(data: Data, event: int = 0) -> Data:
    return Data(ROW | INDEX | OUTSIDE | data.tags & TEST, data.node, 0, data.rows | event)


def with_column(m: Machine, table: Data, name: str, value: Value) -> Data:
    data = flat(value)
    spreads = name in m.schema.protected and data.tags & OUTSIDE and table.tags & ROW
    data = origins.named(m, name, data.but(tags=data.tags | ROW) if spreads else data)
    if not isinstance(value, Array | Const) and not data.tags & ROW:
        data = data.but(held=m.element(value) if isinstance(value, Seq) else value)
    cols = table.cols if table.cols is not None else {OTHER: table} if table.tags & ROW else {}
    tags = table.tags | data.tags & ROW if table.cols is not None else (table.tags | data.tags) & (ROW | OPEN | ANY)
    return table.but(cols=cols | {name: data.but(rows=data.rows & ~table.rows)}, tags=tags, event=0)


def with_columns(m: Machine, table: Data, names: list[str], value: Value) -> Data:
    source = data_of(value)
    for name in names:
        if source.cols is not None and name in source.cols:
            table = with_column(m, table, name, Array(source.part(source.cols[name])))
        elif source.cols is not None and len(source.cols) == len(names):
            table = with_column(m, table, name, Array(source.part(list(source.cols.values())[names.index(name)])))
        else:
            table = with_column(m, table, name, value)
    return table


def stored_in_rows(m: Machine, old: Data, key: Value, value: Value) -> Data:
    """Return one column or an array as it is after `old[key] = value`."""
    by, new = flat(key), flat(value)
    if old.cols is not None and not (by.tags & GROUP or by.rows & IN_GROUP):
        return merge(old, data_of(value).but(rows=0)).after(by.node)
    table, old = old, old.flat
    if old.tags & SIMULATED and not (new.tags & (GROUP | SIMULATED) == GROUP or concerns_predictions(old, new, by)):
        return table
    grouped = (by.tags & ROW and (by.event | by.rows) & IN_GROUP) or by.has(ROW | GROUP)
    parts = (new.but(tags=new.tags & ~INDEX), by.but(tags=by.tags | GROUP)) if grouped else (new, by)
    result = blend((old, *parts)).but(rows=old.rows)
    result.tags = result.tags & ~VECTOR | old.tags & VECTOR
    if marked := events.rows_assigned(m, events.Assignment(table, old, new, by, bool(grouped), result)):
        return marked
    if not grouped:
        empty = not old.tags & ~(OUTSIDE | ROW | INDEX | VECTOR)
        result = new.but(node=link(old.node, new.node)) if empty else merge(old, new)
        picked = by.tags & (LABEL | PRED) if by.tags & ROW and not new.tags & ROW else 0
        event = result.event or (by.event if constant(value) == 1 else 0)
        tags = result.tags | picked | (by.tags & ROW if (old.tags | new.tags) & ROW or picked or by.tags & INDEX else 0)
        return result.but(tags=tags, node=link(result.node, by.node), rows=old.rows, event=event)
    if old.tags & LABEL and not old.tags & GROUP and old.event:  # labels that are changed by group are still labels
        return old.after(by.node)
    number = constant(value)
    if (isinstance(number, int | float) and number > 1) or (
        new.has(GROUP) and not new.tags & (PRED | FEATURE | MEASURE)
    ):
        result.tags |= WEIGHT if isinstance(number, float) or by.tags & LABEL or new.tags & WEIGHT else 0
    if result.tags & WEIGHT:
        m.graph.weights.append(m.node(result.node, note=Note.PER_ROW))
    return result.but(tags=result.tags | new.tags & FEATURE)


def is_rows_key(key: Value) -> bool:
    return names_in(key) is None and not any(isinstance(constant(option), str) for option in options(key))
