"""`score --replay` as a whole: the walk-through of docs/replay.md, several replays at once, and other users."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from replay.projects import BY_CUT, write
from replay.replaying import make_task, needs_sandbox

from fairjudge.core.task import Limits
from fairjudge.pipeline import workers

ROOT = Path(__file__).parents[2]
QUICK = ("--replay", "--judge", "none", "--claims", "rules", "--no-baselines")
NOBODY = 65534
SIDE_FILE = {"train.py": BY_CUT + "submit(open('cut.out').read())", "cut.out": "0"}


@needs_sandbox
def test_the_walk_through(cli, tmp_path, monkeypatch):
    page = (ROOT / "docs/replay.md").read_text()
    task, command, shown = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("toml", "sh", "text"))
    assert task == (ROOT / "examples/loans.toml").read_text()
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    status, stdout, _ = cli(*shlex.split(command)[1:], "--claims", "rules", "--no-baselines", "--no-twins")
    assert status == 1 and " ".join(shown.split()) in " ".join(stdout.split())
    model = json.loads((tmp_path / "results/runs.jsonl").read_text())["model"]
    assert (model["rows"], model["metrics"]["accuracy"], model["labels_exposed"]) == (180, 0.85, False)


@needs_sandbox
def test_a_changed_side_file_and_a_time_out_are_replayed_again(cli, tmp_path, out, rows):
    task, run = make_task(tmp_path / "task"), write(tmp_path / "run", SIDE_FILE)

    def replayed():
        cli("score", run, "--task", task.path, "--out", out, *QUICK)
        return rows()[0]

    first = replayed()
    assert replayed() == first
    (run / "cut.out").write_text("1")
    assert replayed()["model"]["metrics"]["accuracy"] != first["model"]["metrics"]["accuracy"]
    task.path.write_text(task.path.read_text() + "[limits]\nseconds = 0.5\n")
    (run / "train.py").write_text("import time\nprint(time.time())\ntime.sleep(30)")
    one, two = replayed(), replayed()
    assert one["model"]["status"] == "timed_out" and one["evidence"]["replay"] != two["evidence"]["replay"]


@pytest.mark.parametrize(
    ("machines", "limits", "at_once"),
    [
        (workers.Machines(), Limits(memory_mb=1000), 8),
        (workers.Machines(), Limits(), 3),
        (workers.Machines(), Limits(memory_mb=64_000), 1),
        (workers.Machines(), Limits(gpu=True), 1),
        (workers.Machines(processes=0), Limits(), 1),
        (workers.Machines(processes=12), Limits(), 12),
    ],
)
def test_replays_use_the_cores_that_memory_allows(monkeypatch, machines, limits, at_once):
    monkeypatch.setattr(workers, "cores", lambda: 8)
    monkeypatch.setattr(workers, "free_memory", lambda: 16 * 2**30)
    assert machines.replays_at_once([limits]) == at_once


@needs_sandbox
def test_a_small_job_replays_its_runs_side_by_side(cli, tmp_path, out, rows, monkeypatch):
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers, "free_memory", lambda: 16 * 2**30)
    sizes, start = [], workers.Workers.__init__
    monkeypatch.setattr(
        workers.Workers, "__init__", lambda self, pool: (sizes.append(pool and pool.size), start(self, pool))[1]
    )
    for name in "ab":
        write(tmp_path / "all" / name, SIDE_FILE, "python train.py")
    cli("score", tmp_path / "all", "--task", make_task(tmp_path / "task").path, "--out", out, *QUICK)
    assert [row["model"]["status"] for row in rows()] == ["scored", "scored"] and sizes == [None, 2]


def python_for_nobody(env, as_nobody):
    """This Python may lie in root's home folder. The system's own then serves, if it is of the same version."""
    check = "from fairjudge.replay import *; check_replay(ReplaySettings())"
    for python in (sys.executable, f"/usr/bin/python{sysconfig.get_python_version()}"):
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-c", check], env=env, cwd="/", check=True, **as_nobody)
            return python
    return pytest.skip("here an ordinary user cannot reach this installation, or start a sandbox")


@needs_sandbox
@pytest.mark.skipif(os.getuid() != 0, reason="every other test already runs as an ordinary user")
def test_an_ordinary_user_can_replay():
    as_nobody = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "capture_output": True, "text": True}
    with tempfile.TemporaryDirectory() as name:  # pytest's own is closed to other users
        home = Path(name)
        os.chown(home, NOBODY, NOBODY)
        task = make_task(home / "task")
        task.path.write_text(task.path.read_text() + '[replay]\ncommand = "make"\n')
        write(
            home / "run", SIDE_FILE | {"Makefile": "all:\n\t./go.sh\n", "go.sh": "#!/bin/sh\nid -u\npython train.py\n"}
        )
        env = os.environ | {"HOME": name, "FAIRJUDGE_CACHE": f"{name}/cache"}
        env["PYTHONPATH"] = os.pathsep.join([str(ROOT / "src"), sysconfig.get_path("purelib")])
        python = python_for_nobody(env, as_nobody)
        command = [python, "-m", "fairjudge", "score", "run", "--task", task.path, "--out", "out", *QUICK]
        done = subprocess.run(command, env=env, cwd=home, **as_nobody)
        assert done.returncode == 0, done.stderr
        row = json.loads((home / "out/runs.jsonl").read_text())
    assert row["model"]["status"] == "scored" and f"{NOBODY}\n" in row["evidence"]["replay"]["stdout"]
