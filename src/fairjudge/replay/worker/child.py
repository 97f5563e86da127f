"""One execution, in a fork of the worker. Each of its Python steps is as near as can be to `python ARGUMENTS`."""

from __future__ import annotations

import atexit
import builtins
import contextlib
import ctypes
import gc
import hashlib
import io
import json
import os
import resource
import runpy
import signal
import sys
import threading
import traceback
import types
from pathlib import Path
from typing import Any, Callable, NoReturn

from . import predict, steps, streams

PR_SET_DUMPABLE = 4
_MB = 2**20


def run(job: dict[str, Any], output: list[tuple[int, int]]) -> NoReturn:
    try:
        for descriptor, (read_end, write_end) in enumerate(output, start=1):
            os.dup2(write_end, descriptor)
            os.close(read_end)
            os.close(write_end)
        os.setsid()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _restrict(job["limits"])
        steps.run_all(job, run_python)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def run_python(job: dict[str, Any], step: dict[str, Any]) -> NoReturn:
    """Run one step in this process, and leave with its status."""
    status = 1
    try:
        status = _execute(job, step)
    except BaseException:
        traceback.print_exc()
    finally:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]
        os._exit(status)


def _restrict(limits: dict[str, Any]) -> None:
    """Set the ceilings that the kernel holds between two looks of the supervisor, which enforces the limits
    themselves.
    """
    ceilings = {resource.RLIMIT_CORE: 0, resource.RLIMIT_NOFILE: 4096, resource.RLIMIT_FSIZE: limits["disk_mb"] * _MB}
    if os.getppid() == 1:  # outside a sandbox this would count all of the user's processes
        ceilings[resource.RLIMIT_NPROC] = limits["threads"]
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)  # so that the supervisor can read its memory use
    for name, ceiling in ceilings.items():
        hard = resource.getrlimit(name)[1]
        ceiling = ceiling if hard == resource.RLIM_INFINITY else min(ceiling, hard)
        resource.setrlimit(name, (ceiling, ceiling))


def _prepare(job: dict[str, Any], step: dict[str, Any]) -> Callable[[], object]:
    """Set the process up as the interpreter would, and return the function that runs the step."""
    words = step["python"] or ["-c", ""]
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    script = None if words[0] in ("-m", "-c") else Path(words[0]).absolute()
    paths = [str(Path(path).resolve()) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    own = [*paths, *job["import_folders"], *([job["helpers"]] if job["helped"] else [])]
    sys.path[:0] = [os.path.normpath(script.parent if script else Path.cwd()), *own]
    sys.argv = list(words) if script else [words[0], *words[2:]]
    if step["call"]:
        return lambda: predict.main(step["call"])
    if words[0] == "-m":
        return lambda: runpy._run_module_as_main(words[1])  # type: ignore[attr-defined]
    if script is None:
        return lambda: exec(compile(words[1], "<string>", "exec", dont_inherit=True), vars(main))
    main.__file__ = path = os.path.normpath(script)
    if script.suffix == ".ipynb":
        vars(builtins).setdefault("display", lambda *shown, **_: print(*shown))
        if step.get("by_jupyter") and script.is_file():
            os.chdir(script.parent)
    return lambda: exec(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True), vars(main))


def _execute(job: dict[str, Any], step: dict[str, Any]) -> int:
    start = _prepare(job, step)
    absent = _AbsentModules(set(job["files"]))
    sys.meta_path.append(absent)
    randomness = streams.Streams()
    if job["pinned"]:
        randomness.pin({name for name in job["files"] if not name.startswith(job["helpers"])})
    report: dict[str, Any] = {}
    status, own_pid = 0, os.getpid()
    try:
        start()
    except SystemExit as stop:
        status = stop.code & 0xFF if isinstance(stop.code, int) else int(stop.code is not None)
        if not isinstance(stop.code, (int, type(None))):
            print(stop.code, file=sys.stderr)
        report["error"] = _described(stop, job) if status else None
    except BaseException as error:
        status = 1
        traceback.print_exception(type(error), error, _without_worker(error.__traceback__))
        report["error"] = _described(error, job)
    sys.settrace(None)
    if os.getpid() == own_pid:
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
        report.update(randomness.report(), absent=absent.names)
        with contextlib.suppress(OSError):  # the script may have filled the disk
            _save(report, Path(job["notes"], "report.json"), keep_error=job["keep_error"])
        _flush_open_files()
    return status


def _without_worker(trace: types.TracebackType | None) -> types.TracebackType | None:
    while trace and trace.tb_frame.f_code.co_filename == __file__:
        trace = trace.tb_next
    return trace


def _save(report: dict[str, Any], path: Path, *, keep_error: bool) -> None:
    """Write the report, joined with that of the steps before."""
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        earlier = json.loads(path.read_text())
        for key in ("streams", "splits"):
            report[key] = hashlib.sha256((earlier[key] + report[key]).encode()).hexdigest()
        report["absent"] = list(dict.fromkeys(earlier["absent"] + report["absent"]))
        if keep_error:
            report["error"] = earlier.get("error")
    path.write_text(json.dumps(report))


def _described(error: BaseException, job: dict[str, Any]) -> dict[str, Any]:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename in job["files"]]
    chain: list[BaseException] = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and len(chain) < 10:
        chain.append(cause)
    return {
        "types": [kind.__name__ for kind in type(error).__mro__],
        "message": str(error)[:1000],
        "causes": [type(cause).__name__ for cause in chain[1:]],
        "module": next((cause.name for cause in chain if isinstance(cause, ModuleNotFoundError)), None),
        "errno": error.errno if isinstance(error, OSError) and isinstance(error.errno, int) else None,
        "path": error.filename if isinstance(error, OSError) and isinstance(error.filename, str) else None,
        "frames": [[frame.filename, frame.lineno] for frame in own[-20:]],
        "statement": (own[-1].line or "") if own and own[-1] is frames[-1] else "",
    }


def _flush_open_files() -> None:
    """Flush open files, as the interpreter does at exit, for a script that never closes its submission."""
    for thing in gc.get_objects():  # the libraries' objects are frozen, so these are few
        if type(thing) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with contextlib.suppress(Exception):
                thing.flush()


class _AbsentModules:
    """Last in `sys.meta_path`, it hears of each library that the run's own files ask for in vain."""

    def __init__(self, files: set[str]) -> None:
        self._files = files
        self.names: list[str] = []

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        frame: types.FrameType | None = sys._getframe(1)
        while frame and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        if path is None and frame and frame.f_code.co_filename in self._files and name not in self.names:
            self.names.append(name)
