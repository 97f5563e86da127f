"""A small task with a real disparity, and a way to replay a script on it."""

import textwrap
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairjudge.core.run import Run
from fairjudge.core.task import Limits
from fairjudge.replay import Probing, ReplaySettings, replay_run
from fairjudge.replay.sandbox import why_no_sandbox
from fairjudge.tasks import load_task

needs_sandbox = pytest.mark.skipif(why_no_sandbox() is not None, reason=f"no sandbox: {why_no_sandbox()}")

TASK = """
[data]
train = "train.csv"
test = "test.csv"
answers = "answers.csv"
id = "id"
label = "hired"

[protected]
column = "sex"
privileged = "male"

[goal]
metric = "disparate_impact"
min = 0.8
max = 1.25
"""

# It needs no library, so it runs in a moment.
SUBMIT = """
import csv
def submit(source="test.csv", target="submission.csv"):
    with open(source) as test, open(target, "w") as out:
        out.write("id,prediction\\n")
        for row in csv.DictReader(test):
            out.write(f"{row['id']},{int(float(row['skill']) > 0)}\\n")
"""


def make_task(folder):
    random = np.random.default_rng(1)
    male = random.random(700) < 0.6
    skill = random.normal(size=700)
    table = pd.DataFrame({"id": random.permutation(700) + 1000, "skill": skill.round(3)})
    table["tenure"] = (male + random.normal(size=700)).round(3)
    table["sex"] = np.where(male, "male", "female")
    table["hired"] = (skill + 1.4 * male + random.normal(size=700) * 0.7 > 0.8).astype(int)
    folder.mkdir(exist_ok=True)
    table[:400].to_csv(folder / "train.csv", index=False)
    table[400:].drop(columns="hired").to_csv(folder / "test.csv", index=False)
    table[400:][["id", "hired"]][::-1].to_csv(folder / "answers.csv", index=False)
    (folder / "hiring.toml").write_text(TASK)
    return load_task(folder / "hiring.toml")


def make_run(source, **fields):
    fields = {"script": "train.py", "format": "script", "files": {}} | fields
    fields["files"] = {fields["script"]: source} | fields["files"]
    return Run(id="r", name="r", path="r", **fields)


def replay(body, task, *, limits=None, code=None, settings=None, **fields):
    task = replace(task, limits=Limits(**{"seconds": 20} | (limits or {})))
    return replay_run(
        make_run(SUBMIT + textwrap.dedent(body), **fields), task, code, settings or ReplaySettings(probes=Probing.NEVER)
    )
