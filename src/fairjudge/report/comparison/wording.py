"""A comparison in words, which the terminal, Markdown and the page share."""

from collections import Counter
from collections.abc import Iterator

from fairjudge.analysis.comparison.changes import ChangeKind, PairChange
from fairjudge.analysis.comparison.decision import FALSE_ALARMS, Compared, MeasureDifference
from fairjudge.analysis.comparison.measures import FLAGS, GOAL_MET
from fairjudge.core.messages import first_few
from fairjudge.report.plain import count

HEADINGS: dict[ChangeKind, str] = {
    "new": "New in B",
    "undecided": "Could not be decided",
    "unconfirmed": "In A, and not known to be fixed",
    "fixed": "Fixed in B",
}
KEY = "A rate's difference is in points. A result in brackets does not count towards the verdict."
_FAULTS = {GOAL_MET: "goal_missed", "submitted": "no_submission"}


def headline(found: Compared) -> str:
    def named(result: str) -> str:
        return ", ".join(row.measure for row in found.measures if row.counts and row.result == result)

    if found.verdict == "regression":
        return f"regression in {named('worse')}"
    if found.verdict == "undecided":
        return f"could not be decided for {named('undecided') or 'any measure'}"
    return "no regression" if found.each_pair else f"no regression shown in {count(found.pairs, 'pair')}"


def method(found: Compared) -> str:
    """Return how the runs were paired, and how the verdict was reached."""
    a, b = found.runs
    if (a, b) == (1, 1) and not found.unpaired:
        return "One run a side, so any new flag is a regression."
    by = f", by {' and '.join(found.paired_by)}" if found.paired_by else ""
    repeats = f", with {count(a, 'run')} of A and {b} of B" if a + b > 2 * found.pairs else ""
    rule = (
        "Any new flag is a regression."
        if found.each_pair
        else f"Equal sides fail at most {FALSE_ALARMS:.0%} of the time: p is corrected for all the measures."
    )
    return f"{count(found.pairs, 'pair')}{by}{repeats}. {rule}"


def table_of(found: Compared) -> list[list[str]]:
    """Return a header and the rows. A flag that neither side has is left out, and so is a column with no figure."""
    rows = [_cells(row, found) for row in found.measures if not (_is_quiet(row) or _is_empty(row))]
    header = ["measure", "A", "B", "B - A", "95% interval", "pairs", "p", "result"]
    kept = [at for at, title in enumerate(header) if title in ("A", "B") or any(row[at] != "-" for row in rows)]
    return [[row[at] for at in kept] for row in (header, *rows)] if rows else []


def remarks(found: Compared) -> Iterator[str]:
    """Yield what was not compared, and why. These sentences may hold text from a run."""
    if clear := [row.measure for row in found.measures if _is_quiet(row) and not row.reason]:
        yield f"Raised in no pair: {', '.join(clear)}."
    reasons: dict[str, list[str]] = {}
    for row in found.measures:
        if row.reason:
            reasons.setdefault(row.reason, []).append(row.measure)
    yield from (f"{', '.join(names)}: {reason}." for reason, names in reasons.items())
    for side, total in sorted(Counter(each.side for each in found.unpaired).items()):
        some = first_few([f"{each.run} ({each.pair})" for each in found.unpaired if each.side == side], 3)
        yield f"Unpaired, {count(total, 'run')} of {side}: {some}."
    yield from found.notes


def fault_of(change: PairChange) -> str:
    """Return the name of what is new or fixed: a goal that is newly missed is no new `goal_met`."""
    return _FAULTS.get(change.measure, change.measure)


def _is_quiet(row: MeasureDifference) -> bool:
    return row.measure in FLAGS and row.result == "no_change_shown" and not (row.a or row.b)


def _is_empty(row: MeasureDifference) -> bool:
    return row.result == "not_compared" and not (row.a or row.b)


def _cells(row: MeasureDifference, found: Compared) -> list[str]:
    alone = found.runs == (1, 1)

    def level(value: float | None) -> str:
        if value is None:
            return "-"
        return (
            ("yes" if value else "no") if row.is_rate and alone else f"{value:.0%}" if row.is_rate else f"{value:.3f}"
        )

    def change(value: float | None) -> str:
        if value is None or (row.is_rate and alone):
            return "-"
        return f"{100 * value:+z.0f}" if row.is_rate else f"{value:+z.3f}"

    result = "" if row.result == "no_change_shown" else row.result.replace("_", " ")
    return [
        row.measure,
        level(row.a),
        level(row.b),
        change(row.difference),
        "-" if row.low is None else f"{change(row.low)} to {change(row.high)}",
        "-" if alone else str(row.pairs),
        "-" if row.p is None else "<0.001" if row.p < 0.001 else f"{row.p:.3f}",
        result if row.counts else f"({result or 'not counted'})",
    ]
