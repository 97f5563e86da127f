"""Kill a job at seeded moments, resume it each time, and compare it with one that was never stopped.

python benchmarks/kills.py [--kills 50] [--runs 220] [--seed 0]

A job has two workers and a fake judge server. It is killed up to ten times before it may finish, and then the next
begins, with an empty store and reply cache. A kill is SIGKILL to the main process or to all of them, or Ctrl-C.
"""

import argparse
import json
import os
import random
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil
from scale_runs import write_runs
from scale_server import SteadyServer, prompt_of

from fairjudge.report.exports import EXPORTS
from fairjudge.report.html import REPORT_NAME

WAYS = ("SIGKILL", "SIGKILL to all", "Ctrl-C")
FILES = (*EXPORTS, REPORT_NAME)
# Whatever a job computes, it stores. So a finished stage that is done again shows as a result that is replaced.
WATCH = """
CREATE TABLE IF NOT EXISTS repeated (run, stage);
CREATE TRIGGER IF NOT EXISTS replaced BEFORE INSERT ON results BEGIN
    INSERT INTO repeated SELECT run, stage FROM results WHERE run = new.run AND stage = new.stage AND error IS NULL;
END;
CREATE TRIGGER IF NOT EXISTS deleted BEFORE DELETE ON results WHEN old.error IS NULL BEGIN
    INSERT INTO repeated VALUES (old.run, old.stage);
END;
"""


def query(path: Path, sql: str) -> list:
    """Nothing, until the job has made that table."""
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as db:
        return db.execute(sql).fetchall()
    return []


class Job:
    """One command, with a results folder and a reply cache of its own."""

    def __init__(self, folder: Path, runs: Path, server: SteadyServer, workers: int = 2) -> None:
        folder.mkdir()
        self.folder, self.out, self.server = folder, folder / "out", server
        self.store = self.out / "fairjudge.sqlite"
        options = ["--judge", server.url, "--repeats", "2", "--protected", "sex", "--workers", str(workers)]
        self.command = [sys.executable, "-m", "fairjudge", "score", str(runs), "--out", str(self.out), *options]
        self.command += ["--claims", "rules"]
        self.repeated_calls = self.stored_calls = 0

    def finished(self) -> int:
        return sum(count for (count,) in query(self.store, "SELECT count(*) FROM results WHERE error IS NULL"))

    def stored_prompts(self) -> set[str]:
        cache = self.folder / "cache/replies-1.sqlite"
        texts = dict(query(cache, "SELECT digest, text FROM texts"))
        prompts = (json.loads(parts) for (parts,) in query(cache, "SELECT DISTINCT prompt FROM replies"))
        return {"".join(texts[part] for part in parts[1:]) for parts in prompts}

    def run(self, way: str | None = None, results: int = 0, delay: float = 0) -> bool:
        """Kill it `delay` seconds after the store holds so many `results`. Returns whether it was still running."""
        if query(self.store, "SELECT count(*) FROM results"):
            with closing(sqlite3.connect(self.store)) as db:
                db.executescript(WATCH)
        stored, log = self.stored_prompts(), self.folder / "log"
        self.server.requests.clear()
        environment = os.environ | {"FAIRJUDGE_CACHE": str(self.folder / "cache")}
        with log.open("w") as file:
            job = psutil.Popen(self.command, env=environment, stdout=file, stderr=file, preexec_fn=_as_in_a_terminal)
            while way and job.poll() is None and self.finished() < results:
                time.sleep(0.05)
            time.sleep(delay)
            killed = bool(way) and _kill(job, way)
            status = job.wait()
        assert killed or status == 0, log.read_text()[-2000:]
        asked = set(map(prompt_of, self.server.requests))
        self.repeated_calls += len(asked & stored)
        self.stored_calls += len(asked & self.stored_prompts())
        return killed and status != 0

    def faults(self, unbroken: "Job") -> list[str]:
        differing = [name for name in FILES if (self.out / name).read_bytes() != (unbroken.out / name).read_bytes()]
        left = {path.name for path in self.out.iterdir()} - {path.name for path in unbroken.out.iterdir()}
        return [
            *(f"{name} differs" for name in differing),
            *(f"{name} was left behind" for name in left),
            *(f"{stage} was repeated on {run}" for run, stage in query(self.store, "SELECT * FROM repeated")),
            *[f"{self.repeated_calls} stored calls were repeated"] * bool(self.repeated_calls),
            *["no call was recognised in the cache, so repeats would not show"] * (not self.stored_calls),
        ]


def _as_in_a_terminal() -> None:
    os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell has background jobs ignore it


def _kill(job: psutil.Popen, way: str) -> bool:
    if job.poll() is not None:
        return False
    children = job.children(recursive=True)
    if way == "Ctrl-C":
        os.killpg(job.pid, signal.SIGINT)
    for process in {"SIGKILL": [job], "SIGKILL to all": [*children, job]}.get(way, []):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    job.wait()
    deadline = time.monotonic() + 120
    while any(map(_is_alive, children)):
        assert time.monotonic() < deadline, "a worker outlived its job"
        time.sleep(0.05)
    return True


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--runs", type=int, default=220, help="past 200, judging overlaps with linting")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chance, server, kills, faults = random.Random(args.seed), SteadyServer(), Counter(), []
    with tempfile.TemporaryDirectory() as temporary:
        runs = write_runs(Path(temporary, "runs"), args.runs)
        unbroken = Job(Path(temporary, "unbroken"), runs, server)
        unbroken.run()
        total = unbroken.finished()
        while kills.total() < args.kills:
            job = Job(Path(tempfile.mkdtemp(dir=temporary), "job"), runs, server)
            # One kill as it starts, eight on its way, and one as it writes the files.
            middle = sorted((chance.randrange(1, total), chance.uniform(0, 0.1)) for _ in range(8))
            moments = [(0, chance.uniform(0, 3)), *middle, (total, chance.uniform(0, 1))]
            for results, delay in moments[: args.kills - kills.total()]:
                way = chance.choice(WAYS)
                kills[way] += job.run(way, results, delay)
            job.run()
            faults += job.faults(unbroken)
            print(f"{kills.total()} kills, {len(faults)} faults", flush=True)
    print(", ".join(f"{count} {way}" for way, count in kills.items()), f"on jobs of {total} results")
    if faults:
        raise SystemExit("\n".join(faults[:50]))
    print("Every job gave the same files, byte for byte, and repeated no finished stage and no stored call.")


if __name__ == "__main__":
    main()
