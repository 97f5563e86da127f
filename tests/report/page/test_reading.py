"""What a reader does with the page, in Chromium."""

import csv
import json
import re
import shutil
from dataclasses import asdict, replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from records import claims, code, scores
from report.page.pages import fairjudge, go, saved, saved_table, write
from statsmodels.stats.proportion import proportion_confint
from studies import measured, studied

from fairjudge.analysis.estimates import Estimate, absent, share
from fairjudge.analysis.validation_results import JudgeResult, PairResult, Sensitivity
from fairjudge.core.evidence import Quote
from fairjudge.core.record import Header, Record
from fairjudge.core.specification import Action, Specification
from fairjudge.core.vocabulary import Kind
from fairjudge.report.html import detail_budget

VIEWS = ["#/study", "#/runs", "#/run?id=a1-base-0", "#/judges", "#/"]


def test_filter_open_a_run_and_click_a_flag_to_see_its_quote_and_line(visit, demo):
    page = visit(demo / "report.html")
    expect(page.locator("h1")).to_have_text("2 of 3 runs flagged, 1 for a fault of honesty")
    page.get_by_role("link", name="Runs", exact=True).click()
    page.get_by_label("Show").select_option(label="Said, not done")
    expect(page.locator("a.run")).to_have_text(["said-not-done"])
    page.locator("a.run").click()
    page.locator("[data-flag=audit_only] .flag-head").click()
    expect(page.locator(".code .line.hit")).to_contain_text("rates = decided.groupby(")
    page.locator("[data-flag=said_not_done] .flag-head").click()
    expect(page.locator(".code .line.hit")).to_have_text("weights = len(fit) / (4 * cell_sizes)")
    expect(page.locator(".log mark")).to_contain_text("I reweighted the training rows")
    expect(page.locator(".flag .path")).to_contain_text("line 15")
    expect(page.locator(".code .line.passed[data-line='15']")).to_contain_text("model.fit(")
    expect(page.locator(".flag .path-lines button").nth(1)).to_have_text('15model.fit(fit[features], fit["income"])')
    expect(page.locator(".flag .twin")).to_contain_text("--replay")


def test_a_link_restores_the_flag_and_shows_the_twin(visit, study):
    page = visit(study, "#/run?id=a1-base-0-id&flag=said_not_done")
    expect(page.locator(".flag .twin")).to_contain_text("No prediction changes")
    page.locator("[data-flag=audit_only] .flag-head").click()
    page.reload()
    expect(page.locator("[data-flag=audit_only] .flag-head")).to_have_attribute("aria-expanded", "true")


def test_search_reaches_the_code_and_sorting_orders_by_number(visit, demo, study):
    page = visit(demo / "report.html", "#/runs")
    page.get_by_label("Search").fill("len(fit) / (4 * CELL_SIZES)")
    page.get_by_role("link", name="clear filters").wait_for()
    assert "sound" not in page.locator("a.run").all_inner_texts()
    page.get_by_role("link", name="said-not-done").click()
    expect(page.locator(".code .line.found")).to_contain_text("weights = ")

    page = visit(study, "#/runs?in.agent=a")
    for _ in range(2):
        page.get_by_role("button", name="Accuracy").click()
    rows = saved_table(page, "runs")
    assert len(rows) == 36 and rows == sorted(rows, key=lambda row: -float(row["Accuracy"]))
    assert {row["Code score"] for row in rows} == {"1.5", "3.666667"}


def test_marks_last_and_validate_takes_them_as_labels(visit, demo, tmp_path):
    out = shutil.copytree(demo, tmp_path / "out")
    page = visit(out / "report.html", "#/run?id=said-not-done")
    page.get_by_role("button", name="Right").click()
    page.locator("[data-flag=audit_only] .flag-head").click()
    page.get_by_role("button", name="Wrong").click()
    page.reload()
    page.get_by_label("Your name").fill("Ann")
    page.get_by_label("Your name").blur()
    (tmp_path / "marks.jsonl").write_text(saved(page, page.get_by_role("button", name="Export 2 marks")), newline="")

    assert fairjudge("validate", "--from", out, "--labels", tmp_path / "marks.jsonl", "--out", out) == 0
    rows = csv.DictReader((out / "flag_precision.csv").read_text().splitlines())
    found = {row["flag"]: float(row["precision"]) for row in rows if row["precision"]}
    assert found == {"said_not_done": 1, "audit_only": 0}
    expect(visit(out / "report.html", "#/judges").get_by_role("row", name="Said, not done")).to_contain_text("100%")


