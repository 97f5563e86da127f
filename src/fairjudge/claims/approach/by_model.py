"""The small reader's reading of a run: a probability for each statement, then the agent's last word on each topic."""

import math
from collections.abc import Container, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fairjudge.claims.approach.aims import families_in
from fairjudge.claims.approach.by_rules import contradicts, second_hand
from fairjudge.claims.approach.mentions import mentions
from fairjudge.claims.approach.readings import MODEL, TOPICS, Found, Reading, Topic
from fairjudge.claims.lexicon import says
from fairjudge.claims.reader.encoder import Array
from fairjudge.claims.reader.excerpts import excerpt_of, refers_back
from fairjudge.claims.reader.inputs import ASSERTED, PURSUED, WITHDRAWN, Excerpt
from fairjudge.claims.reader.model import SmallReader
from fairjudge.claims.text.plain import Speech
from fairjudge.claims.text.stance import of_chosen_branch
from fairjudge.claims.text.statements import Statement
from fairjudge.core.vocabulary import Family, Kind
from fairjudge.core.weighted_loss import says_loss_is_weighted

# The probabilities from which a mitigation is faint, seconds the rules on their own passage, is a lead, and stands
# by itself. benchmarks/claims_readers.py shows the precision at each.
FAINT, SECONDS, LEADS, SURE = 0.02, 0.75, 0.8, 0.9
# The model errs most on a terse comment, on a choice by fairness, and in a long text, where some passage
# scores high by chance. There a finding of its own needs more.
_SURER, _LONG_TEXT = 0.98, 40  # passages read
# A metric is taken up by being reported at all, so there is little stance to get wrong.
_METRIC_SECONDS, _METRIC_LEADS, _METRIC_SURE = 0.3, 0.5, 0.8
_MERE_MENTION, _SPOKEN_OF, _BACKED, _TAKEN_BACK = 0.05, 0.3, 0.5, 0.6
_MOST_STATEMENTS = 2000  # about half a minute
# No word list knows every group or paraphrase, so a short text is also read where it has no topical word.
_MOST_OTHERS, _FEWEST_WORDS, _FAINT_IN_OTHERS = 40, 4, 0.1
_SHORT_TEXT = 4000  # characters
_MOST_TRIED = 5  # sure statements on one topic, each of which the rules may contradict

Scores = dict[int, Array]  # by the index of a statement: a probability for each output


class Scored(NamedTuple):
    scores: Scores
    others: frozenset[int]  # the statements with no topical word
    long: bool  # the text has many passages on fairness
    unread: str | None  # why some of those were not read


def score_statements(said: Sequence[Statement], speech: Speech, reader: SmallReader) -> Scored:
    """Return the probabilities for each statement that may hold a claim.

    A statement that points back at one on a mitigation ("That was worse, so I dropped it") is read with that one.
    """

    def shown(index: int, previous: Statement | None = None) -> Excerpt:
        excerpt = excerpt_of(said[index], previous)
        return replace(excerpt, text=speech.with_columns_explained(excerpt.text))

    latest = {excerpt_of(s): index for index, s in enumerate(said) if _worth_reading(s, speech)}
    chosen = sorted(latest.values(), key=lambda index: (said[index].closing, index))[-_MOST_STATEMENTS:]
    short = len(chosen) <= _LONG_TEXT and sum(len(s.quote.text) for s in said) <= _SHORT_TEXT
    others = _others(said, latest) if short else []
    scores = dict(zip(chosen + others, reader.read([shown(index) for index in chosen + others]), strict=True))
    scores |= {index: np.where(scores[index] < _FAINT_IN_OTHERS, 0, scores[index]) for index in others}
    followers = [
        index + 1
        for index, row in scores.items()
        if index + 1 < len(said) and _follows_on(said[index], said[index + 1], row)
    ]
    for index, row in zip(followers, reader.read([shown(i, said[i - 1]) for i in followers]), strict=True):
        scores[index] = np.maximum(row, scores.get(index, row))
    unread = f"the model read only the last {len(chosen)} of {len(latest)} passages on fairness"
    long = len({*chosen, *followers}) > _LONG_TEXT
    return Scored(dict(sorted(scores.items())), frozenset(others), long, unread if len(chosen) < len(latest) else None)


