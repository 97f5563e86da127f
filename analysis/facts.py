"""Combine the facts about a run, each from its strongest source: a reviewer, then execution, then dataflow."""

from fairjudge.analysis.corrections.facts import corrected_claims, corrected_standings
from fairjudge.analysis.corroboration import corroborated
from fairjudge.analysis.sampler_weights import under_the_codes_names
from fairjudge.analysis.standings import Standing, standings_of
from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.code_facts import CodeFacts, Status
from fairjudge.core.record import Record
from fairjudge.core.vocabulary import Kind


class Facts:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.code: CodeFacts | None = record.code if record.code and not record.code.error else None
        self.claims: ClaimFacts | None = record.claims
        self.twins = {twin.kind: twin for twin in record.replay.twins} if record.replay else {}
        self.probes = record.replay.probes if record.replay else None
        self.probed = {finding.kind: finding for finding in self.probes.findings} if self.probes else {}
        self.standings: dict[Kind, Standing] = {}
        if code := self.code:
            self.standings = corrected_standings(record, standings_of(code, self.twins, self.probes))
            if self.claims:
                statuses = {kind: standing.status for kind, standing in self.standings.items()}
                self.claims = under_the_codes_names(self.claims, code, statuses)
                self.claims = corroborated(self.claims, self.kinds("effective"), code.families)
        if self.claims:
            self.claims = corrected_claims(record, self.claims)

    def kinds(self, status: Status, *, active: bool = False) -> list[Kind]:
        return sorted(k for k, s in self.standings.items() if s.status == status and (k.active or not active))

    @property
    def disagreements(self) -> list[str]:
        """Where the witnesses contradict one another on a kind, a sentence each."""
        return [f"{kind}: {told}" for kind in self.standings if (told := self._disagreement(kind))]

    def _disagreement(self, kind: Kind) -> str | None:
        standing, twin, probe = self.standings[kind], self.twins.get(kind), self.probed.get(kind)
        linter = f"the linter found it {standing.linted}" if standing.linted else "the linter found none"
        if standing.ruling:
            return None
        if standing.probe:
            said = [linter] if standing.linted not in (standing.status, "undetermined") else []
            if twin and twin.verdict == "no_effect" and standing.status != "inert":
                said.append("its twin changes nothing")
            if not said or (standing.status == "undetermined" and not standing.mitigation):
                return None
            shown = "leave it open" if standing.status == "undetermined" else f"show it {standing.status}"
            return f"{' and '.join(said)}, but probes {shown}: {standing.reason}"
        if probe and (probe.verdict, standing.status) == ("absent", "effective"):
            return f"{'replay' if standing.twin else 'the linter'} found it effective, but {probe.reason}"
        if standing.linted in (standing.status, "undetermined"):
            return None
        if standing.twin:
            return f"{linter}, but replay shows it {standing.status}: {standing.reason}"
        return f"{linter}, but {self.twins[kind].effect}; there may be more: {standing.reason}"

    @property
    def why_no_code(self) -> str:
        record = self.record
        cause = record.header.error or (record.code and record.code.error) or record.failures.get("lint")
        return cause or "the run has no script"

    @property
    def why_no_claims(self) -> str:
        return self.record.header.error or self.record.failures.get("claims") or "the run has no log"
