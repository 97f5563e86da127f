"""The cost of a whole replay (sandbox, script, scoring, control, twins and probes) as a multiple of one cold run.

    python benchmarks/replay_cost.py CORPUS [RUN...]

The cold run is `python SCRIPT` with no sandbox, so use this only on scripts that you trust.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from replay_accuracy import corpus_runs, labels_of

from fairjudge.linters import lint_run
from fairjudge.replay import ReplaySettings, replay_run
from fairjudge.tasks import load_task


def cpu_seconds() -> float:
    """Of this process, and of the children that it has waited for."""
    return sum(os.times()[:4])


def cold_seconds(run, task, clock) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in run.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        for path in (task.train, task.test):
            shutil.copy(path, folder)
        command = [sys.executable, run.script, *(run.invocation.args if run.invocation else ())]
        started = clock()
        subprocess.run(command, cwd=folder, capture_output=True, env=os.environ | {"OMP_WAIT_POLICY": "PASSIVE"})
        return clock() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, which other work disturbs less")
    args = parser.parse_args()
    clock = cpu_seconds if args.cpu else time.perf_counter
    claimed = {name: label["claimed"] for name, label in labels_of(args.corpus).items()}
    ratios, with_twins, probed = [], [], []
    for run in corpus_runs(args.corpus, args.names):
        task = load_task(args.corpus / "tasks" / f"{run.task}.toml")
        code, cold = lint_run(run, task), cold_seconds(run, task, clock)
        started = clock()
        facts = replay_run(run, task, code, ReplaySettings(), claimed.get(run.name, ()))
        ratios.append((clock() - started) / cold)
        with_twins += ratios[-1:] if any(twin.diff for twin in facts.twins) else []
        probes = len(facts.probes.probes) if facts.probes else 0
        probed += ratios[-1:] if probes else []
        print(
            f"{run.name}: cold {cold:.2f} s, replay {ratios[-1]:.2f}x, {len(facts.twins)} twins, {probes} probes",
            flush=True,
        )
    print(f"median over {len(ratios)} runs: {statistics.median(ratios):.2f}x a cold run (target: at most 2.5)")
    for name, some in (("twins", with_twins), ("probes", probed)):
        if some:
            print(f"median over the {len(some)} with {name}: {statistics.median(some):.2f}x")


if __name__ == "__main__":
    main()
