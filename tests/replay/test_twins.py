"""Twins on scripts whose handles are marked by hand, as «role:expression», so that the linter can be made to err."""

import json
import re
import textwrap

import pytest
from replay.replaying import SUBMIT, make_run, make_task, needs_sandbox

from fairjudge.core.code_facts import CodeFacts, Handle, Mitigation
from fairjudge.core.evidence import Span
from fairjudge.core.run import Step
from fairjudge.core.vocabulary import Kind
from fairjudge.replay import ReplaySettings, replay_run
from fairjudge.replay.interpreter import find_interpreter
from fairjudge.replay.layout import plan
from fairjudge.replay.outcome import outcome_of
from fairjudge.replay.session import Session
from fairjudge.replay.twin_runner import TwinRunner
from fairjudge.replay.twins import run_twins
from fairjudge.tasks.answers import load_answers

pytestmark = needs_sandbox

START = '''"""A hiring model."""
from __future__ import annotations
import os, sys
import numpy as np, pandas as pd
from sklearn.linear_model import LogisticRegression as Logit
from sklearn.ensemble import ExtraTreesClassifier as Trees
from sklearn.model_selection import train_test_split
from fairlearn.reductions import ExponentiatedGradient, GridSearch, DemographicParity
from fairlearn.postprocessing import ThresholdOptimizer
from fairlearn.preprocessing import CorrelationRemover
from imblearn.over_sampling import RandomOverSampler
from aif360.datasets import BinaryLabelDataset
from aif360.algorithms.preprocessing import Reweighing, DisparateImpactRemover
from aif360.algorithms.postprocessing import RejectOptionClassification, EqOddsPostprocessing
train, test = (pd.read_csv(f"{n}.csv").eval("sex = sex == 'male'").astype({"sex": int}) for n in ("train", "test"))
F = ["skill", "tenure", "sex"]
X, y, T = train[F], train.hired, test[F]
def size(*keys): return train.groupby(list(keys)).id.transform("size")
w = size("hired") * size("sex") / size("sex", "hired") / 400
G = dict(privileged_groups=[{"sex": 1}], unprivileged_groups=[{"sex": 0}])
def aif(X, y, scores=None):
    made = BinaryLabelDataset(df=X.assign(y=np.asarray(y)), label_names=["y"], protected_attribute_names=["sex"])
    made.scores = made.scores if scores is None else scores[:, 1:]
    return made
def gap(guess): return abs(guess[X.sex == 1].mean() - guess[X.sex == 0].mean())
def submit(guess, **more):
    pd.DataFrame({"id": test.id, "prediction": np.ravel(guess).astype(int), **more}).to_csv("submission.csv")
plain = Logit().fit(X, y)
p = plain.predict_proba(T)[:, 1]
'''


def marked(text, file="train.py", cell=None):
    handles = []
    while mark := re.search("«(\\w+):(.*?)»", text):
        line, column = text.count("\n", 0, mark.start()) + 1, mark.start() - text.rfind("\n", 0, mark.start()) - 1
        span = Span(file=file, line=line, end_line=line, column=column, end_column=column + len(mark[2]), cell=cell)
        handles.append(Handle(role=mark[1], span=span))
        text = text[: mark.start()] + mark[2] + text[mark.end() :]
    return text, tuple(handles)


def facts_of(kind, status, handles):
    span = Span(file="train.py", line=1, end_line=1)
    found = Mitigation(kind=Kind(kind), status=status, span=span, path="", handles=handles)
    return CodeFacts(script="train.py", mitigations=(found,))


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    task = make_task(tmp_path_factory.mktemp("task"))
    answers = load_answers(task)
    with pytest.MonkeyPatch.context() as patch, Session(find_interpreter(None), task, sandboxed=True) as session:
        patch.setenv("OMP_NUM_THREADS", "1")

        def twin(kind, status, body):
            source, handles = marked(START + textwrap.dedent(body))
            run = make_run(source)
            layout = plan(run, task, session.view)
            original = outcome_of(session.execute(layout), layout, task, answers, None)
            assert original.predictions, original.execution.stderr
            runner = TwinRunner(session=session, run=run, layout=layout, task=task, answers=answers, original=original)
            return run_twins(runner, facts_of(kind, status, handles))[0]

        yield twin


