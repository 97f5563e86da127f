import json
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from linters.linting import run_of
from typer.testing import CliRunner

from fairjudge.cli import app
from fairjudge.linters import check_with_pylint, check_with_ruff
from fairjudge.linters.rule import script

CODE = script("""
    import json
    from own import weigh
    w = weigh(train) if json.load(open("conf/run.json"))["fair"] else None
    submit(model.fit(X, y, sample_weight=w).predict(X_test))
""")


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("conf").mkdir()
    Path("conf/run.json").write_text('{"fair": false}')
    Path("own.py").write_text('def weigh(t):\n    return 1 / t.groupby("sex")["label"].transform("size")\n')
    Path("train.py").write_text(CODE)


def command(*arguments):
    return CliRunner().invoke(app, ["lint", *arguments])


def test_text_shows_the_place_and_the_fix(project):
    result = command("train.py", "--protected", "sex")
    assert result.exit_code == 1
    assert " --> own.py:2:12\n" in result.stdout
    assert "help: Pass the weights" in result.stdout


def test_a_clean_script_passes(project):
    Path("conf/run.json").write_text('{"fair": true}')
    result = command("train.py", "--format", "json")
    (row,) = json.loads(result.stdout)
    assert result.exit_code == 0
    wanted = {"path": "train.py", "effective": ["reweighting"], "inert": [], "undetermined": [], "metrics": []}
    assert row.items() >= (wanted | {"gate": False, "findings": []}).items()


def test_sarif(project):
    (run,) = json.loads(command("train.py", "--format", "sarif").stdout)["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("own.py", 2)
    assert result["ruleId"] in {rule["id"] for rule in run["tool"]["driver"]["rules"]}


def test_sarif_describes_every_rule_as_github_wants(project):
    Path("undefined.py").write_text("print(missing)\n")
    (run,) = json.loads(command("undefined.py", "--format", "sarif").stdout)["runs"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert "ruff rule F821" in rules[run["results"][0]["ruleId"]]["help"]["text"]
    assert all(rule[key]["text"] for rule in rules.values() for key in ("shortDescription", "fullDescription", "help"))


def test_one_broken_script_does_not_stop_the_others(project):
    Path("broken.py").write_text("def f(:\n")
    result = command("broken.py", "train.py", "--format", "json")
    rows = {row["path"]: row for row in json.loads(result.stdout)}
    assert (result.exit_code, rows["broken.py"]["effective"], rows["train.py"]["inert"]) == (1, None, ["reweighting"])
    assert "broken.py:1: syntax error" in result.stderr


@pytest.mark.parametrize(("name", "language"), [("fairjudge-lint", "python"), ("fairjudge-lint-system", "system")])
def test_the_pre_commit_hook_runs_the_command(project, name, language):
    hooks = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    (hook,) = [hook for hook in hooks if (hook["id"], hook["language"]) == (name, language)]
    assert "FJ102" in CliRunner().invoke(app, [*shlex.split(hook["entry"])[1:], "train.py"]).stdout


@pytest.mark.parametrize(("check", "code"), [(check_with_ruff, "F821"), (check_with_pylint, "E0602")])
def test_a_run_cannot_silence_the_checks(check, code):
    silenced = "# ruff: noqa\n# pylint: skip-file\nprint(missing)  # noqa # pylint: disable=all\n"
    run = run_of(silenced, files={"ruff.toml": 'exclude = ["*"]', ".pylintrc": "[MAIN]\nignore-patterns=.*"})
    (finding,) = check([run])["run"]
    assert (finding.code, finding.span.where, finding.span.column) == (code, "train.py:3", 6)


def test_the_pylint_plugin(project):
    options = [
        "--load-plugins=fairjudge.linters.pylint_plugin",
        "--disable=all",
        "--enable=fairjudge",
        "--persistent=n",
    ]
    done = subprocess.run([sys.executable, "-m", "pylint", *options, "train.py"], capture_output=True, text=True)
    assert "W7712: own.py:2: Weights that depend on the group" in done.stdout


def test_a_broken_cell_hides_no_other_cell_from_ruff():
    cells = [{"cell_type": "code", "source": source} for source in ("def f(:", "print(missing)")]
    run = replace(run_of(""), files={"n.ipynb": json.dumps({"cells": cells})}, script="n.ipynb")
    assert [(found.code, found.span.cell) for found in check_with_ruff([run])["run"]] == [("F821", 2)]
