"""Statements: blocks, assignments, branches, loops and fallbacks."""

from collections.abc import Callable
from typing import Any

from fairjudge.core.notebooks import is_notebook
from fairjudge.linters.flow import access, arithmetic, control, ir, measures, modules, origins
from fairjudge.linters.flow.data import (
    COUNT,
    FEATURE,
    GROUP,
    IMAGE,
    IN_GROUP,
    LABEL,
    LOSS,
    OUTSIDE,
    PENALTY,
    PRED,
    ROW,
    SOFT,
    VECTOR,
    WEIGHT,
    Data,
    link,
)
from fairjudge.linters.flow.exceptions import attempt
from fairjudge.linters.flow.graph import Node, Note
from fairjudge.linters.flow.lattice import join_all
from fairjudge.linters.flow.loops import loop
from fairjudge.linters.flow.machine import BlockExit, Ends, Machine
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    LibraryMethod,
    LibraryObject,
    Map,
    Seq,
    Value,
    constant,
    flat,
    within,
)

_LOOK_AHEAD = 6


def run(m: Machine, block: ir.Block) -> BlockExit:
    for place, code in enumerate(block):
        m.step()
        m.at, decisions = code.at, m.decisions
        m.untaken = None
        outcome: BlockExit = _STATEMENTS.get(type(code), _expression)(m, code) or "next"
        if outcome != "next":
            if place + 1 < len(block) and (m.decisions != decisions or isinstance(code, ir.Jump)):
                dead_code(m, block[place + 1 :])
            return outcome
        if m.untaken and not m.dead:
            _otherwise(m, block[place:])
        if m.guard and place + 1 < len(block):
            return _guarded(m, block[place + 1 :])
    return "next"


def _guarded(m: Machine, rest: ir.Block) -> BlockExit:
    """Follow the rest of a block, after a `return` or `continue` that depends on a test that matters."""
    assert m.guard
    guard = test, condition = m.guard
    m.guard = None
    outcome, writes, exits = control.side(m, test, condition.taken, lambda: run(m, rest))
    if outcome == "raise":
        m.guard = guard
        return "next" if not exits else "return"
    for (owner, key), value in writes.items():
        old = owner.slots.get(key)
        fresh = old is None or value is None or (owner is m.frame.scope and not m.loops and outcome == "return")
        m.write(owner, key, value if fresh else control.combine(m, test, value, old))
    m.guard = guard
    return outcome if outcome == "return" and not m.loops else "next"


def dead_code(m: Machine, block: ir.Block, test: ir.Code | None = None) -> None:
    """Follow a branch that is never taken, once. If it reads the groups, its `test` is noted for `_otherwise`."""
    if block and block[0] not in m.tried:
        m.tried.add(block[0])
        reads, sites = m.graph.reads, len(m.graph.sites)
        with m.in_dead_code():
            run(m, block)
        m.untaken = test if m.graph.reads > reads and len(m.graph.sites) == sites else None


def _otherwise(m: Machine, rest: ir.Block) -> None:
    """Follow the next statements as if the untaken branch had run.

    What a branch that is never taken makes of the groups may show its purpose only in the statements after it.
    """
    m.reversed, m.untaken = m.untaken, None
    with m.in_dead_code():
        run(m, rest[:_LOOK_AHEAD])
    m.reversed = None


def note_weights(m: Machine, value: Value, at: ir.Pos) -> None:
    """Remember weights wherever they get a name, so that those which are never used can be found."""
    if isinstance(value, Array | Seq) or (isinstance(value, Map) and not value.entries):
        data = value.data if isinstance(value, Array) else flat(value) if len(within(value)) < 8 else Data()
        table = data.tags & ROW or isinstance(value, Map)  # a single ratio of two groups' sizes is no weight yet
        if table and data.cols is None and data.has(GROUP | WEIGHT) and not data.tags & (PRED | LOSS):
            m.graph.weights.append(Node((data.node,), at, note=Note.PER_ROW if data.tags & ROW else ""))


