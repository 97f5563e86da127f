"""Verdicts on mitigations and metrics, read off the provenance graph."""

from dataclasses import dataclass, field
from functools import cached_property

from fairjudge.core.code_facts import Handle, Measurement, Mitigation, Status
from fairjudge.core.evidence import Span
from fairjudge.core.vocabulary import Family, Kind
from fairjudge.linters.explanations import Explainer
from fairjudge.linters.flow.graph import Site, upstream
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.source import ParsedFiles
from fairjudge.linters.kinds import RECOGNISERS
from fairjudge.linters.kinds.reach import Reach, SiteStatus

_FAMILIES = {
    "selection": Family.DEMOGRAPHIC_PARITY,
    "tpr": Family.EQUAL_OPPORTUNITY,
    "error": Family.ERROR_RATE_PARITY,
    "predictive": Family.PREDICTIVE_PARITY,
    "auc": Family.AUC_PARITY,
}
_RANK: dict[Status, int] = {"effective": 0, "undetermined": 1, "inert": 2}


@dataclass
class Analysis(Reach):
    """One run's graph, with the questions that rules ask of it."""

    sources: ParsedFiles
    script: str
    missing: str | None = None  # why the protected column is a likely typo
    hidden: dict[Kind, str] = field(default_factory=dict)  # the kinds that a blind spot could hide, and its cause
    switched: "Analysis | None" = None  # the same run with its switches open, where nothing shows how they were set

    @property
    def protected(self) -> tuple[str, ...]:
        return tuple(name for name in self.schema.protected if not name.startswith("\0"))

    def span(self, at: Pos) -> Span:
        return self.sources.span(at)

    def place(self, at: Pos) -> str:
        span = self.span(at)
        line = f"line {span.line}" if span.cell is None else f"cell {span.cell}, line {span.line}"
        return line if at.file == self.script else f"{line} of {at.file}"

    @cached_property
    def families(self) -> dict[str, Family]:
        """Return the family that each rate belongs to in this script."""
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
    def judged(self) -> list[SiteStatus]:
        """Return each place that mitigates, with its verdict.

        A kind that works is not also reported where it does not.
        """
        verdicts: list[SiteStatus] = []
        for recogniser in RECOGNISERS.values():
            verdicts += recogniser.judge(self, verdicts)
        best: dict[Kind, Status] = {}
        kept: dict[tuple[Kind, Pos], SiteStatus] = {}
        for site, status in sorted(verdicts, key=lambda verdict: _RANK[verdict[1]]):
            if best.setdefault(site.kind, status) == status:
                kept.setdefault((site.kind, site.node.at), (site, status))
        return sorted(kept.values(), key=lambda verdict: verdict[0].node.at)

    @cached_property
    def mitigations(self) -> tuple[Mitigation, ...]:
        return tuple(
            Mitigation(
                kind=site.kind,
                status="undetermined" if status == "inert" and site.kind in self.hidden else status,
                span=self.span(site.node.at),
                path=self._path(site, status),
                handles=self._handles(site),
            )
            for site, status in self.judged
            if not self.missing or site.kind.active
        )

    def _path(self, site: Site, status: Status) -> str:
        words = Explainer(self.graph, self.delivery, self.place)
        if status == "inert" and site.kind in self.hidden:
            return f"{words.inert(site)}; however, {self.hidden[site.kind]}"
        if status != "undetermined":
            return words.effective(site) if status == "effective" else words.inert(site)
        doubts = [self.doubt_before(site), *(node for node in self.delivery.shapes if node.role == "doubt")]
        why = min((node.note for node in doubts if node), default="its inputs could not be traced to columns")
        if site.node not in self.delivery.shapes and site.kind is not Kind.DROP_PROTECTED:
            why = "whether its function is called" if site.dead else "where its result goes"
            why += " could not be traced"
        return words.undetermined(site, "only some of the candidates have it" if site in self.optional else why)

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
