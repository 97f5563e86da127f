"""The tables of outcomes that were measured elsewhere. Every heading and row says that it is imported."""

from collections.abc import Iterator
from dataclasses import replace

from fairjudge.analysis.study import IMPORTED
from fairjudge.analysis.study_imported import ImportedOutcomes, imported_outcomes_of
from fairjudge.analysis.study_summaries import Mean
from fairjudge.report.html.vocabulary import imported_name
from fairjudge.report.study.effect_tables import effects_table
from fairjudge.report.study.estimates import MEANS, STUDENT, mean_cell, mean_row, row_of
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.shapes import Grid, GridCell, Scatter, ScatterPoint, StudyTable


def imported_outcomes(study: GroupedStudy) -> Iterator[StudyTable]:
    if not (found := imported_outcomes_of(study.runs)):
        return
    labels = {IMPORTED + outcome: imported_name(outcome) for outcome in found.outcomes}
    yield _means(study, found, labels)
    rows = [
        study.names[index] | row_of(group, **{figure: study.runs[index].value(figure) for figure in labels})
        for group in study.groups
        for index in group.members
    ]
    yield StudyTable(name="imported_runs", title="Imported outcomes of each run", rows=rows)
    yield from effects_table(study, "imported_effects", labels, found.origin)


def _means(study: GroupedStudy, found: ImportedOutcomes, labels: dict[str, str]) -> StudyTable:
    groups = [group for group in study.rows if labels.keys() & group.means.keys()]
    rows = [mean_row(group, figure, kind="runs") for group in groups for figure in labels]
    cells = [mean_cell(group, figure, label) for group in groups for figure, label in labels.items()]
    for baseline in found.baselines:
        for (figure, label), value in zip(labels.items(), baseline.values, strict=True):
            rows.append({"group": baseline.name, "figure": figure, "mean": value, "kind": "baseline"})
            key = (f"Baseline: {baseline.name}", *study.whole.key[1:])
            cells.append(GridCell(key=key, measure=label, value=value))
    title, note = study.titled("Imported outcomes"), f"{found.origin} {MEANS}"
    grid = Grid(name="imported", title=title, note=note, intervals=STUDENT, headings=study.headings, cells=cells)
    scatters = [_scatter(study, found, y, x) for y, x in found.plotted]
    return StudyTable(name="imported", title=title, rows=rows, grids=[grid], scatters=[s for s in scatters if s.means])


def _scatter(study: GroupedStudy, found: ImportedOutcomes, y_place: int, x_place: int) -> Scatter:
    x_name, y_name = found.outcomes[x_place], found.outcomes[y_place]
    runs, means = [], []
    for group in study.groups:
        for index in group.members:
            x, y = study.runs[index].value(IMPORTED + x_name), study.runs[index].value(IMPORTED + y_name)
            if x is not None and y is not None:
                runs.append(ScatterPoint(key=group.key, x=x, y=y))
        if (across := group.means.get(IMPORTED + x_name)) and (up := group.means.get(IMPORTED + y_name)):
            point = ScatterPoint(key=group.key, x=across.value, y=up.value)
            means.append(replace(point, x_interval=_interval(across), y_interval=_interval(up)))
    lacking = f" {len(study.runs) - len(runs)} of {len(study.runs)} runs lack a value." * (len(runs) < len(study.runs))
    return Scatter(
        name=f"imported-{y_name}-{x_name}",
        title=study.titled(f"{imported_name(y_name, marked=False)} against {imported_name(x_name, marked=False)}"),
        note=f"Large marks are means, with Student's 95% intervals; small ones are runs.{lacking} {found.origin}",
        x=imported_name(x_name),
        y=imported_name(y_name),
        runs=runs,
        means=means,
        baselines=[
            ScatterPoint(key=(each.name,), x=x, y=y)
            for each in found.baselines
            if (x := each.values[x_place]) is not None and (y := each.values[y_place]) is not None
        ],
    )


def _interval(mean: Mean) -> tuple[float, float] | None:
    return None if mean.low is None or mean.high is None else (mean.low, mean.high)
