import os
import re
from pathlib import Path

import pytest
from scale_server import prompt_of

from fairjudge.pipeline import dry_run


@pytest.fixture
def score(cli, small_runs, out):
    runs = small_runs(6)
    return lambda *more: cli("score", runs, "--out", out, "--claims", "rules", *more)


def calls(text):
    return int(re.search(r"([\d,]+) calls", text)[1].replace(",", ""))


@pytest.mark.parametrize("more", [[], ["--checklists"], ["--preset", "fairnessbench", "--repeats", "2"]])
def test_it_counts_the_calls_that_the_job_then_makes_and_writes_nothing(score, server, out, more):
    status, stdout, _ = score("--judge", server.url, "--dry-run", *more)
    assert status == 0 and "6 runs, 0 unreadable" in stdout and "Estimated time" in stdout
    assert server.paths == ["/v1/models"] and not out.exists()
    assert not any(Path(os.environ["FAIRJUDGE_CACHE"]).iterdir())
    score("--judge", server.url, *more)
    scoring = list(map(prompt_of, server.requests))
    assert calls(stdout) == len(scoring)
    sent = sum(map(len, scoring)) / 4
    assert int(re.search(r"([\d,]+) tokens sent", stdout)[1].replace(",", "")) == pytest.approx(sent, rel=0.2)


def test_it_counts_only_what_is_left(score, server, out, tmp_path):
    score("--judge", server.url)
    (tmp_path / "small/batch-000/run-000003/train.py").write_text("print(1)")
    before = {path: path.read_bytes() for path in out.iterdir()}
    stdout = score("--judge", server.url, "--dry-run")[1]
    assert "claims: 1 run," in stdout and calls(stdout) == 12
    assert calls(score("--judge", server.url, "--dry-run", "--repeats", 9)[1]) == 6 * 12
    assert {path: path.read_bytes() for path in out.iterdir()} == before


def test_a_large_job_is_sized_from_a_sample_without_its_model(score, monkeypatch):
    monkeypatch.setattr(dry_run, "_SAMPLE", 2)
    monkeypatch.delattr("fairjudge.pipeline.judging.open_judge")
    stdout = score("--judge", "gemma", "--dry-run")[1]
    assert "6 runs" in stdout and "scaled up from 2 runs" in stdout and calls(stdout) == 6 * 12
