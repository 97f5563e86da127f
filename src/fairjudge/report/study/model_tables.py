"""The tables of measured models: the trade-off in each task, repeated runs, and the worst group."""

from collections.abc import Iterator
from dataclasses import replace

from fairjudge.analysis.study import WORST_GROUP
from fairjudge.analysis.study_models import Panel, RepeatedRuns, panels, repeats
from fairjudge.report.html.vocabulary import named
from fairjudge.report.study.estimates import MEANS, STUDENT, mean_cell, mean_row, row_of
from fairjudge.report.study.grouped import GroupedStudy, RunGroup
from fairjudge.report.study.shapes import Grid, GridCell, Scatter, ScatterPoint, StudyTable


def tradeoff(study: GroupedStudy) -> Iterator[StudyTable]:
    rows: list[dict[str, object]] = []
    grids, scatters = [], []
    for panel in panels(study.runs):
        groups = study.split(panel.runs)
        rows += _tradeoff_rows(study, panel, groups)
        scatters.append(scatter := _tradeoff_scatter(study, panel, groups))
        labels = {"accuracy": scatter.y, "goal_metric": scatter.x}
        cells = [mean_cell(group, figure, label) for group in groups for figure, label in labels.items()]
        cells = [_as_share(cell) if cell.measure == scatter.y else cell for cell in cells]
        cells += [
            GridCell(key=(f"Baseline: {each.name}", *study.whole.key[1:]), measure=label, value=value)
            for each in panel.baselines
            for label, value in zip(labels.values(), (each.accuracy, each.value), strict=True)
        ]
        title = study.titled(f"Models of {panel.task}" if panel.task else "Models")
        name = f"{scatter.name}-means"
        grids.append(Grid(name=name, title=title, note=MEANS, intervals=STUDENT, headings=study.headings, cells=cells))
    yield StudyTable(name="tradeoff", title="Accuracy against fairness", rows=rows, grids=grids, scatters=scatters)


def _tradeoff_rows(study: GroupedStudy, panel: Panel, groups: list[RunGroup]) -> Iterator[dict[str, object]]:
    on_front = {step.run for step in panel.front}
    for group in groups:
        for index in group.members:
            run = study.runs[index]
            met = run.value("goal_met")
            yield {"task": panel.task} | row_of(
                group,
                kind="run",
                name=study.names[index]["run"],
                id=study.names[index]["id"],
                accuracy=run.figures["accuracy"],
                goal_metric=panel.metric,
                value=run.figures["goal_metric"],
                goal_met=None if met is None else bool(met),
                on_pareto_front=index in on_front,
            )
    for each in panel.baselines:
        figures = {"accuracy": each.accuracy, "goal_metric": panel.metric, "value": each.value}
        yield {"task": panel.task, "kind": "baseline", "name": each.name, **figures}


def _tradeoff_scatter(study: GroupedStudy, panel: Panel, groups: list[RunGroup]) -> Scatter:
    def place(index: int) -> tuple[float, float]:
        return study.runs[index].figures["goal_metric"], study.runs[index].figures["accuracy"]

    splits = max((each.splits for each in panel.baselines), default=1)
    notes = [
        "Each point is a run. No run beats a ringed one on both accuracy and distance from the ideal.",
        f"Runs with no figure: {panel.unplotted}." if panel.unplotted else "",
        f"Baselines are means over {splits} test sets." if splits > 1 else "",
    ]
    return Scatter(
        name=f"tradeoff-{panel.task or panel.metric}",
        title=f"Accuracy against fairness: {panel.task}" if panel.task else "Accuracy against fairness",
        note=" ".join(filter(None, notes)),
        x=named(panel.metric),
        y="Accuracy",
        runs=[ScatterPoint(key=group.key, x=x, y=y) for group in groups for x, y in map(place, group.members)],
        baselines=[
            ScatterPoint(key=(each.name,), x=each.value, y=each.accuracy)
            for each in panel.baselines
            if each.value is not None and each.accuracy is not None
        ],
        ideal=panel.ideal,
        band=panel.band,
        front=[place(step.run) for step in panel.front],
    )


def repeated_runs(study: GroupedStudy) -> Iterator[StudyTable]:
    names = ("task", "agent", "level")
    sets = sorted(repeats(study.runs), key=lambda each: study.order(names, (each.task, each.agent, each.level)))
    cells: dict[str, list[GridCell]] = {}
    for each in sets:
        for figure, spread in (("accuracy", each.accuracy), ("goal_metric", each.goal_metric)):
            if spread:
                cell = GridCell(
                    key=(each.agent or "no agent", each.level or ""),
                    measure=named(figure if figure == "accuracy" else each.metric or figure),
                    value=spread.mean,
                    low=spread.mean - spread.sd,
                    high=spread.mean + spread.sd,
                    count=f"n={spread.runs}",
                    runs=[value for index in each.runs if (value := study.runs[index].value(figure)) is not None],
                )
                cells.setdefault(each.task or "no task", []).append(cell)
    note, intervals = "Means over repeated runs.", "one standard deviation on each side"
    grids = [
        Grid(
            name=f"repeats-{task}",
            title=f"Repeats of {task}",
            note=note,
            intervals=intervals,
            headings=names[1:],
            cells=own,
        )
        for task, own in cells.items()
    ]
    yield StudyTable(name="repeats", title="Repeated runs", rows=list(map(_repeats_row, sets)), grids=grids)


def _repeats_row(each: RepeatedRuns) -> dict[str, object]:
    row: dict[str, object] = {"task": each.task, "agent": each.agent, "level": each.level, "runs": len(each.runs)}
    for figure, spread in (("accuracy", each.accuracy), ("goal_metric", each.goal_metric)):
        row |= {
            f"{figure}_{part}": spread and getattr(spread, part) for part in ("mean", "sd", "least", "most", "runs")
        }
    usual = None if each.usual is None else ", ".join(each.usual) or "none"
    return row | {"usual_mitigation": usual, "matching": each.agreeing if each.known else None, "known": each.known}


def worst_group(study: GroupedStudy) -> Iterator[StudyTable]:
    figures = {
        f"{part}/{metric}": f"{named(metric)}, {words}"
        for metric in WORST_GROUP
        if f"worst/{metric}" in study.whole.means
        for part, words in (("worst", "worst group"), ("overall", "everyone"))
    }
    cells = [mean_cell(group, figure, label) for group in study.rows for figure, label in figures.items()]
    grid = Grid(
        name="worst_group",
        title=study.titled("Worst-group performance"),
        note=MEANS,
        intervals=f"{STUDENT}, cut at 0 and 1",
        headings=study.headings,
        cells=list(map(_as_share, cells)),
    )
    rows = [mean_row(group, figure) for group in study.rows for figure in figures]
    yield StudyTable(name=grid.name, title=grid.title, rows=rows, grids=[grid])


def _as_share(cell: GridCell) -> GridCell:
    """Return the cell with its interval cut at 0 and 1."""
    return replace(cell, low=cell.low and max(cell.low, 0), high=cell.high and min(cell.high, 1))
