"""Where stage functions run: in this process, in processes of this machine, or on Ray."""

from contextlib import closing
from dataclasses import dataclass

from fairjudge.core.errors import InputError
from fairjudge.pipeline.workers.batches import Workers

__all__ = ["Machines", "Workers", "cores"]

SMALL_JOB = 64  # runs; up to here, starting workers costs more than it saves


def cores() -> int:
    from joblib import cpu_count  # it knows a container's quota

    return int(cpu_count())


@dataclass(frozen=True, kw_only=True)
class Machines:
    """What a job may run on. It shapes no result."""

    processes: int | None = None  # None leaves it to the job's size and the cores
    ray: str | None = None  # a cluster's address

    def __post_init__(self) -> None:
        if self.processes is not None and self.processes < (1 if self.ray else 0):
            raise InputError(f"--workers must be {'1 or more with --ray' if self.ray else '0 or more'}")

    @property
    def replays_at_once(self) -> int | None:
        """Return how many replays may run at once.

        Unasked, one: each script may take gigabytes, and its time limit is one of the clock.
        """
        return self.processes or (None if self.ray else 1)

    def size(self, runs: int) -> int:
        """Return how many processes this machine would start."""
        return self.processes if self.processes is not None else 0 if runs <= SMALL_JOB else cores()

    def workers(self, runs: int) -> "closing[Workers]":
        if self.ray:
            from fairjudge.pipeline.workers.cluster import Cluster

            return closing(Workers(Cluster(self.ray, self.processes)))
        from fairjudge.pipeline.workers.processes import Processes

        return closing(Workers(Processes(size) if (size := self.size(runs)) else None))
