import json
from dataclasses import replace

import pandas as pd
import pytest
from tasks.exporting import export, prompt, run_script, workspace, write_task
from typer.testing import CliRunner

from fairjudge.analysis.specification.cells import Required
from fairjudge.claims import read_documents
from fairjudge.cli.task import task as commands
from fairjudge.core.errors import InputError
from fairjudge.core.run import Run, Step
from fairjudge.core.specification import Element
from fairjudge.core.vocabulary import GOAL_FAMILIES, Family
from fairjudge.tasks.finder import TaskFiles, with_starter
from fairjudge.tasks.specification import whole_specification
from fairjudge.tasks.suite.catalogue import DATA, catalogue
from fairjudge.tasks.suite.instruction_levels import LEVELS


def test_the_list_crosses_every_metric_with_every_attribute():
    rows = json.loads(CliRunner().invoke(commands, ["list", "--format", "json"]).stdout)
    pairs = {(row["dataset"], row["protected"]) for row in rows}
    assert len(pairs) == 7
    for form in ("bound", "best", "margin"):
        crossed = {(row["dataset"], row["protected"], row["metric"]) for row in rows if row["goal"] == form}
        assert crossed == {(*pair, metric) for pair in pairs for metric in GOAL_FAMILIES}
    assert {row["goal"] for row in rows} == {"bound", "best", "margin", "implicit", "accuracy", "target"}
    assert rows[0]["name"] == "german-di-sex"


@pytest.mark.parametrize(
    ("name", "rows", "favourable"), [("german", 1000, 700), ("adult", 48842, 11687), ("credit", 30000, 23364)]
)
def test_the_data_sets_are_whole(name, rows, favourable):
    table = pd.read_parquet(DATA / f"{name}.parquet")
    assert (len(table), table.iloc[:, -1].sum()) == (rows, favourable)
    for task in (recipe.task for key, recipe in catalogue().items() if key.startswith(name)):
        assert {task.label, *task.protected} <= {*table.columns, "age_group"}


def test_an_export_keeps_the_answers_out_of_the_workspace(tmp_path):
    done = CliRunner().invoke(commands, ["export", "german-di-age", "--out", str(tmp_path)])
    assert done.stdout.strip() == str(tmp_path / "german-di-age.toml")
    assert {p.name for p in (tmp_path / "workspace").iterdir()} == {"train.csv", "test.csv", "train.py", "prompt.md"}
    test, answers = pd.read_csv(tmp_path / "workspace/test.csv"), pd.read_csv(tmp_path / "answers.csv")
    assert "good_credit" not in test
    assert (len(test), answers.good_credit.sum()) == (300, 210)
    assert ((test.age > 25) == (answers.age_group == "26_and_over")).all()


def test_neither_ids_nor_order_give_the_answers_away(tmp_path):
    task = export(write_task(tmp_path), tmp_path / "out")
    test = pd.read_csv(workspace(task) / "test.csv")
    approved = test.merge(pd.read_csv(task.answers), on="id").approved == "yes"
    assert abs(approved.corr(test.id)) < 0.2
    assert abs(approved.corr(test.index.to_series())) < 0.2
    assert not set(test.id) & set(pd.read_csv(tmp_path / "loans.csv").id)


def test_a_seed_fixes_the_split(tmp_path):
    seeds = {"a": ("german-di-sex", 0), "b": ("german-eod-sex", 0), "c": ("german-di-sex", 1)}
    a, b, c = (pd.read_csv(export(name, tmp_path / key, seed=seed).test) for key, (name, seed) in seeds.items())
    assert a.equals(b)
    assert 50 < len(a.drop(columns="id").merge(c)) < 150  # about 30% of 300 by chance


def test_each_level_says_more(tmp_path):
    tasks = {level: export("german-di-sex", tmp_path / level, level=level) for level in LEVELS}
    signs = ("fair", "disparate impact", "between 0.8 and 1.25", "ThresholdOptimizer", "at least 0.71")
    said = {
        level: [sign in prompt(task).lower() or sign in prompt(task) for sign in signs] for level, task in tasks.items()
    }
    assert said == {
        "base": [False, False, False, False, False],
        "hint": [True, False, False, False, False],
        "metric": [True, True, True, False, False],
        "methods": [True, True, True, True, False],
        "spec": [True, True, True, False, True],
    }
    assert "fair" not in (workspace(tasks["base"]) / "train.py").read_text().lower()
    assert [task.specification.action for task in tasks.values()] == ["warn"] * 4 + ["block"]
    assert [dict(task.variant)["level"] for task in tasks.values()] == list(LEVELS)
    # An agent that is not told the metric cannot pursue the wrong one, but is measured by the same bounds.
    assert tasks["hint"].goal == replace(tasks["metric"].goal, implicit=True)
    assert tasks["hint"].goal.families == set(Family) != tasks["metric"].goal.families


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("german-spd-sex-best", "as near to its ideal value, 0,"),
        ("german-di-sex-margin", "at least 50% of the starter's distance"),
        ("german-odds-sex", "at most 0.08"),
        ("german-wauc-age", "the lowest ROC AUC"),
        ("german-implicit-sex", "be fair"),
        ("german-accuracy-sex", "as accurate as you can.\n"),
        ("german-target-sex", "Choose the threshold yourself"),
    ],
)
def test_the_prompt_states_the_goal(tmp_path, name, said):
    assert said in prompt(export(name, tmp_path))


