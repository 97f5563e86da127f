"""Remove what never runs, and what tells a reader nothing: docstrings, annotations, messages, seeds and devices."""

import ast
import re
from typing import Any

from fairjudge.linters.catalog import SLICING
from fairjudge.linters.slicing.dataflow import Dataflow

_LEAVES_BLOCK = (ast.Return, ast.Break, ast.Continue, ast.Raise)
_A_MESSAGE = ([ast.Constant], [ast.JoinedStr])
_PLAIN = (ast.Constant, ast.Name, ast.Attribute)
_MAIN = {"__name__"}
_MOVE = re.compile(r"cpu|cuda|to (?i:dev|device)")
_LONG_PATH = re.compile(r"\A(?:/[\w.-]+){3,}(/[\w.-]+/?)\Z")


def folded(file: str, module: ast.Module, flow: Dataflow) -> ast.Module:
    """Return the module, changed in place: a branch whose test always comes out one way is replaced by that side."""
    _Folder(file, flow, {each.arg for each in ast.walk(module) if isinstance(each, ast.arg)}).visit(module)
    return module


class _Folder(ast.NodeTransformer):
    def __init__(self, file: str, flow: Dataflow, parameters: set[str]) -> None:
        self._file, self._flow, self._parameters = file, flow, parameters
        self._changing: set[str] = set()  # what the enclosing loops assign; the analysis follows only two passes
        self._may_be_called_unseen = False

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for field in ("body", "orelse"):
            block = getattr(node, field, None)
            if isinstance(block, list) and not isinstance(node, ast.Module):  # a notebook goes on after an error
                ends = [place for place, statement in enumerate(block) if isinstance(statement, _LEAVES_BLOCK)]
                del block[ends[0] + 1 if ends else len(block) :]
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        was_call = isinstance(node.value, ast.Call)
        self.generic_visit(node)
        return None if isinstance(node.value, ast.Constant) or (was_call and isinstance(node.value, ast.Name)) else node

    def visit_keyword(self, node: ast.keyword) -> Any:
        idle = re.fullmatch(SLICING["idle_arguments"], node.arg or "") and isinstance(node.value, _PLAIN)
        return None if idle and node.arg not in self._parameters else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        """Return `x` for `x.to(device)`, which only moves it."""
        self.generic_visit(node)
        if not isinstance(node.func, ast.Attribute) or node.keywords:
            return node
        moves = _MOVE.fullmatch(" ".join([node.func.attr, *map(_word, node.args)]))
        return node.func.value if moves else node

    def visit_Constant(self, node: ast.Constant) -> Any:
        if isinstance(node.value, str):
            node.value = _LONG_PATH.sub(r"...\1", node.value)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        node.format_spec = None
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> Any:
        node.msg = None
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> Any:
        if isinstance(error := node.exc, ast.Call) and [type(each) for each in error.args] in _A_MESSAGE:
            error.args = error.args if _word(error.func) == "SystemExit" else []
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        self.generic_visit(node)
        return None if len(node.targets) == 1 and _is_same(node.targets[0], node.value) else node

    def visit_arg(self, node: ast.arg) -> Any:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Any:
        outer, node.returns = self._may_be_called_unseen, None
        self._may_be_called_unseen |= node.name in self._flow.lost or node.name == "__exit__"
        self.generic_visit(node)
        self._may_be_called_unseen = outer
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_For(self, node: ast.For | ast.While) -> Any:
        outer = self._changing
        self._changing = outer | {_word(part) for part in ast.walk(node) if _is_assigned(part)}
        self.generic_visit(node)
        self._changing = outer
        return node

    visit_While = visit_For

    def visit_If(self, node: ast.If) -> Any:
        outcome = self._outcome(node.test)
        self.generic_visit(node)
        taken = node.body if outcome else node.orelse
        # The analysis goes on past a `raise` that it finds certain, so it may be wrong there. And a check stays whole.
        if outcome is None or any(isinstance(each, ast.Raise) for each in taken):
            return node
        return taken

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        outcome = self._outcome(node.test)
        self.generic_visit(node)
        return node if outcome is None else node.body if outcome else node.orelse

    def _outcome(self, test: ast.expr) -> bool | None:
        """Return how a switch is set, or None for a test that can go either way or whose outcome is not sure."""
        if isinstance(test, ast.Constant):
            return bool(test.value)
        parts = list(ast.walk(test))
        words = {_word(part) for part in parts} - {""}
        acts = any(isinstance(p, ast.NamedExpr) or (isinstance(p, ast.Call) and _word(p.func) != "get") for p in parts)
        sure = self._flow.complete and not self._may_be_called_unseen and not acts and not words & self._changing
        return self._flow.decided.get((self._file, test.lineno, test.col_offset)) if sure or words == _MAIN else None


def _is_same(target: ast.expr, value: ast.expr) -> bool:
    return isinstance(value, ast.Name | ast.Tuple) and ast.unparse(target) == ast.unparse(value)


def _word(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _is_assigned(node: ast.AST) -> bool:
    return isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store)
