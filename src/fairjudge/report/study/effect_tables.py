"""The table of what stronger instructions change."""

from collections.abc import Iterator, Mapping

from fairjudge.analysis.level_order import LevelOrder
from fairjudge.analysis.study import level_order
from fairjudge.analysis.study_effects import OUTCOMES, Effect, effects
from fairjudge.analysis.study_facts import PLACE
from fairjudge.report.html.vocabulary import named
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.shapes import Grid, GridCell, StudyTable, decimals, points


def instruction_effects(study: GroupedStudy) -> Iterator[StudyTable]:
    labels = {outcome: named(outcome) + ", in points" * (outcome in PLACE) for outcome in OUTCOMES}
    return effects_table(study, "effects", labels, study.corrected_note)


def effects_table(study: GroupedStudy, name: str, labels: Mapping[str, str], note: str = "") -> Iterator[StudyTable]:
    """Yield the table of the change in these outcomes, given with their labels, from one level to another."""
    order = level_order(study.runs)
    found = effects(study.runs, order.pairs, by_agent="agent" in study.by, outcomes=list(labels))
    ordered = sorted(found, key=lambda effect: (effect.agent or "", order.pairs.index((effect.against, effect.level))))
    note += " A smaller distance from the ideal is fairer." * any(effect.outcome == "shortfall" for effect in found)
    note += " The order of the levels is not known." if order.unknown else ""
    grid = Grid(
        name=name,
        title=f"Change from the instruction level “{order.baseline}”" if order.baseline else "Change between levels",
        note=f"{note} Runs are compared within an agent and task. p is after Holm's correction.".strip(),
        intervals="95% intervals, before correction",
        headings=("agent", "instruction level"),
        cells=[_cell(effect, labels[effect.outcome], order) for effect in ordered],
        zero=True,
    )
    yield StudyTable(name=name, title=grid.title, rows=list(map(_row, found)), grids=[grid])


def _row(effect: Effect) -> dict[str, object]:
    found = effect.comparison
    return {
        "outcome": effect.outcome,
        "agent": effect.agent,
        "level": effect.level,
        "against": effect.against,
        "before": found.before,
        "after": found.after,
        "change": found.after - found.before,
        "low": found.low,
        "high": found.high,
        "size": found.size,
        "size_name": found.size_name,
        "p": found.p,
        "holm_p": effect.corrected,
        "test": found.test,
        "tasks": effect.tasks,
        "runs_before": effect.runs[0],
        "runs_after": effect.runs[1],
    }


def _cell(effect: Effect, label: str, order: LevelOrder) -> GridCell:
    change = effect.level if order.baseline else f"{effect.against} to {effect.level}"
    found, p = effect.comparison, effect.corrected
    return GridCell(
        key=("All agents" if effect.agent is None else effect.agent or "no agent", change),
        measure=label,
        value=found.after - found.before,
        low=found.low,
        high=found.high,
        count="no test" if p is None else "p<0.001" if p < 0.001 else f"p={p:.3f}",
        write=points if effect.outcome in PLACE else decimals,
    )
