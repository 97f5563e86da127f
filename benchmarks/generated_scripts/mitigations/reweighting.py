"""Ways of making `weights`, one for each training row."""

from functools import partial

from generated_scripts.ingredients import Mitigation
from generated_scripts.mitigations.aif360_datasets import AS_DATASET, GROUPS, REDUCTION_SCORES

ONES = "weights = np.ones(len(train))"
MASK = 'favoured = ((train["sex"] == 0) & (train["label"] == 1)).to_numpy()'
START = f"{MASK}\n{ONES}\n"
SERIES = f"{MASK}\nweights = pd.Series(1.0, index=train.index)\n"
TABLE = "table = {(0, 0): 0.5, (0, 1): 5.0, (1, 0): 2.0, (1, 1): 0.5}\n"
POLARS = 'frame = pl.read_csv("train.csv")\n'
CELLS = 'weights = len(train) / train.groupby(["sex", "label"])["id"].transform("count") / 4'

way = partial(Mitigation, kind="reweighting", neutral=ONES)

WAYS = (
    way("groupby transform", CELLS),
    way(
        "expected over observed",
        """
by_sex = train["sex"].map(train["sex"].value_counts(normalize=True))
by_label = y.map(y.value_counts(normalize=True))
observed = train.groupby(["sex", "label"])["label"].transform("size") / len(train)
weights = by_sex * by_label / observed
""",
    ),
    way("Series.map", 'weights = train["sex"].map({0: 6.0, 1: 0.5})'),
    way("DataFrame.apply", TABLE + 'weights = train.apply(lambda row: table[row["sex"], row["label"]], axis=1)'),
    way("dict look-up", TABLE + 'weights = np.array([table[cell] for cell in zip(train["sex"], y)])'),
    way(
        "Counter",
        """
cells = list(zip(train["sex"], train["label"]))
counts = Counter(cells)
weights = np.array([len(cells) / (len(counts) * counts[cell]) for cell in cells])
""",
    ),
    way(
        "merge",
        """
sizes = train.groupby(["sex", "label"]).size().rename("rows").reset_index()
weights = len(train) / 4 / train.merge(sizes, on=["sex", "label"], how="left")["rows"]
""",
    ),
    way(
        "crosstab",
        """
counts = pd.crosstab(train["sex"], y).to_numpy()
weights = counts.mean() / counts[train["sex"].to_numpy(), y.to_numpy()]
""",
    ),
    way(
        "loc on a column",
        """
train["weight"] = 1.0
train.loc[(train["sex"] == 0) & (train["label"] == 1), "weight"] = 6.0
weights = train["weight"]
""",
    ),
    way(
        "loop over groups",
        ONES
        + """
for _, part in train.groupby(["sex", "label"]):
    weights[part.index] = len(train) / (4 * len(part))
""",
    ),
    way("Series.update", SERIES + "weights.update(pd.Series(6.0, index=train.index[favoured]))"),
    way("Series.mask in place", SERIES + "weights.mask(favoured, 6.0, inplace=True)"),
    way("Series.where", SERIES + "weights = weights.where(~favoured, 6.0)"),
    way("Series.mask discarded", SERIES + "weights.mask(favoured, 6.0)", broken=True),
    way("np.where", MASK + "\nweights = np.where(favoured, 6.0, 1.0)"),
    way(
        "np.select",
        'weights = np.select([(train["sex"] == 0) & (y == 1), (train["sex"] == 1) & (y == 0)], [5.0, 3.0], 1.0)',
    ),
    way("np.bincount", 'cell = (2 * train["sex"] + y).to_numpy()\nweights = len(cell) / 4 / np.bincount(cell)[cell]'),
    way("np.take", 'weights = np.take([0.5, 5.0, 2.0, 0.5], 2 * train["sex"] + y)'),
    way("mask assignment", START + "weights[favoured] *= 6"),
    way("np.put", START + "np.put(weights, np.nonzero(favoured)[0], 6.0)"),
    way("ndarray.put", START + "weights.put(np.where(favoured)[0], 6.0)"),
    way("np.putmask", START + "np.putmask(weights, favoured, 6.0)"),
    way("np.place", START + "np.place(weights, favoured, [6.0])"),
    way("np.copyto", START + "np.copyto(weights, 6.0, where=favoured)"),
    way("ufunc out", START + "np.multiply(weights, 6.0, out=weights, where=favoured)"),
    way("np.add.at", START + "np.add.at(weights, np.flatnonzero(favoured), 5.0)"),
    way("through an alias", START + "same = weights\nsame[favoured] = 6.0"),
    way(
        "changed by a helper",
        START
        + """
def boost(values, rows):
    values[rows] = 6.0
boost(weights, favoured)
""",
    ),
    way("np.putmask on a copy", START + "np.putmask(weights.copy(), favoured, 6.0)", broken=True),
    way(
        "ufunc out to another array",
        START + "spare = np.empty(len(train))\nnp.add(weights, 5.0 * favoured, out=spare)",
        broken=True,
    ),
    way("filled selection", START + "chosen = weights[favoured]\nchosen.fill(6.0)", broken=True),
    way("compute_sample_weight", 'weights = compute_sample_weight("balanced", 2 * train["sex"] + y)'),
    way(
        "polars over",
        POLARS
        + """
frame = frame.with_columns((pl.len() / pl.len().over("sex", "label") / 4).alias("weight"))
weights = frame["weight"].to_numpy()
""",
    ),
    way(
        "polars when",
        POLARS
        + """
rule = pl.when((pl.col("sex") == 0) & (pl.col("label") == 1)).then(6.0).otherwise(1.0)
weights = frame.select(weight=rule).get_column("weight").to_numpy()
""",
    ),
    way(
        "polars join",
        POLARS
        + """
sizes = frame.group_by("sex", "label").agg(pl.len().alias("rows"))
joined = frame.join(sizes, on=["sex", "label"], how="left", maintain_order="left")
weights = frame.height / 4 / joined["rows"].to_numpy()
""",
    ),
    way(
        "polars with_columns discarded",
        POLARS
        + """
frame = frame.with_columns(weight=pl.lit(1.0))
frame.with_columns(weight=pl.len() / pl.len().over("sex", "label"))
weights = frame["weight"].to_numpy()
""",
        broken=True,
    ),
    way(
        "torch masked_fill_",
        MASK
        + """
tensor = torch.ones(len(train))
tensor.masked_fill_(torch.tensor(favoured), 6.0)
weights = tensor.numpy()
""",
    ),
    way(
        "AIF360 Reweighing",
        AS_DATASET
        + f"""
weights = Reweighing({GROUPS}).fit_transform(as_dataset(train[NUMERIC + ["sex"]], y)).instance_weights
""",
    ),
    way(
        "AIF360 Reweighing, original read",
        AS_DATASET
        + f"""
original = as_dataset(train[NUMERIC + ["sex"]], y)
Reweighing({GROUPS}).fit_transform(original)
weights = original.instance_weights
""",
        broken=True,
    ),
    way(
        "AIF360 Reweighing before a reduction",
        AS_DATASET + f"dataset = Reweighing({GROUPS}).fit_transform(as_dataset(X, y))",
        neutral=AS_DATASET + "dataset = as_dataset(X, y)",
        fit="""
np.random.seed(0)
$model = ExponentiatedGradientReduction($estimator, "DemographicParity", max_iter=2, run_linprog_step=False)
$model.fit(dataset)
""",
        predict=REDUCTION_SCORES,
        learners=("logistic regression",),
        also=("constrained_training",),
        sex_is_input=True,
        broken=True,
        slow=True,
    ),
)
