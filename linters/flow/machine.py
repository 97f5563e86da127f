"""The interpreter's state, with a trail of writes so that each side of a branch can be tried and undone."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from fairjudge.core.errors import InputError
from fairjudge.core.run import Invocation
from fairjudge.core.specification import Use
from fairjudge.linters.flow import ir
from fairjudge.linters.flow.data import GROUP, HOLDS, IN_GROUP, OUTSIDE, PICKED, ROW, UNSURE, Data, link
from fairjudge.linters.flow.graph import (
    EVERYONE,
    LITERAL,
    Condition,
    Graph,
    Handling,
    Hides,
    Node,
    NodeRole,
    Note,
    Output,
    SpecificationUse,
    Unseen,
    upstream,
)
from fairjudge.linters.flow.lattice import depend, join_all
from fairjudge.linters.flow.schema import Schema
from fairjudge.linters.flow.source import ParsedFiles
from fairjudge.linters.flow.values import (
    NONE,
    Array,
    Class,
    Function,
    Instance,
    Items,
    LibraryObject,
    Map,
    Mutable,
    OneOf,
    Scope,
    Seq,
    Value,
    clock,
    flat,
    within,
)

BlockExit = Literal["next", "break", "continue", "return", "raise"]
Writes = dict[tuple[Mutable, Any], Any]
MAX_STEPS = 1_000_000


# Our own errors, which cost a run only the part that met them. Tests empty it, so that none goes unnoticed.
CONTAINED: list[type[Exception]] = [ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError]


def contained() -> tuple[type[Exception], ...]:
    """Return the exceptions that stop only one entry point or function: bad code, or a fault of ours."""
    return (InputError, RecursionError, *CONTAINED)


class Ends(Exception):
    """The code being followed raises or exits on every path."""

    def __init__(self, exits: bool = False) -> None:
        self.exits = exits


@dataclass(slots=True)
class Frame:
    scope: Scope
    function: Function | None = None
    first: Value | None = None  # `self`
    emitted: Mutable | None = None  # what a generator or a comprehension has made
    returns: list[tuple[Value, tuple[Data, ...]]] = field(default_factory=list)
    depth: int = 0  # how many tests were in force when it began


class Library(Protocol):
    """All that is not the run's own code. `library/dispatch.py` provides it."""

    def call(
        self, m: Machine, function: Value, args: Sequence[Value], kwargs: dict[str, Value], spans: dict[int, ir.Pos]
    ) -> Value: ...
    def attribute(self, m: Machine, owner: Value, name: str, called: bool = False) -> Value: ...
    def index(self, m: Machine, owner: Value, key: Value) -> Value: ...
    def items(self, m: Machine, source: LibraryObject) -> Items: ...
    def decorate(self, m: Machine, decorator: Value, function: Function) -> None: ...
    def command_line(self, m: Machine, command: Function) -> dict[str, Value]: ...