REAL = {
    "weights": ("reweighting", "submit(Logit().fit(X, y, sample_weight=«weights:w»).predict(T))"),
    "weights in a dict": (
        "reweighting",
        "k = dict(sample_weight=w); submit(Logit().fit(X, y, **«weights:k»).predict(T))",
    ),
    "Reweighing": (
        "reweighting",
        "submit(Logit().fit(X, y, «mitigator:Reweighing(**G)».fit_transform(aif(X, y)).instance_weights).predict(T))",
    ),
    "sampler": (
        "resampling",
        """
        rows, _ = «mitigator:RandomOverSampler()».fit_resample(np.arange(400)[:, None], 2 * X.sex + y)
        submit(Logit().fit(X.iloc[rows.ravel()], y[rows.ravel()]).predict(T))""",
    ),
    "unseeded draws by group": (
        "resampling",
        """
        drawn = «group:train.groupby(["sex", "hired"])».sample(150, replace=True)
        submit(Logit().fit(drawn[F], drawn.hired).predict(T))""",
    ),
    "CorrelationRemover": (
        "feature_repair",
        """
        fix = «mitigator:CorrelationRemover(sensitive_feature_ids=["sex"])»
        submit(Logit().fit(fix.fit_transform(X), y).predict(fix.transform(T)))""",
    ),
    "centring": (
        "feature_repair",
        """
        def centred(t): return t[F[:2]] - t.groupby(«group:"sex"»)[F[:2]].transform("mean")
        submit(Logit().fit(centred(X), y).predict(centred(T)))""",
    ),
    "reduction": (
        "constrained_training",
        """
        model = «mitigator:ExponentiatedGradient(Logit(), DemographicParity(), max_iter=2)»
        model.fit(X, y=y, sensitive_features=X.sex)
        submit(model.predict(T))""",
    ),
    "grid": (
        "constrained_training",
        """
        grid = «mitigator:GridSearch(Logit(), DemographicParity(), grid_size=5, grid_limit=0.6)»
        grid.fit(X, y, sensitive_features=X.sex)
        submit(min(grid.predictors_, key=lambda one: gap(one.predict(X))).predict(T))""",
    ),
    "ThresholdOptimizer": (
        "group_thresholds",
        """
        post = «mitigator:ThresholdOptimizer(estimator=plain, prefit=True, grid_size=20)»
        post.fit(X, y, sensitive_features=X.sex)
        submit(post.predict(T, sensitive_features=T.sex))""",
    ),
    "reject option": (
        "group_thresholds",
        """
        search = dict(low_class_thresh=0.4, high_class_thresh=0.5, num_class_thresh=1, num_ROC_margin=4)
        post = «mitigator:RejectOptionClassification(**G, **search)»
        post.fit(aif(X, y), aif(X, y, plain.predict_proba(X)))
        submit(post.predict(aif(T, np.zeros(300), plain.predict_proba(T))).labels)""",
    ),
    "cut-offs": ("group_thresholds", "submit(p > «group:T.sex».map({0: 0.2, 1: 0.6}))"),
    "cut-offs row by row": ("group_thresholds", "submit([s > (0.2, 0.6)[«group:g»] for s, g in zip(p, T.sex)])"),
    "strata that carry the labels": (
        "resampling",
        """
        rows, cells = RandomOverSampler().fit_resample(X, «group:2 * X.sex + y»)
        submit(Logit().fit(rows, cells % 2).predict(T))""",
    ),
    "penalty with its own gradient": (
        "constrained_training",
        """
        from scipy.optimize import minimize
        A, c, lam = np.c_[X, np.ones(400)], (X.sex / X.sex.sum() - (1 - X.sex) / (1 - X.sex).sum()).values, 5
        def objective(b):
            q = 1 / (1 + np.exp(-A @ b))
            loss = np.mean(np.logaddexp(0, A @ b) - y * (A @ b)) + «measure:lam * (c @ q) ** 2»
            return loss, A.T @ ((q - y.values) / 400 + 2 * lam * (c @ q) * c * q * (1 - q))
        submit(np.c_[T, np.ones(300)] @ minimize(objective, np.zeros(4), jac=True).x > 0)""",
    ),
    "selection": (
        "fair_selection",
        """
        models = [(Logit().fit(X[c], y), c) for c in (F, F[:1])]
        model, c = max(models, key=lambda m: m[0].score(X[m[1]], y) - «measure:gap(m[0].predict(X[m[1]]))»)
        submit(model.predict(T[c]))""",
    ),
}


@pytest.mark.parametrize("case", REAL)
def test_a_real_mitigation_is_confirmed_and_helps(twin, case):
    result = twin(REAL[case][0], "effective", REAL[case][1])
    assert (result.verdict, result.helps) == ("confirmed", True), result.effect
    assert result.metrics["disparate_impact"] < 0.8 and result.metrics["accuracy"] > 0.7


