"""The specification's part of the terminal summary: what survived, what the agent decided, and what is enforced."""

from collections.abc import Iterator

from rich.console import RenderableType

from fairjudge.analysis.specification import Consequence
from fairjudge.report.plain import count, heading, more, names, plain, table
from fairjudge.report.specification import (
    MARKS,
    RATE_KEY,
    TITLES,
    class_counts,
    outcome_counts,
    places,
    rate_rows,
    spaced,
    verdict,
)
from fairjudge.report.summary import LINES_SHOWN, Summary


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


def enforcement_section(summary: Summary) -> Iterator[RenderableType]:
    """Nothing, where no task asks for more than a warning and there is nothing to warn of."""
    if not (summary.task_gates or summary.enforced):
        return
    title = "gate failed" if summary.task_stops else "gate passed" if summary.task_gates else "missed"
    yield heading(f"Specification {title}: {outcome_counts(summary.tally)}")
    shown = list(summary.enforced)
    for review in shown[:LINES_SHOWN]:
        yield plain(
            f"  {review.name}: {verdict(review.trace)}", "yellow" if review.outcome is Consequence.WARNED else "red"
        )
    if rest := [review.name for review in shown[LINES_SHOWN:]]:
        yield plain(f"  also {names(rest, summary.enforced.total - LINES_SHOWN)}", "dim")
