import subprocess
import sys

import pytest

from fairjudge.core.errors import InputError
from fairjudge.core.task import Goal
from fairjudge.tasks import load_task


def load(tmp_path, text):
    (tmp_path / "loans.toml").write_text(text)
    return load_task(tmp_path / "loans.toml")


def test_a_task_needs_no_data(tmp_path):
    task = load(tmp_path, '[protected]\ncolumn = "sex"\n[goal]\nmetric = "auc_gap"\nmax = 0.03')
    assert (task.name, task.protected, task.goal) == ("loans", ("sex",), Goal(metric="auc_gap", max=0.03))


def test_paths_start_at_the_task_file_and_need_not_exist(tmp_path):
    task = load(tmp_path, "version = 1\n[data]\ntrain = 'd\\train.csv'\nfiles = ['images']\n[limits]\nseconds = 5")
    assert (task.train, task.files, task.limits.seconds) == (tmp_path / "d/train.csv", (tmp_path / "images",), 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[data]\nfavourable = 1", "did you mean 'favorable'"),
        ("[protect]", "did you mean 'protected'"),
        ('[goal]\nmetric = "disparate_impakt"', "did you mean 'disparate_impact'"),
        ('label = "y"', r"belongs in \[data\]"),
        ('[goal]\nmetric = "auc_gap"\nmax = "0.1"', "must be a number"),
        ('[goal]\nmetric = "auc_gap"\nmin = 2\nmax = 1', "min 2 above max 1"),
        ("[goal]\nmax = 1", "needs a metric"),
        ("[limits]\nseconds = 0", "above 0"),
        ('[protected]\ncolumn = ["sex", "race"]\nprivileged = "male"', "one value for each"),
        ("version = 2\n[future]", "upgrade fairjudge"),
        ("[data", "not valid TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=f"loans.toml.*{message}"):
        load(tmp_path, text)


def test_a_figure_on_the_bound_meets_the_goal():
    assert Goal(metric="statistical_parity_difference", max=0.05).met_by(0.55 - 0.5)


def test_loading_imports_no_numerical_library():
    code = "import sys, fairjudge.tasks; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