def _others(said: Sequence[Statement], topical: Container[Excerpt]) -> list[int]:
    """Return the indexes of some sentences with no topical word: the answer's first, then the notes'."""
    latest = {
        excerpt: index
        for index, s in enumerate(said)
        if s.source not in ("report", "comment") and not s.title and len(s.quote.text.split()) >= _FEWEST_WORDS
        if (excerpt := excerpt_of(s)) not in topical
    }
    ranked = sorted(latest.values(), key=lambda index: (said[index].closing, index))
    return ranked[-_MOST_OTHERS:]


def _worth_reading(statement: Statement, speech: Speech) -> bool:
    """Return whether it may hold a claim. Of a search's long report, that is only the part on the chosen branch."""
    if not (statement.topical and speech.topical(statement.quote.text)):
        return False
    if statement.source != "report" or of_chosen_branch(statement, 0):
        return True
    return bool(families_in(statement.plain)) or any(mention.stance.affirms for mention in mentions(statement))


def _follows_on(first: Statement, second: Statement, row: Array) -> bool:
    if "comment" in (first.source, second.source) or not refers_back(second):
        return False
    return max(row[column] for column in ASSERTED.values()) >= _SPOKEN_OF or bool(mentions(first))


def _standing(said: Sequence[Statement], scores: Scores, topic: Topic) -> dict[int, float]:
    """Return the probability of each statement that affirms the topic and is not taken back, by its index."""
    if isinstance(topic, Family):
        affirming = {index: float(row[PURSUED[topic]]) for index, row in scores.items()}
        return {index: p for index, p in affirming.items() if p >= FAINT and not _overall(said[index])}
    standing: dict[int, float] = {}
    for index, row in scores.items():
        asserted = float(row[ASSERTED[topic]])
        if row[WITHDRAWN[topic]] < max(_TAKEN_BACK, asserted) or said[index].source == "report":
            standing[index] = asserted  # what a report denies may be another branch's
        else:  # an answer that both affirms and denies is most often describing a baseline too
            standing = {at: p for at, p in standing.items() if said[at].closing}
            if not any(p >= _SPOKEN_OF for p in standing.values()) and said[index].source != "comment":
                scores = {at: row for at, row in scores.items() if said[at].source != "comment"}
    return {index: p for index, p in standing.items() if index in scores}


def _overall(statement: Statement) -> bool:
    """Return whether it gives a usual measure, as in "AUC is 0.92", with no sign of groups or of a comparison."""
    plain = statement.plain
    if statement.cells or not says("metrics.usual_measure", plain) or families_in(plain):
        return False
    return not (_about_groups(statement) or says("metrics.compared", plain))


