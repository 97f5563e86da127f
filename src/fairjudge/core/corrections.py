"""Reviewers' decisions on flags and facts. docs/corrections.md describes them."""

from dataclasses import dataclass, field
from enum import StrEnum

from fairjudge.core.evidence import Quote
from fairjudge.core.run import Evidence
from fairjudge.core.vocabulary import Flag, Kind

CLAIMED, EFFECTIVE = "claimed", "effective"
SAMPLE = "sample"  # the subject of the entry which says that a run of the random sample was read to the end

# What a correction can be about, and the rulings on it. Of two, the first says that it holds.
RULINGS: dict[str, tuple[str, ...]] = {
    **{flag.value: ("raised", "clear") for flag in Flag},
    **{f"{fact}:{kind}": ("yes", "no") for fact in (CLAIMED, EFFECTIVE) for kind in Kind},
    SAMPLE: ("reviewed",),
}


@dataclass(frozen=True, kw_only=True)
class Correction:
    """One line of a corrections file."""

    run: str  # the run's label: its path below the PATH that was scored
    root: bool = False  # the run was that PATH itself, whose name differs from one checkout to the next
    about: str  # a key of `RULINGS`
    ruling: str
    by: str
    reason: str = ""
    quote: str = ""  # the agent's words, for a claim that no reader found
    date: str = ""  # in UTC, as 2026-01-31T09:30:00Z
    finding: str = ""  # what fairjudge had found, for whoever reads the file
    evidence: str = ""  # a digest of what the ruling rests on; the marks of fairjudge 0.1 have none

    @property
    def holds(self) -> bool:
        return self.ruling == RULINGS[self.about][0]


class CorrectionState(StrEnum):
    """What became of a correction."""

    APPLIED = "applied"  # it changes what fairjudge found
    CONFIRMS = "confirms"  # it agrees with what fairjudge found
    DISPUTED = "disputed"  # another reviewer rules otherwise, so it clears nothing
    LAPSED = "lapsed"  # its evidence has changed
    UNTIED = "untied"  # it names no evidence, so it could never lapse, and does not count


@dataclass(frozen=True)
class Ruled:
    correction: Correction
    state: CorrectionState


@dataclass(frozen=True, kw_only=True)
class RunLabel:
    """What a corrections file calls a run, wherever it is checked out."""

    text: str
    root: bool = False
    place: int | None = None  # in the random sample, from 0


@dataclass(frozen=True, kw_only=True)
class RunText:
    """The texts of a run to which a correction is tied."""

    files: dict[str, str] = field(default_factory=dict)
    steps: dict[int, str] = field(default_factory=dict)  # the agent's words, by their index in the log
    digests: dict[Evidence, str] = field(default_factory=dict)  # of all its code, all its words and all its output

    @property
    def words(self) -> str:
        return "\n\n".join(self.steps.values())

    def quote(self, words: str) -> Quote | None:
        """Return the first place where the agent says these words."""
        return next((Quote(text=words, step=step) for step, text in self.steps.items() if words in text), None)


@dataclass(frozen=True, kw_only=True)
class RunCorrections:
    """The corrections that name one run."""

    entries: tuple[Correction, ...]
    text: RunText | None  # None where the run could not be read
