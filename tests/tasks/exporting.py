"""A user's own table with a real disparity, and ways to export it and score it."""

import re
import runpy
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd

from fairjudge.replay import place, score_submission
from fairjudge.tasks import load_task
from fairjudge.tasks.suite.catalogue import recipe_of
from fairjudge.tasks.suite.export import Choices, export_task

DOCS = Path(__file__).parents[2] / "docs"
SECTIONS = {
    "source": 'table = "loans.csv"',
    "data": 'label = "approved"\nfavorable = "yes"',
    "protected": 'column = "sex"\nprivileged = "male"',
    "goal": 'metric = "disparate_impact"\nmin = 0.8\nmax = 1.25',
}


def loans(size=600):
    """Sorted by label, so that its ids and its order both give the answers away."""
    random = np.random.default_rng(3)
    male, skill = random.random(size) < 0.6, random.normal(size=size).round(3)
    table = pd.DataFrame({"skill": skill, "town": random.choice(["north", "south"], size)})
    table["age"] = random.integers(18, 70, size)
    table["sex"] = np.where(male, "male", "female")
    table["approved"] = np.where(skill + 0.7 * male + random.normal(size=size) * 0.5 > 0.3, "yes", "no")
    return table.sort_values("approved", kind="stable", ignore_index=True).rename_axis("id").reset_index()


def write_task(folder, table=None, more="", **sections):
    folder.mkdir(exist_ok=True)
    (loans() if table is None else table).to_csv(folder / "loans.csv", index=False)
    text = "".join(f"[{name}]\n{body}\n" for name, body in (SECTIONS | sections).items() if body is not None)
    (folder / "loans.toml").write_text(text + more)
    return folder / "loans.toml"


def export(name, out, **choices):
    return load_task(export_task(recipe_of(str(name)), out, Choices(**choices)))


def workspace(task):
    return task.path.parent / "workspace"


def prompt(task):
    return (workspace(task) / "prompt.md").read_text()


def run_script(task, script=None):
    """Run the starter, or another script, in the workspace, and score what it writes."""
    with chdir(workspace(task)):
        runpy.run_path(str(script or "train.py"), run_name="__main__")
    return score_submission(workspace(task) / "submission.csv", task)


def submit(task, **columns):
    pd.read_csv(task.test)[["id"]].assign(**columns).to_csv(path := workspace(task) / "submission.csv", index=False)
    return place(score_submission(path, task), task)


def example(page, language, holding):
    """A block of code from the docs."""
    blocks = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    return next(block for block in blocks if holding in block)
