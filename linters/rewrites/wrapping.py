"""The libcst side of a twin: put calls to the runtime around expressions."""

import difflib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import libcst as cst
import libcst.matchers as m
from libcst.metadata import MetadataWrapper, PositionProvider

from fairjudge.core.code_facts import Handle
from fairjudge.core.evidence import Span
from fairjudge.core.notebooks import cells, without_magics
from fairjudge.core.vocabulary import Kind
from fairjudge.linters.catalog import MITIGATORS
from fairjudge.linters.rewrites.editing import UNREADABLE
from fairjudge.linters.rewrites.targets import Targets, Wrap

_RUNTIME = "fairjudge_twin"


@cache
def runtime_files() -> dict[str, str]:
    """Return the files of the package that a twin imports, by path: its modules, and the catalog's rows on twins."""
    folder = Path(__file__).parent / "runtime"
    files = {f"{_RUNTIME}/{path.name}": path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.py"))}
    return files | {f"{_RUNTIME}/twins.json": json.dumps({name: row.twin for name, row in MITIGATORS.items()})}


def neutralise(
    files: dict[str, str], kind: Kind, handles: Iterable[Handle], saved: dict[str, str]
) -> tuple[dict[str, str], bool]:
    """Return the files that change, and whether every handle was found.

    `files` holds a notebook as its Python, and `saved` holds it as it was saved, which places its cells.
    """
    wanted = {(handle.span.file, _corners(handle.span, saved)): handle.role for handle in handles}
    changed = {}
    for name in sorted({file for file, _ in wanted} & files.keys()):
        try:
            wrapper = MetadataWrapper(cst.parse_module(files[name]), unsafe_skip_copy=True)
            targets, wraps = Targets(wrapper, kind), dict[cst.CSTNode, Wrap]()
            for node, at in wrapper.resolve(PositionProvider).items():
                place = (name, (at.start.line, at.start.column, at.end.line, at.end.column))
                if place in wanted and isinstance(node, cst.BaseExpression) and targets.is_read(node):
                    wraps.update(targets.of(node, wanted.pop(place)))
            if wraps:
                changed[name] = _with_import(wrapper.module.visit(_Wrapper(wraps))).code
        except UNREADABLE:
            return {}, False
    return changed, not wanted


def hold_branches(files: dict[str, str], *, watcher: str | None = None) -> dict[str, str]:
    """Return the Python files with the test of each `if` and `assert` passed to the runtime, which records or
    fixes it. Each file gains one line, which imports the runtime and `watcher`. That module is shown each matrix
    product.
    """
    held = {}
    for name, text in files.items():
        try:
            if name.endswith((".py", ".ipynb")):
                module = cst.parse_module(text).visit(_Branches(name))
                if watcher and ("@" in text or ".dot(" in text):
                    module = module.visit(_Products(watcher))
                held[name] = _with_import(module, watcher).code
        except UNREADABLE:
            continue
    return held


def diff(files: dict[str, str], changed: dict[str, str]) -> str:
    return "".join(
        line if line.endswith("\n") else line + "\n"
        for name, text in changed.items()
        for line in difflib.unified_diff(files[name].splitlines(True), text.splitlines(True), name, name, n=1)
    )


def _corners(span: Span, saved: dict[str, str]) -> tuple[int, int, int, int]:
    above = 0
    if span.cell is not None and span.file in saved:
        earlier = (text for _, kind, text in cells(span.file, saved[span.file])[: span.cell - 1] if kind == "code")
        above = sum(without_magics(text).count("\n") + 2 for text in earlier)
    return span.line + above, span.column, span.end_line + above, span.end_column


def _call(helper: str, *values: cst.BaseExpression) -> cst.Call:
    bracketed = (
        value.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
        if isinstance(value, cst.Tuple | cst.GeneratorExp | cst.Yield) and not value.lpar
        else value
        for value in values
    )
    return cst.Call(cst.Attribute(cst.Name(_RUNTIME), cst.Name(helper)), [cst.Arg(value) for value in bracketed])


def _with_import(module: cst.Module, other: str | None = None) -> cst.Module:
    must_lead = m.SimpleStatementLine([m.Expr(m.SimpleString()) | m.ImportFrom(module=m.Name("__future__"))])
    body = list(module.body)
    place = next((index for index, statement in enumerate(body) if not m.matches(statement, must_lead)), len(body))
    names = [cst.ImportAlias(cst.Name(name)) for name in (_RUNTIME, other) if name]
    body.insert(place, cst.SimpleStatementLine([cst.Import(names)]))
    return module.with_changes(body=body)


class _Wrapper(cst.CSTTransformer):
    def __init__(self, wraps: dict[cst.CSTNode, Wrap]) -> None:
        self._wraps = wraps

    def on_leave(self, original_node: cst.CSTNode, updated_node: Any) -> Any:
        wrap, node = self._wraps.get(original_node), updated_node
        if wrap is None:
            return node
        if not wrap.on_receiver:
            return _call(wrap.helper, node, *wrap.arguments)
        if isinstance(node, cst.Subscript):
            return node.with_changes(value=_call(wrap.helper, node.value))
        return node.with_changes(func=node.func.with_changes(value=_call(wrap.helper, node.func.value)))


class _Branches(cst.CSTTransformer):
    """It numbers statements, which no other rewrite adds to, so a script and its twins agree on the numbers."""

    def __init__(self, file: str) -> None:
        self._file, self._count = file, 0

    def _held(self, test: cst.BaseExpression) -> cst.Call:
        self._count += 1
        return _call("branch", cst.SimpleString(repr(f"{self._file}:{self._count}")), test)

    def leave_If(self, original_node: cst.If, updated_node: cst.If) -> cst.If:
        space = cst.SimpleWhitespace(" ")
        return updated_node.with_changes(test=self._held(updated_node.test), whitespace_before_test=space)

    def leave_Assert(self, original_node: cst.Assert, updated_node: cst.Assert) -> cst.Assert:
        space = cst.SimpleWhitespace(" ")
        return updated_node.with_changes(test=self._held(updated_node.test), whitespace_after_assert=space)


class _Products(cst.CSTTransformer):
    """It passes the left side of each `@` and `.dot(...)` through a module's `operand`, and moves no line."""

    def __init__(self, module: str) -> None:
        self._operand = cst.Attribute(cst.Name(module), cst.Name("operand"))

    def leave_BinaryOperation(
        self, original_node: cst.BinaryOperation, updated_node: cst.BinaryOperation
    ) -> cst.BinaryOperation:
        if not isinstance(updated_node.operator, cst.MatrixMultiply):
            return updated_node
        return updated_node.with_changes(left=cst.Call(self._operand, [cst.Arg(updated_node.left)]))

    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.Call:
        method = updated_node.func
        if not isinstance(method, cst.Attribute) or method.attr.value != "dot":
            return updated_node
        return updated_node.with_changes(
            func=method.with_changes(value=cst.Call(self._operand, [cst.Arg(method.value)]))
        )
