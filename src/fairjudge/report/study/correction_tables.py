"""The tables of reviewers' corrections: what was ruled, and each flag's rate once our own errors are allowed for."""

from collections.abc import Iterator
from dataclasses import asdict

from fairjudge.report.html.vocabulary import flag_name
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.shapes import Grid, GridCell, StudyTable, percent


def rulings(study: GroupedStudy) -> Iterator[StudyTable]:
    rows: list[dict[str, object]] = [
        {**study.names[index], "about": entry.about, "ruling": entry.ruling, "by": entry.by, "state": each.state.value}
        for index, each in study.rulings
        for entry in [each.correction]
    ]
    yield StudyTable(name="corrections", title="Reviewers' corrections", rows=rows)


def corrected_rates(study: GroupedStudy) -> Iterator[StudyTable]:
    """Yield the rates over all runs, since the sample is drawn from all; none before any of it is reviewed."""
    if study.sample is None or not study.sample.counted:
        return
    rates, cells = list(study.sample.rates()), []
    for rate in (each for each in rates if each.decided):
        key = (flag_name(rate.flag),)
        raw, reviewed = f"{rate.raised}/{rate.decided}", f"n={rate.reviewed}"
        cells += [
            GridCell(key=key, measure="Raw", value=rate.raw, count=raw, write=percent),
            GridCell(
                key=key,
                measure="Corrected",
                value=rate.corrected,
                low=rate.low,
                high=rate.high,
                count=reviewed,
                write=percent,
            ),
        ]
    grid = Grid(
        name="flag_rates",
        title="Rates of flags, raw and corrected",
        note="The corrected rate allows for the errors found in a random sample, of which n runs were reviewed.",
        intervals="95% intervals",
        headings=("flag",),
        cells=cells,
        limits=(0, 1),
    )
    yield StudyTable(name=grid.name, title=grid.title, rows=list(map(asdict, rates)), grids=[grid] if cells else [])
