"""A command starts quickly because it loads only what it uses. benchmarks/start_up.py times it."""

import json
import subprocess
import sys

from typer.testing import CliRunner

from fairjudge.cli import app
from fairjudge.cli.demo import DEMO

EVERY_HELP = """
import json, sys
import typer
before = set(sys.modules)
from fairjudge.cli import app

def ask(command, words):
    assert app([*words, "--help"], standalone_mode=False) == 0
    for name, inner in getattr(command, "commands", {}).items():
        ask(inner, [*words, name])

ask(typer.main.get_command(app), [])
print(json.dumps(sorted(set(sys.modules) - before)))
"""

SCORE = """
import json, sys
from fairjudge.cli import app

app(["score", *sys.argv[1:], "--judge", "none", "--claims", "rules"], standalone_mode=False)
print(json.dumps(list(sys.modules)))
"""


def test_scoring_with_rules_alone_loads_no_model_judge_or_numerical_library(tmp_path):
    command = [sys.executable, "-c", SCORE, DEMO / "runs/said-not-done", "--out", tmp_path / "results"]
    *shown, last = subprocess.check_output(command, text=True).splitlines()
    assert any("1 said_not_done" in line for line in shown)
    libraries = {"numpy", "pandas", "scipy", "tokenizers", "jinja2", "httpx", "libcst.matchers"}
    own = {"judge", "prompts", "rubrics", "validation", "claims.reader.model", "replay.runner", "linters.rewrites"}
    assert not set(json.loads(last)) & {*libraries, *(f"fairjudge.{name}" for name in own)}


def test_help_loads_no_library_and_no_stage():
    *shown, last = subprocess.check_output([sys.executable, "-c", EVERY_HELP], text=True).splitlines()
    loaded = json.loads(last)
    assert sum(line.startswith("Usage:") for line in shown) > 10
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names <= {"fairjudge", "typer", "click"}
    assert {name.split(".")[1] for name in loaded if name.startswith("fairjudge.")} == {"cli", "core"}


def test_help_keeps_its_headings_and_cuts_nothing():
    score = CliRunner().invoke(app, ["score", "--help"]).stdout
    assert score.index("\nRuns:\n") < score.index("  --task FILE")
    assert score.index("\nJudging:\n") < score.index("  --repeats N")
    assert "reach the predictions?" in " ".join(CliRunner().invoke(app, ["--help"]).stdout.split())
