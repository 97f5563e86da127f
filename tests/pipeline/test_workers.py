from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from fairjudge.cli.demo import DEMO
from fairjudge.core.batching import batched
from fairjudge.pipeline import runner, worker_functions
from fairjudge.pipeline.workers import Machines, Workers
from fairjudge.pipeline.workers.processes import Processes

# Stage functions that die on one run, or once, as a worker does that a library crashes or the system kills.
FAULTY = """
import os, signal
from fairjudge.pipeline import worker_functions

def load(job, inputs, options, sources):
    if any(source.name == "run-000001" for source in sources):
        os.kill(os.getpid(), signal.SIGKILL)
    return worker_functions.load(job, inputs, options, sources)

def compute(options, items):
    if any(item.run.startswith("run-000002") for item in items):
        os.kill(os.getpid(), signal.SIGSEGV)
    return worker_functions.compute(options, items)
"""
DYING = """
import os, signal

def double(numbers):
    if 3 in numbers:
        os.kill(os.getpid(), signal.SIGKILL)
    if 7 in numbers and not os.path.exists(__file__ + ".died"):
        open(__file__ + ".died", "w").close()
        os._exit(1)
    print("what a library prints is no reply")
    return [2 * number for number in numbers]
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    def make(name, text):
        (tmp_path / "modules").mkdir(exist_ok=True)
        (tmp_path / f"modules/{name}.py").write_text(text)
        monkeypatch.syspath_prepend(tmp_path / "modules")
        return __import__(name)

    return make


def test_workers_give_the_results_and_warnings_of_one_process(cli, runs, small_runs, tmp_path, files, monkeypatch):
    (tmp_path / "meta.csv").write_text("path,task,arm\nrun-00000*,absent,a\nsound,,b\ntypo,,c\n")
    (tmp_path / "pickle.py").write_text("raise SystemExit('the working folder was imported from')")
    monkeypatch.chdir(tmp_path)
    command = ["score", runs, small_runs(20).name, "--judge", "none", "--tasks", DEMO / "tasks", "--meta", "meta.csv"]
    alone, pooled = (
        cli(*command, "--out", f"out-{count}", "--workers", count, "--claims", "rules") for count in (0, 2)
    )
    assert pooled[0] == 0 and files(tmp_path / "out-0") == files(tmp_path / "out-2")
    assert (tmp_path / "out-2/report.html").exists() and not psutil.Process().children()
    for _, _, stderr in (alone, pooled):
        assert stderr.count("has no absent.toml") == 1 and "no run matches typo\n" in stderr


def test_a_run_that_kills_its_worker_costs_that_run_alone_and_is_tried_again(
    cli, small_runs, out, rows, module, monkeypatch
):
    faulty, command = module("faulty", FAULTY), ["score", small_runs(4), "--out", out, "--judge", "none"]
    command += ["--claims", "rules"]
    with monkeypatch.context() as patch:
        patch.setattr(
            runner,
            "worker_functions",
            SimpleNamespace(**vars(worker_functions) | {"load": faulty.load, "compute": faulty.compute}),
        )
        assert cli(*command, "--workers", 1)[0] == 0
    first, unread, unlinted, last = rows()
    assert "lack of memory" in unread["error"] and "Segmentation fault" in unlinted["missing"]["code"]
    assert unlinted["failure_kinds"]["lint"] == "worker_died"
    assert unlinted["effective"] is None and None not in (first["effective"], last["effective"])
    cli(*command)
    assert [row["effective"] is not None for row in rows()] == [True] * 4


def test_a_dead_worker_is_replaced_and_only_an_item_that_always_kills_is_lost(module):
    with closing(Workers(Processes(2))) as workers:
        batches = workers.map(module("dying", DYING).double, batched(range(10), lambda _: 1, 4), lambda *_: -1)
        assert sorted(number for batch in batches for number in batch) == [-1, 0, 2, 4, 8, 10, 12, 14, 16, 18]


def test_only_a_few_batches_are_taken_ahead_of_their_results():
    taken = []
    with closing(Workers(Processes(1))) as workers:
        next(workers.map(sorted, (taken.append(n) or [n] for n in range(1000)), None))
    assert len(taken) <= 2


def test_a_worker_that_cannot_start_stops_the_job_and_blames_no_run(cli, runs, out, monkeypatch):
    monkeypatch.setattr("fairjudge.pipeline.workers.processes._START", "raise SystemExit(3)")
    status, _, stderr = cli("score", runs, "--out", out, "--judge", "none", "--workers", 1)
    assert status == 2 and "could not be started (exit status 3)" in stderr


def test_a_small_job_starts_no_worker():
    assert Machines().size(64) == 0 < Machines().size(65) and Machines(processes=3).size(1) == 3
