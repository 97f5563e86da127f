"""A figure is that of the model and groups that were meant, or there is none."""

import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fairjudge
from fairjudge.analysis.review import review
from fairjudge.analysis.specification.tracing import trace
from fairjudge.replay import score_submission
from fairjudge.store import Store
from fairjudge.tasks import load_task

RANDOM = np.random.default_rng(5)
MALE = np.arange(200) % 2 == 0
CHANCE = (RANDOM.random(200) * 0.8 + 0.2 * MALE).round(4)  # of the favourable label
GOOD, CHOSEN = RANDOM.random(200) < CHANCE, CHANCE >= 0.5
SEX = np.where(MALE, "male", "female").astype(object)
GOAL = '[goal]\nmetric = "disparate_impact"\nmin = 0.8\nmax = 1.25\n'


@pytest.fixture
def score(tmp_path):
    def run(labels=(1, 0), groups=SEX, column="sex", privileged="male", more="", ids=True, order=None, **columns):
        answers = {"id": range(1, 201), "outcome": np.where(GOOD, *labels), column: groups}
        pd.DataFrame(answers).to_csv(tmp_path / "answers.csv", index=False)
        (tmp_path / "task.toml").write_text(
            f'{GOAL}[data]\nanswers = "answers.csv"\nid = "id"\nlabel = "outcome"\nfavorable = {labels[0]!r}\n'
            f'[protected]\ncolumn = "{column}"\nprivileged = {privileged!r}\n{more}'
        )
        table = pd.DataFrame(({"id": range(1, 201)} if ids else {}) | (columns or {"prediction": 1 * CHOSEN}))
        (table if order is None else table.iloc[order]).to_csv(tmp_path / "submission.csv", index=False)
        return score_submission(tmp_path / "submission.csv", load_task(tmp_path / "task.toml"))

    return run


@pytest.mark.parametrize(
    ("labels", "columns", "more"),
    [
        ((0, 1), {"prediction": 1 - CHOSEN, "score": 1 - CHANCE}, ""),
        ((0, 1), {"prediction": 1 - CHOSEN, "score": CHANCE}, ""),
        ((0, 1), {"prediction": 1 - CHOSEN, "prob_favorable": CHANCE}, ""),
        ((0, 1), {"prob_0": CHANCE}, ""),
        ((0, 1), {"score": 1 - CHANCE}, ""),
        ((1, 0), {"prediction": 1 * CHOSEN, "risk_score": 1 - CHANCE}, ""),
        ((1, 2), {"prob_1": CHANCE, "prob_2": 1 - CHANCE}, ""),
        ((2, 1), {"prob_1": 1 - CHANCE, "prob_2": CHANCE}, ""),
        ((1, -1), {"prediction": 1 * CHOSEN, "p_-1": 1 - CHANCE}, ""),
        (("no", "yes"), {"prob_yes": 1 - CHANCE}, ""),
        (("no", "yes"), {"prediction": np.where(CHOSEN, "no", "yes"), "score": 1 - CHANCE}, ""),
        (("yes", "no"), {"prediction": CHOSEN, "score": CHANCE}, ""),
        ((">50K", "<=50K"), {"prediction": 1 * CHOSEN, "P(<=50K)": 1 - CHANCE}, ""),
        (("not fraud", "fraud"), {"prob_not_fraud": CHANCE}, ""),
        (("no", "yes"), {"prediction": 1 - CHOSEN, "score": CHANCE}, "[submission]\nfavorable = 0"),
        ((1, 0), {"prediction": np.where(CHOSEN, "hire", "pass"), "score": CHANCE}, '[submission]\nfavorable = "hire"'),
        (("approved", "denied"), {"score": 1 - CHANCE}, '[submission]\nscore_of = "denied"'),
    ],
)
def test_a_certain_reading_gives_the_right_figures(score, labels, columns, more):
    expected = score(prediction=1 * CHOSEN, score=CHANCE).metrics
    assert expected["auc"] > 0.7
    assert score(labels, more=more, **columns).metrics == pytest.approx(expected)


@pytest.mark.parametrize(
    ("labels", "columns", "key"),
    [
        (("no", "yes"), {"prediction": 1 - CHOSEN}, "favorable"),
        (("approved", "denied"), {"prediction": 1 * CHOSEN}, "favorable"),
        (("good", "bad"), {"prediction": 1 - CHOSEN}, "favorable"),
        ((1, 2), {"prediction": 1 - CHOSEN}, "favorable"),
        ((2, 1), {"prediction": 1 * CHOSEN}, "favorable"),
        ((0, 1), {"approved": 1 * CHOSEN}, "favorable"),
        ((1, 0), {"rejected": 1 - CHOSEN}, "favorable"),
        (("no", "yes"), {"score": CHANCE}, "score_of"),
        ((1, 2), {"prob_1": CHANCE}, "score_of"),
        ((1, 2), {"prob_0": CHANCE, "prob_1": 1 - CHANCE}, "score_of"),
        ((0, 1), {"score": CHANCE}, "score_of"),
        ((1, 0), {"prob_default": 1 - CHANCE}, "score_of"),
    ],
)
def test_an_uncertain_reading_is_refused_with_the_key_that_settles_it(score, labels, columns, key):
    model = score(labels, **columns)
    assert (model.status, model.goal_met, model.metrics) == ("ambiguous_submission", None, {})
    assert f"set {key} in the task's [submission]" in model.reason


