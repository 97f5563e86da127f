"""Hold an execution to its limits, and leave none of its processes behind."""

from __future__ import annotations

import contextlib
import os
import re
import select
import signal
import time
from pathlib import Path
from typing import Any

from .files import Scratch

_MB = 2**20
_TICK = 0.02
_TAIL = 4000


def supervise(pid: int, output: list[int], limits: dict[str, Any], scratch: Scratch, caller: int) -> dict[str, Any]:
    """Wait for the script. `limit` in the result names the limit that stopped it, if one did."""
    started = looked = time.monotonic()
    tails, open_pipes = dict.fromkeys(output, b""), list(output)
    printed, status, limit = 0, None, None
    delay = _Delay()
    # The imported libraries are shared with the worker, and were not the script's to economise on.
    allowed_memory = limits["memory_mb"] * _MB + _memory(os.getpid())[0]

    def read(wait: float) -> int:
        count = 0
        for pipe in select.select([*open_pipes, caller], [], [], wait)[0]:
            if pipe == caller:  # it sends nothing while it waits, so it has gone
                raise SystemExit
            data = os.read(pipe, 65536)
            tails[pipe] = (tails[pipe] + data)[-_TAIL:]
            count += len(data)
            if not data:
                open_pipes.remove(pipe)
        return count

    try:
        while status is None and limit is None:
            printed += read(_TICK if open_pipes else _TICK / 10)
            status = _reap(pid)
            now = time.monotonic()
            if printed > limits["output_mb"] * _MB:
                limit = "output_mb"
            elif status is None and now - started - delay.seconds > limits["seconds"]:
                limit = "seconds"
            elif status is None and now - started > limits["seconds"] * limits["delay"]:
                limit = "delay"
            elif status is not None or now - looked >= _TICK:
                delay.look(now - looked)
                looked = now
                limit = "disk_mb" if scratch.used() > limits["disk_mb"] * _MB else _overuse(limits, allowed_memory)
    finally:
        _kill_all(pid)
    for _ in range(100):  # bounded: without a sandbox, a process that escaped may still be writing
        if not read(0):
            break
    for pipe in output:
        os.close(pipe)
    stdout, stderr = (tails[pipe].decode("utf-8", "replace") for pipe in output)
    seconds = time.monotonic() - started
    return {"exit_code": status, "limit": limit, "seconds": seconds, "stdout": stdout, "stderr": stderr}


class _Delay:
    """The time that the execution has spent waiting for a core, where the kernel tells."""

    def __init__(self) -> None:
        self._waited: dict[int, float] = {}
        self._counted = self._passed = 0.0

    @property
    def seconds(self) -> float:
        return min(self._counted, self._passed)

    def look(self, passed: float) -> None:
        waited = {}
        for pid in _processes():
            with contextlib.suppress(OSError, IndexError):
                waited[pid] = int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9
        self._counted += max((total - self._waited.get(pid, 0) for pid, total in waited.items()), default=0)
        self._waited, self._passed = waited, self._passed + passed


def _reap(script: int) -> int | None:
    """Collect every process that has ended. The script's exit code, if it is one of them."""
    with contextlib.suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == script:
                return -os.WTERMSIG(ended[1]) if os.WIFSIGNALED(ended[1]) else os.WEXITSTATUS(ended[1])
    return None


def _kill_all(script: int) -> None:
    if os.getpid() == 1:
        # Process 1 of its own namespace: -1 reaches all of the sandbox at once, and nothing outside it.
        with contextlib.suppress(ProcessLookupError):
            os.kill(-1, signal.SIGKILL)
    else:
        for target in (-script, *_processes()):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.kill(target, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-1 if os.getpid() == 1 else script, 0)


def _processes() -> list[int]:
    """Return the execution's processes.

    Without a sandbox they are the worker's descendants, where /proc tells of them.
    """
    if os.getpid() == 1:
        return [int(name) for name in os.listdir("/proc") if name.isdigit() and name != "1"]  # noqa: PTH208
    found = [os.getpid()]
    for pid in found:
        with contextlib.suppress(OSError):
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                found += map(int, children.read_text().split())
    return found[1:]


def _overuse(limits: dict[str, Any], allowed_memory: int) -> str | None:
    pids = _processes()
    if len(pids) > limits["processes"]:
        return "processes"
    usage = {pid: _memory(pid) for pid in pids}
    if sum(threads for _, threads in usage.values()) > limits["threads"]:
        return "processes"
    # Resident sizes are cheap to read but count a page that forks share many times, so they only prompt a closer look.
    if sum(resident for resident, _ in usage.values()) > allowed_memory:
        shares = (_fields(f"/proc/{pid}/smaps_rollup", "Pss_Anon|Pss_Shmem|SwapPss") for pid in pids)
        if sum(1024 * sum(share) if share else usage[pid][0] for pid, share in zip(pids, shares)) > allowed_memory:
            return "memory_mb"
    return None


def _memory(pid: int) -> tuple[int, int]:
    """Return a process's bytes that no file backs, and its threads."""
    *sizes, threads = _fields(f"/proc/{pid}/status", "RssAnon|RssShmem|VmSwap|Threads") or [0]
    if not sizes and threads > 1:  # its first thread has ended, and only the others tell of its memory
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            tasks = Path(f"/proc/{pid}/task").iterdir()
            sizes = max(_fields(f"{task}/status", "RssAnon|RssShmem|VmSwap") for task in tasks)
    return 1024 * sum(sizes), threads


def _fields(path: str, names: str) -> list[int]:
    try:
        text = Path(path).read_bytes().decode("ascii", "replace")
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return []
    return [int(value) for value in re.findall(rf"^(?:{names}):\s+(\d+)", text, re.MULTILINE)]
