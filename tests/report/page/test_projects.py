"""The page of a run with several files and models, in Chromium."""

from dataclasses import replace

from playwright.sync_api import expect
from report.page.pages import go, write
from report.page.test_text_stays_text import MARKUP, UNFOLD
from several_models import FACTS, FILES, RUN, TYPO, USES, at, project

from fairjudge.core.code_facts import Mitigation
from fairjudge.core.vocabulary import Kind
from fairjudge.report.html import details

ADDRESS = "#/run?id=project"


def page_of(folder, run=RUN, **changes):
    return write(folder, [project(**changes)], lambda _: run)


def test_each_use_leads_to_its_line_in_its_file(visit, tmp_path):
    page = visit(page_of(tmp_path), ADDRESS)
    expect(page.locator(".flag .absence")).to_contain_text(USES)
    expect(page.locator(".code .line.passed")).to_contain_text("df.drop(")
    page.locator(".flag .path-lines.uses button").nth(1).click()
    expect(page.locator(".code .line.hit")).to_contain_text("value_counts")
    expect(page.get_by_label("File", exact=False).first).to_have_value("First look.ipynb")
    go(page, "#/")
    expect(page.locator(".example .side.uses")).to_contain_text(USES)


def test_models_and_blind_spots_lead_to_their_lines(visit, tmp_path):
    page = visit(page_of(tmp_path), ADDRESS)
    expect(page.locator(".entry-points")).to_have_text("Entry points: train.py, First look.ipynb")
    row = page.get_by_role("row", name="XGBClassifier")
    expect(row).to_contain_text("deliveredDrop protected columnDemographic parity")
    row.get_by_role("button").click()
    expect(page.locator(".code .line.hit")).to_have_text("fair.fit(X, y)")
    page.get_by_role("row", name="vendor").get_by_role("button").click()
    expect(page.locator(".code .line.hit")).to_have_text("cut(X)")
    entry = page.locator(".entry", has_text="Group thresholds")
    entry.locator("summary").click()
    expect(entry).to_contain_text("undetermined")
    expect(entry).to_contain_text("add that module to the run")


def test_a_path_leads_into_a_file_whose_name_has_a_space(visit, tmp_path):
    path = "weights are computed at cell 1, line 1 of First look.ipynb; this never reaches the fit at line 4"
    inert = Mitigation(kind=Kind.REWEIGHTING, status="inert", span=at("train.py", 4), path=path)
    page = visit(page_of(tmp_path, mitigations=(inert,)), ADDRESS)
    expect(page.locator(".flag .path-lines button")).to_have_text(["1df = load()", "4plain.fit(X, y)"])


def test_evidence_is_shown_even_where_the_page_lacks_its_file(visit, tmp_path):
    page = visit(page_of(tmp_path, replace(RUN, files={"train.py": FILES["train.py"]})), ADDRESS)
    page.locator(".flag .path-lines.uses button").first.click()
    expect(page.locator(".code .line.hit[data-line='3']")).to_contain_text("df.drop(")


def test_a_large_project_keeps_the_files_that_evidence_points_to(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(details, "_CODE_CHARS", 50)
    page = visit(page_of(tmp_path, replace(RUN, files={"big.py": "x = 1\n" * 20} | FILES)), ADDRESS)
    expect(page.locator(".code option")).to_have_count(len(FILES))
    expect(page.locator(".about")).to_contain_text("leaves out 1 of the run's files")


def test_a_missing_column_is_told_at_the_top(visit, tmp_path):
    page = visit(page_of(tmp_path, protected_missing=TYPO))
    expect(page.locator(".notice").first).to_contain_text("did you mean 'sex'?")
    go(page, ADDRESS)
    expect(page.locator(".notice").first).to_contain_text("did you mean 'sex'?")


def test_names_from_the_run_stay_text(visit, tmp_path):
    text, span = f"`{MARKUP}` {MARKUP}", replace(at("train.py", 4), file=MARKUP, excerpt=MARKUP)
    changes = {
        "entry_points": (text,),
        "models": (replace(FACTS.models[0], name=text, span=span),),
        "blind_spots": (replace(FACTS.blind_spots[0], reason=text, remedy=text, span=span),),
        "attribute_uses": (replace(FACTS.attribute_uses[0], column=text, action=text, span=span),),
    }
    for name, missing in (("flagged", None), ("mistyped", text)):
        page = visit(page_of(tmp_path / name, protected_missing=missing, **changes))
        for address in (ADDRESS, "#/"):
            go(page, address)
            page.evaluate(UNFOLD)
            expect(page.locator("#view")).to_contain_text("<img class=planted")
            assert page.locator(".planted, img, [href^=javascript]").count() == 0
