"""Back and a reload return to what was on screen, and an open run can be searched. In Chromium."""

import itertools
import re

from playwright.sync_api import expect
from records import code, scores
from report.page.pages import go, saved, write
from runs_from_words import answer, output, run_of
from studies import measured, studied

PAINTED = "[...CSS.highlights.get('found')].map((range) => range.toString() + '@' + range.startOffset)"


def test_a_run_steps_through_the_list_that_it_was_opened_from_even_after_a_reload(visit, study):
    page = visit(study, "#/runs?in.agent=b")
    page.get_by_label("Show").select_option(label="Beats naive")
    page.get_by_role("button", name="Accuracy").click()
    names = page.locator("a.run").all_inner_texts()
    assert set(page.locator("td:nth-child(10)").all_inner_texts()) == {"✓ yes"} and 18 <= len(names) <= 36
    page.locator("a.run").nth(2).click()
    page.reload()
    expect(page.get_by_label("Other runs")).to_contain_text(f"3 of {len(names)}")
    page.get_by_role("link", name="Next").click()
    expect(page.locator("h1")).to_have_text(names[3])
    page.get_by_role("link", name="← Runs").click()
    expect(page.locator("a.run")).to_have_text(names)

    page.get_by_label("Search").press_sequentially("b1-")
    expect(page.get_by_role("status")).not_to_contain_text("searching")
    page.go_back()
    expect(page.locator("a.run")).to_have_text(names)


def test_the_study_keeps_its_choices_and_its_place(visit, study):
    page = visit(study, "#/study")
    page.locator("[name=by]").select_option("task")
    page.locator("[name=by]").select_option("level")
    page.locator(".more", has_text="Show all 6 tasks").click()
    page.locator(".jumps button", has_text="Specification").click()
    page.locator("[name=Of]").select_option(label="methods")
    link, scrolled = page.url.partition("#")[2], page.evaluate("scrollY")

    def is_as_it_was():
        expect(page.locator("h3", has_text="Specification matrix: methods")).to_be_in_viewport()
        expect(page.locator("h3", has_text="Repeats of")).to_have_count(6)
        assert abs(page.evaluate("scrollY") - scrolled) <= 1

    page.reload()
    is_as_it_was()
    page.locator("figure", has_text="Specification matrix").locator("a.mark").first.click()
    page.wait_for_selector("[data-view=runs]")
    page.go_back()
    is_as_it_was()
    page.go_forward()
    page.locator("#tabs a", has_text="Study").click()
    expect(page.locator("[name=by]")).to_have_value("level")
    page.locator("[name=by]").select_option("agent")
    page.go_back()
    expect(page.locator("[name=by]")).to_have_value("level")
    go(page, f"#{link}")
    is_as_it_was()


def test_the_study_of_one_agent_or_task_equals_a_report_of_its_runs_alone(visit, tmp_path):
    runs = [
        studied(
            f"{agent}{task}{level}{n}",
            task=task,
            agent=agent,
            level=level,
            code=code(reweighting="effective" if (n + len(agent + task + level)) % 3 else "inert"),
            submission=measured(0.5 + len(agent + level) / 50 + n / 99, 0.5 + len(agent + task) / 20 + n / 9),
            scores=(scores(code=[len(agent) + n] * 2, reasoning=[len(task), 1 + n]),),
        )
        for agent, task, level, n in itertools.product(("a", "bb"), ("t", "uu"), ("base", "methods"), range(2))
    ]
    whole = write(tmp_path / "whole", runs)
    page = visit(whole, "#/study?by=level")

    def figures(page):
        """Every section's text and tooltips."""
        marks = page.locator(".block .mark").evaluate_all("(all) => all.map((mark) => mark.ariaLabel)")
        return re.sub(r"All (runs|of (bb|uu))", "All", "\n".join([*page.locator(".block").all_text_contents(), *marks]))

    for name, value in (("agent", "bb"), ("task", "uu")):
        alone = write(tmp_path / name, [run for run in runs if getattr(run.header, name) == value])
        page.locator("[name=only]").select_option(f"{name} {value}")
        expect(page.locator(".notice")).to_contain_text(f"the 8 runs of {name} {value}")
        assert figures(page) == figures(visit(alone, "#/study?by=level"))
    page.reload()
    assert "Only the runs of task uu" in saved(page, page.get_by_label("Save “uu” as SVG"))
    page.get_by_role("link", name="methods: Valid submission").click()
    expect(page.get_by_role("status")).to_contain_text("4 of 16 runs")


def test_a_search_in_a_run_counts_its_hits_and_steps_through_the_log_and_the_code(visit, tmp_path):
    run = run_of(output("İ a.b A.B axb"), answer("So **a.b** it is."), code="x = 1\ny = a.b  # not axb\n")
    many = [studied(f"r{n}", code=code(), submission=measured(0.8, 0.9)) for n in range(102)]
    page = visit(write(tmp_path, many, lambda _: run), "#/runs")
    page.get_by_role("button", name="Show 100 more").click()
    page.reload()
    page.get_by_role("link", name="r101").click()
    count = page.locator(".find small")
    page.get_by_label("Search this run").fill("a.B")
    expect(count).to_have_text("3 of 4, step 1")  # the agent's own words first
    page.keyboard.press("Enter")
    expect(count).to_have_text("4 of 4, train.py:2")
    assert page.evaluate(PAINTED) == ["a.b@4"]
    page.get_by_label("Next hit").click()
    page.get_by_label("Next hit").click()
    page.locator(".flags summary").first.click()
    page.reload()
    expect(count).to_have_text("2 of 4, step 0")
    assert page.evaluate(PAINTED) == ["A.B@6"]
    expect(page.locator(".flags details[open]")).to_have_count(1)
    page.get_by_label("Search this run").fill("absent")
    expect(count).to_have_text("No hits")
