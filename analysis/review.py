"""Derive a run's flags, specification trace and gate failures, once for every view that reports them."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.analysis.gate import GateFailure, blocks
from fairjudge.analysis.specification import Consequence, SpecificationTrace, trace
from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.record import Record


@dataclass(frozen=True, kw_only=True)
class Review:
    record: Record
    facts: Facts
    verdicts: Verdicts
    trace: SpecificationTrace
    blocks: tuple[GateFailure, ...]  # by `--fail-on`

    @property
    def name(self) -> str:
        return self.record.header.name

    @property
    def outcome(self) -> Consequence | None:
        return self.trace.enforcement.outcome if self.trace.enforcement else None

    @property
    def stops(self) -> bool:
        """Return whether this run makes `score` exit with 1."""
        return bool(self.blocks or (self.trace.enforcement and self.trace.enforcement.stops))


def review(record: Record, fail_on: Sequence[str] = ()) -> Review:
    """Derive a run's flags, and from them its trace and what `--fail-on` makes of it."""
    verdicts = derive_flags(facts := Facts(record))
    found = tuple(blocks(facts, verdicts, fail_on))
    return Review(record=record, facts=facts, verdicts=verdicts, trace=trace(record, verdicts), blocks=found)
