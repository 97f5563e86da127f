"""The specification's part of the terminal summary: what survived, what the agent decided, and what is enforced."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from fairjudge.analysis.review import Review
from fairjudge.analysis.specification import Outcome
from fairjudge.analysis.specification_rates import Tally
from fairjudge.core.specification import Action
from fairjudge.report.plain import count, heading, names, plain, table
from fairjudge.report.specification import (
    MARKS,
    RATE_KEY,
    TITLES,
    class_counts,
    gravest_first,
    outcome_counts,
    places,
    rate_rows,
    spaced,
    verdict,
)

_SHOWN = 10


def specification_sections(reviews: Sequence[Review]) -> Iterator[RenderableType]:
    tally = Tally(review.trace for review in reviews)
    yield heading(f"What fairness does in the code: {class_counts(tally)}")
    if rows := rate_rows(tally):
        key = RATE_KEY
        if len(reviews) == 1:
            rows = [[spaced(e), *(MARKS[c.status] for c in row.values())] for e, row in reviews[0].trace.matrix.items()]
            key = "?: undetermined. -: does not apply."
        yield table(["the task's specification", *TITLES.values()], rows)
        yield plain(f"  {key} The evidence is in runs.jsonl.", "dim")
    decisions = [(review.name, found) for review in reviews for found in review.trace.decisions]
    if decisions:
        deciding = sum(bool(review.trace.decisions) for review in reviews)
        yield heading(f"Decisions that the agent made for you, in {deciding} of {count(len(reviews), 'run')}")
    for name, found in decisions[:_SHOWN]:
        yield plain(f"  {name}, {spaced(found.topic)}: {found.sentence} ({places(found.said, found.code)})")
    if len(decisions) > _SHOWN:
        yield plain(f"  and {len(decisions) - _SHOWN} more in runs.jsonl", "dim")


def enforcement_section(reviews: Sequence[Review]) -> Iterator[RenderableType]:
    """Nothing, where no task asks for more than a warning and there is nothing to warn of."""
    found = [(review, review.trace.enforcement) for review in gravest_first(reviews) if review.trace.enforcement]
    gated = any(enforcement.action is not Action.WARN for _, enforcement in found)
    shown = [review for review, enforcement in found if enforcement.stops or enforcement.outcome is Outcome.WARNED]
    if not (gated or shown):
        return
    stopped = any(enforcement.stops for _, enforcement in found)
    title = "Specification gate failed" if stopped else "Specification gate passed" if gated else "Specification missed"
    yield heading(f"{title}: {outcome_counts(Tally(review.trace for review in reviews))}")
    for review in shown[:_SHOWN]:
        yield plain(
            f"  {review.name}: {verdict(review.trace)}", "yellow" if review.outcome is Outcome.WARNED else "red"
        )
    if rest := [review.name for review in shown[_SHOWN:]]:
        yield plain(f"  also {names(rest)}", "dim")
