"""What a statement does beyond binding names. Where that is not known, it is taken to matter."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence

from fairjudge.linters import catalog
from fairjudge.linters.catalog import SLICING, WORDS
from fairjudge.linters.slicing.dataflow import Dataflow
from fairjudge.linters.slicing.source import Verbatim
from fairjudge.linters.slicing.statements import CodeStatement, Function, Variable, called, owner

_NEW_VALUES = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.BinOp, ast.Constant)
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_NEW_FROM = ("copy", "list", "dict", "set", "defaultdict", "Counter")
_MAY_BE_VIEWS = re.compile(r"as_?\w+|from_numpy|ravel|reshape|squeeze|transpose")


def listed(kind: str, call: ast.Call) -> bool:
    return bool(re.fullmatch(SLICING[kind], called(call)))


class Effects:
    def __init__(self, program: Sequence[CodeStatement], flow: Dataflow) -> None:
        self._flow = flow
        self._libraries: dict[str, str] = {}  # the module that each imported name comes from
        self._bindings = defaultdict[Variable, list[CodeStatement]](list)
        self._functions = defaultdict[str, list[CodeStatement]](list)  # and classes
        self._acting: dict[str, bool] = {}  # by the name of a function or class
        for each in program:
            for name in each.bound:
                self._bindings[each.variable(name)].append(each)
            if isinstance(each.node, ast.Import | ast.ImportFrom):
                for name, alias in zip(each.bound, each.node.names, strict=True):
                    self._libraries[name] = getattr(each.node, "module", None) or alias.name
            elif isinstance(each.node, Function | ast.ClassDef):
                self._functions[each.node.name].append(each)
        self._own = set(filter(self._is_own, self._bindings))
        self._figures = _figures(program, flow)

    def fills(self, statement: CodeStatement) -> Variable | None:
        """Return the one variable whose value it changes, as `w[mask] = 2` does, if no other name can share that."""
        node, target = statement.node, None
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and listed("filling", node.value):
            target = node.value.func
        elif len(stores := _stores(statement)) == 1:
            target = stores[0]
        elif isinstance(node, ast.AugAssign):
            target = node.target
        direct = target and re.fullmatch(r"\w+(?:\.i?(?:loc|at))?", ast.unparse(getattr(target, "value", target)))
        variable = statement.variable(owner(target)) if target and direct else None  # `frames[0]` may have another name
        return variable if variable in self._own else None

    def inert_field(self, statement: CodeStatement) -> str | None:
        """Return the column or attribute that it sets, if the dataflow shows that the value goes nowhere."""
        if statement.lines & self._flow.inert and len(stores := _stores(statement)) == 1:
            key = stores[0].attr if isinstance(stores[0], ast.Attribute) else getattr(stores[0].slice, "value", None)
            return key if isinstance(key, str) else None
        return None

    def is_idle(self, statement: CodeStatement) -> bool:
        """Return whether it sets up the process, tells of progress, checks a form, decorates a plot or is in vain."""
        node = statement.node
        if isinstance(node, ast.Assert | ast.Raise):
            return self._checks_form(statement if isinstance(node, ast.Assert) else statement.parent)
        if isinstance(node, ast.Assign) and "environ" in statement.words and _stores(statement):
            return any(re.fullmatch(SLICING["machine_settings"], text) for text in statement.texts)
        if not (isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call)):
            return False
        if any(called(each) in self._functions or listed("changing", each) for each in statement.calls[1:]):
            return False
        shown = [part for each in call.args if isinstance(each, ast.JoinedStr) for part in ast.walk(each)]
        shown += [part for each in call.keywords for part in ast.walk(each)]
        if any(isinstance(part, ast.Name) and statement.variable(part.id) in self._figures for part in shown):
            return False  # as in a plot's title, or a field of a log
        if called(call) == "error" and statement.parent and self._tests_a_figure(statement.parent):
            return False  # a parser's ends the program
        if listed("messages", call) and (call.args or called(call) == "print"):
            if not any(isinstance(part, ast.Name) for each in call.args for part in ast.walk(each)):
                return not _under_a_limit(statement)
            return all(map(_is_bookkeeping, call.args)) and not self._may_report(statement)
        if called(call) in self._functions:
            return False
        if listed("copying", call) and owner(call) not in self._libraries and not statement.file.endswith(".ipynb"):
            return not any(keyword.arg in ("inplace", None) for keyword in call.keywords) and self._flow.complete
        plots = catalog.shows(self._libraries.get(owner(call), ""))
        return listed("housekeeping", call) or listed("axes", call) or (plots and listed("decoration", call))

    def _may_report(self, statement: CodeStatement) -> bool:
        """Return whether it could show or test a figure or a group, by the dataflow or else by its words."""
        words = re.sub(r"[\W_]+", " ", " ".join([*statement.words, *statement.texts])).lower()
        named = any(re.sub(r"[\W_]+", " ", column).lower() in words for column in self._flow.protected)
        worded = re.search(rf"\b(?:{SLICING['figures']}|{WORDS['metric']}\b)", words)
        return bool(statement.lines & self._flow.reporting or named or worded or _under_a_limit(statement))

    def _tests_a_figure(self, head: CodeStatement) -> bool:
        return isinstance(head.node, ast.Assert | ast.If) and not self._figures.isdisjoint(head.reads)

    def _checks_form(self, head: CodeStatement | None) -> bool:
        """Return whether an `assert` or an `if` tests only such things as a length, or that a file exists."""
        if head is None or not isinstance(head.node, ast.Assert | ast.If) or head.words & self._functions.keys():
            return False
        comparisons = [part for part in head.parts if isinstance(part, ast.Compare)]
        worded = any(re.fullmatch(SLICING["form"], word) for word in head.words)
        counts = any(isinstance(getattr(each.comparators[0], "value", None), int) for each in comparisons)
        of_form = worded or bool(comparisons) if self._flow.complete else worded and not counts  # as of failed checks
        of_figure = self._may_report(head) or self._tests_a_figure(head) or any(map(_has_limit, comparisons))
        return of_form and not of_figure

    def acts(self, statement: CodeStatement) -> bool:
        """Return whether running it could matter even if no name that it binds or fills is ever read."""
        node = statement.node
        if isinstance(node, Function | ast.ClassDef) or self.is_idle(statement):
            return False
        if isinstance(node, Verbatim | ast.Raise | ast.Assert):
            return True
        calls = statement.calls
        if self.fills(statement) or self.inert_field(statement):
            calls = calls[isinstance(node, ast.Expr) :]
        elif _stores(statement) or isinstance(node, ast.AugAssign):
            return True
        elif isinstance(node, ast.Expr):  # a function of the run's own may do nothing that matters
            plain = isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Name)
            if not (plain and called(calls[0]) in self._functions):
                return True
        return any(self._call_acts(statement, call) for call in calls)

    def _call_acts(self, statement: CodeStatement, call: ast.Call) -> bool:
        if called(call) in self._functions:
            return self._definition_acts(called(call))
        library = self._libraries.get(owner(call))
        if library and not catalog.is_known(library):
            return True
        in_place = any(each.arg == "inplace" and getattr(each.value, "value", None) is True for each in call.keywords)
        if library in (None, "os", "sys") and (in_place or listed("without_result", call)):
            return True
        if isinstance(call.func, ast.Name):  # a function that is held in a variable could be any
            return called(call) == "print" or (not library and not catalog.is_builtin(called(call)))
        fits_new_model = called(call) == "fit" and isinstance(getattr(call.func, "value", None), ast.Call)
        return listed("changing", call) and not fits_new_model and not statement.lines & self._flow.inert

    def _definition_acts(self, name: str) -> bool:
        if name not in self._acting:
            self._acting[name] = True  # for a function that calls itself
            definitions = self._functions[name]
            decorated = any(isinstance(each.node, Function) and each.node.decorator_list for each in definitions)
            inside = (each for definition in definitions for each in definition.descendants())
            self._acting[name] = decorated or any(self.acts(each) or _rebinds_outside(each) for each in inside)
        return self._acting[name]

    def _is_own(self, variable: Variable) -> bool:
        """Return whether a variable only ever holds a value that was made for it."""
        scope, name = variable
        made = [each for each in self._bindings.get(variable, ()) if not isinstance(each.node, ast.AugAssign)]
        if scope and name in scope.parameters and not (made and made[0] is scope.children[0]):
            return False
        return bool(made) and all(self._is_new(each.node) for each in made)

    def _is_new(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Assign) or len(node.targets) > 1 or not isinstance(node.targets[0], ast.Name):
            return False
        if isinstance(call := node.value, ast.Call):
            library = self._libraries.get(owner(call), "")
            makes = library.partition(".")[0] in SLICING["makers"] and not _MAY_BE_VIEWS.fullmatch(called(call))
            return makes or called(call) in _NEW_FROM
        return isinstance(node.value, _NEW_VALUES)


def _figures(program: Sequence[CodeStatement], flow: Dataflow) -> set[Variable]:
    """Return the variables that hold a figure, or what comes of holding one to a limit, as `low = rates < 0.8` does."""
    assignments = [each for each in program if isinstance(each.node, ast.Assign | ast.AnnAssign)]
    found = {each.variable(name) for each in assignments if each.lines & flow.measures for name in each.bound}
    return found | {
        each.variable(name)
        for each in assignments
        if each.reads & found and any(isinstance(part, _ORDERS) for part in each.parts)
        for name in each.bound
    }


def _under_a_limit(statement: CodeStatement) -> bool:
    """Return whether it runs only where a figure is above or below another, which its fixed text then reports."""
    head = statement.parent
    return bool(head and isinstance(head.node, ast.If) and any(isinstance(part, _ORDERS) for part in head.parts))


def _stores(statement: CodeStatement) -> list[ast.Attribute | ast.Subscript]:
    parts = (part for part in statement.parts if isinstance(part, ast.Attribute | ast.Subscript))
    return [part for part in parts if not isinstance(part.ctx, ast.Load)]


def _has_limit(comparison: ast.Compare) -> bool:
    """Return whether it holds something to a limit, other than the 0 and 1 between which a probability lies."""
    sides = [getattr(side, "value", None) for side in (comparison.left, *comparison.comparators)]
    return any(isinstance(op, _ORDERS) for op in comparison.ops) and not any(side in (0, 1) for side in sides)


def _is_bookkeeping(shown: ast.AST) -> bool:
    """Return whether an expression gives only such things as fixed text, a path, a size or the time."""
    name = called(shown) if isinstance(shown, ast.Call) else getattr(shown, "attr", None) or getattr(shown, "id", None)
    if name:
        return bool(re.fullmatch(SLICING["bookkeeping"], name.lower()))
    if isinstance(shown, ast.BinOp) and isinstance(shown.op, ast.Div) and isinstance(shown.right, ast.Call):
        return False  # a share, such as `len(approved) / len(rows)`
    return all(map(_is_bookkeeping, ast.iter_child_nodes(shown)))


def _rebinds_outside(statement: CodeStatement) -> bool:
    return isinstance(statement.node, ast.Global | ast.Nonlocal)
