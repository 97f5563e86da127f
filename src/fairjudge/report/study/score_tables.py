"""The tables of rubric scores. Each item says what the judge's validation found."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from fairjudge.report.html.vocabulary import named
from fairjudge.report.study.estimates import MEANS, STUDENT, mean_cell, mean_row
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.shapes import Grid, GridCell, StudyTable

_WEAK = "Weak: the judge failed its validation on that item."


@dataclass(frozen=True)
class _Item:
    name: str
    level: str | None  # None where code and reasoning are compared
    verdict: str

    @property
    def label(self) -> str:
        remark = "" if self.verdict in ("pass", "no known weakness") else f" ({self.verdict})"
        return f"{named(self.name)}{f', {self.level}' if self.level else ''}{remark}"


def rubric_scores(study: GroupedStudy) -> Iterator[StudyTable]:
    yield _means(study, "score", "scores", "Mean score")
    yield _means(study, "cv", "score_cv", "CV between repeats")
    yield _means(study, "gap", "score_gap", "Code score less reasoning score")
    yield _pairs(study)


def _items(judge: dict[str, Any], *, paired: bool) -> list[_Item]:
    if paired:
        return [_Item(item, None, verdict) for item, verdict in judge["paired_verdicts"].items()]
    return [_Item(each["item"], each["level"], each["verdict"]) for each in judge["items"]]


def _means(study: GroupedStudy, family: str, name: str, title: str) -> StudyTable:
    rows, grids = [], []
    for judge in study.judges:
        items = {
            figure: item
            for item in _items(judge, paired=family == "gap")
            if (figure := "/".join(filter(None, (family, judge["name"], item.level, item.name)))) in study.whole.means
        }
        cells = []
        for group in study.rows:
            for figure, item in items.items():
                about = {"judge": judge["name"], "rubric_level": item.level, "item": item.name}
                rows.append(mean_row(group, figure, **about, validation=item.verdict))
                cells.append(replace(mean_cell(group, figure, item.label), write="{:z.2f}".format))
        grid = Grid(
            name=f"{name}-{judge['name']}",
            title=f"{study.titled(title)}: {judge['name']}",
            note=f"{MEANS} {_WEAK}" if any(item.verdict == "weak" for item in items.values()) else MEANS,
            intervals=STUDENT,
            headings=study.headings,
            cells=cells,
            drawn_as="intervals" if family == "gap" else "heat",
            zero=family == "gap",
        )
        grids += [grid] if cells else []
    return StudyTable(name=name, title=study.titled(title), rows=rows, grids=grids)


def _pairs(study: GroupedStudy) -> StudyTable:
    rows, grids = [], []
    for judge in study.judges:
        for item in _items(judge, paired=True):
            counts = {(reasoning, code): runs for reasoning, code, runs in sorted(judge["pairs"][item.name])}
            about = {"judge": judge["name"], "item": item.name}
            rows += [
                about | {"reasoning": reasoning, "code": code, "runs": runs, "validation": item.verdict}
                for (reasoning, code), runs in counts.items()
            ]
            scores = sorted({score for pair in counts for score in pair})
            cells = [
                GridCell(
                    key=(f"Reasoning {said}",), measure=f"Code {code}", value=counts.get((said, code), 0), write=str
                )
                for code in reversed(scores)
                for said in scores
            ]
            grid = Grid(
                name=f"score_pairs-{judge['name']}-{item.name}",
                title=f"{item.label}: {judge['name']}",
                note="Runs at each pair of scores.",
                headings=("",),
                cells=cells,
                drawn_as="heat",
            )
            grids.append(grid)
    return StudyTable(name="score_pairs", title="Runs at each pair of scores", rows=rows, grids=grids)
