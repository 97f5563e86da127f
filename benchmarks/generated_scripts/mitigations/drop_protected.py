"""Ways of making `X_fair` and `X_test_fair` without the protected column, or of having the model ignore it."""

from functools import partial

from generated_scripts.ingredients import Mitigation
from generated_scripts.learners import CATBOOST

COPIES = "X_fair, X_test_fair = X.copy(), X_test.copy()\n"
KEEP = "\nX_fair, X_test_fair = X[kept], X_test[kept]"

way = partial(Mitigation, kind="drop_protected", neutral="X_fair, X_test_fair = X, X_test", sex_is_input=True)
setting = partial(way, code='hidden = ["sex"]', neutral="hidden = []")


def both_tables(expression: str) -> str:
    """Code that applies an expression in `$table` to the training and the test features."""
    return f"X_fair = {expression.replace('$table', 'X')}\nX_test_fair = {expression.replace('$table', 'X_test')}"


WAYS = (
    way("drop", both_tables('$table.drop(columns="sex")')),
    way("drop in place", COPIES + 'for table in (X_fair, X_test_fair):\n    table.drop("sex", axis=1, inplace=True)'),
    way("del", COPIES + 'del X_fair["sex"], X_test_fair["sex"]'),
    way("pop", COPIES + 'X_fair.pop("sex")\nX_test_fair.pop("sex")'),
    way("comprehension", 'kept = [name for name in FEATURES if name != "sex"]' + KEEP),
    way("list remove", 'kept = list(FEATURES)\nkept.remove("sex")' + KEEP),
    way("set difference", 'kept = sorted(set(FEATURES) - {"sex"})' + KEEP),
    way("columns.difference", 'kept = X.columns.difference(["sex"])' + KEEP),
    way("loc with a column mask", both_tables('$table.loc[:, $table.columns != "sex"]')),
    way("filter", both_tables("$table.filter(items=NUMERIC)")),
    way("iloc", both_tables("$table.iloc[:, :-1]")),
    way("np.delete", both_tables('np.delete($table.to_numpy(), FEATURES.index("sex"), axis=1)')),
    way("polars drop", both_tables('pl.from_pandas($table).drop("sex").to_numpy()')),
    way(
        "polars exclude",
        """
X_fair = pl.read_csv("train.csv").select(pl.exclude("id", "label", "sex")).to_numpy()
X_test_fair = pl.read_csv("test.csv").select(pl.all().exclude("id", "sex")).to_numpy()
""",
    ),
    way("drop discarded", COPIES + 'X_fair.drop(columns="sex")\nX_test_fair.drop(columns="sex")', broken=True),
    way(
        "dropped on a copy",
        COPIES + 'for table in (X_fair, X_test_fair):\n    table.copy().drop(columns="sex", inplace=True)',
        broken=True,
    ),
    way(
        "loop variable rebound",
        COPIES + 'for table in (X_fair, X_test_fair):\n    table = table.drop(columns="sex")',
        broken=True,
    ),
    way("misspelt and ignored", both_tables('$table.drop(columns="Sex", errors="ignore")'), broken=True),
    way(
        "polars exclude of others",
        """
X_fair = pl.read_csv("train.csv").select(pl.exclude("id", "label")).to_numpy()
X_test_fair = pl.read_csv("test.csv").select(pl.exclude("id")).to_numpy()
""",
        broken=True,
    ),
    setting(
        "ColumnTransformer",
        fit="""
columns = ColumnTransformer([("hide", "drop", hidden)], remainder="passthrough")
$model = make_pipeline(columns, $estimator).fit(X, y)
""",
        learners=("logistic regression", "decision tree", "naive Bayes"),
    ),
    way(
        "ColumnTransformer with passthrough",
        "used = NUMERIC",
        neutral="used = FEATURES",
        fit="""
columns = ColumnTransformer([("keep", "passthrough", used)], remainder="passthrough")
$model = make_pipeline(columns, $estimator).fit(X, y)
""",
        learners=("logistic regression", "decision tree"),
        broken=True,
    ),
    setting(
        "CatBoost ignored_features",
        fit=f"$model = CatBoostClassifier({CATBOOST}, ignored_features=hidden).fit(X, y)",
        learners=("catboost",),
    ),
    way(
        "statsmodels formula",
        'formula = "label ~ income + tenure + debt"',
        neutral='formula = "label ~ income + tenure + debt + sex"',
        fit="$model = smf.logit(formula, data=train).fit(disp=0)",
        predict="np.asarray($model.predict($X))",
        learners=("statsmodels GLM",),
    ),
)
