"""Lists and dictionaries: registries of models, tables of results, and look-ups by group."""

from typing import Any

from fairjudge.linters.flow import classes, control, events, origins, roles
from fairjudge.linters.flow.data import (
    ANY,
    COUNT,
    FEATURE,
    GAP,
    GROUP,
    IN_GROUP,
    INDEX,
    LABEL,
    MEASURE,
    OUTSIDE,
    P0,
    P1,
    PRED,
    ROW,
    SPREADS,
    TEXT,
    WEIGHT,
    Y0,
    Y1,
    Data,
    link,
    negated,
)
from fairjudge.linters.flow.graph import Node, Note
from fairjudge.linters.flow.lattice import depend, join, join_all
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import (
    ANY_KEY,
    ANY_VALUE,
    FACTORY,
    Array,
    Const,
    Instance,
    Items,
    Map,
    OneOf,
    Seq,
    Value,
    constant,
    data_of,
    flat,
    from_python,
    is_number,
    options,
    unknown,
    within,
)

_LONGEST = 200
MISSING = object()


def key_of(value: Value) -> Any:
    """Return the Python key that a value is, or MISSING."""
    if isinstance(value, Const):
        return value.value
    if isinstance(value, Seq) and value.kind == "tuple" and value.items.rest is None:
        parts = tuple(map(key_of, value.items.known))
        return MISSING if any(part is MISSING for part in parts) else parts
    return MISSING


def append(m: Machine, target: Seq, value: Value) -> None:
    value = control.controlled(m, value)
    if key := target.slots.get("key"):
        value = of_group(value, key)
    known, rest = target.items
    if rest is not None or len(known) > _LONGEST or (m.loops and target.born < m.loops[-1]):
        m.write(target, "items", Items(known, join(rest, value)))
    else:
        m.write(target, "items", Items((*known, value)))


def of_group(value: Value, key: Data) -> Value:
    if isinstance(value, OneOf):
        return OneOf(tuple(of_group(option, key) for option in value.options), value.node, value.tags)
    if isinstance(value, Seq):
        return Seq([of_group(item, key) for item in value.items.known], value.items.rest, value.kind)
    if isinstance(value, Array):
        return Array(value.data.but(rows=value.data.rows | IN_GROUP, node=link(value.data.node, key.node)))
    return value


def bins(values: list[Value], key: Value) -> bool:
    """Return whether these are lists into which rows are sorted by group. If so, they remember the key."""
    lists = [item for value in values for item in within(value) if isinstance(item, Seq) and item.kind == "list"]
    if (
        not flat(key).has(ROW | GROUP)
        or not lists
        or any(item.items.known and "key" not in item.slots for item in lists)
    ):
        return False
    for item in lists:
        item.slots["key"] = flat(key)
    return True


def repeated(m: Machine, items: Seq, times: Value) -> Value:
    """Return the value of `[part] * n`."""
    if constant(times) == 1:
        return items
    item = join_all(items.items.all)
    copies = events.rows_drawn(m, data_of(item), [flat(times).node], True)
    return Seq((), Array(copies) if copies else item, items.kind)


def store(m: Machine, target: Map, key: Value, value: Value, plain: bool = False) -> None:
    name, value = key_of(key), events.entry_stored(m, key, value) or value
    if name in m.schema.protected and isinstance(value, Array) and value.data.tags & ROW:
        value = Array(origins.named(m, name, value.data))
    if name is not MISSING:
        m.write(target, name, value)
        return
    if isinstance(key, Array) and key.data.tags & ROW and not flat(value).tags & ROW:  # one entry for each group
        key = Array(Data(OUTSIDE | key.data.tags & GROUP, key.data.node))
    m.write(target, ANY_KEY, join(target.slots.get(ANY_KEY), key))
    m.write(target, ANY_VALUE, join(target.slots.get(ANY_VALUE), value if plain else control.controlled(m, value)))


