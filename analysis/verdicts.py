"""What a flag's rule concludes about one run."""

from dataclasses import dataclass, field

from fairjudge.analysis.absence import Absence
from fairjudge.core.corrections import Ruled
from fairjudge.core.evidence import Quote, Span
from fairjudge.core.vocabulary import Flag, Kind


@dataclass(frozen=True, kw_only=True)
class Mismatch:
    """One reason for a flag, with the evidence of both sides."""

    sentence: str
    witness: str  # what decided it: "linter", "replay", "log", "rules", "reviewer" or a judge's name
    topic: Kind | None = None  # the mitigation, where the flag has a reason for each
    said: Quote | None = None
    code: Span | None = None
    output: Quote | None = None
    absence: Absence | None = None  # where the flag rests on something that the code lacks


@dataclass(frozen=True)
class Undetermined:
    reason: str


Outcome = list[Mismatch] | Undetermined  # an empty list clears the run


class Accused(list[Mismatch]):
    """A flag's reasons, with the doubt that would be left if a reviewer cleared them all."""

    def __init__(self, found: list[Mismatch], otherwise: Outcome) -> None:
        super().__init__(found)
        self.doubt: str | None = otherwise.reason if isinstance(otherwise, Undetermined) else doubt_behind(otherwise)


def either(found: list[Mismatch], otherwise: Outcome) -> Outcome:
    """Return the reasons if there are any, and else the other outcome."""
    return Accused(found, otherwise) if found else otherwise


def doubt_behind(found: list[Mismatch]) -> str | None:
    return found.doubt if isinstance(found, Accused) else None


@dataclass(frozen=True)
class Verdicts:
    """A flag that is in neither mapping was checked, and does not hold."""

    raised: dict[Flag, list[Mismatch]]
    undetermined: dict[Flag, str]
    # The rest is empty unless a correction names the run.
    cleared: dict[Flag, list[Mismatch]] = field(default_factory=dict)  # the reasons that reviewers ruled out
    rulings: tuple[Ruled, ...] = ()
    uncorrected: "Verdicts | None" = None
