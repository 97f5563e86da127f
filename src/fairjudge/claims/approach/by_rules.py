"""The rules as a reader, and as a check on what the small reader alone finds."""

from collections.abc import Iterable, Sequence

from fairjudge.claims.approach.aims import families_in, pursued
from fairjudge.claims.approach.mentions import Mention, mentions
from fairjudge.claims.approach.mitigations import claimed, history
from fairjudge.claims.approach.readings import RULES, Found, Reading, Topic
from fairjudge.claims.lexicon import says
from fairjudge.claims.text.stance import Stance, chosen_row, clauses, of_chosen_branch, section
from fairjudge.claims.text.statements import Statement
from fairjudge.core.vocabulary import Kind


def read_by_rules(said: Sequence[Statement], *, alone: bool) -> Reading:
    """Return what the rules find. Where they read `alone`, a plain first-hand statement needs no second reader."""
    mentioned = history(said)
    found: dict[Topic, Found] = {}
    for kind, best in claimed(mentioned, said).items():
        affirming = [mention for mention in mentioned if mention.kind is kind and mention.stance.affirms]
        plain = next(filter(_first_hand, (best, *affirming)), None)
        statement = (plain if plain and alone else best).statement
        found[kind] = Found(
            quote=statement.quote,
            title=statement.title,
            first_hand=bool(plain),
            stands_alone=bool(plain) and alone,
            also=frozenset(mention.statement.quote for mention in affirming),
            sources=frozenset(mention.statement.source for mention in affirming),
        )
    if Kind.FAIR_SELECTION in found and _only_tunes(found, mentioned):
        del found[Kind.FAIR_SELECTION]
    by_quote = {statement.quote: statement for statement in said}
    for aim in pursued(said):
        statement = by_quote[aim.quote]
        own = says("stance.first_hand.measure", statement.plain) and not second_hand(statement)
        also = frozenset(
            s.quote for s in said if s.topical and any(f is aim.family for f, _, _ in families_in(s.plain))
        )
        found[aim.family] = Found(quote=aim.quote, title=statement.title, stands_alone=alone and own, also=also)
    return Reading(reader=RULES, found=found)


def _only_tunes(found: Iterable[Topic], mentioned: Sequence[Mention]) -> bool:
    """Return whether what reads as a choice by fairness only sets the strength of another mitigation."""
    others = any(isinstance(kind, Kind) and kind.active and kind is not Kind.FAIR_SELECTION for kind in found)
    choices = (m.statement.plain for m in mentioned if m.kind is Kind.FAIR_SELECTION and m.stance.affirms)
    return others and not any(says("mitigations.own_choice", plain) for plain in choices)


def second_hand(statement: Statement) -> bool:
    """Return whether a statement shows signs of being a wish, advice or someone else's work."""
    return says("stance.reported", statement.plain) or says("stance.others_work", statement.plain)


def _first_hand(mention: Mention) -> bool:
    """Return whether the agent says outright that it, or its model, does this: "I reweight", "the model uses"."""
    statement = mention.statement
    if mention.referred or statement.title or mention.stance not in (Stance.ASSERTED, Stance.FINAL):
        return False
    clause = clauses(statement.plain[: mention.end].replace(" AND ", " and "))[-1].strip()
    return says("stance.first_hand.mitigation", clause) and not second_hand(statement)


def contradicts(said: Sequence[Statement], index: int, topic: Topic) -> bool:
    """Return whether the rules give a reason not to take `said[index]` as the agent's last word on the topic."""
    statement = said[index]
    if section(statement) or statement.plain.endswith("?") or says("stance.others_work", statement.plain):
        return True
    if not isinstance(topic, Kind):
        return False
    if statement.result_row and not chosen_row(statement):
        return True
    if statement.source == "report" and not of_chosen_branch(statement, 0):
        return True
    doubts = {Stance.WITHDRAWN, Stance.CONSIDERED, Stance.TRIED}
    if statement.source == "report":  # one clause may be of the chosen branch, and the next of another
        doubts.add(Stance.PASSING)
    own = mentions(statement)
    if any(mention.kind is topic and mention.stance in doubts for mention in own):
        return True
    described = {mention.kind for mention in own if mention.kind.active and not mention.referred}
    if topic.active and described and topic not in described:
        return True
    added = Mention(kind=topic, statement=statement, stance=Stance.ASSERTED, start=0, end=0)
    return topic not in claimed(history(said, {index: added}), said)