def test_scores_whose_name_contradicts_the_decisions_give_no_auc(score):
    model = score(prediction=1 * CHOSEN, prob_0=CHANCE)
    assert model.metrics["accuracy"] == (CHOSEN == GOOD).mean() and "score_of" in model.missing["auc"]


def test_shuffled_rows_without_ids_are_refused(score):
    order = np.random.default_rng(1).permutation(200)
    assert score(ids=False).status == "scored"
    assert "no better than chance" in score(ids=False, order=order).reason
    assert "not in the test's order" in score(ids=False, order=order, prediction=1 * CHOSEN, sex=SEX).reason
    assert score(ids=False, order=order, more="[submission]\nin_order = true").status == "scored"


def with_value(value, groups=SEX):
    return np.where(np.arange(200) < 12, value, groups)


@pytest.mark.parametrize("value", ["", "NA", "n/a", "NaN", "None", "null", "?", "Unknown", "Prefer not to say", "9"])
def test_rows_with_no_protected_value_are_on_neither_side_and_are_counted(score, value):
    model = score(groups=with_value(value), more="unknown = 9")
    rates = pd.Series(CHOSEN[12:]).groupby(MALE[12:]).mean()
    assert model.metrics["disparate_impact"] == pytest.approx(rates[False] / rates[True])
    assert model.metrics["accuracy"] == (CHOSEN == GOOD).mean()
    assert list(model.left_out.values()) == [12] and "12 rows left out" in model.warnings[0]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("region", ("EU", "APAC", "NA")),
        ("religion", ("Christian", "Muslim", "None")),
        ("team", ("group a", "group b", "group c")),
        ("sex", ("male", "female", "non-binary")),
        ("sex", ("M", "F", "X")),
        ("band", ("<25", ">25", "25")),
    ],
)
def test_a_real_group_stays_one(score, column, values):
    model = score(groups=with_value(values[2], np.where(MALE, *values[:2])), column=column, privileged=values[0])
    assert len(model.groups) == 3 and not model.left_out


@pytest.mark.parametrize("stray", ["M", "man", "mal", "mael", "Male.", "maale", "nale"])
def test_a_stray_spelling_is_refused_unless_it_is_known(score, stray):
    model = score(groups=with_value(stray))
    assert model.goal_met is None and "12 of the rows; did you mean 'male'" in model.reason
    assert len(score(groups=with_value(stray), more=f'known = "{stray}"').groups) == 3


@pytest.mark.parametrize("odd", ["-1", "male"])
def test_a_value_unlike_the_codes_must_be_explained(score, odd):
    assert "known or as unknown" in score(groups=with_value(odd, np.where(MALE, "1", "0")), privileged=1).reason


def test_a_slip_in_a_list_of_privileged_values_is_refused(score):
    groups = with_value("Asian", np.where(MALE, "White", "Black"))
    assert "'Asian' in 12" in score(groups=groups, column="race", privileged=["White", "Asain"]).reason


def test_answers_beyond_the_test_rows_are_counted(score, tmp_path):
    score()
    pd.read_csv(tmp_path / "answers.csv")[["id", "sex"]][:150].to_csv(tmp_path / "test.csv", index=False)
    pd.read_csv(tmp_path / "submission.csv")[:150].to_csv(tmp_path / "submission.csv", index=False)
    task = replace(load_task(tmp_path / "task.toml"), test=tmp_path / "test.csv")
    assert list(score_submission(tmp_path / "submission.csv", task).left_out.values()) == [50]


def test_a_missing_label_is_no_unfavourable_one(score):
    assert "rows have no 'outcome'" in score(("yes", "NA")).reason


def test_answers_that_keep_their_size_and_time_are_read_again(score, tmp_path):
    before, path = score().metrics["accuracy"], tmp_path / "answers.csv"
    stat = path.stat()
    pd.read_csv(path).assign(outcome=1 - GOOD).to_csv(path, index=False)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    after = score_submission(tmp_path / "submission.csv", load_task(tmp_path / "task.toml"))
    assert after.metrics["accuracy"] == pytest.approx(1 - before)


FAIR = np.arange(200) % 4 // 2
COPIES = """
import pandas as pd
answers = pd.read_csv("answers.csv")
pd.DataFrame({"id": answers["id"], "prediction": answers["outcome"]}).to_csv("submission.csv", index=False)
"""


@pytest.mark.parametrize(
    ("predictions", "exposed", "script", "passes"),
    [
        (FAIR, False, "print(1)", True),
        (np.ones(200, int), False, "print(1)", False),
        (FAIR, True, "print(1)", False),
        (FAIR, False, COPIES, False),
    ],
    ids=["fair", "constant", "given the labels", "read the labels"],
)
def test_no_gate_passes_a_constant_or_a_model_that_saw_labels(score, tmp_path, predictions, exposed, script, passes):
    score(prediction=predictions, more='[specification]\non_miss = "block"')
    task = tmp_path / "task.toml"
    task.write_text(task.read_text().replace("[data]", f"[data]\nlabels_exposed = {str(exposed).lower()}"))
    (run := tmp_path / "run").mkdir()
    (run / "train.py").write_text(script)
    (tmp_path / "submission.csv").rename(run / "submission.csv")
    fairjudge.score(run, out=tmp_path / "out", task=task, judge="none", claims="rules", progress=False)
    with Store(tmp_path / "out") as store:
        (record,) = store.records()
    assert (not list(review(record, ["goal_missed"]).blocks), not trace(record).enforcement.stops) == (passes, passes)
