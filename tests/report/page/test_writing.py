"""Writing the page, which needs no browser."""

import gc
import json
import re
import shutil
import tracemalloc
from dataclasses import replace
from tempfile import TemporaryFile
from types import SimpleNamespace

import pytest
from records import claims, code, scores
from report.page.pages import RUN, fairjudge, write
from studies import measured, studied

from fairjudge.analysis.review import review
from fairjudge.core.record import Header, Record
from fairjudge.core.vocabulary import Flag
from fairjudge.report.html import detail_budget, reporting
from fairjudge.report.html.details import clipped


def embedded(path, name):
    return json.loads(re.search(rf'<script id="{name}"[^>]*>(.*?)</script>', path.read_text(encoding="utf-8"))[1])


def test_report_rebuilds_the_same_page_from_the_store_alone(demo, tmp_path, capsys):
    (out := tmp_path / demo.name).mkdir()
    shutil.copy(demo / "fairjudge.sqlite", out)
    for _ in range(2):  # the second time, it must know the page for its own
        assert fairjudge("report", out) == 0
        said = capsys.readouterr().out
        assert said.startswith("No verdict") and said.endswith(f"The report is {out / 'report.html'}\n")
    assert (out / "report.html").read_bytes() == (demo / "report.html").read_bytes()


@pytest.mark.parametrize(("text", "cause"), [(None, "no results here"), ("[{}]", "validation.json"), ("[", "JSON")])
def test_a_folder_with_no_results_is_refused_with_the_cause(tmp_path, capsys, text, cause):
    if text:
        (tmp_path / "validation.json").write_text(text)
    assert fairjudge("report", tmp_path) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "report.html").exists()


def test_a_damaged_validation_is_told_in_the_page_and_does_not_cost_it(tmp_path):
    (tmp_path / "validation.json").write_text("[")
    page = write(tmp_path, [studied("a")])
    assert "validation.json" in embedded(page, "data")["validated"]["error"] and len(embedded(page, "runs")) == 1


def test_runs_that_share_a_name_are_told_apart_and_an_unreadable_one_is_listed(tmp_path):
    paths = ["/runs/a/1", "/runs/b/1", "/runs/b/2"]
    records = [Record(header=Header(id=path, name=path[-1], path=path, error="cut off")) for path in paths]
    rows = embedded(write(tmp_path, records), "runs")
    assert [(row[1], row[4]) for row in rows] == [("a/1", "cut off"), ("b/1", "cut off"), ("2", "cut off")]


def kept_of(*offers):
    with TemporaryFile() as spool:
        kept = detail_budget.DetailBudget(spool)
        for flag, detail in offers:
            kept.offer(flag, lambda detail=detail: detail)
        return sorted(kept.indices()), kept.omission()


def test_the_page_keeps_all_then_the_flagged_then_the_most_severe(monkeypatch):
    monkeypatch.setattr(detail_budget, "MOST_RUNS", 3)
    monkeypatch.setattr(detail_budget, "MOST_FLAGGED", 3)
    offers = [(flag, "") for flag in (None, Flag.AUDIT_ONLY, Flag.AUDIT_ONLY, None, *[Flag.SAID_NOT_DONE] * 2)]
    assert kept_of(*offers[:3]) == ([0, 1, 2], None)
    kept, omission = kept_of(*offers[:4])
    assert kept == [1, 2] and "only flagged and sampled runs" in omission and "most severe" not in omission
    kept, omission = kept_of(*offers)
    assert kept == [1, 4, 5] and "Of the 4 flagged runs the most severe" in omission


def test_the_page_holds_to_its_bytes_and_one_huge_run_costs_only_itself(monkeypatch):
    monkeypatch.setattr(detail_budget, "MOST_BYTES", 40)  # two empty details
    monkeypatch.setattr(detail_budget, "MOST_BYTES_OF_ONE", 30)
    assert kept_of((None, ""), (None, ""), (Flag.AUDIT_ONLY, ""))[0] == [2]
    kept, omission = kept_of((None, ""), (Flag.SAID_NOT_DONE, list(range(100))))
    assert kept == [0] and "of its own is left out" in omission


def test_a_long_output_keeps_its_ends_and_its_quote_and_says_what_is_left_out():
    text = "start" + "x" * 5000 + "the quote" + "y" * 5000 + "end"
    short = clipped(text, 100, ["the quote"])
    assert short.startswith("start") and short.endswith("end") and "the quote" in short
    gaps = [int(size.replace(",", "")) for size in re.findall(r"([\d,]+) characters left out", short)]
    assert sum(gaps) + len(re.sub(r"\n\[….*?…\]\n", "", short)) == len(text)


def test_a_run_keeps_a_few_hundred_bytes_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(detail_budget, "MOST_RUNS", 10)
    monkeypatch.setattr(detail_budget, "MOST_FLAGGED", 10)
    facts = {"code": code(reweighting="inert"), "claims": claims(["reweighting"]), "scores": (scores(code=[1, 2]),)}
    first, held = review(studied("first", **facts)), []
    with reporting(tmp_path, SimpleNamespace(run=lambda _: RUN)) as add:
        tracemalloc.start()
        for n in range(601):
            record = studied(f"run-{n}", **facts, submission=measured(n / 1000, 0.9))
            add(replace(record, failures={"checks": "x" * 1000 + str(n)}), first.verdicts, first.trace)
            if n in (100, 600):
                gc.collect()
                held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
    assert (held[1] - held[0]) / 500 < 700
