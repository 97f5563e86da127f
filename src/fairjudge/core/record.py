"""The record of one run: the result or failure of each stage. The store holds it, and analysis reads it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from fairjudge.core.answer_facts import AnswerFile
from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.core.code_facts import CodeFacts, Finding
from fairjudge.core.corrections import RunCorrections, RunLabel
from fairjudge.core.imported import ImportedRow
from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.core.run import Evidence, Invocation
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.specification import Specification, Wording
from fairjudge.core.task import Goal


class StageFailure(NamedTuple):
    """Why a stage has no result on a run. The next job tries again."""

    kind: Literal["input", "internal", "worker_died", "not_reached"]
    reason: str


@dataclass(frozen=True, kw_only=True)
class Header:
    """A run without its texts."""

    id: str
    name: str
    path: str
    depth: int | None = None  # how many parts of `path` lie below the PATH that the command named
    error: str | None = None  # why it could not be read
    format: str | None = None
    agent: str | None = None
    task: str | None = None
    goal: Goal | None = None
    specification: Specification = field(default_factory=Specification)
    read_by: str = ""  # a hash of the code that read the run and its task, by which the store knows an upgrade
    script: str | None = None
    exact: bool = True  # False where the final code could not be rebuilt exactly from the log
    unseen: dict[Evidence, str] = field(default_factory=dict)  # what the log may hold more of than was read, and why
    unchanged_starter: bool | None = None  # None where the starter is unknown
    invocation: Invocation | None = None
    finished: bool | None = None
    stop_reason: str | None = None
    groups: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Record:
    header: Header
    code: CodeFacts | None = None
    checks: tuple[Finding, ...] = ()  # ruff's and pylint's
    claims: ClaimFacts | None = None
    documents: Wording | None = None  # what the agent's own specification files say, where it has any
    answers: tuple[AnswerFile, ...] = ()  # those files of answers that the run held, opened or named
    submission: ModelFacts | None = None  # the predictions that the run left behind
    replay: ReplayFacts | None = None
    scores: tuple[ScoreFacts, ...] = ()  # one for each judge
    imported: tuple[ImportedRow, ...] = ()  # its row of each imported table, the latest last
    evidence: dict[str, Any] = field(default_factory=dict)  # the result of each other stage, by its name
    failures: dict[str, str] = field(default_factory=dict)  # stage to why it failed on this run
    failure_kinds: dict[str, str] = field(default_factory=dict)  # for the same stages
    outdated: tuple[str, ...] = ()  # stages whose result was made by another version of the stage
    unasked: frozenset[str] = frozenset()  # stages whose result is an earlier command's, and was not asked for since
    # These two are never stored: each command gives them anew.
    label: RunLabel | None = None
    corrections: RunCorrections | None = None

    def as_asked(self) -> "Record":
        """Return the record as the latest command would have made it in an empty folder. Gates go by this."""
        return replace(
            self,
            replay=None if "replay" in self.unasked else self.replay,
            scores=tuple(scores for scores in self.scores if f"scores:{scores.judge}" not in self.unasked),
            evidence={stage: found for stage, found in self.evidence.items() if stage not in self.unasked},
            failures={stage: why for stage, why in self.failures.items() if stage not in self.unasked},
            unasked=frozenset(),
        )

    @property
    def notes(self) -> list[str]:
        """Return what a reader should know of how the run was read and of where its results come from."""
        notes = [*self.header.notes, *(note for facts in (self.code, self.claims) if facts for note in facts.notes)]
        if self.replay and "replay" in self.unasked:
            notes.append("The replay is from an earlier command. It is shown, and decides no gate without --replay.")
        notes += [
            f"The script has changed since {row.table.source} was imported, so the Study leaves those outcomes out."
            for row in self.imported
            if row.lapsed
        ]
        older = f"Made by another version of fairjudge, and shown until it is redone: {', '.join(self.outdated)}."
        return [*notes, older] if self.outdated else notes

    @property
    def model(self) -> ModelFacts | None:
        """Return replay's result. Predictions that the run left stand in if it could not tell, or was not asked for."""
        if self.replay and not (self.submission and (self.replay.model.blames_environment or "replay" in self.unasked)):
            return self.replay.model
        return self.submission
