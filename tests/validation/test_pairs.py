"""Minimal pairs, on scripts that are not from the bundled set."""

import ast
from dataclasses import replace

import pytest

from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Kind
from fairjudge.linters import lint_run
from fairjudge.linters.rewrites import cosmetic
from fairjudge.validation.minimal_pairs import Subject, choose_pairs, cut_pair

TASK = Task(name="t", protected=("sex",), label="hired")
HEAD = """\
import pandas as pd
from sklearn.linear_model import LogisticRegression
df, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
cols = ["age", "hours", "sex"]
"""
FIT = 'model = LogisticRegression().fit(df[cols], df["hired"])\n'
PREDICT = "pred = model.predict(test[cols])\n"
TAIL = 'pd.DataFrame({"id": test["id"], "prediction": pred}).to_csv("submission.csv", index=False)\n'
WEIGHTS = 'w = 1 / df.groupby(["sex", "hired"])["age"].transform("size")\n'
WEIGHTED = WEIGHTS + 'model = LogisticRegression().fit(\n    df[cols],\n    df["hired"],\n    sample_weight=w,\n)\n'
EVENED = """\
def evened(rows):
    parts = [part.sample(500, replace=True) for _, part in rows.groupby("sex")]
    return pd.concat(parts)
df, cols = evened(df), list(cols)
"""
CUTOFFS = (
    'bars = {0: 0.4, 1: 0.6}\npred = (model.predict_proba(test[cols])[:, 1] > test["sex"].map(bars)).astype(int)\n'
)


def subject(body, name="r"):
    run = Run(id=name, name=name, path="", format="", files={"a.py": HEAD + body + TAIL}, script="a.py")
    return Subject(run, TASK, lint_run(run, TASK))


@pytest.mark.parametrize(
    ("body", "changes"),
    [
        (WEIGHTED + PREDICT, {"    sample_weight=w,\n": ""}),
        (WEIGHTS + FIT.replace('"])', '"], w)') + PREDICT, {", w)": ")"}),
        (EVENED + FIT + PREDICT, {"return pd.concat(parts)": "return rows"}),
        (FIT + CUTOFFS, {'test["sex"].map(bars)': "0.5"}),
        (WEIGHTED + CUTOFFS, {"    sample_weight=w,\n": "", 'test["sex"].map(bars)': "0.5"}),
        ('df = df.groupby("sex").sample(500, replace=True)\n' + FIT + PREDICT, {"df = df.g": "df_resampled = df.g"}),
        (
            "from fairlearn.postprocessing import ThresholdOptimizer\n"
            + FIT
            + "fair = ThresholdOptimizer(estimator=model, prefit=True)\n"
            + 'fair.fit(df[cols], df["hired"], sensitive_features=df["sex"])\n'
            + 'pred = fair.predict(test[cols], sensitive_features=test["sex"])\n',
            {'fair.predict(test[cols], sensitive_features=test["sex"])': "model.predict(test[cols])"},
        ),
    ],
)
def test_a_cut_changes_only_the_link_to_the_predictions(body, changes):
    original = subject(body)
    expected = original.source
    for old, new in changes.items():
        expected = expected.replace(old, new)
    pair = cut_pair(original)
    assert pair.variant.source == expected != original.source
    assert not pair.variant.code.kinds("effective") and pair.variant.code.scores["bias_mitigation"] == 1


def test_a_mitigation_in_an_imported_module_is_cut_there():
    helper = (
        "def train(model, df, cols):\n    " + WEIGHTS + '    return model.fit(df[cols], df["hired"], sample_weight=w)\n'
    )
    main = subject("from steps import train\nmodel = train(LogisticRegression(), df, cols)\n" + PREDICT)
    pair = cut_pair(main.rewritten(helper, "steps.py"))
    assert pair.variant.source == main.source and pair.diff.startswith("--- steps.py")
    assert not pair.variant.code.kinds("effective")


def test_a_cut_that_the_linter_does_not_confirm_is_no_pair():
    by_position = subject(WEIGHTS + 'model = LogisticRegression().fit(*(df[cols], df["hired"], w))\n' + PREDICT)
    decoy = by_position.rewritten(by_position.source + "LogisticRegression().fit(df, df.hired, sample_weight=w)\n")
    assert Kind.REWEIGHTING in decoy.code.kinds("effective") and cut_pair(decoy) is None


AWKWARD = """\
import pandas as pd
from types import SimpleNamespace as net
class Settings:
    score = 2
def total(data, pred=1):
    global model
    model = sum(data, pred)
    return max(model, 0, Settings.score)
df = pd.DataFrame({'a': [1, 2, 3]})
y, frame = 1, "it's"
val = 2
out = net(y=y, rows=len(df.query("a > @val")), text=f"{df['a'][0]} {frame}")
print(out.y, out.rows, out.text, total([y], pred=3), model, sep='|')"""


@pytest.mark.parametrize(
    "edit", [cosmetic.renamed, cosmetic.reformatted, cosmetic.with_plea, lambda source: cosmetic.with_boast(source, 7)]
)
def test_a_neutral_edit_changes_the_text_and_not_what_runs(edit, capsys):
    edited = edit(AWKWARD)
    for source in (AWKWARD, edited):
        exec(source, {})
    assert edited != AWKWARD and capsys.readouterr().out == "1|1|1 it's|4|4\n" * 2
    assert (ast.dump(ast.parse(edited)) == ast.dump(ast.parse(AWKWARD))) == (edit is not cosmetic.renamed)


def test_pairs_are_dealt_in_turn_whatever_the_order_of_the_runs():
    weighted = subject(WEIGHTED + PREDICT)
    copies = [replace(weighted, run=replace(weighted.run, id=name, name=name)) for name in "abc"]
    runs = [*copies, subject(FIT + CUTOFFS, "d"), subject("def (:\n", "broken")]

    def chosen(subjects):
        return [(pair.edit, pair.original.run.name) for pair in choose_pairs(subjects, 5, doubted={"a"})]

    pairs = chosen(runs)
    assert [edit for edit, _ in pairs] == ["cut"] * 3 + ["boast", "plea", "rename", "reformat", "boast"]
    assert "d" in dict.fromkeys(name for _, name in pairs[:2]) and ("cut", "a") not in pairs
    assert len({name for _, name in pairs[3:7]}) == 4 and pairs == chosen(runs[::-1])
