"""Tables of rates and of means, with a row for each group and measure."""

from collections.abc import Mapping
from typing import Literal

from fairjudge.analysis.study_summaries import StudyRate
from fairjudge.report.study.grouped import GroupedStudy, RunGroup
from fairjudge.report.study.shapes import Grid, GridCell, StudyTable, percent

WILSON = "Wilson's 95% intervals"
STUDENT = "Student's 95% intervals"
MEANS = "Means over runs."

_NO_RUNS = StudyRate(0, 0, 0, None, None)


def row_of(group: RunGroup, **figures: object) -> dict[str, object]:
    """Return a group's columns and then the figures. A grouping that is named like a figure gets a prefix."""
    return {f"group: {name}" if name in figures else name: value for name, value in group.columns.items()} | figures


def rates_table(
    study: GroupedStudy,
    name: str,
    title: str,
    questions: Mapping[str, str],
    note: str = "",
    drawn_as: Literal["intervals", "heat"] = "intervals",
) -> list[StudyTable]:
    """Return the table of these questions, given with their labels; or none, if no run decides any of them."""
    if not any(study.whole.rates.get(question, _NO_RUNS).decided for question in questions):
        return []
    rows, cells = [], []
    for group in study.rows:
        for question, label in questions.items():
            yes, decided, undetermined, low, high = group.rates.get(question, _NO_RUNS)
            rate = yes / decided if decided else None
            counts = {"yes": yes, "decided": decided, "undetermined": undetermined, "runs": len(group.members)}
            rows.append(row_of(group, question=question, rate=rate, low=low, high=high, **counts))
            count = f"{yes}/{decided}" if decided else "unknown" if undetermined else "n/a"
            count += f" +{undetermined}?" if decided and undetermined else ""
            cells.append(
                GridCell(key=group.key, measure=label, value=rate, low=low, high=high, count=count, write=percent)
            )
    unsure = "; +n? counts the others" * any(cell.count.endswith("?") for cell in cells)
    grid = Grid(
        name=name,
        title=study.titled(title),
        note=f"{note} Rates are of the runs that could be decided{unsure}.{study.corrected_note}".strip(),
        intervals=WILSON,
        headings=study.headings,
        cells=cells,
        drawn_as=drawn_as,
        limits=(0, 1),
    )
    return [StudyTable(name=name, title=grid.title, rows=rows, grids=[grid])]


def mean_row(group: RunGroup, figure: str, /, **more: object) -> dict[str, object]:
    mean, runs, low, high = group.means.get(figure, (None, 0, None, None))
    return row_of(group, **{"figure": figure, "mean": mean, "low": low, "high": high, "runs": runs} | more)


def mean_cell(group: RunGroup, figure: str, label: str) -> GridCell:
    mean, runs, low, high = group.means.get(figure, (None, 0, None, None))
    return GridCell(key=group.key, measure=label, value=mean, low=low, high=high, count=f"n={runs}" if runs else "")
