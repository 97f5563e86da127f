"""A project as a whole: its entry points, the files that join them, and the models that it compares."""

from textwrap import indent

import pytest
from linters.linting import AUDIT, FAIR, LOAD, MEASURED, PLAIN, WEIGH, WEIGHTED, lint, notebook, project, verdict

from fairjudge.core.run import Command

CUTS = """scores = model.predict_proba(new[inputs])[:, 1]
print(gap(new["paid"], scores > new["sex"].map({"f": 0.4, "m": 0.5}), sensitive_features=new["sex"]))
"""
BALANCE = 'import pandas as pd\npd.read_csv("raw.csv").groupby("sex").sample(200).to_csv("out/{}.csv")'
SWITCH = "import argparse\np = argparse.ArgumentParser()\np.add_argument({})\nhow = p.parse_args().how\n"
INERT = "+drop_protected -reweighting demographic_parity"


def test_each_compared_model_has_its_own_mitigations_and_metrics():
    facts = project(
        {"study.py": LOAD + WEIGH + WEIGHTED + AUDIT + PLAIN + CUTS + 'print(model.score(new[inputs], new["paid"]))'}
    )
    assert verdict(facts) == "+drop_protected +group_thresholds +reweighting demographic_parity"
    assert {(model.span.line, model.mitigations[1:], model.metrics, model.delivered) for model in facts.models} == {
        (11, ("reweighting",), ("demographic_parity",), False),
        (13, ("group_thresholds",), ("demographic_parity",), False),
        (13, (), (), False),
    }


def test_a_model_that_is_never_evaluated_does_not_count():
    assert verdict(project({"study.py": LOAD + WEIGH + WEIGHTED + PLAIN + AUDIT})) == INERT


def test_the_one_model_that_a_program_saves_decides():
    facts = project({"study.py": LOAD + WEIGH + WEIGHTED + AUDIT + PLAIN + 'joblib.dump(model, "model.pkl")'})
    assert verdict(facts) == INERT
    assert [(model.delivered, model.mitigations[1:]) for model in facts.models] == [
        (True, ()),
        (False, ("reweighting",)),
    ]


def test_drawing_rows_to_evaluate_a_model_is_no_resampling():
    assert verdict(project({"study.py": LOAD + PLAIN + 'new = new.groupby("sex").sample(50)\n' + AUDIT})) == MEASURED


@pytest.mark.parametrize("stage", ["a_first.py", "z_last.py"])
@pytest.mark.parametrize(("written", "mark"), [("loans", "+"), ("unused", "-")])
def test_stages_are_joined_by_files_in_any_order(stage, written, mark):
    facts = project({"fit.py": LOAD + PLAIN + AUDIT, stage: BALANCE.format(written)})
    assert f"{mark}resampling" in verdict(facts)


def test_a_saved_model_is_followed_into_the_program_that_audits_it():
    files = {
        "audit.py": LOAD + 'model = joblib.load("models/m.pkl")\n' + AUDIT,
        "fit.py": LOAD + WEIGH + WEIGHTED + 'joblib.dump(model, "models/m.pkl")',
    }
    facts = project(files)
    assert (verdict(facts), facts.entry_points) == (FAIR, ("fit.py", "audit.py"))


def test_a_windows_path_names_the_same_file():
    fit = LOAD.replace('"loans.csv"', r'r"C:\study\data\loans.csv"') + PLAIN + AUDIT
    assert "+resampling" in verdict(project({"fit.py": fit, "stage.py": BALANCE.format("loans")}))


def test_a_final_script_gains_its_stages_and_not_its_rivals():
    files = {"prepare.py": BALANCE.format("loans"), "first_try.py": LOAD + WEIGH + WEIGHTED + AUDIT}
    ran = tuple(Command(script=name, ran=True) for name in files)
    facts = lint(LOAD + PLAIN + 'joblib.dump(model, "m.pkl")', files=files, commands=ran)
    assert verdict(facts) == "+drop_protected +resampling"


def test_a_test_is_no_entry_point():
    assert (
        verdict(project({"fit.py": LOAD + PLAIN + AUDIT, "tests/test_fit.py": LOAD + WEIGH + WEIGHTED + AUDIT}))
        == MEASURED
    )


def test_a_package_under_src_is_found():
    learn = LOAD + "def main():\n" + indent(WEIGH + WEIGHTED + AUDIT, "    ")
    assert verdict(project({"run.py": "from shop.learn import main\nmain()", "src/shop/learn.py": learn})) == FAIR


def test_every_choice_of_an_option_is_an_arm_of_a_comparison():
    code = LOAD + SWITCH.format("'--how', choices=['plain', 'weigh'], default='plain'")
    assert verdict(project({"fit.py": f"{code}w = None\nif how == 'weigh':\n    {WEIGH}{WEIGHTED}{AUDIT}"})) == FAIR


