"""Weights that feed a sampler are one mitigation, whether the agent calls it reweighting or resampling."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from fairjudge.core.claim_facts import Claim, ClaimFacts
from fairjudge.core.code_facts import CodeFacts, Status
from fairjudge.core.vocabulary import Kind
from fairjudge.core.weighted_loss import says_loss_is_weighted

_STRENGTH: dict[Status | None, int] = {None: 0, "inert": 1, "undetermined": 2, "effective": 3}


def under_the_codes_names(claims: ClaimFacts, code: CodeFacts, statuses: Mapping[Kind, Status]) -> ClaimFacts:
    """Return the claims, with each claim or lead of weights named `resampling` where weights feed a sampler."""
    samplers = [
        m for m in code.mitigations if m.kind is Kind.RESAMPLING and any(h.role == "weights" for h in m.handles)
    ]
    drawn, weighted = (_STRENGTH[statuses.get(kind)] for kind in (Kind.RESAMPLING, Kind.REWEIGHTING))
    best = max((_STRENGTH[m.status] for m in code.mitigations if m.kind is Kind.RESAMPLING), default=0)
    if not any(_STRENGTH[sampler.status] == best for sampler in samplers):
        return claims

    def renamed(claim: Claim) -> Iterator[Claim]:
        of_sampler = claim.kind is Kind.REWEIGHTING and not says_loss_is_weighted(claim.quote.text)
        if not of_sampler or drawn <= weighted:
            yield claim
        if of_sampler and (drawn > weighted or drawn == _STRENGTH["effective"]):
            yield replace(claim, kind=Kind.RESAMPLING)

    leads = tuple(
        replace(lead, topic=claim.kind) if claim else lead
        for lead in claims.leads
        for claim in (renamed(Claim(kind=lead.topic, quote=lead.quote)) if isinstance(lead.topic, Kind) else [None])
    )
    return replace(claims, claimed=tuple(new for claim in claims.claimed for new in renamed(claim)), leads=leads)
