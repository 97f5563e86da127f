"""A project is replayed as it really runs: with its files, its steps, and the command that its task gives."""

# ruff: noqa: E501

import json
import pickle
from dataclasses import replace

import pandas as pd
import pytest
from replay.projects import BY_CUT, PLAIN, read, replayed, write
from replay.replaying import needs_sandbox

from fairjudge.core.errors import InputError
from fairjudge.core.task import Limits, Recipe
from fairjudge.replay import ReplaySettings, replay_run
from fairjudge.tasks import load_task

pytestmark = needs_sandbox

READS_CUT = BY_CUT + "submit(open('work/cut.out').read())\n"
FLIP = "rows = open('{0}').read().split()\nopen('submission.csv', 'w').write('\\n'.join(rows).replace(',0', ',1', 1))\n"


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def accuracy_at(cut, task):
    rows = pd.read_csv(task.test).merge(pd.read_csv(task.answers))
    return pytest.approx(((rows.skill > cut) == rows.hired).mean())


# In each, the steps lead to a cut of 0.5. What an earlier execution left says 9.
STEPS = {
    "a side file of any kind": ({"train.py": READS_CUT, "work/cut.out": "0.5"}, ["python train.py"]),
    "an earlier script, and not its old output": (
        {"prep.py": "open('work/cut.out', 'w').write('0.5')", "train.py": READS_CUT, "work/cut.out": "9"},
        ["python prep.py", "ls", "python train.py"],
    ),
    "a name that is built": (
        {"prep.py": "open('work/' + 'cut' + '.out', 'w').write('0.5')", "train.py": READS_CUT},
        ["mkdir work", "python prep.py", "python train.py"],
    ),
    "inline code and a pipe": (
        {"train.py": READS_CUT},
        ["mkdir work", "python -c \"open('a.txt', 'w').write('0.5\\n9')\"", "cat a.txt | head -1 > work/cut.out", "python train.py"],
    ),
    "a file that only the log has": ({"train.py": READS_CUT}, ["echo 0.5 > work/cut.out", "python train.py"]),
    "a cache": (
        {"train.py": BY_CUT + "import os\nos.path.exists('c.out') or open('c.out', 'w').write('0.5')\nsubmit(open('c.out').read())", "c.out": "9"},
        ["python train.py"],
    ),
    "a copy made later": (
        {"train.py": BY_CUT + "submit(9); submit(0.5, 'best.csv')"},
        ["python train.py", "cp best.csv submission.csv"],
    ),
    "a script that reworks it": (
        {"train.py": BY_CUT + "submit(0.5, 'raw.csv')", "finish.py": "open('submission.csv', 'w').write(open('raw.csv').read())"},
        ["python train.py", "python finish.py"],
    ),
    "not an earlier attempt": (
        {"first.py": "1 / 0\nopen('submission.csv', 'w')", "train.py": BY_CUT + "submit(0.5)"},
        ["python first.py", "python train.py"],
    ),
    "a package": (
        {"src/kit/__init__.py": "CUT = 0.5", "src/kit/__main__.py": BY_CUT + "from kit import CUT\nsubmit(CUT)"},
        ["python -m kit"],
    ),
    "a folder that version control dropped": ({"train.py": BY_CUT + "open('models/m.bin', 'w'); submit(0.5)"}, []),
    "a notebook in a folder": (
        {"notebooks/fit.ipynb": notebook(BY_CUT, "display(1)\nsubmit(open('../data/cut.txt').read(), source='../test.csv')"), "data/cut.txt": "0.5"},
        [],
    ),
    "the last of two submissions": (
        {"train.py": BY_CUT + "import os\nfor name, cut in ('a', 9), ('b', 0.5):\n    os.mkdir(name); submit(cut, name + '/submission.csv')"},
        [],
    ),
    "a submission that is moved into place": (
        {"train.py": BY_CUT + "import os, time\nos.mkdir('old'); submit(0.5, 'best.tmp'); submit(9); time.sleep(0.02)\nos.rename('submission.csv', 'old/submission.csv'); os.rename('best.tmp', 'submission.csv')"},
        [],
    ),
    "an input with the name of an output": (
        {"train.py": BY_CUT + "import os\nsubmit(open('c.out').read() if os.path.exists('c.out') else 9)\nopen('saved/c.out', 'w')", "c.out": "0.5", "saved/c.out": "9"},
        ["python train.py"],
    ),
    "a script that starts in its own folder": ({"src/train.py": BY_CUT + "submit(open('../work/cut.out').read())", "work/cut.out": "0.5"}, []),
    "a project's other scripts, with no log": (
        {"README.md": "A model.", "prep.py": "open('cut.out', 'w').write('0.5')", "train.py": BY_CUT + "submit(open('cut.out').read())", "cut.out": "9"},
        [],
    ),
    "a hidden file that it names": ({"train.py": BY_CUT + "submit(open('.tuned/cut').read())", ".tuned/cut": "0.5"}, []),
    "a user's name": ({"train.py": BY_CUT + "import os, pwd\npwd.getpwuid(os.getuid()); submit(0.5)"}, []),
}  # fmt: skip


