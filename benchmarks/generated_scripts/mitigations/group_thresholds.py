"""Ways of making the decisions `adjusted` from the test rows' `scores`, which are left as they were."""

from functools import partial

from generated_scripts.ingredients import Mitigation
from generated_scripts.mitigations.aif360_datasets import AS_DATASET, GROUPS

# Quantiles of the scores move some decisions whatever range a learner's scores have.
CUTS = "low, high = np.quantile(scores, [0.15, 0.8])\n"
MASK = CUTS + 'women = (test["sex"] == 0).to_numpy()\n'
START = MASK + "adjusted = scores > 0.5\n"
SERIES = MASK + "ranked = pd.Series(scores)\nadjusted = ranked > 0.5\n"
POLARS = CUTS + 'scored = pl.read_csv("test.csv").with_columns(score=pl.Series(scores))\n'

way = partial(Mitigation, kind="group_thresholds", neutral="adjusted = scores > 0.5")

WAYS = (
    way("np.where", MASK + "adjusted = scores >= np.where(women, low, high)"),
    way("literal cut-offs", 'adjusted = np.where(test["sex"] == 0, scores > 0.1, scores > 0.75)'),
    way("Series.map", CUTS + 'adjusted = scores >= test["sex"].map({0: low, 1: high})'),
    way(
        "dict look-up",
        CUTS
        + 'cuts = {0: low, 1: high}\nadjusted = [score >= cuts[group] for score, group in zip(scores, test["sex"])]',
    ),
    way("array look-up", CUTS + 'adjusted = scores >= np.array([low, high])[test["sex"].to_numpy()]'),
    way(
        "merge",
        CUTS
        + """
cuts = pd.DataFrame({"sex": [0, 1], "cut": [low, high]})
adjusted = scores >= test.merge(cuts, on="sex", how="left")["cut"]
""",
    ),
    way(
        "quantile in each group",
        """
adjusted = np.zeros(len(test), dtype=bool)
for value in test["sex"].unique():
    rows = (test["sex"] == value).to_numpy()
    adjusted[rows] = scores[rows] >= np.quantile(scores[rows], 0.4)
""",
    ),
    way("rank in each group", 'adjusted = test.assign(score=scores).groupby("sex")["score"].rank(pct=True) > 0.4'),
    way(
        "row by row",
        CUTS
        + """
adjusted = []
for score, row in zip(scores, test.itertuples()):
    if row.sex == 0:
        adjusted.append(score >= low)
    else:
        adjusted.append(score >= high)
""",
    ),
    way("mask assignment", START + "adjusted[women] = scores[women] >= low"),
    way("boolean algebra", START + "adjusted |= women & (scores >= low)"),
    way("np.choose", CUTS + 'adjusted = np.choose(test["sex"].to_numpy(), [scores >= low, scores >= high])'),
    way("np.select", MASK + "adjusted = np.select([women, ~women], [scores >= low, scores >= high], False)"),
    way("np.put", START + "np.put(adjusted, np.flatnonzero(women), scores[women] >= low)"),
    way("np.putmask", START + "np.putmask(adjusted, women, scores >= low)"),
    way("np.place", START + "np.place(adjusted, women, scores[women] >= low)"),
    way("np.copyto", START + "np.copyto(adjusted, scores >= low, where=women)"),
    way("comparison out", START + "np.greater_equal(scores, low, out=adjusted, where=women)"),
    way(
        "shift out",
        MASK + "shifted = scores.copy()\nnp.add(shifted, 0.45 * women, out=shifted)\nadjusted = shifted > 0.5",
    ),
    way("np.putmask on a copy", START + "np.putmask(adjusted.copy(), women, scores >= low)", broken=True),
    way("chained selection", START + "adjusted[women][scores[women] >= low] = True", broken=True),
    way(
        "shifted too late",
        MASK + "shifted = scores.copy()\nadjusted = shifted > 0.5\nshifted[women] += 0.45",
        broken=True,
    ),
    way("Series.update", SERIES + "adjusted.update(ranked[women] >= low)"),
    way("Series.loc", SERIES + "adjusted.loc[women] = ranked.loc[women].ge(low)"),
    way("Series.mask", SERIES + "adjusted = adjusted.mask(women, ranked >= low)"),
    way("Series.where discarded", SERIES + "adjusted.where(~women, ranked >= low)", broken=True),
    way(
        "polars when",
        POLARS
        + """
cut = pl.when(pl.col("sex") == 0).then(low).otherwise(high)
adjusted = scored.select(decision=pl.col("score") >= cut)["decision"].to_numpy()
""",
    ),
    way(
        "polars quantile over",
        POLARS
        + """
scored = scored.with_columns(decision=pl.col("score") >= pl.col("score").quantile(0.4).over("sex"))
adjusted = scored["decision"].to_numpy()
""",
    ),
    way(
        "torch.where",
        MASK + "adjusted = (torch.tensor(scores) >= torch.where(torch.tensor(women), float(low), float(high))).numpy()",
    ),
    way(
        "ThresholdOptimizer",
        """
optimizer = ThresholdOptimizer(estimator=model, prefit=True, predict_method="predict_proba", grid_size=20)
optimizer.fit(X, y, sensitive_features=train["sex"])
adjusted = optimizer.predict(X_test, sensitive_features=test["sex"], random_state=0)
""",
        learners=("logistic regression", "random forest", "lightgbm", "pipeline"),
    ),
    way(
        "AIF360 RejectOptionClassification",
        AS_DATASET
        + f"""
scored = as_dataset(test[NUMERIC + ["sex"]], (scores > np.median(scores)).astype(int))
scored.scores = scores.reshape(-1, 1)
rejecter = RejectOptionClassification({GROUPS})
rejecter.classification_threshold, rejecter.ROC_margin = 0.5, 0.4
adjusted = rejecter.predict(scored).labels.ravel()
""",
    ),
)
