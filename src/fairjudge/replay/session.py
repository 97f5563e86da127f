"""Drive one worker process, which executes versions of one run's script, one after another."""

import base64
import contextlib
import hashlib
import json
import math
import os
import select
import shutil
import signal
import subprocess
import tempfile
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any, Self

from fairjudge.core.task import Task
from fairjudge.replay import sandbox, seccomp
from fairjudge.replay.interpreter import PythonInstallation
from fairjudge.replay.layout import SandboxLayout

_START = """
import importlib.util, sys
del sys.path[0]
spec = importlib.util.spec_from_file_location("_fairjudge_worker", sys.argv[1] + "/__init__.py")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module(spec.name + ".serve").main()
"""
_HOME, _NOTES, _HELPERS = "/home/agent", "/tmp/.fairjudge/notes", "/tmp/.fairjudge/helpers"
_SHARED = sandbox.OWN / "shared"
_IMPORT_SECONDS = 300
_GRACE_SECONDS = 60  # for the worker's own work around an execution
_MOST_DELAY = 10  # times the limit on seconds, which leaves out the wait for a core on a busy machine
_THREADS_A_PROCESS = 64
_LONGEST_REPLY = 256 * 2**20


class WorkerError(Exception):
    """The worker did not start, or stopped answering."""


@dataclass(frozen=True, kw_only=True)
class Execution:
    exit_code: int | None  # negative for a signal; None if a limit stopped it
    limit: str | None  # the field of Limits that it went over, or "delay"
    seconds: float
    stdout: str
    stderr: str
    submission: str | None = None  # its path in the sandbox
    content: bytes = b""
    others: list[str] = field(default_factory=list)  # submissions that were written before it
    step: int = 0  # the place of the last one that was started
    tables: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # places of the data that it is known not to have read
    # Written from within the script's process, which could forge them: they explain an outcome, and never score it.
    notes: dict[str, str] = field(default_factory=dict)


