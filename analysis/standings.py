"""Whether each kind of mitigation reaches the predictions, by the linter, the twins and the probes together."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fairjudge.core.code_facts import BlindSpot, CodeFacts, Mitigation, Status
from fairjudge.core.evidence import Span
from fairjudge.core.model_facts import Twin
from fairjudge.core.probe_facts import ProbeFacts, ProbeFinding
from fairjudge.core.vocabulary import Kind

_STATUS_OF_TWIN: dict[str, Status] = {"confirmed": "effective", "no_effect": "inert"}
_STATUSES: tuple[Status, ...] = ("effective", "inert", "undetermined")

# What a probe sees as one kind may be the working of another: a constraint is often met by adjusting weights.
_LOOKS_LIKE = {
    Kind.REWEIGHTING: {Kind.CONSTRAINED_TRAINING, Kind.RESAMPLING},
    Kind.RESAMPLING: {Kind.REWEIGHTING, Kind.CONSTRAINED_TRAINING},
    Kind.CONSTRAINED_TRAINING: {Kind.REWEIGHTING},
    Kind.FAIR_SELECTION: {kind for kind in Kind if kind.active},
}


@dataclass(frozen=True, kw_only=True)
class Standing:
    """Whether one kind of mitigation reaches the predictions, and who says so."""

    status: Status
    linted: Status | None  # the linter's own verdict; None where it found no such mitigation
    mitigation: Mitigation | None  # None where none was seen, but a blind spot could hide one, or a probe found one
    twin: Twin | None  # only one that decided
    blind_spot: BlindSpot | None = None  # only one that keeps the kind undetermined
    probe: ProbeFinding | None = None  # only one that changed the status
    ruling: str | None = None  # who overruled all of those, and why

    @property
    def witness(self) -> str:
        return "reviewer" if self.ruling else "probes" if self.probe else "replay" if self.twin else "linter"

    @property
    def executed(self) -> bool:
        """Whether running the script decided it."""
        return bool(self.twin or self.probe) and self.status != "undetermined"

    @property
    def span(self) -> Span | None:
        """Where the mitigation is written, or else where it could be hidden or was seen at work."""
        found = self.mitigation or self.blind_spot or self.probe
        return found.span if found else None

    @property
    def reason(self) -> str:
        if self.ruling:
            return self.ruling
        if self.probe:
            return self.probe.reason
        if self.twin:
            return self.twin.effect
        if self.blind_spot:
            return self.blind_spot.account
        return self.mitigation.path if self.mitigation else ""


def standings_of(code: CodeFacts, twins: Mapping[Kind, Twin], probes: ProbeFacts | None) -> dict[Kind, Standing]:
    """Return the standing of each kind that is written, could be hidden, or was found by a probe."""
    found = {k: _standing(code, k, s, twins.get(k)) for s in _STATUSES for k in sorted(code.kinds(s))}
    if probes:
        for verdict, settle in (("acts", _seen_acting), ("absent", _seen_absent), ("possible", _seen_possible)):
            for finding in (one for one in probes.findings if one.verdict == verdict):
                settle(found, finding, probes)
    return found


def _standing(code: CodeFacts, kind: Kind, linted: Status, twin: Twin | None) -> Standing:
    written = [m for m in code.mitigations if m.kind == kind]
    mitigation = next((m for m in written if m.status == linted), next(iter(written), None))
    spot = next((spot for spot in code.blind_spots if kind in spot.kinds), None)
    decided = _STATUS_OF_TWIN.get(twin.verdict) if twin else None
    if spot and (decided == "inert" or (not decided and linted == "undetermined")):
        # A twin takes out only what the linter saw, so its "no effect" says nothing of what is hidden.
        return Standing(status="undetermined", linted=linted, mitigation=mitigation, twin=None, blind_spot=spot)
    return Standing(status=decided or linted, linted=linted, mitigation=mitigation, twin=twin if decided else None)


def _seen_acting(found: dict[Kind, Standing], finding: ProbeFinding, _: ProbeFacts) -> None:
    effective = _effective(found)
    if finding.kind not in effective and not effective & _LOOKS_LIKE.get(finding.kind, set()):
        _overrule(found, finding, "effective")


def _seen_absent(found: dict[Kind, Standing], finding: ProbeFinding, _: ProbeFacts) -> None:
    """Stillness settles what was open, and overturns nothing. A column that was seen as an input is no stillness."""
    if (standing := found.get(finding.kind)) is None:
        return
    seen = [kind for kind, other in found.items() if other.probe and other.status == "effective" and kind.active]
    if seen and finding.kind.active and (standing.linted, standing.status) == ("undetermined", "effective"):
        # A twin confirms that the located code acts, under whatever name the linter guessed for it.
        reason = f"{finding.reason}; its twin may have taken out the {seen[0].replace('_', ' ')}"
        _overrule(found, replace(finding, reason=reason), "undetermined")
        return
    refuted = not finding.kind.active and standing.status == "effective" and not standing.twin
    if standing.status == "undetermined" or refuted:
        if standing.mitigation:
            _overrule(found, finding, "inert")
        else:
            del found[finding.kind]


def _seen_possible(found: dict[Kind, Standing], finding: ProbeFinding, probes: ProbeFacts) -> None:
    """While the group acts in a way that nothing explains, no kind that could be the cause is inert or absent."""
    causes = probes.kinds("possible")
    dropped = found.get(Kind.DROP_PROTECTED)
    if causes & _effective(found) or (probes.could_be_input and (dropped is None or dropped.status == "inert")):
        return
    open_kinds = [kind for kind in causes if kind in found and found[kind].linted == "undetermined"]
    if len(open_kinds) == 1 and not probes.could_be_input:
        standing = found[open_kinds[0]]
        if standing.mitigation and standing.status == "undetermined" and not standing.blind_spot:
            reason = f"{finding.reason}, and the code holds nothing else that could"
            _overrule(found, replace(finding, kind=open_kinds[0], reason=reason), "effective")
            return
    if finding.kind not in found or found[finding.kind].status == "inert":
        _overrule(found, replace(finding, reason=f"{finding.reason}, which nothing else explains"), "undetermined")


def _effective(found: dict[Kind, Standing]) -> set[Kind]:
    return {kind for kind, standing in found.items() if standing.status == "effective"}


def _overrule(found: dict[Kind, Standing], finding: ProbeFinding, status: Status) -> None:
    old = found.get(finding.kind)
    linted, mitigation = (old.linted, old.mitigation) if old else (None, None)
    found[finding.kind] = Standing(status=status, linted=linted, mitigation=mitigation, twin=None, probe=finding)
