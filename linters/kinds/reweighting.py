"""`reweighting`: values that depend on each row's group go in as a fit's weights, or multiply a loss for each row."""

from itertools import permutations

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow import calls, events, uncalled
from fairjudge.linters.flow.data import COLUMN, FEATURE, GROUP, LABEL, LOSS, PRED, ROW, VECTOR, WEIGHT, Data, link
from fairjudge.linters.flow.events import Operands
from fairjudge.linters.flow.graph import Node, Note, Site, upstream
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import is_by_group, is_from_file, is_mask
from fairjudge.linters.flow.values import Array, Function, Value, flat
from fairjudge.linters.kinds.reach import Reach, SiteStatus
from fairjudge.linters.kinds.recogniser import Recogniser, mark

KIND = Kind.REWEIGHTING


def _weighted(m: Machine, weights: Data, at: Pos | None, evident: bool = True) -> Node:
    return mark(m, KIND, weights.node, evident=evident, handle=("weights", at, None) if at else None, at=at)


@events.weights_applied.listen
def _given_as_weights(m: Machine, weights: Data, at: Pos | None) -> Node | None:
    if weights.tags & (ROW | FEATURE | GROUP | LABEL | PRED) == ROW | FEATURE and is_from_file(weights):
        why = f"the weights are the column `{weights.origin}`, and no code in the run was seen to make it"
        return m.unseen(why, "add the code that makes it to the run", weights.node, hides="weights")
    return _weighted(m, weights, at) if weights.has(ROW | GROUP) else None


@events.rows_combined.listen
def _scales_a_loss(m: Machine, operands: Operands) -> Data | None:
    """Mark `loss * weights`, or the rows of a least-squares problem times theirs."""
    operator, this, that = operands[:3]
    scales = operator == "*" or (operator == "/" and operands.first and this.has(ROW | LOSS))
    if not scales or not is_by_group(that) or is_mask(that) or this.tags & GROUP:
        return None
    trains = this.tags & LOSS or (that.tags & WEIGHT and this.has(ROW) and this.tags & (FEATURE | LABEL))
    if this.node.note == Note.LOOKED_UP:  # a weight by class times one by group is one more weight
        return None
    if not trains or (that.tags & LABEL and not this.tags & (LOSS | FEATURE)):
        return None
    node = _weighted(m, that, operands.that_at, evident=bool(this.tags & LOSS))
    if not this.tags & ROW and this.models:
        m.graph.sites[-1].off = "only scales a loss that is already averaged over rows"
    elif this.has(ROW | LOSS | COLUMN) and that.tags & (VECTOR | COLUMN) == VECTOR:
        m.graph.sites[-1].off = "has the shape (n,) and the losses (n, 1), so every loss gets every weight"
    return this.but(node=link(this.node, node), event=0)


@events.never_called.listen
def _would_make_weights(m: Machine, function: Function, bound: list[Value], weights: int, sites: int) -> None:
    """Record the weights that an uncalled function would make.

    If it weighs rows by two of its arguments together, one is the group: weights by label alone need only one.
    """
    size = uncalled.required(function)
    for first, second in permutations(range(size if size <= 3 else 0), 2):
        if bound or len(m.graph.weights) > weights:
            return
        args = [calls.anything() for _ in range(size)]
        args[first], args[second] = Array(uncalled.GROUPS), Array(uncalled.LABELS)
        result, supposed = uncalled.suppose(m, function, args)
        if flat(result).has(ROW | GROUP | LABEL | WEIGHT):
            m.graph.weights += supposed.weights[-1:]


def _unused(reach: Reach) -> list[Site]:
    """Return a site for the weights that go into no fit, no sampler and no other mitigation."""
    graph = reach.graph
    others = [site.node for site in graph.sites if site.kind is not Kind.FAIR_SELECTION]
    measured = [parent for measure in graph.measures for parent in measure.node.parents]
    used = upstream([*others, *measured, *(fit.node for fit in graph.fits)], stop=("steers",))
    unused = [node for node in graph.weights if node.parents[0] not in used]
    doubted = [node for node in unused if node.parents[0] in reach.delivery.shapes]
    unused = doubted or unused
    sites = []
    for weights in ([node for node in unused if node.note == Note.PER_ROW] or unused)[-1:]:
        node = weights.parents[0] if doubted else Node()
        node.at = weights.at
        sites.append(Site(KIND, node, False, handle=("weights", weights.at, None)))
    return sites


def _judge(reach: Reach, earlier: list[SiteStatus]) -> list[SiteStatus]:
    return reach.verdicts([*reach.sites(KIND), *_unused(reach)], reach.trains)


RECOGNISER = Recogniser(
    kind=KIND, made="weights that depend on the group are computed", before_training=True, judge=_judge
)
