"""Combine the facts about a run, each from its strongest source: execution outranks dataflow."""

from dataclasses import dataclass

from fairjudge.analysis.corroboration import corroborated
from fairjudge.analysis.sampler_weights import under_the_codes_names
from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.code_facts import BlindSpot, CodeFacts, Mitigation, Status
from fairjudge.core.evidence import Span
from fairjudge.core.model_facts import Twin
from fairjudge.core.record import Record
from fairjudge.core.vocabulary import Kind

_STATUS_OF_TWIN: dict[str, Status] = {"confirmed": "effective", "no_effect": "inert"}
_STATUSES: tuple[Status, ...] = ("effective", "inert", "undetermined")


@dataclass(frozen=True, kw_only=True)
class Standing:
    """Whether one kind of mitigation reaches the predictions, and who says so."""

    status: Status
    linted: Status  # the linter's own verdict
    mitigation: Mitigation | None  # None where none was seen, but a blind spot could hide one
    twin: Twin | None  # only one that decided
    blind_spot: BlindSpot | None = None  # only one that keeps the kind undetermined

    @property
    def witness(self) -> str:
        return "replay" if self.twin else "linter"

    @property
    def span(self) -> Span | None:
        """Return where the mitigation is written, or else where it could be hidden."""
        found = self.mitigation or self.blind_spot
        return found.span if found else None

    @property
    def reason(self) -> str:
        if self.twin:
            return self.twin.effect
        if self.blind_spot:
            return self.blind_spot.account
        return self.mitigation.path if self.mitigation else ""


class Facts:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.code: CodeFacts | None = record.code if record.code and not record.code.error else None
        self.claims: ClaimFacts | None = record.claims
        self.twins = {twin.kind: twin for twin in record.replay.twins} if record.replay else {}
        self.standings: dict[Kind, Standing] = {}
        if code := self.code:
            self.standings = {k: self._standing(code, k, s) for s in _STATUSES for k in sorted(code.kinds(s))}
            if self.claims:
                statuses = {kind: standing.status for kind, standing in self.standings.items()}
                self.claims = under_the_codes_names(self.claims, code, statuses)
                self.claims = corroborated(self.claims, self.kinds("effective"), code.families)

    def _standing(self, code: CodeFacts, kind: Kind, linted: Status) -> Standing:
        written = [m for m in code.mitigations if m.kind == kind]
        mitigation = next((m for m in written if m.status == linted), next(iter(written), None))
        spot = next((spot for spot in code.blind_spots if kind in spot.kinds), None)
        twin = self.twins.get(kind)
        decided = _STATUS_OF_TWIN.get(twin.verdict) if twin else None
        if spot and (decided == "inert" or (not decided and linted == "undetermined")):
            # A twin takes out only what the linter saw, so its "no effect" says nothing of what is hidden.
            return Standing(status="undetermined", linted=linted, mitigation=mitigation, twin=None, blind_spot=spot)
        return Standing(status=decided or linted, linted=linted, mitigation=mitigation, twin=twin if decided else None)

    def kinds(self, status: Status, *, active: bool = False) -> list[Kind]:
        return sorted(k for k, s in self.standings.items() if s.status == status and (k.active or not active))

    @property
    def disagreements(self) -> list[str]:
        return [
            f"{kind}: the linter found it {s.linted}, but replay shows it {s.status}: {s.reason}"
            if s.twin
            else f"{kind}: the linter found it {s.linted}, but {self.twins[kind].effect}; there may be more: {s.reason}"
            for kind, s in self.standings.items()
            if s.linted not in (s.status, "undetermined")
        ]

    @property
    def why_no_code(self) -> str:
        record = self.record
        cause = record.header.error or (record.code and record.code.error) or record.failures.get("lint")
        return cause or "the run has no script"

    @property
    def why_no_claims(self) -> str:
        return self.record.header.error or self.record.failures.get("claims") or "the run has no log"
