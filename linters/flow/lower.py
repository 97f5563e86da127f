"""Translate libcst's tree into the IR, dropping comments, annotations and layout.

Comments, annotations and layout end here.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import libcst as cst
from libcst.helpers import get_full_name_for_node
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider

from fairjudge.linters.flow import ir

_OPERATORS = {
    "Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "FloorDivide": "//", "Modulo": "%", "Power": "**",
    "MatrixMultiply": "@", "BitAnd": "&", "BitOr": "|", "BitXor": "^", "LeftShift": "<<", "RightShift": ">>",
    "Equal": "==", "NotEqual": "!=", "LessThan": "<", "LessThanEqual": "<=", "GreaterThan": ">",
    "GreaterThanEqual": ">=", "In": "in", "NotIn": "not in", "Is": "is", "IsNot": "is not",
    "Not": "not", "Minus": "neg", "Plus": "pos", "BitInvert": "~",
}  # fmt: skip
_KEYWORDS = {"True": True, "False": False, "None": None}


def lower(file: str, module: cst.Module) -> tuple[ir.Block, set[str]]:
    """Return a module's statements, and every string and attribute name in it: any of them may name a column."""
    lowering = _Lowering(file, MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider))
    return lowering.block(module), lowering.words


def _operator(node: cst.CSTNode) -> str:
    return _OPERATORS[type(node).__name__.removesuffix("Assign")]


