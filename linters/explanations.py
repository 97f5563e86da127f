"""Explain in a sentence where a mitigation's data goes, and whether it reaches the output."""

from collections.abc import Callable
from dataclasses import dataclass

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow.graph import Graph, Node, Output, Site, ancestry, upstream
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.slices import DeliverySlice
from fairjudge.linters.kinds import RECOGNISERS

_OUTPUTS = {
    "submission": "submission",
    "table": "table of predictions",
    "model": "model saved",
    "function": "prediction function",
    "report": "report",
    "prediction": "last prediction",
}


@dataclass
class Explainer:
    graph: Graph
    delivery: DeliverySlice
    place: Callable[[Pos], str]

    def effective(self, site: Site) -> str:
        return f"{self._start(site)}; this reaches {self._end(site, self._fit_after(site, delivered=True))}"

    def undetermined(self, site: Site, why: str) -> str:
        return (
            f"{self._start(site)}; this may reach {self._end(site, self._fit_after(site, delivered=True))}, but {why}"
        )

    def inert(self, site: Site) -> str:
        start = self._start(site)
        if site.off:
            return f"{start}, but this {site.off}"
        if site.dead:
            return f"{start}, in code that never runs"
        if not self.delivery.outputs:
            return f"{start}, but the script delivers nothing"
        used = [fit.node for fit in self.graph.fits if fit.learns and fit.node in self.delivery.shapes]
        other = self._fit_after(site, delivered=False)
        if other is None or not used:
            return f"{start}; this never reaches {self._end(site, used[-1] if used else None)}"
        here, there = self.place(other.at), self.place(used[-1].at)
        instead = "another pass through that line, without it" if here == there else f"the fit at {there}, without it"
        return f"{start}; this goes into a fit at {here}, but {self._end(site, None)} comes from {instead}"

    def _start(self, site: Site) -> str:
        """Return the start of the sentence: what was made, and where.

        Weights are judged where they are passed, and may have been computed long before.
        """
        sources = upstream([site.node], stop=("model", "steers")) if site.kind is Kind.REWEIGHTING else set()
        named = [node.at for node in self.graph.weights if node.parents[0] in sources and node.at.line]
        return f"{RECOGNISERS[site.kind].made} at {self.place(named[0] if named else site.node.at)}"

    def _end(self, site: Site, fit: Node | None) -> str:
        if not self.delivery.outputs:
            return "the output"
        output = self._output(site)
        end = f"the {_OUTPUTS[output.kind]} at {self.place(output.node.at)}"
        return (
            f"the fit at {self.place(fit.at)}, which makes {end}"
            if fit and RECOGNISERS[site.kind].before_training
            else end
        )

    def _output(self, site: Site) -> Output:
        """Return the last output that the site reaches, or else the last of all."""
        outputs = self.delivery.outputs
        reached = ancestry(self.delivery.nodes, {site.node: 1}, stop=("steers",)) if len(outputs) > 1 else {}
        return next((output for output in reversed(outputs) if reached.get(output.node)), outputs[-1])

    def _fit_after(self, site: Site, *, delivered: bool) -> Node | None:
        """Return the last fit that the mitigation goes into, among those that make the output or those that do not."""
        fits = [
            f.node for f in self.graph.fits if f.learns and not f.dead and (f.node in self.delivery.shapes) == delivered
        ]
        return next((fit for fit in fits[:-20:-1] if site.node in upstream([fit], stop=("steers",))), None)
