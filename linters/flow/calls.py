"""Calls of the run's own functions. Each call is followed with its own arguments."""

from collections.abc import Sequence

from fairjudge.linters.flow import classes, control, ir, unknown_calls
from fairjudge.linters.flow.data import ANY, OPEN, OUTSIDE, ROW, Data
from fairjudge.linters.flow.lattice import join
from fairjudge.linters.flow.machine import Frame, Machine
from fairjudge.linters.flow.values import (
    NONE,
    Api,
    Array,
    Class,
    Const,
    Function,
    Instance,
    LibraryMethod,
    LibraryObject,
    Map,
    OneOf,
    Partial,
    Scope,
    Seq,
    Value,
    flat,
)

MAX_DEPTH = 24
MAX_CALLS = 400  # of one function. Beyond it the function counts as unknown, so that no call tree can explode.
_BINDINGS = {"staticmethod", "classmethod", "property", "cached_property", "contextmanager"}


def define(m: Machine, code: ir.FunctionDef) -> Value:
    defaults = {p.name: m.evaluate(p.default) for p in code.parameters if p.default}
    function = Function(code, m.frame.scope, defaults)
    if code.name != "<lambda>":
        m.defined.setdefault(code, function)
    result: Value = function
    for written in reversed(code.decorators):
        decorator = m.evaluate(written)
        name = decorator.name.rpartition(".")[2] if isinstance(decorator, Api) else ""
        if name in _BINDINGS:
            function.binding = name.removeprefix("cached_")
        elif (
            isinstance(decorator, LibraryMethod)
            and isinstance(decorator.owner, Function)
            and decorator.name == "setter"
        ):
            decorator.owner.setter, result = function, decorator.owner
        elif isinstance(decorator, LibraryObject | LibraryMethod | Api):
            m.library.decorate(m, decorator, function)
        elif isinstance(decorator, Array):
            m.lose(function)
        else:
            result = call(m, decorator, [result], {}, {})
    return result


def call(
    m: Machine, function: Value, args: Sequence[Value], kwargs: dict[str, Value], spans: dict[int, ir.Pos]
) -> Value:
    if isinstance(function, Function):
        return _follow(m, function, args, kwargs)
    if isinstance(function, Partial):
        return call(m, function.function, [*function.args, *args], function.kwargs | kwargs, spans)
    if isinstance(function, OneOf):
        return m.each(function, lambda option: call(m, option, args, kwargs, spans))
    if isinstance(function, Class):
        return classes.instantiate(m, function, args, kwargs)
    if isinstance(function, Instance):
        name = next((name for name in ("__call__", "forward", "call") if classes.defines(function, name)), None)
        if name:
            return call(m, m.attribute(function, name), args, kwargs, spans)
        function = function.base or function
    return m.library.call(m, function, args, kwargs, spans)


def anything() -> Value:
    return Array(Data(ROW | ANY | OPEN | OUTSIDE))


def _follow(m: Machine, function: Function, args: Sequence[Value], kwargs: dict[str, Value]) -> Value:
    code = function.code
    m.calls[code] = m.calls.get(code, 0) + 1
    by_name = bool(args) and isinstance(args[-1], Const) and isinstance(args[-1].value, str)  # as in a graph of steps
    recurs = m.stack.count(code) > (MAX_DEPTH if by_name else 2)
    overused = code.name != "<lambda>" and (recurs or m.calls[code] > MAX_CALLS)
    if overused or len(m.stack) > MAX_DEPTH:
        limit = f"{MAX_CALLS} calls" if m.calls[code] > MAX_CALLS else "this depth"
        why = f"`{code.name}` was not followed beyond {limit}"
        if recurs and m.calls[code] <= MAX_CALLS and not any(flat(value).tags & ROW for value in args):
            return Array(flat(Seq(args)))  # as in a walk over nested results
        return unknown_calls.call(m, why, "call it less often, or less deeply", [*args, *kwargs.values()])
    scope = Scope(function.scope, function.scope.file)
    if function.options and not args and not kwargs:
        kwargs = m.library.command_line(m, function)
    _bind(scope, function, list(args), dict(kwargs))
    outer, at, guard = m.frame, m.at, m.guard
    frame = m.frame = Frame(scope, function, args[0] if args else None, depth=len(m.tests))
    frame.emitted = Seq() if code.generator else None
    m.stack.append(code)
    m.guard, fits, outputs = None, len(m.graph.fits), len(m.graph.outputs)
    if not m.dead:
        m.reached.add(code)
    try:
        if m.run(code.body) != "return":
            frame.returns.append((NONE, ()))
    finally:
        m.stack.pop()
        m.frame, m.at, m.guard = outer, at, guard
    if code not in m.reached and (not m.stack or m.stack[-1] in m.reached):
        writes = any(output.kind == "submission" for output in m.graph.outputs[outputs:])
        if writes or any(fit.learns for fit in m.graph.fits[fits:]):
            m.graph.uncalled.append((code.name, code.at))
    if frame.emitted and function.binding == "contextmanager":
        return m.element(frame.emitted)
    return frame.emitted or _returned(m, frame)


def _bind(scope: Scope, function: Function, args: list[Value], kwargs: dict[str, Value]) -> None:
    open_ended = kwargs.get("**")
    for name, _, kind in function.code.parameters:
        if kind == "*":
            scope.slots[name], args = Seq(args, kind="tuple"), []
        elif kind == "**":
            scope.slots[name] = Map(dict(kwargs))
        elif kind == "plain" and args:
            scope.slots[name] = args.pop(0)
        elif name in kwargs:
            scope.slots[name] = kwargs.pop(name)
        else:
            default = function.defaults.get(name)
            scope.slots[name] = join(default, open_ended) if default or open_ended else anything()


def _returned(m: Machine, frame: Frame) -> Value:
    if not frame.returns:
        return NONE
    result, _ = frame.returns[-1]
    for value, tests in reversed(frame.returns[:-1]):
        if tests:
            result = control.choose(m, tests[-1], value, result)
            for test in tests[:-1]:
                result = control.choose(m, test, result, value) if control.steers(test) else result
        else:
            result = join(value, result)
            if isinstance(result, Array) and isinstance(value, Const):
                result = Array(result.data.but(tags=result.data.tags | OUTSIDE))
    return result
