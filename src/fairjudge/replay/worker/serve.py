"""The worker's loop. Requests and replies are lines of JSON: the set-up first, then one job for each execution."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import json
import os
import signal
import sys
from typing import Any

from . import child, files, watch

_PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform == "linux":
        prctl = ctypes.CDLL(None).prctl
        prctl(child.PR_SET_DUMPABLE, 0, 0, 0, 0)  # a script cannot trace the worker, or reach its pipes through /proc
        prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def reply(message: dict[str, Any]) -> None:
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    setup = json.loads(requests.readline())
    os.environ.update(setup["env"])
    preload(setup["imports"])
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets only the signals that it handles
    scratch = files.Scratch(setup["roots"])
    reply({})
    for line in requests:
        job = json.loads(line)
        scratch.fill(job)
        output = [os.pipe(), os.pipe()]
        pid = os.fork()
        if pid == 0:
            for descriptor in (requests.fileno(), replies.fileno()):
                os.dup2(0, descriptor)
            child.run(job, output)
        for _, write_end in output:
            os.close(write_end)
        result = watch.supervise(pid, [read_end for read_end, _ in output], job["limits"], scratch, requests.fileno())
        result.update(scratch.collect(job))
        result["reusable"] = scratch.wipe()
        reply(result)
    os._exit(0)


def preload(imports: list[tuple[str, list[str]]]) -> None:
    for module, names in imports:
        with contextlib.suppress(BaseException):  # the script meets the same failure when it gets there
            __import__(module, fromlist=names)
    if "numpy" in sys.modules:
        with contextlib.suppress(ImportError):
            __import__("numpy.random")  # it loads on first use, and can be seeded only once it is there
    sys.stdout.flush()
    sys.stderr.flush()
    gc.freeze()  # else each fork's collections would copy the libraries' pages
