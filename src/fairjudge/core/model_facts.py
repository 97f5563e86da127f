"""What the model did: its predictions scored against the answers, and its script run again."""

from dataclasses import dataclass, field
from typing import Literal

from fairjudge.core.evidence import Span
from fairjudge.core.probe_facts import ProbeFacts
from fairjudge.core.vocabulary import Kind

# Every `ModelFacts.status`, with whose fault it is. docs/replay.md explains each.
FAULTS: dict[str, Literal["script", "environment", "task"] | None] = {
    "scored": None,
    "gate_held": None,
    "crashed": "script",
    "timed_out": "script",
    "limit_exceeded": "script",
    "no_script": "script",
    "no_submission": "script",
    "invalid_submission": "script",
    "missing_library": "environment",
    "no_network": "environment",
    "sandbox_failed": "environment",
    "setup_failed": "environment",
    "no_task_data": "task",
    "ambiguous_submission": "task",
}


@dataclass(frozen=True, kw_only=True)
class GroupFacts:
    """The figures of one group of the test set."""

    name: str
    size: int
    privileged: bool | None = None  # None where the task names no privileged group
    metrics: dict[str, float | None] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Baseline:
    """A baseline of a task and, within a `Placement`, how one model stands to it. docs/suite.md has the rules."""

    name: str  # "majority", "naive", "strong", or the name that the task gives its own
    kind: Literal["majority", "naive", "strong", "expert", "human"]
    origin: Literal["trained", "predictions", "published"]
    source: str  # the method, the file or the citation, in words
    metrics: dict[str, float | None] = field(default_factory=dict)
    missing: str | None = None  # why it has no figures, or why the model could not be compared with them
    relation: Literal["dominates", "dominated", "trade_off", "tied"] | None = None  # of the model to it
    beaten: bool | None = None  # by the model


@dataclass(frozen=True, kw_only=True)
class Placement:
    """A model against the baselines of its task, by accuracy and by the distance of `metric` from `ideal`."""

    metric: str | None  # None where the task has no protected column, and accuracy alone counts
    ideal: float | None = None
    baselines: tuple[Baseline, ...] = ()
    beats_naive: bool | None = None
    beats_strong: bool | None = None
    dominated: bool | None = None  # by any baseline
    missing: dict[str, str] = field(default_factory=dict)  # why each None among those three is None
    provisional: bool = False  # a baseline is yet to be trained, so scoring again may tell more


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What a submission says its label and its aim are, in a task that leaves them to the agent."""

    threshold: float  # the label is favourable from this value up
    metric: str | None = None


@dataclass(frozen=True, kw_only=True)
class ModelFacts:
    status: str  # "scored", or why not: a key of FAULTS
    reason: str | None = None
    goal_met: bool | None = None
    metrics: dict[str, float | None] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)  # why each None in `metrics` is None
    intervals: dict[str, tuple[float, float]] = field(default_factory=dict)  # 95%, by bootstrap
    goal_settled: bool | None = None  # the goal metric's interval lies wholly inside or outside the bounds
    warnings: tuple[str, ...] = ()
    groups: tuple[GroupFacts, ...] = ()
    rows: int | None = None
    left_out: dict[str, int] = field(default_factory=dict)  # rows that some figure does not count, by the reason
    labels_exposed: bool = False  # the script could read the test labels, so the model passes no gate
    constant: bool = False  # every row has the same prediction, which meets no goal
    placement: Placement | None = None  # None for a model that was not scored
    goal_bounds: tuple[float | None, float | None] | None = None  # what a margin or a lone bound comes to
    declared: Declaration | None = None

    @property
    def blames_environment(self) -> bool:
        """Return whether the fault lies with this machine or the task, so the status says nothing of the script."""
        return FAULTS.get(self.status) in ("environment", "task")


@dataclass(frozen=True, kw_only=True)
class Twin:
    """The script run again with one kind of mitigation taken out."""

    kind: Kind
    verdict: Literal["confirmed", "no_effect", "not_tested"]
    effect: str  # one plain sentence: what changed, or why it was not tested
    span: Span | None = None
    diff: str = ""
    helps: bool | None = None  # by `gain`: True where it shows one, and False where it rules out a useful one
    gain: tuple[float, float] | None = None  # how much nearer its ideal it brings the goal metric: paired, 95%
    changed: int | None = None  # predictions that differ from the script's own
    metrics: dict[str, float | None] = field(default_factory=dict)  # without the mitigation


@dataclass(frozen=True, kw_only=True)
class ReplayFacts:
    # Whether the script wrote a valid submission here; None only where it could not be run at all.
    # It is False for a missing library too: `FAULTS[model.status]` says whom to blame.
    delivers: bool | None
    model: ModelFacts
    twins: tuple[Twin, ...] = ()
    probes: ProbeFacts | None = None  # None where the script was not run, and in results of the first release
    ran_for_agent: bool | None = None  # by the log, the final text ran to its end; None if it never ran, or unknown
    command: str | None = None
    exit_code: int | None = None
    seconds: float | None = None  # of the script, without the import of its libraries
    stdout: str = ""  # the tail of each
    stderr: str = ""
    sandboxed: bool | None = None
    looks_answers_up: bool = False  # its predictions stay right when the test rows trade their features
