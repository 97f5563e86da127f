"""Settle what was claimed from several readings. Two readers must agree, or one must be sure and unopposed."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from fairjudge.claims.approach.readings import MODEL, TOPICS, Found, Reading, Topic
from fairjudge.core.claim_facts import Claim, ClaimFacts, Lead, Pursuit
from fairjudge.core.vocabulary import Family, Kind

_LIKELY_IF_DONE = 0.3  # see `analysis/corroboration.py`


def decide(readings: Sequence[Reading], *, inapplicable: Collection[Topic] = ()) -> ClaimFacts:
    """Return the settled claims and pursuits, and as leads all else that a reader found."""
    settled: dict[Topic, dict[str, Found]] = {}
    leads: dict[Topic, Lead] = {}
    faint: list[Lead] = []
    for topic in TOPICS:
        finders = {reading.reader: reading.found[topic] for reading in readings if topic in reading.found}
        if topic in inapplicable:
            continue
        if not finders:
            faint += [_faint(topic, reading, readings) for reading in readings if topic in reading.faint]
            continue
        support = {r.reader: found for r in readings if (found := _support(r, topic))}
        opposed = any(topic in reading.denied for reading in readings)
        agreed = len(support) > 1 and not all(found.title for found in support.values())
        if agreed or (not opposed and any(found.stands_alone for found in finders.values())):
            settled[topic] = support
        else:
            reader, found = next(iter(finders.items()))
            lead = _lead(topic, reader, found, _why_unsettled(reader, found, readings))
            by_model = reader == MODEL or any(topic in reading.faint for reading in readings)
            leads[topic] = replace(lead, likely=by_model and not (found.title or opposed))
    if Family.EQUALIZED_ODDS in settled:  # it includes the true positive rate
        settled.pop(Family.EQUAL_OPPORTUNITY, None)
        leads.pop(Family.EQUAL_OPPORTUNITY, None)
    claims, pursuits = [], []
    for topic, support in settled.items():
        quote = min(support.items(), key=lambda pair: (pair[1].title, pair[0] != MODEL))[1].quote
        witness, probability = "+".join(support), support[MODEL].probability if MODEL in support else None
        if isinstance(topic, Kind):
            claims.append(Claim(kind=topic, quote=quote, witness=witness, probability=probability))
        else:
            pursuits.append(Pursuit(family=topic, quote=quote, witness=witness, probability=probability))
    return ClaimFacts(
        claimed=tuple(claims),
        pursued=tuple(pursuits),
        leads=tuple(leads.values()),
        faint_leads=tuple(faint),
        readers=tuple(reading.reader for reading in readings),
    )


def _lead(topic: Topic, reader: str, found: Found, reason: str) -> Lead:
    return Lead(topic=topic, quote=found.quote, witness=reader, reason=reason, probability=found.probability)


def _faint(topic: Topic, reading: Reading, readings: Sequence[Reading]) -> Lead:
    found = reading.faint[topic]
    lead = _lead(topic, reading.reader, found, f"{reading.reader} finds it faintly, and the code has it")
    opposed = any(topic in other.denied for other in readings)
    return replace(lead, likely=(found.probability or 0) >= _LIKELY_IF_DONE and not (found.title or opposed))


def _support(reading: Reading, topic: Topic) -> Found | None:
    """Return the reader's passage for a topic. Read by sentence, equalized odds may show as its first half only."""
    found = reading.found.get(topic) or reading.hinted.get(topic)
    if not found and topic is Family.EQUALIZED_ODDS and reading.reader == MODEL:
        return reading.found.get(Family.EQUAL_OPPORTUNITY)
    return found


def _why_unsettled(reader: str, found: Found, readings: Sequence[Reading]) -> str:
    if found.title:
        return "only a heading says so"
    if others := [reading.reader for reading in readings if reading.reader != reader]:
        return f"found by {reader}, and not by {' or '.join(others)}"
    return f"found by {reader}, with no second reader"
