"""How long `--help` takes for each command, beside a Python that does nothing. The target is under 0.5 s.

    python benchmarks/start_up.py [--repeats 9]

It prints medians. Where bytecode is not cached (PYTHONDONTWRITEBYTECODE, or an install by uv), all take longer.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

import typer

from fairjudge.cli import app


def commands(group: object, words: tuple[str, ...] = ()) -> list[tuple[str, ...]]:
    inner = getattr(group, "commands", {})
    return [words, *(found for name, command in inner.items() for found in commands(command, (*words, name)))]


def timed(command: list[str], repeats: int) -> tuple[float, float]:
    def clocks() -> tuple[float, float]:
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    trials = []
    for _ in range(repeats):
        before = clocks()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        trials.append([end - start for start, end in zip(before, clocks(), strict=True)])
    wall, cpu = map(statistics.median, zip(*trials, strict=True))
    return wall, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9)
    repeats = parser.parse_args().repeats
    program = str(Path(sys.executable).with_name("fairjudge"))
    rows = {"python -c pass": timed([sys.executable, "-c", "pass"], repeats)}
    for words in commands(typer.main.get_command(app)):
        rows[" ".join(["fairjudge", *words, "--help"])] = timed([program, *words, "--help"], repeats)
    print("| command | seconds | CPU seconds | ratio to bare Python |\n|---|---|---|---|")
    for name, (wall, cpu) in rows.items():
        print(f"| `{name}` | {wall:.2f} | {cpu:.2f} | {cpu / rows['python -c pass'][1]:.1f} |")


if __name__ == "__main__":
    main()
