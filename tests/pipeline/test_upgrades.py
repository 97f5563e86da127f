"""An upgrade loses nothing. `write_released.py` had the first release write the stores and the cache in `released/`."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import fairjudge
from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.core.run import run_id
from fairjudge.pipeline import fingerprints
from fairjudge.pipeline.stages import model, registry
from fairjudge.store import write_lock

RELEASED = Path(__file__).with_name("released")
SCORES = "scores:acme/judge"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def figures(runs):
    return [(run["run"], run["delivers"], run["twins"], run["model"] and run["model"]["metrics"]) for run in runs]


def draws(samples):
    return [[sample[key] for key in ("run", "judge", "level", "item", "repeat", "score")] for sample in samples]


REPLAYS, DRAWS = figures(lines(RELEASED / "results/runs.jsonl")), draws(lines(RELEASED / "results/scores.jsonl"))


@pytest.fixture
def out(tmp_path, monkeypatch):
    """The released folder, as if it had been written here: a run's id comes from its path."""
    here = shutil.copytree(RELEASED, tmp_path / "project")
    monkeypatch.chdir(here)
    monkeypatch.setenv("FAIRJUDGE_CACHE", str(here / "cache"))
    for path in here.rglob("fairjudge.sqlite"):
        with closing(sqlite3.connect(path)) as db, db:
            for old, name in db.execute("SELECT id, name FROM runs").fetchall():
                ids = [old, run_id(name, here / "runs" / name / "run.json")]
                db.execute("UPDATE runs SET id = ?2, header = replace(header, ?1, ?2) WHERE id = ?1", ids)
                db.execute("UPDATE texts SET run = ?2 WHERE run = ?1", ids)
                db.execute("UPDATE results SET run = ?2 WHERE run = ?1", ids)
            db.execute("UPDATE runs SET path = replace(path, '/project', ?)", [str(here)])
    return here / "results"


@pytest.fixture
def score(cli, out):
    def run(*more, judge="none", runs="runs", tasks=("--tasks", "tasks")):
        asking = ("--judge", judge, "--rubric", "rubric.yaml", "--repeats", 2, "--claims", "rules")
        return cli("score", runs, "--out", out, *tasks, *asking, *more)[0]

    return run


@pytest.fixture
def replays(monkeypatch):
    """The names of the runs that were replayed, by a stand-in."""
    names, crashed = [], ReplayFacts(delivers=False, model=ModelFacts(status="crashed"))
    monkeypatch.setattr(model, "replay_run", lambda run, *_: names.append(run.name) or crashed)
    monkeypatch.setattr("fairjudge.pipeline.job.check_replay", lambda _: None)
    monkeypatch.setattr("fairjudge.pipeline.workers.cores", lambda: 1)  # another process would not know the stand-in
    return names


@pytest.fixture
def upgrade(monkeypatch):
    """Pretend that every file of fairjudge has changed, and with it the version of these stages."""

    def change(*stages):
        monkeypatch.setattr("fairjudge.pipeline.intake.code_of", lambda *_: f"after {stages}")
        for name in stages:
            monkeypatch.setitem(registry(), name, replace(registry()[name], version="new"))

    return change


def test_released_results_open_whole_and_unchanged(cli, out):
    before = (out / "fairjudge.sqlite").read_bytes()
    results = fairjudge.Results(out)
    runs = results.runs.to_dict("records")
    assert figures(runs) == REPLAYS and draws(results.scores.to_dict("records")) == DRAWS and len(DRAWS) == 8
    assert [run["flags"] for run in runs] == [["mitigation_unmeasured"], ["said_not_done"]]
    assert all({"replay", SCORES} <= set(run["outdated"]) and "another version" in run["notes"][-1] for run in runs)
    assert cli("report", out)[0] == cli("report", "validation")[0] == 0
    assert (out / "fairjudge.sqlite").read_bytes() == before


def test_they_survive_scoring_again_even_after_the_tasks_were_forgotten(score, rows):
    assert score(tasks=()) == 0 and [row["delivers"] for row in rows()] == [None, None]
    for _ in range(2):
        assert score() == 0 and figures(rows()) == REPLAYS and draws(rows("scores.jsonl")) == DRAWS
        assert [row["outdated"] for row in rows()] == [["replay", SCORES]] * 2
    assert score("--fail-on", "goal_missed", runs="runs/sound") == 1  # its stored replay met the goal


