"""`fair_selection`: a metric by group picks a model or a setting, other than the setting of another mitigation."""

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow import control, events
from fairjudge.linters.flow.data import GAP, MEASURE, ROW, Data, link
from fairjudge.linters.flow.graph import Node, Note, Site, ancestry, upstream
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.lattice import depend
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Value
from fairjudge.linters.kinds.reach import Reach, SiteStatus
from fairjudge.linters.kinds.recogniser import Recogniser, mark

KIND = Kind.FAIR_SELECTION


@events.picked.listen
def _by_fairness(m: Machine, figure: Data, node: Node, evident: bool, at: Pos | None) -> Node | None:
    if figure.tags & (MEASURE | ROW) != MEASURE:
        return None
    at = at or (figure.node.at if figure.node.note == Note.TEST else m.at)
    return m.node(mark(m, KIND, node, evident=evident and figure.has(GAP), at=at), role="steers")


@events.first_taken.listen
def _first_of_a_ranking(m: Machine, node: Node) -> None:
    """Mark a ranking as a selection. Sorting results by a gap is only a display, until the first of them is taken."""
    if rankings := [site for site in m.graph.sites[-12:] if site.node.note == Note.RANKING]:
        near = upstream([node], stop=("steers", "model"))
        for site in rankings:
            site.evident |= any(site.node in source.parents for source in near)


@events.loop_left.listen
def _stopped_by_a_figure(m: Machine, test: Data, start: tuple[int, int], sites: list[Site]) -> None:
    """Follow early stopping as a selection.

    A loop that breaks on a figure picks the pass whose variables and models it leaves behind.
    """
    if any(site.kind is not KIND for site in sites):
        return
    picked = control.selection(m, test, evident=False)
    for owner, key in m.before(start):
        value = owner.slots.get(key)
        if isinstance(value, Node):
            m.write(owner, key, link(value, picked))
        elif owner is m.frame.scope and isinstance(value, Value):
            m.write(owner, key, depend(value, picked))


def _judge(reach: Reach, earlier: list[SiteStatus]) -> list[SiteStatus]:
    delivery = reach.delivery
    sites = [*reach.sites(KIND), *(Site(KIND, node, False) for node in delivery.forks)]
    reached = reach.steers | delivery.forks
    if not (sites := [site for site in sites if site.evident or site.node in reached]):
        return []
    settings = {site: upstream([site.node], stop=("model",)) for site, _ in earlier}
    tuned = set[Node]().union(*settings.values())
    switches = {condition.node for site in settings for condition in site.conditions}
    sites = [site for site in sites if not site.node.parents or switches.isdisjoint(site.node.parents[0].parents)]
    varied = {site.node for site, nodes in settings.items() if site.sweeps or any(n.role == "varied" for n in nodes)}
    bits = {site.node: 1 << list(Kind).index(site.kind) for site in settings}
    kinds = ancestry((site.node for site in sites), bits)
    is_varied = ancestry((site.node for site in sites), dict.fromkeys(varied, 1))

    def only_tunes(site: Site) -> bool:
        """Return whether its candidates are one mitigation at several settings, and not rival mitigations."""
        return bool(is_varied[site.node]) and kinds[site.node].bit_count() < 3

    return [
        (site, "effective" if site.node in reached else "undetermined" if delivery.compares else "inert")
        for site in sites
        if site.node not in tuned and not only_tunes(site)
    ]


RECOGNISER = Recogniser(kind=KIND, made="a fairness figure makes a choice", before_training=False, judge=_judge)
