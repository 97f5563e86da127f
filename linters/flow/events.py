"""What the interpreter announces as it follows data. The recognisers in `kinds/` listen.

An event says what the code does, and never what that is for. A listener that takes it for a mitigation returns the
result with its mark on it. The first such answer stands; with none, the call returns None and the interpreter goes on.
"""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, ParamSpec, TypeVar

from fairjudge.linters.catalog import CatalogEntry
from fairjudge.linters.flow.data import Data
from fairjudge.linters.flow.graph import Node, Site
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Function, Value

P = ParamSpec("P")
R = TypeVar("R")


class Event(Generic[P, R]):
    """Made from a function with no body, which gives the event's arguments and says what it means."""

    def __init__(self, declaration: Callable[P, R | None]) -> None:
        self.listeners: list[Callable[P, R | None]] = []

    def listen(self, listener: Callable[P, R | None]) -> Callable[P, R | None]:
        self.listeners.append(listener)
        return listener

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R | None:
        for listener in self.listeners:
            if (answer := listener(*args, **kwargs)) is not None:
                return answer
        return None


class Operands(NamedTuple):
    """One operation, seen from one side. It is announced once from each."""

    operator: str
    this: Data
    that: Data
    result: Data
    first: bool  # `this` is on the left
    this_at: Pos | None
    that_at: Pos | None


class Assignment(NamedTuple):
    """`old[by] = new`. `table` is `old` with its columns."""

    table: Data
    old: Data
    new: Data
    by: Data
    grouped: bool  # the rows are chosen by group
    result: Data


# Arithmetic


@Event
def rows_combined(m: Machine, operands: Operands) -> Data | None:
    """Announce arithmetic in which one side or both have a value for each row."""


@Event
def numbers_combined(m: Machine, operands: Operands) -> Data | None:
    """Announce arithmetic on two single numbers."""


@Event
def multiplied_by_zero(m: Machine, term: Data, at: Pos | None) -> Node | None:
    """Announce that a term is multiplied by zero."""


@Event
def scores_compared(m: Machine, scores: Data, limit: Data, result: Data) -> Data | None:
    """Announce that scores are compared with a limit, which makes decisions of them."""


@Event
def chosen_row_by_row(m: Machine, test: Data, yes: Data, no: Data, result: Data) -> Data | None:
    """Announce `np.where(test, yes, no)`, or a branch on one row."""


@Event
def projected(m: Machine, directions: Data, result: Data) -> Data | None:
    """Announce that features are multiplied by a matrix that was itself made from features."""


@Event
def coefficients_applied(m: Machine, coefficients: Data, learned: Node) -> Node | None:
    """Announce that features are multiplied by the coefficients of a model that is written by hand."""


@Event
def quantile_taken(m: Machine, data: Data, result: Data) -> Data | None:
    """Announce that one quantile is taken of some rows."""


@Event
def computed_within_keys(m: Machine, key: Data, result: Data) -> Data | None:
    """Announce that a value for each row is computed among the rows with its key, as by `groupby(key).transform`."""


# Rows and containers


@Event
def rows_selected(m: Machine, table: Data, key: Value) -> Data | None:
    """Announce `table[key]`, where the key is a mask, row numbers or a slice."""


@Event
def rows_assigned(m: Machine, assignment: Assignment) -> Data | None:
    """Announce that some rows are overwritten."""


@Event
def rows_drawn(m: Machine, rows: Data, sizes: Sequence[Node], evident: bool) -> Data | None:
    """Announce that rows are drawn from `rows`, repeated or cut to a size.

    Where it is not `evident`, it may only be a preview.
    """


@Event
def drawn_by_chances(m: Machine, chances: Data, at: Pos | None) -> Node | None:
    """Announce that each row is drawn with a chance of its own, or repeated so many times."""


@Event
def balanced(m: Machine, rows: Data, strata: Data, sampler: Node, at: Pos | None) -> Node | None:
    """Announce that a library's sampler evens out the strata."""


@Event
def rows_removed(m: Machine, table: Data, gone: Data) -> Data | None:
    """Announce that rows are deleted by their numbers."""


@Event
def rows_stacked(m: Machine, parts: list[Data], result: Data) -> Data | None:
    """Announce that tables are put one above another."""


@Event
def rows_looked_up(m: Machine, ids: Data, among: Data) -> Data | None:
    """Announce `ids.isin(among)`."""


@Event
def appended_on_both_sides(m: Machine, test: Data, yes: Data, no: Data) -> Data | None:
    """Announce that each side of a branch adds its own item to one list."""


@Event
def entry_stored(m: Machine, key: Value, value: Value) -> Value | None:
    """Announce that a value goes into a dictionary."""


# Models


@Event
def weights_applied(m: Machine, weights: Data, at: Pos | None) -> Node | None:
    """Announce that a fit or a loss is given a weight for each row."""


@Event
def trained_on(m: Machine, rows: Data, node: Node) -> Node | None:
    """Announce that these rows go into a fit or a gradient."""


@Event
def minimised(m: Machine, objective: Data) -> Node | None:
    """Announce that a loss is minimised."""


@Event
def also_fitted_to(m: Machine, demand: Data) -> Node | None:
    """Announce that a fit has a second output, or a constraint, to satisfy."""


@Event
def recalibrated(m: Machine, fitted_on: Data, result: Data) -> Data | None:
    """Announce that a model that was fitted on another's scores predicts."""


@Event
def transformed(m: Machine, fitted_on: Data, result: Data) -> Data | None:
    """Announce that a scaler, or the like, is applied."""


@Event
def formula_delivered(m: Machine, total: Data) -> Data | None:
    """Announce that scores are delivered that no fit was seen to make."""


@Event
def mitigator_made(m: Machine, entry: CatalogEntry, node: Node, off: str) -> Node | None:
    """Announce that one of the library classes that the catalog gives a kind is instantiated.

    `off` says why it can have no effect.
    """


# Choices, and code that is not run or not known


@Event
def picked(m: Machine, figure: Data, node: Node, evident: bool, at: Pos | None) -> Node | None:
    """Announce that a figure picks one of several things. Where that is not `evident`, it may only word a message."""


@Event
def first_taken(m: Machine, node: Node) -> None:
    """Announce that the first or last item of a list is taken."""


@Event
def loop_left(m: Machine, test: Data, start: tuple[int, int], sites: list[Site]) -> None:
    """Announce that a loop may break on a figure.

    `start` marks its beginning, and `sites` are those found within it.
    """


@Event
def passed_to_unknown(m: Machine, data: Data, node: Node) -> Node | None:
    """Announce that data goes into a call that cannot be followed."""


@Event
def never_called(m: Machine, function: Function, bound: list[Value], weights: int, sites: int) -> None:
    """Announce that a function was followed with unknown arguments. The graph had so many weights and sites before."""
