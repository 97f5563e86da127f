"""Attributes, subscripts and iteration, for every kind of value."""

import posixpath

from fairjudge.linters.flow import classes, containers, control, dataframes, events, modules, operators, origins
from fairjudge.linters.flow.data import ANY, COLUMN, GROUP, INDEX, MATRIX, OTHER, OUTSIDE, ROW, VECTOR, Data
from fairjudge.linters.flow.graph import Note
from fairjudge.linters.flow.lattice import depend, join, join_all, join_items
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    ANY_KEY,
    Api,
    Array,
    Class,
    Const,
    Function,
    Instance,
    Items,
    LibraryMethod,
    LibraryObject,
    Map,
    Mutable,
    OneOf,
    PartialString,
    Scope,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    from_python,
    unknown,
)


def attribute(m: Machine, owner: Value, name: str, called: bool = False) -> Value:
    if isinstance(owner, OneOf):
        return m.each(owner, lambda option: attribute(m, option, name, called))
    if isinstance(owner, Instance | Class):
        return classes.attribute(m, owner, name)
    if isinstance(owner, Scope):
        found = owner.slots.get(name) or modules.at_path(m, posixpath.join(posixpath.dirname(owner.file), name))
        return found or Api(f".{name}")
    if origins.is_picked(owner) and not called:
        return origins.picked(m, name, owner.data)
    if isinstance(owner, Function) and name == "__name__":
        return Const(owner.code.name)
    return m.library.attribute(m, owner, name, called)


def set_attribute(m: Machine, owner: Value, name: str, value: Value) -> None:
    if isinstance(owner, OneOf):
        for option in owner.options:
            set_attribute(m, option, name, value)
    elif isinstance(owner, Array):
        if name == "columns" and owner.data.cols and (names := dataframes.names_in(value)):
            if len(names) == len(owner.data.cols):
                m.update(owner, dataframes.renamed(m, owner.data, names))
            elif OTHER in owner.data.cols and any(map(m.schema.is_protected, names)):
                m.update(owner, dataframes.keep(m, owner.data, names))
        elif name in (owner.data.cols or ()):
            m.update(owner, dataframes.with_column(m, owner.data, name, value))
    elif setter := classes.setter(owner, name):
        m.call(setter, [owner, value])
    elif isinstance(owner, Mutable) and not isinstance(owner, Seq):
        m.write(owner, name, value)


def index(m: Machine, owner: Value, key: Value) -> Value:
    if isinstance(owner, OneOf):
        return m.each(owner, lambda option: index(m, option, key))
    if isinstance(owner, Map):
        return containers.fetch(m, owner, key)
    if isinstance(owner, Seq):
        if owner.kind == "array" and isinstance(key, Array) and key.data.tags & ROW and flat(owner).tags & ROW:
            return Array(dataframes.rows(m, data_of(owner), key))
        return containers.item_at(m, owner, key)
    if origins.is_picked(owner) and isinstance(key, Const) and key.value not in m.schema.protected:
        return origins.picked(m, key.value, owner.data)
    if isinstance(owner, Array):
        by_name = owner.data.cols is not None and owner.data.tags & (ROW | MATRIX) == ROW
        return held(subscript(m, owner.data, origins.as_column_name(m, key) if by_name else key))
    if isinstance(owner, Instance):
        if classes.defines(owner, "__getitem__"):
            return m.method(owner, "__getitem__", key)
        if inner := classes.contents(owner):
            return index(m, inner, key)
        if owner.base is None or isinstance(constant(key), int):
            return containers.item_at(m, Seq(owner.slots.values()), key)
        return index(m, owner.base, key)
    if isinstance(owner, Class):
        return classes.attribute(m, owner, constant(key)) if isinstance(constant(key), str) else owner
    if isinstance(owner, Const | PartialString):
        if isinstance(constant(owner), str):
            part = containers.item_at(m, Seq(map(Const, constant(owner)[:200])), key)
            if isinstance(part, Seq) and part.items.rest is None:
                return Const("".join(map(constant, part.items.known)))
        return Array(flat(owner))
    return m.library.index(m, owner, key)


def held(data: Data) -> Value:
    """Return the object that one cell of a column of objects holds, or else the data as an array."""
    if data.held is not None and not data.tags & ROW and not isinstance(data.held, PartialString):
        return depend(data.held, data.node)
    return Array(data)


def subscript(m: Machine, table: Data, key: Value, positions: bool = False) -> Data:
    if isinstance(key, Seq) and key.kind == "tuple" and key.items.known:
        first, *others = key.items.known
        if not table.tags & ROW and flat(key).tags & ROW and not flat(key).tags & INDEX:
            return containers.by_row(table.flat, flat(key))
        chosen = subscript(m, table, first, positions=True) if dataframes.is_rows_key(first) else table
        if others and constant(others[0], 0) is None:  # `array[:, None]`
            return chosen.reshaped(to_column=True)
        chosen = chosen.reshaped() if chosen.tags & (COLUMN | VECTOR) else chosen
        return dataframes.by_position(m, chosen, others[0]) if others else chosen
    if positions and isinstance(constant(key), str) and constant(key) not in (table.cols or ()):  # a row's label
        return dataframes.rows(m, table, key)
    if (names := dataframes.names_in(key)) is not None and (names or isinstance(key, Seq)):
        if isinstance(key, Seq):
            return (
                dataframes.keep(m, table, names).after(data_of(key).node) if table.tags & ROW or table.cols else table
            )
        groups = list(filter(m.schema.is_protected, names)) if flat(key).node.note == Note.PICKED else []
        found = [dataframes.column(m, table, name) for name in groups or names]
        return data_of(join_all(map(Array, found))).after(
            flat(key).node if isinstance(key, Const) else data_of(key).node
        )
    if isinstance(key, PartialString) and operators.pattern(key) in (table.cols or ()):
        return dataframes.column(m, table, operators.pattern(key))
    if not positions and table.cols and table.tags & ROW and not table.tags & MATRIX:
        by = flat(key)
        if isinstance(key, PartialString) or (isinstance(key, Array) and not by.tags & (ROW | GROUP)):
            features = {name: data for name, data in table.cols.items() if not data.tags & GROUP}
            return (
                table.but(cols=features or table.cols).after(by.node)
                if isinstance(key, PartialString)
                else dataframes.some_columns(table, by)
            )
    if isinstance(constant(key), int) and not table.tags & ROW:
        events.first_taken(m, table.node)
    return dataframes.rows(m, table, key)


