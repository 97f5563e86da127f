"""What `python`, `jupyter`, `pip` and the like do when a shell step starts them."""

from __future__ import annotations

import json
import os
import re
import sys
from pathlib import Path
from typing import NoReturn

from . import child, serve

_INSTALLERS = ("pip", "pip3", "venv", "ensurepip")
_RUNNERS = ("uv", "poetry", "pipenv", "conda")
_NOTEBOOK_TOOLS = ("jupyter", "papermill", "nbconvert")


def main(saved_job: str) -> NoReturn:
    job = json.loads(Path(saved_job).read_text())
    program, words = Path(sys.argv[0]).name, sys.argv[1:]
    while words and re.fullmatch(r"-[uBOsE]+|-[WX].*", words[0]):
        words = words[2:] if words[0] in ("-W", "-X") else words[1:]
    if words[:1] == ["-m"] and "".join(words[1:2]) in (*_INSTALLERS, *_NOTEBOOK_TOOLS):
        program, words = words[1], words[2:]
    if program in _RUNNERS and words[:1] == ["run"]:
        _start_wrapped(words[1:])
    if program in (*_INSTALLERS, *_RUNNERS):  # the libraries are those of the interpreter that the user named
        sys.exit(0)
    if program in _NOTEBOOK_TOOLS:
        executes = program == "papermill" or {"--execute", "execute", "run"} & set(words)
        notebook = next((word for word in words if word.endswith(".ipynb")), None)
        if not (executes and notebook) or {"-p", "--parameters", "-f", "-y", "-r"} & set(words):
            sys.exit(f"a replay can only execute a notebook as it is, not `{program} {' '.join(words)}`")
        words = [notebook]
    if not words or (words[0].startswith("-") and words[0] not in ("-m", "-c")):
        os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
    # The libraries that are seeded must be there first. Others are imported by the step that needs them.
    seeded = [one for one in job["imports"] if one[0].partition(".")[0] in ("numpy", "pandas", "sklearn", "torch")]
    serve.preload(seeded if words[0] != "-c" else [])
    child.run_python(job, {"python": words, "call": None, "by_jupyter": program != "papermill"})


def _start_wrapped(words: list[str]) -> NoReturn:
    """Start what follows `uv run` and its options."""
    while words and words[0].startswith("-") and words[0] != "-m":
        words = words[2:] if words[0] in ("-n", "--name", "--with", "--python", "--group", "--extra") else words[1:]
    if not words or words[0].endswith(".py") or words[0] == "-m":
        words = ["python", *words]
    os.execvp(words[0], words)
