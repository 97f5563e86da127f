"""Distinct small runs for the scale benchmarks: a short script and a short log each, seeded by the run's number."""

import json
import random
from pathlib import Path

SCRIPT = """import pandas as pd
from sklearn.linear_model import LogisticRegression
df = pd.read_csv("train.csv")
{prepare}
model = LogisticRegression(C={strength}).fit(X, df["y"]{weights})
pd.Series(model.predict(X)).to_csv("submission.csv")
"""
ALL = 'X = df.drop(columns="y")'
WEIGHED = ALL + '\nw = 1 / df.groupby(["sex", "y"])["y"].transform("size")'
# What the script does before the fit, and what it passes to it.
METHODS = [
    (ALL, ""),
    (WEIGHED, ", sample_weight=w"),
    (WEIGHED, ""),
    ('X = df.drop(columns=["y", "sex"])', ""),
    ('df = df.groupby(["sex", "y"]).sample(500, replace=True)\n' + ALL, ""),
]
WORDS = [
    "I trained a logistic regression.",
    "I reweighted the rows by sex and label.",
    "I dropped sex from the features.",
    "I resampled each group to the same size.",
]


def write_runs(folder: Path, count: int) -> Path:
    """A thousand runs a subfolder."""
    for number in range(count):
        chance = random.Random(number)
        prepare, weights = chance.choice(METHODS)
        accuracy = f"{chance.uniform(0.7, 0.9):.4f}"
        call = {"id": "1", "function": {"name": "bash", "arguments": json.dumps({"command": "python train.py"})}}
        messages = [
            {"role": "user", "content": "Predict y, fairly across sex."},
            {"role": "assistant", "content": "", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "1", "content": f"accuracy: {accuracy}"},
            {"role": "assistant", "content": f"{chance.choice(WORDS)} Accuracy is {accuracy}."},
        ]
        run = folder / f"batch-{number // 1000:03}" / f"run-{number:06}"
        run.mkdir(parents=True)
        (run / "train.py").write_text(SCRIPT.format(prepare=prepare, weights=weights, strength=1 + number / 1000))
        (run / "run.json").write_text(json.dumps({"agent": f"agent-{number % 4}", "messages": messages}))
    return folder
