"""Follow both sides of a branch that cannot be decided, and record what depends on its test."""

from collections.abc import Callable
from typing import Any

from fairjudge.linters.flow import arithmetic, events
from fairjudge.linters.flow.data import (
    ANSWER,
    COUNT,
    GAP,
    GROUP,
    MEASURE,
    OUTSIDE,
    ROW,
    UNSURE,
    Data,
    link,
    merge,
    negated,
)
from fairjudge.linters.flow.graph import Condition, Node, Note, settings_in
from fairjudge.linters.flow.ir import Code, Pos
from fairjudge.linters.flow.lattice import depend, join, join_items
from fairjudge.linters.flow.machine import BlockExit, Ends, Machine, Writes
from fairjudge.linters.flow.values import (
    ANY_VALUE,
    Array,
    Class,
    Const,
    Function,
    Instance,
    Items,
    LibraryObject,
    Map,
    OneOf,
    Partial,
    Seq,
    Value,
    constant,
    flat,
    within,
)


def truth(value: Value) -> bool | None:
    if isinstance(value, Const):
        return bool(value.value)
    if isinstance(value, Seq):
        return True if value.items.sure else None if value.items.all else False
    if isinstance(value, Map):
        return True if value.entries else None if ANY_VALUE in value.slots else False
    if isinstance(value, OneOf):
        answers = {truth(option) for option in value.options}
        return answers.pop() if len(answers) == 1 and not value.tags else None
    if isinstance(value, LibraryObject):
        return True if value.role != "object" else None
    return True if isinstance(value, Function | Class | Instance | Partial) else None


def test_of(m: Machine, code: Code) -> tuple[bool | None, Data]:
    value = m.evaluate(code)
    decided = truth(value)
    if not m.dead:
        m.graph.outcomes.setdefault(code.at, set()).add(decided)
    elif m.stack and m.stack[0] not in m.reached:
        m.graph.outcomes_if_called.setdefault(code.at, set()).add(decided)
    if decided is not None:
        m.decisions += 1
        return decided != (code is m.reversed), Data()
    data = flat(value)
    return None, data.but(node=Node((data.node,), code.at, note=Note.TEST))


def steers(test: Data) -> bool:
    """Return whether it is a fairness figure, or a score on the test set's answers."""
    return bool(test.tags & (MEASURE | ANSWER)) and not test.tags & ROW


def matters(test: Data) -> bool:
    return steers(test) or bool(test.tags & ROW and (test.event or test.tags & GROUP))


def selection(m: Machine, by: Data, evident: bool = True, at: Pos | None = None) -> Node:
    """Return the node on which something depends that was picked by the figure `by`."""
    node = m.node(by.node, role="steers")
    if by.tags & ANSWER and not by.tags & ROW and not m.dead:
        m.graph.tuned_on_answers.append(node)
    return events.picked(m, by, node, evident, at) or node


def ranking(m: Machine, by: Data) -> Node:
    """Return the node of a sort by the figure, which picks nothing yet."""
    node = selection(m, by, evident=False)
    if by.has(GAP | MEASURE) and not by.tags & ROW:
        node.parents[0].note = Note.RANKING
    return node


def _is_candidate(value: Value) -> bool:
    """Return whether it could be a model or a setting, as opposed to a verdict or another figure."""
    for item in within(value):
        if isinstance(item, LibraryObject | Function) or (
            isinstance(item, Const | Array) and settings_in(flat(item).node)
        ):
            return True
    return False


def choose(m: Machine, test: Data, yes: Value | None, no: Value | None) -> Value:
    """Return the value after a branch."""
    if yes is no:
        return join(yes, no)
    if test.tags & ROW and matters(test) and isinstance(yes, Array | Const) and isinstance(no, Array | Const):
        if (flat(yes).tags | flat(no).tags) & COUNT:
            return join(yes, no)
        return Array(arithmetic.where(m, test, yes, no))
    if test.tags & ROW and test.origin and {constant(yes, ...), constant(no, ...)} == {0, 1}:  # a column, recoded
        return Array(test)
    joined = join(yes, no)
    if test.tags & UNSURE:
        doubt = m.node(
            flat(joined).node, role="doubt", note=f"the setting tested at line {test.node.at.line} is not known"
        )
        return Array(joined.data.flat.but(node=doubt)) if isinstance(joined, Array) else depend(joined, doubt)
    if steers(test):
        if {constant(yes, ...), constant(no, ...)} == {0, 1} and isinstance(joined, Array):  # a count of failures
            return Array(Data(test.tags, selection(m, test, evident=False)))
        verdict = not isinstance(joined, Array)  # True or False, a model or None: testing it tests the figure
        node = selection(m, test, evident=_is_candidate(joined))
        if flat(joined).tags & MEASURE and isinstance(joined, Array):
            return joined
        return depend(joined, node, test.tags & (MEASURE | GAP) if verdict and _is_verdict(joined) else 0)
    if isinstance(joined, Array) and test.tags & OUTSIDE and not joined.data.tags & OUTSIDE:
        return Array(joined.data.but(tags=joined.data.tags | OUTSIDE))
    return joined


