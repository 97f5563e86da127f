"""Correct what a run claims and what is effective, before any flag is derived from that."""

from collections.abc import Iterator
from dataclasses import replace

from fairjudge.analysis.corrections.evidence import of_fact
from fairjudge.analysis.standings import Standing
from fairjudge.core.claim_facts import Claim, ClaimFacts
from fairjudge.core.corrections import CLAIMED, EFFECTIVE, Correction
from fairjudge.core.evidence import Quote
from fairjudge.core.record import Record
from fairjudge.core.vocabulary import Kind

REVIEWER = "reviewer"  # the witness of what a correction decides


def corrected_standings(record: Record, standings: dict[Kind, Standing]) -> dict[Kind, Standing]:
    found = dict(standings)
    for kind, entry in _agreed(record, EFFECTIVE):
        old = found.pop(kind, None)
        if old and old.status == ("effective" if entry.holds else "inert"):
            found[kind] = old
        elif entry.holds or (old and old.mitigation):
            found[kind] = Standing(
                status="effective" if entry.holds else "inert",
                linted=old.linted if old else None,
                mitigation=old.mitigation if old else None,
                twin=None,
                ruling=in_short(entry),
            )
    return found


def corrected_claims(record: Record, claims: ClaimFacts) -> ClaimFacts:
    for kind, entry in _agreed(record, CLAIMED):
        own = [claim for claim in claims.claimed if claim.kind is kind]
        others = [claim for claim in claims.claimed if claim.kind is not kind]
        if entry.holds and not own:
            lead = next((lead for lead in (*claims.leads, *claims.faint_leads) if lead.topic is kind), None)
            text = record.corrections and record.corrections.text
            quoted = text.quote(entry.quote) if text and entry.quote else None
            quote = quoted or (lead.quote if lead else Quote(text=entry.quote or entry.reason))
            own = [Claim(kind=kind, quote=quote, witness=REVIEWER)]
        leads = tuple(lead for lead in claims.leads if lead.topic is not kind)
        claims = replace(claims, claimed=(*others, *own * entry.holds), leads=leads)
    return claims


def in_short(entry: Correction) -> str:
    """Return who ruled, and why, as a part of a sentence."""
    return f"{entry.by} rules so" + (f": {entry.reason}" if entry.reason else "")


def _agreed(record: Record, fact: str) -> Iterator[tuple[Kind, Correction]]:
    """Yield each kind on which the entries whose evidence is unchanged all agree, with one of them."""
    if record.corrections is None or (text := record.corrections.text) is None:
        return
    for kind in Kind:
        if entries := [entry for entry in record.corrections.entries if entry.about == f"{fact}:{kind}"]:
            evidence = of_fact(record, text, fact, kind)
            current = [entry for entry in entries if entry.evidence == evidence]
            if len({entry.holds for entry in current}) == 1:
                yield kind, current[0]
