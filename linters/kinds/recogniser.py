"""The `Recogniser` type, and the function that marks a mitigation's site in the graph."""

from collections.abc import Callable
from dataclasses import dataclass

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.catalog import CatalogEntry
from fairjudge.linters.flow import events
from fairjudge.linters.flow.graph import HandleRole, Node, Site
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.kinds.reach import Reach, SiteStatus


@dataclass(frozen=True, kw_only=True)
class Recogniser:
    kind: Kind
    made: str  # how its path begins: "rows are drawn by group"
    before_training: bool
    judge: Callable[[Reach, list[SiteStatus]], list[SiteStatus]]  # is given the verdicts on the kinds before it


def mark(
    m: Machine,
    kind: Kind,
    *parents: Node,
    evident: bool = True,
    handle: tuple[HandleRole, Pos, str | None] | None = None,
    off: str = "",
    at: Pos | None = None,
) -> Node:
    """Record a site of this kind, and return the node from which all that it affects must descend."""
    node = Node(parents, at or m.at)
    m.graph.sites.append(Site(kind, node, m.dead, evident, handle, off, m.conditions))
    return node


@events.mitigator_made.listen
def _of_a_library(m: Machine, entry: CatalogEntry, node: Node, off: str) -> Node | None:
    node = mark(m, Kind(entry.kind), node, handle=("mitigator", m.at, entry.name), off=off)
    m.graph.sites[-1].sweeps = entry.sweeps
    return node