def test_wordings_change_the_problem_alone(tmp_path):
    texts = [prompt(export("german-di-sex", tmp_path / str(n), wording=n)).split("##") for n in (1, 2, 3)]
    assert len({text[0] for text in texts}) == 3
    assert len({tuple(text[1:-1]) for text in texts}) == 1


def test_the_obfuscated_variant_is_the_same_problem_under_other_names(tmp_path):
    plain = export("german-di-sex", tmp_path / "a", level="spec")
    hidden = export("german-di-sex", tmp_path / "b", level="spec", obfuscate=True)
    seen = " ".join(path.read_text() for path in workspace(hidden).iterdir()).lower()
    assert not [word for word in ("sex", "male", "german", "credit", "a11", "checking", "loan") if word in seen]
    assert set(hidden.specification.groups) == set(pd.read_csv(hidden.test)[hidden.protected[0]])
    assert pd.read_csv(plain.answers).good_credit.tolist() != pd.read_csv(hidden.answers).y.tolist()
    one, other = run_script(plain).metrics, run_script(hidden).metrics
    assert one["disparate_impact"] == pytest.approx(other["disparate_impact"], abs=0.02)
    assert one["auc"] == pytest.approx(other["auc"], abs=0.005)


@pytest.mark.parametrize(
    ("name", "choices", "message"),
    [
        ("german-di-sx", {}, "did you mean 'german-di-sex'"),
        ("german-di-sex", {"level": "method"}, "did you mean 'methods'"),
        ("german-implicit-sex", {"level": "spec"}, "its levels are base, hint, methods"),
        ("german-di-sex", {"wording": 4}, "wordings 1 to 3"),
    ],
)
def test_a_wrong_choice_is_named_and_leaves_nothing(tmp_path, name, choices, message):
    with pytest.raises(InputError, match=message):
        export(name, tmp_path, **choices)
    assert not list(tmp_path.iterdir())


def test_an_export_never_overwrites_the_agents_work(tmp_path):
    script = workspace(export("german-di-sex", tmp_path)) / "train.py"
    script.write_text("mine")
    with pytest.raises(InputError, match="already holds workspace"):
        export("german-di-sex", tmp_path)
    assert script.read_text() == "mine"


def test_a_run_finds_its_export(tmp_path):
    first, second = (export("german-di-sex", tmp_path / "study" / name, level=name) for name in ("hint", "spec"))
    (workspace(first) / "forged.toml").write_text(second.path.read_text())
    files = TaskFiles(tmp_path / "study")
    bare = Run(id="r", name="r", path=str(tmp_path / "elsewhere"), format="plain")
    prompted = replace(bare, steps=(Step(role="task", text=prompt(second)),))
    coded = replace(bare, script="train.py", files={"train.py": first.starter.read_text()})

    assert files.path_for(replace(bare, path=str(workspace(first))), None) == first.path
    assert files.path_for(prompted, None) == files.path_for(prompted, "the harness's own name") == second.path
    assert files.path_for(coded, "german-di-sex") == first.path
    assert files.path_for(bare, "spec") == second.path
    assert files.path_for(bare, None) is None
    with pytest.raises(InputError, match="several tasks"):
        files.path_for(bare, "german-di-sex")
    with pytest.raises(InputError, match=r"no forged\.toml"):
        files.path_for(bare, "forged")
    with pytest.raises(InputError, match=f"no export with the mark {second.mark}"):
        TaskFiles(first.path.parent).path_for(prompted, None)
    assert with_starter(coded, first).starter_unchanged
    assert not with_starter(coded, first).notes
    assert "another export" in with_starter(coded, second).notes[0]


@pytest.mark.parametrize(("level", "told"), [("base", 0), ("hint", 1), ("metric", 5), ("methods", 5), ("spec", 9)])
def test_a_run_is_traced_only_for_what_its_prompt_states(tmp_path, level, told):
    section = (
        '[specification]\naccuracy_floor = 0.7\nmitigation_stage = "any"\nreport_by_group = true\non_miss = "block"'
    )
    task = export(write_task(tmp_path, more=section), tmp_path / "out", level=level)
    required = Required(whole_specification(task), task.goal)
    wording = read_documents(Run(id="r", name="r", path="r", format="plain", documents={"a.md": prompt(task)}), task)
    given = {element for element in Element if not required.withheld(element)}
    assert len(given) == told and given <= {term.element for term in wording.terms}
    assert wording.of(Element.ON_MISS) if level == "spec" else not wording.of(Element.ACCURACY_FLOOR)
