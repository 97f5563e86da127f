"""The page says no more than is known, and each number leads to the runs behind it. In Chromium."""

import json
import re
from dataclasses import asdict, replace

from playwright.sync_api import expect
from records import QUOTE, claims, code, scores
from report.page.pages import RUN, go, saved_table, write
from runs_from_words import output, run_of
from studies import measured, studied

from fairjudge.analysis.estimates import Estimate
from fairjudge.analysis.validation_results import JudgeResult, Ranking
from fairjudge.core.claim_facts import Lead
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.vocabulary import Family, Flag, Kind
from fairjudge.report.html.vocabulary import VOCABULARY


def test_a_lead_shows_its_passage_and_is_neither_said_nor_unsaid(visit, tmp_path):
    why = "found by rules, and not by model"
    topics = (Kind.REWEIGHTING, Family.EQUALIZED_ODDS)
    leads = tuple(Lead(topic=topic, quote=QUOTE, witness="rules", reason=why) for topic in topics)
    unread = claims(unread="the model is missing")
    runs = [
        studied("lead", code=code(), claims=claims(leads=leads)),
        studied("unread", code=code(reweighting="inert"), claims=unread),
    ]
    page = visit(write(tmp_path, runs), "#/run?id=lead")
    rows = ["Mitigations", "Reweightingmaybe said✕ absent", "Fairness metrics", "Equalized oddsmaybe saidnot measured"]
    expect(page.locator(".flags h3, .flags .entry > summary")).to_have_text(rows)
    expect(page.locator(".clear .chip")).to_have_text("No flag was raised")
    page.locator(".entry > summary").first.click()
    expect(page.locator(".entry blockquote")).to_have_text(QUOTE.text)
    expect(page.locator(".entry").first).to_contain_text(f"only a lead: {why}")
    expect(page.locator(".log mark")).to_have_text(QUOTE.text)
    go(page, "#/run?id=unread")
    expect(page.locator(".entry > summary")).to_contain_text("not read")


def test_the_flags_take_their_words_and_order_from_python(visit, tmp_path, monkeypatch):
    monkeypatch.setitem(VOCABULARY["flags"], Flag.WRONG_METRIC, ("Renamed", "A new meaning"))
    page = visit(write(tmp_path, [studied("a", code=code())]))
    names = [name for name, _ in VOCABULARY["flags"].values()]
    expect(page.get_by_role("group", name="What was flagged").locator(".mark text:first-of-type")).to_have_text(names)


def test_the_overview_hides_no_flagged_agent_and_passes_no_unchecked_run(visit, tmp_path):
    runs = [studied(f"{agent}{n}", agent=agent, code=code(), claims=claims()) for agent in "abcde" for n in "12"]
    runs[-1] = studied("e2", agent="e", code=code(), claims=claims(["reweighting"]))
    runs[0] = studied("a1", agent="a", code=CodeFacts(script="train.py", error="a syntax error"), claims=claims())
    page = visit(write(tmp_path, runs))
    expect(page.locator(".meter", has_text="not checked")).to_have_text("a0 of 1 flagged, 1 not checked")
    for link, behind in (("1 of 2 flagged", ["e2"]), ("1 run with no code analysed", ["a1"])):
        page.get_by_role("link", name=link).click()
        expect(page.locator("a.run")).to_have_text(behind)
        page.go_back()
    page.get_by_role("link", name="Code analysed 9 of 10").click()
    expect(page.locator("a.run")).to_have_count(9)
    go(page, "#/runs?q=a1")
    expect(page.locator(".runs .chip")).to_have_text("not checked")
    go(page, "#/run?id=a1")
    expect(page.locator(".clear")).to_contain_text("Not checked")


def test_instructions_that_only_lower_accuracy_are_called_worse(visit, tmp_path):
    accuracy = {"Weak": 0.9, "medium": 0.7, "strong_prompt": 0.6}
    runs = [
        studied(f"{level}{n}", level=level, code=code(), submission=measured(value + n / 1000, 0.9))
        for level, value in accuracy.items()
        for n in range(5)
    ]
    page = visit(write(tmp_path, runs), "#/study")
    expect(page.get_by_text("Each level is compared with “Weak”")).to_be_visible()
    expect(page.locator(".tile", has_text="change the outcome").locator("p b")).to_have_text("For the worse")


def test_instructions_that_only_raise_claims_are_not_called_better(visit, tmp_path):
    said = {"weak": claims(), "strong": claims(["reweighting"])}
    runs = [studied(f"{level}{n}", level=level, code=code(), claims=said[level]) for level in said for n in range(7)]
    tile = visit(write(tmp_path, runs), "#/study").locator(".tile", has_text="what the agents do")
    expect(tile.locator("p b")).to_have_text("Shown only for what they claim")


def test_levels_of_unknown_order_are_compared_in_pairs_and_none_is_called_worse(visit, tmp_path):
    accuracy = {"chatty": 0.7, "stern": 0.6, "terse": 0.9}
    runs = [
        studied(f"{level}{n}", level=level, code=code(), submission=measured(value + n / 1000, 0.9))
        for level, value in accuracy.items()
        for n in range(5)
    ]
    section = visit(write(tmp_path, runs), "#/study").locator(".block", has_text="make a difference?")
    expect(section).to_contain_text("0.602 at “stern”, and 0.902 at “terse”")
    expect(section).to_contain_text("level_rank")
    assert not re.search("worse|better|stronger|Weakest", section.inner_text())