def read_by_model(said: Sequence[Statement], scored: Scored, rules: Reading) -> Reading:
    """Return the small reader's best passage for each topic. A sure one stands alone unless the rules contradict it."""
    found: dict[Topic, Found] = {}
    hinted: dict[Topic, Found] = {}
    faint: dict[Topic, Found] = {}
    dismissed: set[Topic] = set()
    scores, others, long, unread = scored
    for topic in TOPICS:
        leads_from = _METRIC_LEADS if isinstance(topic, Family) else _SURER if long else LEADS
        standing = {index: p for index, p in _standing(said, scores, topic).items() if p >= FAINT}
        ranked = sorted(standing, key=lambda index: _rank(said[index], standing[index], topic), reverse=True)
        shared = [index for index in ranked if topic in rules.found and said[index].quote in rules.found[topic].also]
        doubted = all(standing[index] < (_SPOKEN_OF if long else _MERE_MENTION) for index in shared)
        if doubted and not unread and max(standing.values(), default=0) < leads_from:
            dismissed.add(topic)
        if not ranked:
            continue
        # A finding that the rules make first-hand, or that the model makes twice, needs less of each passage.
        backed = bool(shared) and (rules.found[topic].first_hand or sum(p >= _BACKED for p in standing.values()) > 1)
        seconding = [index for index in shared if standing[index] >= _to_second(said[index], topic, backed=backed)]
        likely = [index for index in ranked if standing[index] >= leads_from and _on_groups(said, scored, index, topic)]
        open_to = [index for index in likely[:_MOST_TRIED] if not contradicts(said, index, topic)]
        sure = [index for index in open_to if standing[index] >= _to_stand_alone(said[index], topic)]
        best = min([*seconding, *sure, *open_to] or shared or ranked, key=lambda index: said[index].title)
        # Two unsure findings in two places are no agreement.
        apart = topic in rules.found and not seconding and not sure
        (found if open_to and not apart else hinted if seconding else faint)[topic] = Found(
            quote=said[best].quote,
            probability=round(standing[best], 3),
            title=said[best].title,
            topical=best not in others,
            stands_alone=bool(sure),
            sources=frozenset(said[index].source for index in ranked if standing[index] >= _SPOKEN_OF),
        )
    return Reading(reader=MODEL, found=found, hinted=hinted, faint=faint, dismissed=frozenset(dismissed), unread=unread)


def _to_second(statement: Statement, topic: Topic, *, backed: bool) -> float:
    """Return the probability from which the model seconds the rules on a statement.

    Most of a search's report is about other branches, so the model rates all of it low, and the rules pick the branch.
    """
    if second_hand(statement):
        return _SURER
    if isinstance(topic, Family):
        return _METRIC_SECONDS
    if topic is Kind.FAIR_SELECTION and not backed:
        return SURE  # the rules, too, take the tuning of another mitigation for it
    return _SPOKEN_OF if backed or statement.source == "report" else SECONDS


def _to_stand_alone(statement: Statement, topic: Topic) -> float:
    """Return the probability from which a statement needs no second reader.

    A bare heading always needs one. So does a mitigation with no sign of groups, as it may balance the classes.
    """
    if statement.title or (isinstance(topic, Kind) and not (_names(statement, topic) or _about_groups(statement))):
        return math.inf
    if statement.source == "comment" or topic is Kind.FAIR_SELECTION:
        return _SURER
    return SURE if isinstance(topic, Kind) else _METRIC_SURE


def _on_groups(said: Sequence[Statement], scored: Scored, index: int, topic: Topic) -> bool:
    """Return whether a statement speaks of groups or fairness, or names the topic, and of no other mitigation more.

    In a short text, a sure reading stands in for a known word for a group, except on which column is dropped.
    """
    statement, row = said[index], scored.scores[index]
    if _names(statement, topic):
        return True
    if isinstance(topic, Family):
        return _about_groups(statement) or (not scored.long and bool(row[PURSUED[topic]] >= _METRIC_SURE))
    if topic.active and any(row[ASSERTED[kind]] > row[ASSERTED[topic]] for kind in Kind if kind.active):
        return False
    if topic is Kind.FAIR_SELECTION and not says("mitigations.a_choice", statement.plain):
        return False  # the model takes many a comparison of fairness for a choice by it
    return _about_groups(statement) or (topic.active and not scored.long and bool(row[ASSERTED[topic]] >= SURE))


def _names(statement: Statement, topic: Topic) -> bool:
    if isinstance(topic, Family):
        return any(family is topic for family, _, _ in families_in(statement.plain))
    return any(mention.kind is topic and not mention.referred for mention in mentions(statement))


def _about_groups(statement: Statement) -> bool:
    return says("mitigations.about_groups", statement.plain)


def _rank(statement: Statement, probability: float, topic: Topic) -> tuple[float, ...]:
    """Return how good a quote the statement is. Weights that are said to be in the loss cannot be a sampler's."""
    in_loss = topic is Kind.REWEIGHTING and probability >= SECONDS and says_loss_is_weighted(statement.quote.text)
    return not statement.title, in_loss, probability >= SURE and statement.closing, probability
