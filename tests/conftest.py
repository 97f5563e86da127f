import os

import pytest
from hypothesis import settings

from fairjudge.linters.flow.machine import CONTAINED

os.environ.setdefault("OMP_NUM_THREADS", "1")  # tiny models gain nothing from threads, which spin on a busy machine
os.environ["COLUMNS"] = "100"  # what fits one screen depends on it, and parallel workers inherit another

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_reply_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("FAIRJUDGE_CACHE", str(tmp_path_factory.mktemp("replies")))


@pytest.fixture(autouse=True)
def no_waiting_for_a_dead_server(monkeypatch):
    monkeypatch.setattr("fairjudge.judge.server.connection.PATIENCE", 0)


@pytest.fixture(autouse=True)
def linter_faults():
    """The linter's own errors that are contained: none, or each would pass as code that was not followed."""
    usual, CONTAINED[:] = list(CONTAINED), []
    yield CONTAINED
    CONTAINED[:] = usual