def fetch(m: Machine, source: Map, key: Value, default: Value | None = None) -> Value:
    name = key_of(key)
    if name is not MISSING and name in source.slots:
        return depend(source.slots[name], flat(key).node)
    if cell := _cell(source, key):
        return cell
    if FACTORY in source.slots and (name is not MISSING or ANY_VALUE not in source.slots):
        store(m, source, key, made := m.call(source.slots[FACTORY]), plain=True)
        return made if name is not MISSING else look_up(m, [made], key)
    if name is not MISSING:
        found: Value | None = source.slots.get(ANY_VALUE)
        return found or default or unknown()
    if isinstance(key, OneOf) and all(key_of(option) is not MISSING for option in key.options):
        return m.each(key, lambda option: fetch(m, source, option, default))
    if not source.values:
        bins([default or unknown()], key)
        return default or unknown()
    if flat(key).tags & ANY and any(map(m.schema.is_group_value, source.entries)):
        key = Array(Data(ROW | GROUP | OUTSIDE, m.node(flat(key).node, role="read"), IN_GROUP))
    fallback = [default] if default and is_number(default) and len(source.entries) != 2 else []
    return look_up(m, [*source.values, *fallback], key, list(source.entries))


def _cell(counts: Map, key: Value) -> Value | None:
    """Return one count of `Counter(zip(groups, labels, decisions))`. Each part of the key narrows its event."""
    axes, count = counts.slots.get(ANY_KEY), counts.slots.get(ANY_VALUE)
    if not (
        isinstance(axes, Seq) and isinstance(key, Seq) and isinstance(count, Array) and count.data.has(COUNT | PRED)
    ):
        return None
    event = count.data.event
    for axis, part in zip(axes.items.known, key.items.known, strict=False):
        event |= flat(axis).event & {0: IN_GROUP | Y0 | P0, 1: IN_GROUP | Y1 | P1}.get(constant(part), -1)
    return Array(count.data.but(event=event, tags=count.data.tags | (GROUP if event & IN_GROUP else 0)))


def look_up(m: Machine, values: list[Value], key: Value, names: list[Any] | None = None) -> Value:
    """Return one of the values, by a key that is not known. A key for each row makes a value for each row."""
    if isinstance(values[0] if values else None, Seq | Map) and bins(values, key):
        return values[0] if len(values) == 1 else OneOf(tuple(values))
    found, by = join_all(values), flat(key)
    if not all(isinstance(option, Array | Const) for option in options(found)):
        if by.has(ROW | GROUP) and isinstance(found, Seq) and found.kind == "tuple":
            return Seq([look_up(m, [item], key) for item in found.items.known], kind="tuple")
        if by.has(ROW | GROUP) and isinstance(found, Map) and not flat(found).tags & COUNT and flat(found).tags:
            return Map({name: look_up(m, [item], key) for name, item in found.slots.items()})
        return found if by.tags & ROW else depend(found, m.node(by.node, role="steers"))
    data = data_of(found)
    if not by.tags & ROW or by.tags & INDEX or data.flat.tags & ROW:
        if by.tags & GROUP and not by.tags & (MEASURE | ROW) and not data.flat.tags & ROW:
            data = data.but(tags=data.tags | GROUP)
        if isinstance(found, OneOf) and not data.tags:
            return depend(found, m.node(by.node, role="steers"))
        restricted = by.rows if by.tags & INDEX and data.tags & ROW else 0
        picked = by.node if by.tags & ROW else m.node(by.node, role="steers")
        return Array(data.but(node=link(data.node, picked), rows=data.rows | restricted))
    return Array(by_row(data.flat, by, values, names))


def by_row(table: Data, by: Data, values: list[Value] | None = None, names: list[Any] | None = None) -> Data:
    """Return a small table spread over rows. Codes (0 and 1, or words) keep the key's meaning."""
    codes = [constant(value, ...) for value in values or ()]
    event = 0
    if codes and all(isinstance(code, str | int) for code in codes):
        inverted = names is not None and dict(zip(names, codes, strict=False)) == {0: 1, 1: 0}
        event = negated(by.event) if inverted else by.event
    tags = by.tags & ~TEXT | table.tags & (SPREADS | (FEATURE if by.tags & GROUP else 0))
    same_for_all = len(codes) > 1 and ... not in codes and not _differs_by_group(codes, names, by)
    if same_for_all or (table.tags & by.tags & LABEL and not table.tags & GROUP):  # keyed by group, in vain
        return Data(tags & ~(GROUP | WEIGHT), Node((table.node, by.node), note=Note.IN_VAIN), 0, by.rows)
    if by.tags & GROUP and values and roles.are_weights(values):
        tags |= WEIGHT
    if table.tags & (MEASURE | GAP) and by.tags & GROUP:
        tags &= ~WEIGHT
    node = link(table.node, by.node) if event else Node((table.node, by.node), note=Note.LOOKED_UP)
    return Data(tags, node, event, by.rows, origin=by.origin if event else None)


