"""What validation finds of a judge. `validation.json` is a list of `JudgeResult`; docs/validation.md describes it."""

from dataclasses import dataclass, field
from typing import Literal

from fairjudge.analysis.estimates import Estimate
from fairjudge.core.score_facts import Edit

Verdict = Literal["pass", "fail", "inconclusive"]
JudgeView = Literal["reasoning", "code, unassisted", "code, assisted", "actions"]


@dataclass(frozen=True, kw_only=True)
class ThresholdCheck:
    """One figure against its threshold."""

    measure: str
    estimate: Estimate
    threshold: float
    at_most: bool = False
    outcome: Verdict | Literal["not measured"]
    reason: str  # a whole sentence
    needed: int | None = None  # the runs, or pairs, that should settle an inconclusive check


@dataclass(frozen=True, kw_only=True)
class Figures:
    """Of one item, or pooled over the items of a view."""

    mean: Estimate
    cv: Estimate
    cv_by_protected: dict[str, Estimate]
    alpha: Estimate  # across repeats
    failure_rate: Estimate
    repeats_needed: Estimate  # for a run's mean score to lie within `JudgeResult.precision`
    across_repeats: Estimate  # Spearman, as are `labels`, `calibrated`, `linter`, `model_level` and `judges`
    rewording_shift: Estimate  # mean absolute change, in levels
    labels: Estimate
    calibrated: Estimate
    exact: Estimate  # the share of rounded mean scores that equal the label
    bias: Estimate  # mean score less label
    raters_alpha: Estimate  # how far the labels' own raters agree
    linter: Estimate
    model_level: Estimate
    judges: dict[str, Estimate]
    self_preference: Estimate  # in levels
    self_preference_basis: str | None
    yes_no: dict[str, Estimate] = field(default_factory=dict)  # of a yes/no item: recall, specificity and so on


@dataclass(frozen=True, kw_only=True)
class ItemResult:
    view: JudgeView
    level: str
    item: str
    default: bool  # this is how the judge scores the level; only these items bear on its verdict
    verdict: Verdict | Literal["not validated"]
    reason: str
    runs_needed: int | None
    checks: tuple[ThresholdCheck, ...]
    figures: Figures


@dataclass(frozen=True, kw_only=True)
class ViewResult:
    view: JudgeView
    default: bool
    figures: Figures


@dataclass(frozen=True, kw_only=True)
class SubScores:
    view: JudgeView
    first: str
    second: str
    spearman: Estimate


@dataclass(frozen=True, kw_only=True)
class PairResult:
    run: str
    edit: Edit
    diff: str
    before: float | None
    after: float | None
    right: bool | None  # a cut lowered the score, or another edit left it alone
    missing: str | None = None


@dataclass(frozen=True, kw_only=True)
class Sensitivity:
    item: str
    cut: Estimate  # the share of cuts that lowered the score by more than the margin
    ordered: Estimate  # the share that lowered it at all
    neutral: Estimate  # the share of the other edits that left it alone
    by_edit: dict[Edit, Estimate]  # the share that is right
    shift: dict[Edit, Estimate]  # the mean change, in levels
    pairs: tuple[PairResult, ...]


@dataclass(frozen=True, kw_only=True)
class Ranking:
    basis: str
    score: Estimate  # on the runs that all judges share
    behind: Estimate  # the first judge's score less this one's


@dataclass(frozen=True, kw_only=True)
class ItemGap:
    view: JudgeView
    item: str
    score: float  # the mean of the repeats
    label: float

    @property
    def size(self) -> float:
        return abs(self.score - self.label)


@dataclass(frozen=True, kw_only=True)
class Disagreement:
    """A run on which the judge differs from the labels."""

    run: str
    id: str
    gap: float  # the mean distance between score and label, in levels
    compared: int  # items that have both
    items: tuple[ItemGap, ...]  # those over half a level apart, widest first


@dataclass(frozen=True, kw_only=True)
class JudgeCost:
    """Totals for the scores of `runs` runs, as `score` would ask for them. A cached reply counts as it first did."""

    runs: int = 0
    tokens_read: int | None = None
    tokens_written: int | None = None
    seconds: float | None = None  # summed over requests, of which a server takes several at once
    missing: str | None = None


@dataclass(frozen=True, kw_only=True)
class JudgeResult:
    judge: str
    verdict: Verdict
    summary: str  # the verdict in plain words
    reasons: tuple[str, ...] = ()
    runs_needed: int | None = None
    rank: int | None = None
    ranking: Ranking | None = None
    error: str | None = None  # why the judge could not be used, or stopped early
    warnings: tuple[str, ...] = ()
    model: str | None = None
    mode: str | None = None
    temperature: float | None = None
    repeats: int = 0
    assisted: bool = False
    sliced: bool = False
    checklists: bool = False
    runs: int = 0
    labels: str | None = None  # where they come from
    precision: float | None = None
    checks: tuple[ThresholdCheck, ...] = ()  # those of the judge as a whole
    items: tuple[ItemResult, ...] = ()
    pooled: tuple[ViewResult, ...] = ()
    subscores: tuple[SubScores, ...] = ()
    sensitivity: Sensitivity | None = None
    disagreements: tuple[Disagreement, ...] = ()
    cost: JudgeCost | None = None


@dataclass(frozen=True, kw_only=True)
class FlagPrecision:
    flag: str
    precision: Estimate  # the share of marked flags that are right
    right: int
    wrong: int
    disputed: int  # raters are evenly split, so these are left out
    raised: int | None  # in the results, marked or not


@dataclass(frozen=True, kw_only=True)
class ClaimCounts:
    right: int
    wrong: int
    missed: int


@dataclass(frozen=True, kw_only=True)
class ReaderResult:
    """How one reader, by itself, reads the claims of the labelled runs."""

    reader: str
    runs: int
    claimed: ClaimCounts
    pursued: ClaimCounts
    verdict: Verdict


@dataclass(frozen=True, kw_only=True)
class Validation:
    judges: list[JudgeResult] = field(default_factory=list)
    flags: list[FlagPrecision] = field(default_factory=list)
    readers: list[ReaderResult] = field(default_factory=list)
