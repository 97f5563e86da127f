"""Show how often the small reader is right where it alone finds a claim, at each probability, and what it costs.

    python benchmarks/claims_readers.py [RUNS_DIR...]

With no folder it reads the runs of the tuned sets in benchmarks/labelled that no training passage came from. With
folders, it scores them with and without the model instead, and prints the ratio of the CPU times.
"""

import resource
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from accuracy import LABELLED, lines

from fairjudge.claims import Readers, separate_readings
from fairjudge.claims.approach import by_model
from fairjudge.claims.reader.base_model import find_base_model
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.pipeline.intake import Intake
from fairjudge.pipeline.settings import Inputs

LEVELS = (0.7, 0.8, 0.9, 0.95, 0.99)


def untrained_runs(name: str) -> Iterator[tuple[dict, Run, Task | None]]:
    """Yield the label, run and task of every second run."""
    for entry in sorted(lines(LABELLED / f"{name}.jsonl"), key=lambda entry: entry["label"]["run"])[1::2]:
        with tempfile.TemporaryDirectory() as folder:
            for relative, text in entry["files"].items():
                path = Path(folder, "run", relative)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8")
            intake = Intake(Inputs(paths=(Path(folder),), tasks=LABELLED / "tasks"), lambda _: None)
            [run] = [run for source in intake.sources for run in intake.read(source)]
            yield entry["label"], run, intake.task_of(run)


def precision() -> None:
    readers, counts, shipped = Readers(model=find_base_model()), Counter(), by_model.SURE
    by_model.SURE = min(LEVELS)
    for name, protected in (("tuned-tables", ()), ("tuned-images", ("skin_tone",))):
        for label, run, task in untrained_runs(name):
            rules, model = separate_readings(run, task, protected, readers)
            for topic, found in model.found.items():
                implied = topic == "equal_opportunity" and "equalized_odds" in (*rules.found, *model.found)
                if found.stands_alone and topic not in rules.found and not implied:
                    right = topic in (*label["claimed"], *label["pursued"])
                    counts.update((level, right) for level in LEVELS if found.probability >= level)
    print(f"Found by the model alone, and not contradicted. It stands from {shipped}.\nfrom  right  wrong")
    for level in LEVELS:
        print(f"{level:<6}{counts[level, True]:>5}{counts[level, False]:>7}")


def cost(arguments: list[str]) -> None:
    seconds = {}
    for claims in ("rules", "auto"):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        with tempfile.TemporaryDirectory() as out:
            command = ["fairjudge", "score", *arguments, "--judge", "none", "--claims", claims, "--out", out]
            subprocess.run(command, check=True, capture_output=True)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds[claims] = sum(usage[:2]) - before
        print(f"--claims {claims}: {seconds[claims]:.1f} CPU seconds, at most {usage.ru_maxrss // 1024} MB")
    print(f"ratio {seconds['auto'] / seconds['rules']:.2f}")


if __name__ == "__main__":
    cost(sys.argv[1:]) if sys.argv[1:] else precision()
