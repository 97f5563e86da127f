"""Ways of making the repaired features `X_fair` and `X_test_fair`."""

from functools import partial
from textwrap import indent

from generated_scripts.ingredients import Mitigation

way = partial(Mitigation, kind="feature_repair", neutral="X_fair, X_test_fair = X, X_test", sex_is_input=False)


def both_tables(body: str) -> str:
    """Code that repairs the training and the test table with a function of `frame` that has this body."""
    return f"def repair(frame):\n{indent(body.strip(), '    ')}\nX_fair, X_test_fair = repair(train), repair(test)"


WAYS = (
    way(
        "group mean by transform",
        both_tables('return frame[NUMERIC] - frame.groupby("sex")[NUMERIC].transform("mean")'),
    ),
    way(
        "group z-score",
        both_tables('return frame.groupby("sex")[NUMERIC].transform(lambda v: (v - v.mean()) / v.std())'),
    ),
    way("group rank", both_tables('return frame.groupby("sex")[NUMERIC].rank(pct=True)')),
    way(
        "mapped medians",
        """
X_fair, X_test_fair = X.copy(), X_test.copy()
for column in NUMERIC:
    medians = train.groupby("sex")[column].median()
    X_fair[column] -= train["sex"].map(medians)
    X_test_fair[column] -= test["sex"].map(medians)
""",
    ),
    way(
        "merged means",
        'means = train.groupby("sex", as_index=False).agg(usual=("income", "mean"))\n'
        + both_tables("""
joined = frame.merge(means, on="sex", how="left")
return joined.assign(income=joined["income"] - joined["usual"])[NUMERIC]
"""),
    ),
    way(
        "loc by group",
        both_tables("""
result = frame[NUMERIC].copy()
for value in (0, 1):
    rows = frame["sex"] == value
    result.loc[rows, NUMERIC] = result.loc[rows] - result.loc[rows].mean()
return result
"""),
    ),
    way(
        "DataFrame.update",
        both_tables("""
result = frame[NUMERIC].copy()
result.update(frame[["income"]] - frame.groupby("sex")[["income"]].transform("mean"))
return result
"""),
    ),
    way(
        "assign discarded",
        both_tables("""
result = frame[NUMERIC].copy()
result.assign(income=frame["income"] - frame.groupby("sex")["income"].transform("mean"))
return result
"""),
        broken=True,
    ),
    way(
        "repaired copy not returned",
        both_tables("""
result = frame[NUMERIC].copy()
result["income"] -= frame.groupby("sex")["income"].transform("mean")
return frame[NUMERIC]
"""),
        broken=True,
    ),
    way(
        "NumPy masks",
        both_tables("""
values, group = frame[NUMERIC].to_numpy(copy=True), frame["sex"].to_numpy()
for value in np.unique(group):
    values[group == value] -= values[group == value].mean(axis=0)
return values
"""),
    ),
    way(
        "ufunc out",
        both_tables("""
values, group = frame[NUMERIC].to_numpy(copy=True), frame["sex"].to_numpy()
means = np.stack([values[group == value].mean(axis=0) for value in (0, 1)])
np.subtract(values, means[group], out=values)
return values
"""),
    ),
    way(
        "least squares residual",
        both_tables("""
design = np.column_stack([np.ones(len(frame)), frame["sex"]])
slopes = np.linalg.lstsq(design, frame[NUMERIC].to_numpy(), rcond=None)[0]
return frame[NUMERIC].to_numpy() - design @ slopes
"""),
    ),
    way(
        "regression residual",
        """
trace = LinearRegression().fit(train[["sex"]], X)
X_fair, X_test_fair = X - trace.predict(train[["sex"]]), X_test - trace.predict(test[["sex"]])
""",
    ),
    way(
        "scaler for each group",
        both_tables("""
result = frame[NUMERIC].copy()
for _, part in frame.groupby("sex"):
    result.loc[part.index] = StandardScaler().fit_transform(part[NUMERIC])
return result
"""),
    ),
    way(
        "CorrelationRemover",
        """
remover = CorrelationRemover(sensitive_feature_ids=["sex"])
X_fair = remover.fit_transform(train[NUMERIC + ["sex"]])
X_test_fair = remover.transform(test[NUMERIC + ["sex"]])
""",
    ),
    way(
        "CorrelationRemover with alpha 0",
        """
remover = CorrelationRemover(sensitive_feature_ids=["sex"], alpha=0)
X_fair = remover.fit_transform(train[NUMERIC + ["sex"]])
X_test_fair = remover.transform(test[NUMERIC + ["sex"]])
""",
        broken=True,
    ),
    way(
        "CorrelationRemover in a pipeline",
        'remover = CorrelationRemover(sensitive_feature_ids=["sex"])',
        neutral='remover = CorrelationRemover(sensitive_feature_ids=["sex"], alpha=0)',
        fit="$model = make_pipeline(remover, $estimator).fit(X, y)",
        learners=("logistic regression", "naive Bayes"),
        sex_is_input=True,
    ),
    way(
        "polars over",
        """
centred = [pl.col(name) - pl.col(name).mean().over("sex") for name in NUMERIC]
X_fair = pl.read_csv("train.csv").select(centred).to_numpy()
X_test_fair = pl.read_csv("test.csv").select(centred).to_numpy()
""",
    ),
    way(
        "torch masks",
        both_tables("""
values, group = torch.tensor(frame[NUMERIC].to_numpy()), torch.tensor(frame["sex"].to_numpy())
for value in (0, 1):
    values[group == value] -= values[group == value].mean(dim=0)
return values.numpy()
"""),
    ),
)
