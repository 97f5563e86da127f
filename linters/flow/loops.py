"""Loops: unrolled where their items are known, and otherwise followed twice."""

from collections.abc import Callable

from fairjudge.linters.flow import control, events, ir
from fairjudge.linters.flow.data import (
    OUTSIDE,
    Data,
    link,
)
from fairjudge.linters.flow.graph import Node
from fairjudge.linters.flow.lattice import join_all
from fairjudge.linters.flow.machine import BlockExit, Machine
from fairjudge.linters.flow.values import (
    Const,
    Items,
    Seq,
    Value,
    constant,
    flat,
    is_number,
    unknown,
)

_UNROLLED_STEPS = 4000  # after this many steps in one loop, its remaining items are followed together


def varied(m: Machine, value: Value, made: list[Node], depth: int = 0) -> Value:
    """Mark an item of a loop as one of several settings, if it is a number that is not a code for a label or group."""
    if isinstance(value, Const) and is_number(value) and (isinstance(value.value, float) or value.value > 1):
        made.append(m.node(value.node, role="varied"))
        return Const(value.value, made[-1])
    if isinstance(value, Seq) and value.kind == "tuple" and depth < 2:
        return Seq([varied(m, item, made, depth + 1) for item in value.items.known], value.items.rest, "tuple")
    return value


def loop(m: Machine, code: ir.Loop) -> BlockExit:
    graph, settings = m.graph, list[Node]()
    before = len(graph.fits), len(graph.measures), len(graph.sites)
    mark, stops = m.mark(), len(m.stops)
    outcome = _loop(m, code, settings)
    tests, m.stops[stops:] = m.stops[stops:], []
    if tests:
        events.loop_left(m, tests[-1], mark, graph.sites[before[2] :])
    if before == (len(graph.fits), len(graph.measures), len(graph.sites)) and not _lists_settings(code):
        for node in settings:  # nothing was tried with them: they were only numbers in a list
            node.role = ""
    return outcome


def _loop(m: Machine, code: ir.Loop, settings: list[Node]) -> BlockExit:
    if code.target is None:
        return _repeat(m, code, lambda: _while_pass(m, code))
    target = code.target

    def once(item: Value) -> BlockExit:
        m.assign(target, item)
        outcome = m.run(code.body)
        m.guard = m.guard if m.guard and _returned_under(m) else None
        return outcome

    known, rest = m.items(m.evaluate(code.source))
    if len(known) > 1:
        known = tuple(varied(m, item, settings) for item in known)
    if len(known) > 3 and all(is_number(item) for item in known):
        known, rest = (), join_all(Items(known, rest).all)
    if not known and rest is None:
        m.decisions += 1
    start = m.steps
    for place, item in enumerate(known):
        if m.steps - start > _UNROLLED_STEPS and place + 2 < len(known):
            rest = join_all(Items(known[place:], rest).all)
            break
        outcome = once(item)
        if outcome in ("break", "return"):
            return "next" if outcome == "break" else outcome
    if rest is None:
        return _afterwards(m, code)
    anything = rest
    return _repeat(m, code, lambda: once(anything))


def _lists_settings(code: ir.Loop) -> bool:
    """Return whether it is a comprehension that only lays out a grid, for a later loop to try."""
    inner = code.body[0] if code.body else None
    if isinstance(inner, ir.Loop):
        return _lists_settings(inner)
    return isinstance(inner, ir.Emit) and isinstance(inner.value, ir.Collection | ir.Dictionary)


def _returned_under(m: Machine) -> bool:
    assert m.guard
    return any(test.node is m.guard[0].node for _, tests in m.frame.returns for test in tests)


def _while_pass(m: Machine, code: ir.Loop) -> BlockExit:
    decided, test = control.test_of(m, code.source)
    if decided is None and control.steers(test):
        outcome = control.branch(m, test, lambda: m.run(code.body), lambda: "next")
    else:
        outcome = "break" if decided is False else m.run(code.body)
    m.guard = None
    return outcome


def _repeat(m: Machine, code: ir.Loop, one_pass: Callable[[], BlockExit]) -> BlockExit:
    """Follow a loop of unknown length. It is taken to run; a second pass lets each pass see the one before."""
    mark = m.mark()
    m.loops.append(mark[1])
    try:
        decisions, fits, sites = m.decisions, len(m.graph.fits), len(m.graph.sites)
        outcome = one_pass()
        for (owner, key), old in m.before(mark).items():
            new = owner.slots.get(key)
            if is_number(old) and is_number(new) and old.value != constant(new) and type(old.value) is not bool:
                m.write(owner, key, unknown(link(old.node, flat(new).node)))  # a counter
        again = m.decisions != decisions or (len(m.loops) < 3 and len(m.graph.fits) > fits)
        if outcome in ("next", "continue") and len(m.loops) < 5 and (again or len(m.graph.sites) > sites):
            outcome = one_pass()
    finally:
        m.loops.pop()
    return "return" if outcome == "return" else _afterwards(m, code)


def _afterwards(m: Machine, code: ir.Loop) -> BlockExit:
    if not code.otherwise:
        return "next"
    return control.branch(m, Data(OUTSIDE, m.node()), lambda: m.run(code.otherwise), lambda: "next")
