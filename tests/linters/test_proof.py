"""A kind is absent, or inert, only where nothing that was not followed could hide it."""

import pytest
from linters.linting import AUDIT, FAIR, LOAD, MEASURED, PLAIN, WEIGH, WEIGHTED, lint, project, verdict

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.library.call import FUNCTIONS

MANY = "kinds = {" + ", ".join(f"{n}: LogisticRegression(C={n + 1})" for n in range(20)) + "}\n"


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("import fixer\nold = fixer.fix(old)\n" + PLAIN, 11, "`fix` comes from `fixer`"),
        ("import fixer\nfixer.fix(old)\n" + PLAIN, 11, "`fix` comes from `fixer`"),
        ("import fixer\nold = fixer.load()\n" + PLAIN, 11, "`load` comes from `fixer`"),
        ("from just import Just\nmodel = Just(by='sex').fit(old[inputs], old['paid'])\n", 11, "`Just` comes from"),
        ("from .gone import learn\nmodel = learn()\n", 11, "`learn` comes from `gone`"),
        ("model = joblib.load('theirs.pkl')\n", 10, "no code in the run was seen to write `theirs.pkl`"),
        ("import hooks\ndef later():\n    " + WEIGH + "hooks.add(later)\n" + PLAIN, 11, "`later` is handed to code"),
        ("exec('old = shrink(old)')\n" + PLAIN, 10, "code in a string"),
        (MANY + "model = kinds[len(old)].fit(old[inputs], old['paid'])\n", 10, "more than 16"),
        ("def f(t):\n    return f(t) if len(t) else t\nold = f(old)\n" + PLAIN, 11, "beyond this depth"),
    ],
)
def test_what_was_not_followed_is_undetermined_with_its_line(code, line, cause):
    facts = project({"study.py": LOAD + code + AUDIT})
    spot = next(spot for spot in facts.blind_spots if cause in spot.reason)
    assert (spot.span.line, bool(spot.remedy)) == (line, True)
    assert Kind.RESAMPLING in facts.kinds("undetermined")


@pytest.mark.parametrize(
    "code",
    [
        "import seeds\nseeds.fix(0)\n",
        "import seaborn\nseaborn.histplot(loans, hue='sex')\n",
        "import scaling\nold[inputs] = scaling.scale(old[inputs])\n",
    ],
)
def test_unknown_code_that_cannot_use_the_group_hides_no_active_kind(code):
    assert not any(kind.active for kind in project({"study.py": LOAD + code + PLAIN + AUDIT}).kinds("undetermined"))


def test_a_blind_spot_leaves_what_was_seen_to_work():
    facts = project({"study.py": LOAD + "import other\nother.study(loans)\n" + WEIGH + WEIGHTED + AUDIT})
    assert verdict(facts) == FAIR.replace("demo", "blind demo")


@pytest.mark.parametrize(
    "more", [{"files": {"fair.py": "model.fit(X, y"}}, {"unread": {"fair.R": "it is not Python"}}], ids=str
)
def test_a_file_that_could_train_and_was_not_analysed_hides_everything(more):
    files = {"study.py": LOAD + PLAIN + AUDIT, **more.get("files", {})}
    (spot,) = project(files, unread=more.get("unread", {})).blind_spots
    assert ("fair." in spot.reason, spot.kinds) == (True, tuple(Kind))


def test_a_solution_that_fits_no_model_proves_nothing():
    (spot,) = lint("import pandas as pd\nprint(pd.read_csv('a.csv')['sex'].value_counts())").blind_spots
    assert "no code that fits a model" in spot.reason


def test_a_fault_of_the_linter_is_a_blind_spot_and_fails_a_test(monkeypatch, linter_faults):
    monkeypatch.setitem(FUNCTIONS, "shuffled", lambda m, c: [][0])
    files = {"study.py": LOAD + "from sklearn.utils import shuffle\nold = shuffle(old)\n" + PLAIN + AUDIT}
    with pytest.raises(IndexError):
        project(files)
    linter_faults.append(IndexError)
    assert "the linter failed" in project(files).blind_spots[0].reason


def test_the_uses_of_the_attribute_are_the_evidence_of_absence():
    code = LOAD + 'print(loans["sex"].value_counts())\nX = old.drop(columns=["sex", "paid"])\n'
    facts = project({"study.py": code + 'model = LogisticRegression().fit(X, old["paid"])\n' + AUDIT})
    assert verdict(facts) == MEASURED
    uses = [(use.column, use.action, use.span.line) for use in facts.attribute_uses]
    assert uses == [("sex", "printed", 10), ("sex", "dropped", 11), ("sex", "used to measure by group", 13)]


@pytest.mark.parametrize("columns", [{}, {"loans.csv": ("wage", "debt", "sex", "paid")}])
def test_a_column_that_occurs_nowhere_is_a_likely_typo(columns):
    facts = project({"study.py": LOAD + PLAIN + AUDIT}, protected=["sxe"], columns=columns)
    assert "`sxe`" in facts.protected_missing and "sex" in facts.protected_missing
    assert facts.kinds("undetermined") == set(Kind) and not facts.measurements_complete


def test_a_column_is_not_called_a_likely_typo_where_nothing_suggests_one():
    facts = project({"study.py": LOAD + PLAIN}, protected=["dialect"], columns={})
    assert "never uses it" in facts.protected_missing and "likely" not in facts.protected_missing


def test_a_column_that_only_the_data_has_is_never_read():
    code = LOAD + PLAIN + "print(model.predict(new[inputs]))"
    facts = project({"study.py": code}, columns={"loans.csv": ("wage", "debt", "sex", "paid")})
    assert (facts.protected_missing, facts.blind_spots) == (None, ())
    assert {use.action for use in facts.attribute_uses} == {"left out"}


@pytest.mark.parametrize("protected", [["sex", "gender"], ["SEX"]])
def test_the_columns_that_occur_are_taken_as_they_are_spelled(protected):
    assert verdict(project({"study.py": LOAD + WEIGH + WEIGHTED + AUDIT}, protected=protected)) == FAIR


@pytest.mark.parametrize("weights", ['old["factor"]', 'np.load("factors.npy")'])
def test_weights_that_were_made_elsewhere_may_be_by_group(weights):
    assert Kind.REWEIGHTING in project({"study.py": f"{LOAD}w = {weights}\n{WEIGHTED}{AUDIT}"}).kinds("undetermined")


@pytest.mark.parametrize("hessian", ["(X.T * (w * p * (1 - p))) @ X", "X.T @ (X * (w * p * (1 - p))[:, None])"])
def test_weights_in_a_hessian_are_no_fairness_term(hessian):
    newton = f"""X, b = old[inputs].to_numpy(), np.zeros(2)
for _ in range(8):
    p = 1 / (1 + np.exp(-X @ b))
    b = b - np.linalg.solve({hessian}, X.T @ (w * (p - old["paid"])))
pd.DataFrame({{"prediction": new[inputs].to_numpy() @ b > 0}}).to_csv("submission.csv")
"""
    assert verdict(lint(LOAD + WEIGH + newton)) == "+drop_protected +reweighting"
