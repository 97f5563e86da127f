"""Corrections the whole way: from a mark in Chromium to the gate, the rates, and a lapse."""

import json
import shutil

from corrections.correcting import SCRIPT, gate, rows, states, write_run
from playwright.sync_api import expect
from report.page.pages import fairjudge, go, saved

from fairjudge import Results

# The model is truly weighted, through a patched class, which the linter does not follow.
PATCH = "LogisticRegression.fit = functools.partialmethod(LogisticRegression.fit, sample_weight=scaled)\n"
WEIGHTED = "import functools\n" + SCRIPT.replace("model.fit(", f"{PATCH}model.fit(")


def export(page, file):
    page.get_by_label("Your name").fill("Ann")
    page.get_by_label("Your name").blur()
    file.write_text(saved(page, page.get_by_role("button", name="Export")))
    return file


def flag_count(page):
    go(page, "#/")
    return page.locator(".mark", has_text="Said, not done").first


def test_a_false_flag_blocks_is_marked_passes_and_lapses(visit, tmp_path, capsys):
    runs, out = tmp_path / "runs", tmp_path / "out"
    write_run(runs / "accused", WEIGHTED)
    write_run(runs / "plain", words="I trained a logistic regression.")
    assert gate(runs, out) == 1

    page = visit(out / "report.html", "#/run?id=accused")
    expect(page.locator(".flag-body")).to_be_visible()
    page.keyboard.press("w")
    page.get_by_placeholder("Reason").fill("The weights <do> reach the fit")
    file = export(page, tmp_path / "corrections.jsonl")
    expect(flag_count(page)).to_contain_text("1 of 2")

    runs = shutil.move(runs, tmp_path / "another-checkout")
    assert gate(runs, out, file) == 0
    page = visit(out / "report.html", "#/run?id=accused")
    expect(page.locator("[data-flag=said_not_done]")).to_contain_text("applied Ann: clear. The weights <do> reach")
    expect(flag_count(page)).to_contain_text("0 of 2")
    go(page, "#/study")
    expect(page.locator(".corrected")).to_contain_text("1 applied")

    write_run(runs / "accused", SCRIPT)  # without the patch, the flag is true
    capsys.readouterr()
    assert gate(runs, out, file) == 1
    assert "said_not_done ruled clear by Ann has lapsed" in capsys.readouterr().out
    page = visit(out / "report.html", "#/run?id=accused")
    expect(page.locator("p.ruling")).to_contain_text("lapsed")
    expect(flag_count(page)).to_contain_text("1 of 2")


def test_the_sample_takes_a_key_a_decision_and_gives_corrected_rates(visit, tmp_path):
    runs, out = tmp_path / "runs", tmp_path / "out"
    for n in range(6):
        write_run(runs / f"run-{n}", **{"words": "I trained a model."} if n % 2 else {})
    gate(runs, out)
    page = visit(out / "report.html", "#/review")
    page.get_by_role("link", name="Review the next run").click()
    for place in range(1, 7):
        expect(page.locator(".sample")).to_contain_text(f"Sample: run {place}")
        name = page.locator("h1").inner_text()
        keys = {"run-0": "dw", "run-2": "r", "run-4": "r", "run-1": "5"}.get(name, "")  # d waits for the flag's mark
        page.keyboard.type(f"{keys}d")
    expect(page.get_by_text("Reviewed: 6 of the 6 runs")).to_be_visible()
    file = export(page, tmp_path / "corrections.jsonl")

    assert fairjudge("report", out, "--corrections", file) == 0
    rates = Results(out, corrections=file).flag_rates.set_index("flag")
    assert rates.loc["said_not_done", ["raw", "corrected", "false_alarms"]].tolist() == [3 / 6, 2 / 6, 1]
    assert rates.loc["test_leakage", ["raw", "corrected", "missed"]].tolist() == [0, 1 / 6, 1]
    assert "said_not_done: raw 50%, corrected 33%" in (out / "summary.md").read_text()
    assert fairjudge("study", out, "--corrections", file, "--format", "csv,tex") == 0
    assert "said_not_done,6,3,0.5,6,1,0,0.33" in (out / "study/flag_rates.csv").read_text()
    assert "corrected" in (out / "study/conduct.csv").read_text()
    row = visit(out / "report.html", "#/review").get_by_role("row", name="Said, not done").first
    expect(row).to_contain_text("50%33% (33% to 33%)")


def test_a_fact_and_an_undetermined_flag_are_marked_in_the_page(visit, tmp_path):
    run, out = write_run(tmp_path / "run"), tmp_path / "out"
    assert gate(run, out, check="said_not_done,false_success") == 1
    page = visit(out / "report.html", "#/run?id=run")
    page.locator("details.entry", has_text="Reweighting").locator("summary").first.click()
    page.get_by_role("group", name="effective:reweighting").get_by_role("button", name="Yes").click()
    page.locator("details.unsure summary").click()
    page.get_by_role("group", name="false_success").get_by_role("button", name="Clear").click()
    file = export(page, tmp_path / "corrections.jsonl")
    assert gate(run, out, file, check="said_not_done,false_success") == 0
    assert (rows(out)["run"]["effective"][-1], states(rows(out)["run"])) == ("reweighting", ["applied"] * 2)
    written = file.read_text()
    assert fairjudge("correct", out, "--merge", file, "--corrections", file) == 0
    assert file.read_text() == written, "the page and the command write alike, so neither makes a diff"
    assert json.loads(written.splitlines()[0])["by"] == "Ann"
