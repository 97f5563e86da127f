"""Where stage functions run: in this process, in processes of this machine, or on Ray."""

from collections.abc import Collection
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.core.task import Limits
from fairjudge.pipeline.workers.batches import Workers

__all__ = ["Machines", "Workers", "cores"]

SMALL_JOB = 64  # runs; up to here, starting workers costs more than it saves
_LIBRARIES_MB = 512  # that a replay takes beyond its task's limit


def cores() -> int:
    from joblib import cpu_count  # it knows a container's quota

    return int(cpu_count())


def free_memory() -> int:
    """Return the bytes that are free on this machine, or within its container's limit."""
    import psutil

    free = int(psutil.virtual_memory().available)
    with suppress(OSError, ValueError):  # no such file, or "max"
        return min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return free


@dataclass(frozen=True, kw_only=True)
class Machines:
    """What a job may run on. It shapes no result."""

    processes: int | None = None  # None leaves it to the job's size and the cores
    ray: str | None = None  # a cluster's address

    def __post_init__(self) -> None:
        if self.processes is not None and self.processes < (1 if self.ray else 0):
            raise InputError(f"--workers must be {'1 or more with --ray' if self.ray else '0 or more'}")

    def replays_at_once(self, limits: Collection[Limits] = (Limits(),)) -> int | None:
        """Return how many replays may run at once: unasked, one for each core that the free memory allows.

        `limits` are those of the runs' tasks. Scripts that share a GPU take turns. None leaves it to Ray.
        """
        if self.ray or self.processes is not None:
            return self.processes or (None if self.ray else 1)
        if any(each.gpu for each in limits):
            return 1
        needed = max((each.memory_mb for each in limits), default=0) + _LIBRARIES_MB
        return max(1, min(cores(), free_memory() // (needed * 2**20)))

    def replay_workers(self, workers: Workers, at_once: int | None) -> AbstractContextManager[Workers]:
        """Return the job's workers or, for a job that was too small to have any, enough for its replays."""
        if workers.pool or not at_once or at_once == 1:
            return nullcontext(workers)
        from fairjudge.pipeline.workers.processes import Processes

        more = Workers(Processes(at_once))
        more.meanwhile = workers.meanwhile
        return closing(more)

    def size(self, runs: int) -> int:
        """Return how many processes this machine would start."""
        return self.processes if self.processes is not None else 0 if runs <= SMALL_JOB else cores()

    def workers(self, runs: int) -> "closing[Workers]":
        if self.ray:
            from fairjudge.pipeline.workers.cluster import Cluster

            return closing(Workers(Cluster(self.ray, self.processes)))
        from fairjudge.pipeline.workers.processes import Processes

        return closing(Workers(Processes(size) if (size := self.size(runs)) else None))
