"""Follow the handlers that an app's buttons and routes call, once the script has set them up."""

from contextlib import suppress

from fairjudge.linters.flow import origins
from fairjudge.linters.flow.data import PRED, ROW
from fairjudge.linters.flow.machine import Ends, Machine
from fairjudge.linters.flow.values import (
    Api,
    Array,
    Function,
    Instance,
    Map,
    Partial,
    Scope,
    Seq,
    Value,
    options,
    within,
)


def register(m: Machine, *values: Value) -> None:
    """Record the functions among these values as callbacks that an app's framework will call."""
    for value in values if not m.dead else ():
        for item in value.items.all if isinstance(value, Seq) else options(value):
            function = item.function if isinstance(item, Partial) else item
            if isinstance(function, Function):
                m.callbacks.setdefault(function.code, item)


def follow(m: Machine) -> None:
    """Call each handler. A user presses buttons in any order, so each is called again if one has changed some state."""
    for _ in range(2):
        mark, done = m.mark(), set[object]()
        while waiting := [key for key in m.callbacks if key not in done]:
            done.update(waiting)
            for key in waiting:
                with suppress(Ends):
                    _call(m, m.callbacks[key])
                m.guard = None
        if len(done) < 2 or not any(isinstance(owner, Instance | Scope | Map) for owner, _ in m.before(mark)):
            return


def _call(m: Machine, handler: Value) -> None:
    function, bound = (handler.function, len(handler.args)) if isinstance(handler, Partial) else (handler, 0)
    assert isinstance(function, Function)
    m.at = function.code.at
    names = [name for name, _, kind in function.code.parameters[bound:] if kind == "plain"]
    sent = [name for name in names if name not in function.defaults or m.schema.column_called(name)]
    result = m.call(handler, (), {} if function.options else {name: origins.picked(m, name) for name in sent})
    m.at = function.code.at
    for item in within(result):
        if isinstance(item, Array) and item.data.flat.has(ROW | PRED):
            m.deliver("function", item.data.flat.node)
    m.call(Api("builtins.print"), [result])  # what it returns is shown to the user