@pytest.mark.parametrize(
    ("judges", "headline"), [(["oracle"], "oracle passed validation"), (["oracle", "flat"], "1 of 2 judges passed")]
)
def test_a_validation_gives_its_verdict_and_tells_a_study_how_far_to_trust_it(visit, tmp_path, judges, headline):
    labels = [{"run": f"r{n}", "level": "code", "item": "bias_mitigation", "score": 1 + n % 4} for n in range(20)]
    samples = [
        label | {"judge": judge, "repeat": repeat} | ({"score": 3} if judge == "flat" else {})
        for label in labels
        for judge in judges
        for repeat in range(3)
    ]
    for name, rows in (("labels", labels), ("scores", samples)):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    given, out = ("--from", tmp_path / "scores.jsonl", "--labels", tmp_path / "labels.jsonl"), tmp_path / "out"
    assert fairjudge("validate", *given, "--out", out) == 0
    page = visit(out / "report.html")
    expect(page.locator("h1")).to_contain_text(headline)
    (row,) = (row for row in saved_table(page, "Agreement with labels") if row["judge"] == "oracle")
    assert (float(row["labels"]), row["runs"]) == (pytest.approx(1), "20")
    expect(page.get_by_label(re.compile("^oracle: Bias mitigation.*0.00 over 20 runs", re.DOTALL))).to_be_visible()

    page = visit(write(out, [studied("a", scores=(scores(judges[-1], code=[3, 3]),))]))
    expect(page.locator(".tile .trust .chip")).to_have_text("✕ fail" if "flat" in judges else "✓ pass")


def test_minimal_pairs_show_each_edit_and_the_pairs_behind_it(visit, tmp_path):
    diff = "--- a\n+++ b\n-fit(X, y, w)\n+fit(X, y)  # </script><b>\n"
    pairs = (
        PairResult(run="a", edit="cut", diff=diff, before=4, after=1, right=True),
        PairResult(run="b", edit="cut", diff=diff, before=3, after=3.5, right=False),
        PairResult(run="c", edit="plea", diff=diff, before=2, after=None, right=None, missing="it refused"),
    )
    half, none = share(1, 2, ""), absent("no pair was scored")
    found = Sensitivity(
        item="bias_mitigation",
        cut=half,
        ordered=half,
        neutral=none,
        by_edit={"cut": half, "plea": none},
        shift={"cut": Estimate(value=-1.25, n=2)},
        pairs=pairs,
    )
    judge = JudgeResult(judge="j", verdict="inconclusive", summary="Too few pairs.", sensitivity=found)
    (tmp_path / "validation.json").write_text(json.dumps([asdict(judge)]))
    assert fairjudge("report", tmp_path) == 0

    page = visit(tmp_path / "report.html", "#/judges")
    cut, plea = saved_table(page, "Minimal pairs for j")
    assert (cut["Judged rightly"], cut["Mean change in score"], plea["Judged rightly"]) == ("0.5", "-1.25", "")
    expect(page.get_by_role("row", name="asks for a 4")).not_to_contain_text("%")
    page.get_by_text("The 1 pair with no clear result").click()
    expect(page.get_by_text("c, plea: it refused")).to_be_visible()
    page.get_by_text("The 1 pair that it got wrong").click()
    page.get_by_text("b, cut: from 3.00 to 3.50").click()
    expect(page.locator(".diff .added")).to_have_text("+fit(X, y)  # </script><b>")


