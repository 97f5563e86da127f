"""Each view gives the account of what the linter followed."""

import io
import json
from dataclasses import replace

import pytest
from records import code, junit
from rich.console import Console
from several_models import FACTS, TYPO, USES, project
from typer.testing import CliRunner

from fairjudge import linters
from fairjudge.analysis.review import review
from fairjudge.cli import app
from fairjudge.report.lint_coverage import account_lines
from fairjudge.report.lint_output import Linted, as_json, as_text
from fairjudge.report.markdown import markdown_of
from fairjudge.report.rows import run_row
from fairjudge.report.sarif import as_sarif
from fairjudge.report.summary import Summary
from fairjudge.report.terminal import print_summary

MODEL = "XGBClassifier at train.py:5, delivered; mitigations: drop_protected; metrics: demographic_parity"


def terminal(record):
    console = Console(file=io.StringIO(), width=400)
    print_summary(Summary(reviews=[review(record)]), console, verbose=True)
    return " ".join(console.file.getvalue().split())


SCORED = [
    terminal,
    lambda record: markdown_of(Summary(reviews=[review(record)])),
    lambda record: junit([review(record)], ()),
    lambda record: json.dumps(run_row(review(record))),
]


@pytest.mark.parametrize("view", SCORED)
def test_the_uses_stand_in_place_of_the_delivery(view):
    text = view(project(blind_spots=()))
    assert USES in text and "cut(X)" not in text and "train.py:6" not in text


@pytest.mark.parametrize("view", SCORED)
def test_a_missing_column_is_told(view):
    assert TYPO in view(project(protected_missing=TYPO))


def test_the_warning_comes_next_to_the_verdict_in_the_terminal():
    assert terminal(project(protected_missing=TYPO)).strip().startswith(f"No gate is set for 1 run Warning: {TYPO}")


def test_lint_tells_of_a_missing_column_in_every_format():
    result = Linted("train.py", replace(code(), protected_missing=TYPO))
    assert all(TYPO in text for text in (as_text([result]), as_json([result]), as_sarif([result], {})))


def test_lint_shows_models_entry_points_and_blind_spots():
    text = as_text([Linted("train.py", FACTS)])
    assert f"model: {MODEL}" in text and "entry points: train.py, First look.ipynb" in text
    assert "(train.py:6); to settle it, add that module to the run. It could hide group_thresholds." in text
    assert USES in as_text([Linted("train.py", replace(FACTS, blind_spots=()))])


def test_json_has_them_whole():
    for row in (run_row(review(project())), *json.loads(as_json([Linted("train.py", FACTS)]))):
        assert [(model["delivered"], model["span"]["line"]) for model in row["models"]] == [(False, 4), (True, 5)]
        assert row["blind_spots"][0]["kinds"] == row["undetermined"] == ["group_thresholds"]
        assert len(row["entry_points"]) == len(row.get("evidence", row)["attribute_uses"]) == 2


def test_one_model_needs_no_account_and_many_are_counted():
    assert not list(account_lines(replace(code(), entry_points=("train.py",), models=FACTS.models[:1])))
    many = tuple(replace(FACTS.models[0], name=f"Model{n}") for n in range(40))
    lines = [text for _, text in account_lines(replace(code(), models=(*many, FACTS.models[1])))]
    assert lines[0] == MODEL and lines[-1].startswith("and 29 more")


def test_show_gives_the_account(tmp_path, monkeypatch):
    (tmp_path / "train.py").write_text("import sklearn\n")
    monkeypatch.setattr(linters, "lint_run", lambda run, task, protected: replace(FACTS, protected=protected))
    assert MODEL in CliRunner().invoke(app, ["show", str(tmp_path / "train.py"), "--protected", "sex"]).stdout
    (row,) = json.loads(CliRunner().invoke(app, ["show", str(tmp_path / "train.py"), "--format", "json"]).stdout)
    assert [model["name"] for model in row["models"]] == ["LogisticRegression", "XGBClassifier"]
