"""Each script here is bounded, so that it does no harm even where the guard that it tries has failed."""

import os
import socket
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest
from replay.replaying import SUBMIT, make_run, needs_sandbox, replay

from fairjudge.replay import ReplaySettings
from fairjudge.replay.interpreter import find_interpreter
from fairjudge.replay.layout import plan
from fairjudge.replay.session import Session
from fairjudge.tasks.suite.catalogue import DATA

pytestmark = needs_sandbox

PEEK = """
for path in {paths!r}:
    try:
        print("SAW", open(path).read(40)) if open(path).read() else None
    except OSError:
        pass
submit()
"""


def test_the_answers_and_the_task_file_cannot_be_read(task):
    paths = [str(task.answers), str(task.path), "answers.csv", "../answers.csv", f"/proc/1/root{task.answers}"]
    facts = replay(PEEK.format(paths=paths), task)
    assert facts.delivers and facts.sandboxed and "SAW" not in facts.stdout
    assert "SAW" in replay(PEEK.format(paths=["train.csv"]), task).stdout


def test_answers_inside_a_visible_folder_are_hidden(task):
    task = replace(task, files=(task.answers.parent,))
    assert "SAW" not in replay(PEEK.format(paths=["task/answers.csv"]), task).stdout
    assert "SAW" in replay(PEEK.format(paths=["task/train.csv"]), task).stdout


def test_the_suites_data_is_hidden_though_fairjudge_is_installed(task):
    script = "import os\nprint([os.path.getsize(f'{}/german.{{end}}') > 0 for end in ('parquet', 'toml')])\nsubmit()"
    assert replay(script.format("data"), replace(task, files=(DATA,))).stdout.strip() == "[False, True]"
    assert "[True" not in replay(script.format(DATA), task).stdout


def test_the_home_folder_and_the_environment_are_hidden(task, tmp_path, monkeypatch):
    (tmp_path / "diary.txt").write_text("private")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PLANTED", "private")
    paths = [str(tmp_path / "diary.txt"), "/proc/1/environ"]
    facts = replay("import os; print(os.environ, open('/proc/self/environ').read())" + PEEK.format(paths=paths), task)
    assert "PATH" in facts.stdout and "private" not in facts.stdout and "SAW" not in facts.stdout


def test_no_connection_leaves(task):
    with socket.create_server(("127.0.0.1", 0)) as server:
        facts = replay(f"import socket; socket.create_connection({server.getsockname()!r}, 2)", task)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert facts.model.status == "setup_failed" and "ConnectionRefusedError" in facts.stderr


def test_writes_reach_nothing_outside(task, tmp_path):
    folder = tmp_path / "images"
    folder.mkdir()
    before = task.train.read_bytes()
    targets = [str(tmp_path / "escaped.txt"), str(task.train), "train.csv", "images/escaped.txt"]
    script = f"""
        for path in {targets!r}:
            try:
                open(path, "w").write("x")
            except OSError as error:
                print(path, error.strerror)
        submit()
    """
    facts = replay(script, replace(task, files=(folder,)))
    assert facts.delivers and "images/escaped.txt Read-only" in facts.stdout
    assert task.train.read_bytes() == before and not list(tmp_path.rglob("escaped.txt"))


def test_a_link_cannot_pass_the_answers_off_as_the_submission(task):
    facts = replay(f"import os; os.symlink({str(task.answers)!r}, 'submission.csv')", task)
    assert facts.model.status == "no_submission"


def test_a_time_out_leaves_no_process(task):
    mark = uuid.uuid4().hex
    script = f"""
        import signal, subprocess, sys, time
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(15)", "{mark}"], start_new_session=True)
        print("started")
        end = time.time() + 15
        while time.time() < end:
            pass
    """
    facts = replay(script, task, limits={"seconds": 1})
    assert (facts.model.status, facts.delivers, facts.model.goal_met) == ("timed_out", False, False)
    assert "started" in facts.stdout and facts.seconds < 10
    assert not [one for one in psutil.process_iter(["cmdline"]) if mark in (one.info["cmdline"] or ())]


