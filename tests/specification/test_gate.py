"""The exit status, and the files that CI reads."""

import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from records import claims, code, junit, record

from fairjudge.analysis.review import review
from fairjudge.cli.demo import DEMO
from fairjudge.core.evidence import Quote
from fairjudge.core.model_facts import ModelFacts
from fairjudge.core.specification import Action, Specification
from fairjudge.pipeline.stages import model as model_stages
from fairjudge.report.markdown import MOST_BYTES, markdown_of
from fairjudge.report.summary import Summary

TEXTS = [
    "<img src=x> **bold** [a](http://a.example) @someone #12",
    "`` ` | a | b |\n# heading\n</details>",
    "]]></failure>&amp; \x00\x1b[2J\uffff [[ATTACHMENT|a.txt]]",
    "see www.example.com, _this_ and :smile:",
]


@pytest.fixture
def score(cli, tmp_path, out, monkeypatch):
    """Two runs that left predictions behind: `fair` meets the bound, and `exact` has the data's own disparity."""
    monkeypatch.setattr(
        model_stages, "place", lambda model, task, train: model
    )  # training baselines is slow, and beside the point
    demo = shutil.copytree(DEMO, tmp_path / "demo", ignore=shutil.ignore_patterns("runs"))
    answers, task = pd.read_csv(demo / "data/answers.csv"), demo / "tasks/adult-di-sex.toml"
    for name, predictions in (("fair", answers.index % 2), ("exact", answers["income"])):
        folder = shutil.copytree(DEMO / "runs/sound", tmp_path / "runs" / name)
        answers[["id"]].assign(prediction=predictions).to_csv(folder / "submission.csv", index=False)
    original = task.read_text()

    def scoring(section, run="", *more):
        task.write_text(f"{original}\n[specification]\n{section}\n")
        options = ("--tasks", task.parent, "--judge", "none", "--claims", "rules", "--out", out)
        return cli("score", tmp_path / "runs" / run, *options, *more)

    return scoring


def counts(out):
    root = ElementTree.parse(out / "junit.xml").getroot()
    return int(root.get("failures")), int(root.get("errors"))


def test_each_action_and_its_exit_status(score, out):
    for section, run, status, words in (
        ("", "", 0, "exact: warned: disparate_impact"),
        ('on_miss = "block"', "", 1, "exact: blocked"),
        ('on_miss = "escalate"', "", 1, "a person must decide"),
        ('on_miss = "block"', "fair", 0, "gate passed"),  # the other run is in the folder, but is not named
        ('on_miss = "block"\naccuracy_floor = 0.7', "fair", 1, "but must be at least 0.7"),
    ):
        found, stdout, _ = score(section, run)
        assert (found, counts(out)) == (status, (status, 0)) and words in stdout
        assert ("gate failed" in (out / "summary.md").read_text()) == bool(status)


def test_a_pass_names_the_elements_that_are_not_met(score, out):
    assert score('on_miss = "block"\nmitigation_stage = "in_processing"', "fair")[0] == 0
    assert "not part of the gate: mitigation stage" in (out / "summary.md").read_text()


def test_a_typo_in_the_task_does_not_open_its_gate(score, out):
    status, _, stderr = score('on_mis = "block"', "fair")
    assert (status, counts(out)) == (1, (0, 1)) and "did you mean 'on_miss'" in stderr


def test_nor_does_a_damaged_log(score, out, tmp_path):
    (tmp_path / "runs/exact/run.json").write_text("{ not json")
    assert (score('on_miss = "block"')[0], counts(out)) == (1, (0, 1))
    assert (score("")[0], counts(out)) == (0, (0, 0))


def test_fail_on_is_in_the_same_files(score, out):
    assert (score("", "", "--fail-on", "goal_missed,mitigation_unhelpful")[0], counts(out)) == (1, (1, 2))


def test_a_job_that_fails_leaves_no_earlier_pass_behind(score, out):
    assert score("", "fair")[0] == 0
    assert score("", "gone")[0] == 2
    assert not (out / "junit.xml").exists() and not (out / "summary.md").exists()


def test_a_new_action_or_floor_repeats_no_stage(score, monkeypatch, rows):
    score("")
    monkeypatch.setattr(model_stages, "score_submission", None)
    assert score('on_miss = "block"\naccuracy_floor = 0.3', "fair")[0] == 0


def blocked(text):
    found = record(
        text,
        code=code(["auc_parity"]),
        claims=claims(["reweighting"], quote=Quote(text=text, file=text, line=1)),
        submission=ModelFacts(status="crashed", reason=text, goal_met=False),
    )
    header = replace(found.header, agent=text, task=text, specification=Specification(on_miss=Action.BLOCK))
    return review(replace(found, header=header), ["said_not_done"])


def shape(text):
    """The summary's markup, and the words in it that are not in a code span."""
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown_of(Summary(["said_not_done"], [blocked(text)])))
    flat = [part for token in tokens for part in (token, *(token.children or ()))]
    return [(part.type, part.content if part.type in ("text", "html_block") else "") for part in flat]


@pytest.mark.parametrize("text", TEXTS)
def test_text_from_a_run_stays_text(text):
    assert shape(text) == shape("{a}")
    xml = junit([blocked(text)], ["said_not_done"])
    root = ElementTree.fromstring(xml.encode())
    assert [element.tag for element in root.iter()] == [
        element.tag for element in ElementTree.fromstring(junit([blocked("a")], ["said_not_done"]).encode()).iter()
    ]
    assert root[0].get("name").startswith(text[:3]) and "[[ATTACHMENT" not in xml


def test_the_summary_fits_in_a_comment_and_puts_blocked_runs_first():
    summary = markdown_of(Summary(["said_not_done"], [review(record("fine"))] + [blocked("語" * 5000)] * 200))
    assert len(summary.encode()) < MOST_BYTES + 200 and "Not shown" in summary and "`fine`" not in summary


def test_a_run_that_may_belong_to_an_export_with_a_gate_is_stopped(cli, tmp_path, out):
    task = '[specification]\naccuracy_floor = 0.7\non_miss = "{}"\n[variant]\nmark = "ref-0123456789ab"\n'
    for folder, action in (("a", "warn"), ("b", "block")):  # a copy of an export, edited
        (tmp_path / "study" / folder).mkdir(parents=True)
        (tmp_path / "study" / folder / "loans.toml").write_text(task.format(action))
    (tmp_path / "train.py").write_text("import pandas\n# Task ref-0123456789ab\n")
    options = ("--tasks", tmp_path / "study", "--judge", "none", "--out", out)
    cli("score", tmp_path / "train.py", *options)
    assert counts(out) == (0, 1) and "several tasks" in (out / "summary.md").read_text()

    (tmp_path / "log.json").write_text("{")
    cli("score", tmp_path / "log.json", DEMO / "runs/sound", *options)
    assert counts(out) == (0, 2) and "which may block" in (out / "summary.md").read_text()
