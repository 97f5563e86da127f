"""The small language that the interpreter reads. `lower.py` makes it from libcst's tree."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Pos(NamedTuple):
    """A stretch of a file's Python text, as libcst counts it."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


NOWHERE = Pos("", 0, 0, 0, 0)


@dataclass(slots=True, eq=False)
class Code:
    at: Pos


Block = list[Code]  # an expression in a block is evaluated for its effects


@dataclass(slots=True, eq=False)
class Constant(Code):
    value: object


@dataclass(slots=True, eq=False)
class Name(Code):
    name: str


@dataclass(slots=True, eq=False)
class Attribute(Code):
    owner: Code
    name: str


@dataclass(slots=True, eq=False)
class Subscript(Code):
    owner: Code
    key: Code


@dataclass(slots=True, eq=False)
class Starred(Code):
    value: Code


@dataclass(slots=True, eq=False)
class CallExpr(Code):
    function: Code
    arguments: list[tuple[str | None, Code]]  # the keyword, or "**", or None


@dataclass(slots=True, eq=False)
class Operation(Code):
    operator: str
    operands: list[Code]


@dataclass(slots=True, eq=False)
class Logical(Code):
    operator: Literal["and", "or"]
    left: Code
    right: Code


@dataclass(slots=True, eq=False)
class Conditional(Code):
    test: Code
    then: Code
    otherwise: Code


@dataclass(slots=True, eq=False)
class Collection(Code):
    kind: Literal["list", "tuple", "set", "slice", "text"]
    items: list[Code]


@dataclass(slots=True, eq=False)
class Dictionary(Code):
    pairs: list[tuple[Code | None, Code]]  # no key: `**other`


@dataclass(slots=True, eq=False)
class Comprehension(Code):
    """Its body is ordinary loops and tests around one `Emit`."""

    kind: Literal["list", "set", "dict"]
    body: Block


@dataclass(slots=True, eq=False)
class Emit(Code):
    """`yield`, or the element of a comprehension."""

    value: Code
    key: Code | None = None


class Parameter(NamedTuple):
    name: str
    default: Code | None = None
    kind: Literal["plain", "keyword", "*", "**"] = "plain"


@dataclass(slots=True, eq=False)
class FunctionDef(Code):
    name: str
    parameters: list[Parameter]
    body: Block
    decorators: list[Code]
    generator: bool = False


@dataclass(slots=True, eq=False)
class ClassDef(Code):
    name: str
    bases: list[Code]
    body: Block
    decorators: list[Code]
    fields: list[str]  # annotated names, in order


@dataclass(slots=True, eq=False)
class Assign(Code):
    targets: list[Code]
    value: Code


@dataclass(slots=True, eq=False)
class Update(Code):
    operator: str
    target: Code
    value: Code


@dataclass(slots=True, eq=False)
class If(Code):
    test: Code
    then: Block
    otherwise: Block


@dataclass(slots=True, eq=False)
class Loop(Code):
    target: Code | None  # None for `while`, whose test is `source`
    source: Code
    body: Block
    otherwise: Block


class Handler(NamedTuple):
    catches: list[str]  # empty for a bare `except`
    name: str | None
    body: Block


@dataclass(slots=True, eq=False)
class Try(Code):
    body: Block
    handlers: list[Handler]
    final: Block


@dataclass(slots=True, eq=False)
class Jump(Code):
    kind: Literal["return", "break", "continue", "raise"]
    value: Code | None = None


@dataclass(slots=True, eq=False)
class Import(Code):
    module: str
    level: int
    name: str | None  # what is taken from the module, or "*"
    alias: str | None


@dataclass(slots=True, eq=False)
class Delete(Code):
    target: Code


@dataclass(slots=True, eq=False)
class Outer(Code):
    """`global` or `nonlocal`."""

    names: list[str]
    module_level: bool
