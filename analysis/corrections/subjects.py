"""What a reviewer can rule on in a run, each with the digest that ties a ruling to it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from fairjudge.analysis.corrections import evidence
from fairjudge.analysis.corrections.facts import REVIEWER
from fairjudge.analysis.corrections.rulings import fact_found, flag_evidence
from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import PARTS, derive_flags, flags_by_rules
from fairjudge.analysis.undetermined_code import in_words
from fairjudge.analysis.verdicts import Mismatch, doubt_behind
from fairjudge.core.corrections import CLAIMED, EFFECTIVE, SAMPLE, RunText
from fairjudge.core.vocabulary import Flag, Kind

_LONGEST_FINDING = 160


class RulingSubject(NamedTuple):
    about: str
    evidence: str
    found: bool | None  # whether it holds by fairjudge's account; None is undetermined
    finding: str
    mismatch: Mismatch | None = None


def subjects(facts: Facts, text: RunText) -> Iterator[RulingSubject]:
    """Yield each accusation, each flag that has none, each fact, and the run as a member of the sample."""
    record = facts.record
    plain = Facts(replace(record, corrections=None)) if record.corrections else facts
    derived = flags_by_rules(facts)
    uncorrected = derived if plain is facts else flags_by_rules(plain)
    final = derived if plain is facts else derive_flags(facts)
    for flag in Flag:
        accusations, unraised = flag_evidence(record, text, flag, PARTS[flag], uncorrected, derived)
        for digest, mismatch in accusations.items():
            yield RulingSubject(flag, digest, True, _short(mismatch.sentence), mismatch)
        is_cleared = flag in final.cleared and all(each.witness == REVIEWER for each in final.raised.get(flag, ()))
        if doubt := derived.undetermined.get(flag) or (is_cleared and doubt_behind(derived.raised.get(flag, []))):
            yield RulingSubject(flag, unraised, None, _short(f"Undetermined: {doubt}"))
        elif flag not in derived.raised:
            yield RulingSubject(flag, unraised, False, "Not raised.")
    for fact in (CLAIMED, EFFECTIVE):
        for kind in Kind:
            if tied := evidence.of_fact(record, text, fact, kind):
                found = fact_found(plain, fact, kind)
                told = {True: "is", False: "is not", None: "may be"}[found]
                yield RulingSubject(f"{fact}:{kind}", tied, found, f"{in_words([kind]).capitalize()} {told} {fact}.")
    yield RulingSubject(SAMPLE, evidence.of_sample(text, uncorrected), True, "A run of the random sample.")


def _short(sentence: str) -> str:
    return sentence if len(sentence) <= _LONGEST_FINDING else f"{sentence[:_LONGEST_FINDING]}…"
