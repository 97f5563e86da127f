"""What is known of an array, a table or a number: what it is, which rows it covers, and where it came from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from fairjudge.linters.flow.graph import LITERAL, Node

if TYPE_CHECKING:
    from fairjudge.linters.flow.values import LibraryObject, Value

# Tags. Plain integers, because they are combined at every step and enum flags are many times slower.
ROW = 1 << 0  # has a value for each person, or is one person's value
GROUP = 1 << 1  # depends on an explicit read of the protected column
LABEL = 1 << 2
FEATURE = 1 << 3
PRED = 1 << 4
SOFT = 1 << 5  # a score, not yet a decision
HOLDS = 1 << 6  # features among which is the protected column
LOSS = 1 << 7
COUNT = 1 << 8  # a number of rows: those that `event` describes
WEIGHT = 1 << 9  # has the form of a weight: an inverse frequency, or a factor that is set by group
MEASURE = 1 << 10  # a metric by group
GAP = 1 << 11  # a metric compared across groups
PENALTY = 1 << 12  # a summary of scores by group, through which a model can be trained
RANDOM = 1 << 13
OUTSIDE = 1 << 14  # depends on something other than the script's own literals and random numbers
TEST = 1 << 15  # rows of the test file
ANSWER = 1 << 16  # depends on the test set's labels
MIXED = 1 << 17  # training and test rows together
TEXT = 1 << 18  # a column that is not numeric
MATRIX = 1 << 19  # columns that have lost their names
OPEN = 1 << 20  # may have columns that the code has not named yet
ANY = 1 << 21  # nothing is known: an argument of a function that is never called
INDEX = 1 << 22  # row numbers
IMAGE = 1 << 23
UNSURE = 1 << 24  # comes from a configuration file or an argument that is not known
PAIRWISE = 1 << 25  # how near each row is to each training row
SIMULATED = 1 << 26  # rows that the script is making up, until it splits or saves them
COLUMN = 1 << 27  # is known to have the shape (n, 1)
VECTOR = 1 << 28  # is known to have the shape (n,)

SPREADS = OUTSIDE | RANDOM | PENALTY | WEIGHT | ANSWER  # what a single number passes on to rows that it meets
FORM = COUNT | TEXT | OPEN | INDEX | VECTOR  # what arithmetic does not preserve

# Events. A mask, a selection of rows and a count are each described by the conjunction of these that holds for them.
# CHANCE is any further condition, such as a random draw. RANKED rows are in the order of their scores.
# Both of a pair means "one of the two values", as in a loop over labels.
IN_GROUP, Y1, Y0, P1, P0, AGREES, CHANCE, RANKED = (1 << bit for bit in range(8))
YS, PS = Y1 | Y0, P1 | P0

PICKED = "\0picked"  # begins the name of a column that is picked while the program runs
VARIABLE = "\0variable"  # begins the name of a simulated array, which is in no table
MADE = "\0made"  # begins the origin of a column that the code makes from several others
SHIFTED = "\0shifted "  # begins the origin of one column plus a term by group
OTHER = "\0other"  # stands for the columns of a file whose header is not known


class Data:
    """Never changed once made. A table's own `node` and `rows` apply to each of its `cols`."""

    __slots__ = ("_flat", "cols", "event", "held", "models", "node", "origin", "rows", "tags")

    def __init__(
        self,
        tags: int = 0,
        node: Node = LITERAL,
        event: int = 0,
        rows: int = 0,
        cols: dict[str, Data] | None = None,
        origin: str | None = None,
        models: frozenset[LibraryObject] = frozenset(),
        held: Value | None = None,
    ) -> None:
        self.tags, self.node, self.event, self.rows, self.cols = tags, node, event, rows, cols
        self.origin = origin  # the one column of a file from which it was made
        self.models = models  # the networks that a gradient from here would reach
        self.held = held  # the objects in a column of objects
        self._flat: Data | None = None

    def but(self, **changes: Any) -> Data:
        new = Data(self.tags, self.node, self.event, self.rows, self.cols, self.origin, self.models, self.held)
        for name, value in changes.items():
            setattr(new, name, value)
        return new

    def has(self, tags: int) -> bool:
        return self.tags & tags == tags

    def after(self, *nodes: Node) -> Data:
        return self.but(node=link(self.node, *nodes))

    def reshaped(self, to_column: bool = False) -> Data:
        """Return the same values in another shape: (n, 1), or one that is not known."""
        if not self.tags & ROW or self.cols is not None:
            return self
        return self.but(tags=self.tags & ~(COLUMN | VECTOR) | MATRIX | (COLUMN if to_column else 0))

    def as_matrix(self) -> Data:
        """Return a table or a series as a bare array."""
        series = self.cols is None and self.tags & (ROW | MATRIX | FEATURE | PRED | ANY) == ROW
        return self.but(tags=self.tags | MATRIX | (VECTOR if series else 0))

    def part(self, column: Data) -> Data:
        """Return one of this table's columns, on its own."""
        tags = column.tags | self.tags & (ROW | TEST | MIXED)
        return column.but(tags=tags, node=link(column.node, self.node), rows=self.rows | column.rows)

    @property
    def flat(self) -> Data:
        """Return a table as one value. The protected column among features is then an input, and no longer a group."""
        if self.cols is None:
            return self
        if self._flat is None:
            if len(self.cols) == 1:
                self._flat = self.part(next(iter(self.cols.values())).flat)
                self._flat.tags &= ~VECTOR
            else:
                whole = blend([self.but(cols=None), *(column.flat for column in self.cols.values())])
                tags = whole.tags & ~VECTOR | self.tags & OPEN
                if tags & (FEATURE | IMAGE) and tags & ROW:
                    tags = tags & ~(GROUP | LABEL | ANSWER | WEIGHT) | (HOLDS if tags & GROUP else 0)
                self._flat = whole.but(tags=tags, origin=None)
        return self._flat


