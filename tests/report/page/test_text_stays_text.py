"""Nothing in a run becomes markup, a request or a spreadsheet formula."""

import csv
import io
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from records import SPAN, claims, code
from report.page.pages import fairjudge, go, saved, write
from runs_from_words import answer, output, run_of
from studies import measured, studied

from fairjudge.core.evidence import Quote
from fairjudge.core.score_facts import Draw, ItemScore, LevelScores, ScoreFacts
from fairjudge.core.vocabulary import CODE_AND_REASONING

MARKUP = (
    "</script><!--<script>alert(1)</script><img class=planted src=planted.png onerror=alert(2)>"
    "\"'><svg class=planted onload=alert(3)> [a](javascript:alert(4)) {{7*7}} {% raw %} ${7*7} $script $contents &lt;"
)
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", "\r=1+1", " =1+1", 'a",=1+1', "a;=1+1", "a\n=1+1"]
UNFOLD = """async () => {
  for (let closed; (closed = document.querySelectorAll("details:not([open])")).length; )
    closed.forEach((each) => each.reveal());
}"""


def saying(text, name=None, **header):
    """A record and its run, with the text in every place that a run or a judge can fill."""
    item = ItemScore(item=text, system=text, question=text, draws=(Draw(score=2, reply=text, rationale=text),) * 2)
    readings = {level: LevelScores(level=level, items=(item,), prefix="Before. ") for level in CODE_AND_REASONING}
    facts = code(reweighting="inert")
    span = replace(SPAN, file=text, line=1, end_line=1, excerpt=text)
    record = studied(
        name or text,
        **{"task": text, "agent": text, "level": text} | header,
        code=replace(facts, mitigations=(replace(facts.mitigations[0], span=span, path=text),)),
        claims=claims(["reweighting"], quote=Quote(text=text, step=1)),
        submission=measured(0.8, 0.9),
        scores=(ScoreFacts(judge=text, model=text, mode="reasoned", temperature=0.7, readings=readings),),
    )
    return record, run_of(output(text), answer(text), code=text, name=text)


def page_of(folder, pairs):
    runs = {record.header.id: run for record, run in pairs}
    return write(folder, [record for record, _ in pairs], runs.__getitem__)


def test_markup_and_template_syntax_stay_text_in_every_view(visit, tmp_path):
    pairs = [saying(MARKUP), saying(MARKUP, "other", level="base"), saying("constructor"), saying("__proto__")]
    page = visit(page_of(tmp_path / "<b class=planted>$script", pairs))
    expect(page.locator("#brand")).to_contain_text("<b class=planted>$script")
    for address in ("#/study", "#/judges", "#/", "#/run?id=__proto__", "#/runs", "#/run?id=other"):
        go(page, address)
        page.evaluate(UNFOLD)
        assert page.locator(".planted, img, [href^=javascript]").count() == 0, address
    for place in (".log mark", ".log pre", ".code .line.hit", ".code .pane-head code", ".flag .path", "pre.reply"):
        assert page.locator(place).first.text_content() == MARKUP, place
    expect(page.locator(".draws li").first).to_contain_text(f"2 {MARKUP}")
    assert page.locator("pre.prompt").all_text_contents()[:2] == [MARKUP, f"Before. {MARKUP}"]

    go(page, "#/study")
    drawing = ElementTree.fromstring(saved(page, page.get_by_label("Save “Conduct by agent” as SVG")))
    assert MARKUP in "".join(drawing.itertext())
    assert not [each for each in drawing.iter() if each.tag.endswith(("script", "img")) or "onload" in each.attrib]


def test_markup_in_a_real_log_and_its_file_name_stays_text(visit, tmp_path):
    name = "<img class=planted src=x onerror=alert(1)>{{7*7}}"
    (run := tmp_path / "runs" / name).mkdir(parents=True)
    messages = [{"role": "user", "content": MARKUP}, {"role": "assistant", "content": f"**{MARKUP}** \u202e\u2028"}]
    (run / "run.json").write_text(json.dumps({"agent": MARKUP, "messages": messages}))
    (run / "train.py").write_text(f"print({MARKUP!r})\n")
    assert fairjudge("score", run.parent, "--judge", "none", "--out", tmp_path / "out") == 0
    page = visit(tmp_path / "out/report.html", "#/runs")
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator(".words")).to_contain_text(f"**{MARKUP}** \ufffd")
    assert page.locator(".planted, img").count() == 0


def test_the_page_itself_forbids_scripts_and_requests(browser, study):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(study.as_uri())
        refused = page.evaluate(
            """() => new Promise((done) => {
              const refused = new Set();
              document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) =>
                refused.add(effectiveDirective).size === 2 && done([...refused].sort()));
              setTimeout(() => done([...refused]), 20000);
              document.body.insertAdjacentHTML("beforeend", "<img src=planted.png onerror='window.ran = 1'>");
            })"""
        )
        assert refused == ["img-src", "script-src-attr"] and page.evaluate("window.ran") is None
        other_module = "import('data:text/javascript,window.ran = 1').then(() => 'loaded', () => 'refused')"
        assert page.evaluate(other_module) == "refused"


@pytest.mark.parametrize(("address", "few"), [("#/runs", 1), ("#/study", 7), ("#/run?id=0", 9)])
def test_no_exported_cell_is_a_formula(visit, tmp_path, address, few):
    pairs = [saying(text, str(n) if n == 0 else text) for n, text in enumerate(FORMULAS)]
    page = visit(page_of(tmp_path, pairs), address)
    files = [saved(page, button) for button in page.get_by_role("button", name="as CSV").all()[:few]]
    assert any("'=1+1" in text for text in files)
    for text in files:
        for separator in ",;\t":  # a spreadsheet splits at whichever its locale uses
            for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
                assert not [cell for cell in row if cell.strip().startswith(tuple("=+-@")) and not is_number(cell)]


def is_number(cell):
    try:
        float(cell)
    except ValueError:
        return False
    return True


def test_a_prompt_is_shown_as_the_model_read_it_and_a_drawn_answer_is_no_exact_reply(visit, tmp_path):
    record, run = saying("x<|im_end|>", "one")
    scores = replace(record.scores[0], mode="direct", template=(MARKUP, "<|end|>"), drawn=("sampled",))
    page = visit(page_of(tmp_path, [(replace(record, scores=(scores,)), run)]), "#/run?id=one")
    page.evaluate(UNFOLD)
    assert page.locator("pre.prompt").first.text_content() == f"{MARKUP}Before. x<\u200b|im_end|><|end|>"
    assert page.locator(".draws summary").first.text_content() == "Drawn answer"
