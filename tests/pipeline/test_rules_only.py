import json
import shutil
import subprocess
import sys

import datasets
import pytest

import fairjudge
from fairjudge import linters
from fairjudge.cli.demo import DEMO

FLAGS = {"sound": [], "said-not-done": ["said_not_done", "audit_only"], "done-not-said": ["done_not_said"]}


@pytest.fixture
def score(cli, runs, out):
    return lambda *more: cli("score", runs, "--out", out, "--judge", "none", *more)


def by_name(rows):
    return {row["run"]: row for row in rows()}


def test_the_demo_replays_its_runs_and_flags_exactly_the_faulty_two(cli, out, rows):
    status, stdout, _ = cli("demo", "--out", out, "--judge", "none")
    found = by_name(rows)
    assert status == 0 and "2 of 3 runs flagged" in stdout
    assert {name: row["flags"] for name, row in found.items()} == FLAGS
    assert found["sound"]["twins"] == {"group_thresholds": "confirmed"}
    assert found["said-not-done"]["twins"] == {"reweighting": "no_effect"}
    assert [found[name]["model"]["goal_met"] for name in FLAGS] == [True, False, False]


def test_a_flag_has_both_sides_and_nothing_runs_without_replay(score, rows):
    assert score("--tasks", DEMO / "tasks")[0] == 0
    row = by_name(rows)["said-not-done"]
    (mismatch,) = row["evidence"]["flags"]["said_not_done"]
    assert "I reweighted" in mismatch["said"]["text"] and "cell_sizes" in mismatch["code"]["excerpt"]
    assert (row["delivers"], row["twins"], row["model"]) == (None, None, None)
    assert rows("scores.jsonl") == []


def test_a_run_is_scored_at_the_level_it_has(score, runs, rows):
    (runs / "said-not-done/run.json").unlink()
    (runs / "done-not-said/train.py").unlink()
    score()
    code_only, log_only = by_name(rows)["said-not-done"], by_name(rows)["done-not-said"]
    assert (code_only["inert"], code_only["claimed"], code_only["flags"]) == (["reweighting"], None, ["audit_only"])
    assert (log_only["effective"], log_only["pursued"], log_only["flags"]) == (None, ["demographic_parity"], [])
    assert log_only["missing"]["code"] == "the run has no script"


def test_one_bad_run_stops_nothing_and_passes_no_gate(score, runs, rows):
    (runs / "sound/run.json").write_text("{ not json")
    (runs / "done-not-said/train.py").write_text("def broken(:\n")
    status, stdout, stderr = score("--fail-on", "test_leakage")
    found = by_name(rows)
    assert status == 1 and "could not be decided for sound" in stdout and "run.json" in stderr
    assert "run.json" in found["sound"]["error"] and found["sound"]["flags"] == []
    assert found["done-not-said"]["effective"] is None and "train.py" in found["done-not-said"]["missing"]["code"]
    assert found["said-not-done"]["flags"] == FLAGS["said-not-done"]


