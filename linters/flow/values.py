"""The values that a program's names can hold."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from fairjudge.linters.flow import ir
from fairjudge.linters.flow.data import OUTSIDE, Data, blend, link, merge
from fairjudge.linters.flow.graph import LITERAL, Node

if TYPE_CHECKING:
    from fairjudge.linters.catalog import CatalogEntry

clock = itertools.count()
PERHAPS = Node()  # the origin of a name that may be in a list. As a column, it counts as being there.


class Value:
    __slots__ = ()


class Mutable(Value):
    """All that can change lives in `slots`, and is written through `State`, so that a branch can be undone."""

    __slots__ = ("born", "slots")

    def __init__(self, slots: dict[Any, Any] | None = None) -> None:
        self.slots: dict[Any, Any] = {} if slots is None else slots
        self.born = next(clock)


@dataclass(slots=True, eq=False)
class Const(Value):
    value: Any
    node: Node = LITERAL


NONE, TRUE = Const(None), Const(True)


class Array(Mutable):
    """A table, an array, a tensor, or a number that is not known."""

    __slots__ = ()

    def __init__(self, data: Data) -> None:
        self.slots, self.born = {"data": data}, next(clock)

    @property
    def data(self) -> Data:
        data: Data = self.slots["data"]
        return data


class Counter(Array):
    """A whole number between known limits, such as the epoch."""

    __slots__ = ("limits",)

    def __init__(self, data: Data, limits: tuple[int, int]) -> None:
        super().__init__(data)
        self.limits = limits


class Items(NamedTuple):
    known: tuple[Value, ...] = ()
    rest: Value | None = None  # stands for any number of further items

    @property
    def all(self) -> tuple[Value, ...]:
        return self.known if self.rest is None else (*self.known, self.rest)

    @property
    def sure(self) -> list[Value]:
        return [item for item in self.known if getattr(item, "node", None) is not PERHAPS]


class Seq(Mutable):
    __slots__ = ("kind",)

    def __init__(self, known: Any = (), rest: Value | None = None, kind: str = "list") -> None:
        self.slots, self.born, self.kind = {"items": Items(tuple(known), rest)}, next(clock), kind

    @property
    def items(self) -> Items:
        items: Items = self.slots["items"]
        return items


ANY_KEY, ANY_VALUE, FACTORY = object(), object(), object()  # a Map's slots for entries whose keys are not known


class Map(Mutable):
    __slots__ = ()

    @property
    def entries(self) -> dict[Any, Value]:
        return {key: value for key, value in self.slots.items() if type(key) is not object}

    @property
    def values(self) -> list[Value]:
        return [value for key, value in self.slots.items() if key is not ANY_KEY and key is not FACTORY]


@dataclass(slots=True, eq=False)
class PartialString(Value):
    """A string with parts that are not known."""

    parts: tuple[Value, ...]


@dataclass(slots=True, eq=False)
class OneOf(Value):
    """One of several values. Whatever is made from it also depends on `node`, which chose."""

    options: tuple[Value, ...]
    node: Node = LITERAL
    tags: int = 0


class Scope(Mutable):
    """The variables of a function, or of one of the run's own modules."""

    __slots__ = ("file", "outer", "parent", "stars")

    def __init__(self, parent: Scope | None, file: str) -> None:
        super().__init__()
        self.parent, self.file = parent, file
        self.outer: dict[str, Scope] = {}  # names declared global or nonlocal
        self.stars: list[str] = []  # libraries imported with *


@dataclass(slots=True, eq=False)
class Function(Value):
    code: ir.FunctionDef
    scope: Scope
    defaults: dict[str, Value]
    owner: Class | None = None
    binding: str = ""  # staticmethod, classmethod or property
    setter: Function | None = None  # of a property
    options: list[Any] = field(default_factory=list)  # of a click command


class Class(Mutable):
    __slots__ = ("bases", "code", "order", "record", "subclasses")

    def __init__(self, code: ir.ClassDef, order: list[Class], bases: list[str]) -> None:
        super().__init__()
        self.code, self.order = code, [self, *order]
        self.bases = bases  # the library classes from which it inherits
        self.subclasses: list[Class] = []
        self.record = False  # a dataclass, or the like


class Instance(Mutable):
    __slots__ = ("base", "cls")

    def __init__(self, cls: Class | None, slots: dict[Any, Any] | None = None) -> None:
        super().__init__(slots)
        self.cls = cls
        self.base: LibraryObject | None = None  # the part of it that a library class provides


