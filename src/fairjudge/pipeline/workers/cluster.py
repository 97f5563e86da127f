"""Workers on a Ray cluster. Ray schedules each call, and makes it again elsewhere if its worker or node dies."""

import logging
import os
import socket
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import chdir
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import fairjudge
from fairjudge.core.errors import FairjudgeError, InputError
from fairjudge.pipeline.fingerprints import code_of

T = TypeVar("T")
R = TypeVar("R")

_RETRIES = 2


class Cluster:
    is_local = False

    def __init__(self, address: str, size: int | None) -> None:
        try:
            import ray
        except ImportError as error:
            raise InputError("--ray needs Ray: pip install 'fairjudge[ray]'") from error
        self._ray: Any = ray
        self._connected_here = not ray.is_initialized()  # a caller in Python may have its own connection
        if self._connected_here:
            _connect(ray, address)
        self.size = size or max(1, int(self._ray.cluster_resources().get("CPU", 1)))
        self._remote = self._ray.remote(num_cpus=1, max_retries=_RETRIES)(_on_node)
        self._setting = Path.cwd(), _installation()

    def submit(self, function: Callable[[T], R], argument: T) -> Future[R]:
        outer = Future[R]()

        def settle(inner: Future[R | FairjudgeError]) -> None:
            if error := inner.exception():
                outer.set_exception(error if self.death_in(error) else _explained(error))
            elif isinstance(result := inner.result(), FairjudgeError):
                outer.set_exception(result)
            else:
                outer.set_result(result)

        self._remote.remote(*self._setting, function, argument).future().add_done_callback(settle)
        return outer

    def death_in(self, error: BaseException) -> str | None:
        errors = self._ray.exceptions
        died = errors.WorkerCrashedError, errors.OutOfMemoryError, errors.NodeDiedError, errors.ObjectLostError
        return f"Ray's {type(error).__name__}" if isinstance(error, died) else None

    def close(self) -> None:
        if self._connected_here:
            self._ray.shutdown()


def _connect(ray: Any, address: str) -> None:
    try:
        if address != "auto":  # Ray would try a wrong address for minutes, and take "local" as a wish for a new cluster
            parts = urlsplit(address if "://" in address else f"//{address}")
            if not (parts.hostname and parts.port):
                raise ValueError("give HOST:PORT, ray://HOST:PORT or auto")
            socket.create_connection((parts.hostname, parts.port), timeout=10).close()
        # Ray has its workers import from the working folder, which may hold a run's code.
        with chdir(Path(fairjudge.__file__).parents[1]):
            ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, ImportError, ray.exceptions.RayError) as error:
        raise InputError(f"--ray {address}: cannot connect: {error}") from error


def _installation() -> str:
    packages = ("readers", "pipeline", "store", "linters", "claims", "replay", "tasks")
    return code_of(*packages, libraries=("ruff", "pylint"))


def _on_node(folder: Path, installation: str, function: Callable[[T], R], argument: T) -> R | FairjudgeError:
    """Call a function on a Ray node. Our errors are returned, since Ray would wrap them in a traceback."""
    node = f"the Ray node {socket.gethostname()}"
    if installation != _installation():
        return InputError(f"{node} has another version of fairjudge, or of a library that shapes results")
    try:
        os.chdir(folder)
    except OSError:
        return InputError(f"{node} does not see {folder}; the working folder, runs and tasks must be shared")
    try:
        return function(argument)
    except FairjudgeError as error:
        return error


def _explained(error: BaseException) -> FairjudgeError:
    cause = str(error).strip().rpartition("\n")[2]
    return FairjudgeError(
        f"Ray failed ({type(error).__name__}: {cause}). Every node needs this fairjudge installed. "
        "What is done is kept: repeat the command to go on."
    )