class Session:
    def __init__(self, interpreter: PythonInstallation, task: Task, *, sandboxed: bool) -> None:
        self._interpreter, self._task = interpreter, task
        self.view = sandbox.view_for(interpreter, task) if sandboxed else sandbox.Mounts({}, {})
        # Without a sandbox, a temporary folder stands for its root.
        self._stand_in = None if sandboxed else tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._root = str(Path(self._stand_in.name).resolve()) if self._stand_in else ""
        self._shared = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # the sandbox can read it
        self.view.mounts[_SHARED] = Path(self._shared.name)
        self._names: dict[Path | bytes, str] = {}
        self._worker: subprocess.Popen[bytes] | None = None
        self._log: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._log.close()
        self._shared.cleanup()
        if self._stand_in:
            self._stand_in.cleanup()

    def execute(
        self,
        layout: SandboxLayout,
        *,
        files: dict[str, str] | None = None,
        helpers: dict[str, str] | None = None,
        env: dict[str, str] | None = None,
        tables: dict[Path, bytes] | None = None,
        pinned: bool = False,
        seconds: float = math.inf,
    ) -> Execution:
        """Run the script, with `files` in place of the run's own, and with `helpers` importable.

        `tables` gives other content for the task's files, such as `task.train`, at every place where they appear.
        With `pinned`, what one line draws from a random stream has no bearing on what the next line gets.
        `seconds` can lower the task's limit.
        """
        try:
            if self._worker is None:
                self._start(layout)
            job = self._job(layout, files or {}, helpers or {}, env or {})
            altered = {place: tables[path] for place, path in layout.data.items() if tables and path in tables}
            job["data"] |= {self._root + place: self._share(content) for place, content in altered.items()}
            job["limits"]["seconds"] = seconds = min(seconds, self._task.limits.seconds)
            reply = self._ask(job | {"pinned": pinned}, seconds * _MOST_DELAY)
        except WorkerError:
            self._stop()
            raise
        if not reply.pop("reusable"):
            self._stop()
        noted = reply["notes"].pop("step", "")
        reply["step"] = next((at for at in range(len(layout.steps)) if str(at) == noted), 0)
        return Execution(content=base64.b64decode(reply.pop("content", "")), **reply)

    def _share(self, content: Path | bytes) -> str:
        """Copy a file, or write bytes, to where the worker can read them. Return the path that the worker sees."""
        key = content if isinstance(content, Path) else hashlib.sha256(content).digest()
        if key not in self._names:
            copy = Path(self._shared.name, str(len(self._names)))
            shutil.copy2(content, copy) if isinstance(content, Path) else copy.write_bytes(content)
            self._names[key] = str(copy if self._root else _SHARED / copy.name)
        return self._names[key]

    def _job(self, layout: SandboxLayout, files: dict[str, str], helpers: dict[str, str], env: dict[str, str]) -> Any:
        root, limits = self._root, self._task.limits
        sources = {path: str(path if root else place) for place, path in sandbox.visible_data(self._task).items()}

        def moved(text: str) -> str:
            return layout.moved(text, root)

        texts = {f"{root}{layout.root}/{name}": moved(text) for name, text in (layout.files | files).items()}
        texts |= {f"{root}{_HELPERS}/{name}": text for name, text in helpers.items()}
        copies = {f"{root}{layout.root}/{name}": self._share(one) for name, one in layout.copy.files.items()}
        steps = [
            {
                "folder": root + step.folder,
                "python": [moved(word) for word in step.python],
                "shell": step.shell and moved(step.shell),
                "call": step.call and step.call | {key: f"{root}{step.call[key]}" for key in ("rows", "output")},
                "env": {name: moved(value) for name, value in step.env.items()},
                "stdout": step.stdout and moved(step.stdout),
                "may_fail": step.may_fail,
            }
            for step in layout.steps
        ]
        return {
            "files": texts,
            "system_files": {} if root else _system_files(),
            "copies": copies,
            "data": {root + place: sources[source] for place, source in layout.data.items()},
            "folders": [root + folder for folder in (_HOME, *layout.folders)],
            "notes": root + _NOTES,
            "helpers": root + _HELPERS,
            "helped": bool(helpers),
            "steps": steps,
            "env": env | ({"FAIRJUDGE_NOTES": root + _NOTES} if helpers else {}),
            "imports": layout.imports,
            "import_folders": [root + folder for folder in layout.import_folders],
            "environments": [root + folder for folder in layout.environments],
            "wanted": layout.wanted,
            "limits": asdict(limits)
            | {"threads": max(1024, limits.processes * _THREADS_A_PROCESS), "delay": _MOST_DELAY},
        }

    def _start(self, layout: SandboxLayout) -> None:
        words = [str(self._interpreter.executable), "-c", _START]
        with tempfile.TemporaryFile() as rules:
            if self._root:
                words, passed = [*words, str(sandbox.WORKER)], []
                Path(self._root, "tmp").mkdir(exist_ok=True)
            else:
                program = seccomp.program(root=os.getuid() == 0, gpu=self._task.limits.gpu)
                rules.write(program or b"")
                rules.seek(0)
                passed = [rules.fileno()] if program else []
                prefix = sandbox.command(self.view, self._task, rules.fileno() if program else None)
                words = [*prefix, *words, str(sandbox.OWN / "worker")]
            try:
                self._worker = subprocess.Popen(
                    words,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._log,
                    env=self._environment(layout),
                    cwd=self._root or "/",
                    pass_fds=passed,
                    start_new_session=True,
                )
            except OSError as error:
                raise WorkerError(str(error)) from error
        forks = any(step.shell is None for step in layout.steps)  # a shell starts interpreters of its own
        roots = [self._root] if self._root else ["/", "/dev/shm"]
        env = {name: value for name, value in layout.env.items() if name not in ("PYTHONPATH", "PATH")}
        self._ask({"env": env, "imports": layout.imports if forks else [], "roots": roots}, _IMPORT_SECONDS)

    def _environment(self, layout: SandboxLayout) -> dict[str, str]:
        hash_seed = layout.env.get("PYTHONHASHSEED", "")
        env = {
            "PATH": f"{self._interpreter.executable.parent}:/usr/local/bin:/usr/bin:/bin",
            "HOME": self._root + _HOME,
            "TMPDIR": self._root + "/tmp",
            "USER": "agent",
            "LANG": "C.UTF-8",
            "PYTHONUTF8": "1",
            "PYTHONUNBUFFERED": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONHASHSEED": hash_seed if hash_seed.isdecimal() else "0",
            "MPLBACKEND": "Agg",
            "HF_HUB_OFFLINE": "1",
            "OMP_WAIT_POLICY": "PASSIVE",  # threads that spin make a small fit a hundred times slower on a busy machine
        }
        if self._interpreter.user_base:
            env["PYTHONUSERBASE"] = self._interpreter.user_base
        # The caller's share of the machine holds for scripts too.
        shares = ("OMP_NUM_THREADS", *(["CUDA_VISIBLE_DEVICES"] if self._task.limits.gpu else []))
        return env | {name: os.environ[name] for name in shares if name in os.environ}

    def _ask(self, request: Any, seconds: float) -> dict[str, Any]:
        assert self._worker and self._worker.stdin and self._worker.stdout
        deadline = time.monotonic() + seconds + _GRACE_SECONDS
        with contextlib.suppress(BrokenPipeError):  # the read below tells why
            self._worker.stdin.write(json.dumps(request).encode() + b"\n")
            self._worker.stdin.flush()
        waiting = select.poll()
        waiting.register(self._worker.stdout, select.POLLIN)
        reply = bytearray()
        while not reply.endswith(b"\n"):
            if (left := deadline - time.monotonic()) < 0 or len(reply) > _LONGEST_REPLY:
                raise WorkerError("the sandbox stopped answering")
            if waiting.poll(1000 * min(left, 60)):
                if not (data := os.read(self._worker.stdout.fileno(), 2**20)):
                    self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 1000))
                    raise WorkerError(self._log.read().decode(errors="replace").strip() or "the sandbox was ended")
                reply += data
        answer: dict[str, Any] = json.loads(reply)
        return answer

    def _stop(self) -> None:
        if self._worker is None:
            return
        worker, self._worker = self._worker, None
        assert worker.stdin and worker.stdout
        # At the end of its input the worker kills what is running and leaves, so nothing survives an interrupt either.
        with contextlib.suppress(OSError):
            worker.stdin.close()
        try:
            worker.wait(timeout=2)
        except subprocess.TimeoutExpired:
            os.killpg(worker.pid, signal.SIGKILL)
            worker.wait()
        worker.stdout.close()


def _system_files() -> dict[str, str]:
    """Return the files by which an ordinary machine knows its user's name and its own."""
    return {
        "/etc/passwd": f"agent:x:{os.getuid()}:{os.getgid()}::{_HOME}:/bin/sh\n",
        "/etc/group": f"agent:x:{os.getgid()}:\n",
        "/etc/hosts": "127.0.0.1 localhost sandbox\n",
    }
