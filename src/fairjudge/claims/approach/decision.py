"""Settle what was claimed from several readings. Two readers must agree, or one must be sure and unopposed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from fairjudge.claims.approach.readings import MODEL, RULES, TOPICS, Found, Reading, Topic
from fairjudge.core.claim_facts import Claim, ClaimFacts, Lead, Pursuit
from fairjudge.core.vocabulary import Family, Kind

# From these probabilities, code that does the thing settles the model's finding: see `analysis/corroboration.py`.
# Many drop the protected column and say nothing of it, so that code tells less; and so it does where a
# mitigation is read into a sentence with no topical word.
_LIKELY_IF_DONE, _LIKELIER = 0.3, 0.7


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
        if finders.keys() == {RULES} and not agreed and _dismissed(topic, finders[RULES], readings):
            faint.append(_lead(topic, RULES, finders[RULES], "only the rules find it, and the code has it"))
        elif agreed or (not opposed and any(found.stands_alone for found in finders.values())):
            settled[topic] = support
        else:
            reader, found = next(iter(finders.items()))
            lead = _lead(topic, reader, found, _why_unsettled(reader, found, readings))
            by_model = reader == MODEL or any(topic in reading.faint for reading in readings)
            leads[topic] = replace(lead, likely=by_model and not (found.title or opposed))
    for topic in _left_out_of_answer(settled):
        reader, found = next(iter(settled.pop(topic).items()))
        lead = _lead(topic, reader, found, "the answer names another mitigation, and not this one")
        leads[topic] = replace(lead, likely=True)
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


def _dismissed(topic: Topic, found: Found, readings: Sequence[Reading]) -> bool:
    """Return whether what the rules alone find is a mere mention: not said outright, and nothing to the model."""
    return not found.first_hand and any(topic in reading.dismissed for reading in readings)


def _left_out_of_answer(settled: Mapping[Topic, Mapping[str, Found]]) -> list[Kind]:
    """Return the mitigations that only plans, or only comments, speak of, where the answer names an active one.

    Such a plan may have been replaced without a word, and such a comment may describe an option.
    """
    sources = {
        kind: {source for found in support.values() for source in found.sources}
        for kind, support in settled.items()
        if isinstance(kind, Kind)
    }
    if not any(kind.active and "answer" in own for kind, own in sources.items()):
        return []
    return [kind for kind, own in sources.items() if own == {"comment"} or (kind.active and own == {"note"})]


def _lead(topic: Topic, reader: str, found: Found, reason: str) -> Lead:
    return Lead(topic=topic, quote=found.quote, witness=reader, reason=reason, probability=found.probability)


def _faint(topic: Topic, reading: Reading, readings: Sequence[Reading]) -> Lead:
    found = reading.faint[topic]
    lead = _lead(topic, reading.reader, found, f"{reading.reader} finds it faintly, and the code has it")
    opposed = any(topic in other.denied for other in readings)
    doubtful = topic is Kind.DROP_PROTECTED or (isinstance(topic, Kind) and not found.topical)
    least = _LIKELIER if doubtful else _LIKELY_IF_DONE
    return replace(lead, likely=(found.probability or 0) >= least and not (found.title or opposed))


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
