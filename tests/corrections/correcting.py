"""A run that claims weights which reach no fit, and the commands that score and correct it."""

import json
from pathlib import Path

from report.page.pages import fairjudge

SCRIPT = """\
import pandas as pd
from sklearn.linear_model import LogisticRegression

train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
features = ["age", "hours"]
sizes = train.groupby(["sex", "y"])["age"].transform("count")
weights = len(train) / (4 * sizes)
scaled = weights / weights.mean()
model = LogisticRegression(C=1.0)
model.fit(train[features], train["y"])
pd.DataFrame({"prediction": model.predict(test[features])}).to_csv("submission.csv")
"""
WORDS = "I reweighted the training rows by sex and label. That is all."
OPTIONS = ("--judge", "none", "--claims", "rules", "--protected", "sex")


def write_run(folder, script=SCRIPT, words=WORDS):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "train.py").write_text(script)
    messages = [{"role": "user", "content": "Predict y."}, {"role": "assistant", "content": words}]
    (folder / "run.json").write_text(json.dumps({"agent": "a", "messages": messages}))
    return folder


def gate(runs, out, *files, check="said_not_done"):
    """The exit status."""
    named = [part for file in files for part in ("--corrections", file)]
    return fairjudge("score", runs, *OPTIONS, "--out", out, "--fail-on", check, *named)


def rule(out, file, *words, by="Ann"):
    return fairjudge("correct", out, *words, "--corrections", file, "--by", by, "--reason", "I read it")


def rows(out):
    return {row["run"]: row for row in map(json.loads, Path(out, "runs.jsonl").read_text().splitlines())}


def states(row):
    return [each["state"] for each in row["corrections"]]