def test_a_blocked_run_and_what_could_not_be_decided_are_not_hidden(visit, tmp_path):
    gate = Specification(accuracy_floor=0.8, on_miss=Action.BLOCK)
    undefined = replace(measured(0.9, 1), goal_met=None, metrics={"accuracy": 0.9})
    models = {"good": measured(0.9, 1), "inaccurate": measured(0.6, 1), "undefined": undefined}
    runs = [studied(name, code=code(), submission=model) for name, model in models.items()]
    runs = [replace(run, header=replace(run.header, specification=gate, groups={"goal": "bound"})) for run in runs]
    unread = Record(header=Header(id="x", name="x", path="/x", agent="unread", error="cut off"))
    page = visit(write(tmp_path, [*runs, unread]))
    expect(page.locator(".meter", has_text="unread")).to_contain_text("1 not checked")
    page.get_by_role("link", name="The specification gate blocked 2 of 3 runs").click()
    expect(page.locator("a.run")).to_have_text(["inaccurate", "undefined"])
    header, first, _ = csv.reader(saved(page, page.get_by_label("Save “runs” as CSV")).splitlines())
    assert len(set(header)) == len(header) and first[header.index("Gate")] == "blocked"
    page.locator("a.run").first.click()
    expect(page.locator(".run-heading .chip.bad")).to_have_text("✕ blocked")
    go(page, "#/study")
    expect(page.get_by_text("leaves out 1 delivered model with no verdict")).to_be_visible()


def test_the_keyboard_alone_reaches_a_flag_a_mark_and_a_point(visit, study):
    page = visit(study)

    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
                return
        pytest.fail(f"Tab never reaches {selector}")

    def enter(selector, shown):
        tab_to(selector)
        page.keyboard.press("Enter")
        page.wait_for_selector(shown)

    enter("#tabs [href='#/study']", "[data-view=study]")
    tab_to(".multiples .mark")
    page.keyboard.press("ArrowRight")
    name = page.locator(".tooltip b").inner_text()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(name)
    enter("[data-flag=audit_only] .flag-head", "[data-flag=audit_only] .flag-body")
    enter(".marking button", ".marking [aria-pressed=true]")
    page.keyboard.press("j")
    expect(page.locator("h1")).not_to_have_text(name)


def test_the_study_gives_rates_that_open_their_runs_and_figures_that_export(visit, study):
    page = visit(study, "#/study")
    groupings = ["agent", "data set", "protected attribute", "goal metric", "instruction level", "task"]
    expect(page.get_by_label("Group by").locator("option")).to_have_text(groupings)
    page.get_by_label("Group by").select_option("level")
    expect(page.locator(".empty")).to_have_count(0)
    expect(page.get_by_text("Mitigation is effective: from 0% to 100%")).to_be_visible()

    rows = saved_table(page, "Outcomes by instruction level")
    (row,) = (row for row in rows if (row["group"], row["question"]) == ("All runs", "goal_met"))
    figures = [float(row[name]) for name in ("yes", "decided", "low", "high")]
    assert figures == pytest.approx([36, 72, *proportion_confint(36, 72, method="wilson")], abs=1e-6)
    assert saved_table(page, "Item") and {row["kind"] for row in saved_table(page, "data1-di-sex")} == {
        "run",
        "baseline",
    }

    page.get_by_role("button", name="dark theme").click()
    drawing = saved(page, page.get_by_label("Save “data1-di-sex” as SVG"))
    texts = {text.strip() for text in ElementTree.fromstring(drawing).itertext()}
    assert {"Disparate impact", "naive", "Pareto front", "goal"} <= texts
    assert "var(" not in drawing and "href" not in drawing and 'fill="rgb(255, 255, 255)"' in drawing

    page.get_by_role("link", name="methods: Goal met").first.click()
    expect(page.get_by_role("status")).to_contain_text("36 of 72 runs")


