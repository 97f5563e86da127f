import json
import subprocess
import sys
from pathlib import Path

import pytest
from readers.builders import make
from typer.testing import CliRunner

from fairjudge.cli import app
from fairjudge.readers.enclosing_project import EnclosingProject

WEIGHTS = """def weigh(rows, fair):
    weights = 1 / rows.groupby("sex")["label"].transform("size")
    return weights if fair else None
"""
FIT = """import json
import pandas as pd
from sklearn.svm import SVC
from credit.weights import weigh

rows, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
fair = json.load(open("conf/fit.json"))["fair"]
model = SVC().fit(rows[["age"]], rows["label"], sample_weight=weigh(rows, fair))
pd.DataFrame({"prediction": model.predict(test[["age"]])}).to_csv("submission.csv")
"""
MODULE, SCRIPT, OTHER = "src/credit/weights.py", "src/fit.py", "src/credit/names.py"


@pytest.fixture
def project(tmp_path, monkeypatch):
    files = {MODULE: WEIGHTS, SCRIPT: FIT, OTHER: "NAME = 1\n", "src/credit/__init__.py": "", "pyproject.toml": ""}
    monkeypatch.chdir(make(tmp_path, files | {"conf/fit.json": {"fair": False}}))


def lint(*paths):
    result = CliRunner().invoke(app, ["lint", *paths, "--protected", "sex", "--format", "json"])
    rows = json.loads(result.stdout)
    return result.exit_code, len(rows), [(found["file"], found["code"]) for row in rows for found in row["findings"]]


@pytest.mark.parametrize("paths", [[MODULE], [SCRIPT], [MODULE, SCRIPT], [MODULE, OTHER]])
def test_a_file_is_judged_within_its_project(project, paths):
    assert lint(*paths) == (1, 1, [(MODULE, "FJ102")])
    Path("conf/fit.json").write_text('{"fair": true}')
    assert lint(*paths) == (0, 1, [])


def test_a_module_gets_only_its_own_findings(project):
    assert lint(OTHER) == (0, 1, [])
    Path(OTHER).write_text("NAME = missing\n")
    assert lint(OTHER) == (1, 1, [(OTHER, "F821")])


def test_an_empty_file_is_fine(project):
    assert lint("src/credit/__init__.py") == (0, 0, [])


def test_the_pylint_plugin_judges_a_module_within_its_project(project):
    options = [
        "--load-plugins=fairjudge.linters.pylint_plugin",
        "--disable=all",
        "--enable=fairjudge",
        "--persistent=n",
    ]
    done = subprocess.run([sys.executable, "-m", "pylint", *options, MODULE, OTHER], capture_output=True, text=True)
    assert f"{MODULE}:" in done.stdout and "W7712" in done.stdout and OTHER not in done.stdout


@pytest.mark.parametrize(
    ("others", "named", "files"),
    [
        ("b.py", "a.py", "a.py"),
        ("README.md .git/HEAD runs/b/fit.py", "runs/a/fit.py", "fit.py"),
        ("pkg/__init__.py pkg/b.py c.py", "pkg/a.py", "pkg/__init__.py pkg/a.py pkg/b.py"),
        ("one/setup.cfg one/b.py two/setup.cfg two/c.py", "one/src/a.py", "b.py src/a.py"),
    ],
)
def test_what_belongs_with_a_script(tmp_path, others, named, files):
    make(tmp_path, dict.fromkeys([*others.split(), named], "import sklearn\nmodel.fit(x, y)\n"))
    (focus,) = EnclosingProject().read([tmp_path / named])
    assert sorted(focus.run.files) == files.split() and not focus.run.is_project
