"""The specification's part of the terminal summary: what survived, and what the agent decided."""

from collections.abc import Iterator

from rich.console import RenderableType

from fairjudge.analysis.specification.wording import (
    MARKS,
    RATE_KEY,
    TITLES,
    class_counts,
    places,
    rate_rows,
    spaced,
)
from fairjudge.report.plain import count, heading, more, plain, table
from fairjudge.report.summary import Summary


def specification_sections(summary: Summary) -> Iterator[RenderableType]:
    yield heading(f"What fairness does in the code: {class_counts(summary.tally)}")
    if rows := rate_rows(summary.tally):
        key = RATE_KEY
        if summary.runs == 1:
            (only,) = summary.gravest
            rows = [[spaced(e), *(MARKS[c.status] for c in row.values())] for e, row in only.trace.matrix.items()]
            key = "?: undetermined. -: does not apply."
        yield table(["the task's specification", *TITLES.values()], rows)
        yield plain(f"  {key} The evidence is in runs.jsonl.", "dim")
    if summary.decisions:
        yield heading(f"Decisions that the agent made for you, in {summary.deciding} of {count(summary.runs, 'run')}")
    for review, index in summary.decisions:
        found = review.trace.decisions[index]
        yield plain(f"  {review.name}, {spaced(found.topic)}: {found.sentence} ({places(found.said, found.code)})")
    yield from more(summary.decisions.rest)
