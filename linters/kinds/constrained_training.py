"""`constrained_training`: a summary of scores by group, or a loss on predicting the group, is minimised too."""

from itertools import permutations

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow import events, uncalled
from fairjudge.linters.flow.data import GAP, GROUP, LOSS, MEASURE, PENALTY, PRED, ROW, Data, link
from fairjudge.linters.flow.events import Operands
from fairjudge.linters.flow.graph import Node, Site, upstream
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Array, Function, Seq, Value, flat
from fairjudge.linters.kinds.reach import Reach, SiteStatus
from fairjudge.linters.kinds.recogniser import Recogniser, mark

KIND = Kind.CONSTRAINED_TRAINING


@events.numbers_combined.listen
def _added_to_a_loss(m: Machine, operands: Operands) -> Data | None:
    operator, term, loss, result = operands[:4]
    if operator not in ("+", "-") or loss.tags & (LOSS | PENALTY) != LOSS or not term.tags & (PENALTY | MEASURE):
        return None
    off = "carries no gradient to the model" if loss.models and not term.models & loss.models else ""
    evident, at = bool(term.tags & PENALTY or loss.models), operands.this_at
    node = mark(m, KIND, term.node, handle=("measure", at, None) if at else None, off=off, evident=evident)
    # The tags that say "this is a penalty" have done their work, and would mark it again downstream.
    gone = PENALTY | GROUP | (MEASURE | GAP if evident else 0)
    apart = off and term.models  # it trains only a network of its own
    return result.but(tags=result.tags & ~gone, node=loss.node if apart else link(loss.node, node))


@events.minimised.listen
def _group_in_the_objective(m: Machine, objective: Data) -> Node | None:
    """Mark an objective that holds the group other than as a weight: that is a fairness term."""
    return mark(m, KIND, objective.node) if objective.tags & PENALTY or objective.has(GROUP | PRED) else None


@events.also_fitted_to.listen
def _demand_by_group(m: Machine, demand: Data) -> Node | None:
    return mark(m, KIND, demand.node) if demand.tags & GROUP else None


@events.coefficients_applied.listen
def _solved_with_the_group(m: Machine, coefficients: Data, learned: Node) -> Node | None:
    if not coefficients.tags & (PENALTY | GROUP):
        return None
    return mark(m, KIND, learned, evident=bool(coefficients.tags & PENALTY))


@events.multiplied_by_zero.listen
def _switched_off(m: Machine, term: Data, at: Pos | None) -> Node | None:
    if not term.tags & PENALTY:
        return None
    return mark(m, KIND, term.node, handle=("measure", at, None) if at else None, off="is multiplied by zero")


@events.never_called.listen
def _would_be_an_objective(m: Machine, function: Function, bound: list[Value], weights: int, sites: int) -> None:
    """Mark an uncalled function that, given scores and labels, would add a gap between groups to a loss or gradient."""
    size = uncalled.required(function) - len(bound)
    for pair in permutations((uncalled.SCORES, uncalled.LABELS)):
        if size not in (2, 3) or len(m.graph.sites) > sites:
            return
        result, supposed = uncalled.suppose(m, function, [*bound, *map(Array, (*pair, uncalled.GROUPS)[:size])])
        terms = [site.node for site in supposed.sites if site.kind is KIND and site.evident]
        gradient = isinstance(result, Seq) and len(result.items.known) == 2 and flat(result).has(ROW | PENALTY)
        if gradient or (terms and supposed.score_gaps):
            node = terms[0] if terms else Node(at=function.code.at)
            m.graph.sites.append(Site(KIND, node, True, handle=("measure", node.at, None)))


def _unused(reach: Reach) -> list[Site]:
    """Return a difference between groups in the very scores that are trained, and which no loss takes in."""
    trained = {node for node in reach.losses if node.role == "model"}
    unused = [gap for gap in reach.graph.score_gaps if upstream([gap], stop=("model",)) & trained]
    return [Site(KIND, gap, False, handle=("measure", gap.at, None)) for gap in unused[-1:]]


def _judge(reach: Reach, earlier: list[SiteStatus]) -> list[SiteStatus]:
    return reach.verdicts(reach.sites(KIND) or _unused(reach))


RECOGNISER = Recogniser(kind=KIND, made="a fairness term is set up", before_training=False, judge=_judge)