@dataclass(slots=True, eq=False)
class Partial(Value):
    """A bound method, or `functools.partial`."""

    function: Value
    args: tuple[Value, ...]
    kwargs: dict[str, Value] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Api(Value):
    """A name in a library."""

    name: str


class LibraryObject(Mutable):
    """An object of a library. `slots` holds its arguments and attributes, and under "node" all that has shaped it."""

    __slots__ = ("api", "at", "entry", "role")

    def __init__(
        self, role: str, api: str, at: ir.Pos, slots: dict[str, Any], entry: CatalogEntry | None = None
    ) -> None:
        super().__init__(slots)
        self.role, self.api, self.at, self.entry = role, api, at, entry

    @property
    def node(self) -> Node:
        node: Node = self.slots.get("node", LITERAL)
        return node


@dataclass(slots=True, eq=False)
class LibraryMethod(Value):
    """A method of something that is not the run's own."""

    owner: Value
    name: str


def unknown(node: Node = LITERAL) -> Array:
    return Array(Data(OUTSIDE, node))


def constant(value: Value | None, default: Any = None) -> Any:
    return value.value if isinstance(value, Const) else default


def is_number(value: Value | None) -> bool:
    return isinstance(value, Const) and isinstance(value.value, int | float)


def options(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, OneOf) else (value,)


def from_python(value: Any, depth: int = 0, floats: Node = LITERAL) -> Value:
    """Return the abstract value of a Python literal. `floats` is the origin of the fractions in it."""
    if isinstance(value, list | tuple | dict) and (depth > 8 or len(value) > 200):
        return unknown()
    if isinstance(value, dict):
        return Map({key: from_python(item, depth + 1, floats) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return Seq([from_python(item, depth + 1, floats) for item in value], kind=type(value).__name__)
    return Const(value, floats if isinstance(value, float) else LITERAL)


def children(value: Value) -> list[Value]:
    if isinstance(value, Seq):
        return list(value.items.all)
    if isinstance(value, Map):
        return value.values
    if isinstance(value, Instance):
        return [*value.slots.values(), *([value.base] if value.base else [])]
    if isinstance(value, LibraryObject):
        return [item for item in value.slots.values() if isinstance(item, Value)]
    if isinstance(value, OneOf):
        return list(value.options)
    if isinstance(value, PartialString):
        return list(value.parts)
    if isinstance(value, Partial):
        return [value.function, *value.args, *value.kwargs.values()]
    return [value.owner] if isinstance(value, LibraryMethod) else []


def within(value: Value) -> list[Value]:
    """Return the value and all that it contains, each once."""
    found, seen = [value], {id(value)}
    for item in found:
        for child in children(item):
            if id(child) not in seen:
                seen.add(id(child))
                found.append(child)
    return found


def parts_of(value: Value) -> list[LibraryObject]:
    """Return everything in a network that training changes."""
    found: list[LibraryObject] = []
    for item in within(value):
        if isinstance(item, LibraryObject) and item.role in ("object", "sequence", "base"):
            found.append(item)
        elif isinstance(item, Array):
            found += [model for model in item.data.models if model.api == "parameter"]
    return found


def data_of(value: Value | None, depth: int = 0) -> Data:
    """Return the data that any value holds, merging the items of a container."""
    if isinstance(value, Array):
        return value.data
    if isinstance(value, Const):
        return Data(0, value.node)
    if value is None:
        return Data()
    if isinstance(value, LibraryObject | Instance | LibraryMethod | Partial) or depth > 3:
        found = [v for v in within(value) if isinstance(v, LibraryObject | Const | OneOf | Array)]
        nodes = [v.data.flat.node if isinstance(v, Array) else v.node for v in found]
        return Data(OUTSIDE if depth <= 3 else 0, link(*nodes))
    parts = [data_of(child, depth + 1) for child in children(value)]
    if isinstance(value, PartialString) or (isinstance(value, Seq) and value.kind == "tuple" and len(parts) > 1):
        return blend(part.flat for part in parts)
    if len(parts) > 4:
        parts = [part for part in parts if part.tags or part.node is not LITERAL]
    result = parts[0] if parts else Data()
    for part in parts[1:]:
        result = merge(result, part)
    if isinstance(value, OneOf):
        return result.but(tags=result.tags | value.tags, node=link(result.node, value.node))
    return result


def flat(value: Value | None) -> Data:
    return data_of(value).flat
