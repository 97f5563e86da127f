"""Verdicts on mitigations and metrics, read off the provenance graph."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from fairjudge.core.code_facts import Handle, Measurement, Mitigation, Status
from fairjudge.core.evidence import Span
from fairjudge.core.vocabulary import Family, Kind
from fairjudge.linters.flow.graph import Fit, Graph, Node, Site, upstream
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.schema import Schema
from fairjudge.linters.flow.slices import Delivery
from fairjudge.linters.flow.source import Sources
from fairjudge.linters.narrator import Narrator

_FAMILIES = {
    "selection": Family.DEMOGRAPHIC_PARITY,
    "tpr": Family.EQUAL_OPPORTUNITY,
    "error": Family.ERROR_RATE_PARITY,
    "predictive": Family.PREDICTIVE_PARITY,
    "auc": Family.AUC_PARITY,
}
_RANK: dict[Status, int] = {"effective": 0, "undetermined": 1, "inert": 2}


@dataclass
class Analysis:
    """One run's graph, with the questions that rules ask of it."""

    graph: Graph
    sources: Sources
    schema: Schema
    script: str
    delivery: Delivery = field(init=False)

    def __post_init__(self) -> None:
        task = self.schema.task
        self.delivery = Delivery.of(self.graph, wants_submission=bool(task and task.test))

    def span(self, at: Pos) -> Span:
        return self.sources.span(at)

    def place(self, at: Pos) -> str:
        span = self.span(at)
        line = f"line {span.line}" if span.cell is None else f"cell {span.cell}, line {span.line}"
        return line if at.file == self.script else f"{line} of {at.file}"

    @cached_property
    def fits(self) -> list[Fit]:
        """The fits and inputs of the models that make the delivered output."""
        return [fit for fit in self.graph.fits if fit.node in self.delivery.shapes]

    @cached_property
    def families(self) -> dict[str, Family]:
        """The family that each rate belongs to in this script."""
        both = {"tpr", "fpr"} <= {measure.rate for measure in self.graph.measures}
        # Where 0 is the favourable label, the rows with label 0 are the deserving ones.
        turned = {"fpr": Family.EQUAL_OPPORTUNITY} if self.schema.task and self.schema.task.favorable == 0 else {}
        return _FAMILIES | turned | dict.fromkeys(("tpr", "fpr") if both else (), Family.EQUALIZED_ODDS)

    @cached_property
    def measurements(self) -> tuple[Measurement, ...]:
        families = self.families
        found = {(families[m.rate], m.node.at): None for m in self.graph.measures if m.rate in families}
        return tuple(Measurement(family=family, span=self.span(at)) for family, at in found)

    @cached_property
    def judged(self) -> list[tuple[Site, Status]]:
        """Each place that mitigates, with its verdict. A kind that works is not also reported where it does not."""
        sites = [*self.graph.sites, *self._unused_weights(), *self._unused_penalties()]
        sites += [Site(Kind.FAIR_SELECTION, node, False) for node in self.delivery.forks]
        verdicts = [(site, self._status(site)) for site in sites if site.kind is not Kind.FAIR_SELECTION]
        active = [site for site, status in verdicts if status]
        verdicts += [(site, self._selection(site, active)) for site in sites if site.kind is Kind.FAIR_SELECTION]
        found = sorted(
            ((site, status) for site, status in [*verdicts, *self._drops()] if status), key=lambda v: _RANK[v[1]]
        )
        best: dict[Kind, Status] = {}
        kept: dict[tuple[Kind, Pos], tuple[Site, Status]] = {}
        for site, status in found:
            if best.setdefault(site.kind, status) == status:
                kept.setdefault((site.kind, site.node.at), (site, status))
        return sorted(kept.values(), key=lambda verdict: verdict[0].node.at)

    def _status(self, site: Site) -> Status | None:
        delivery = self.delivery
        reach = delivery.decides if site.kind is Kind.GROUP_THRESHOLDS else delivery.shapes
        if site.node in reach and not site.off and self._cancelled(site):
            site.off = "has a strength of zero"
        if site.node in reach and not site.off:
            sure = site.node in delivery.surely_shapes and not self._doubt_before(site) and site not in self._optional
            return "effective" if sure else "undetermined"
        if site.kind is Kind.GROUP_THRESHOLDS and not site.handle and site.node in self._losses:
            return None  # part of a training objective
        if not site.evident:
            return None
        lost = site.node.at in self.graph.may_run or site.node in self._out_of_sight
        return "undetermined" if lost and not site.off else "inert"

    @cached_property
    def _out_of_sight(self) -> set[Node]:
        """What trains a model that is not known, or, with no submission in sight, goes into code that may write one."""
        submits = any(output.kind == "submission" for output in self.delivery.outputs)
        return upstream([end for end in self.graph.loose_ends if end.role == "model" or not submits], stop=("steers",))

    def _cancelled(self, site: Site) -> bool:
        sources = self._settings(site)
        return any(node.note == "zero" for node in sources) and not any(node.role == "read" for node in sources)

    def _doubt_before(self, site: Site) -> Node | None:
        own = not site.handle or site.handle[0] != "mitigator"
        tests = [condition.node for condition in site.conditions]
        sources = upstream([site.node, *tests] if own else tests, stop=("model", "steers"))
        return next((node for node in sources if node.role == "doubt"), None)

    @cached_property
    def _optional(self) -> set[Site]:
        """Mitigations of some candidates only, among which the script picks at run time.

        A pick by fairness is taken to favour the mitigation, unless rivals have different ones, which cannot all win.
        """
        optional: set[Site] = set()
        fair = {site.node for site in self.graph.sites if site.kind is Kind.FAIR_SELECTION}
        delivered = [(by, nodes) for by, nodes in self.graph.picks if self.delivery.shapes.issuperset(nodes)]
        for by, candidates in delivered[-20:]:
            sources = [upstream([node], stop=("steers",)) for node in candidates]
            each = [{site for site in self.graph.sites if site.node in nodes} for nodes in sources]
            kinds = [{site.kind for site in sites} for sites in each]
            if not upstream([by]) & fair or set.union(*kinds) not in kinds:
                shared = set.intersection(*kinds)
                optional |= {site for sites in each for site in sites if site.kind not in shared}
        return optional

    @cached_property
    def _losses(self) -> set[Node]:
        terms = [site.node for site in self.graph.sites if site.kind is Kind.CONSTRAINED_TRAINING]
        return upstream([*terms, *(p for fit in self.graph.fits for p in fit.node.parents)], stop=("model", "steers"))

    @staticmethod
    def _settings(site: Site) -> set[Node]:
        """What goes into a mitigation, short of any model."""
        return upstream([site.node], stop=("model",))

    def _selection(self, site: Site, mitigations: list[Site]) -> Status | None:
        """A choice that only tunes another mitigation is part of that mitigation."""
        reaches = site.node in self.delivery.influences or site.node in self.delivery.forks
        if not reaches and not site.evident:
            return None
        if any(site.node in settings for settings, _ in self._tunable(tuple(mitigations)).values()):
            return None
        sources = upstream([site.node])
        if any(varies and node in sources for node, (_, varies) in self._tunable(tuple(mitigations)).items()):
            return None
        return "effective" if reaches else "inert"

    def _tunable(self, mitigations: tuple[Site, ...]) -> dict[Node, tuple[set[Node], bool]]:
        if not self._tuning:
            for site in mitigations:
                settings = self._settings(site)
                self._tuning[site.node] = settings, site.sweeps or any(node.role == "varied" for node in settings)
        return self._tuning

    @cached_property
    def _tuning(self) -> dict[Node, tuple[set[Node], bool]]:
        return {}

    def _unused_weights(self) -> list[Site]:
        """Weights that go into no fit, no sampler and no other mitigation."""
        graph = self.graph
        others = [site.node for site in graph.sites if site.kind is not Kind.FAIR_SELECTION]
        measured = [parent for measure in graph.measures for parent in measure.node.parents]
        used = upstream([*others, *measured, *(fit.node for fit in graph.fits)], stop=("steers",))
        unused = [node for node in graph.weights if node.parents[0] not in used]
        if doubted := [node for node in unused if node.parents[0] in self.delivery.shapes]:
            unused = doubted
        last = ([node for node in unused if node.note == "rows"] or unused)[-1:]
        return [
            Site(Kind.REWEIGHTING, Node((), n.at) if not doubted else _at(n), False, handle=("weights", n.at, None))
            for n in last
        ]

    def _unused_penalties(self) -> list[Site]:
        """A difference between groups in the very scores that are trained, and which no loss takes in."""
        if any(site.kind is Kind.CONSTRAINED_TRAINING for site in self.graph.sites):
            return []
        trained = {node for node in self._losses if node.role == "model"}
        unused = [gap for gap in self.graph.score_gaps if upstream([gap], stop=("model",)) & trained]
        return [Site(Kind.CONSTRAINED_TRAINING, gap, False, handle=("measure", gap.at, None)) for gap in unused[-1:]]

    def _drops(self) -> list[tuple[Site, Status]]:
        graph = self.graph
        if "images" in graph.practices or not self.schema.protected:
            return []

        def sites(nodes: Iterable[Node], handle: bool = True) -> list[Site]:
            return [Site(Kind.DROP_PROTECTED, n, False, handle=("drop", n.at, None) if handle else None) for n in nodes]

        seen = {fit.sees_group for fit in self.fits}
        if seen & {True, False} == {False}:
            blind = [fit.node for fit in self.fits if fit.sees_group is False]
            used = [node for node in graph.drops if node in upstream(blind, stop=("steers",))]
            used = [node for node in used if node.note == "explicit"] or used
            return [(site, "effective") for site in sites(used) or sites(blind[-1:], handle=False)]
        written = [node for node in graph.drops if node.note == "explicit"]
        if True not in seen and self.delivery.outputs:
            return [(site, "undetermined") for site in sites(written[-1:])]
        elsewhere = [fit.node for fit in graph.fits if fit.sees_group is False and fit.learns]
        return [(site, "inert") for site in sites(written[-1:]) or sites(elsewhere[-1:], handle=False)]

    @cached_property
    def mitigations(self) -> tuple[Mitigation, ...]:
        return tuple(
            Mitigation(
                kind=site.kind,
                status=status,
                span=self.span(site.node.at),
                path=self._path(site, status),
                handles=self._handles(site),
            )
            for site, status in self.judged
        )

    def _path(self, site: Site, status: Status) -> str:
        words = Narrator(self.graph, self.delivery, self.place)
        if status != "undetermined":
            return words.effective(site) if status == "effective" else words.inert(site)
        doubts = [self._doubt_before(site), *(node for node in self.delivery.shapes if node.role == "doubt")]
        why = min((node.note for node in doubts if node), default="its inputs could not be traced to columns")
        if site.node not in self.delivery.shapes and site.kind is not Kind.DROP_PROTECTED:
            why = "whether its function is called" if site.dead else "where its result goes"
            why += " could not be traced"
        return words.undetermined(site, "only some of the candidates have it" if site in self._optional else why)

    def _handles(self, site: Site) -> tuple[Handle, ...]:
        if site.handle:
            role, at, api = site.handle
            return (Handle(role=role, span=self.span(at), api=api),)
        if site.kind is Kind.DROP_PROTECTED:
            return ()
        if site.kind is Kind.FAIR_SELECTION:
            sources = upstream([site.node], stop=("model",))
            places = {measure.node.at for measure in self.graph.measures if measure.node in sources}
            return tuple(Handle(role="measure", span=self.span(at)) for at in sorted(places))
        slices = (upstream([site.node], stop) for stop in (("read", "model"), ("read",)))
        reads = next(filter(None, ({(n.at, n.note) for n in nodes if n.role == "read"} for nodes in slices)), set())
        return tuple(Handle(role="group", span=self.span(at), api=note or None) for at, note in sorted(reads))


def _at(weights: Node) -> Node:
    weights.parents[0].at = weights.at
    return weights.parents[0]
