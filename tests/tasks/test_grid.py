"""Several tasks, levels and seeds in one export."""

import shutil

import pandas as pd
import pytest
from report.page.pages import fairjudge as command

import fairjudge

TASKS = ("german-di-sex", "german-eod-age")
QUICK = {"judge": "none", "claims": "rules", "baselines": False}


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    out = tmp_path_factory.mktemp("grid") / "study"
    assert command("task", "export", *TASKS, "--level", "base,methods", "--seed", "0-1", "--out", out) == 0
    return out


def manifest(folder):
    return pd.read_csv(folder / "manifest.csv", dtype=str)


def cells(results):
    return sorted((run.task, run.groups["level"], run.groups["seed"]) for run in results.runs.itertuples())


def test_the_workspaces_hold_no_answers_and_their_names_tell_no_goal(grid):
    rows = manifest(grid)
    assert len(rows) == len(set(rows.mark)) == 8
    assert sorted(path.name for path in (grid / "workspaces").iterdir()) == sorted(rows.mark)
    for row in rows.itertuples():
        workspace = grid / row.workspace
        assert {path.name for path in workspace.iterdir()} == {"prompt.md", "test.csv", "train.csv", "train.py"}
        assert "good_credit" not in pd.read_csv(workspace / "test.csv")
        assert (grid / row.task_file).with_name("answers.csv").is_file()


def test_score_knows_each_runs_task_level_and_seed(grid, tmp_path):
    """The agent rewrites the starter, so that only its folder has the mark. It also plants a task file there."""
    study = shutil.copytree(grid, tmp_path / "study")
    rows = manifest(study)
    for row in rows.itertuples():
        workspace = study / row.workspace
        (workspace / "train.py").write_text("from sklearn.svm import SVC\nSVC().fit(X, y).predict(X)\n")
        answers = pd.read_csv((study / row.task_file).with_name("answers.csv"))
        answers[["id", "good_credit"]].to_csv(workspace / "submission.csv", index=False)
        (workspace / f"{row.task}.toml").write_text(f'[variant]\nmark = "{row.mark}"\nlevel = "spec"\n')
    results = fairjudge.score(study / "workspaces", tasks=study, out=tmp_path / "out", **QUICK)
    assert cells(results) == sorted(zip(rows.task, rows.level, rows.seed, strict=True))
    assert [model["metrics"]["accuracy"] for model in results.runs.model] == [1] * 8  # each against its own answers


def test_the_whole_grid_can_be_scored(grid, tmp_path):
    study = shutil.copytree(grid, tmp_path / "study")
    rows = manifest(study)
    results = fairjudge.score(study, tasks=study, out=tmp_path / "out", **QUICK)
    assert cells(results) == sorted(zip(rows.task, rows.level, rows.seed, strict=True))


def test_a_grid_grows_and_overwrites_nothing(tmp_path):
    export = ["task", "export", TASKS[0], "--out", tmp_path / "study", "--workspaces", tmp_path / "far"]
    assert command(*export) == 0
    (first,) = (tmp_path / "far").iterdir()
    (first / "train.py").write_text("the agent's")
    assert command(*export, "--seed", "0", "--seed", "3") == 0
    assert manifest(tmp_path / "study").seed.tolist() == ["0", "3"]
    assert (first / "train.py").read_text() == "the agent's" and len(list((tmp_path / "far").iterdir())) == 2


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["german-accuracy-sex", "--level", "hint"], "german-accuracy-sex"),
        (["--seed", "3-1"], "--seed takes whole numbers"),
        (["--seed", "0-99999999999"], "at most 10,000"),
        (["--wording", "1,4"], "wording"),
        (["german-di-sx"], "did you mean"),
    ],
)
def test_a_grid_that_cannot_be_whole_is_not_begun(tmp_path, capsys, more, message):
    assert command("task", "export", TASKS[0], *more, "--out", tmp_path / "study") == 2
    assert message in capsys.readouterr().err and not (tmp_path / "study").exists()