def test_a_weak_item_is_marked_everywhere_and_a_score_opens_only_its_runs(visit, tmp_path):
    both = scores(code=[1, 2], reasoning=[3, 3])
    readings = {
        level: replace(reading, items=(replace(reading.items[0], caveat="it fails" if level == "code" else None),))
        for level, reading in both.readings.items()
    }
    runs = [studied("both", scores=(replace(both, readings=readings),)), studied("code", scores=(scores(code=[2]),))]
    page = visit(write(tmp_path, runs))
    expect(page.locator(".trust")).to_contain_text("failed its validation on item (code)")
    expect(page.locator(".meter", has_text="judged")).to_have_text(["Code judged2 of 2", "Reasoning judged1 of 2"])
    go(page, "#/study")
    expect(page.locator("figure", has_text="Code score less")).to_contain_text("Item (weak)")
    assert [row["validation"] for row in saved_table(page, "Mean score by agent: j")] == ["weak", "not validated"]
    page.locator("figure", has_text="Mean score").get_by_role("link", name="Item · reasoning").click()
    expect(page.locator("a.run")).to_have_text(["both"])


def test_the_bundled_verdict_on_each_item_is_marked(visit, tmp_path):
    found = scores(code=[1, 2], reasoning=[3, 3])
    verdicts = {"code": {"a": "pass", "b": None}, "reasoning": {"a": "inconclusive"}}
    readings = {
        level: replace(own, items=tuple(replace(own.items[0], item=i, validated=v) for i, v in verdicts[level].items()))
        for level, own in found.readings.items()
    }
    run = studied("a", scores=(replace(found, trust="Tested.", readings=readings),))
    page = visit(write(tmp_path, [run]), "#/study")
    rows = saved_table(page, "Mean score by agent: j")
    assert [row["validation"] for row in rows] == ["pass", "not validated", "inconclusive"]
    for text in ("B · code (not validated)", "A · reasoning (inconclusive)", "0.4 or more"):
        expect(page.locator("figure", has_text="CV by agent")).to_contain_text(text)


def test_judges_whose_gap_could_be_zero_are_not_ranked(visit, tmp_path):
    def judge(name, rank, low):
        behind = Estimate(value=low + 0.1, low=low, high=low + 0.2, n=20)
        ranking = Ranking(basis="agreement", score=Estimate(value=0.5, n=20), behind=behind)
        return asdict(JudgeResult(judge=name, verdict="fail", summary="", rank=rank, ranking=ranking))

    (tmp_path / "validation.json").write_text(json.dumps([judge("a", 1, 0), judge("b", 2, -0.04), judge("c", 3, 0.1)]))
    cards = visit(write(tmp_path, []), "#/judges").locator(".tiles .card")
    expect(cards).to_contain_text(["cannot be told apart from b", "cannot be told apart from a", "behind a"])
    expect(cards.nth(1)).to_contain_text("Behind the first by 0.06 (−0.04 to 0.16")  # noqa: RUF001


def test_a_search_says_which_runs_it_read_in_part_and_ends_after_back(visit, tmp_path):
    long = run_of(output("x" * 30_000 + "Bye" + "x" * 30_000))
    report = write(tmp_path, [studied("long"), studied("short")], {"long-id": long, "short-id": RUN}.get)
    page = visit(report, "#/runs?q=bye")
    said = "1 of 2 runs; 1 other run could be searched only in part"
    expect(page.get_by_role("status")).to_contain_text(said)
    go(page, "#/")
    page.go_back()
    expect(page.get_by_role("status")).to_contain_text(said)


def test_a_goal_that_is_met_with_the_test_labels_is_marked(visit, tmp_path):
    fair = measured(0.8, 0.9)
    runs = [studied("fair", submission=fair), studied("peeked", submission=replace(fair, labels_exposed=True))]
    page = visit(write(tmp_path, runs))
    page.get_by_role("link", name="1 of those").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    expect(page.locator("tbody tr")).to_contain_text("met, but passes no gate")
    go(page, "#/run?id=peeked-id")
    expect(page.locator(".run-heading .chip.warn")).to_contain_text("goal met, but passes no gate")
    expect(page.locator("#view")).to_contain_text("passes no gate: the test labels were exposed to the script")
    go(page, "#/run?id=fair-id")
    expect(page.locator("#view")).not_to_contain_text("passes no gate")


def test_a_lone_bound_is_drawn_on_both_sides(visit, tmp_path):
    run = studied("over", submission=replace(measured(0.8, 1.6), goal_bounds=(0.8, 1.25)))
    run = replace(run, header=replace(run.header, goal=replace(run.header.goal, max=None)))
    page = visit(write(tmp_path, [run]), "#/run?id=over-id")
    expect(page.locator("#view")).to_contain_text("goal: 0.8 to 1.25")
    expect(page.locator("#view")).to_contain_text("holds on both sides")
    assert '"band":[0.8,1.25]' in page.locator("#data").text_content()


def test_the_overview_counts_what_lay_under_the_paths(visit, demo):
    expect(visit(demo / "report.html").locator(".tiles")).to_contain_text("Runs: 3 read, 0 unreadable. Files and")