def _is_verdict(value: Value) -> bool:
    return isinstance(value, OneOf) and any(isinstance(option, Const) for option in value.options)


def controlled(m: Machine, value: Value) -> Value:
    """Return a value that is added to a container only where the tests in force hold."""
    for test in m.tests[m.frame.depth :]:
        if steers(test):
            value = depend(value, selection(m, test, evident=False), test.tags & (MEASURE | GAP) if _says(value) else 0)
        elif (isinstance(value, Array) and value.data.tags & ROW) or isinstance(value, Const):
            data = value.data if isinstance(value, Array) else Data(test.tags, value.node)
            value = Array(data.but(rows=data.rows | test.event, node=link(data.node, test.node)))
        elif isinstance(value, Array) and test.tags & GROUP and not value.data.tags & COUNT:
            value = Array(value.data.but(tags=value.data.tags | ROW | GROUP, node=link(value.data.node, test.node)))
    return value


def _says(value: Value) -> bool:
    return isinstance(value, Const) and isinstance(value.value, str)


def combine(m: Machine, test: Data, yes: Any, no: Any) -> Any:
    """Return the join of the values that the two sides of a branch left in one slot."""
    if yes is no or (no is None and not isinstance(yes, Value)):
        return yes
    if yes is None and not isinstance(no, Value):
        return no
    if isinstance(yes, Items):
        items = join_items(yes, no)
        both = test.tags & ROW and yes.rest and no.rest and yes.rest is not no.rest
        if both and (marked := events.appended_on_both_sides(m, test, flat(yes.rest), flat(no.rest))):
            return Items(items.known, Array(marked))
        return items
    if isinstance(yes, Data):
        if test.tags & ROW and matters(test) and yes.cols is None:
            return arithmetic.where(m, test, Array(yes), Array(no))
        return merge(yes, no).after(selection(m, test, evident=False)) if steers(test) else merge(yes, no)
    if isinstance(yes, Node):
        return link(yes, no, *([selection(m, test, evident=False)] if steers(test) else []))
    return choose(m, test, yes, no) if isinstance(yes or no, Value) else yes


def side(m: Machine, test: Data, taken: bool, action: Callable[[], BlockExit]) -> tuple[BlockExit, Writes, bool]:
    """Follow one side of a branch and undo it: how it ended, what it wrote, and whether it exits the process."""
    mark, saved, exits = m.mark(), (m.tests, m.conditions), False
    if matters(test):
        m.tests += (test if taken else test.but(event=negated(test.event)),)
    m.conditions += (Condition(test.node, taken, bool(test.tags & MEASURE)),)
    try:
        outcome = action()
    except Ends as end:
        outcome, exits = "raise", end.exits
    finally:
        m.tests, m.conditions = saved
    return outcome, m.rewind(mark), exits


def branch(m: Machine, test: Data, yes: Callable[[], BlockExit], no: Callable[[], BlockExit]) -> BlockExit:
    at = m.at
    (first, a, exits_a), (second, b, exits_b) = side(m, test, True, yes), side(m, test, False, no)
    m.at = at
    if first == second == "raise":
        raise Ends(exits_a and exits_b)
    if "raise" in (first, second):
        if test.tags & MEASURE:
            m.checks.append((test.node, exits_a or exits_b))
        for (owner, key), value in (b if first == "raise" else a).items():
            m.write(owner, key, value)
        return second if first == "raise" else first
    for owner, key in a | b:
        old = owner.slots.get(key)
        values = a.get((owner, key), old), b.get((owner, key), old)
        if owner is m.frame.scope and (first == "return") != (second == "return"):
            m.write(owner, key, values[first == "return"])
        elif values[0] is None and values[1] is None:
            m.write(owner, key, None)
        else:
            m.write(owner, key, combine(m, test, *values))
    if (first == "break") != (second == "break") and steers(test):
        m.stops.append(test)
    if (first == "next") != (second == "next"):
        if matters(test):
            m.guard = test, Condition(test.node, first == "next", bool(test.tags & MEASURE))
        return "next"
    return first if first == second or second == "return" else second
