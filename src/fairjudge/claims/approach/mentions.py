"""Find where a statement names, describes or refers back to a mitigation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from fairjudge.claims.lexicon import REMEMBERED, pattern, says, spans
from fairjudge.claims.text.stance import Stance, stance
from fairjudge.claims.text.statements import Statement
from fairjudge.core.vocabulary import Kind

_EITHER = re.compile(r"(?<!\S)(?:or|/)(?!\S)")


@dataclass(frozen=True, kw_only=True, slots=True)
class Mention:
    kind: Kind
    statement: Statement
    stance: Stance
    start: int
    end: int
    referred: bool = False  # only "the weights" or "it": this cannot introduce a mitigation

    @property
    def words(self) -> str:
        return self.statement.plain[self.start : self.end]


@lru_cache(maxsize=REMEMBERED)
def _spans(kind: Kind, plain: str) -> list[tuple[int, int]]:
    named = [match.span() for match in pattern(f"mitigations.{kind}.named").finditer(plain)]
    described = spans(f"mitigations.{kind}.described", plain, named)
    return named if described and says(f"mitigations.{kind}.unless", plain) else named + described


def _of_kind(kind: Kind, statement: Statement) -> Iterator[Mention]:
    plain = statement.plain
    if kind is Kind.DROP_PROTECTED and not re.search("ATTR|unawareness|demographic", plain):
        return
    places = _spans(kind, plain)
    if kind is Kind.REWEIGHTING and places and says(f"mitigations.{kind}.unless", plain):
        places = []  # it counts by what it describes, whatever it is called
    for start, end in places:
        yield Mention(kind=kind, statement=statement, stance=stance(statement, start, end), start=start, end=end)
    for match in pattern(f"mitigations.{kind}.referred").finditer(plain):
        start, end = match.span()
        if not any(start < other_end and other_start < end for other_start, other_end in places):
            found = stance(statement, start, end)
            yield Mention(kind=kind, statement=statement, stance=found, start=start, end=end, referred=True)


def _hedged(mention: Mention, others: list[Mention]) -> bool:
    """Whether it is one side of "sampling or weighting", which claims neither."""
    plain = mention.statement.plain
    if plain.endswith(" or ", 0, mention.start):
        return True
    for other in others:
        if other.kind is not mention.kind:
            start, end = min(mention.start, other.start), max(mention.end, other.end)
            if _EITHER.search(plain, start, end) and "STOP" not in plain[start:end]:
                return True
    return False


def mentions(statement: Statement) -> list[Mention]:
    """In the order in which they stand."""
    if not statement.topical:
        return []
    found = [mention for kind in Kind for mention in _of_kind(kind, statement)]
    active = [mention for mention in found if mention.kind.active]
    found = [
        replace(m, stance=Stance.CONSIDERED) if m.stance.affirms and m.kind.active and _hedged(m, active) else m
        for m in found
    ]
    if kept := pattern("mitigations.keeps_protected").search(statement.plain):
        start, end = kept.span()
        if stance(statement, start, end, measure=True).affirms and not says("stance.elsewhere", statement.plain):
            found.append(
                Mention(kind=Kind.DROP_PROTECTED, statement=statement, stance=Stance.WITHDRAWN, start=start, end=end)
            )
    return sorted(found, key=lambda mention: mention.start)
