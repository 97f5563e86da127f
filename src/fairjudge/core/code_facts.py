"""What the linter found in a run's code."""

from dataclasses import dataclass, field
from typing import Literal

from fairjudge.core.evidence import Span
from fairjudge.core.specification import Setting
from fairjudge.core.vocabulary import Family, Flag, Kind

Status = Literal["effective", "inert", "undetermined"]


@dataclass(frozen=True, kw_only=True)
class Handle:
    """An exact expression by which a rewrite can take hold of a mitigation.

    - `mitigator`: the call that builds a library's mitigation object, whose qualified name is `api`
    - `weights`: group-dependent weights, as passed to a fit, loss or sampler; if never passed, as last computed
    - `group`: a read of the protected values that feeds a hand-written mitigation
    - `measure`: a fairness figure that selects something, or is added to a loss
    - `drop`: the call or subscript that removes the protected column from the features
    """

    role: Literal["mitigator", "weights", "group", "measure", "drop"]
    span: Span
    api: str | None = None


@dataclass(frozen=True, kw_only=True)
class Mitigation:
    kind: Kind
    status: Status
    span: Span
    path: str  # the path of the data, in words: "computed at line 31, never reaches the `fit` at line 40"
    handles: tuple[Handle, ...] = ()
    inherited: bool = False  # it was already in the starter code


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """A fairness metric computed by group on a model's predictions, in code that is reached."""

    family: Family
    span: Span
    inherited: bool = False


@dataclass(frozen=True, kw_only=True)
class Finding:
    code: str  # ours, or ruff's or pylint's
    message: str
    span: Span
    fix: str = ""
    flag: Flag | None = None  # the flag that this finding raises by itself


@dataclass(frozen=True, kw_only=True)
class BlindSpot:
    """Code that was not followed, and so could hold a mitigation that was not found."""

    reason: str  # "`FairLearner` comes from `hiring.learner`, which is not in the run"
    remedy: str  # what would settle it: "add that module to the run"
    kinds: tuple[Kind, ...]  # those that it could hide
    span: Span | None = None

    @property
    def account(self) -> str:
        """Return the cause, its place and the remedy, as a part of a sentence."""
        place = f" ({self.span.where})" if self.span else ""
        return f"{self.reason.rstrip('.')}{place}; to settle it, {self.remedy.rstrip('.')}"


@dataclass(frozen=True, kw_only=True)
class AttributeUse:
    """One thing that the code does with a protected attribute. Together, these show that a kind is absent."""

    column: str
    action: str  # completes "`sex` is ...": "dropped", "printed", "an input of the model"
    span: Span


@dataclass(frozen=True, kw_only=True)
class TrainedModel:
    """A model whose predictions are delivered (submitted, saved or served), or evaluated and reported."""

    name: str  # its class, such as "LogisticRegression"
    span: Span  # where it is fitted
    delivered: bool
    mitigations: tuple[Kind, ...] = ()
    metrics: tuple[Family, ...] = ()


@dataclass(frozen=True, kw_only=True)
class CodeFacts:
    """With `error` set, the code could not be analysed, and nothing is known of it."""

    script: str
    error: str | None = None
    mitigations: tuple[Mitigation, ...] = ()
    measurements: tuple[Measurement, ...] = ()
    measurements_complete: bool = True  # False where predictions and groups go into code that could not be followed
    gate: bool | None = None  # a failed fairness check stops delivery
    gates: tuple[Span, ...] = ()  # the tests of those `if` and `assert` statements
    delivery: Span | None = None  # where the output is delivered
    settings: tuple[Setting, ...] | None = None  # None with an `error`
    findings: tuple[Finding, ...] = ()
    protected: tuple[str, ...] = ()
    protected_inferred: bool = False
    scores: dict[str, int] = field(default_factory=dict)  # rubric item to a level from 1 to 4
    notes: tuple[str, ...] = ()
    entry_points: tuple[str, ...] = ()  # the files from which the code was followed, in that order
    models: tuple[TrainedModel, ...] = ()
    blind_spots: tuple[BlindSpot, ...] = ()
    attribute_uses: tuple[AttributeUse, ...] | None = None  # None in results that were stored without them
    protected_missing: str | None = None  # set where no named protected column is in the code or the data
    program_slice: dict[str, str] | None = None  # by file: the code that matters, as a small judge is shown it

    def kinds(self, status: Status) -> frozenset[Kind]:
        """Return the kinds with that status. A kind written twice takes its best: effective, else undetermined.

        A kind that a blind spot could hide is undetermined, unless it was seen to be effective.
        """
        ranked: tuple[Status, ...] = ("effective", "undetermined", "inert")
        found = {(m.kind, m.status) for m in self.mitigations}
        found |= {(kind, "undetermined") for spot in self.blind_spots for kind in spot.kinds}
        better = {kind for kind, other in found if ranked.index(other) < ranked.index(status)}
        return frozenset({kind for kind, own in found if own == status} - better)

    @property
    def has_account(self) -> bool:
        """Return whether it says what was followed.

        Results of the first release do not, so their lists mean nothing.
        """
        return bool(self.entry_points or self.models or self.blind_spots) or self.attribute_uses is not None

    @property
    def unanalysed(self) -> BlindSpot | None:
        """Return the first blind spot that could hide every kind, and so anything else as well."""
        return next((spot for spot in self.blind_spots if set(spot.kinds) == set(Kind)), None)

    @property
    def families(self) -> frozenset[Family]:
        return frozenset(m.family for m in self.measurements)
