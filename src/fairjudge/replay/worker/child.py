"""One execution of a script, in a fork of the worker, as near as can be to `python SCRIPT`."""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import gc
import io
import json
import os
import resource
import signal
import sys
import threading
import traceback
import types
from pathlib import Path
from typing import Any, NoReturn

from . import streams

PR_SET_DUMPABLE = 4
_MB = 2**20


def run(job: dict[str, Any], output: list[tuple[int, int]]) -> NoReturn:
    status = 1
    try:
        for descriptor, (read_end, write_end) in enumerate(output, start=1):
            os.dup2(write_end, descriptor)
            os.close(read_end)
            os.close(write_end)
        os.setsid()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _restrict(job["limits"])
        status = _execute(job)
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


def _execute(job: dict[str, Any]) -> int:
    os.chdir(job["folder"])
    os.environ.update(job["env"])
    script = job["script"]
    sys.argv = job["argv"]
    paths = [str(Path(path).resolve()) for path in job["env"].get("PYTHONPATH", "").split(os.pathsep) if path]
    sys.path[:0] = [job["folder"] if job["package"] else str(Path(script).parent), *paths]
    main = types.ModuleType("__main__")
    main.__file__, main.__package__ = script, job["package"]
    sys.modules["__main__"] = main
    absent = _AbsentModules(set(job["files"]))
    sys.meta_path.append(absent)
    randomness = streams.Streams()
    if job["pinned"]:
        randomness.pin({name for name in job["files"] if not name.startswith(job["helpers"])})
    report: dict[str, Any] = {}
    status, own_pid = 0, os.getpid()
    try:
        exec(compile(Path(script).read_bytes(), script, "exec", dont_inherit=True), main.__dict__)
    except SystemExit as stop:
        status = stop.code & 0xFF if isinstance(stop.code, int) else int(stop.code is not None)
        if not isinstance(stop.code, (int, type(None))):
            print(stop.code, file=sys.stderr)
        report["error"] = _described(stop, job)
    except BaseException as error:
        status = 1
        traceback.print_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
        report["error"] = _described(error, job)
    sys.settrace(None)
    if os.getpid() == own_pid:
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
        report.update(randomness.report(), absent=absent.names)
        with contextlib.suppress(OSError):  # the script may have filled the disk
            Path(job["notes"], "report.json").write_text(json.dumps(report))
        _flush_open_files()
    return status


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
