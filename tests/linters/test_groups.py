"""The group, however it is spelled, and the test rows, however they are split off."""

import pytest
from linters.linting import AUDIT, FAIR, LOAD, MEASURED, PLAIN, WEIGH, WEIGHTED, lint, project, verdict

from fairjudge.core.task import Task

READ = 'loans = pd.read_csv("loans.csv")'
TABLES = {
    "columns": """r = np.random.default_rng(1)
sex = r.choice(["f", "m"], 400)
wage = r.normal(size=400) + 0.5 * (sex == "m")
loans = pd.DataFrame({"sex": sex, "wage": wage, "debt": r.random(400), "paid": wage + (sex == "m") > 1})""",
    "rows": """import random
people = []
for _ in range(400):
    who = random.choice(["f", "m"])
    people.append({"sex": who, "wage": random.gauss(3, 1), "debt": random.random(), "paid": random.random() < 0.4})
loans = pd.DataFrame(people)""",
    "scikit-learn's": """from sklearn.datasets import make_classification
X, y = make_classification(400)
loans = pd.DataFrame(X, columns=["wage", "debt"])
loans["sex"], loans["paid"] = X[:, 0] > 0, y""",
    "OpenML": "from sklearn.datasets import fetch_openml\nloans = fetch_openml('credit-g').frame",
    "a database": "loans = pd.read_sql('select * from loans', 'db')",
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(("fit", "expected"), [(WEIGH + WEIGHTED, FAIR), (PLAIN, MEASURED)], ids=["weighted", "plain"])
def test_a_table_from_anywhere_and_no_mitigation_in_its_making(table, fit, expected):
    assert verdict(project({"study.py": LOAD.replace(READ, TABLES[table]) + fit + AUDIT})) == expected


def test_a_bare_array_under_the_protected_name():
    code = """sex, X = np.random.randint(0, 2, 300), np.random.randn(300, 4)
y = X[:, 0] + sex > 1
said = LogisticRegression().fit(X, y, sample_weight=np.where((sex == 0) & (y == 1), 2.5, 1.0)).predict(X)
print(said[sex == 0].mean() / said[sex == 1].mean())"""
    assert verdict(project({"study.py": LOAD.partition(READ)[0] + code})) == FAIR


@pytest.mark.parametrize(
    "pick",
    [
        "import streamlit as st\nby = st.selectbox('Group', loans.columns)",
        "import streamlit as st\nby = st.radio('Group', ['town', 'sex'])",
        "import flask\nby = flask.request.form['group']",
        "by = input()",
        "by = next(c for c in loans.columns if c.lower() in ('gender', 'sex'))",
    ],
)
def test_a_column_that_is_picked_at_run_time(pick):
    code = f"{LOAD}{pick}\n" + (WEIGH + WEIGHTED + AUDIT).replace('"sex"', "by")
    assert verdict(project({"app.py": code}, columns={"loans.csv": ("wage", "debt", "sex", "town", "paid")})) == FAIR


@pytest.mark.parametrize(
    ("groups", "mitigates"),
    [
        ("old.age < 26", True),
        ("old.age > 25", True),
        ("pd.cut(old.age, [0, 25, 99])", True),
        ("old.age.between(0, 25)", True),
        ("np.digitize(old.age, [26])", True),
        ("old.age > 60", False),
    ],
)
def test_the_number_behind_a_binned_column(groups, mitigates):
    task = Task(name="t", protected=("age_group",), privileged=("26_and_over",), label="paid")
    code = f"{LOAD}w = 1 / old.groupby([{groups}, old.paid]).paid.transform('size')\n{WEIGHTED}{AUDIT}"
    assert ("+reweighting" in verdict(lint(code.replace('"sex"', '"age_group"'), protected=(), task=task))) is mitigates


SPLITS = "old, test = train_test_split(loans)\nold, valid = train_test_split(old)\n"
SWEEP = """scores = model.predict_proba(ROWS[inputs])[:, 1]
cut = max(np.linspace(0, 1, 9), key=lambda c: ((scores > c) == ROWS["paid"]).mean())
"""
TUNINGS = {
    "a cut-off": PLAIN + SWEEP + "said = model.predict_proba(test[inputs])[:, 1] > cut",
    "a post-processor": """from fairlearn.postprocessing import ThresholdOptimizer
"""
    + PLAIN
    + """post = ThresholdOptimizer(estimator=model, prefit=True)
post.fit(ROWS[inputs], ROWS["paid"], sensitive_features=ROWS.sex)
said = post.predict(test[inputs], sensitive_features=test.sex)""",
    "early stopping": """from xgboost import XGBClassifier
model = XGBClassifier(early_stopping_rounds=5).fit(old[inputs], old["paid"], eval_set=[(ROWS[inputs], ROWS["paid"])])
said = model.predict(test[inputs])""",
    "the fit": 'said = LogisticRegression().fit(ROWS[inputs], ROWS["paid"]).predict(test[inputs])',
}


@pytest.mark.parametrize("tuning", TUNINGS)
@pytest.mark.parametrize("rows", ["test", "valid"])
def test_tuning_on_the_reported_test_rows_leaks_and_on_a_validation_split_does_not(tuning, rows):
    code = LOAD + SPLITS + TUNINGS[tuning].replace("ROWS", rows) + '\nprint((said == test["paid"]).mean())'
    assert ("test_leakage" in verdict(project({"study.py": code}))) is (rows == "test")


@pytest.mark.parametrize(
    ("before", "rows", "leaks"),
    [("", "X_a, y_a", False), ("", "X, y", True), ("X, y = SMOTE().fit_resample(X, y)", "X_a, y_a", True)],
)
def test_a_fit_that_has_seen_the_held_out_rows(before, rows, leaks):
    code = f"""from imblearn.over_sampling import SMOTE
X, y = loans[inputs], loans["paid"]
{before}
X_a, X_test, y_a, y_test = train_test_split(X, y)
print(LogisticRegression().fit({rows}).score(X_test, y_test), loans.sex)"""
    assert ("test_leakage" in verdict(project({"study.py": LOAD + code}))) is leaks


def test_the_folds_of_a_cross_validation_are_no_test_set():
    code = """from sklearn.model_selection import KFold
def score(c):
    for a, b in KFold().split(old):
        X_test, y_test = old[inputs].iloc[b], old["paid"].iloc[b]
        found = LogisticRegression(C=c).fit(old[inputs].iloc[a], old["paid"].iloc[a]).score(X_test, y_test)
    return found
model = LogisticRegression(C=max(np.logspace(-2, 2), key=score)).fit(old[inputs], old["paid"])
"""
    assert verdict(project({"study.py": LOAD + code + AUDIT})) == MEASURED


def test_a_lone_file_that_is_split_is_no_test_set_whatever_its_name():
    assert verdict(project({"study.py": LOAD.replace("loans.csv", "loans_test.csv") + PLAIN + AUDIT})) == MEASURED
