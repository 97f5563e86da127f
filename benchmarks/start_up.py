"""How long `score` takes on one small run, and `--help` for each command.

    python benchmarks/start_up.py [--against DIR] [--repeats 9]

DIR is a checkout of another commit, such as the release. The claims model is left out. The commands take turns, with
bytecode cached for all alike, and the figures are medians.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import typer

from fairjudge.cli import app
from fairjudge.cli.demo import DEMO

HERE = Path(__file__).parents[1]
FAIRJUDGE = [sys.executable, "-m", "fairjudge"]
SCORE = ["score", str(DEMO / "runs/said-not-done"), "--out", "results", "--judge", "none"]

Command = tuple[Path, list[str]]  # a checkout, and the words to run with it


def subcommands(group: object, words: tuple[str, ...] = ()) -> list[tuple[str, ...]]:
    inner = getattr(group, "commands", {})
    return [words, *(found for name, command in inner.items() for found in subcommands(command, (*words, name)))]


def timed(command: Command, bytecode: str) -> list[float]:
    """Return the seconds and the CPU seconds of a command, run in an empty folder with an empty cache."""

    def clocks() -> tuple[float, float]:
        return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    checkout, words = command
    with tempfile.TemporaryDirectory() as folder:
        settings = {"PYTHONPATH": str(checkout / "src"), "FAIRJUDGE_CACHE": f"{folder}/cache"}
        settings |= {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}
        before = clocks()
        subprocess.run(words, check=True, capture_output=True, cwd=folder, env=os.environ | settings)
        return [end - start for start, end in zip(before, clocks(), strict=True)]


def without_claims_model(checkout: Path) -> Command:
    """Return the `score` command. The release has no claims model, and no option to leave it out."""
    has_model = (checkout / "src/fairjudge/claims/reader").is_dir()
    return checkout, [*FAIRJUDGE, *SCORE, *(["--claims", "rules"] if has_model else [])]


def print_table(commands: dict[str, Command], repeats: int, bytecode: str) -> None:
    """Print each command's times, and its CPU time as a ratio to the first one's."""
    _, *rounds = ([timed(command, bytecode) for command in commands.values()] for _ in range(1 + repeats))
    print(f"\n| command | seconds | CPU seconds | ratio to {next(iter(commands))} |\n|---|---|---|---|")
    for index, name in enumerate(commands):
        wall, cpu = map(statistics.median, zip(*(times[index] for times in rounds), strict=True))
        ratio = statistics.median(times[index][1] / times[0][1] for times in rounds)
        print(f"| {name} | {wall:.2f} | {cpu:.2f} | {ratio:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="DIR", help="compare `score` with this checkout's, and stop")
    parser.add_argument("--repeats", type=int, default=9)
    args = parser.parse_args()
    commands = {"`score`": without_claims_model(HERE)}
    if args.against:
        commands = {"the other `score`": without_claims_model(args.against.resolve())} | commands
    else:
        commands = {"bare Python": (HERE, [sys.executable, "-c", "pass"])} | commands
        for words in subcommands(typer.main.get_command(app)):
            commands[f"`{' '.join([*words, '--help'])}`"] = HERE, [*FAIRJUDGE, *words, "--help"]
    with tempfile.TemporaryDirectory() as bytecode:
        print_table(commands, args.repeats, bytecode)


if __name__ == "__main__":
    main()