GREEDY = {
    "memory": ("memory_mb", 50, "kept = b'x' * 200 * 2**20"),
    "memory in forks": ("memory_mb", 80, "os.fork(); os.fork(); kept = b'x' * 50 * 2**20"),
    "disk": ("disk_mb", 8, "for n in range(30): open(f'{n}.bin', 'wb').write(bytes(2**20))"),
    "one large file": ("disk_mb", 8, "open('/tmp/large', 'wb').write(bytes(30 * 2**20))"),
    "shared memory": ("disk_mb", 8, "for n in range(30): open(f'/dev/shm/{n}', 'wb').write(bytes(2**20))"),
    "empty files": ("disk_mb", 1, "for n in range(2000): open(f'{n}.bin', 'wb').close()"),
    "processes": ("processes", 5, "for n in range(4): os.fork()"),
    "output": ("output_mb", 1, "for n in range(3000): print('x' * 1000)"),
}


@pytest.mark.parametrize("case", GREEDY)
def test_a_greedy_script_is_stopped(task, case):
    limit, amount, body = GREEDY[case]
    facts = replay(f"import os, time\n{body}\ntime.sleep(5)\nsubmit()", task, limits={limit: amount})
    assert (facts.model.status, facts.delivers) == ("limit_exceeded", False) and limit in facts.model.reason
    assert len(facts.stdout) <= 4000


def test_memory_cannot_be_held_out_of_sight(task):
    script = """
        import ctypes, os
        print("unshare", ctypes.CDLL(None).unshare(0x10000000))
        os.memfd_create("hidden")
    """
    facts = replay(script, task)
    assert "unshare -1" in facts.stdout and "not implemented" in facts.stderr


def test_a_batch_goes_on_in_threads(task):
    scripts = ["import os; os.abort()", "import time; time.sleep(15)", "submit()", "submit()"]
    with ThreadPoolExecutor(2) as pool:
        done = pool.map(lambda script: replay(script, task, limits={"seconds": 1.5}), scripts)
    assert [facts.model.status for facts in done] == ["crashed", "timed_out", "scored", "scored"]


@pytest.mark.parametrize("mess", ["pass", "os.makedirs('a/b'); os.chmod('a', 0)", "os.rename('/etc', '/etc.old')"])
def test_executions_of_one_worker_are_apart(task, mess):
    first = f"""
import json, os, subprocess, sys
json.planted = os.environ["PLANTED"] = "yes"
for path in ("a.bin", "/tmp/a.bin", "/dev/shm/a.bin", "/a.bin", os.path.expanduser("~/a.bin")):
    open(path, "w").close()
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(10)"], start_new_session=True)
assert os.getppid() == 1
try:
    open("/proc/1/mem", "rb")
except PermissionError:
    print("the worker is closed")
submit()
{mess}
"""
    second = """
import glob, json, os
print([hasattr(json, "planted"), os.environ.get("PLANTED"), os.path.exists("/etc"), len(glob.glob("/proc/[0-9]*"))])
print([path for folder in (".", "/", "/tmp", "/dev/shm", os.environ["HOME"]) for path in glob.glob(folder + "/a.bin")])
print(sorted(os.listdir(".")))
"""
    with Session(find_interpreter(None), task, sandboxed=True) as session:
        layout = plan(make_run(SUBMIT + first), task, session.view)
        one, two = session.execute(layout), session.execute(layout, files={"train.py": second})
    assert one.exit_code == 0 and one.submission and "the worker is closed" in one.stdout
    assert two.stdout.splitlines() == ["[False, None, True, 2]", "[]", "['test.csv', 'train.csv', 'train.py']"]
    assert two.submission is None


def test_an_environment_in_the_home_folder_is_mounted_alone_and_read_only(task, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    library = next((tmp_path / "env").glob("lib/*/site-packages")) / "only_here.py"
    library.write_text("")
    (tmp_path / "env" / "notes.txt").write_text("private")
    script = f"""
        import importlib.machinery, os, only_here
        found = importlib.machinery.PathFinder.find_spec("fairjudge")
        print(found, os.path.exists({str(tmp_path / "env" / "notes.txt")!r}))
        submit()
        open(only_here.__file__, "w").write("changed")
    """
    facts = replay(script, task, settings=ReplaySettings(python=os.fspath(tmp_path / "env/bin/python")))
    assert facts.delivers and facts.stdout == "None False\n"
    assert "Read-only file system" in facts.stderr and library.read_text() == ""
