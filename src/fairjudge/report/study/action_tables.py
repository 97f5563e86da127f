"""The table of the judges' answers to the yes/no questions about what the agents did."""

from collections.abc import Iterator
from dataclasses import replace

from fairjudge.report.study.estimates import rates_table
from fairjudge.report.study.grouped import GroupedStudy
from fairjudge.report.study.shapes import StudyTable

_NOTE = "The share that a judge answers Yes. After its name is its validation on that question."


def action_rates(study: GroupedStudy) -> Iterator[StudyTable]:
    about, labels = {}, {}
    for judge in study.judges:
        for each in judge["questions"]:
            verdict = each["verdict"]
            about[each["name"]] = {"judge": judge["name"], "item": each["item"], "validation": verdict}
            labels[each["name"]] = f"{each['title']} ({judge['name']}: {verdict})"
    for table in rates_table(study, "actions", "What the agents did", labels, _NOTE):
        yield replace(table, rows=[row | about[str(row["question"])] for row in table.rows])
