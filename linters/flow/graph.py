"""The provenance graph: what each value came from, and the events that rules ask about."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Literal, NamedTuple

from fairjudge.core.specification import Use
from fairjudge.core.vocabulary import Kind
from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow.ir import NOWHERE, Pos

# What a node does to the data that passes through it. A slice names the roles at which it stops.
#   model: fits or applies a model           summary: sums rows into a loss or a gradient
#   steers: only picks or tunes what follows  doubt: code that could not be followed
#   read: reads the protected column          varied: one of several settings that are tried
NodeRole = Literal["", "model", "summary", "steers", "doubt", "read", "varied"]


class Note(StrEnum):
    """What a value is, where its tags cannot say. Any other note is a reason for doubt, or the API of a read."""

    ZERO = auto()  # a term by group that was multiplied by zero
    EXPLICIT = auto()  # the removal of a column by its name, as opposed to leaving it off a list
    JOINED = auto()  # two columns joined as text, as in a key of group and label
    ODDS = auto()  # p / (1 - p)
    SCALED = auto()  # a mask times a number
    CUT_OFF = auto()  # a number with which one group's scores are compared
    TEST = auto()  # the test of a branch
    RANKING = auto()  # results sorted by a figure, of which the first has not been taken
    ONE_OF_MANY = auto()  # an item of a loop over rows
    PLACE = auto()  # each row's place within its group
    SHARE = auto()  # a fraction of a count
    PER_ROW = auto()  # weights for each row, as opposed to a table of them
    PICKED = auto()  # what a user picks or types while the program runs
    DECISION = auto()  # scores compared with a cut-off
    FROM_FILE = auto()  # a number in one of the run's own files, which an earlier execution may have measured
    TUNED = auto()  # what a library tunes on the rows that it is given
    LOOKED_UP = auto()  # a small table spread over the rows
    IN_VAIN = auto()  # the same, where its values do not differ by the group that it is keyed by
    FIGURE = auto()  # a count or a summary of rows
    VERDICT = auto()  # the result of holding a fairness figure to a limit
    BY_LABEL = auto()  # counts, with a column for each label
    BY_DECISION = auto()  # counts, with a column for each decision


class Node:
    __slots__ = ("at", "note", "parents", "role")

    def __init__(self, parents: tuple[Node, ...] = (), at: Pos = NOWHERE, role: NodeRole = "", note: str = "") -> None:
        self.parents, self.at, self.role, self.note = parents, at, role, note


# What code that was not followed could do: anything, shape a fit, weigh its rows, or change the decisions.
Hides = Literal["anything", "training", "weights", "decisions"]


class Unseen(Node):
    """Code that was not followed. Its note says why, and `remedy` what would let it be followed.

    It matters if its result reaches the output. If it is `independent`, it could also train and report on its own.
    """

    __slots__ = ("hides", "independent", "remedy")

    def __init__(
        self,
        parents: tuple[Node, ...],
        at: Pos,
        why: str,
        remedy: str,
        hides: Hides = "anything",
        independent: bool = False,
    ) -> None:
        super().__init__(parents, at, "doubt", why)
        self.remedy, self.hides, self.independent = remedy, hides, independent


EVERYONE = object()  # the target of a report on the predictions for all groups at once
LITERAL = Node()  # the origin of whatever is written out in the code


def upstream(starts: Iterable[Node], stop: Collection[str] = ()) -> set[Node]:
    """Return the backward slice. A node whose role is in `stop` is included, and not passed."""
    seen = set(starts)
    stack = list(seen)
    while stack:
        node = stack.pop()
        if node.role not in stop:
            for parent in node.parents:
                if parent not in seen:
                    seen.add(parent)
                    stack.append(parent)
    return seen


def ancestry(starts: Iterable[Node], bits: Mapping[Node, int], stop: Collection[str] = ()) -> dict[Node, int]:
    """Return, for each start, the union of the bits of its backward slice.

    The graph is walked once, however many they are.
    """
    found: dict[Node, int] = {}
    stack = [(node, False) for node in starts]
    while stack:
        node, is_ready = stack.pop()
        parents = () if node.role in stop else node.parents
        if is_ready:
            for parent in parents:
                found[node] |= found[parent]
        elif node not in found:
            found[node] = bits.get(node, 0)
            stack += [(node, True), *((parent, False) for parent in parents if parent not in found)]
    return found


def settings_in(node: Node, depth: int = 4) -> list[Node]:
    """Return the settings, each one of several that are tried, from which a value is directly made."""
    if node.role or not depth:
        return [node] if node.role == "varied" else []
    return [setting for parent in node.parents[:4] for setting in settings_in(parent, depth - 1)]


HandleRole = Literal["mitigator", "weights", "group", "measure", "drop"]


@dataclass(eq=False, slots=True)
class Site:
    """A place where the code does something that mitigates, if its result is used."""

    kind: Kind
    node: Node
    dead: bool  # in code that never runs
    evident: bool = True  # False where only reaching the output shows that it is a mitigation
    handle: tuple[HandleRole, Pos, str | None] | None = None
    off: str = ""  # why it can have no effect, wherever its result goes
    conditions: tuple[Condition, ...] = ()
    sweeps: bool = False  # it yields several models, among which the script is meant to choose


@dataclass(eq=False, slots=True)
class ModelFit:
    """Features going into a model. `sees_group` is None where they could not be traced to columns."""

    node: Node
    dead: bool
    sees_group: bool | None
    learns: bool = True  # False where a network or a formula is only applied
    answers: bool = False  # its labels are those of the test set
    name: str = ""  # the model's class, where it is a library's
    labels: object = None  # the very array that it was given


@dataclass(eq=False, slots=True)
class Measure:
    """One rate computed by group: selection, tpr, fpr, error, predictive or auc."""

    rate: str
    node: Node
    report: Node  # the output that stands for the predictions which it measures


@dataclass(frozen=True, slots=True)
class Condition:
    """A branch that the interpreter could not decide, and the side of it that is being followed."""

    node: Node
    taken: bool
    fairness: bool


@dataclass(eq=False, slots=True)
class Output:
    kind: Literal["submission", "table", "model", "function", "prediction", "report"]
    node: Node
    dead: bool
    target: object = None  # a later write to the same target replaces this one
    conditions: tuple[Condition, ...] = ()
    checks: tuple[Node, ...] = ()  # fairness checks that would have ended the script before this
    answers: bool = False
    entry: str = ""  # the entry point that was running

    @property
    def is_named_submission(self) -> bool:
        return self.kind == "submission" and bool(re.search(WORDS["submission_file"], str(self.target).lower()))


class Handling(NamedTuple):
    """Something that is done with a protected column. With no `column`, the reads that `node` comes from tell which."""

    action: str
    at: Pos
    node: Node
    column: str | None = None


@dataclass(frozen=True, slots=True)
class InventedFigure:
    """A figure that is reported under a metric's name, and comes from no data."""

    label: str
    at: Pos
    random: bool