def set_item(m: Machine, owner: Value, key: Value, value: Value) -> None:
    if isinstance(owner, OneOf):
        for option in owner.options:
            set_item(m, option, key, value)
    elif isinstance(owner, Map):
        containers.store(m, owner, key, value)
    elif isinstance(owner, Seq):
        known, rest = owner.items
        if isinstance(place := constant(key), int) and 0 <= place < len(known):
            m.write(owner, "items", Items((*known[:place], value, *known[place + 1 :]), rest))
        elif flat(key).tags & ROW and not isinstance(value, Seq | Map | LibraryObject | Instance):
            stored = dataframes.stored_in_rows(m, flat(owner), key, control.controlled(m, value))
            m.write(owner, "items", Items((), Array(stored)))
        else:
            m.write(owner, "items", Items((), join_all((*owner.items.all, value))))
    elif isinstance(owner, Array):
        name = origins.as_column_name(m, key) if owner.data.cols is not None else key
        m.update(owner, _stored(m, owner.data, name, value))
    elif isinstance(owner, LibraryMethod) and isinstance(owner.owner, Array):  # .loc, .iloc, .at
        m.update(owner.owner, _stored(m, owner.owner.data, key, value))
    elif isinstance(owner, Instance) and classes.defines(owner, "__setitem__"):
        m.method(owner, "__setitem__", key, value)
    elif inner := classes.contents(owner):
        set_item(m, inner, key, value)
    elif isinstance(owner, LibraryObject):
        m.write(owner, "items", join(owner.slots.get("items"), value))
    elif isinstance(owner, Api) and owner.name == "os.environ":
        m.write(m.disk, ("environ", constant(key)), value)


def _stored(m: Machine, table: Data, key: Value, value: Value) -> Data:
    if isinstance(key, Seq) and key.kind == "tuple" and len(key.items.known) == 2:
        chosen, columns = key.items.known
        names = dataframes.names_in(columns)
        if names is None and table.cols and isinstance(place := constant(columns), int):
            names = list(table.cols)[place:][:1]
        if not names:
            return dataframes.stored_in_rows(m, table, chosen, value)
        if isinstance(chosen, Seq) and chosen.kind == "slice":
            return dataframes.with_columns(m, table, names, value)
        for name in names:
            known = name in (table.cols or ()) or (flat(value).origin == name) or table.tags & ANY
            old = dataframes.column(m, table, name) if known else Data()
            table = dataframes.with_column(m, table, name, Array(dataframes.stored_in_rows(m, old, chosen, value)))
        return table
    if names := dataframes.names_in(key):
        return dataframes.with_columns(m, table, names, value)
    if table.cols is None and isinstance(key, Seq) and all(constant(part, 0) is None for part in key.items.all):
        return data_of(value)  # `array[:] = value`
    if table.cols is not None and not table.tags & MATRIX and not flat(key).tags & ROW:
        if isinstance(key, Seq) and not key.items.all:
            return table
        return dataframes.with_column(
            m, table, operators.pattern(key) if isinstance(key, PartialString) else f"#{m.at.line}", value
        )
    return dataframes.stored_in_rows(m, table, key, value)


def items(m: Machine, source: Value) -> Items:
    if isinstance(source, Seq):
        return source.items
    if isinstance(source, Map):
        return Items(tuple(map(from_python, source.entries)), source.slots.get(ANY_KEY))
    if isinstance(source, OneOf):
        found = [items(m, option) for option in source.options if constant(option, 0) is not None]
        joined = found[0] if found else Items((), unknown())
        for more in found[1:]:
            joined = join_items(joined, more)
        known = tuple(depend(item, source.node) for item in joined.known)
        return Items(known, joined.rest and depend(joined.rest, source.node))
    if isinstance(source, Array):
        data = source.data
        if data.cols and data.tags & ROW and not data.tags & MATRIX:
            return Items(tuple(map(Const, data.cols)))
        return Items((), held(data.but(node=m.node(data.node, note=Note.ONE_OF_MANY)) if data.event else data))
    if isinstance(source, Instance):
        if classes.defines(source, "__iter__"):
            return items(m, m.method(source, "__iter__"))
        if classes.defines(source, "__getitem__"):
            return Items((), m.method(source, "__getitem__", Array(Data(ROW | INDEX | OUTSIDE))))
        return items(m, classes.contents(source) or Seq(source.slots.values()))
    if isinstance(source, Class):
        return Items(tuple(value for value in source.slots.values() if not isinstance(value, Function)))
    if isinstance(source, LibraryObject):
        return m.library.items(m, source)
    return Items((), Array(flat(source).but(tags=flat(source).tags | OUTSIDE)))
