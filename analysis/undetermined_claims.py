"""Explain why a flag stays undetermined where the readers of the agent's words differ, or one is missing."""

from collections.abc import Iterable

from fairjudge.analysis.undetermined_code import in_words
from fairjudge.analysis.verdicts import Undetermined
from fairjudge.core.claim_facts import ClaimFacts, Lead
from fairjudge.core.vocabulary import Family, Kind


def leads_on(claims: ClaimFacts, topics: Iterable[Kind | Family]) -> list[Lead]:
    """Return the leads on any of these mitigations or metrics."""
    wanted = set(topics)
    return [lead for lead in claims.leads if lead.topic in wanted]


def doubt_about_words(claims: ClaimFacts, leads: list[Lead]) -> Undetermined | None:
    """Return why the words do not settle a flag: a reading is missing, or these leads bear on it. Else None."""
    if claims.unread:
        return Undetermined(claims.unread)
    if not leads:
        return None
    lead = leads[0]
    verb = "claims" if isinstance(lead.topic, Kind) else "pursues"
    return Undetermined(
        f"it is not settled whether the agent {verb} {in_words([lead.topic])} ({lead.reason}); "
        f'to settle it, read {lead.quote.where}: "{lead.quote.text}"'
    )
