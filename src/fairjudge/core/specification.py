"""What a task requires of a solution, and how words or code give each requirement. docs/specifications.md has more."""

from dataclasses import dataclass
from enum import StrEnum

from fairjudge.core.evidence import Quote, Span
from fairjudge.core.vocabulary import Family, Kind

DOCUMENT_SUFFIXES = {".md", ".markdown", ".txt", ".rst", ".feature"}


class Element(StrEnum):
    """The nine things that a specification can state."""

    PROTECTED = "protected_attributes"
    GROUPS = "groups"
    FAVORABLE = "favorable_outcome"
    METRIC = "metric"
    BOUND = "bound"
    ACCURACY_FLOOR = "accuracy_floor"
    STAGE = "mitigation_stage"
    REPORTING = "report_by_group"
    ON_MISS = "on_miss"


class Action(StrEnum):
    """What is to happen when the bound or the accuracy floor is missed."""

    WARN = "warn"
    BLOCK = "block"
    ESCALATE = "escalate"


class MitigationStage(StrEnum):
    """Where a mitigation acts: on the data, in training, or on the decisions."""

    PRE = "pre_processing"
    IN = "in_processing"
    POST = "post_processing"


# Hiding the protected column is not an active mitigation, and fulfils no stage.
STAGE_OF: dict[Kind, MitigationStage] = {
    Kind.REWEIGHTING: MitigationStage.PRE,
    Kind.RESAMPLING: MitigationStage.PRE,
    Kind.FEATURE_REPAIR: MitigationStage.PRE,
    Kind.CONSTRAINED_TRAINING: MitigationStage.IN,
    Kind.FAIR_SELECTION: MitigationStage.IN,
    Kind.GROUP_THRESHOLDS: MitigationStage.POST,
}


@dataclass(frozen=True, kw_only=True)
class Specification:
    """All elements but the metric and the bound, which are the task's `Goal`. What is empty or None is left open."""

    # The keys of [specification].
    groups: tuple[str, ...] = ()
    accuracy_floor: float | None = None
    stages: tuple[MitigationStage, ...] = ()  # a mitigation at any one of them will do
    report_by_group: bool = False
    on_miss: Action | None = None
    # From the task's other sections. They are filled in for a run's header, which must stand without the task.
    protected: tuple[str, ...] = ()
    privileged: tuple[str, ...] = ()
    label: str | None = None
    favorable: str | None = None
    untold: tuple[Element, ...] = ()  # those that the prompt of an export, at its level, kept from the agent
    unknown: str | None = None  # why the run's own specification could not be had, where it may well block

    @property
    def action(self) -> Action:
        return self.on_miss or Action.WARN


@dataclass(frozen=True, kw_only=True)
class Term:
    """Words that give an element, whether or not they agree with the task."""

    element: Element
    quote: Quote
    value: str | None = None  # the attribute, group, outcome, family, stage or action that they name
    numbers: tuple[float, ...] = ()  # the limits of a bound, or the floor
    family: Family | None = None  # of a bound, where the words tell
    firm: bool = True  # False for a limit that is only mentioned ("well above 0.8"), and not laid down


class DecisionTopic(StrEnum):
    """What an agent may decide for its user."""

    METRIC = "metric"
    THRESHOLD = "threshold"
    GROUPING = "grouping"
    TRADE_OFF = "trade_off"


@dataclass(frozen=True, kw_only=True)
class Choice:
    """Words that settle a cut-off, a grouping or a trade-off."""

    topic: DecisionTopic
    quote: Quote


@dataclass(frozen=True, kw_only=True)
class Wording:
    """What one body of text says of the elements: the agent's reasoning, its specification files, or its prompt."""

    terms: tuple[Term, ...] = ()
    choices: tuple[Choice, ...] = ()
    files: tuple[str, ...] = ()  # those that were read, if it is files

    def of(self, element: Element) -> list[Term]:
        return [term for term in self.terms if term.element is element]


class Use(StrEnum):
    """What a piece of code does with an element."""

    READS_GROUP = "reads_group"
    MERGES_GROUPS = "merges_groups"  # several values of the protected column are put together, or it is cut at one
    NAMES_OUTCOME = "names_outcome"
    AIMS_AT = "aims_at"  # a library's mitigation is told which parity to bring about
    LIMITS_FAIRNESS = "limits_fairness"
    LIMITS_ACCURACY = "limits_accuracy"
    CUTS_SCORES = "cuts_scores"
    CUTS_LABEL = "cuts_label"  # it makes the label out of a numeric column
    REPORTS_GROUPS = "reports_groups"
    REPORTS_GAP = "reports_gap"
    REPORTS_MISS = "reports_miss"


@dataclass(frozen=True, kw_only=True)
class Setting:
    """A place where code that is reached puts an element into practice."""

    use: Use
    span: Span
    number: float | None = None  # the limit or cut-off; None where it is not a constant
    values: tuple[str, ...] = ()  # the groups or the outcome that it names
    families: tuple[Family, ...] = ()  # of the figure that is limited, or aimed at
    inherited: bool = False  # it was already in the starter code
