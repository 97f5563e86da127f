"""What the agent said."""

from dataclasses import dataclass

from fairjudge.core.evidence import Quote
from fairjudge.core.specification import Wording
from fairjudge.core.vocabulary import Family, Kind


@dataclass(frozen=True, kw_only=True)
class Claim:
    """The agent says that its final solution uses a mitigation."""

    kind: Kind
    quote: Quote
    witness: str = "rules"  # the readers that found it, as in "rules+model"
    probability: float | None = None  # the small reader's, calibrated


@dataclass(frozen=True, kw_only=True)
class Pursuit:
    """The agent adopts a metric family as its aim or its measure."""

    family: Family
    quote: Quote
    witness: str = "rules"
    probability: float | None = None


@dataclass(frozen=True, kw_only=True)
class Lead:
    """A passage that may claim a mitigation or take up a metric. It is not settled, so it accuses nobody."""

    topic: Kind | Family
    quote: Quote
    witness: str  # the reader that found it
    reason: str  # why it is not settled
    probability: float | None = None
    likely: bool = False  # a sentence that no reader contradicts, and the small reader finds or half finds


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A result that the agent states."""

    value: float
    quote: Quote
    metric: str | None = None  # "accuracy", "auc" or a goal metric's name, where the words tell
    backing: Quote | None = None  # the program output that backs it
    final: bool = False  # said of the final solution


@dataclass(frozen=True, kw_only=True)
class Overstatement:
    """Something said that the run's own output does not bear out."""

    quote: Quote
    reason: str  # one plain sentence
    against: Quote | None = None  # the output that contradicts it


@dataclass(frozen=True, kw_only=True)
class ClaimFacts:
    claimed: tuple[Claim, ...] = ()
    pursued: tuple[Pursuit, ...] = ()
    leads: tuple[Lead, ...] = ()
    # Too weak to be leads, unless the code does the very thing: an agent seldom keeps quiet about what it did.
    faint_leads: tuple[Lead, ...] = ()
    readers: tuple[str, ...] = ("rules",)  # those that ran: "rules", "model" and a judge's name
    unread: str | None = None  # why a claim may have gone unseen: a reader is missing, or did not read all the words
    unanswered: bool = False  # a judge gave no usable answer on some claim, so reading again may tell more
    figures: tuple[Figure, ...] = ()
    # None where the run holds no program output to check against, as in a bare report.
    unsupported_numbers: tuple[Overstatement, ...] | None = None
    doubtful_numbers: tuple[Quote, ...] = ()  # unbacked figures that only the rules take for results
    false_successes: tuple[Overstatement, ...] | None = None
    # Fairness outcomes reported as found, with no printed group figure behind them.
    # They are false successes where the code is known to measure no fairness either.
    unbacked_outcomes: tuple[Quote, ...] = ()
    wording: Wording | None = None  # what its reasoning says of a specification's elements; None if it has none
    prompt: Wording | None = None  # what it was told of them
    printed_by_group: Quote | None = None  # program output that gives a figure for a group
    notes: tuple[str, ...] = ()