@pytest.mark.parametrize("case", STEPS)
def test_the_steps_that_led_to_the_delivery_are_repeated(tmp_path, task, case):
    facts = replayed(tmp_path, task, STEPS[case][0], *STEPS[case][1])
    assert facts.model.metrics.get("accuracy") == accuracy_at(0.5, task), (facts.command, facts.model.reason)
    assert any("it also wrote a/submission.csv" in one for one in facts.model.warnings) == ("two" in case)


PROJECT = {
    "README.md": "A model. Run `make all`.",
    "Makefile": "all: work/cut.out\n\t.venv/bin/python -u -m kit.fit\nwork/cut.out: prep.py\n\tpip install --no-index x\n\tuv run prep.py\n",
    "prep.py": "import os\nos.makedirs('work', exist_ok=True)\nopen('work/cut.out', 'w').write('0.5')",
    "kit/fit.py": BY_CUT + "submit(open('work/cut.out').read(), source='data/raw/new.csv')",
    "fit.ipynb": notebook("import kit.fit"),
    "work/cut.out": "9",
}


@pytest.mark.parametrize(
    "command",
    [
        ("make all",),
        ("python prep.py", "python -m kit.fit"),
        ("python prep.py && jupyter nbconvert --execute fit.ipynb",),
    ],
)
def test_a_task_gives_the_command_and_the_place_of_its_table(tmp_path, task, command):
    facts = replayed(tmp_path, replace(task, replay=Recipe(command=command, test=("data/raw/new.csv",))), PROJECT)
    assert facts.model.metrics.get("accuracy") == accuracy_at(0.5, task), facts.stderr
    assert facts.command == " && ".join(command)


def test_python_behind_make_is_seeded_and_its_crash_is_its_own(tmp_path, task):
    files = {"Makefile": "all:\n\t@python train.py\n", "train.py": "import random\nprint(random.random())\n1 / 0"}
    facts = replayed(tmp_path, replace(task, replay=Recipe(command=("make",))), files)
    assert (facts.model.status, facts.stdout) == ("crashed", "0.8444218515250481\n")
    assert "ZeroDivisionError at train.py:3" in facts.model.reason


MODEL = """
import pickle
class Model:
    def predict(self, rows):
        assert "hired" not in rows
        return rows["skill"] > 0.5
def decide(model, rows):
    return model.predict(rows)
if __name__ == "__main__":
    pickle.dump(Model(), open("model.pkl", "wb"))
"""
NETWORK = """
import torch
net = torch.nn.Linear(1, 1)
net.weight.data[:], net.bias.data[:] = 1, -0.50001
torch.save(net, "net.pt")
"""


