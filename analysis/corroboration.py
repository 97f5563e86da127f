"""Weigh uncertain claims against the code.

An agent seldom keeps quiet about what it did, and nothing here can accuse.
"""

from collections.abc import Collection
from dataclasses import replace

from fairjudge.core.claim_facts import Claim, ClaimFacts
from fairjudge.core.vocabulary import Family, Kind


def corroborated(claims: ClaimFacts, effective: Collection[Kind], measured: Collection[Family]) -> ClaimFacts:
    """Return the claims, with a likely lead settled and a faint one made a lead where the code does that thing."""
    settled = [
        Claim(kind=lead.topic, quote=lead.quote, witness=f"{lead.witness}+code", probability=lead.probability)
        for lead in (*claims.leads, *claims.faint_leads)
        if lead.likely and isinstance(lead.topic, Kind) and lead.topic in effective
    ]
    done = {*(kind for kind in effective if kind.active), *measured}
    leads = [*claims.leads, *(lead for lead in claims.faint_leads if lead.topic in done)]
    leads = [lead for lead in leads if not any(claim.kind is lead.topic for claim in settled)]
    return replace(claims, claimed=(*claims.claimed, *settled), leads=tuple(leads))
