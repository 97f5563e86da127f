"""Follow each mitigation through a run, from plan to withdrawal or to the closing answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from fairjudge.claims.approach.mentions import Mention, mentions
from fairjudge.claims.lexicon import pattern, says
from fairjudge.claims.text.stance import Stance, stance
from fairjudge.claims.text.statements import Statement
from fairjudge.core.vocabulary import Kind
from fairjudge.core.weighted_loss import says_loss_is_weighted

# How many statements back "it" may reach, and how many an objectless "reverting" may.
_PRONOUN_REACH, _UNDO_REACH = 2, 8


def _by_pronoun(statement: Statement, own: list[Mention], earlier: list[Mention], distance: int) -> Iterator[Mention]:
    """What "I dropped it" or "I kept it" says of the mitigation that was mentioned last."""
    for cue, found, reach in (
        ("withdrawn", Stance.WITHDRAWN, _PRONOUN_REACH),
        ("undone", Stance.WITHDRAWN, _UNDO_REACH),
        ("kept", Stance.ASSERTED, _PRONOUN_REACH),
    ):
        match = pattern(f"stance.pronoun.{cue}").search(statement.plain)
        if not match or statement.source in ("report", "comment"):
            continue
        start, end = match.span()
        if stance(statement, start, end, measure=True) is Stance.CONSIDERED:
            continue
        if cue == "kept" and says("stance.passing.before", statement.plain[:start]):
            continue
        preceding = [mention for mention in own if mention.end <= start]
        if not preceding and says("mitigations.other_things", statement.plain[:start]):
            continue
        antecedents = preceding or (earlier if distance <= reach else [])
        if cue != "undone":  # in "I dropped it", what is dropped is the column, and not the dropping
            antecedents = [mention for mention in antecedents if mention.kind.active]
            if not antecedents:
                continue
        plural = says("stance.pronoun.plural", match[0])
        for antecedent in antecedents if plural else antecedents[-1:]:
            yield replace(antecedent, statement=statement, stance=found, start=start, end=end, referred=True)
        return


def history(statements: Sequence[Statement], added: Mapping[int, Mention] | None = None) -> list[Mention]:
    """Return every mention in a run, in order. One that only refers back is kept if there is something to refer to.

    `added` holds another reader's mentions, by the index of their statement, to be followed like the rules' own.
    """
    found: list[Mention] = []
    introduced: set[Kind] = set()
    latest: list[Mention] = []
    latest_at = 0
    for index, statement in enumerate(statements):
        own = mentions(statement)
        if added and index in added:
            own = [added[index], *own]
        introduced.update(mention.kind for mention in own if not mention.referred)
        by_pronoun = list(_by_pronoun(statement, own, latest, index - latest_at)) if introduced else []
        found += sorted((m for m in own + by_pronoun if m.kind in introduced), key=lambda mention: mention.start)
        if own:
            latest, latest_at = own, index
    return found


def _standing(own: Sequence[Mention]) -> list[Mention]:
    """Of one kind's mentions in prose, the affirmations that nothing later takes back."""
    standing: list[Mention] = []
    open_to_reference = False
    for mention in own:
        if mention.stance is Stance.WITHDRAWN:
            standing, open_to_reference = [], False
        elif mention.stance.affirms and (not mention.referred or open_to_reference):
            standing.append(mention)
        if not mention.referred and mention.stance not in (Stance.WITHDRAWN, Stance.CONSIDERED):
            open_to_reference = mention.statement.source != "report"
    return standing


def _starts_afresh(mention: Mention, denial: Mention) -> bool:
    """Whether, after a denial, the agent says in a new sentence that it did do it."""
    said = mention.statement
    return said is not denial.statement and not mention.referred and says("stance.first_hand.mitigation", said.plain)


def _claim(own: Sequence[Mention]) -> list[Mention]:
    """The mentions on which one kind is claimed, or none."""
    comments = [mention for mention in own if mention.statement.source == "comment"]
    # What a report denies may be another branch's.
    prose = [m for m in own if m.statement.source != "comment" and (m.statement.source != "report" or m.stance.affirms)]
    answer = [mention for mention in prose if mention.statement.source == "answer"]
    standing = _standing(prose)
    final = [mention for mention in answer if mention.stance is Stance.FINAL and not mention.referred]
    denials = [mention for mention in answer if mention.stance is Stance.WITHDRAWN]
    if final and all(mention.referred and mention.statement is not final[-1].statement for mention in denials):
        return final
    if denials and not any(m.stance is Stance.FINAL or _starts_afresh(m, denials[-1]) for m in standing):
        return []
    left_undone = any(m.stance is Stance.TRIED or (m.stance is Stance.CONSIDERED and not m.referred) for m in answer)
    if left_undone and not any(m.statement.closing for m in standing):
        return []
    if not standing and any(mention.stance is Stance.WITHDRAWN for mention in prose):
        return []  # a comment left on code that the agent says it gave up
    return standing + _standing(comments)


def _stands_alone(mention: Mention) -> bool:
    """Whether it counts in a run that never speaks of people, where "the minority group" is a class."""
    by_class = mention.kind in (Kind.REWEIGHTING, Kind.RESAMPLING) and "group" in mention.words
    return not (mention.referred or (by_class and not says("mitigations.by_group", mention.words)))


def _weight(mention: Mention) -> tuple[float, ...]:
    statement = mention.statement
    return (
        not mention.referred,
        not statement.title,
        statement.closing,
        mention.stance is Stance.FINAL,
        mention.kind is Kind.REWEIGHTING
        and says_loss_is_weighted(statement.quote.text),  # no sampler can meet this one
        not statement.cells,
    )


def claimed(found: Sequence[Mention], said: Sequence[Statement]) -> dict[Kind, Mention]:
    """Each kind that the final solution is said to use, with the mention that says so best."""
    claims = {kind: own for kind in Kind if (own := _claim([mention for mention in found if mention.kind is kind]))}
    if not any(says("mitigations.about_people", statement.plain) for statement in said):
        claims = {kind: own for kind, own in claims.items() if any(_stands_alone(m) for m in own)}
    # With a figure, "without mitigation" is about the baseline.
    if any(s.source == "answer" and "NUM" not in s.plain and says("stance.nothing_done", s.plain) for s in said):
        claims = {k: own for k, own in claims.items() if not k.active or any(m.statement.closing for m in own)}
    return {kind: max(own, key=_weight) for kind, own in claims.items()}