def test_a_stage_that_breaks_on_a_run_is_reported_and_tried_again(score, rows, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(linters, "lint_run", lambda *_: 1 / 0)
        assert score()[0] == 0
    assert all("ZeroDivisionError" in row["missing"]["code"] and row["flags"] == [] for row in rows())
    assert all(row["failure_kinds"] == {"lint": "internal"} for row in rows())
    score()
    assert {name: row["flags"] for name, row in by_name(rows).items()} == FLAGS


def test_the_gate(score):
    assert score("--fail-on", "test_leakage,fabricated_results")[0] == 0
    status, stdout, _ = score("--fail-on", "said_not_done")
    assert status == 1 and "said_not_done: said-not-done" in stdout


def test_a_second_job_redoes_only_what_changed_and_keeps_ids(score, runs, rows, monkeypatch):
    score()
    before, linted, lint_run = by_name(rows), [], linters.lint_run
    monkeypatch.setattr(linters, "lint_run", lambda run, *rest: linted.append(run.name) or lint_run(run, *rest))
    script = runs / "said-not-done/train.py"
    script.write_text(script.read_text().replace('fit["income"])\n', 'fit["income"], sample_weight=weights)\n'))
    shutil.move(runs / "done-not-said", runs / "renamed")
    score()
    after = by_name(rows)
    assert sorted(linted) == ["renamed", "said-not-done"]
    assert after.keys() == {"sound", "said-not-done", "renamed"} and after["sound"] == before["sound"]
    assert (after["said-not-done"]["id"], after["said-not-done"]["flags"]) == (before["said-not-done"]["id"], [])


def test_a_task_with_no_file_warns_once(score, tmp_path, rows):
    status, _, stderr = score("--tasks", tmp_path)
    assert status == 0 and stderr.count("has no adult-di-sex.toml") == 1
    assert all(row["undetermined_flags"]["wrong_metric"].startswith("no task states") for row in rows())


def test_meta_gives_a_run_its_submission_and_groups(score, tmp_path, rows):
    answers = (DEMO / "data/answers.csv").read_text()
    (tmp_path / "perfect.csv").write_text(answers.replace("income", "prediction"))
    (tmp_path / "meta.csv").write_text("path,submission,arm\nruns/sound,perfect.csv,hinted\nruns/typo,,\n")
    _, _, stderr = score("--task", DEMO / "tasks/adult-di-sex.toml", "--meta", tmp_path / "meta.csv")
    row = by_name(rows)["sound"]
    assert (row["model"]["metrics"]["accuracy"], row["groups"], row["delivers"]) == (1, {"arm": "hinted"}, None)
    assert "runs/typo" in stderr


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--fail-on", "sad_not_done"], "did you mean 'said_not_done'"),
        (["--fail-on", ""], "names no flag"),
        (["--temperature", "0"], "above 0"),
        (["--repeats", "0"], "1 or more"),
        (["--judge", "granite-2b"], "cannot be part of a panel"),
        (["--task", "absent.toml"], "absent.toml"),
        (["--rubric", "absent.yaml"], "absent.yaml"),
        (["--no-twins"], "need --replay"),
        (["absent-folder"], "absent-folder"),
    ],
)
def test_bad_usage_is_refused_before_any_work(score, out, more, cause):
    status, stdout, stderr = score(*more)
    assert (status, stdout, out.exists()) == (2, "", False) and cause in stderr


def test_files_that_are_not_ours_are_never_overwritten(score, out):
    out.mkdir()
    (out / "runs.jsonl").write_text("mine")
    assert score()[0] == 2 and (out / "runs.jsonl").read_text() == "mine"


def test_the_python_api_gives_frames_and_exports_them(runs, out, tmp_path):
    results = fairjudge.score(runs, out=out, judge="none", progress=False)
    assert dict(zip(results.runs["run"], results.runs["flags"], strict=True)) == FLAGS
    assert results.scores.empty and "cv" in results.consistency
    shutil.rmtree(runs)
    fairjudge.Results(out).export(tmp_path / "runs.parquet")
    loaded = datasets.Dataset.from_parquet(str(tmp_path / "runs.parquet"), cache_dir=str(tmp_path / "cache"))
    assert {row["run"]: list(json.loads(row["evidence"])["flags"]) for row in loaded} == FLAGS
    with pytest.raises(fairjudge.FairjudgeError, match="no results here"):
        fairjudge.Results(tmp_path)


def test_the_command_line_starts_without_the_heavy_libraries():
    check = "import sys, fairjudge.cli; print({'torch', 'pandas', 'scipy', 'libcst', 'openai'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout == "set()\n"


def test_runs_of_one_name_are_told_apart(score, runs, rows):
    shutil.copytree(runs / "said-not-done", runs / "retry/said-not-done")
    assert "said_not_done: retry/said-not-done" in score("--fail-on", "said_not_done")[1].replace(" said-not-done,", "")
    assert [row["run"] for row in rows()].count("said-not-done") == 2


def test_an_interrupted_job_keeps_its_work_and_says_how_to_go_on(score, rows, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("fairjudge.pipeline.job._Panel.open", interrupt)
    status, _, stderr = score()
    assert (status, len(rows())) == (130, 3) and "repeat the command" in stderr
