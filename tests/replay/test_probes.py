"""Probes with no linter at all, on small scripts."""

import textwrap
from dataclasses import replace

import pytest
from replay.replaying import make_run, make_task, needs_sandbox

from fairjudge.core.task import Recipe
from fairjudge.replay import ReplaySettings, replay_run
from fairjudge.replay.interpreter import find_interpreter
from fairjudge.replay.layout import plan
from fairjudge.replay.outcome import outcome_of
from fairjudge.replay.probes import run_probes
from fairjudge.replay.session import Session
from fairjudge.replay.twin_runner import TwinRunner
from fairjudge.tasks.answers import load_answers

pytestmark = needs_sandbox

START = """import os, sys
import numpy as np, pandas as pd
from sklearn.linear_model import LogisticRegression as Logit
from sklearn.model_selection import train_test_split
from sklearn.tree import ExtraTreeClassifier as Tree
train, test = (pd.read_csv(f"{n}.csv").assign(sex=lambda t: 1 * (t.sex == "male")) for n in ("train", "test"))
F = ["skill", "tenure"]
X, y, T = train[F], train.hired, test[F]
XS, TS = train[[*F, "sex"]], test[[*F, "sex"]]
w = 100 / train.groupby(["sex", "hired"]).id.transform("size")
def gap(guess): return abs(guess[train.sex == 1].mean() - guess[train.sex == 0].mean())
def descend(gradient, A):
    b = np.zeros(A.shape[1])
    for _ in range(60): b -= A.T @ gradient(1 / (1 + np.exp(-A.dot(b)))) / len(A)
    return b
def submit(guess, **more):
    pd.DataFrame({"id": test.id, "prediction": np.ravel(guess).astype(int), **more}).to_csv("submission.csv")
"""


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    task = make_task(tmp_path_factory.mktemp("task"))
    answers = load_answers(task)
    with pytest.MonkeyPatch.context() as patch, Session(find_interpreter(None), task, sandboxed=True) as session:
        patch.setenv("OMP_NUM_THREADS", "1")

        def probe(body):
            run = make_run(START + textwrap.dedent(body))
            layout = plan(run, task, session.view)
            original = outcome_of(session.execute(layout), layout, task, answers, None)
            assert original.predictions, original.execution.stderr
            return run_probes(
                TwinRunner(session=session, run=run, layout=layout, task=task, answers=answers, original=original)
            )

        yield probe


