"""What was imported for a study's runs: the outcomes, where they come from, and the baselines that came with them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fairjudge.analysis.study import IMPORTED, StudyRun
from fairjudge.core.imported import ImportedBaseline
from fairjudge.core.messages import first_few

_MOST_PLOTS = 6


@dataclass(frozen=True, kw_only=True)
class ImportedOutcomes:
    outcomes: list[str]
    origin: str  # a sentence to put under each figure
    baselines: list[ImportedBaseline]  # each has a value for each of `outcomes`
    plotted: list[tuple[int, int]]  # the places in `outcomes` of each scatter plot's y and x: the first against others
    values: list[tuple[int, list[float | None]]]  # the index of each run that has a row, and its outcomes


def imported_shares(runs: Sequence[StudyRun]) -> set[str]:
    """Return the imported figures that are only ever 0 or 1, as yes and no are. Their means are rates."""
    figures = [(name, value) for run in runs if run.imports for name, value in run.figures.items()]
    others = {name for name, value in figures if value not in (0, 1)}
    return {name for name, _ in figures if name.startswith(IMPORTED)} - others


def imported_outcomes_of(runs: Sequence[StudyRun]) -> ImportedOutcomes | None:
    tables = list(dict.fromkeys(table for run in runs for table in run.imports))
    if not (outcomes := list(dict.fromkeys(outcome for table in tables for outcome in table.outcomes))):
        return None
    baselines = dict.fromkeys(
        replace(baseline, values=tuple(map(dict(zip(table.outcomes, baseline.values, strict=True)).get, outcomes)))
        for table in tables
        for baseline in table.baselines
    )
    sources = dict.fromkeys([*(table.source for table in tables), *(baseline.source for baseline in baselines)])
    tasks = {run.groups.get("task") for run in runs if run.imports}
    pooled = f" The runs are of {len(tasks)} tasks." if len(tasks) > 1 else ""
    shares = " An outcome of yes or no has Wilson's intervals." if imported_shares(runs) else ""
    return ImportedOutcomes(
        outcomes=outcomes,
        origin=f"Imported from {first_few(list(sources), 3)}; not measured by fairjudge.{pooled}{shares}",
        baselines=list(baselines),
        plotted=[(0, other) for other in range(1, len(outcomes))][:_MOST_PLOTS],
        values=[
            (index, [run.figures.get(IMPORTED + each) for each in outcomes])
            for index, run in enumerate(runs)
            if run.imports
        ],
    )
