"""Choose the statements of the slice: those that the dataflow needs or that act, and then all that they read."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice

from fairjudge.linters import catalog
from fairjudge.linters.catalog import SLICING
from fairjudge.linters.slicing.dataflow import Dataflow
from fairjudge.linters.slicing.effects import Effects
from fairjudge.linters.slicing.statements import CodeStatement, Definition, Function, Variable, called, statements

_LOOK_AHEAD = 20  # statements, for one that overwrites a value
_PLAIN_DECORATORS = re.compile(r"\b(?:staticmethod|classmethod|property|dataclass|no_grad|inference_mode|\w*cache)\b")


class Selection:
    def __init__(self, files: Mapping[str, ast.Module], flow: Dataflow) -> None:
        self._flow = flow
        self._top = [each for name, module in files.items() for each in statements(name, module)]
        self._program = [each for top in self._top for each in (top, *top.descendants())]
        self._effects = Effects(self._program, flow)
        self._by_node = {each.node: each for each in self._program}
        self._classes = {each.node.name: each.node for each in self._program if isinstance(each.node, ast.ClassDef)}
        self._words = {word for each in self._program for word in each.words}
        self._called_names = {name for each in self._program if self._runs(each) for name in each.bound}
        self._providers = defaultdict[Variable, list[CodeStatement]](list)
        overwritten = {each for block in self._blocks(files) for each in self._overwritten(block)}
        for each in self._program:
            for variable in self._provided(each) if each not in overwritten else ():
                self._providers[variable].append(each)
        self._kept: set[CodeStatement] = set()
        self._wanted: set[Variable] = set()
        self._waiting = defaultdict[CodeStatement, list[CodeStatement]](list)  # for the function or class around them

    def kept(self) -> set[ast.AST]:
        """Return the statements to show, and the imported names among them."""
        pending = [each for each in self._program if self._is_needed(each)]
        pending += self._entered(self._top)
        while pending:
            if (statement := pending.pop()) not in self._kept:
                self._kept.add(statement)
                pending += self._follows_from(statement)
        imports = (each for each in self._kept if isinstance(each.node, ast.Import | ast.ImportFrom))
        return {each.node for each in self._kept} | {alias for each in imports for alias in self._aliases(each)}

    def _is_needed(self, statement: CodeStatement) -> bool:
        if isinstance(statement.node, ast.Import | ast.ImportFrom) or self._effects.is_idle(statement):
            return False
        return bool(statement.lines & self._flow.needed) or (not self._flow.delivers and bool(statement.bound))

    def _entered(self, block: list[CodeStatement]) -> Iterator[CodeStatement]:
        """Yield what must be shown of a module or function that runs, whatever is read of it."""
        for each in block:
            node = each.node
            if isinstance(node, Definition):
                hooks = any(not _PLAIN_DECORATORS.search(ast.unparse(one)) for one in node.decorator_list)
                if hooks or node.name in self._flow.lost:
                    yield each
                continue
            steers = isinstance(node, ast.Return | ast.Global | ast.Nonlocal)
            if steers or self._effects.acts(each) or each.bound == ["*"]:
                yield each
            yield from self._entered(each.children)

    def _follows_from(self, statement: CodeStatement) -> Iterator[CodeStatement]:
        """Yield the statements that must be shown with this one."""
        node = statement.node
        yield from [statement.parent] if statement.parent else ()
        yield from self._waiting.pop(statement, ())
        if isinstance(node, Function):
            yield from self._entered(statement.children)
        elif isinstance(node, ast.ClassDef):
            yield from (each for each in statement.children if self._comes_with_class(each, node))
        elif isinstance(node, ast.For | ast.AsyncFor | ast.While):
            yield from (each for each in statement.descendants() if isinstance(each.node, ast.Break | ast.Continue))
        elif isinstance(node, ast.Try | ast.TryStar):
            yield from (each for each in statement.children if isinstance(each.node, ast.ExceptHandler))
        elif isinstance(node, ast.Match):
            yield from statement.children
        for variable in self._read_by(statement) - self._wanted:
            self._wanted.add(variable)
            for provider in self._providers.get(variable, ()):
                around = provider.parent if provider.is_member else provider.function
                if around is None or around in self._kept:
                    yield provider
                else:
                    self._waiting[around].append(provider)

    def _read_by(self, statement: CodeStatement) -> set[Variable]:
        """Return what it reads. Code that looks names up as it runs could read any."""
        read = statement.reads | {(None, text) for text in statement.texts & self._fields}
        if isinstance(statement.node, ast.ImportFrom):
            read |= {(None, alias.name) for alias in statement.node.names if alias.asname}
        bare = {called(call) for call in statement.calls if isinstance(call.func, ast.Name)}
        if bare & set(SLICING["reads_any_name"]):
            return read | self._providers.keys()
        computed = any(
            called(call) == "getattr" and ast.Constant not in map(type, call.args[1:2]) for call in statement.calls
        )
        if computed or statement.words & set(SLICING["finds_definitions"]):
            return read | {(None, each.node.name) for each in self._program if isinstance(each.node, Definition)}
        return read

    @cached_property
    def _fields(self) -> set[str]:
        return {field for each in self._program if (field := self._effects.inert_field(each))}

    def _provided(self, statement: CodeStatement) -> list[Variable]:
        """Return the variables whose readers need this statement."""
        if statement.is_member:
            return [] if self._is_overridden(statement) else [(None, name) for name in statement.bound]
        if field := self._effects.inert_field(statement):
            return [(None, field)]
        filled = self._effects.fills(statement)
        return [*map(statement.variable, statement.bound), *([filled] if filled else [])]

    def _comes_with_class(self, member: CodeStatement, cls: ast.ClassDef) -> bool:
        """Return whether a member could be used though no code names it, as a library calls `forward`."""
        if not isinstance(member.node, Function):
            return not isinstance(member.node, ast.Pass)
        name = member.node.name
        by_others = name.startswith("__") or name in self._flow.lost or self._has_foreign_base(cls, set())
        return by_others or (name not in self._words and (self._runs(member) or name in SLICING["protocol"]))

    def _is_overridden(self, member: CodeStatement) -> bool:
        """Return whether it is a method in whose place another of its name always runs."""
        node, cls = member.node, member.parent and member.parent.node
        if not (isinstance(node, Function) and isinstance(cls, ast.ClassDef) and self._flow.complete):
            return False
        hidden = node.name in self._called_names and not self._runs(member) and node.name not in SLICING["protocol"]
        return hidden and not self._comes_with_class(member, cls)

    def _runs(self, statement: CodeStatement) -> bool:
        return isinstance(statement.node, Function) and (statement.file, statement.node.lineno) in self._flow.called

    def _has_foreign_base(self, cls: ast.ClassDef, seen: set[str]) -> bool:
        names = {ast.unparse(base) for base in cls.bases} - {"object", "ABC", "abc.ABC"} - seen
        return any(
            name not in self._classes or self._has_foreign_base(self._classes[name], seen | names) for name in names
        )

    def _blocks(self, files: Mapping[str, ast.Module]) -> Iterator[list[CodeStatement]]:
        """Yield the bodies of modules and functions, and of their branches and loops, outside any `try`."""
        pending: list[ast.AST] = list(files.values())
        for node in pending:
            for block in (getattr(node, "body", []), getattr(node, "orelse", [])):
                yield [self._by_node[each] for each in block]
                pending += [each for each in block if not isinstance(each, ast.Try | ast.TryStar)]

    def _overwritten(self, block: list[CodeStatement]) -> Iterator[CodeStatement]:
        """Yield the assignments whose value a later one in the block replaces before anything can read it."""
        for place, statement in enumerate(block):
            if (variable := _assigned(statement)) is None:
                continue
            for later in islice(block, place + 1, place + _LOOK_AHEAD):
                inside = [later, *later.descendants()]
                if any(variable in each.reads or isinstance(each.node, _JUMPS) for each in inside):
                    break
                if _assigned(later) == variable and variable not in self._captured:
                    yield statement
                    break

    @cached_property
    def _captured(self) -> set[Variable]:
        """Return the variables that a function or lambda reads from outside itself, and so at any later time."""
        lambdas = (each for each in self._program if ast.Lambda in map(type, each.parts))
        outer = {variable for each in self._program for variable in each.reads if variable[0] is not each.function}
        return outer.union(*(each.reads for each in lambdas))

    def _aliases(self, statement: CodeStatement) -> Iterator[ast.alias]:
        """Yield the imported names that are used and tell a reader something: `import numpy as np` does not."""
        node = statement.node
        assert isinstance(node, ast.Import | ast.ImportFrom)
        for name, alias in zip(statement.bound, node.names, strict=True):
            module = getattr(node, "module", None) or alias.name
            renamed = isinstance(node, ast.ImportFrom) and alias.asname
            familiar = catalog.is_known(module) and module.partition(".")[0] not in SLICING["fairness_libraries"]
            if (name == "*" or statement.variable(name) in self._wanted) and (renamed or not familiar):
                yield alias


_JUMPS = (ast.Break, ast.Continue, ast.Return)


def _assigned(statement: CodeStatement) -> Variable | None:
    node = statement.node
    if isinstance(node, ast.Assign) and len(node.targets) == 1 and isinstance(node.targets[0], ast.Name):
        return None if statement.is_member else statement.variable(node.targets[0].id)
    return None
