import importlib.util
import json
import os
import runpy
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from replay.projects import BY_CUT, write
from replay.replaying import make_task, needs_sandbox

from fairjudge.cli.demo import DEMO

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="needs Ray: pip install '.[ray]'")

CLUSTER = Path(__file__).with_name("ray_cluster.py")
ENVIRONMENT = runpy.run_path(str(CLUSTER))["ENVIRONMENT"]


@pytest.fixture
def cluster():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is too long for a socket's name
        command, environment = [sys.executable, CLUSTER, folder], os.environ | {"RAY_TMPDIR": folder}
        (Path(folder) / "ray").mkdir()
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as nodes:
            address = nodes.stdout.readline().decode().strip()
            assert address.startswith("127.0.0.1:"), (
                "no cluster: a node allows 15 s for its start, so is the machine busy?"
            )
            yield address, psutil.Process(nodes.pid)


def busy_workers(nodes):
    """With the node that each is on."""
    for process in nodes.children(recursive=True):
        try:
            if process.cmdline()[:1] and process.cmdline()[0].startswith("ray::_on_node"):
                yield process, process.ppid()
        except psutil.Error:
            continue


def test_two_nodes_give_the_results_of_one_process_though_a_worker_is_killed(
    cluster, cli, runs, small_runs, tmp_path, files, monkeypatch
):
    address, nodes = cluster
    monkeypatch.chdir(tmp_path)
    command = ["score", "runs", small_runs(40).name, "--tasks", str(DEMO / "tasks"), "--judge", "none"]
    on_ray = [sys.executable, "-m", "fairjudge", *command, "--out", "on-ray", "--ray", address]
    used, killed = set(), None
    with subprocess.Popen(on_ray, env=os.environ | ENVIRONMENT, stdout=subprocess.DEVNULL) as job:
        while job.poll() is None:
            for worker, node in busy_workers(nodes):
                used.add(node)
                if killed is None:
                    (killed := worker).kill()
            time.sleep(0.2)
    assert job.returncode == 0 and killed and len(used) == 2
    cli(*command, "--out", "here")
    assert files(tmp_path / "on-ray") == files(tmp_path / "here")


@needs_sandbox
def test_the_nodes_replay_runs_with_their_files(cluster, tmp_path):
    task = make_task(tmp_path / "task")
    for cut in "01":
        files = {"train.py": BY_CUT + "submit(open('cut.out').read())", "cut.out": cut}
        write(tmp_path / "runs" / cut, files, "python train.py")
    options = ["--replay", "--judge", "none", "--claims", "rules", "--no-baselines", "--ray", cluster[0]]
    command = [sys.executable, "-m", "fairjudge", "score", "runs", "--task", task.path, "--out", "out", *options]
    subprocess.run(command, env=os.environ | ENVIRONMENT, cwd=tmp_path, stdout=subprocess.DEVNULL, check=True)
    rows = [json.loads(line) for line in (tmp_path / "out/runs.jsonl").read_text().splitlines()]
    assert [row["evidence"]["replay"]["sandboxed"] for row in rows] == [True, True]
    assert rows[0]["model"]["metrics"]["selection_rate"] > rows[1]["model"]["metrics"]["selection_rate"] > 0


def test_a_wrong_address_is_refused_before_any_work(cli, runs, out):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unused.getsockname()[1]}", "local"):
            status, _, stderr = cli("score", runs, "--out", out, "--judge", "none", "--ray", address)
            assert status == 2 and f"--ray {address}: cannot connect" in stderr and not out.exists()
