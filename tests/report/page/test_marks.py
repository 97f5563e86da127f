"""A reviewer's marks, in Chromium: none is lost or signed by someone else."""

import json

import pytest
from playwright.sync_api import expect
from records import claims, code
from report.page.pages import saved, write
from studies import studied


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Each run has two cards for `said_not_done`, and one for `audit_only`."""
    facts = {"code": code(["demographic_parity"]), "claims": claims(["reweighting", "resampling"], ["equalized_odds"])}
    return write(tmp_path_factory.mktemp("marks"), [studied(name, **facts) for name in "ab"])


def exported(page):
    rows = map(json.loads, saved(page, page.get_by_role("button", name="Export")).splitlines())
    return sorted((row["about"], row["ruling"], row["by"]) for row in rows)


def sign(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Your name").blur()


def test_each_card_and_each_rater_has_a_mark_of_its_own(visit, report):
    page = visit(report, "#/run?id=a")
    cards = page.locator("[data-flag=said_not_done] .flag-head")
    for card in cards.all():
        card.click()
        page.get_by_role("button", name="Right").click()
    page.reload()
    expect(cards.locator(".marked")).to_have_text(["marked ✓", "marked ✓"])
    expect(page.get_by_role("button", name="Export")).to_have_text("Export 2 marks")
    sign(page, "Ann")
    sign(page, "Bo")
    expect(page.locator(".marking [aria-pressed=true]")).to_have_count(0)
    page.get_by_role("button", name="✕ Wrong").click()
    assert exported(page) == [("said_not_done", "clear", "Bo"), *[("said_not_done", "raised", "Ann")] * 2]


def test_marks_that_the_released_page_stored_are_kept(visit, report):
    page = visit(report, "#/run?id=a")
    page.evaluate("Object.assign(localStorage, {'fairjudge/mark/a-id/audit_only': '0', 'fairjudge/rater': 'Ann'})")
    page.reload()
    sign(page, "Bo")
    assert exported(page) == [("audit_only", "clear", "Ann")]


def test_the_next_run_opens_at_the_flag_that_the_list_is_filtered_to(visit, report):
    page = visit(report, "#/runs?where=flag/audit_only")
    page.locator("a.run").first.click()
    expect(page.locator("h1")).to_have_text("a")
    page.keyboard.press("j")
    expect(page.locator("h1")).to_have_text("b")
    expect(page.locator("[data-flag=audit_only] .flag-body")).to_be_visible()
    page.keyboard.press("w")
    page.locator("[data-flag=said_not_done] .flag-head").first.click()
    expect(page.locator("[data-flag=audit_only] .flag-head[aria-expanded=false] .marked")).to_have_text("marked ✕")
