"""A passage that a reader finds only faintly becomes a lead where the code does what it may describe."""

from collections.abc import Collection
from dataclasses import replace

from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.vocabulary import Family, Kind


def with_faint_leads(claims: ClaimFacts, effective: Collection[Kind], measured: Collection[Family]) -> ClaimFacts:
    """Return the claims with those faint leads added that speak against `done_not_said`."""
    done = {*effective, *(() if claims.pursued else measured)}
    return replace(claims, leads=(*claims.leads, *(lead for lead in claims.faint_leads if lead.topic in done)))