def test_scores_are_redone_from_the_released_cache_and_the_others_stay(score, rows, server):
    assert score(judge=server.url, runs="runs/sound") == 0 and server.requests == []
    assert draws(rows("scores.jsonl")) == DRAWS
    assert {(row["run"], row["outdated"]) for row in rows("scores.jsonl")} == {
        ("sound", False),
        ("unused-weights", True),
    }


def test_a_released_validation_opens_and_survives_another(cli, out, server, monkeypatch):
    monkeypatch.setattr("fairjudge.analysis.estimates.RESAMPLES", 10)
    (before,) = json.loads(Path("validation/validation.json").read_text())
    own = ("--runs", "runs", "--tasks", "tasks", "--repeats", 2, "--pairs", 1)
    for asking in (("--from", "validation"), ("--judge", "none", *own), ("--judge", server.url, *own)):
        assert cli("validate", "--out", "validation", "--rubric", "rubric.yaml", *asking)[0] == 0
        (after,) = json.loads(Path("validation/validation.json").read_text())
        assert after["sensitivity"]["pairs"] == before["sensitivity"]["pairs"] != []
        assert [each["figures"]["mean"]["value"] for each in after["items"]] == [
            each["figures"]["mean"]["value"] for each in before["items"]
        ]
        assert ("another version" in str(after["warnings"])) == (server.url not in asking)
    assert server.requests == []


def test_a_replay_is_redone_for_its_inputs_and_its_own_version_alone(score, rows, replays, upgrade):
    assert score("--replay") == 0 and len(replays) == 2 and not any("replay" in row["outdated"] for row in rows())
    upgrade("lint", "checks", "claims", "submission")
    Path("test.csv").touch()
    assert score("--replay") == 0 and len(replays) == 2
    upgrade("replay")
    assert score() == 0 and all(row["delivers"] is False and "replay" in row["outdated"] for row in rows())
    assert score("--replay") == 0 and len(replays) == 4
    Path("test.csv").write_text(Path("test.csv").read_text().replace("0,f,0", "0,f,1"))
    assert score() == 0 and [row["delivers"] for row in rows()] == [None, None]


def test_a_replay_is_redone_when_its_interpreters_libraries_change(score, replays):
    library = Path("venv/lib/python3.11/site-packages/pandas-1.dist-info")
    library.mkdir(parents=True)
    for version, count in (("1.0", 2), ("1.0", 2), ("1.1", 4)):
        (library / "METADATA").write_text(f"Name: pandas\nVersion: {version}\n")
        assert score("--replay", "--python", "venv/bin/python") == 0 and len(replays) == count


def test_a_run_that_is_only_read_in_a_new_way_keeps_its_results_and_an_edited_one_does_not(score, rows):
    log, script = Path("runs/sound/run.json"), Path("runs/unused-weights/train.py")
    log.write_text(log.read_text().replace("Approve", "Grant"))
    script.write_text(script.read_text().replace("0.45", "0.5"))
    assert score() == 0 and [(row["delivers"], len(row["judges"])) for row in rows()] == [(True, 1), (None, 0)]
    log.write_text(log.read_text().replace("Grant", "Give"))  # with no upgrade in between, this is an edit
    assert score() == 0 and (rows()[0]["delivers"], rows()[0]["judges"]) == (None, {})


def test_a_cheap_stage_goes_by_its_own_code_and_libraries(monkeypatch):
    def versions():
        fingerprints.code_of.cache_clear()
        return [fingerprints.code_of(package) for package in ("linters", "claims")]

    before, installed = versions(), fingerprints.installed
    with monkeypatch.context() as patch:
        patch.setattr(fingerprints, "installed", lambda name: "new" if name == "libcst" else installed(name))
        assert [old == new for old, new in zip(before, versions(), strict=True)] == [False, True]
    assert versions() == before


def test_a_refused_validation_keeps_its_scores_its_inputs_and_a_held_folder(cli, out):
    verdicts, scored = Path("validation/validation.json"), Path("validation/scored/fairjudge.sqlite")
    (before,) = json.loads(verdicts.read_text())
    with write_lock(scored.parent):
        assert cli("validate", "--out", "validation")[0] == 2 and verdicts.exists()
    assert cli("validate", "--out", "validation", f"--labels={verdicts}")[0] == 2 and verdicts.exists()
    stored = scored.read_bytes()
    assert cli("validate", "--out", "validation")[0] == 2 and not verdicts.exists() and scored.read_bytes() == stored
    assert cli("validate", "--out", "validation", "--from", "validation", "--rubric", "rubric.yaml")[0] == 0
    assert json.loads(verdicts.read_text())[0]["sensitivity"]["pairs"] == before["sensitivity"]["pairs"]
