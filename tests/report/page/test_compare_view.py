import shutil

from playwright.sync_api import expect
from report.page.pages import fairjudge, saved_table

from fairjudge.cli.demo import DEMO

QUICK = ["--judge", "none", "--claims", "rules"]


def test_a_comparison_is_in_the_report_until_the_runs_are_scored_again(visit, tmp_path):
    for name in ("one", "two"):
        shutil.copytree(DEMO / "runs/sound", tmp_path / "a" / name)
    shutil.copytree(DEMO / "runs/said-not-done", tmp_path / "b/one")
    shutil.copytree(DEMO / "runs/sound", tmp_path / "b/two")
    shutil.copytree(DEMO / "runs/sound", tmp_path / "b/<img src=x>")
    for side in "ab":
        fairjudge("score", tmp_path / side, "--out", tmp_path / f"{side}-results", *QUICK)
    assert fairjudge("compare", tmp_path / "a-results", tmp_path / "b-results", "--each-pair", "--report") == 1
    fairjudge("report", tmp_path / "b-results")

    page = visit(tmp_path / "b-results/report.html")
    page.get_by_role("link", name="Compare", exact=True).click()
    expect(page.get_by_text("Regression in said_not_done")).to_be_visible()
    assert saved_table(page, "Change in each rate")[0]["difference"] == "0.5"
    assert saved_table(page, "Runs that only one side has")[0]["Run"] == "<img src=x>"
    page.get_by_role("link", name="one", exact=True).first.click()
    expect(page.locator("h1")).to_have_text("one")

    fairjudge("score", tmp_path / "b", "--out", tmp_path / "b-results", *QUICK)
    expect(visit(tmp_path / "b-results/report.html").get_by_role("link", name="Compare", exact=True)).to_have_count(0)
