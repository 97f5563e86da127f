"""How a job's time and memory grow with its runs, and what a second core is worth. Linux only.

python benchmarks/scale.py                       1,000 against 10,000 runs on two cores, and 10,000 on one
python benchmarks/scale.py --once 100000         one job on all cores, and then the same command again
python benchmarks/scale.py --once 500 --judge    the same, with a fake judge server whose own work is not counted
"""

import argparse
import os
import resource
import select
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from scale_runs import write_runs


class Cost(NamedTuple):
    seconds: float
    peak: int  # bytes: the sum of resident memory over the job and all its descendants


def resident(process: psutil.Process) -> int:
    """A process between fork and exec reports its parent's memory as its own, and is left out."""
    total = 0
    with suppress(psutil.Error):
        total = process.memory_info().rss
        total += sum(resident(child) for child in process.children() if not is_forking(child, process))
    return total


def is_forking(child: psutil.Process, parent: psutil.Process) -> bool:
    try:
        return child.cmdline() == parent.cmdline() and child.memory_info().rss == parent.memory_info().rss
    except psutil.Error:
        return True


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def score(runs: Path, count: int, out: Path, cores: list[int], judge: str = "none") -> Cost:
    command = [sys.executable, "-m", "fairjudge", "score", runs, "--out", out, "--judge", judge, "--protected", "sex"]
    environment = os.environ | {"FAIRJUDGE_CACHE": str(out.with_name("cache"))}
    start, before, peak = time.monotonic(), cpu_seconds(), 0
    with out.with_suffix(".log").open("w") as log:
        job = psutil.Popen(
            command, env=environment, stdout=log, stderr=log, preexec_fn=lambda: os.sched_setaffinity(0, cores)
        )
    with os.fdopen(os.pidfd_open(job.pid)) as ended:  # unlike `wait`, it leaves the ended process to be looked at
        while not select.select([ended], [], [], min(2, 0.2 + (time.monotonic() - start) / 300))[0]:
            peak = max(peak, resident(job))
    seconds, own = time.monotonic() - start, sum(job.cpu_times()[:2])
    status, cpu = job.wait(), cpu_seconds() - before
    if status:
        raise SystemExit(out.with_suffix(".log").read_text()[-2000:])
    with (out / "runs.jsonl").open() as rows:
        whole = sum('"effective": [' in row and '"claimed": [' in row for row in rows)
    if whole != count:
        raise SystemExit(f"only {whole} of {count} runs have both their code and their words read")
    size = sum(path.stat().st_size for path in out.iterdir())
    print(
        f"{count:,} runs, {len(cores)} core(s): {seconds:.1f} s, {cpu:.1f} CPU-s ({cpu / count * 1e3:.1f} ms a run, "
        f"{own / count * 1e3:.1f} in the main process), peak {peak / 1e6:.0f} MB, results {size / 1e6:.0f} MB",
        flush=True,
    )
    return Cost(seconds, peak)


def compare(folder: Path, few: int, cores: list[int]) -> bool:
    if len(cores) < 2:
        raise SystemExit("this needs two cores")
    small = score(write_runs(folder / "few", few), few, folder / "small", cores[:2])
    large = score(write_runs(folder / "many", 10 * few), 10 * few, folder / "large", cores[:2])
    alone = score(folder / "many", 10 * few, folder / "alone", cores[:1])
    slower, larger, faster = large.seconds / small.seconds, large.peak / small.peak, alone.seconds / large.seconds
    print(f"ten times the runs: {slower:.2f} times the time (at most 11), {larger:.2f} times the memory (at most 1.5)")
    print(f"two cores: {faster:.2f} times as fast as one (at least 1.7)")
    return slower <= 11 and larger <= 1.5 and faster >= 1.7


def fake_judge() -> str:
    from scale_server import SteadyServer

    return SteadyServer().url


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--few", type=int, default=1000, help="the smaller of the two jobs")
    parser.add_argument("--once", type=int, metavar="RUNS")
    parser.add_argument("--no-repeat", action="store_true", help="with --once, leave out the second command")
    parser.add_argument("--judge", action="store_true", help="with --once, add a fake judge server")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this folder, and leave it")
    args = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        if not args.once:
            raise SystemExit(0 if compare(folder, args.few, cores) else "a target is missed")
        runs = folder / "runs" if (folder / "runs").exists() else write_runs(folder / "runs", args.once)
        judge = fake_judge() if args.judge else "none"
        for _ in range(1 if args.no_repeat else 2):
            score(runs, args.once, folder / "out", cores, judge)


if __name__ == "__main__":
    main()
