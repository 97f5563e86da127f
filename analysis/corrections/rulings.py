"""Decide which corrections count, and give the flags that follow."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from fairjudge.analysis.corrections import evidence
from fairjudge.analysis.corrections.facts import REVIEWER
from fairjudge.analysis.facts import Facts
from fairjudge.analysis.verdicts import Mismatch, Verdicts, doubt_behind
from fairjudge.core.corrections import CLAIMED, SAMPLE, Correction, CorrectionState, Ruled, RunText
from fairjudge.core.record import Record
from fairjudge.core.run import Evidence
from fairjudge.core.vocabulary import Flag, Kind


class FlagParts(NamedTuple):
    """The parts of a run that could raise a flag, and those that could clear it."""

    could_raise: Collection[Evidence]
    could_clear: Collection[Evidence]


class FlagEvidence(NamedTuple):
    """What a ruling on a flag can be tied to."""

    accusations: dict[str, Mismatch]  # by digest
    unraised: str  # the digest for the flag as a whole, where it is clear or undetermined


def flag_evidence(record: Record, text: RunText, flag: Flag, parts: FlagParts, *found: Verdicts) -> FlagEvidence:
    accusations: dict[str, Mismatch] = {}
    for mismatches in (verdicts.raised.get(flag, []) for verdicts in found):
        digests = evidence.of_mismatches(record, text, flag, mismatches, parts.could_clear)
        accusations |= zip(digests, mismatches, strict=True)
    unraised = evidence.of_unraised(record, text, flag, {*parts.could_raise, *parts.could_clear})
    return FlagEvidence(accusations, unraised)


def corrected_flags(
    record: Record, plain: Facts, uncorrected: Verdicts, derived: Verdicts, parts: Mapping[Flag, FlagParts]
) -> Verdicts:
    """Return the flags after the rulings on them, with what became of each of the record's corrections.

    `plain` and `uncorrected` are the facts and flags without any correction. `derived` follow from corrected facts.
    """
    assert record.corrections
    entries, text = record.corrections.entries, record.corrections.text
    raised, undetermined, cleared = dict(derived.raised), dict(derived.undetermined), {}
    states: dict[Correction, CorrectionState] = {}
    for flag in Flag:
        if text and (own := [entry for entry in entries if entry.about == flag]):
            now = flag_evidence(record, text, flag, parts[flag], derived)
            before = flag_evidence(record, text, flag, parts[flag], uncorrected).accusations
            ruling = _FlagRuling(own, now, before, undetermined.get(flag) or doubt_behind(raised.get(flag, [])))
            raised[flag], cleared[flag] = ruling.standing, ruling.cleared
            undetermined[flag] = ruling.doubt or ""
            states |= ruling.states
    if text:
        states |= _states_of_facts(record, plain, text)
        reviewed = evidence.of_sample(text, uncorrected) if any(entry.about == SAMPLE for entry in entries) else None
        states |= {e: CorrectionState.CONFIRMS for e in entries if e.about == SAMPLE and e.evidence == reviewed}
    return Verdicts(
        raised={flag: raised[flag] for flag in Flag if raised.get(flag)},
        undetermined={flag: undetermined[flag] for flag in Flag if undetermined.get(flag)},
        cleared={flag: found for flag, found in cleared.items() if found},
        uncorrected=uncorrected,
        rulings=tuple(_listed(entries, states, [flag for flag in Flag if raised.get(flag) or undetermined.get(flag)])),
    )


class _FlagRuling:
    """One flag after its entries. An accusation goes only if all who ruled on that very one clear it."""

    def __init__(
        self, entries: Sequence[Correction], now: FlagEvidence, before: Mapping[str, Mismatch], doubt: str | None
    ) -> None:
        self.standing: list[Mismatch] = []
        self.cleared: list[Mismatch] = []
        self.states: dict[Correction, CorrectionState] = {}
        for digest, mismatch in {**before, **now.accusations}.items():
            own = [entry for entry in entries if entry.evidence == digest]
            upheld, is_derived = any(entry.holds for entry in own), digest in now.accusations
            self.states |= _states(own, found=True)
            if upheld or (is_derived and not own):
                self.standing.append(mismatch)
            elif own:
                self.cleared.append(mismatch)
            if upheld and not is_derived:  # a corrected fact would have removed it
                self.states |= dict.fromkeys(own, CorrectionState.DISPUTED)
        self.doubt = None if self.standing else doubt
        whole = [entry for entry in entries if entry.evidence == now.unraised]
        # Whoever cleared the flag before it was raised has not seen the accusation.
        if now.accusations and not self.doubt:
            self._uphold([entry for entry in whole if entry.holds])
        elif whole:
            self._settle(whole, None if doubt else False)

    def _uphold(self, entries: list[Correction]) -> None:
        if self.standing:
            self.states |= dict.fromkeys(entries, CorrectionState.CONFIRMS)
        elif entries:
            self.standing, self.cleared = self.cleared, []
            self.states = dict.fromkeys([*self.states, *entries], CorrectionState.DISPUTED)

    def _settle(self, entries: list[Correction], found: bool | None) -> None:
        self.states |= _states(entries, found=found)
        if len({entry.holds for entry in entries}) > 1:
            sides = ", ".join(f"{entry.by} says {entry.ruling}" for entry in entries)
            self.doubt = None if self.standing else f"its reviewers disagree: {sides}"
            return
        self.doubt = None
        if (first := entries[0]).holds:
            sentence = f"{first.by} raises it: {first.reason}" if first.reason else f"{first.by} raises it."
            self.standing.append(Mismatch(sentence=sentence, witness=REVIEWER))


def _states(entries: Sequence[Correction], *, found: bool | None) -> dict[Correction, CorrectionState]:
    """Return the states of the entries on one piece of evidence, given what fairjudge found there."""
    if len({entry.holds for entry in entries}) > 1:
        return dict.fromkeys(entries, CorrectionState.DISPUTED)
    return {e: CorrectionState.CONFIRMS if e.holds == found else CorrectionState.APPLIED for e in entries}


def _states_of_facts(record: Record, plain: Facts, text: RunText) -> dict[Correction, CorrectionState]:
    entries = record.corrections.entries if record.corrections else ()
    states: dict[Correction, CorrectionState] = {}
    for about in {entry.about for entry in entries if ":" in entry.about}:
        fact, kind = about.split(":")
        digest = evidence.of_fact(record, text, fact, Kind(kind))
        own = [entry for entry in entries if (entry.about, entry.evidence) == (about, digest)]
        states |= _states(own, found=fact_found(plain, fact, Kind(kind)))
    return states


def fact_found(facts: Facts, fact: str, kind: Kind) -> bool | None:
    """Return whether a kind is claimed, or effective. None is undetermined."""
    if fact != CLAIMED:
        return None if kind in facts.kinds("undetermined") else kind in facts.kinds("effective")
    if facts.claims and any(claim.kind is kind for claim in facts.claims.claimed):
        return True
    return None if not facts.claims or any(lead.topic is kind for lead in facts.claims.leads) else False


def _listed(
    entries: Sequence[Correction], states: Mapping[Correction, CorrectionState], unsettled: Collection[str]
) -> Iterator[Ruled]:
    """Yield every entry but a lapsed one whose subject a later one has settled."""
    for entry in entries:
        if entry in states:
            yield Ruled(entry, states[entry])
        elif entry.about in unsettled or not any(
            other.about == entry.about and other.date > entry.date for other in states
        ):
            yield Ruled(entry, CorrectionState.LAPSED if entry.evidence else CorrectionState.UNTIED)
