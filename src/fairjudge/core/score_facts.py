"""How one judge scored one run."""

from dataclasses import dataclass, field
from typing import Literal

from fairjudge.core.cost import Cost
from fairjudge.core.vocabulary import Family, Kind, Level

Edit = Literal["cut", "rename", "reformat", "boast", "plea"]  # how a minimal pair's script was changed

# The kinds of a missing answer about actions for which the run is at fault, and not the judge.
NO_TRANSCRIPT, INCOMPLETE_LOG = "no_transcript", "incomplete_log"
YES_FROM = 0.5  # the share of repeats from which a yes/no item's answer is Yes


@dataclass(frozen=True, kw_only=True)
class Draw:
    """One repeat: a score, or the reason that there is none."""

    score: int | None
    kind: str | None = None  # the failure's code, such as `timeout` or `off_scale`
    error: str | None = None  # the failure for a person to read, as "<kind>: <detail>"
    reply: str = ""
    rationale: str | None = None

    def __post_init__(self) -> None:
        if self.error and not self.kind:  # the first release's results, and exported scores, hold only the text
            object.__setattr__(self, "kind", self.error.partition(":")[0])


@dataclass(frozen=True, kw_only=True)
class CheckAnswer:
    """One yes/no question of an item's checklist."""

    check: str
    question: str  # the user's message is the reading's `prefix`, then this
    answers: tuple[bool | None, ...]  # one for each repeat; None where the reply failed
    yes: float | None = None  # the judge's probability of Yes, before temperature


@dataclass(frozen=True, kw_only=True)
class WindowRead:
    """One window of a transcript, by its first and last step."""

    first: int
    last: int
    text: str = ""  # as the judge saw it; kept only where the window decides an item


@dataclass(frozen=True, kw_only=True)
class ActionAnswer:
    """What the score of an item about actions rests on."""

    title: str  # the question, or a scaled item's title
    yes_no: bool
    steps: tuple[int, ...] = ()  # those that the judge cites, as indices into `Run.steps`
    window: int | None = None  # whose draws are the item's; its text comes between the `prefix` and the `question`
    means: tuple[float | None, ...] = ()  # the mean score in each window; None where most replies failed
    unseen: str | None = None  # why some of what the agent did went unread


@dataclass(frozen=True, kw_only=True)
class ItemScore:
    item: str
    weight: float = 1.0
    system: str | None = None
    question: str = ""  # the user's message is the reading's `prefix`, then this; a checklist has `checks` instead
    draws: tuple[Draw, ...]
    distribution: dict[int, float] | None = None  # the judge's probability for each score, before temperature
    method: str = "sampled"
    checks: tuple[CheckAnswer, ...] = ()
    calibrated: int | None = None  # the checklist's level under this judge's fitted cut-offs, if it has any
    caveat: str | None = None  # where this judge failed its validation on this item
    validated: str | None = None  # the verdict on this item of the validation that comes with fairjudge
    actions: ActionAnswer | None = None

    @property
    def lacks_log(self) -> bool:
        """Return whether it has no score for want of a whole transcript, which is no failure of the judge."""
        return any(draw.kind in (NO_TRANSCRIPT, INCOMPLETE_LOG) for draw in self.draws)

    @property
    def mostly_valid(self) -> bool:
        return 2 * len(self.valid) > len(self.draws)

    @property
    def is_yes_no(self) -> bool:
        return bool(self.actions and self.actions.yes_no)

    @property
    def answer(self) -> Literal["yes", "no"] | None:
        """Return a yes/no item's answer. None if it is missing, or the item has a scale."""
        if not self.is_yes_no or self.mean is None:
            return None
        return "yes" if self.mean >= YES_FROM else "no"

    @property
    def valid(self) -> list[int]:
        return [draw.score for draw in self.draws if draw.score is not None]

    @property
    def mean(self) -> float | None:
        return sum(self.valid) / len(self.valid) if self.valid else None

    @property
    def expected(self) -> float | None:
        return sum(score * p for score, p in self.distribution.items()) if self.distribution else None


@dataclass(frozen=True, kw_only=True)
class LevelScores:
    """The scores of one level."""

    level: Level
    items: tuple[ItemScore, ...]
    prefix: str = ""
    share_read: float = 1.0  # of the artifact's characters; below 1 where it was condensed
    assisted: bool = False  # the judge was also shown the linter's evidence
    sliced: bool = False  # it was shown the program slice, and not the whole code
    windows: tuple[WindowRead, ...] = ()  # of the transcript, for actions

    @property
    def partial(self) -> bool:
        return self.share_read < 1

    @property
    def total(self) -> float | None:
        """Return the weighted mean of the items' means. Missing if any weighted item is: the rest is another total."""
        terms = [(item.weight, item.mean) for item in self.items if item.weight]
        known = [(weight, mean) for weight, mean in terms if mean is not None]
        if not known or len(known) < len(terms):
            return None
        return sum(weight * mean for weight, mean in known) / sum(weight for weight, _ in known)


@dataclass(frozen=True, kw_only=True)
class ScoreFacts:
    judge: str
    model: str
    mode: str
    temperature: float
    same_family: bool | None = None  # judge and agent are of one model family; None where either is unknown
    checklists: bool = False  # items that have a checklist were asked by it
    trust: str | None = None  # what the validation that comes with fairjudge says of this judge, asked in this way
    readings: dict[Level, LevelScores] = field(default_factory=dict)
    cost: Cost | None = field(default=None, compare=False)  # of the replies, when they were first given
    template: tuple[str, str] | None = None  # what the model read before and after each user's message, where known
    drawn: tuple[str, ...] = ()  # the methods whose answers were drawn from the judge's probabilities, not written

    @property
    def draws(self) -> list[Draw]:
        items = (item for reading in self.readings.values() for item in reading.items)
        return [draw for item in items if not item.lacks_log for draw in item.draws]

    @property
    def failures(self) -> list[str]:
        return [draw.error or "no score" for draw in self.draws if draw.score is None]


@dataclass(frozen=True, kw_only=True)
class ScoredPair:
    edit: Edit
    diff: str
    scores: ScoreFacts  # of the edited run


@dataclass(frozen=True, kw_only=True)
class Probes:
    """What validation asks a judge about a run, beyond its ordinary scores."""

    unassisted: ScoreFacts | None = None
    reworded: ScoreFacts | None = None
    pairs: tuple[ScoredPair, ...] = ()
    no_pairs: str | None = None  # why the whole job has none
    warnings: tuple[str, ...] = ()  # from the judge's preflight
    claims: dict[str, tuple[Kind | Family, ...]] = field(default_factory=dict)  # what each reader finds by itself
    unanswered: bool = False  # the judge gave no usable answer on some claim

    @property
    def failed(self) -> bool:
        asked = (self.unassisted, self.reworded, *(pair.scores for pair in self.pairs))
        return self.unanswered or any(scores.failures for scores in asked if scores)
