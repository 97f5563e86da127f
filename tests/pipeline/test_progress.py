"""What a job says while it works."""

import io
import sys

import pytest

from fairjudge.claims.reader import base_model
from fairjudge.pipeline.progress import Progress


def test_a_log_gets_a_few_plain_lines_and_a_total_that_comes_late(capsys):
    totals = [None]
    with Progress().bar("judging by [bold]", lambda: totals[-1]) as advance:
        totals.append(500)
        for _ in range(500):
            advance()
    first, last = capsys.readouterr().err.splitlines()
    assert first.startswith("judging by [bold]: 0/? ") and last.startswith("judging by [bold]: 500/500 ")


def test_a_terminal_gets_a_line_that_is_redrawn_below_the_warnings(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := io.StringIO())
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with Progress().bar("replaying", 2, done=1) as advance:
        Progress().warn("[red]a run")
        advance()
    shown = terminal.getvalue()
    assert shown.index("1/2") < shown.index("\x1b[2Kwarning: [red]a run\n") < shown.rindex("2/2")
    assert sys.stderr is terminal


@pytest.mark.parametrize("quiet", [False, True])
def test_a_download_is_announced_unless_the_job_is_quiet(monkeypatch, capsys, tmp_path, quiet):
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda _, name, **__: tmp_path / name)
    with Progress(quiet=quiet).bar("reading", 1), pytest.raises(base_model.ReaderUnavailableError):
        base_model.find_base_model()
    said = capsys.readouterr().err
    assert not said if quiet else "Downloading the model that reads claims" in said
