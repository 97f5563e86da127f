import json
import shutil
import sys
from pathlib import Path

import pytest

from fairjudge.cli import main
from fairjudge.cli.demo import DEMO
from fairjudge.report.exports import JUNIT, SUMMARY, TABLES

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))  # for its runs, its judge server and its kills


@pytest.fixture
def runs(tmp_path):
    """A copy of the three demo runs."""
    return shutil.copytree(DEMO / "runs", tmp_path / "runs")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command line in this process, and return its exit status, stdout and stderr."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["fairjudge", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def rows(out):
    return lambda name="runs.jsonl": [json.loads(line) for line in (out / name).read_text().splitlines()]


@pytest.fixture
def server():
    from scale_server import SteadyServer

    started = SteadyServer()
    yield started
    started.stop()


@pytest.fixture
def small_runs(tmp_path):
    from scale_runs import write_runs

    return lambda count: write_runs(tmp_path / "small", count)


@pytest.fixture
def files():
    """The results in a folder that do not depend on its name."""
    names = (*TABLES, JUNIT, SUMMARY)
    return lambda folder: {name: (folder / name).read_text() for name in names}
