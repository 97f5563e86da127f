"""What `--dry-run` prints."""

from collections.abc import Iterator
from dataclasses import dataclass

from fairjudge.report.plain import count, printable


@dataclass(frozen=True, kw_only=True)
class JudgeEstimate:
    name: str
    served: bool
    runs: int
    calls: int
    sent: int  # tokens, like the next two
    read: int
    written: int
    seconds: float
    basis: str


@dataclass(frozen=True, kw_only=True)
class DryRunEstimate:
    runs: int
    sampled: int
    unreadable: int
    to_lint: int
    lint_seconds: float
    to_replay: int | None  # None without --replay
    replay_seconds: float
    judges: list[JudgeEstimate]
    basis: list[str]

    @property
    def seconds(self) -> float:
        """Return the job's estimated duration. Servers work beside the other stages, and embedded judges after them."""
        embedded = sum(judge.seconds for judge in self.judges if not judge.served)
        return max([self.lint_seconds + self.replay_seconds + embedded, *(j.seconds for j in self.judges if j.served)])


def estimate_text(found: DryRunEstimate) -> str:
    return printable("\n".join(_lines(found)))


def _lines(found: DryRunEstimate) -> Iterator[str]:
    yield f"Dry run: {count(found.runs, 'run')}, {found.unreadable} unreadable. Nothing was written. Left to do:"
    yield f"  linting and claims: {count(found.to_lint, 'run')}, {_duration(found.lint_seconds)}"
    if found.to_replay is not None:
        yield f"  replay: {count(found.to_replay, 'run')}, {_duration(found.replay_seconds)}"
    for judge in found.judges:
        yield f"  judge {judge.name}: {count(judge.runs, 'run')}, {judge.calls:,} calls, {_duration(judge.seconds)}"
        yield f"    {judge.sent:,} tokens sent, {judge.read:,} read, {judge.written:,} written"
    if not found.judges:
        yield "  no judge: 0 calls, 0 tokens"
    yield f"Estimated time: {_duration(found.seconds)}\n\nThis rests on:"
    if found.sampled < found.runs:
        yield f"  All figures are scaled up from {count(found.sampled, 'run')}, spread evenly over the job."
    yield from (f"  {line}" for line in found.basis)
    yield from (f"  {judge.name}: {judge.basis}." for judge in found.judges)


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"about {seconds / size:,.0f} {unit}"
    return f"about {seconds:.0f} s" if seconds >= 1 else "under 1 s"