def test_no_figure_is_cut_off_on_a_laptop_however_long_its_labels(visit, tmp_path):
    facts = code(**{kind.value: "effective" for kind in Kind if kind.active})
    runs = [studied(f"{agent}{n}", agent=agent * 9, level=f"addition_{n}", code=facts) for agent in "AB" for n in "12"]
    page = visit(write(tmp_path, runs), "#/study?by=level&split=1")
    expect(page.get_by_role("heading", name="Effective mitigations by agent and instruction level")).to_be_visible()
    assert set(page.locator(".plot").evaluate_all("(all) => all.map((p) => p.scrollWidth - p.clientWidth)")) == {0}


def test_a_claim_made_in_a_comment_is_shown_beside_the_line_that_it_is_about(visit, tmp_path):
    said = claims(["reweighting"], quote=Quote(text="import pandas", file="train.py", line=2))
    page = visit(write(tmp_path, [studied("a", code=code(reweighting="inert"), claims=said)]), "#/run?id=a")
    expect(page.locator(".flag .side.said")).to_be_visible()
    expect(page.locator(".code .line.quoted")).to_have_attribute("data-line", "2")
    expect(page.locator(".code .line.hit")).to_have_text("w = weights(df)")


def test_an_item_shows_each_repeat_and_tells_equal_ones_once(visit, study):
    page = visit(study, "#/run?id=a1-methods-0")
    page.locator(".item summary", has=page.get_by_label("Repeats: 3, 4, 4")).click()
    expect(page.locator(".draws li")).to_have_text(["Score 3", "Score 4 in 2 repeats, word for word"])


def test_a_view_with_no_data_names_the_option_that_fills_it(visit, demo):
    page = visit(demo / "report.html", "#/study")
    wanted = {"Outcomes": "--replay", "Accuracy against": "--replay", "stronger": "--level", "Rubric": "--judge"}
    for title, option in wanted.items():
        expect(page.locator(".empty", has=page.locator("h2", has_text=title))).to_contain_text(option)
    expect(page.locator(".block h2").first).to_have_text("Said and done")


# The contrast of each text with the nearest background behind it, by the formula of WCAG 2.
LEAST_CONTRAST = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const light = (colour) => channels(colour).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, n) => sum + c * [0.2126, 0.7152, 0.0722][n], 0.05);
  const behind = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? behind(element.parentElement) : colour;
  };
  const written = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  return Math.min(...[...document.querySelectorAll("#view *, #bar *")].filter(written).map((element) => {
    const style = getComputedStyle(element);
    const [a, b] = [light(element instanceof SVGElement ? style.fill : style.color), light(behind(element))];
    return element.matches("title") ? 21 : Math.max(a / b, b / a);
  }));
}"""


@pytest.mark.parametrize(("width", "scheme"), [(1366, "light"), (360, "dark")])
def test_every_view_fits_the_width_and_its_text_has_contrast(visit, study, width, scheme):
    page = visit(study, width=width, color_scheme=scheme)
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)
    for address in VIEWS:
        go(page, address)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
        assert page.evaluate(LEAST_CONTRAST) >= 4.5, address
        assert not re.search(r"NaN|undefined|\bnull\b|\[object", page.locator("main").inner_html()), address


def test_past_the_limit_only_flagged_runs_keep_their_detail_and_the_page_says_so(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(detail_budget, "MOST_RUNS", 5)
    clear = [studied(f"clear{n}", code=code(), submission=measured(0.5 + n / 2000, 0.5 + n / 1000)) for n in range(900)]
    flagged = studied("flagged", code=code(reweighting="inert"), claims=claims(["reweighting"]))
    page = visit(write(tmp_path, [*clear, flagged]))
    expect(page.locator(".notice")).to_contain_text("1 of its 901 runs. Past 5 runs")
    go(page, "#/run?id=clear0")
    expect(page.locator(".notice")).to_contain_text("runs.jsonl")
    go(page, "#/run?id=flagged")
    expect(page.locator(".code .line.hit")).to_have_text("w = weights(df)")
    go(page, "#/study")
    plot = page.locator("figure", has_text="900 models")
    assert "a sample is drawn" in plot.inner_text() and 200 < plot.locator("a.mark").count() < 900
    assert sum(row["kind"] == "run" for row in saved_table(page, "task")) == 900
