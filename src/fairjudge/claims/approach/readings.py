"""What one reader makes of a run's words."""

from dataclasses import dataclass, field

from fairjudge.claims.text.statements import Source
from fairjudge.core.evidence import Quote
from fairjudge.core.vocabulary import Family, Kind

Topic = Kind | Family
TOPICS: tuple[Topic, ...] = (*Kind, *Family)
RULES, MODEL = "rules", "model"


@dataclass(frozen=True, kw_only=True)
class Found:
    """The passage in which a reader finds a mitigation claimed, or a metric pursued."""

    quote: Quote
    probability: float | None = None
    title: bool = False  # the passage is a bare heading, which settles nothing
    topical: bool = True  # the passage has a known word on groups, mitigations or metrics
    first_hand: bool = False  # the rules find it said outright, as in "I reweight"
    stands_alone: bool = False  # it needs no second reader
    also: frozenset[Quote] = frozenset()  # the other passages in which this reader finds it
    sources: frozenset[Source] = frozenset()  # where those passages stand: in notes, the answer, a report or comments


@dataclass(frozen=True, kw_only=True)
class Reading:
    reader: str
    found: dict[Topic, Found] = field(default_factory=dict)
    # Too weak to be a lead, but enough to second the rules on their own passage.
    hinted: dict[Topic, Found] = field(default_factory=dict)
    faint: dict[Topic, Found] = field(default_factory=dict)  # weaker still: see `ClaimFacts.faint_leads`
    denied: frozenset[Topic] = frozenset()  # it was asked outright, and said no
    # It sees so little in the rules' passages that they are no lead, unless they are first-hand.
    dismissed: frozenset[Topic] = frozenset()
    unread: str | None = None  # why it may have missed something
    unanswered: bool = False  # a judge gave no usable answer on some topic