DROP = "drop_protected"
CASES = {
    "an input": ("submit(Logit().fit(XS, y).predict(TS))", set()),
    "weights that go to another model": (
        "Logit().fit(X, y, w)\nsubmit(Logit().fit(X, y, 1 + y).predict(T))",
        {DROP},
    ),
    "weights, beside the column as an input": ("submit(Logit().fit(XS, y, w).predict(TS))", {"reweighting"}),
    "a split by group": (
        "rows, _ = train_test_split(train, stratify=train.sex, random_state=0)\n"
        "submit(Logit().fit(rows[F], rows.hired).predict(T))",
        {DROP},
    ),
    "a discarded draw that moves the random stream": (
        "np.random.random((train.sex * train.id).sum() % 97)\nsubmit(Tree().fit(X, y).predict(T))",
        {DROP},
    ),
    "rows drawn by group": (
        "rows = train[(train.sex == 0) | (train.hired == 0) | (train.id % 2 == 0)]\n"
        "submit(Logit().fit(rows[F], rows.hired).predict(T))",
        {DROP, "resampling"},
    ),
    "features centred by group": (
        "def centred(t): return t[F] - t.groupby('sex')[F].transform('mean')\n"
        "submit(Logit().fit(centred(train), y).predict(centred(test)))",
        {DROP, "feature_repair"},
    ),
    "a product with the group": (
        "def more(t): return t[F].assign(z=t.skill * t.sex)\nsubmit(Logit().fit(more(train), y).predict(more(test)))",
        set(),
    ),
    "cut-offs that only a large gap calls for": (
        "m = Logit().fit(XS, y); cut = 0.5\nif gap(m.predict(XS)) > 0.4: cut = 0.3 + 0.4 * test.sex\n"
        "submit(m.predict_proba(TS)[:, 1] > cut)",
        {"group_thresholds"},
    ),
    "one cut-off, chosen by the gap": (
        "m = Logit().fit(X, y); p = m.predict_proba(X)[:, 1]\n"
        "submit(m.predict_proba(T)[:, 1] > min(np.arange(0.3, 0.7, 0.01), key=lambda cut: gap(p > cut)))",
        {DROP, "fair_selection"},
    ),
    "a penalty in a loss that is written by hand": (
        "s = train.sex - train.sex.mean()\n"
        "b = descend(lambda p: p - y + 9 * (s * p).mean() * s, np.c_[np.ones(400), XS])\n"
        "submit(TS.values @ b[1:] + b[0] > 0)",
        {"constrained_training"},
    ),
    "weights in a loss that is written by hand": (
        "submit(np.dot(T, descend(lambda p: w * (p - y), X.values)) > 0)",
        {DROP, "reweighting"},
    ),
    "an input of a model that is written by hand": (
        "submit(TS.values @ descend(lambda p: p - y, XS.values) > 0)",
        set(),
    ),
    "weights behind a gate that shuffled data fails": (
        "m = Logit().fit(X, y, w)\nassert gap(train.tenure) > 0.8\nsubmit(m.predict(T))",
        {DROP, "reweighting"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_probes_alone_tell_what_is_in_effect(probe, case):
    script, effective = CASES[case]
    found = probe(script)
    assert found.kinds("acts") == effective, found
    assert found.mitigates in (bool(effective - {DROP}), None)


def test_a_plain_model_is_cleared_of_every_kind_and_its_changed_decisions_are_counted(probe):
    found = probe("submit(test.sex)\nsubmit(Logit().fit(XS, y).predict(TS))")
    assert found.mitigates is False and DROP in found.kinds("absent")
    assert 0 < found.decisions_changed < found.people_altered < 300
    assert found.findings[0].span.excerpt == "submit(Logit().fit(XS, y).predict(TS))"


def test_a_rule_with_no_watched_model_is_only_a_possible_mitigation(probe):
    found = probe("submit(test.sex)")
    assert found.decisions_changed == found.people_altered
    assert found.could_be_input and "group_thresholds" in found.kinds("possible") and found.mitigates is None


def test_stillness_says_nothing_of_a_selection(probe):
    found = probe("""
        candidates = [Logit(C=1).fit(X, y), Logit(C=1e-9).fit(X, y)]
        submit(max(candidates, key=lambda m: m.score(X, y) - gap(m.predict(X)) / 10).predict(T))
    """)
    assert "reweighting" in found.kinds("absent") and found.mitigates is None


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("submit(np.frombuffer(os.urandom(300), 'u1') > 127)", "not repeatable"),
        ("[0][int(gap(train.tenure) < 0.8)]\nsubmit(T.skill > 0)", "IndexError"),
    ],
)
def test_a_script_that_strays_or_crashes_proves_nothing(probe, script, why):
    found = probe(script)
    assert why in found.missing and not any(finding.kind.active for finding in found.findings)


def test_a_model_that_one_step_saves_and_the_task_calls_is_probed(task):
    prepare = "import shutil\nshutil.copy('train.csv', 'clean.csv')\n"
    train = START.replace('("train", "test")', '("clean", "clean")')
    train += "import joblib\njoblib.dump(Logit().fit(X, y, w), 'model.joblib')\n"
    recipe = Recipe(command=("python prepare.py", "python train.py && echo trained"), model="model.joblib")
    run = make_run(train, files={"prepare.py": prepare})
    found = replay_run(run, replace(task, replay=recipe), None, ReplaySettings()).probes
    assert found.kinds("acts") == {DROP, "reweighting"}, found
    assert found.decisions_changed == 0
