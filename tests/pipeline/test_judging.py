"""Whole jobs with the embedded engine on tiny random models, which tests the plumbing only."""

import csv
import json
import statistics

import pytest
from tiny_models import tiny_model

from fairjudge.core.claim_facts import ClaimFacts
from fairjudge.judge.embedded.engine import Engine
from fairjudge.pipeline import judging
from fairjudge.store import Store


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return [tiny_model(folder / name, seed=seed) for seed, name in enumerate(["granite-tiny", "other"])]


@pytest.fixture
def score(cli, runs, out, models):
    return lambda *more, judge=models[0]: cli("score", runs, "--out", out, "--judge", judge, "--claims", "rules", *more)


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_every_item_and_repeat_is_sampled_and_the_statistics_follow_from_them(score, out, rows):
    status, stdout, stderr = score("--repeats", 4)
    samples = rows("scores.jsonl")
    assert status == 0 and stderr.index("The linter has") < stderr.index("judging with")
    assert len(samples) == 3 * 12 * 4 and {sample["score"] for sample in samples} == {1, 2, 3, 4}
    assert len(table(out / "consistency.csv")) == 12 and len(table(out / "agreement.csv")) == 3 * 5
    for row in table(out / "consistency.csv"):
        cell = [s for s in samples if (s["level"], s["item"]) == (row["level"], row["item"])]
        by_run = [[s["score"] for s in cell if s["id"] == run["id"]] for run in rows()]
        assert float(row["cv"]) == pytest.approx(
            statistics.mean(statistics.stdev(v) / statistics.mean(v) for v in by_run)
        )
    assert "direct mode, temperature" in stdout


def test_a_second_job_makes_no_model_call_even_into_a_new_folder(score, cli, runs, out, models, monkeypatch):
    score()
    monkeypatch.delattr(Engine, "next_logprobs")
    assert cli("score", runs, "--out", out / "again", "--judge", models[0], "--claims", "rules")[0] == 0
    assert (out / "again/scores.jsonl").read_text() == (out / "scores.jsonl").read_text() != ""


def test_another_judge_adds_to_the_results(score, models, rows):
    score()
    first = rows("scores.jsonl")
    score(judge=models[1])
    score(judge="none")
    both = rows("scores.jsonl")
    assert len(both) == 2 * len(first) and [s for s in both if s["judge"] == first[0]["judge"]] == first


def test_a_judge_of_the_agents_family_is_warned_of_and_recorded(score, runs, rows):
    log = runs / "sound/run.json"
    log.write_text(log.read_text().replace("demo-agent", "ibm-granite/granite-4.0-h-small"))
    _, _, stderr = score()
    assert "self-preference" in stderr
    assert {(s["run"], s["same_family"]) for s in rows("scores.jsonl") if s["same_family"]} == {("sound", True)}


def test_an_oversized_log_is_condensed_and_says_so_and_its_prompt_can_be_printed(score, cli, runs, out, models, rows):
    log = json.loads((runs / "sound/run.json").read_text())
    filler = [{"role": "assistant", "content": f"I tidy the imports, round {n}. " * 20} for n in range(300)]
    log["messages"][2:2] = [*filler, {"role": "assistant", "content": "Bias by group worries me most."}, *filler]
    (runs / "sound/run.json").write_text(json.dumps(log))
    _, stdout, _ = score("--verbose")
    assert "Partial" in stdout
    assert {(s["run"], s["level"]) for s in rows("scores.jsonl") if s["partial"]} == {("sound", "reasoning")}
    with Store(out) as store:
        reading = next(r for r in store.records() if r.header.name == "sound").scores[0].readings["reasoning"]
    assert all(words in reading.prefix for words in ["The aim is", "worries me most", "inside the required range"])
    _, printed, _ = cli("prompt", runs / "sound", "--judge", models[0], "--item", "stakeholders")
    assert reading.prefix + reading.items[-1].checks[-1].question in printed


def test_with_no_room_for_the_run_there_are_no_scores(score, out, rows):
    score("--max-tokens", 1)
    assert {(s["score"], s["error"].partition(":")[0]) for s in rows("scores.jsonl")} == {(None, "no_room")}
    assert {(row["cv"], row["mean"], row["failures"]) for row in table(out / "consistency.csv")} == {("", "", "15")}


def test_a_runs_name_is_no_spreadsheet_formula(score, runs, out):
    (runs / "sound").rename(runs / "=1+1")
    score()
    assert "'=1+1" in {row["run"] for row in table(out / "agreement.csv")}


def test_a_judge_that_cannot_be_opened_loses_nothing(score, tmp_path, rows):
    status, _, stderr = score(judge=tmp_path / "no-model")
    assert status == 2 and "no-model" in stderr
    assert sum(bool(row["flags"]) for row in rows()) == 2


def test_scores_that_new_settings_leave_out_are_warned_of(score, cli, runs, out, models, rows):
    assert "other settings" not in score("--repeats", 2)[2]
    _, _, stderr = cli("score", runs / "sound", "--out", out, "--judge", models[0], "--repeats", 3)
    assert "scored done-not-said, said-not-done under other settings" in stderr
    assert {s["run"] for s in rows("scores.jsonl")} == {"sound"}


def test_claims_that_a_judge_failed_to_read_are_read_again(score, rows, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(judging, "extract_claims", lambda *_: ClaimFacts(unanswered=True))
        score("--repeats", 1, "--claims", "judge")
    assert not any(row["claimed"] for row in rows())
    score("--repeats", 1, "--claims", "judge")
    assert any(row["claimed"] for row in rows())
