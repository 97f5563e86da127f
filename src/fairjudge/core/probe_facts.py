"""What a script does when the protected values in its data are shuffled. docs/replay.md explains probes."""

from dataclasses import dataclass
from typing import Literal

from fairjudge.core.evidence import Span
from fairjudge.core.vocabulary import Kind

# `possible`: the group moves the submission, and this kind is one of those that could be the cause.
ProbeVerdict = Literal["acts", "absent", "possible"]


@dataclass(frozen=True, kw_only=True)
class Probe:
    """One rerun on altered data, against the same run without that alteration."""

    altered: str  # "test" or "train", where the values were shuffled, or "redrawn": equal groups in the training rows
    changed: int  # predictions
    scores_moved: bool
    held: tuple[str, ...] = ()  # what was held fixed in both runs, in words


@dataclass(frozen=True, kw_only=True)
class ProbeFinding:
    kind: Kind
    verdict: ProbeVerdict
    reason: str  # what was seen, as a part of a sentence
    span: Span | None = None  # the call at which it was seen


@dataclass(frozen=True, kw_only=True)
class ProbeFacts:
    missing: str | None = None  # why the probes, or the later ones, were not run or prove nothing
    columns: tuple[str, ...] = ()  # those that were shuffled together
    probes: tuple[Probe, ...] = ()
    findings: tuple[ProbeFinding, ...] = ()  # the probes say nothing of a kind that is not here
    could_be_input: bool = False  # what is `possible` may only be the column as an input that was not seen
    people_altered: int | None = None  # test rows that the shuffle gave another group
    decisions_changed: int | None = None  # among those

    def kinds(self, verdict: ProbeVerdict) -> frozenset[Kind]:
        return frozenset(finding.kind for finding in self.findings if finding.verdict == verdict)

    @property
    def mitigates(self) -> bool | None:
        """Whether an active mitigation is in effect, by the probes alone."""
        active = {kind for kind in Kind if kind.active}
        return True if active & self.kinds("acts") else False if active <= self.kinds("absent") else None
