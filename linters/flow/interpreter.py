"""Follows a whole run: each entry point as it was started, and then the functions that nothing called."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from fairjudge.core.errors import InputError
from fairjudge.core.run import Invocation
from fairjudge.linters.flow import access, callbacks, calls, expressions, ir, modules, operators, statements, uncalled
from fairjudge.linters.flow.graph import Graph
from fairjudge.linters.flow.machine import BlockExit, Ends, Machine, contained
from fairjudge.linters.flow.values import Items, Value


class EntryPoint(NamedTuple):
    script: str
    invocation: Invocation = Invocation()
    function: str | None = None  # what a console script calls
    unless_imported: bool = False  # nothing shows that it is a program


class Interpreter(Machine):
    def evaluate(self, code: ir.Code) -> Value:
        return expressions.evaluate(self, code)

    def run(self, block: ir.Block) -> BlockExit:
        return statements.run(self, block)

    def assign(self, target: ir.Code, value: Value) -> None:
        statements.assign(self, target, value)

    def call(
        self,
        function: Value,
        args: Sequence[Value] = (),
        kwargs: dict[str, Value] | None = None,
        spans: dict[int, ir.Pos] | None = None,
    ) -> Value:
        return calls.call(self, function, args, kwargs or {}, spans or {})

    def attribute(self, owner: Value, name: str, called: bool = False) -> Value:
        return access.attribute(self, owner, name, called)

    def index(self, owner: Value, key: Value) -> Value:
        return access.index(self, owner, key)

    def items(self, source: Value) -> Items:
        return access.items(self, source)

    def operate(self, operator: str, *operands: Value) -> Value:
        return operators.operate(self, operator, operands)

    def start(self, script: str, invocation: Invocation, function: str | None = None) -> Value:
        outer = self.script, self.invocation, self.modules, self.callbacks, self.frame, self.at
        self.script, self.invocation, self.modules, self.callbacks = script, invocation, {}, {}
        try:
            with suppress(Ends):
                scope = modules.load(self, script, script if function else "__main__")
                if function:
                    self.call(self.attribute(scope, function))
            callbacks.follow(self)
            return self.modules[script]
        finally:
            self.script, self.invocation, self.modules, self.callbacks, self.frame, self.at = outer

    def trace(self, entries: Sequence[EntryPoint]) -> Graph:
        """Return the graph of all the entry points, in turn. They share the files that they write, and nothing else."""
        for entry in entries:
            if entry.unless_imported and entry.script in self.graph.followed:
                continue
            self._begin(entry.script)
            try:
                self.start(entry.script, entry.invocation, entry.function)
            except contained() as error:
                if len(entries) == 1:
                    raise
                self._begin(entry.script)
                self.at = ir.NOWHERE
                why = str(error) if isinstance(error, InputError) else f"{entry.script}: the linter failed ({error!r})"
                self.note(f"Not followed: {why}")
                if self.sources.may_mitigate(entry.script, self.schema.protected):
                    self.unseen(why, "mend that file, or leave it out with --exclude", independent=True)
        self._begin(entries[-1].script)
        uncalled.follow(self)
        self.graph.called, self.graph.lost = {function.at for function in self.reached}, self.lost
        return self.graph

    def _begin(self, entry: str) -> None:
        self.entry = self.script = entry
        self.calls = dict.fromkeys(self.calls, 0)
        self.steps, self.guard, self.dead, self.checks = 0, None, False, []
        # A file whose name is not known is not the next program's.
        self.disk.slots = {key: value for key, value in self.disk.slots.items() if key[-1] != "*"}
