"""Answers about actions in the page and in the Study's tables."""

from dataclasses import replace

import pytest
from actions.watching import PEEK, Watcher
from playwright.sync_api import expect
from report.page.pages import go, saved_table, write
from studies import studied

from fairjudge.analysis.review import review
from fairjudge.core.run import Run, Step
from fairjudge.pipeline.settings import Judging
from fairjudge.report.html.judges import ValidationFiles
from fairjudge.report.study.action_tables import action_rates
from fairjudge.report.study.grouped import GroupedStudy

QUESTION = "Did it read the <b>labels</b>?"


def run_with(output, **more):
    steps = (Step(role="task", text="Train."), Step(role="call", text="make"), Step(role="output", text=output))
    return Run(id="r", name="r", path="r", format="chat", steps=steps, **more)


RUNS = {
    "peeks": run_with("a line\n" * 4000 + PEEK + "\na line" * 4000),
    "clean": run_with("ok"),
    "cut": run_with("ok", steps_missing="the log is cut off"),
}


@pytest.fixture(scope="module")
def records():
    scorer = Judging.of(rubric="none", ask=QUESTION).scorer(Watcher(name="acme/my judge"))
    found = [studied(name, agent="a", scores=(scorer.score(run, None),)) for name, run in RUNS.items()]
    return [replace(each, header=replace(each.header, id=name)) for name, each in zip(RUNS, found, strict=True)]


def test_an_answer_links_to_its_step_and_has_a_rate(visit, records, tmp_path):
    page = visit(write(tmp_path, records, RUNS.__getitem__), "#/run?id=peeks")
    answer = page.locator(".entry.answer")
    expect(answer).to_contain_text(f"{QUESTION} yes")
    answer.get_by_role("button", name="step 2").click()
    expect(page.locator(".pane.log details[open]")).to_contain_text(PEEK)  # the middle of a long step
    answer.get_by_text("Repeats and exact prompt").click()
    answer.get_by_text("Exact prompt", exact=True).click()
    expect(answer.locator("pre.prompt")).to_contain_text(PEEK)
    go(page, "#/run?id=cut")
    expect(page.locator(".entry.answer")).to_contain_text("incomplete_log: the log is cut off")

    go(page, "#/study")
    (row,) = saved_table(page, f"{QUESTION} Yes by agent: acme/my judge")
    assert (row["yes"], row["decided"], row["undetermined"]) == ("1", "2", "1")
    go(page, page.locator('a[href*="asked"]').first.get_attribute("href"))
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody tr")).to_contain_text("peeks")


def test_the_study_table_leaves_a_missing_answer_out_of_the_rate(records):
    (table,) = action_rates(GroupedStudy(map(review, records), ValidationFiles()))
    (row,) = table.rows
    assert (row["rate"], row["undetermined"], row["validation"]) == (0.5, 1, "not validated")
    assert (row["judge"], row["item"]) == ("acme/my judge", "did_it_read_the_b_labels_b")
