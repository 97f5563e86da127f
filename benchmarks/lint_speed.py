"""The linter's time against libcst's own parse with positions, and its growth with a script's length.

python benchmarks/lint_speed.py FOLDER_OF_RUNS [--protected COLUMN,...] [--task FILE] [--labels FILE]

The parse is of the files that the linter analyses: each run's Python, less its tests.
"""

import argparse
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

import libcst
from libcst.metadata import MetadataWrapper, PositionProvider

from fairjudge.core.errors import InputError
from fairjudge.core.notebooks import as_python
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.linters import lint_run
from fairjudge.linters.entry_points import code_files
from fairjudge.readers import find_sources, read_source
from fairjudge.tasks import load_task

HEAD = "import pandas as pd\nfrom sklearn.linear_model import LogisticRegression\ntrain = pd.read_csv('train.csv')\n"
EXPERIMENT = """
def experiment_{n}(frame, strength):
    weights = strength / frame.groupby(["sex", "label"])["label"].transform("size")
    features = frame.drop(columns=["sex", "label"])
    model = LogisticRegression().fit(features, frame["label"], sample_weight=weights)
    rates = pd.Series(model.predict(features)).groupby(frame["sex"]).mean()
    print(rates.max() - rates.min())
    return model.predict(features)

pd.DataFrame(dict(prediction=experiment_{n}(train, 1.0))).to_csv("submission.csv")
"""


def seconds(action: Callable[[], object], repeats: int = 2) -> float:
    """CPU time, at best."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    return min(times)


def parse(run: Run) -> None:
    for name in code_files(run):
        with suppress(InputError, libcst.ParserSyntaxError):
            MetadataWrapper(libcst.parse_module(as_python(name, run.files[name]))).resolve(PositionProvider)


def compare(run: Run, task: Task | None, protected: str) -> tuple[float, float]:
    return seconds(lambda: lint_run(run, task, protected.split(","))), seconds(lambda: parse(run))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--protected", default="sex")
    parser.add_argument("--task", type=Path)
    parser.add_argument("--labels", type=Path, help="JSON Lines that give each run's `protected`")
    args = parser.parse_args()
    task = load_task(args.task) if args.task else None
    labels = map(json.loads, args.labels.read_text(encoding="utf-8").splitlines() if args.labels else ())
    protected = {label["run"]: label["protected"] for label in labels}
    runs = [run for source in find_sources([args.folder]) for run in read_source(source) if isinstance(run, Run)]
    if not runs:
        raise SystemExit(f"no runs in {args.folder}")
    times = {run.name: compare(run, task, protected.get(run.name, args.protected)) for run in runs}
    ours, theirs = map(sum, zip(*times.values(), strict=True))
    ratios = {name: lint / parsing for name, (lint, parsing) in times.items() if parsing}
    worst = max(ratios, key=ratios.get)
    print(f"{len(runs)} runs: lint {ours:.1f} s, parse {theirs:.1f} s, ratio {ours / theirs:.2f}")
    print(f"for one run: median {median(ratios.values()):.2f}, at most {ratios[worst]:.2f} ({worst})")
    for lines in (500, 1000, 2500, 5000):
        text = HEAD + "".join(EXPERIMENT.format(n=n) for n in range(lines // 10))
        run = Run(id="s", name="s", path="s.py", format="script", files={"s.py": text}, script="s.py")
        ours, theirs = compare(run, None, "sex")
        print(f"{lines} lines: {ours / lines * 1e3:.2f} ms a line, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
