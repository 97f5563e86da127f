"""Follow functions that nothing called, to learn what they would have done and what they offer a later caller."""

from fairjudge.linters.flow import classes, events
from fairjudge.linters.flow.data import GROUP, IN_GROUP, LABEL, OUTSIDE, P1, PRED, ROW, SOFT, Y1, Data
from fairjudge.linters.flow.graph import Graph
from fairjudge.linters.flow.ir import NOWHERE
from fairjudge.linters.flow.machine import Machine, contained
from fairjudge.linters.flow.values import Array, Class, Function, LibraryObject, Value, flat, within

GROUPS = Data(ROW | GROUP | OUTSIDE, event=IN_GROUP)
LABELS = Data(ROW | LABEL | OUTSIDE, event=Y1)
_NETWORK = LibraryObject("object", "", NOWHERE, {})
SCORES = Data(ROW | PRED | SOFT | OUTSIDE, event=P1, models=frozenset({_NETWORK}))


def follow(m: Machine) -> None:
    # Those without parameters first: they call the others with real arguments.
    for function in sorted(m.defined.values(), key=required):
        name = function.code.name
        if function.code not in m.calls and (name == "__call__" or not name.startswith("__")):
            try:
                _follow(m, function)
            except contained() as error:  # it does not run, so nothing that is in effect is lost with it
                m.note(f"`{name}` is never called, and was not followed ({error!r}).")


def required(function: Function) -> int:
    return sum(kind in ("plain", "keyword") and not default for _, default, kind in function.code.parameters)


def _follow(m: Machine, function: Function) -> None:
    graph, owner, args = m.graph, function.owner, list[Value]()
    fits, weights, sites = len(graph.fits), len(graph.weights), len(graph.sites)
    m.at, result, reads, m.steps = function.code.at, None, graph.reads, 0
    with m.in_dead_code():
        if owner and function.binding != "staticmethod":
            made = [instance for cls, instance in m.instances.items() if owner in cls.order]
            args = [owner if function.binding == "classmethod" else made[-1] if made else m.call(owner)]
            if function.code.name != "fit" and classes.defines(args[0], "fit") and owner not in m.used:
                m.method(args[0], "fit")
        result = m.call(function, args)
        if owner and args and owner not in m.used:
            _rest_of_class(m, owner, args[0])
    events.never_called(m, function, args, weights, sites)
    if function.code.name in m.lost:
        graph.may_run |= {node.at for node in (*graph.weights[weights:], *(site.node for site in graph.sites[sites:]))}
        if graph.reads > reads or any(fit.learns for fit in graph.fits[fits:]):
            m.at = function.code.at
            why = f"`{function.code.name}` is handed to code that was not followed, which may call it"
            m.unseen(why, "call it directly", independent=True)
    if result is not None and owner is None and not any(fit.learns for fit in graph.fits[fits:]):
        m.at = function.code.at
        for data in (flat(item) for item in within(result) if isinstance(item, Array)):
            if data.has(ROW | PRED):
                m.deliver("function", data.node)


def _rest_of_class(m: Machine, cls: Class, instance: Value) -> None:
    """Follow the methods that a class inherits.

    A method that overrides another may show its purpose only in the inherited ones that call it.
    """
    for name in dict.fromkeys(name for parent in cls.order[1:] for name in parent.slots):
        method = next(owner.slots[name] for owner in cls.order if name in owner.slots)
        plain = isinstance(method, Function) and not method.binding and not name.startswith("__")
        if plain and (method.owner is not cls or method.code not in m.calls):
            m.call(method, [instance])


def suppose(m: Machine, function: Function, args: list[Value]) -> tuple[Value | None, Graph]:
    """Return what a call with made-up arguments would give, and what it would add to the graph."""
    real, supposed, result = m.graph, Graph(), None
    m.graph = supposed
    try:
        with m.in_dead_code():
            result = m.call(function, args)
    finally:
        m.graph = real
    return result, supposed