class _Lowering:
    def __init__(self, file: str, positions: Mapping[cst.CSTNode, CodeRange]) -> None:
        self.file, self.positions = file, positions
        self.words: set[str] = set()
        self.yields = False

    def at(self, node: cst.CSTNode) -> ir.Pos:
        span = self.positions[node]
        return ir.Pos(self.file, span.start.line, span.start.column, span.end.line, span.end.column)

    def block(self, suite: Any) -> ir.Block:
        if suite is None:
            return []
        if isinstance(suite, cst.Else | cst.Finally):
            return self.block(suite.body)
        return [code for statement in suite.body for code in self.statement(statement)]

    def statement(self, node: cst.CSTNode) -> ir.Block:
        if isinstance(node, cst.SimpleStatementLine):
            return self.block(node)
        at = self.at(node)
        match node:
            case cst.Expr():
                return [] if isinstance(node.value, cst.SimpleString) else [self.expression(node.value)]
            case cst.Assign():
                return [ir.Assign(at, [self.expression(t.target) for t in node.targets], self.expression(node.value))]
            case cst.AnnAssign() if node.value:
                return [ir.Assign(at, [self.expression(node.target)], self.expression(node.value))]
            case cst.AugAssign():
                target, value = self.expression(node.target), self.expression(node.value)
                return [ir.Update(at, _operator(node.operator), target, value)]
            case cst.If():
                other = self.statement(node.orelse) if isinstance(node.orelse, cst.If) else self.block(node.orelse)
                return [ir.If(at, self.expression(node.test), self.block(node.body), other)]
            case cst.For():
                target, source = self.expression(node.target), self.expression(node.iter)
                return [ir.Loop(at, target, source, self.block(node.body), self.block(node.orelse))]
            case cst.While():
                return [ir.Loop(at, None, self.expression(node.test), self.block(node.body), self.block(node.orelse))]
            case cst.Try() | cst.TryStar():
                body = self.block(node.body) + self.block(node.orelse)
                return [ir.Try(at, body, [self.handler(h) for h in node.handlers], self.block(node.finalbody))]
            case cst.With():
                return self.with_(node.items, self.block(node.body))
            case cst.FunctionDef():
                return [ir.Assign(at, [ir.Name(at, node.name.value)], self.function(node))]
            case cst.ClassDef():
                return [ir.Assign(at, [ir.Name(at, node.name.value)], self.class_(node))]
            case cst.Return():
                return [ir.Jump(at, "return", self.expression(node.value) if node.value else None)]
            case cst.Raise():
                return [ir.Jump(at, "raise", self.expression(node.exc) if node.exc else None)]
            case cst.Break() | cst.Continue():
                return [ir.Jump(at, "break" if isinstance(node, cst.Break) else "continue")]
            case cst.Assert():
                return [ir.If(at, self.expression(node.test), [], [ir.Jump(at, "raise")])]
            case cst.Import() | cst.ImportFrom():
                return self.imports(node, at)
            case cst.Del():
                return [ir.Delete(at, self.expression(node.target))]
            case cst.Global() | cst.Nonlocal():
                return [ir.Outer(at, [n.name.value for n in node.names], isinstance(node, cst.Global))]
            case cst.Match():
                return self.match(self.expression(node.subject), node.cases)
        return []

    def with_(self, items: Sequence[cst.WithItem], body: ir.Block) -> ir.Block:
        for item in reversed(items):
            at = self.at(item.item)
            manager = ir.Name(at, f"with {at.line}:{at.column}")
            enter, leave = (ir.CallExpr(at, ir.Name(at, name), [(None, manager)]) for name in ("__enter__", "__exit__"))
            named = ir.Assign(at, [self.expression(item.asname.name)] if item.asname else [], enter)
            body = [ir.Assign(at, [manager], self.expression(item.item)), named, ir.Try(at, body, [], [leave])]
        return body

    def handler(self, node: cst.ExceptHandler | cst.ExceptStarHandler) -> ir.Handler:
        types = [e.value for e in node.type.elements] if isinstance(node.type, cst.Tuple) else [node.type]
        name = get_full_name_for_node(node.name.name) if node.name else None
        return ir.Handler([get_full_name_for_node(t) or "" for t in types if t], name, self.block(node.body))

    def imports(self, node: cst.Import | cst.ImportFrom, at: ir.Pos) -> ir.Block:
        if isinstance(node, cst.Import):
            return [ir.Import(at, n.evaluated_name, 0, None, n.evaluated_alias) for n in node.names]
        module, level = (get_full_name_for_node(node.module) or "") if node.module else "", len(node.relative)
        if isinstance(node.names, cst.ImportStar):
            return [ir.Import(at, module, level, "*", None)]
        return [ir.Import(at, module, level, n.evaluated_name, n.evaluated_alias) for n in node.names]

    def match(self, subject: ir.Code, cases: Sequence[cst.MatchCase]) -> ir.Block:
        chain: ir.Block = []
        for case in reversed(cases):
            test = self.pattern(subject, case.pattern)
            if case.guard:
                test = ir.Logical(test.at, "and", test, self.expression(case.guard))
            chain = [ir.If(test.at, test, self.block(case.body), chain)]
        return chain

    def pattern(self, subject: ir.Code, node: cst.MatchPattern) -> ir.Code:
        at = subject.at
        match node:
            case cst.MatchValue() | cst.MatchSingleton():
                return ir.Operation(at, "==", [subject, self.expression(node.value)])
            case cst.MatchOr():
                test = self.pattern(subject, node.patterns[0].pattern)
                for other in node.patterns[1:]:
                    test = ir.Logical(at, "or", test, self.pattern(subject, other.pattern))
                return test
            case cst.MatchAs(pattern=None):
                bound = ir.Assign(at, [ir.Name(at, node.name.value)] if node.name else [], subject)
                return ir.Collection(at, "tuple", [bound])  # binds the name, and is always true
        return ir.CallExpr(at, ir.Name(at, "callable"), [(None, subject)])  # a test whose answer is not known

    def function(self, node: cst.FunctionDef | cst.Lambda) -> ir.FunctionDef:
        def parameter(p: cst.Param, kind: Any) -> ir.Parameter:
            return ir.Parameter(p.name.value, self.expression(p.default) if p.default else None, kind)

        given = node.params
        parameters = [parameter(p, "plain") for p in (*given.posonly_params, *given.params)]
        parameters += [parameter(given.star_arg, "*")] if isinstance(given.star_arg, cst.Param) else []
        parameters += [parameter(p, "keyword") for p in given.kwonly_params]
        parameters += [parameter(given.star_kwarg, "**")] if given.star_kwarg else []
        at = self.at(node)
        if isinstance(node, cst.Lambda):
            return ir.FunctionDef(at, "<lambda>", parameters, [ir.Jump(at, "return", self.expression(node.body))], [])
        outer, self.yields = self.yields, False
        body = self.block(node.body)
        generator, self.yields = self.yields, outer
        decorators = [self.expression(d.decorator) for d in node.decorators]
        return ir.FunctionDef(self.at(node.name), node.name.value, parameters, body, decorators, generator)

    def class_(self, node: cst.ClassDef) -> ir.ClassDef:
        lines = [line for line in node.body.body if isinstance(line, cst.SimpleStatementLine)]
        annotated = [s.target for line in lines for s in line.body if isinstance(s, cst.AnnAssign)]
        return ir.ClassDef(
            self.at(node.name),
            node.name.value,
            [self.expression(base.value) for base in node.bases],
            self.block(node.body),
            [self.expression(d.decorator) for d in node.decorators],
            [target.value for target in annotated if isinstance(target, cst.Name)],
        )

    def expression(self, node: cst.CSTNode) -> ir.Code:
        at, lower = self.at(node), self.expression
        match node:
            case cst.Name():
                return ir.Constant(at, _KEYWORDS[node.value]) if node.value in _KEYWORDS else ir.Name(at, node.value)
            case cst.Attribute():
                self.words.add(node.attr.value)
                return ir.Attribute(at, lower(node.value), node.attr.value)
            case cst.Call():
                return ir.CallExpr(at, lower(node.func), [self.argument(argument) for argument in node.args])
            case cst.SimpleString():
                text = node.raw_value if "\\" not in node.value else node.evaluated_value
                self.words.add(str(text))
                return ir.Constant(at, text)
            case cst.Integer():
                return ir.Constant(at, int(node.value, 0))
            case cst.Float():
                return ir.Constant(at, float(node.value))
            case cst.Subscript():
                keys = [self.key(element.slice, at) for element in node.slice]
                key = keys[0] if len(keys) == 1 else ir.Collection(at, "tuple", keys)
                return ir.Subscript(at, lower(node.value), key)
            case cst.BinaryOperation():
                return ir.Operation(at, _operator(node.operator), [lower(node.left), lower(node.right)])
            case cst.UnaryOperation():
                return ir.Operation(at, _operator(node.operator), [lower(node.expression)])
            case cst.Comparison():
                return self.comparison(node, at)
            case cst.BooleanOperation():
                both = isinstance(node.operator, cst.And)
                return ir.Logical(at, "and" if both else "or", lower(node.left), lower(node.right))
            case cst.IfExp():
                return ir.Conditional(at, lower(node.test), lower(node.body), lower(node.orelse))
            case cst.List() | cst.Tuple() | cst.Set():
                kind: Any = type(node).__name__.lower()
                return ir.Collection(at, kind, [self.element(element) for element in node.elements])
            case cst.Dict():
                pairs = [(lower(e.key) if isinstance(e, cst.DictElement) else None, e.value) for e in node.elements]
                return ir.Dictionary(at, [(key, lower(value)) for key, value in pairs])
            case cst.ListComp() | cst.GeneratorExp() | cst.SetComp():
                body = self.clauses(node.for_in, ir.Emit(at, lower(node.elt)))
                return ir.Comprehension(at, "set" if isinstance(node, cst.SetComp) else "list", body)
            case cst.DictComp():
                entry = ir.Emit(at, lower(node.value), lower(node.key))
                return ir.Comprehension(at, "dict", self.clauses(node.for_in, entry))
            case cst.FormattedString():
                return ir.Collection(at, "text", [self.text(part, at) for part in node.parts])
            case cst.ConcatenatedString():
                return ir.Collection(at, "text", [lower(node.left), lower(node.right)])
            case cst.Lambda():
                return self.function(node)
            case cst.NamedExpr():
                return ir.Assign(at, [lower(node.target)], lower(node.value))
            case cst.Await():
                return lower(node.expression)
            case cst.Yield():
                self.yields = True
                if isinstance(node.value, cst.From):
                    return ir.Emit(at, ir.Starred(at, lower(node.value.item)))
                return ir.Emit(at, lower(node.value) if node.value else ir.Constant(at, None))
        return ir.Constant(at, ...)

    def argument(self, node: cst.Arg) -> tuple[str | None, ir.Code]:
        value = self.expression(node.value)
        if node.star == "*":
            return None, ir.Starred(value.at, value)
        return node.keyword.value if node.keyword else node.star or None, value

    def element(self, node: cst.BaseElement) -> ir.Code:
        value = self.expression(node.value)
        return ir.Starred(value.at, value) if isinstance(node, cst.StarredElement) else value

    def key(self, node: cst.BaseSlice, at: ir.Pos) -> ir.Code:
        if isinstance(node, cst.Slice):
            parts = (node.lower, node.upper, node.step)
            return ir.Collection(at, "slice", [self.expression(p) if p else ir.Constant(at, None) for p in parts])
        assert isinstance(node, cst.Index)
        return self.expression(node.value)

    def text(self, part: cst.BaseFormattedStringContent, at: ir.Pos) -> ir.Code:
        if isinstance(part, cst.FormattedStringExpression):
            return self.expression(part.expression)
        assert isinstance(part, cst.FormattedStringText)
        return ir.Constant(at, part.value)

    def comparison(self, node: cst.Comparison, at: ir.Pos) -> ir.Code:
        left, tests = self.expression(node.left), []
        for target in node.comparisons:
            right = self.expression(target.comparator)
            tests.append(ir.Operation(at, _operator(target.operator), [left, right]))
            left = right
        result: ir.Code = tests[0]
        for test in tests[1:]:
            result = ir.Logical(at, "and", result, test)
        return result

    def clauses(self, node: cst.CompFor, innermost: ir.Code) -> ir.Block:
        body = self.clauses(node.inner_for_in, innermost) if node.inner_for_in else [innermost]
        for condition in reversed(node.ifs):
            test = self.expression(condition.test)
            body = [ir.If(test.at, test, body, [])]
        return [ir.Loop(innermost.at, self.expression(node.target), self.expression(node.iter), body, [])]
