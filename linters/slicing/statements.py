"""Each statement of a program, with its place, its scope and the names in it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from fairjudge.linters.slicing.source import Verbatim

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
# A name, with the function that it is local to. All files share one scope for the rest, attributes included.
Variable = tuple["CodeStatement | None", str]

_NESTED = (ast.stmt, ast.ExceptHandler, ast.match_case)
_NAME_IN_TEXT = re.compile(r"[@{](\w+)")  # as `DataFrame.query` and `str.format` read it


@dataclass(eq=False)
class CodeStatement:
    """A simple statement, or the head of a compound one. An `except` or a `case` counts as one too."""

    file: str
    node: ast.AST
    parent: "CodeStatement | None"
    children: list["CodeStatement"] = field(default_factory=list)

    @cached_property
    def parts(self) -> list[ast.AST]:
        """Return its own syntax nodes, without those of the statements under it."""
        own = (child for child in ast.iter_child_nodes(self.node) if not isinstance(child, _NESTED))
        return [part for child in own for part in ast.walk(child)]

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [part for part in self.parts if isinstance(part, ast.Call)]

    @cached_property
    def lines(self) -> set[tuple[str, int]]:
        first = getattr(self.node, "lineno", 0)
        return {(self.file, line) for line in {first, *(getattr(part, "lineno", first) for part in self.parts)}}

    @cached_property
    def texts(self) -> set[str]:
        return {part.value for part in self.parts if isinstance(part, ast.Constant) and isinstance(part.value, str)}

    @cached_property
    def function(self) -> "CodeStatement | None":
        """Return the function that it is in."""
        return self.parent and (self.parent if isinstance(self.parent.node, Function) else self.parent.function)

    @property
    def is_member(self) -> bool:
        return bool(self.parent and isinstance(self.parent.node, ast.ClassDef))

    @cached_property
    def bound(self) -> list[str]:
        """Return the names that it binds."""
        if isinstance(self.node, Definition):
            return [self.node.name]
        if isinstance(self.node, ast.Import | ast.ImportFrom):
            return [(alias.asname or alias.name).partition(".")[0] for alias in self.node.names]
        inner = {id(p) for each in self.parts if isinstance(each, ast.comprehension) for p in ast.walk(each.target)}
        names = (part for part in self.parts if isinstance(part, ast.Name) and id(part) not in inner)
        return [name.id for name in names if isinstance(name.ctx, ast.Store)]

    @cached_property
    def parameters(self) -> set[str]:
        return {part.arg for part in self.parts if isinstance(part, ast.arg)}

    @cached_property
    def locals(self) -> set[str]:
        """Return the names that are local to it, if it is a function."""
        own = [each for each in self.descendants() if each.function is self]
        outer = {name for each in own if isinstance(each.node, ast.Global | ast.Nonlocal) for name in each.node.names}
        return self.parameters | {name for each in own if not each.is_member for name in each.bound} - outer

    @cached_property
    def words(self) -> set[str]:
        """Return the names and attributes that it reads, whatever their scope."""
        return {name for _, name in self.reads}

    @cached_property
    def reads(self) -> set[Variable]:
        if isinstance(self.node, Verbatim):
            return {(None, word) for word in re.findall(r"\w+", self.node.text)}
        names = {part.id for part in self.parts if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Store)}
        names.update(self.bound if isinstance(self.node, ast.AugAssign) else ())
        names.update(name for text in self.texts for name in _NAME_IN_TEXT.findall(text))
        attributes = {part.attr for part in self.parts if isinstance(part, ast.Attribute)}
        if any(called(call) in ("getattr", "hasattr", "methodcaller") for call in self.calls):
            attributes |= self.texts
        return {*map(self.variable, names), *((None, name) for name in attributes)}

    def variable(self, name: str) -> Variable:
        scope = self.function
        while scope and name not in scope.locals:
            scope = scope.function
        return scope, name

    def descendants(self) -> Iterator["CodeStatement"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def statements(file: str, node: ast.AST, parent: CodeStatement | None = None) -> list[CodeStatement]:
    """Return the statements directly under a node, each with its own."""
    found = [CodeStatement(file, child, parent) for child in ast.iter_child_nodes(node) if isinstance(child, _NESTED)]
    for statement in found:
        statement.children = statements(file, statement.node, statement)
    return found


def called(call: ast.Call) -> str:
    """Return the last part of the name of what is called, as `fit` of `model.fit(X)`."""
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def owner(node: ast.AST) -> str:
    """Return the name at which a chain of attributes, subscripts and calls starts, or "" if at something else."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