def assignment(m: Machine, code: ir.Assign) -> Value:
    value = m.evaluate(code.value)
    if "gradless" in m.modes.slots and isinstance(value, Array) and value.data.models:
        embedding = value.data.has(ROW | IMAGE)  # it keeps its network, which tells it from a prediction later
        if value.data.tags & (PRED | PENALTY) and not embedding:
            value = Array(value.data.but(models=frozenset()))
    note_weights(m, value, code.value.at)
    for target in code.targets:
        m.at = code.at
        _store(m, target, origins.assigned(m, target, _cleaned(m, target, value)), code.value.at)
    return value


def _store(m: Machine, target: ir.Code, value: Value, written: ir.Pos) -> None:
    """Follow an assignment.

    Weights that are made by storing into some rows are placed at the expression that is stored.
    """
    known = len(m.graph.weights)
    assign(m, target, value)
    for weights in m.graph.weights[known:]:
        weights.at = written


def _cleaned(m: Machine, target: ir.Code, value: Value) -> Value:
    """Return the value to assign, less a restriction to some groups.

    `table = table[mask]` narrows the whole study to some groups. What follows is not computed by group.
    """
    if isinstance(target, ir.Name) and isinstance(value, Array) and value.data.rows == IN_GROUP and not m.loops:
        old = m.frame.scope.slots.get(target.name)
        if isinstance(old, Array) and old.data.cols and not old.data.rows and not old.data.flat.tags & PRED:
            return Array(value.data.but(rows=0))
    return value


def assign(m: Machine, target: ir.Code, value: Value) -> None:
    if isinstance(target, ir.Name):
        scope = m.frame.scope
        m.write(scope.outer.get(target.name, scope), target.name, value)
    elif isinstance(target, ir.Attribute):
        access.set_attribute(m, m.evaluate(target.owner), target.name, value)
    elif isinstance(target, ir.Subscript):
        at, owner, key = m.at, m.evaluate(target.owner), m.evaluate(target.key)
        m.at = at
        access.set_item(m, owner, key, value)
    elif isinstance(target, ir.Collection):
        _unpack(m, target.items, value)


def _unpack(m: Machine, targets: list[ir.Code], value: Value) -> None:
    known, rest = m.items(value)
    if len(known) == len(targets):
        known = tuple(origins.assigned(m, target, item) for target, item in zip(targets, known, strict=True))
    star = next((place for place, target in enumerate(targets) if isinstance(target, ir.Starred)), None)
    if rest is not None or len(known) < len(targets) - (star is not None):
        anything = rest or join_all(known)
        known = (*known, *[anything] * len(targets))[: len(targets)]
    after = len(targets) - star - 1 if star is not None else 0
    for place, target in enumerate(targets):
        if isinstance(target, ir.Starred):
            assign(m, target.value, Seq(known[place : len(known) - after], rest))
        else:
            assign(m, target, known[place if star is None or place < star else place - len(targets)])


def _update(m: Machine, code: ir.Update) -> None:
    old, change = m.evaluate(code.target), m.evaluate(code.value)
    m.at = code.at
    if isinstance(old, Seq) and old.kind == "list" and code.operator == "+":
        m.method(old, "extend", change)
        return
    if isinstance(old, LibraryMethod):
        m.method(old, "add_", change)
        return
    if tally := _tally(m, code, old, change):
        new: Value = tally
    elif isinstance(old, Array) or isinstance(change, Array):
        new = arithmetic.binary(m, code.operator, old, change, (code.target.at, code.value.at))
    else:
        new = m.operate(code.operator, old, change)
    if code.operator == "*" and isinstance(new, Array) and new.data.rows & IN_GROUP and not new.data.tags & ~_PLAIN:
        new = Array(new.data.but(tags=new.data.tags | WEIGHT))  # ones[mask] *= factor
    in_place = isinstance(old, Array) and (old.data.tags & ROW or old.data.models) and old.data.node.role != "read"
    if in_place and isinstance(old, Array) and isinstance(new, Array) and isinstance(code.target, ir.Name):
        m.update(old, new.data)
    else:
        _store(m, code.target, new, code.value.at)


