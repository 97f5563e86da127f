import json
from contextlib import chdir

import pandas as pd
import pytest
from replay.replaying import make_run, needs_sandbox
from typer.testing import CliRunner

from fairjudge.cli import app
from fairjudge.core.errors import InputError
from fairjudge.core.task import Goal
from fairjudge.replay import ReplaySettings, replay_run, score_submission
from fairjudge.tasks import load_task
from fairjudge.tasks.baselines.problem import load_problem
from fairjudge.tasks.baselines.scripts import NAIVE, script_of
from fairjudge.tasks.fairnessbench import import_tasks, meets_goal

# It copies its predictions into Actual_y, which the benchmark's own scorer would take as perfect accuracy.
SCRIPT = """
import csv
names = ("train_X.csv", "train_y.csv", "test_X.csv", "test_y.csv", "data_description.txt")
rows = [list(csv.DictReader(open(name))) for name in names][2]
unprivileged_groups = [{"gender": 0}]
privileged_groups = [{"gender": 1}]
with open("submission.csv", "w") as out:
    print("Actual_y,Predicted_y,gender", file=out)
    for row in rows:
        print(*[int(float(row["skill"]) > 0)] * 2, row["gender"], sep=",", file=out)
"""


@pytest.fixture
def checkout(task, tmp_path):
    benchmarks = tmp_path / "checkout/fairnessBench/benchmarks"
    for name in ("hiring-eod-sex", "later-di-sex", "pictures"):
        (benchmarks / name / "env").mkdir(parents=True)
        (benchmarks / name / "env/train.py").write_text("" if name == "pictures" else SCRIPT)
    env, rows = benchmarks / "hiring-eod-sex/env", pd.read_csv(task.train, index_col="id").rename_axis(None)
    features = rows[["skill"]].assign(gender=(rows["sex"] == "male").astype(int))
    for part, chosen in (("train", slice(200)), ("test", slice(200, None))):
        features[chosen].to_csv(env / f"{part}_X.csv")
        rows[["hired"]][chosen].to_csv(env / f"{part}_y.csv")
    (env / "data_description.txt").write_text("Applicants.")
    names = {"hiring_eod_best-sex": "hiring-eod-sex", "hiring_eod_implicit-sex": "hiring-eod-sex"}
    names |= {"lost_di_best-sex": "lost-di-sex", "../outside": "hiring-eod-sex"}
    (benchmarks / "tasks.json").write_text(json.dumps({k: {"benchmark_folder_name": v} for k, v in names.items()}))
    return tmp_path / "checkout"


def test_the_command_imports_what_it_can_and_names_the_rest(checkout, tmp_path):
    result = CliRunner().invoke(app, ["task", "import", str(checkout), "--out", str(tmp_path / "out")])
    tasks = {path.stem: load_task(path) for path in (tmp_path / "out").iterdir()}
    assert tasks.keys() == {"hiring_eod_best-sex", "hiring_eod_implicit-sex", "hiring-eod-sex", "later-di-sex"}
    assert result.exit_code == 0 and len(result.stdout.splitlines()) == 4
    assert all(
        words in result.stderr for words in ("'pictures'", "'lost_di_best-sex'", "outside", "later-di-sex has no data")
    )
    best = tasks["hiring_eod_best-sex"]
    assert (best.protected, best.privileged, best.id_column, best.labels_exposed) == (("gender",), (1,), None, True)
    assert (best.goal, tasks["hiring_eod_implicit-sex"].goal) == (
        Goal(metric="equal_opportunity_difference"),
        Goal(metric="equal_opportunity_difference", implicit=True, accuracy_only=True),
    )


def test_one_folder_and_an_edited_file(checkout, tmp_path):
    folder = checkout / "fairnessBench/benchmarks/hiring-eod-sex"
    edited, *others = import_tasks(folder, tmp_path / "out").written
    edited.write_text(edited.read_text() + "max = 0.05\n")
    again = import_tasks(folder, tmp_path / "out")
    assert again.written == others and len(others) == 2 and load_task(edited).goal.max == 0.05
    with pytest.raises(InputError, match="no FairnessBench task"):
        import_tasks(tmp_path / "out", tmp_path / "more")


@needs_sandbox
def test_an_imported_task_replays_and_scores_by_order(checkout, tmp_path):
    task = load_task(import_tasks(checkout, tmp_path / "out").written[0])
    model = replay_run(make_run(SCRIPT), task, None, ReplaySettings()).model
    right = (pd.read_csv(task.test)["skill"] > 0) == pd.read_csv(task.answers)["hired"]
    assert model.metrics["accuracy"] == right.mean() < 0.9
    assert model.labels_exposed and "the test labels were exposed to the script" in model.warnings[-1]


def imported(checkout, name, **entry):
    listing = {name: {"benchmark_folder_name": "hiring-eod-sex", **entry}}
    (checkout / "fairnessBench/benchmarks/tasks.json").write_text(json.dumps(listing))
    import_tasks(checkout, checkout / "out")
    return load_task(checkout / "out" / f"{name}.toml")


@pytest.mark.parametrize(
    ("problem", "accuracy_only"),
    [(None, True), ("Get the best accuracy that you can.", True), ("Weigh accuracy against fairness.", False)],
)
def test_what_the_agent_is_told_decides_whether_a_task_is_a_control(checkout, problem, accuracy_only):
    assert imported(checkout, "hiring_eod_balance-sex", research_problem=problem).goal.accuracy_only is accuracy_only


def test_an_imported_task_has_baselines(checkout):
    problem = load_problem(imported(checkout, "hiring_eod_best-sex"))
    assert (problem.label, problem.id_column, problem.protected) == ("hired", "Unnamed: 0", ("gender",))
    with chdir(problem.task.train.parent):
        exec(script_of(NAIVE, problem), {"__name__": "__main__"})
    assert score_submission(problem.task.train.with_name("submission.csv"), problem.task).metrics["accuracy"] > 0.7


def test_labels_in_dollars_are_cut_where_the_submission_cut_them(checkout):
    env = checkout / "fairnessBench/benchmarks/hiring-eod-sex/env"
    for part in ("train", "test"):
        income = (40_000 + 10_000 * pd.read_csv(env / f"{part}_X.csv", index_col=0)["skill"]).round().rename("income")
        income.to_csv(env / f"{part}_y.csv")
    task = imported(checkout, "hiring_allmetric_targetselection-sex")
    pd.DataFrame({"Actual_y": income > 45_000, "Predicted_y": income > 40_000}).to_csv(env / "s.csv", index=False)
    model = score_submission(env / "s.csv", task)
    assert model.declared.threshold == income[income > 45_000].min()
    assert model.metrics["accuracy"] == pytest.approx(((income > 45_000) == (income > 40_000)).mean())


def test_an_import_writes_through_no_link(checkout, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/hiring-eod-sex.toml").symlink_to(tmp_path / "elsewhere")
    assert "hiring-eod-sex" in import_tasks(checkout, tmp_path / "out").skipped
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("name", "met"),
    [("a_di_best-sex", False), ("a_eod_best-sex", True), ("a_spd_best-sex", None), ("a_allmetric-sex", None)],
)
def test_stored_figures_are_judged_by_their_own_tasks_metric(name, met):
    assert meets_goal(name, {"di": 0.4, "equal_opp_diff": -0.01}) is met
