"""The steps of one execution, one after another."""

from __future__ import annotations

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any, Callable, NoReturn

# Each is replaced for a shell's commands, so that the Python in a Makefile is seeded and watched like any other.
_PROGRAMS = ("python", "python3", "ipython", "jupyter", "papermill", "pip", "pip3", "uv", "poetry", "pipenv", "conda")
_STAND_IN = """#!{python}
import importlib.util, sys
del sys.path[0]
spec = importlib.util.spec_from_file_location("_fairjudge_worker", {worker!r} + "/__init__.py")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module(spec.name + ".launch").main({job!r})
"""


def run_all(job: dict[str, Any], run_python: Callable[[dict[str, Any], dict[str, Any]], NoReturn]) -> NoReturn:
    """Leave with the status of the first step that had to succeed and failed. The note `step` says which it was."""
    status = 0
    for place, step in enumerate(job["steps"]):
        if status and not (step["call"] and step["call"]["model"]):  # a model that was saved first still counts
            continue
        if not status:
            Path(job["notes"], "step").write_text(str(place))
        if len(job["steps"]) == 1 or not (pid := os.fork()):
            _start(dict(job, keep_error=bool(status)), step, run_python)
        ended = os.waitpid(pid, 0)[1]
        if not (status or step["may_fail"]):
            status = 128 + os.WTERMSIG(ended) if os.WIFSIGNALED(ended) else os.WEXITSTATUS(ended)
    os._exit(status)


def _start(
    job: dict[str, Any], step: dict[str, Any], run_python: Callable[[dict[str, Any], dict[str, Any]], NoReturn]
) -> NoReturn:
    Path(step["folder"]).mkdir(parents=True, exist_ok=True)
    os.chdir(step["folder"])
    os.environ.update({**step["env"], **job["env"], "PWD": step["folder"]})
    if job["helped"]:
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), job["helpers"])))
    if step["stdout"]:
        os.dup2(os.open(step["stdout"], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644), 1)
    if step["shell"] is None:
        run_python(job, step)
    os.environ["PATH"] = f"{_stand_ins(job)}:{os.environ['PATH']}"
    bash = shutil.which("bash")
    shell = [bash, "-e"] if bash else ["/bin/sh", "-e"]
    os.execv(shell[0], [*shell, "-c", step["shell"]])


def _stand_ins(job: dict[str, Any]) -> Path:
    """Write the programs into a folder for the PATH, and into each environment that the project expects."""
    own = Path(job["notes"]).with_name("bin")
    saved = own.with_name("job.json")
    saved.write_text(json.dumps(dict(job, files=dict.fromkeys(job["files"], ""))))
    program = _STAND_IN.format(python=sys.executable, worker=str(Path(__file__).parent), job=str(saved))
    for folder in (own, *(Path(environment, "bin") for environment in job["environments"])):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "activate").touch()
        for name in (*_PROGRAMS, "python{}.{}".format(*sys.version_info)):
            (folder / name).touch(0o755)
            (folder / name).write_text(program)
    return own
