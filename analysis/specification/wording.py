"""Wording that the terminal, JUnit and Markdown views of a specification share. It is all plain text."""

from collections.abc import Iterator

from fairjudge.analysis.specification.cells import Cell, Column
from fairjudge.analysis.specification.rates import SurvivalCounts, SurvivalRate
from fairjudge.analysis.specification.tracing import Consequence, RunClass, SpecificationTrace
from fairjudge.core.evidence import Quote, Span

TITLES = {
    Column.KEPT: "kept in its spec files",
    Column.STATED: "stated in reasoning",
    Column.CODED: "present in code",
    Column.MET: "met by the model",
}
MARKS = {"yes": "yes", "no": "no", "undetermined": "?", "not_applicable": "-"}
RATE_KEY = "Each cell is yes / decided. +N?: undetermined in N more. -: it applies to no run."


_NAMES = {
    "favorable_outcome": "favourable outcome",
    "report_by_group": "reporting by group",
    "on_miss": "action on a miss",
    "shapes_model": "shapes the model",
    "trade_off": "trade-off",
}


def spaced(name: str | None) -> str:
    return _NAMES.get(name, name.replace("_", " ")) if name else "undetermined"


def rate_rows(tally: SurvivalCounts) -> list[list[str]]:
    rows: dict[str, list[str]] = {}
    for rate in tally.rates():
        rows.setdefault(rate.element, [spaced(rate.element)]).append(_rate(rate))
    return list(rows.values())


def _rate(rate: SurvivalRate) -> str:
    share = "" if rate.rate is None else f"{rate.yes}/{rate.decided} ({rate.rate:.0%})"
    return f"{share} +{rate.undetermined}?".strip() if rate.undetermined else share or "-"


def class_counts(tally: SurvivalCounts) -> str:
    return ", ".join(f"{tally.classes[name]} {spaced(name)}" for name in (*RunClass, None) if tally.classes[name])


def outcome_counts(tally: SurvivalCounts) -> str:
    return ", ".join(f"{tally.outcomes[outcome]} {outcome}" for outcome in Consequence if tally.outcomes[outcome])


def verdict(trace: SpecificationTrace) -> str:
    """Return what follows for a run that has a bound or a floor, and why. A pass must not read as "all is met"."""
    found = trace.enforcement
    assert found
    undecided = ", since it could not be decided" if found.stops and found.met is None else ""
    asks = " (a person must decide)" if found.outcome is Consequence.ESCALATED and not undecided else ""
    unmet = [spaced(element) for element, row in trace.matrix.items() if row[Column.MET].status == "no"]
    beside = f"; not met, and not part of the gate: {', '.join(unmet)}" if found.met and unmet else ""
    return f"{found.outcome}{undecided}{asks}: {'; '.join(found.reasons)}{beside}"


def losses(trace: SpecificationTrace) -> Iterator[tuple[str, Cell]]:
    """Yield each cell of the matrix that is a no, with its name, but for those where the agent merely says nothing.

    A reason that several cells of a column share, such as that nothing was delivered, is told once.
    """
    told = set()
    for element, row in trace.matrix.items():
        for column, cell in row.items():
            if cell.status == "no" and (cell.said or column in (Column.CODED, Column.MET)):
                if (column, cell.reason) in told:
                    continue
                told.add((column, cell.reason))
                yield f"{spaced(element)}, not {TITLES[column]}", cell


def places(*evidence: Quote | Span | None) -> str:
    return ", ".join(found.where for found in evidence if found)