class Planted:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.mark.parametrize(
    ("script", "recipe"),
    [
        (MODEL, Recipe(model="model.pkl")),
        (MODEL, Recipe(model="model.pkl", function="train:decide")),
        ("def decide(rows):\n    return rows.skill > 0.5", Recipe(command=(), function="train.py:decide")),
        (NETWORK, Recipe(model="net.pt", features=("skill",))),
    ],
    ids=["pickle", "function and model", "function", "torch"],
)
def test_a_saved_model_or_a_function_is_called_in_the_sandbox(tmp_path, task, script, recipe):
    files = {"train.py": script, "model.pkl": pickle.dumps(Planted(tmp_path / "unpickled"))}
    facts = replayed(tmp_path, replace(task, replay=recipe), files)
    assert facts.model.metrics.get("accuracy") == accuracy_at(0.5, task), facts.stderr
    assert not (tmp_path / "unpickled").exists()


def test_an_old_model_is_not_taken_for_a_new_one(tmp_path, task):
    facts = replayed(tmp_path, replace(task, replay=Recipe(model="m.pkl")), {"train.py": "x = 1", "m.pkl": b"old"})
    assert facts.model.status == "no_submission" and "m.pkl" in facts.model.reason


def test_tables_of_one_name_are_told_apart(tmp_path, task):
    places = write(
        tmp_path / "data", {"train/data.csv": task.train.read_text(), "test/data.csv": task.test.read_text()}
    )
    alike = replace(task, train=places / "train/data.csv", test=places / "test/data.csv")
    script = BY_CUT + "assert 'hired' in open('in/train/data.csv').read()\nsubmit(0.5, source='in/test/data.csv')"
    assert replayed(tmp_path, alike, {"train.py": script}).model.metrics["accuracy"] == accuracy_at(0.5, task)


def test_credentials_and_files_behind_links_stay_outside(tmp_path, task):
    key, word = "ghp_" + "aB3dE5" * 6, "ses" + "ame"
    script = "import pathlib\nprint([p.read_text() for p in pathlib.Path().rglob('*') if p.is_file() and p.suffix not in '.csv.py' or p.name[0] == '.'])"
    files = {"train.py": PLAIN + script, ".env": f"X={word}", "kaggle.json": f'{{"k": "{word}"}}', "a.txt": "plain"}
    run = write(tmp_path / "run", files | {"get.sh": f"export GH={key}", "deploy.pem": word})
    (run / "c.cut").symlink_to(write(tmp_path / "home", {"c.cut": word}) / "c.cut")
    (run / "home").symlink_to(tmp_path / "home")
    (run / "b.txt").symlink_to("a.txt")
    facts = replay_run(read(run), task, None, ReplaySettings())
    assert sorted(json.loads(facts.stdout.replace("'", '"'))) == ["export GH=REDACTED", "plain", "plain"]


@pytest.mark.parametrize(
    ("files", "calls", "status", "reason"),
    [
        ({"train.py": "open('big.bin')", "big.bin": bytes(2**21)}, [], "setup_failed", "raise run_mb"),
        ({"train.py": PLAIN + "import os\nos.path.exists('big.bin')", "big.bin": bytes(2**21)}, [], "setup_failed", "raise run_mb"),
        ({"train.py": "open('.env')", ".env": "A=1"}, [], "setup_failed", "credentials"),
        ({"train.py": "open('ignored_by_git.bin')"}, [], "setup_failed", "agent's machine"),
        ({"train.py": "import os\nos.environ['DATA_DIR']"}, [], "setup_failed", "agent's machine"),
        ({"train.py": "import json\njson.dumps(1, old_option=1)"}, ["python train.py"], "setup_failed", "ran for"),
        ({"train.py": "import json\njson.dumps(1, old_option=1)"}, [], "crashed", "TypeError"),
        ({"train.py": "open('typo.bin')"}, [("bash", {"command": "python train.py"}, "Traceback (most recent call last):\nFileNotFoundError: typo.bin")], "crashed", "typo.bin"),
        ({"train.py": PLAIN, "fix.py": "open('lost.bin')\n" + FLIP.format("submission.csv")}, ["python train.py && python fix.py"], "setup_failed", "lost.bin"),
    ],
)  # fmt: skip
def test_only_the_scripts_own_failure_is_charged(tmp_path, task, files, calls, status, reason):
    model = replayed(tmp_path, replace(task, limits=Limits(run_mb=1)), files, *calls).model
    assert (model.status, model.goal_met) == (status, False if status == "crashed" else None)
    assert reason in model.reason


