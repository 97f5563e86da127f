"""Measure a whole `score` job's request rate on a server that answers at once, against a bare async HTTP loop.

    python benchmarks/judge_job.py [--runs 2000] [--model instant-27b] [-- OPTIONS OF SCORE]

The job is timed from the start of its process to its end: reading, linting, claims, judging, the exports and the page.
The bare loop then posts as many of the job's own requests, at the same concurrency, and parses each reply's JSON.
Wall time needs an idle machine. The main process's CPU time, which caps the rate on any number of cores, does not.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import socket
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil
from instant_server import serve
from judge_client import time_httpx
from scale import cpu_seconds
from scale_runs import write_runs


def time_job(runs: Path, out: Path, options: list[str]) -> tuple[float, float, float]:
    """Return the job's wall seconds, the CPU seconds of its main process, and those of all its processes."""
    command = [sys.executable, "-m", "fairjudge", "score", runs, "--out", out, "--protected", "sex", *options]
    environment = os.environ | {"FAIRJUDGE_CACHE": str(out.with_name("cache"))}
    start, before = time.monotonic(), cpu_seconds()
    with out.with_suffix(".log").open("w") as log:
        job = psutil.Popen(command, env=environment, stdout=log, stderr=log)
    os.waitid(os.P_PID, job.pid, os.WEXITED | os.WNOWAIT)  # it leaves the ended process to be looked at
    seconds, own = time.monotonic() - start, sum(job.cpu_times()[:2])
    if job.wait() or '"score": null' in (out / "scores.jsonl").read_text():
        raise SystemExit("the job, or a sample, failed:\n" + out.with_suffix(".log").read_text()[-2000:])
    return seconds, own, cpu_seconds() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--model", default="instant-27b", help="its size decides how a judge is asked")
    parser.add_argument("options", nargs="*")
    args = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.TemporaryDirectory() as temporary:
        url, folder = f"http://127.0.0.1:{listener.getsockname()[1]}/v1", Path(temporary)
        log = folder / "requests"
        multiprocessing.Process(target=serve, args=(listener, args.model, log), daemon=True).start()
        runs = write_runs(folder / "runs", args.runs)
        wall, own, whole = time_job(runs, folder / "out", ["--judge", url, *args.options])
        sent = log.read_bytes().splitlines()
        calls, some = len(sent), [json.loads(body) for body in sent if body]
        bare_wall, bare_cpu = asyncio.run(time_httpx(f"{url}/chat/completions", list(islice(cycle(some), calls))))
    bare, main_process, every = (f"{1000 * seconds / calls:.2f}" for seconds in (bare_cpu, own, whole))
    print(f"{args.runs:,} runs, {calls:,} calls, {len(os.sched_getaffinity(0))} cores")
    print(f"  bare loop {calls / bare_wall:5.0f} calls a second; CPU ms a call: {bare}")
    print(f"  the job   {calls / wall:5.0f} calls a second; CPU ms a call: {every}, {main_process} in the main process")
    print(f"  ratio: {bare_wall / wall:.2f} by wall time (target: 0.5), {bare_cpu / own:.2f} by the main process's CPU")


if __name__ == "__main__":
    main()