def _differs_by_group(codes: list[Any], names: list[Any] | None, by: Data) -> bool:
    """Return whether a table's values differ by group.

    False for a table of one value, and for one keyed by group and label whose values follow the label alone.
    """
    if len(set(codes)) == 1:
        return False
    if (
        not by.has(GROUP | LABEL)
        or not names
        or len(names) != len(codes)
        or not all(isinstance(n, tuple) and len(n) == 2 for n in names)
    ):
        return True
    labels = [[part for part in name if not isinstance(part, str)] for name in names]
    return any(len(label) != 1 for label in labels) or len({(a[0], b) for a, b in zip(labels, codes, strict=False)}) > 2


def pairs(source: Map) -> Items:
    known = [Seq((from_python(key), value), kind="tuple") for key, value in source.entries.items()]
    rest = source.slots.get(ANY_VALUE)
    return Items(tuple(known), rest and Seq((source.slots.get(ANY_KEY) or unknown(), rest), kind="tuple"))


def keywords(m: Machine, value: Value) -> dict[str, Value]:
    """Return what `**value` passes."""
    if isinstance(value, OneOf):
        found = [keywords(m, option) for option in value.options]
        names = dict.fromkeys(name for entries in found for name in entries)
        return {name: depend(join_all(e[name] for e in found if name in e), value.node) for name in names}
    value = classes.contents(value) or value
    if isinstance(value, Map | Instance):
        named = {key: item for key, item in value.slots.items() if isinstance(key, str)}
        return named | ({"**": value.slots[ANY_VALUE]} if ANY_VALUE in value.slots else {})
    return {} if isinstance(value, Const) else {"**": value}


def item_at(m: Machine, source: Seq, key: Value) -> Value:
    known, rest = source.items
    if isinstance(key, Seq) and key.kind == "slice":
        bounds = [constant(part, ...) for part in key.items.known]
        if all(bound is None or isinstance(bound, int) for bound in bounds) and bounds[2] != 0:
            return Seq(known[slice(*bounds)], rest, source.kind)
        return Seq((), join_all(source.items.all), source.kind)
    place = constant(key)
    if isinstance(place, int):
        if place == 0 and (name := origins.likeliest(m, source.items)):
            return name
        if source.kind == "arguments" and place >= len(known):
            return rest or m.unsure("the command line is not known")
        if -len(known) <= place < len(known) and (place >= 0 or rest is None):
            return depend(known[place], flat(key).node)
        if rest and place in (0, -1):
            events.first_taken(m, rest.node if isinstance(rest, OneOf) else flat(rest).node)
        return rest or join_all(known)
    if isinstance(key, Seq) and key.kind == "mask":
        return Seq(
            [item for item, kept in zip(known, key.items.known, strict=False) if constant(kept, True)],
            rest,
            source.kind,
        )
    if isinstance(key, Seq):
        return _grid_item(m, source, key)
    if source.kind == "array" and flat(key).tags & (MEASURE | GAP):
        return depend(join_all(source.items.all), control.selection(m, flat(key), evident=False))
    return look_up(m, list(source.items.all), key)


def _grid_item(m: Machine, source: Seq, key: Seq) -> Value:
    """Return `matrix[i, j]` and `matrix[:, j]`, where the matrix is kept as lists."""
    if key.kind != "tuple" or len(key.items.known) != 2:
        return Seq([item_at(m, source, part) for part in key.items.known], source.items.rest, source.kind)
    row, column = key.items.known
    picked = item_at(m, source, row)
    if isinstance(row, Seq) and isinstance(picked, Seq):
        rest = picked.items.rest
        return Seq([m.index(item, column) for item in picked.items.known], rest and m.index(rest, column), "array")
    return m.index(picked, column)
