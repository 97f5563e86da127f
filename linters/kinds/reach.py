"""Whether a site reaches the output: the part of a verdict that is the same for every kind."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from fairjudge.core.code_facts import Status
from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow.graph import Graph, ModelFit, Node, Note, Site, ancestry, upstream
from fairjudge.linters.flow.schema import Schema
from fairjudge.linters.flow.slices import DeliverySlice

SiteStatus = tuple[Site, Status]


@dataclass
class Reach:
    graph: Graph
    delivery: DeliverySlice
    schema: Schema

    def sites(self, kind: Kind) -> list[Site]:
        return [site for site in self.graph.sites if site.kind is kind]

    def verdicts(self, sites: Iterable[Site], reached: set[Node] | None = None) -> list[SiteStatus]:
        """Return the status of each site that is a mitigation. `reached` defaults to all that shapes the output."""
        reached = self.delivery.shapes if reached is None else reached
        return [(site, status) for site in sites if (status := self._status(site, reached))]

    def _status(self, site: Site, reached: set[Node]) -> Status | None:
        if site.node in reached and not site.off and self._cancelled(site):
            site.off = "has a strength of zero"
        if site.node in reached and not site.off:
            sure = site.node in self.delivery.surely_shapes and not self.doubt_before(site)
            return "effective" if sure and site not in self.optional else "undetermined"
        if not site.evident or (reached is self.trains and site.node in self.delivery.shapes and not site.off):
            return None  # the second only shapes an evaluation
        lost = site.node.at in self.graph.may_run or site.node in self._out_of_sight
        return "undetermined" if lost and not site.off else "inert"

    @cached_property
    def fits(self) -> list[ModelFit]:
        """Return the fits and inputs of the models that make the output."""
        return [fit for fit in self.graph.fits if fit.node in self.delivery.shapes]

    @cached_property
    def trains(self) -> set[Node]:
        """Return what shapes the output by way of a model. In a comparison, rows are also drawn to evaluate one."""
        if not self.delivery.compares:
            return self.delivery.shapes
        saved = [output.node for output in self.delivery.outputs if output.kind == "model"]
        unknown = [node for node in self.delivery.shapes if node.role == "doubt"]
        return upstream([*saved, *unknown, *(fit.node for fit in self.fits if fit.learns)], stop=("steers",))

    @cached_property
    def steers(self) -> set[Node]:
        """Return all that the output's models and decisions depend on, and not merely which of their figures
        are shown.
        """
        delivery = self.delivery
        if not delivery.compares:
            return delivery.influences
        return self.steers_reports | upstream(output.node for output in delivery.written)

    @cached_property
    def steers_reports(self) -> set[Node]:
        """Return all that the models and decisions depend on whose figures are reported."""
        reports = [output.node for output in self.graph.outputs if output.kind == "report" and not output.dead]
        shapes = upstream(reports, stop=("steers",))
        return upstream(node for node in shapes if node.role == "model" or node.note in (Note.DECISION, Note.TUNED))

    @cached_property
    def fits_by_output(self) -> list[list[ModelFit]]:
        """Return, for each output of a comparison, the fits behind it. A delivery is one whole."""
        if not self.delivery.compares:
            return [self.fits]
        bits = {fit.node: 1 << place for place, fit in enumerate(self.fits)}
        behind = ancestry(self.delivery.nodes, bits, stop=("steers",))
        sets = dict.fromkeys(behind[node] for node in self.delivery.nodes)
        return [[fit for fit in self.fits if found & bits[fit.node]] for found in sets]

    @cached_property
    def losses(self) -> set[Node]:
        """Return all that goes directly into training."""
        terms = [site.node for site in self.sites(Kind.CONSTRAINED_TRAINING)]
        return upstream([*terms, *(p for fit in self.graph.fits for p in fit.node.parents)], stop=("model", "steers"))

    @cached_property
    def _out_of_sight(self) -> set[Node]:
        """Return what trains a model that is not known, or, with no submission in sight, goes into code that may write
        one.
        """
        submits = any(output.kind == "submission" for output in self.delivery.outputs)
        return upstream([end for end in self.graph.loose_ends if end.role == "model" or not submits], stop=("steers",))

    @staticmethod
    def _cancelled(site: Site) -> bool:
        sources = upstream([site.node], stop=("model",))
        return any(node.note == Note.ZERO for node in sources) and not any(node.role == "read" for node in sources)

    @staticmethod
    def doubt_before(site: Site) -> Node | None:
        """Return something not known that goes into the site, or decides whether it runs."""
        own = not site.handle or site.handle[0] != "mitigator"
        tests = [condition.node for condition in site.conditions]
        sources = upstream([site.node, *tests] if own else tests, stop=("model", "steers"))
        return next((node for node in sources if node.role == "doubt"), None)

    @cached_property
    def optional(self) -> set[Site]:
        """Return the mitigations of some candidates only, among which the script picks at run time.

        A pick by fairness is taken to favour the mitigation, unless rivals have different ones, which cannot all win.
        """
        optional: set[Site] = set()
        if self.delivery.compares:
            return optional
        fair = {site.node for site in self.sites(Kind.FAIR_SELECTION)}
        delivered = [(by, nodes) for by, nodes in self.graph.picks if self.delivery.shapes.issuperset(nodes)]
        for by, candidates in delivered[-20:]:
            sources = [upstream([node], stop=("steers",)) for node in candidates]
            each = [{site for site in self.graph.sites if site.node in nodes} for nodes in sources]
            kinds = [{site.kind for site in sites} for sites in each]
            if not upstream([by]) & fair or set.union(*kinds) not in kinds:
                shared = set.intersection(*kinds)
                optional |= {site for sites in each for site in sites if site.kind not in shared}
        return optional