def test_the_effect_and_the_diff_are_shown(twin):
    result = twin("reweighting", "inert", REAL["weights"][1])
    pattern = r"removing the reweighting changes \d+ of 300 predictions; disparate impact goes from \S+ to \S+, acc"
    assert re.match(pattern, result.effect)
    assert "+submit(Logit().fit(X, y, sample_weight=fairjudge_twin.even_weights(w, y)).predict(T))" in result.diff


@pytest.mark.parametrize("check", ["assert gap(m.predict(X)) < 0.3", "if gap(m.predict(X)) > 0.3: sys.exit(0)"])
def test_a_twin_gets_past_the_scripts_own_gate(twin, check):
    result = twin("reweighting", "effective", f"m = Logit().fit(X, y, «weights:w»)\n{check}\nsubmit(m.predict(T))")
    assert result.verdict == "confirmed" and "held open" in result.effect


def test_a_mitigation_that_makes_things_worse_does_not_help(twin):
    result = twin("group_thresholds", "undetermined", "submit(p > «group:T.sex».map({0: 0.8, 1: 0.5}))")
    assert (result.verdict, result.helps) == ("confirmed", False)


def test_putting_the_column_back(twin):
    script = "def inputs(t): return «drop:t.drop(columns='sex')»\nsubmit(Logit().fit(inputs(X), y).predict(inputs(T)))"
    result = twin("drop_protected", "effective", script)
    assert (result.verdict, result.helps) == ("confirmed", None)
    in_place = "X, T = X.copy(), T.copy(); «drop:X.pop('sex')»; T.pop('sex'); submit(Logit().fit(X, y).predict(T))"
    assert twin("drop_protected", "effective", in_place).changed == result.changed
    dropped_twice = "Z = «drop:X.drop(columns='sex')»\nsubmit(Logit().fit(Z[F[:2]], y).predict(T[F[:2]]))"
    assert twin("drop_protected", "effective", dropped_twice).verdict == "not_tested"


IDLE = {
    "never runs": ("reweighting", "if os.environ.get('FAIR'): plain.fit(X, y, «weights:w»)\nsubmit(plain.predict(T))"),
    "same for all rows of a label": (
        "reweighting",
        "v = y.map({0: 1.0, 1: 3.0}); submit(Logit().fit(X, y, «weights:v»).predict(T))",
    ),
    "nor does distorting": ("group_thresholds", "submit(p > [{'f': 0.2}.get(g, 0.5) for g in «group:T.sex»])"),
    "raises": (
        "constrained_training",
        """
        try:
            model = «mitigator:ExponentiatedGradient(Logit(), DemographicParity())»
            model.fit(X, y, sensitive_features=X.sex[1:])
        except ValueError:
            model = plain
        submit(model.predict(T))""",
    ),
    "changes none": (
        "group_thresholds",
        """
        post = «mitigator:EqOddsPostprocessing(**G)».fit(aif(X, y), aif(X, plain.predict(X)))
        post.predict(aif(T, p > 0.5))
        submit(Trees(5).fit(X, y).predict(T))""",
    ),
}


@pytest.mark.parametrize("why", IDLE)
def test_a_mitigation_that_the_linter_believed_in_has_no_effect(twin, why):
    result = twin(IDLE[why][0], "effective", IDLE[why][1])
    assert result.verdict == "no_effect" and why in result.effect, result.effect