class Machine(ABC):
    def __init__(self, library: Library, sources: ParsedFiles, schema: Schema) -> None:
        self.sources, self.schema = sources, schema
        self.script, self.invocation = "", Invocation()  # the file that is running, and how it was started
        self.entry = ""  # the entry point, which may have started that file
        self.library, self.graph = library, Graph()
        self.at = ir.NOWHERE
        self.frame = Frame(Scope(None, ""))
        self.stack: list[ir.FunctionDef] = []
        self.modules: dict[str, Scope] = {}
        self.disk = Map()  # what has been saved, by ("file", folder, name), and set, by ("environ", name)
        self.modes = Map()  # what the `with` blocks in force have switched on
        self.dead = False  # following code that never runs, to see what it would have done
        self.tests: tuple[Data, ...] = ()  # the undecided tests in force that concern fairness or single rows
        self.conditions: tuple[Condition, ...] = ()
        self.checks: list[tuple[Node, bool]] = []  # fairness checks passed so far, and whether failing one exits
        self.guard: tuple[Data, Condition] | None = None  # a test on which the rest of a block depends
        self.loops: list[int] = []  # when each loop of unknown length began
        self.stops: list[Data] = []  # the figures on which the loops being followed may break
        self.lost: set[str] = set()  # names of functions that code which was not followed may call
        self.optional: set[str] = set()  # libraries that are imported inside a `try`
        self.decisions = self.steps = self.trying = self.started = 0
        self.untaken: ir.Code | None = None  # the test of a dead branch that is worth following further
        self.reversed: ir.Code | None = None  # that test, while it is being followed
        self.tried: set[object] = set()  # dead code that has been followed already
        self.reached: set[ir.FunctionDef] = set()
        self.calls: dict[ir.FunctionDef, int] = {}  # how often each was followed from this entry point
        self.callbacks: dict[object, Value] = {}  # what an app's framework will call
        self.unknown: tuple[ir.Pos, Callable[[], None]] | None = None  # a call, and what to do if its result is unused
        self.defined: dict[ir.FunctionDef, Function] = {}
        self.used: set[Class] = set()  # instantiated in code that runs
        self.instances: dict[Class, Value] = {}
        self.pending: dict[Mutable, list[Node]] = {}  # gradients that wait for an optimiser's step
        self.table = Data()  # the table whose method was last looked up: polars expressions refer to it
        self._trail: list[tuple[Mutable, Any, Any]] = []

    @abstractmethod
    def evaluate(self, code: ir.Code) -> Value: ...

    @abstractmethod
    def run(self, block: ir.Block) -> BlockExit: ...

    @abstractmethod
    def assign(self, target: ir.Code, value: Value) -> None: ...

    @abstractmethod
    def call(
        self,
        function: Value,
        args: Sequence[Value] = (),
        kwargs: dict[str, Value] | None = None,
        spans: dict[int, ir.Pos] | None = None,
    ) -> Value:
        """Follow a call, and return its result. `spans` tells where each argument was written, by the argument's id."""

    @abstractmethod
    def attribute(self, owner: Value, name: str, called: bool = False) -> Value: ...

    @abstractmethod
    def index(self, owner: Value, key: Value) -> Value: ...

    @abstractmethod
    def items(self, source: Value) -> Items: ...

    @abstractmethod
    def operate(self, operator: str, *operands: Value) -> Value: ...

    @abstractmethod
    def start(self, script: str, invocation: Invocation, function: str | None = None) -> Value:
        """Follow one of the run's files as a program of its own, and return its variables."""

    def method(self, owner: Value, name: str, /, *args: Value, **kwargs: Value) -> Value:
        return self.call(self.attribute(owner, name, called=True), args, kwargs)

    def element(self, source: Value) -> Value:
        return join_all(self.items(source).all)

    def each(self, choice: OneOf, action: Callable[[Value], Value]) -> Value:
        """Do something with every option. None is left out: it would have crashed the script."""
        results, at = [], self.at
        for option in choice.options:
            if getattr(option, "value", 0) is not None:
                self.at = at
                self.step()
                try:
                    results.append(action(option))
                except Ends:
                    if len(choice.options) == 1:
                        raise
        if len(results) > 1 and all(isinstance(result, Seq) and "key" in result.slots for result in results):
            return OneOf(tuple(results), choice.node)  # lists that are filled by group: joining would copy them
        if len(results) > 1 and choice.node is not LITERAL and not self.dead:
            self.graph.picks.append((choice.node, [flat(result).node for result in results]))
        return depend(join_all(results), choice.node) if results else NONE

    def step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise InputError(f"{self.script}: too complex to analyse (more than {MAX_STEPS:,} steps)")

    def write(self, owner: Mutable, key: Any, value: Any) -> None:
        """Set a slot, so that it can be undone. None removes the key."""
        self._trail.append((owner, key, owner.slots.get(key)))
        if value is None:
            owner.slots.pop(key, None)
        else:
            owner.slots[key] = value

    def update(self, array: Array, data: Data) -> None:
        self.write(array, "data", data)

    def mark(self) -> tuple[int, int]:
        return len(self._trail), next(clock)

    def before(self, mark: tuple[int, int]) -> Writes:
        """Return what each slot written since the mark held then. Objects made since then are left out."""
        return {(owner, key): old for owner, key, old in reversed(self._trail[mark[0] :]) if owner.born < mark[1]}

    def rewind(self, mark: tuple[int, int]) -> Writes:
        """Undo the writes since the mark, and return them."""
        written = {}
        for (owner, key), old in reversed(self.before(mark).items()):
            written[owner, key] = owner.slots.get(key)
            if old is None:
                owner.slots.pop(key, None)
            else:
                owner.slots[key] = old
        del self._trail[mark[0] :]
        return written

    @contextmanager
    def in_dead_code(self) -> Iterator[None]:
        """Follow code that does not run: its mitigations are recorded, and it changes nothing."""
        saved = self.dead, self.guard, self.at, self.decisions, self.pending
        returns, checks, mark = len(self.frame.returns), len(self.checks), self.mark()
        self.dead, self.pending = True, {}
        try:
            yield
        except Ends:
            pass
        finally:
            self.rewind(mark)
            del self.frame.returns[returns:], self.checks[checks:]
            self.dead, self.guard, self.at, self.decisions, self.pending = saved

    def node(self, *parents: Node, role: NodeRole = "", note: str = "") -> Node:
        return Node(parents, self.at, role, note)

    def unsure(self, why: str) -> Array:
        return Array(Data(OUTSIDE | UNSURE, self.node(role="doubt", note=why), origin=f"{PICKED} {self.at}"))

    def unseen(
        self, why: str, remedy: str, *parents: Node, hides: Hides = "anything", independent: bool = False
    ) -> Unseen:
        node = Unseen(parents, self.at, why, remedy, hides, independent)
        if not self.dead:
            self.graph.unseen.append(node)
        return node

    def handle(self, action: str, data: Data, column: str | None = None) -> None:
        """Record what is done with data, if it is or holds a protected column."""
        if self.dead:
            return
        named = [column] if column else list(filter(self.schema.is_protected, data.cols or ()))
        holds = data.flat.tags & (GROUP | HOLDS) or data.rows & IN_GROUP
        found = [Handling(action, self.at, data.flat.node, name) for name in named]
        self.graph.handlings += found or ([Handling(action, self.at, data.flat.node)] if holds else [])

    def note_use(
        self, use: Use, node: Node, number: float | None = None, values: Sequence[object] = (), *, across: bool = False
    ) -> None:
        if not self.dead:
            key = (use, self.at, number, tuple(str(value)[:80] for value in values), across)
            if key not in self.graph.specification_uses:
                self.graph.specification_uses[key] = SpecificationUse(*key)
            self.graph.specification_uses[key].nodes.append(node)

    def deliver(self, kind: Any, node: Node, target: object = None, answers: bool = False) -> None:
        checks = tuple(check for check, _ in self.checks)
        output = Output(kind, self.node(node), self.dead, target, self.conditions, checks, answers, self.entry)
        self.graph.outputs.append(output)

    def report(self, predictions: Data) -> Node:
        """Record that predictions, or a figure of them, are evaluated or shown: everyone's, or one group's.

        Returns the output.
        """
        node = predictions.node
        if not predictions.tags & ROW:  # a figure only steers, and it is the rows behind it that are reported
            figures = [source for source in upstream([node], stop=("steers", "model")) if source.role == "steers"]
            node = link(node, *(rows for figure in figures if figure.note == Note.FIGURE for rows in figure.parents))
        by_group = (predictions.rows | predictions.event) & IN_GROUP or predictions.tags & GROUP
        self.deliver("report", node, None if by_group else EVERYONE)
        return self.graph.outputs[-1].node

    def lose(self, *values: Value) -> None:
        """Record that code that is not followed has got hold of these, and may call any function that they are
        or have.
        """
        for item in (item for value in values for item in within(value)) if not self.dead else ():
            cls = item.cls if isinstance(item, Instance) else item
            members = [item, *(item.slots.values() if isinstance(item, Scope) else ())]
            members += [member for c in cls.order for member in c.slots.values()] if isinstance(cls, Class) else []
            self.lost.update(member.code.name for member in members if isinstance(member, Function))

    def practise(self, practice: str) -> None:
        if not self.dead:
            self.graph.practices.add(practice)

    def note(self, text: str) -> None:
        if text not in self.graph.notes:
            self.graph.notes.append(text)
