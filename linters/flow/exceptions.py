"""Follow `try` and `except`."""

from typing import Any

from fairjudge.linters.flow import control, ir
from fairjudge.linters.flow.data import (
    OUTSIDE,
    PRED,
    ROW,
    Data,
)
from fairjudge.linters.flow.machine import BlockExit, Ends, Machine
from fairjudge.linters.flow.values import Array, Instance, LibraryObject, Value, unknown, within

_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}


def attempt(m: Machine, code: ir.Try) -> BlockExit:
    """Follow a `try` statement.

    The body is taken to succeed, unless a handler would quietly put another model's work in its place.
    """
    if not code.handlers:
        outcome, guard = m.run(code.body), m.guard
        m.guard = None
        final = m.run(code.final)
        m.guard = m.guard or guard
        return outcome if final == "next" else final
    test, checks = Data(OUTSIDE, m.node()), len(m.checks)
    conditions, mark, raised = m.conditions, m.mark(), None
    m.trying += 1
    try:
        outcome = m.run(code.body)
    except Ends as end:
        outcome, raised = "raise", end
    finally:
        m.trying -= 1
    passed = len(m.checks)
    if raised and raised.exits:
        m.run(code.final)
        raise raised
    writes, guard = m.rewind(mark) if not raised else {}, m.guard
    for handler in code.handlers:
        m.guard, m.conditions = None, conditions
        if handler.name:
            m.write(m.frame.scope, handler.name, unknown())
        if raised:
            outcome = m.run(handler.body)
            break
        _fallback(m, handler, test, writes, range(checks, passed))
    m.guard = guard
    for (owner, key), value in writes.items():
        m.write(owner, key, value)
    final = m.run(code.final)
    return outcome if final == "next" else final


def _fallback(m: Machine, handler: ir.Handler, test: Data, writes: dict[Any, Any], checks: range) -> None:
    returns, outputs = len(m.frame.returns), len(m.graph.outputs)
    for (owner, key), value in writes.items():  # the handler sees what the body made before it failed
        if key not in owner.slots and value is not None:
            m.write(owner, key, value)
    was_dead, m.dead = m.dead, True
    try:
        ended, fallback, _ = control.side(m, test, False, lambda: m.run(handler.body))
    finally:
        m.dead = was_dead
    returned = [value for value, _ in m.frame.returns[returns:]]
    del m.frame.returns[returns:], m.graph.outputs[outputs:]
    if ended == "raise" or (handler.catches and set(handler.catches) <= _IMPORT_ERRORS):
        return
    if ended == "next":
        m.checks[:] = [check for place, check in enumerate(m.checks) if place not in checks or check[1]]
    note = f"the `except` at line {handler.body[0].at.line} may replace it" if handler.body else ""
    for slot, value in fallback.items():
        if isinstance(writes.get(slot), Value) and isinstance(value, Value) and _is_model_work(value):
            writes[slot] = _doubted(m, writes[slot], note)
    if returns and any(map(_is_model_work, returned)):
        value, tests = m.frame.returns[-1]
        m.frame.returns[-1] = _doubted(m, value, note), tests


def _is_model_work(value: Value) -> bool:
    return isinstance(value, LibraryObject | Instance) or (isinstance(value, Array) and value.data.flat.has(ROW | PRED))


def _doubted(m: Machine, value: Value, note: str) -> Value:
    if isinstance(value, Array):
        return Array(value.data.flat.but(node=m.node(value.data.flat.node, role="doubt", note=note)))
    for obj in within(value):
        if isinstance(obj, LibraryObject):
            obj.slots["doubt"] = note
    return value
