import contextlib
import io
import json
import sys
from types import SimpleNamespace

import pytest

from fairjudge.analysis import estimates
from fairjudge.cli import main


@pytest.fixture(scope="session")
def validate():
    """Run the command in this process, with few resamples. Gives its status, output and judges by name."""

    def run(out, *args):
        stdout, stderr = io.StringIO(), io.StringIO()
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:
            patch.setattr(estimates, "RESAMPLES", 60)
            patch.setattr(sys, "argv", ["fairjudge", "validate", "--out", str(out), *map(str, args)])
            with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
                main()
        written = out / "validation.json"
        judges = {each["judge"]: each for each in json.loads(written.read_text())} if written.exists() else None
        return SimpleNamespace(status=stop.value.code, out=stdout.getvalue(), err=stderr.getvalue(), judges=judges)

    return run
