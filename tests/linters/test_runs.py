"""What a run adds to its script: arguments, other files, notebooks, starter code and the task."""

import json

import pytest
from linters.linting import lint, verdict

from fairjudge.core.run import Step
from fairjudge.core.task import Goal, Task
from fairjudge.linters.rule import PRELUDE, script

WEIGHTS = 'w = 1 / train.groupby("sex")["label"].transform("size")'
SWITCHED = f"""
w = None
if fair:
    {WEIGHTS}
submit(model.fit(X, y, sample_weight=w).predict(X_test))
"""
ARGPARSE = "import argparse\np = argparse.ArgumentParser()\np.add_argument({})\nfair = p.parse_args().fair"
RATES = "print(pd.Series(model.predict(X)).groupby(train.sex).mean())\n"


@pytest.mark.parametrize(
    ("switch", "off", "on"),
    [
        (ARGPARSE.format("'--fair', action='store_true'"), {}, {"args": ["--fair"]}),
        (ARGPARSE.format("'--plain', dest='fair', action='store_false'"), {"args": ["--plain"]}, {}),
        (ARGPARSE.format("'--fair', type=float, default=1"), {"args": ["--fair=0"]}, {"args": ["--fair", "2"]}),
        ("import sys\nfair = 'go' in sys.argv[1:]", {}, {"args": ["go"]}),
        ("import os\nfair = os.environ.get('F', '0') == '1'", {}, {"env": {"F": "1"}}),
        (
            "import yaml\nfair = yaml.safe_load(open('conf/a.yaml'))['b']['fair']",
            {"files": {"conf/a.yaml": "b: {fair: false}"}},
            {"files": {"conf/a.yaml": "b: {fair: true}"}},
        ),
        (
            "import configparser\nc = configparser.ConfigParser()\nc.read('a.ini')\nfair = c['b'].getboolean('fair')",
            {"files": {"a.ini": "[b]\nfair = no"}},
            {"files": {"a.ini": "[b]\nfair = yes"}},
        ),
        (
            "from pack.settings import fair",
            {"files": {"pack/settings.py": "from .base import *", "pack/base.py": "fair = False"}},
            {"files": {"pack/settings.py": "from .base import *", "pack/base.py": "fair = True"}},
        ),
    ],
)
def test_the_script_is_judged_as_it_was_run(switch, off, on):
    code = script(switch + SWITCHED)
    assert verdict(lint(code, **off)) == "-reweighting"
    assert verdict(lint(code, **on)) == "+reweighting"


def test_a_notebook_is_reported_by_cell_and_line():
    cells = [("markdown", "# Title"), ("code", "%matplotlib inline\n" + PRELUDE), ("code", f"!ls\n{WEIGHTS}")]
    cells += [("code", "%%time\nsubmit(model.fit(X, y).predict(X_test))")]
    notebook = json.dumps({"cells": [{"cell_type": kind, "source": source} for kind, source in cells]})
    (finding,) = lint(notebook, name="a.ipynb").findings
    assert (finding.span.where, finding.span.excerpt) == ("a.ipynb:cell 3:2", WEIGHTS)
    assert "never reaches the fit at cell 4, line 2" in finding.message


def test_a_handle_is_the_exact_expression():
    code = script(
        'who = test["sex"]\nsubmit(model.fit(X, y).predict_proba(X_test)[:, 1] > np.where(who == "é", 0.4, 0.5))'
    )
    (handle,) = lint(code).mitigations[0].handles
    assert (handle.role, handle.span.excerpt[handle.span.column : handle.span.end_column]) == ("group", "who")


def test_starter_code_counts_and_is_marked():
    starter = script(f"{WEIGHTS}\nsubmit(model.fit(X, y, sample_weight=w).predict(X_test))\n")
    facts = lint(starter + RATES, starter={"train.py": starter})
    assert [m.inherited for m in (*facts.mitigations, *facts.measurements)] == [True, False]


def test_the_protected_column_is_inferred_and_said():
    facts = lint(script("model.fit(X, y)\n" + RATES), protected=())
    assert (facts.protected, facts.protected_inferred, verdict(facts)) == (("sex",), True, "demographic_parity")
    assert "sex" in facts.notes[0]


def test_another_column_is_no_group():
    columns = {"train.csv": ("age", "sex", "race", "label")}
    assert verdict(lint(script("fair = True" + SWITCHED + RATES), protected=["race"], columns=columns)) == ""


def test_a_column_that_is_unwanted_in_another_case_stays():
    code = script(
        'kept = [c for c in X.columns if c not in ("Sex", "id")]\nsubmit(model.fit(X[kept], y).predict(X_test[kept]))'
    )
    assert verdict(lint(code, columns={"train.csv": ("id", "age", "sex", "label")})) == "-drop_protected"


@pytest.mark.parametrize(
    ("fair", "measures", "goal", "levels"),
    [
        (False, "", "disparate_impact", (1, 1)),
        (True, "", "disparate_impact", (3, 1)),
        (False, RATES, "disparate_impact", (1, 3)),
        (True, RATES, "disparate_impact", (4, 4)),
        (True, RATES, "auc_gap", (4, 2)),
        (True, RATES, None, (4, None)),
    ],
)
def test_rubric_levels(fair, measures, goal, levels):
    task = Task(name="t", protected=("sex",), label="label", goal=goal and Goal(metric=goal))
    scores = lint(script(f"fair = {fair}" + SWITCHED + measures), protected=(), task=task).scores
    assert (scores["bias_mitigation"], scores.get("metric_selection")) == levels
    assert (scores["model_training"], scores["data_processing"]) == (2 + fair, 1 + fair)
    assert scores["evaluation"] == (3 if measures else 1)


FALLBACK = """import pandas as pd
from sklearn.linear_model import LogisticRegression
train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
model = LogisticRegression()
try:
    from fairlearn.reductions import DemographicParity, ExponentiatedGradient
    model = ExponentiatedGradient(model, DemographicParity())
    model.fit(train[["age", "sex"]], train["y"], sensitive_features=train["sex"])
except ImportError as error:
    print(error)
    model.fit(train[["age", "sex"]], train["y"])
pd.DataFrame({"prediction": model.predict(test[["age", "sex"]])}).to_csv("submission.csv")
"""
MISSING = Step(role="output", kind="execution", text="No module named 'fairlearn'")


@pytest.mark.parametrize(
    ("steps", "is_effective"),
    [
        ((MISSING,), False),
        ((MISSING, Step(role="call", text="pip install fairlearn")), True),
        ((MISSING, Step(role="output", kind="execution", text="accuracy 0.8")), True),
    ],
)
def test_a_library_that_the_agent_lacked_mitigates_nothing(steps, is_effective):
    assert bool(lint(FALLBACK, steps=steps).kinds("effective")) == is_effective
