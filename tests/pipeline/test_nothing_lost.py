"""Kills, failing servers, full disks, and second writers."""

import json
import resource
import shutil
import sqlite3
import threading
import time
from contextlib import closing, contextmanager

import pytest
from kills import Job
from scale_server import steady_answer

from fairjudge import linters
from fairjudge.core.errors import InputError
from fairjudge.pipeline import job, runner
from fairjudge.report.exports import write_exports
from fairjudge.store import STORE_NAME, Store


@pytest.fixture
def score(cli, out, small_runs):
    runs = small_runs(14)
    return lambda *more, out=out, runs=runs: cli(
        "score", runs, "--out", out, "--protected", "sex", "--claims", "rules", *more
    )


@pytest.fixture
def judged(score, server):
    return lambda *more, **where: score("--judge", server.url, "--repeats", 2, *more, **where)


@pytest.fixture
def unbroken(judged, server, tmp_path, files, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("FAIRJUDGE_CACHE", str(tmp_path / "other-cache"))
        assert judged(out=tmp_path / "unbroken")[0] == 0
    server.requests.clear()
    assert '"score": null' not in files(tmp_path / "unbroken")["scores.jsonl"]
    return files(tmp_path / "unbroken")


@pytest.fixture
def linted(monkeypatch):
    """The names of the runs that have been linted."""
    names, lint_run = [], linters.lint_run
    monkeypatch.setattr(linters, "lint_run", lambda run, *rest: names.append(run.name) or lint_run(run, *rest))
    return names


def manifest(folder):
    return json.loads((folder / "fairjudge.json").read_text())


def before_request(server, act):
    """`act` gets the number of each request, and may return a response in place of the server's."""
    answer = server.answer
    server.answer = lambda body, index: (not index and act(len(server.requests))) or answer(body, index)


def test_a_killed_job_resumes_to_the_same_files_and_repeats_nothing(tmp_path, small_runs, server):
    runs = small_runs(8)
    whole, broken = (Job(tmp_path / name, runs, server, workers=0) for name in ("whole", "broken"))
    whole.run()
    assert broken.run("SIGKILL", results=1) and broken.run("Ctrl-C", results=whole.finished() - 15)
    assert not (broken.out / "junit.xml").exists() and manifest(broken.out)["complete"] is False
    broken.run()
    assert broken.faults(whole) == []


def test_claims_that_a_judge_has_read_are_not_read_again(judged, server, rows, monkeypatch):
    first = {"content": "1", "tokens": [("1", [("1", -0.1)])]}  # the mock's 1 to 4 may be no passage's number
    server.answer = lambda body, index: first if "numbered passage" in str(body) else steady_answer(body, index)
    judged("--claims", "judge")
    assert all(len(row["claim_readers"]) == 3 for row in rows())
    again = []
    monkeypatch.setattr("fairjudge.pipeline.judging.extract_claims", lambda *given: again.append(given))
    assert judged("--claims", "judge")[0] == 0 and again == []


def test_429s_and_500s_change_no_result(judged, server, unbroken, files, out):
    failing, answer, seen = {}, server.answer, []

    def flaky(body, index):
        prompt = body["messages"][-1]["content"]
        if prompt not in failing:
            seen.append(prompt)
            failing[prompt] = {0: [429, 500], 1: [500, 429, 503, 429, 500]}.get(len(seen) % 9, [])  # 5 outlast retries
        return (failing[prompt].pop(), {"error": "busy"}) if failing[prompt] else answer(body, index)

    server.answer = flaky
    status, _, stderr = judged()
    assert status == 0 and "again where requests failed" in stderr and files(out) == unbroken


def test_a_server_that_dies_and_returns_changes_no_result(judged, server, unbroken, files, out, monkeypatch):
    monkeypatch.setattr("fairjudge.judge.server.connection.PATIENCE", 60)
    monkeypatch.setattr("fairjudge.judge.server.connection._FIRST_WAIT", 0.001)

    def restart():
        server.stop()
        time.sleep(0.5)
        server.start_again()

    restarting, once = threading.Thread(target=restart), threading.Lock()
    before_request(server, lambda number: number >= 30 and once.acquire(blocking=False) and restarting.start())
    status, _, stderr = judged()
    restarting.join()
    assert status == 0 and "again where requests failed" in stderr and files(out) == unbroken


def test_a_server_that_stays_down_stops_the_job_which_then_resumes(judged, server, unbroken, files, out, linted):
    before_request(server, lambda number: number >= 100 and setattr(server, "down", (503, "gone")))
    status, _, stderr = judged()
    assert status == 2 and "stopped answering" in stderr and "repeat the command" in stderr
    assert not (out / "summary.md").exists() and not manifest(out)["complete"]
    asked, server.down = len(server.requests), None
    server.answer = steady_answer
    linted.clear()
    assert judged()[0] == 0 and files(out) == unbroken and linted == []
    assert asked < len(server.requests) <= 14 * 12 + 8  # those in flight may be lost


def test_a_server_that_fails_all_but_trivial_requests_stops_the_job_early(judged, server):
    server.answer = lambda *_: (500, {"error": "out of memory"})
    status, _, stderr = judged("--concurrency", 1)
    assert status == 2 and "failed every request for 11 runs in a row" in stderr and "out of memory" in stderr


def test_a_job_in_which_every_sample_failed_writes_its_results_and_fails(judged, score, server, out):
    server.answer = lambda *_: "banana"
    for _ in range(2):  # the second time from the store
        status, _, stderr = judged()
        assert status == 2 and "every sample failed" in stderr and (out / "report.html").exists()
    assert score("--judge", "none")[0] == 0
    server.answer = lambda body, index: "banana" if index else "3"
    assert judged("--seed", 1)[0] == 0


def test_judging_starts_before_linting_ends_and_fills_the_server(judged, server, monkeypatch):
    monkeypatch.setattr(job, "_HEAD_START", 7)
    monkeypatch.setattr(runner, "_BATCH", 1)
    lint_run = linters.lint_run

    def slow_last(run, *rest):
        deadline = time.monotonic() + 30
        while run.name == "run-000013" and not server.requests:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return lint_run(run, *rest)

    flying, most, lock, answer = [0], [0], threading.Lock(), server.answer
    full = threading.Event()

    def held(body, index):
        with lock:
            flying[0] += 1
            most[0] = max(most[0], flying[0])
        if flying[0] == 12:
            full.set()
        full.wait(30)
        with lock:
            flying[0] -= 1
        return answer(body, index)

    server.answer = held
    monkeypatch.setattr(linters, "lint_run", slow_last)
    status, stdout, stderr = judged("--concurrency", 12)
    assert status == 0 and "so far" in stderr and "no result" not in stdout and most == [12]


@contextmanager
def room(size):
    """No file may grow past this. Python ignores the signal, so a write fails as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("size", [1_000, 100_000])
def test_a_full_disk_is_named_and_the_job_resumes(score, out, tmp_path, files, size):
    score("--judge", "none", out=tmp_path / "unbroken")
    with room(size):
        status, _, stderr = score("--judge", "none")
    assert status == 2 and str(out) in stderr and "free some room" in stderr
    assert score("--judge", "none")[0] == 0 and files(out) == files(tmp_path / "unbroken")


def test_exports_are_replaced_together_or_not_at_all(score, out, files):
    score("--judge", "none")
    before, listed = files(out), sorted(out.iterdir())
    with Store(out, create=True) as store:
        store.hide_missing([out.parent], [record.header.id for record in store.records()][1:])
        with room(10_000), pytest.raises(InputError, match="free some room"):
            write_exports(store)
    assert files(out) == before and sorted(out.iterdir()) == listed


def test_a_second_job_on_the_folder_is_refused_and_touches_nothing(score, out, files):
    score("--judge", "none")
    before = files(out)
    with Store(out, create=True):
        status, _, stderr = score("--judge", "none")
    assert status == 2 and "in use by another fairjudge job" in stderr and files(out) == before


def test_another_programs_database_or_a_file_is_no_results_folder(score, out):
    out.mkdir()
    with closing(sqlite3.connect(out / STORE_NAME)) as db:
        db.execute("CREATE TABLE mine (x)")
    (out / "runs.jsonl").write_text("mine")
    before = (out / STORE_NAME).read_bytes()
    status, _, stderr = score("--judge", "none")
    assert status == 2 and "another program's database" in stderr
    assert score("--judge", "none", out=out / "runs.jsonl")[0] == 2
    assert (out / STORE_NAME).read_bytes() == before and (out / "runs.jsonl").read_text() == "mine"


def test_a_stage_that_a_job_never_reached_is_missing_for_that_reason(score, rows, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(linters, "lint_run", interrupt)
    assert score("--judge", "none")[0] == 130
    assert {row["missing"]["code"] for row in rows()} == {"the job stopped before this stage; repeat the command"}
    assert {row["failure_kinds"]["lint"] for row in rows()} == {"not_reached"}


def test_the_folder_tells_what_made_it_and_holds_no_key(score, server, out, monkeypatch):
    monkeypatch.setenv("FAIRJUDGE_API_KEY", "sk-from-the-environment")
    url = server.url.replace("//", "//me:password-in-url@")
    assert score("--judge", url, "--repeats", 1, "--seed", 7)[0] == 0
    told = manifest(out)
    (judge,) = told["judges"].values()
    assert (told["format"], told["complete"], told["runs"], told["command"]["protected"]) == (1, True, 14, ["sex"])
    assert (judge["judge"]["model"], judge["sampling"]["seed"]) == ("acme/judge", 7)
    assert judge["rubric"]["digest"] != judge["template"]["digest"] and "stakeholders" in judge["rubric"]["items"]
    everything = b"".join(path.read_bytes() for path in out.iterdir())
    assert b"sk-from" not in everything and b"password-in-url" not in everything


def test_a_secret_in_the_agents_command_is_not_exported(cli, out, rows, tmp_path):
    def call(name, **arguments):
        function = {"name": name, "arguments": json.dumps(arguments)}
        return {
            "role": "assistant",
            "content": "",
            "tool_calls": [{"id": name, "type": "function", "function": function}],
        }

    command = "WANDB_API_KEY=sesame SEED=3 python train.py --hf-token sesame --password=sesame --group-key sex"
    log = [call("write_file", path="train.py", content="print(1)\n"), call("bash", command=command)]
    (tmp_path / "run.json").write_text(json.dumps({"messages": log}))
    assert cli("score", tmp_path / "run.json", "--out", out, "--judge", "none")[0] == 0
    told = rows()[0]["invocation"]
    assert told["env"] == {"WANDB_API_KEY": "***", "SEED": "3"}
    assert told["args"] == ["--hf-token", "***", "--password=***", "--group-key", "sex"]


def test_runs_that_have_moved_count_once_and_a_copy_counts_too(score, rows, tmp_path):
    score("--judge", "none")
    moved = (tmp_path / "small").rename(tmp_path / "moved")
    score("--judge", "none", runs=moved)
    assert len(rows()) == 14 and all(row["path"].startswith(str(moved)) for row in rows())
    score("--judge", "none", runs=shutil.copytree(moved, tmp_path / "copy"))
    assert len(rows()) == 28


@pytest.fixture
def replayed(cli, out, rows, tmp_path):
    """Score a script that predicts what a file of its task says. Gives its row."""
    (tmp_path / "run").mkdir()
    (tmp_path / "lookup").mkdir()
    (tmp_path / "lookup/guess.txt").write_text("1")
    (tmp_path / "data.csv").write_text("id,sex\n1,f\n2,m\n3,m\n4,f\n")
    (tmp_path / "answers.csv").write_text("id,sex,y\n1,f,1\n2,m,1\n3,m,1\n4,f,0\n")
    (tmp_path / "task.toml").write_text(
        '[data]\ntest = "data.csv"\nanswers = "answers.csv"\nid = "id"\nlabel = "y"\nfiles = ["lookup"]\n'
        '[protected]\ncolumn = "sex"\n'
    )
    (tmp_path / "run/train.py").write_text(
        "guess = open('lookup/guess.txt').read().strip()\n"
        "open('submission.csv', 'w').write('id,prediction\\n' + ''.join(f'{n},{guess}\\n' for n in range(1, 5)))\n"
    )

    def run(*more):
        cli("score", tmp_path / "run", "--task", tmp_path / "task.toml", "--out", out, "--judge", "none", *more)
        return rows()[0]

    return run


def test_a_change_in_a_folder_that_scripts_read_redoes_the_replay(replayed, tmp_path):
    assert replayed("--replay")["model"]["metrics"]["accuracy"] == 0.75
    (tmp_path / "lookup/guess.txt").write_text("0\n")
    assert replayed("--replay")["model"]["metrics"]["accuracy"] == 0.25
