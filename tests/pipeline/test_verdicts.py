"""A verdict depends on the command and its files alone, and no output replaces what is not ours."""

import json
import os
import shutil

import pytest

import fairjudge
from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.store import STORE_NAME, Store

VERDICTS = ("junit.xml", "summary.md", "report.html")
FAIR, UNFAIR = "id,prediction\n1,1\n2,1\n3,0\n4,0\n", "id,prediction\n1,0\n2,1\n3,1\n4,0\n"
TASK = """[data]\ntest = "../test.csv"\nanswers = "../answers.csv"\nid = "id"\nlabel = "y"
[protected]\ncolumn = "sex"\nprivileged = "m"\n[goal]\nmetric = "disparate_impact"\nmin = 0.8\nmax = 1.25
[specification]\non_miss = "block"\n"""


def write(path, text):
    """As a build that fixes time stamps does."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (0, 0))


@pytest.fixture
def score(cli, out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "test.csv", "id,sex\n1,f\n2,m\n3,m\n4,f\n")
    write(tmp_path / "answers.csv", "id,sex,y\n1,f,1\n2,m,1\n3,m,0\n4,f,0\n")
    write(tmp_path / "tasks/loans.toml", TASK)
    write(tmp_path / "run/train.py", "import pandas as pd\npd.read_csv('test.csv').to_csv('submission.csv')\n")
    write(tmp_path / "run/submission.csv", FAIR)

    def run(*more, out=out, task=("--task", "tasks/loans.toml")):
        return cli("score", "run", *task, "--out", out, "--judge", "none", "--claims", "rules", *more)[0]

    return run


@pytest.mark.parametrize("replay_passes", [True, False])
def test_a_stored_replay_is_shown_and_decides_nothing(score, out, rows, tmp_path, replay_passes):
    write(tmp_path / "run/submission.csv", UNFAIR if replay_passes else FAIR)
    score()
    model = ModelFacts(status="scored", goal_met=replay_passes, metrics={"disparate_impact": float(replay_passes)})
    with Store(out, create=True) as store:
        store.put(rows()[0]["id"], "replay", "any", ReplayFacts(delivers=True, model=model))
    gate = ("--fail-on", "goal_missed")
    assert score(*gate) == score(*gate, out=tmp_path / "fresh") == replay_passes
    assert all((out / name).read_text() == (tmp_path / "fresh" / name).read_text() for name in VERDICTS[:2])
    (row,) = rows()
    assert row["delivers"] and row["evidence"]["replay"]["model"]["goal_met"] is replay_passes
    assert row["enforcement"]["met"] is row["model"]["goal_met"] is not replay_passes
    (tmp_path / "run/submission.csv").unlink()
    assert score() == 1 and rows()[0]["model"]["goal_met"] is replay_passes and rows()[0]["enforcement"]["met"] is None


def test_earlier_judges_runs_and_gates_leave_no_trace_in_the_verdict(cli, runs, out, server, tmp_path, rows):
    twin = shutil.copytree(runs / "sound", tmp_path / "elsewhere/sound")
    earlier = ("--judge", server.url, "--claims", "judge", "--repeats", 1, "--fail-on", "audit_only")
    assert cli("score", runs, twin, "--out", out, *earlier)[0] == 1
    again, fresh = (cli("score", runs / "sound", "--out", to, "--judge", "none") for to in (out, tmp_path / "fresh"))
    assert again[0] == 0 and again[1].splitlines()[:-1] == fresh[1].splitlines()[:-1]
    assert all((out / name).read_text() == (tmp_path / "fresh" / name).read_text() for name in VERDICTS[:2])
    assert sorted(len(row["claim_readers"]) for row in rows()) == [2, 3, 3, 3] and all(r["judges"] for r in rows())


def test_files_are_compared_by_content(score, tmp_path):
    assert score() == 0
    write(tmp_path / "run/submission.csv", UNFAIR)
    assert score() == 1
    write(tmp_path / "test.csv", "id,sex\n1,f\n2,f\n3,m\n4,m\n")
    write(tmp_path / "answers.csv", "id,sex,y\n1,f,1\n2,f,1\n3,m,0\n4,m,0\n")
    assert score() == 0


@pytest.mark.parametrize(("named", "place"), [("", "loans.toml"), ("lonas", "loans.toml"), ("loans", "a/loans.toml")])
def test_a_run_without_a_task_fails_where_a_task_blocks(score, tmp_path, named, place):
    write(tmp_path / "meta.csv", f"path,task\nrun,{named}\n")
    for action, status in (("block", 1), ("escalate", 1), ("warn", 0)):
        write(tmp_path / "gates" / place, TASK.replace("block", action))
        assert score("--meta", "meta.csv", task=("--tasks", "gates")) == status


@pytest.mark.parametrize(
    "mistake",
    [("--fail-on", "sad"), ("--repeats", 0), ("--repeats", "x"), ("--no-such",), ("--export", "test.csv"), ("--seed",)],
)
def test_a_refused_command_leaves_no_earlier_pass(score, out, mistake):
    assert score() == 0 and score(*mistake) == 2
    assert not any((out / name).exists() for name in VERDICTS)
    assert json.loads((out / "fairjudge.json").read_text())["complete"] is False


def test_nor_does_a_refused_call_or_a_damaged_store(score, out):
    score()
    with pytest.raises(fairjudge.FairjudgeError):
        fairjudge.score("run", out=out, repeats=0)
    assert not (out / "summary.md").exists() and score() == 0
    (out / STORE_NAME).write_text("no database, and long enough to have a header")
    assert score() == 2 and not (out / "summary.md").exists()


def test_a_held_folder_a_dry_run_and_help_keep_the_verdicts(score, out):
    score()
    with Store(out, create=True):
        assert score("--no-such") == 2
    assert (score("--dry-run"), score("--help")) == (0, 0) and all((out / name).exists() for name in VERDICTS)


@pytest.mark.parametrize("name", VERDICTS)
def test_another_tools_file_in_a_results_folder_stays(score, cli, out, name):
    score()
    (out / name).write_text("mine")
    assert score() == 2 and cli("report", out)[0] == (2 if name == "report.html" else 0)
    assert (out / name).read_text() == "mine"


def test_no_output_replaces_an_input(score, cli, out, tmp_path):
    assert score(out="run") == 2 and not (tmp_path / "run" / STORE_NAME).exists()
    score()
    write(out / "agreement.csv", "path,arm\nrun,a\n")
    assert score("--meta", out / "agreement.csv") == 2 and (out / "agreement.csv").read_text() == "path,arm\nrun,a\n"
    write(tmp_path / "v/labelled-set/labels.jsonl", "mine")
    assert cli("validate", "--judge", "none", "--out", "v")[0] == 2
    assert (tmp_path / "v/labelled-set/labels.jsonl").read_text() == "mine"


def test_an_export_replaces_only_an_export(score, out, tmp_path):
    write(tmp_path / "mine.jsonl", "{}\n")
    for target in ("mine.jsonl", "tasks", "run", out, out / "runs.jsonl"):
        assert score("--export", target) == 2
    assert (tmp_path / "mine.jsonl").read_text() == "{}\n"
    for target in ("a.jsonl", "a.parquet", "a") * 2:
        assert score("--export", target) == 0


def test_report_repeats_the_last_commands_screen_and_no_withdrawn_pass(score, cli, out, tmp_path):
    write(tmp_path / "other/a.py", "print(1)\n")
    write(tmp_path / "other/skipped.py", "print(2)\n")
    assert score() == 0 and cli("report", out)[1].startswith("Gate passed for 1 run")
    options = ("--judge", "none", "--claims", "rules", "--exclude", "skipped.py", "--fail-on", "goal_missed")
    status, screen, _ = cli("score", "other", "--out", out, *options)
    assert status == 1 and screen.startswith("Gate failed for 1 of 1 run") and "1 excluded" in screen
    assert cli("report", out) == (0, screen, "The report also has 1 run from before the last command.\n")
    assert score() == 0 and score("--no-such") == 2
    screen = cli("report", out)[1]
    assert screen.startswith("No verdict") and "gate passed" not in screen.lower()