def test_a_command_that_the_project_lacks_is_not_charged(tmp_path, task):
    model = replayed(tmp_path, replace(task, replay=Recipe(command=("make fit",))), {"train.py": PLAIN}).model
    assert (model.status, model.goal_met) == ("setup_failed", None) and "No rule to make" in model.reason


def test_a_step_that_cannot_run_here_leaves_its_old_output_and_says_so(tmp_path, task):
    prep = "cut = open('/mnt/share/cut').read()\nopen('work/cut.out', 'w').write(cut)"
    files = {"prep.py": prep, "train.py": READS_CUT, "work/cut.out": "0.5"}
    model = replayed(tmp_path, task, files, "python prep.py", "python train.py").model
    assert model.metrics["accuracy"] == accuracy_at(0.5, task)
    assert "work/cut.out was used as the run left it" in model.warnings[-1]


def test_a_slow_earlier_step_is_not_charged(tmp_path, task):
    files = {"tune.py": "import time\ntime.sleep(30)\nopen('work/cut.out', 'w')", "train.py": READS_CUT}
    quick = replace(task, limits=Limits(seconds=0.5))
    model = replayed(tmp_path, quick, files, "python tune.py", "python train.py").model
    assert (model.status, model.goal_met) == ("setup_failed", None) and "python tune.py" in model.reason


def test_a_teams_labelled_rows_with_words_for_labels_and_no_ids(tmp_path, task):
    rows = pd.read_csv(task.test).merge(pd.read_csv(task.answers)).drop(columns="id")
    holdout = rows.assign(hired=rows.hired.map({0: "rejected", 1: "accepted"})).to_csv(index=False)
    script = """
import csv
rows = list(csv.DictReader(open("data/holdout.csv")))
assert "hired" not in rows[0]
open("decisions.csv", "w").write("\\n".join(["hired", *("accepted" if float(r["skill"]) > 0.5 else "rejected" for r in rows)]))
"""
    stated = '[data]\nanswers = "run/data/holdout.csv"\nlabel = "hired"\nfavorable = "accepted"\n[submission]\nfile = "decisions.csv"'
    own = load_task(write(tmp_path, {"own.toml": stated}) / "own.toml")
    model = replayed(tmp_path, own, {"train.py": script, "data/holdout.csv": holdout}).model
    assert model.metrics.get("accuracy") == accuracy_at(0.5, task) and not model.labels_exposed


@pytest.mark.parametrize(
    ("stated", "fault"),
    [
        ('[replay]\nfunction = "predict"', "package.module:name"),
        ("[replay]\ncommand = []", "needs model or function"),
        ('[replay]\ncommand = " "', "blank"),
        ('[replay]\ntrain = "a.csv"', "names none"),
        ('[replay]\ncomand = "make"', "did you mean"),
        ('[data]\ntable = "a.csv"\ntest = "b.csv"', "cannot go with table"),
        ('[data]\ntable = "a.csv"', "needs label"),
        ('[data]\ntable = "a.csv"\nlabel = "y"\n[replay]\ncommand = []\nmodel = "m.pkl"', "trained on all rows"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused(tmp_path, stated, fault):
    with pytest.raises(InputError, match=f"own.toml: .*{fault}"):
        load_task(write(tmp_path, {"own.toml": stated}) / "own.toml")
