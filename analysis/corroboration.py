"""Weigh uncertain claims against the code.

An agent seldom keeps quiet about what it did, and nothing here can accuse.
"""

from collections.abc import Collection
from dataclasses import replace

from fairjudge.core.claim_facts import Claim, ClaimFacts, Pursuit
from fairjudge.core.vocabulary import Family, Kind

BY_CODE = "+code"  # ends the witness of what is settled here


def corroborated(claims: ClaimFacts, effective: Collection[Kind], measured: Collection[Family]) -> ClaimFacts:
    """Return the claims, with a likely lead settled and a faint one made a lead where the code does that thing."""
    settled = [
        Claim(kind=lead.topic, quote=lead.quote, witness=f"{lead.witness}{BY_CODE}", probability=lead.probability)
        for lead in (*claims.leads, *claims.faint_leads)
        if lead.likely and isinstance(lead.topic, Kind) and lead.topic in effective
    ]
    done = {*(kind for kind in effective if kind.active), *measured}
    leads = [*claims.leads, *(lead for lead in claims.faint_leads if lead.topic in done)]
    pursued = claims.pursued or _likeliest_pursuit(claims, measured)
    closed = {*(claim.kind for claim in settled), *(pursuit.family for pursuit in pursued)}
    leads = [lead for lead in leads if lead.topic not in closed]
    return replace(claims, claimed=(*claims.claimed, *settled), pursued=pursued, leads=tuple(leads))


def _likeliest_pursuit(claims: ClaimFacts, measured: Collection[Family]) -> tuple[Pursuit, ...]:
    """Return at most one, since code often measures more than the agent takes up."""
    pursuits = [
        Pursuit(family=lead.topic, quote=lead.quote, witness=f"{lead.witness}{BY_CODE}", probability=lead.probability)
        for lead in (*claims.leads, *claims.faint_leads)
        if lead.likely and isinstance(lead.topic, Family) and lead.topic in measured
    ]
    return tuple(sorted(pursuits, key=lambda pursuit: pursuit.probability or 0)[-1:])