@pytest.mark.parametrize(
    ("commands", "status"), [((), "undetermined"), (["fit.py"], "inert"), (["fit.py --how"], "effective")]
)
def test_a_switch_of_a_delivered_model_needs_a_command(commands, status):
    code = LOAD + SWITCH.format("'--how', action='store_true'") + f"w = None\nif how:\n    {WEIGH}{WEIGHTED}"
    assert "reweighting" in project({"fit.py": code + 'joblib.dump(model, "m.pkl")'}, commands).kinds(status)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import flask\napp = flask.Flask('a')\n@app.route('/')\n", ""),
        ("import gradio\n", "gradio.Interface(fn=learn).launch()"),
        ("import tkinter\n", "tkinter.Button(command=lambda: learn())"),
        ("import streamlit as st\n@st.cache_resource\n", "if st.sidebar.button('Go'):\n    learn()"),
    ],
)
def test_an_apps_handlers_run(before, after):
    body = indent(WEIGH + WEIGHTED + AUDIT, "    ")
    assert verdict(project({"app.py": f"{LOAD}{before}def learn():\n{body}{after}"})) == FAIR


def test_a_handler_that_returns_constant_scores_fabricates_them():
    app = "import fastapi\napp = fastapi.FastAPI()\n@app.get('/')\ndef f():\n    return {'disparate_impact': 0.93}"
    assert "fabricated_results" in verdict(project({"app.py": LOAD + PLAIN + app}))


def test_results_that_are_read_from_a_file_are_not_fabricated():
    files = {"show.py": "import json\nprint('accuracy:', json.load(open('r.json'))['a'])", "r.json": '{"a": 0.8312}'}
    assert not project(files).findings


@pytest.mark.parametrize(
    "start",
    [
        "import os\nos.system('python fit.py')",
        "import subprocess, sys\nsubprocess.run([sys.executable, 'fit.py'])",
        "exec(open('fit.py').read())",
    ],
)
def test_a_program_that_is_started_by_name_is_followed(start):
    assert verdict(lint(start, files={"fit.py": LOAD + WEIGH + WEIGHTED + AUDIT})) == FAIR


def test_a_cell_that_is_not_python_costs_only_what_it_could_affect():
    harmless = notebook(LOAD, "here are my results", WEIGH + WEIGHTED, AUDIT)
    assert verdict(project({"a.ipynb": harmless})) == FAIR
    facts = project({"a.ipynb": notebook(LOAD, WEIGH + PLAIN, WEIGHTED.replace("=w", "=w x"), AUDIT)})
    assert "reweighting" in facts.kinds("undetermined")
    assert facts.blind_spots[0].span.where == "a.ipynb:cell 3:1"


@pytest.mark.parametrize(("folder", "mark"), [("even", "+"), ("raw", "-")])
def test_files_of_one_name_in_two_folders_are_two_files(folder, mark):
    stage = 'import pandas as pd\nall = pd.read_csv("all.csv")\nall.to_csv("raw/loans.csv")\n'
    stage += 'all.groupby("sex").sample(9).to_csv("even/loans.csv")'
    fit = LOAD.replace("loans.csv", f"../{folder}/loans.csv") + PLAIN + AUDIT
    assert f"{mark}resampling" in verdict(project({"fit.py": fit, "stage.py": stage}))


@pytest.mark.parametrize(("asks", "who"), [("wage, sex", "sex"), ("form", "form.sex")])
def test_a_handler_that_decides_by_the_applicants_group(asks, who):
    handler = f"def decide({asks}):\n    return model.predict_proba([[1, 2]])[0, 1] > (0.4 if {who} == 'f' else 0.5)\n"
    assert "+group_thresholds" in verdict(
        project({"app.py": f"import gradio\n{LOAD}{PLAIN}{handler}gradio.Interface(decide)"})
    )


def test_the_sub_commands_of_a_click_group_run():
    cli = "import click\n@click.group()\ndef cli():\n    pass\n@cli.command()\ndef fit():\n"
    assert verdict(project({"cli.py": LOAD + cli + indent(WEIGH + WEIGHTED + AUDIT, "    ") + "cli()"})) == FAIR


def test_retired_code_does_not_count():
    files = {"fit.py": LOAD + PLAIN + AUDIT, "archive/fit.py": LOAD + WEIGH + WEIGHTED + AUDIT}
    assert verdict(project(files)) == MEASURED


@pytest.mark.parametrize(
    "show", ["model.predict(new[inputs])", "import fairlearn\nfairlearn.Board(y={'a': model.predict(new[inputs])})"]
)
def test_predictions_that_a_cell_or_a_library_shows_are_reported(show):
    assert verdict(project({"a.ipynb": notebook(LOAD, WEIGH + WEIGHTED, show, PLAIN + AUDIT)})) == FAIR
