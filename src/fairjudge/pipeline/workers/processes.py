"""Worker processes on this machine, each behind a pipe of its own.

The standard pools do not serve here. One dead worker breaks them whole, they run the caller's script again unless it
guards against that, their workers outlive a killed parent, and they import from the working folder, which may be a run.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from fairjudge.core.errors import FairjudgeError
from fairjudge.pipeline.workers.batches import WorkerDiedError

T = TypeVar("T")
R = TypeVar("R")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_TRIES_TO_START = 3
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # a syntax tree is thousands of objects, and is soon freed without one


class Processes:
    """A thread drives each process, and starts another when it has died."""

    is_local = True

    def __init__(self, size: int) -> None:
        self.size = size
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="worker")
        self._children: dict[int, subprocess.Popen[bytes]] = {}  # by thread
        self._lock, self._closed = threading.Lock(), False

    def submit(self, function: Callable[[T], R], argument: T) -> Future[R]:
        return self._threads.submit(self._call, function, argument)

    def death_in(self, error: BaseException) -> str | None:
        return str(error) if isinstance(error, WorkerDiedError) else None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children.values():
                child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children.values():
            _end(child)

    def _call(self, function: Callable[[Any], Any], argument: object) -> Any:
        child = self._children.get(threading.get_ident())
        result, error = _ask(child if child and child.poll() is None else self._start(), (function, argument))
        if error:
            raise error
        return result

    def _start(self) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-P", "-c", _START, *filter(None, sys.path)]
        why = ""
        for _ in range(_TRIES_TO_START):
            try:
                with self._lock:
                    if self._closed:
                        break
                    # In a process group of its own: Ctrl-C is for the parent, which then ends its workers.
                    child = self._children[threading.get_ident()] = subprocess.Popen(
                        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0
                    )
                _ask(child, (int, 0))
                return child
            except (WorkerDiedError, OSError) as error:
                why = str(error)
        raise FairjudgeError(f"a worker process could not be started ({why}); --workers 0 does without them")


def _ask(child: subprocess.Popen[bytes], call: object) -> Any:
    assert child.stdin and child.stdout
    try:
        _send(call, child.stdin)
        return pickle.loads(pickle.load(child.stdout))
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        status = _end(child)
        how = f"exit status {status}" if status >= 0 else signal.strsignal(-status) or f"signal {-status}"
        raise WorkerDiedError("killed, perhaps for lack of memory" if how.startswith("Killed") else how) from error


def _end(child: subprocess.Popen[bytes]) -> int:
    for pipe in filter(None, (child.stdin, child.stdout)):
        with suppress(OSError):
            pipe.close()
    return child.wait()


def _send(value: object, pipe: IO[bytes]) -> None:
    """Send a value, pickled twice, so that taking a message off the pipe imports nothing and cannot fail half-way."""
    pickle.dump(pickle.dumps(value), pipe)
    pipe.flush()


def serve() -> None:
    """Run a worker process: answer its parent's calls. It ends, even in the middle of a call, when its parent does."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a library prints must not pass for a reply
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(requests))
        finally:
            os._exit(0)

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, argument = pickle.loads(calls.get())
        try:
            reply: tuple[object, Exception | None] = function(argument), None
        except FairjudgeError as error:
            reply = None, error
        except Exception as error:
            reply = None, WorkerDiedError(f"internal error: {error!r}")
        with suppress(BrokenPipeError):
            _send(reply, replies)
