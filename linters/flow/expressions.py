"""Evaluate expressions."""

from collections.abc import Callable
from typing import Any

from fairjudge.linters import catalog
from fairjudge.linters.flow import (
    arithmetic,
    calls,
    classes,
    containers,
    control,
    ir,
    operators,
    specification_uses,
    statements,
)
from fairjudge.linters.flow.data import GROUP, IN_GROUP, PRED, ROW
from fairjudge.linters.flow.graph import Node, Note
from fairjudge.linters.flow.lattice import join, join_all
from fairjudge.linters.flow.machine import BlockExit, Frame, Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Const,
    Function,
    Items,
    Map,
    Partial,
    Scope,
    Seq,
    Value,
    flat,
)


def evaluate(m: Machine, code: ir.Code) -> Value:
    m.steps += 1
    return _EXPRESSIONS[type(code)](m, code)


def _name(m: Machine, code: ir.Name) -> Value:
    scope = m.frame.scope
    while True:
        value: Value | None = scope.slots.get(code.name)
        if value is not None:
            return _use_of_group(value, code) if type(value) is Array else value
        if scope.parent is None:
            break
        scope = scope.parent
    if not catalog.is_builtin(code.name) and scope.stars:
        names = [f"{library}.{code.name}" for library in reversed(scope.stars)]
        return Api(next((name for name in names if catalog.lookup(name)), names[0]))
    return Api(f"builtins.{code.name}")


def _use_of_group(array: Array, code: ir.Name) -> Array:
    """Return the groups with a new node for this mention.

    Each mention of the groups is a read of its own, so that a rewrite can take hold of one use and no other.
    """
    data = array.data
    if data.event != IN_GROUP or data.tags & (ROW | GROUP | PRED) != ROW | GROUP or data.node.note == Note.ONE_OF_MANY:
        return array
    return Array(data.but(node=Node((data.node,), code.at, "read")))


def _attribute(m: Machine, code: ir.Attribute, called: bool = False) -> Value:
    owner = evaluate(m, code.owner)
    m.at = code.at
    return m.attribute(owner, code.name, called)


def _subscript(m: Machine, code: ir.Subscript) -> Value:
    owner, key = evaluate(m, code.owner), evaluate(m, code.key)
    m.at = code.at
    return m.index(owner, key)


def _call(m: Machine, code: ir.CallExpr) -> Value:
    written = code.function
    function = _attribute(m, written, called=True) if isinstance(written, ir.Attribute) else evaluate(m, written)
    names_arguments = isinstance(function, Function | Partial) or getattr(function, "name", "") == "assign"
    args: list[Value] = []
    kwargs: dict[str, Value] = {}
    spans: dict[int, ir.Pos] = {}
    for keyword, argument in code.arguments:
        if isinstance(argument, ir.Starred):
            args += m.items(evaluate(m, argument.value)).all
            continue
        value = evaluate(m, argument)
        if keyword == "**":
            kwargs |= containers.keywords(m, value)
            continue
        spans[id(value)] = argument.at
        if names_arguments and not isinstance(argument, ir.Name):
            statements.note_weights(m, value, argument.at)
        if keyword is None:
            args.append(value)
        else:
            kwargs[keyword] = value
    m.at = code.at
    return m.call(function, args, kwargs, spans)


def _operation(m: Machine, code: ir.Operation) -> Value:
    operands = [evaluate(m, operand) for operand in code.operands]
    m.at = code.at
    result = operators.operate(m, code.operator, operands, (code.operands[0].at, code.operands[-1].at))
    return specification_uses.operation(m, code, operands, result)


def _logical(m: Machine, code: ir.Logical) -> Value:
    left = evaluate(m, code.left)
    decided = control.truth(left)
    if decided is not None:
        m.decisions += 1
        return evaluate(m, code.right) if decided == (code.operator == "and") else left
    right = evaluate(m, code.right)
    m.at = code.at
    if isinstance(right, Const) and isinstance(right.value, bool):
        return left if right.value == (code.operator == "and") else right
    if isinstance(left, Array) and isinstance(right, Array) and flat(left).tags & flat(right).tags & ROW:
        return arithmetic.binary(m, "&" if code.operator == "and" else "|", left, right)
    return join(left, right)


def _conditional(m: Machine, code: ir.Conditional) -> Value:
    decided, test = control.test_of(m, code.test)
    if decided is not None:
        statements.dead_code(m, [code.otherwise if decided else code.then], code.test)
        return evaluate(m, code.then if decided else code.otherwise)
    values: dict[bool, Value] = {}

    def follow(taken: bool) -> BlockExit:
        values[taken] = evaluate(m, code.then if taken else code.otherwise)
        return "next"

    control.branch(m, test, lambda: follow(True), lambda: follow(False))
    m.at = code.at
    return control.choose(m, test, values.get(True), values.get(False))


def _collection(m: Machine, code: ir.Collection) -> Value:
    known: list[Value] = []
    rest: list[Value] = []
    for item in code.items:
        if isinstance(item, ir.Starred):
            more = m.items(evaluate(m, item.value))
            known += more.known
            rest += Items((), more.rest).all
        else:
            known.append(evaluate(m, item))
    if code.kind == "text":
        return operators.text(known)
    return Seq(known, join_all(rest) if rest else None, code.kind)


def _dictionary(m: Machine, code: ir.Dictionary) -> Value:
    result = Map()
    for key, value in code.pairs:
        if key is None:
            m.method(result, "update", evaluate(m, value))
        else:
            name, entry = evaluate(m, key), evaluate(m, value)
            if not isinstance(value, ir.Name):
                statements.note_weights(m, entry, value.at)
            containers.store(m, result, name, entry, plain=True)
    return result


def _comprehension(m: Machine, code: ir.Comprehension) -> Value:
    result = Map() if code.kind == "dict" else Seq(kind=code.kind)
    outer = m.frame
    m.frame = Frame(Scope(outer.scope, outer.scope.file), outer.function, outer.first, result, depth=len(m.tests))
    try:
        m.run(code.body)
    finally:
        m.frame = outer
    return result


def _emit(m: Machine, code: ir.Emit) -> Value:
    target = m.frame.emitted
    if isinstance(code.value, ir.Starred):
        return m.method(target or Seq(), "extend", evaluate(m, code.value.value))
    value = evaluate(m, code.value)
    if isinstance(target, Map) and code.key:
        containers.store(m, target, evaluate(m, code.key), value)
    elif isinstance(target, Seq):
        containers.append(m, target, value)
    return NONE


_EXPRESSIONS: dict[type, Callable[[Machine, Any], Value]] = {
    ir.Constant: lambda m, code: Const(code.value),
    ir.Name: _name,
    ir.Attribute: _attribute,
    ir.Subscript: _subscript,
    ir.Starred: lambda m, code: evaluate(m, code.value),
    ir.CallExpr: _call,
    ir.Operation: _operation,
    ir.Logical: _logical,
    ir.Conditional: _conditional,
    ir.Collection: _collection,
    ir.Dictionary: _dictionary,
    ir.Comprehension: _comprehension,
    ir.Emit: _emit,
    ir.FunctionDef: calls.define,
    ir.ClassDef: classes.define,
    ir.Assign: statements.assignment,
}