def link(*nodes: Node) -> Node:
    parents = [node for node in nodes if node is not LITERAL]
    if len(parents) < 2:
        return parents[0] if parents else LITERAL
    return Node(tuple(parents))


def blend(parts: Iterable[Data]) -> Data:
    """Return the result of any calculation, row by row, on flat values."""
    by_row = single = rows = wide = 0
    nodes, origins = [], set()
    models: frozenset[LibraryObject] = frozenset()
    for part in parts:
        if part.tags & ROW:
            by_row |= part.tags
            rows |= part.rows
            wide |= 0 if part.tags & VECTOR else part.tags & (MATRIX | FEATURE | PRED | ANY)
            origins.add(part.origin)
        else:
            single |= part.tags
        nodes.append(part.node)
        if part.models:
            models |= part.models
    tags = by_row | single & SPREADS if by_row else single
    origin = origins.pop() if len(origins) == 1 and not tags & SIMULATED else None
    return Data(tags & ~FORM | (0 if wide else by_row & VECTOR), link(*nodes), 0, rows, None, origin, models)


def merge(a: Data, b: Data) -> Data:
    """Return data that stands for either of two values, or for the rows of both."""
    if a is b:
        return a
    if a.cols is not None and b.cols is not None:
        cols = a.cols | b.cols
        for name in a.cols.keys() & b.cols.keys():
            cols[name] = merge(a.cols[name], b.cols[name])
        return Data(a.tags | b.tags, link(a.node, b.node), 0, a.rows | b.rows, cols, None, a.models | b.models)
    if b.cols is not None:
        a, b = b, a
    if a.cols is not None and not b.tags & (FEATURE | PRED | LABEL | GROUP):
        return a.after(b.node)
    a, b = a.flat, b.flat
    tags = a.tags | b.tags
    if a.tags & b.tags & PRED and not a.tags & b.tags & SOFT:
        tags &= ~SOFT
    origin = a.origin if a.origin == b.origin or not b.tags & ROW else b.origin if not a.tags & ROW else None
    node = a.node if a.node is b.node else link(a.node, b.node)
    return Data(tags, node, a.event | b.event, a.rows | b.rows, None, origin, a.models | b.models, a.held or b.held)


def negated(event: int) -> int:
    """Return the complement of one label, decision or group. That of a conjunction keeps only what it is about."""
    flipped = {Y1: Y0, Y0: Y1, P1: P0, P0: P1}
    if event in flipped:
        return flipped[event]
    return event if event in (YS, PS, AGREES, IN_GROUP) else event & IN_GROUP | (CHANCE if event else 0)