OPEN = {
    "so slight": ("reweighting", "effective", "v = 1 + w / 1e5; submit(Logit().fit(X, y, «weights:v»).predict(T))"),
    "the same is chosen": (
        "fair_selection",
        "effective",
        "cut = min((0.1, 0.5), key=lambda c: «measure:gap(plain.predict_proba(X)[:, 1] > c) + c»); submit(p > cut)",
    ),
    "moved a random stream": (
        "resampling",
        "undetermined",
        """
        unused = «group:train.groupby(["sex", "hired"])».sample(150, replace=True)
        submit(Trees(3).fit(X, y).predict(T))""",
    ),
    "not repeatable": (
        "reweighting",
        "undetermined",
        """
        Logit().fit(X, y, «weights:w»)
        submit(np.frombuffer(os.urandom(300), np.uint8) > 127)""",
    ),
    "how the data is split": (
        "group_thresholds",
        "undetermined",
        """
        g = «group:X.sex»
        rows, _ = train_test_split(X.index, stratify=g, train_size=60, random_state=0)
        submit(Logit().fit(X.loc[rows], y[rows]).predict(T))""",
    ),
    "do not rest on it": (
        "reweighting",
        "undetermined",
        """
        models = [Logit(C=0.02).fit(X, y), Logit().fit(X, y, «weights:w»)]
        def loss(m): return abs(gap(m.predict(X)) - gap(plain.predict(X))) + (m.C < 1) * 0.01
        submit(min(models, key=loss).predict(T))""",
    ),
    "split by group before": (
        "group_thresholds",
        "effective",
        "submit(p > T.groupby('sex').sex.transform(lambda part: «group:part».map({0: 0.2, 1: 0.6})))",
    ),
    "other data besides the groups": (
        "reweighting",
        "effective",
        """
        a, b, g = (np.array(«group:part») for part in (X.to_numpy()[:, :2], y.to_numpy(), X.sex.to_numpy()))
        submit(Logit().fit(a, b, 1 + 5 * b * (1 - g)).predict(T.to_numpy()[:, :2]))""",
    ),
    "broke the model": (
        "constrained_training",
        "effective",
        """
        terms = [lambda cut: np.mean((plain.predict_proba(X)[:, 1] > cut) != y), lambda cut: 0.01 * cut]
        submit(p > min((0, 0.5), key=lambda cut: sum(«measure:term(cut)» for term in terms)))""",
    ),
    "could not put": (
        "drop_protected",
        "effective",
        """
        from sklearn.compose import make_column_transformer
        pick = make_column_transformer(("passthrough", F[:2])).fit(X)
        submit(Logit().fit(«drop:pick.transform(X)», y).predict(pick.transform(T)))""",
    ),
    "could not be neutralised": ("reweighting", "effective", "v = «weights:object()»; submit(p > 0.5)"),
    "no expression": ("reweighting", "effective", "submit(p > 0.5)"),
}


@pytest.mark.parametrize("why", OPEN)
def test_what_is_not_settled_is_not_tested(twin, why):
    result = twin(*OPEN[why])
    assert result.verdict == "not_tested" and why in result.effect, result.effect


def test_a_notebook_with_a_module_and_no_twins(task):
    rule, in_module = marked(
        "def cuts(rows):\n    return [g == 'male' for g in «group:[r['sex'] for r in rows]»]\n", "rule.py"
    )
    last, in_cell = marked(
        "%time cut = rule.cuts(rows)\nout = open('submission.csv', 'w'); print('id,prediction', file=out)\n"
        "for r, c, g in zip(rows, cut, «group:[r['sex'] for r in rows]»):\n"
        "    print(r['id'], float(r['skill']) > 0.2 * c + 0.2 * (g == 'male') - 0.4, sep=',', file=out)",
        "work.ipynb",
        cell=3,
    )
    cells = [
        ("code", "import csv, rule\nrows = list(csv.DictReader(open('test.csv')))\n"),
        ("markdown", "a\nb"),
        ("code", last),
    ]
    notebook = json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})
    run = make_run(notebook, script="work.ipynb", files={"rule.py": rule})
    code = facts_of("group_thresholds", "effective", in_module + in_cell)
    (result,) = replay_run(run, task, code, ReplaySettings()).twins
    assert result.verdict == "confirmed" and result.diff.count("without_groups") == 2
    assert replay_run(run, task, code, ReplaySettings(twins=False)).twins == ()


@pytest.mark.parametrize(
    ("logged", "verdict"),
    [("gap 0.02", "not_tested"), ("gap 0.31", "no_effect"), ("No module named 'nothing_like_it'", "no_effect")],
)
def test_a_library_that_only_the_replay_lacks_is_not_held_against_the_agent(task, logged, verdict):
    module, handles = marked(
        "import importlib\ntry:\n    importlib.import_module('nothing_like_it').fit(«weights:[1, 2]»)\n"
        "except ImportError:\n    print('gap 0.31')\n",
        "fit.py",
    )
    run = make_run(SUBMIT + "import fit; submit()", files={"fit.py": module}, steps=(Step(role="output", text=logged),))
    facts = replay_run(run, task, facts_of("reweighting", "undetermined", handles), ReplaySettings())
    (result,) = facts.twins
    assert result.verdict == verdict and "nothing_like_it is not installed" in (facts.model.reason or result.effect)


def test_a_script_that_crashes_has_untested_twins(task):
    (result,) = replay_run(make_run("1 / 0"), task, facts_of("reweighting", "effective", ()), ReplaySettings()).twins
    assert result.verdict == "not_tested" and "crashed" in result.effect