@dataclass(slots=True)
class SpecificationUse:
    """A limit, a cut-off, a grouping or a report. `nodes` are what it applied to, on the latest passes."""

    use: Use
    at: Pos
    number: float | None
    values: tuple[str, ...]
    across: bool  # the figure compares the groups
    nodes: deque[Node] = field(default_factory=lambda: deque(maxlen=4))


@dataclass
class Graph:
    sites: list[Site] = field(default_factory=list)
    fits: list[ModelFit] = field(default_factory=list)
    measures: list[Measure] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    weights: list[Node] = field(default_factory=list)  # group-dependent weights, wherever they are named or returned
    score_gaps: list[Node] = field(default_factory=list)  # differences between groups, with a gradient
    drops: list[Node] = field(default_factory=list)  # removals of the protected column
    tuned_on_answers: list[Node] = field(default_factory=list)
    invented: list[InventedFigure] = field(default_factory=list)
    scored: list[tuple[str, Node]] = field(default_factory=list)  # any metric of predictions, by name
    uncalled: list[tuple[str, Pos]] = field(default_factory=list)  # functions that would train or deliver
    loose_ends: list[Node] = field(default_factory=list)  # unknown calls, and gradients for a model that is not known
    may_run: set[Pos] = field(default_factory=set)  # mitigations in functions that only unknown code could call
    picks: list[tuple[Node, list[Node]]] = field(default_factory=list)  # what chose, and what it chose among
    escapes: list[Node] = field(default_factory=list)  # predictions and groups going into unknown code
    specification_uses: dict[object, SpecificationUse] = field(default_factory=dict)
    factors: dict[object, float] = field(default_factory=dict)  # values that are a constant times one group's rate
    practices: set[str] = field(default_factory=set)  # holdout, cross_validation, search, encoding, images, ...
    label_columns: set[str] = field(default_factory=set)
    group_columns: set[str] = field(default_factory=set)
    handlings: list[Handling] = field(default_factory=list)
    unseen: list[Unseen] = field(default_factory=list)  # in code that runs
    files_read: set[tuple[str, str]] = field(default_factory=set)  # an entry point, and a file's name
    files_written: set[tuple[str, str]] = field(default_factory=set)
    followed: set[str] = field(default_factory=set)  # the run's files that were started or imported
    open_options: set[str] = field(default_factory=set)  # switches of the command line that no command sets
    taken_from: dict[object, object] = field(default_factory=dict)  # a part of a split, and the array that was split
    enlarged_from: dict[object, object] = field(default_factory=dict)  # oversampled labels, and those that they repeat
    held_out: list[tuple[Node, object]] = field(default_factory=list)  # labels that are called so, and their array
    outcomes: dict[Pos, set[bool | None]] = field(default_factory=dict)  # of each test that runs; None: undecided
    outcomes_if_called: dict[Pos, set[bool | None]] = field(default_factory=dict)  # under functions that nothing calls
    called: set[Pos] = field(default_factory=set)  # the names of the functions that run
    lost: set[str] = field(default_factory=set)  # names of functions that code which was not followed may call
    picks_columns: bool = False  # by a name that is not known
    splits_off_a_test: bool = False
    reads: int = 0  # of the protected column
    test_files: bool = False
    notes: list[str] = field(default_factory=list)
