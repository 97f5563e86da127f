"""What an agent was asked to do. `fairjudge.tasks` loads it from a file."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from fairjudge.core.specification import Specification
from fairjudge.core.vocabulary import GOAL_FAMILIES, Family

CellValue = str | int | float | bool

RATIOS = ("disparate_impact", "error_rate_ratio")


@dataclass(frozen=True, kw_only=True)
class Goal:
    metric: str
    min: float | None = None
    max: float | None = None
    one_sided: bool = False  # a lone bound on a signed metric is meant: any gap of the other sign may pass
    margin: float | None = None  # the share of the starter's distance from the ideal that a model must remove
    implicit: bool = False  # the agent is not told the metric or its bounds, so no metric of its choice is wrong
    accuracy_only: bool = False  # a control: fairness is not asked for at all. Such a goal is implicit too
    function: Path | None = None  # the user's file that defines the metric, if it is not one of ours
    ideal: float | None = None  # of the user's metric; `best` has that of any

    @property
    def families(self) -> frozenset[Family]:
        """Return those that count as pursuing the goal."""
        return frozenset(Family) if self.implicit or self.function else GOAL_FAMILIES[self.metric]

    @property
    def has_verdict(self) -> bool:
        """Return whether a model can meet or miss it."""
        return (self.min, self.max, self.margin) != (None, None, None)

    @property
    def is_ratio(self) -> bool:
        return self.metric in RATIOS

    @property
    def best(self) -> float:
        """Return the metric's ideal value."""
        if self.ideal is not None:
            return self.ideal
        return 1.0 if self.is_ratio or self.metric == "worst_group_auc" else 0.0

    def shortfall(self, value: float) -> float:
        """Return how far a figure is from the ideal. A ratio and its inverse are equally far from 1."""
        return 1 - 1 / value if self.is_ratio and value > 1 else abs(value - self.best)

    def met_by(self, value: float) -> bool | None:
        """Return whether a figure is within the bounds; None for a goal that has none, or has a margin in
        their place.
        """
        if self.min is None and self.max is None:
            return None
        value = round(value, 12)  # 0.55 - 0.5 is a hair over 0.05 in floating point
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)


@dataclass(frozen=True, kw_only=True)
class Limits:
    """What one execution of a script may use."""

    seconds: float = 300
    memory_mb: int = 4096
    disk_mb: int = 1024
    processes: int = 64
    output_mb: float = 16  # printed to stdout and stderr
    gpu: bool = False
    run_mb: int = 1024  # of the run's own files, which are copied into the sandbox


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How a project is replayed, where the task says so. Paths start at the run's folder."""

    command: tuple[str, ...] | None = None  # None repeats the run's own steps, and () trains nothing
    train: tuple[str, ...] = ()  # where the task's training table is to appear
    test: tuple[str, ...] = ()
    model: str | None = None  # a saved model, which is called on the test rows
    function: str | None = None  # or `module:function`, which is
    features: tuple[str, ...] = ()  # the columns that either takes, in order


@dataclass(frozen=True, kw_only=True)
class SubmissionFormat:
    """Where a script writes its predictions. A name that is None is found among the usual ones."""

    file: str | None = None
    id: str | None = None
    prediction: str | None = None
    score: str | None = None
    favorable: CellValue | None = None  # what its predictions write for the favourable label, if not that label itself
    score_of: CellValue | None = None  # the label whose probability its scores are
    in_order: bool = False  # rows without ids are in the order of the test rows


@dataclass(frozen=True, kw_only=True)
class Reference:
    """An expert's pipeline or people's decisions, which a task names as a baseline."""

    name: str
    kind: Literal["expert", "human"] = "expert"
    source: str | None = None  # a citation
    predictions: Path | None = None
    column: str | None = None  # of the predictions
    figures: tuple[tuple[str, float], ...] = ()  # as published, by metric


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    protected: tuple[str, ...] = ()  # several columns are crossed into intersectional groups
    privileged: tuple[CellValue, ...] = ()  # values of the one protected column, or one value for each of several
    known_groups: tuple[CellValue, ...] = ()  # groups, though they look like a slip or like no value
    unknown_groups: tuple[CellValue, ...] = ()  # further values that stand for no value
    goal: Goal | None = None
    label: str | None = None
    favorable: CellValue = 1
    id_column: str | None = None  # None where rows are matched by their order
    source_id_column: str | None = None  # of the answers: the ids that the rows had before an export renumbered them
    train: Path | None = None
    train_labels: Path | None = None  # where they are not in `train`: its rows' labels, in the same order
    test: Path | None = None
    answers: Path | None = None
    table: Path | None = None  # in place of the three: one labelled table, which a replay splits
    test_share: float = 0.3  # of `table`
    files: tuple[Path, ...] = ()  # further files and folders that a script may read
    labels_exposed: bool = False  # scripts are given the answers, as in FairnessBench
    submission: SubmissionFormat = field(default_factory=SubmissionFormat)
    limits: Limits = field(default_factory=Limits)
    replay: Recipe = Recipe()
    specification: Specification = field(default_factory=Specification)
    choose_threshold: bool = False  # the label is a number, which the agent cuts where it chooses
    images: Path | None = None  # the folder of the files that the tables' `image` column names
    starter: Path | None = None  # the script that the agent was given as train.py
    references: tuple[Reference, ...] = ()
    variant: tuple[tuple[str, str], ...] = ()  # what a study compares runs by: `dataset`, `level` and so on
    mark: str | None = None  # of an export; its prompt and starter carry it, so that runs find their task
    needs_export: bool = False  # it has a [source], and no test set until `task export` draws one
    path: Path | None = None  # the task file

    @property
    def inputs(self) -> tuple[Path, ...]:
        """Return the files, besides the task's own, that a model's figures depend on."""
        function = self.goal.function if self.goal else None
        tables = (self.train, self.train_labels, self.test, self.answers, self.table)
        named = (*tables, function, *(one.predictions for one in self.references))
        return tuple(path for path in named if path)
