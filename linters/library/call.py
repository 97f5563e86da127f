"""A call into a library, and the registries of the handlers that follow one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from fairjudge.linters.catalog import CatalogEntry
from fairjudge.linters.flow.data import OUTSIDE, Data, blend
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Array, Const, LibraryObject, Value, constant, flat


@dataclass(slots=True)
class Call:
    args: list[Value]
    kwargs: dict[str, Value]
    at: Pos
    spans: dict[int, Pos] = field(default_factory=dict)
    name: str = ""  # the method's name, or the function's qualified name
    entry: CatalogEntry = CatalogEntry("", "")  # noqa: RUF009 - it is frozen

    def get(self, place: int | None, *names: str) -> Value | None:
        """Return an argument, by position or by any of its names. One that is given as None counts as not given."""
        names += self.entry.params[place : place + 1] if place is not None else ()
        found = self.args[place] if place is not None and place < len(self.args) else None
        found = found or next((self.kwargs[name] for name in names if name in self.kwargs), None)
        return None if isinstance(found, Const) and found.value is None else found

    def option(self, name: str, default: Any = None, place: int | None = None) -> Any:
        return constant(self.get(place, name), default)

    def span(self, value: Value | None) -> Pos | None:
        return self.spans.get(id(value))

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]

    def shifted(self, name: str) -> "Call":
        """Return the same call as a method of its first argument."""
        return Call(self.args[1:], self.kwargs, self.at, self.spans, name)

    def blended(self, *more: Data) -> Array:
        return Array(blend([*more, *map(flat, self.values)]))

    def opaque(self, *more: Data) -> Array:
        return self.blended(Data(OUTSIDE), *more)


FunctionHandler = Callable[[Machine, Call], Value]
ArrayMethod = Callable[[Machine, Array, Call], Value]
ObjectMethod = Callable[[Machine, LibraryObject, Call], Value | None]  # None leaves the call to the general protocol
ObjectAttribute = Callable[[Machine, LibraryObject, str], Value | None]

FUNCTIONS: dict[str, FunctionHandler] = {}
ARRAY_METHODS: dict[str, ArrayMethod] = {}
OBJECT_METHODS: dict[str, ObjectMethod] = {}
OBJECT_ATTRIBUTES: dict[str, ObjectAttribute] = {}

_Handler = TypeVar("_Handler")


def _registers(registry: dict[str, Any]) -> Callable[..., Callable[[_Handler], _Handler]]:
    def decorator(*names: str) -> Callable[[_Handler], _Handler]:
        def register(handler: _Handler) -> _Handler:
            registry.update(dict.fromkeys(names, handler))
            return handler

        return register

    return decorator


does = _registers(FUNCTIONS)  # by an entry's `does`, or by a builtin's qualified name
array_method = _registers(ARRAY_METHODS)  # by a key of methods.toml
methods_of = _registers(OBJECT_METHODS)  # by an object's role; "__call__", "__getitem__" and "__iter__" are methods too
attributes_of = _registers(OBJECT_ATTRIBUTES)
