"""Time the scoring of large submissions, intervals included, against reading the same two tables with pandas.

python benchmarks/score_submission.py
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from fairjudge.replay import score_submission
from fairjudge.tasks import load_task

SMALL, LARGE, REPEATS = 30_000, 300_000, 3
MOST_GROWTH, MOST_OVER_PANDAS = 12, 20
FORMS = {"decisions and scores": (2, True), "decisions alone": (2, False), "scores, 12 groups": (12, True)}
TASK = """
[data]
answers = "answers.csv"
id = "id"
label = "label"
[protected]
column = "group"
privileged = "g0"
[goal]
metric = "disparate_impact"
min = 0.8
max = 1.25
"""


def write(folder: Path, rows: int, groups: int, scores: bool, seed: int) -> None:
    random = np.random.default_rng(seed)
    score, ids = random.random(rows), random.permutation(rows) + 1000
    answers = {"id": ids, "group": random.choice([f"g{n}" for n in range(groups)], rows)}
    pd.DataFrame(answers | {"label": 1 * (random.random(rows) < score)}).to_csv(folder / "answers.csv", index=False)
    submission = pd.DataFrame({"id": ids, "prediction": 1 * (score > 0.5)} | ({"score": score} if scores else {}))
    submission.sample(frac=1, random_state=seed).to_csv(folder / "submission.csv", index=False)
    (folder / "task.toml").write_text(TASK)


def score(folder: Path) -> None:
    model = score_submission(folder / "submission.csv", load_task(folder / "task.toml"))
    assert "disparate_impact" in model.intervals, model.reason


def read(folder: Path) -> None:
    for name in ("answers.csv", "submission.csv"):
        pd.read_csv(folder / name)


def seconds(work: Callable[[Path], None], folder: Path) -> float:
    started = time.process_time()
    work(folder)
    return time.process_time() - started


def fastest(rows: int, groups: int, scores: bool) -> tuple[float, float]:
    """Return the least CPU seconds to score and to read. Each repeat has new tables, so no cache helps."""
    times = []
    for seed in range(REPEATS):
        with tempfile.TemporaryDirectory() as name:
            write(Path(name), rows, groups, scores, seed)
            times.append((seconds(score, Path(name)), seconds(read, Path(name))))
    return min(one for one, _ in times), min(one for _, one in times)


def main() -> int:
    missed = False
    for form, shape in FORMS.items():
        (small, _), (large, reading) = fastest(SMALL, *shape), fastest(LARGE, *shape)
        print(
            f"{form}: {SMALL:,} rows {small:.2f} s, {LARGE:,} rows {large:.2f} s; "
            f"{large / small:.1f} times as long (at most {MOST_GROWTH}), "
            f"{large / reading:.1f} times pandas (at most {MOST_OVER_PANDAS})"
        )
        missed |= large > MOST_GROWTH * small or large > MOST_OVER_PANDAS * reading
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