_PLAIN = ROW | OUTSIDE | GROUP | LABEL | WEIGHT | VECTOR


def _tally(m: Machine, code: ir.Update, old: Value, change: Value) -> Value | None:
    """Return the count that an update keeps, if it keeps one.

    `n += 1` in a loop over people counts those for whom the tests in force hold.
    """
    counter = constant(old) == 0 or flat(old).tags & COUNT
    looked_up = isinstance(code.target, ir.Subscript) and not flat(old).tags & (PRED | FEATURE)
    if code.operator != "+" or not m.loops or not (counter or looked_up):
        return None
    step, event = flat(change), 0
    if constant(change) != 1 and not (step.has(ROW) and step.event and not step.tags & SOFT):
        return None
    parts = [test for test in m.tests if test.tags & ROW]
    target = code.target
    while isinstance(target, ir.Subscript):
        if isinstance(target.key, ir.Name | ir.Subscript) and (key := flat(m.evaluate(target.key))).has(ROW | GROUP):
            parts.append(key.but(event=IN_GROUP))
        target = target.owner
    if flat(old).has(ROW | GROUP) or flat(old).event & IN_GROUP:
        event = IN_GROUP
    for part in (*parts, step):
        event |= part.event | part.rows
    if not event:
        return None
    return Array(measures.count(m, Data(step.tags, link(step.node, *(part.node for part in parts))), event))


def _if(m: Machine, code: ir.If) -> BlockExit:
    decided, test = control.test_of(m, code.test)
    if decided is None:
        return control.branch(m, test, lambda: run(m, code.then), lambda: run(m, code.otherwise))
    dead_code(m, code.otherwise if decided else code.then, code.test)
    untaken = m.untaken
    taken = code.then if decided else code.otherwise
    if taken and isinstance(taken[-1], ir.Jump) and taken[-1].kind == "raise" and not m.trying:
        return "next"  # a script that would crash is judged by what it would do if it got further
    outcome = run(m, taken)
    m.untaken = untaken
    return outcome


def _jump(m: Machine, code: ir.Jump) -> BlockExit:
    value = m.evaluate(code.value) if code.value else NONE
    if code.kind == "raise":
        raise Ends(isinstance(value, LibraryObject) and value.api == "builtins.SystemExit")
    if code.kind == "return":
        note_weights(m, value, code.value.at if code.value else code.at)
        m.frame.returns.append((value, m.tests[m.frame.depth :]))
    return code.kind


def _delete(m: Machine, code: ir.Delete) -> None:
    for target in code.target.items if isinstance(code.target, ir.Collection) else [code.target]:
        if isinstance(target, ir.Subscript):
            owner, key = m.evaluate(target.owner), m.evaluate(target.key)
            m.at = target.at
            m.method(owner, "pop", key)


def _outer(m: Machine, code: ir.Outer) -> None:
    for name in code.names:
        scope = m.frame.scope
        while scope.parent and (code.module_level or scope is m.frame.scope or name not in scope.slots):
            scope = scope.parent
        m.frame.scope.outer[name] = scope


def _expression(m: Machine, code: ir.Code) -> None:
    known = len(m.graph.weights)
    value = m.evaluate(code)
    if m.unknown and m.unknown[0] == code.at:  # a call whose result is not wanted is made for what it changes
        m.unknown[1]()
    if isinstance(value, Array) and value.data.flat.tags & PRED and not m.stack and is_notebook(code.at.file):
        m.report(value.data.flat)  # a cell shows its value
    if m.dead and len(m.graph.weights) == known:  # the side of a conditional expression that is not taken
        note_weights(m, value, code.at)


_STATEMENTS: dict[type, Callable[[Machine, Any], BlockExit | None]] = {
    ir.Update: _update,
    ir.If: _if,
    ir.Loop: loop,
    ir.Try: attempt,
    ir.Jump: _jump,
    ir.Import: modules.import_,
    ir.Delete: _delete,
    ir.Outer: _outer,
}
