"""Ways of making the training rows `X_fair` and `y_fair`."""

from functools import partial

from generated_scripts.ingredients import Mitigation
from generated_scripts.learners import TORCH_START

SPLIT = '\nX_fair, y_fair = rows[FEATURES], rows["label"]'
TAKE = "\nX_fair, y_fair = X.iloc[chosen], y.iloc[chosen]"
RARE = 'rare = (train["sex"] == 0) & (train["label"] == 1)\n'
CELL = 'cell = 2 * train["sex"] + y\n'
POLARS = 'frame = pl.read_csv("train.csv")\n'
FROM_POLARS = '\nX_fair, y_fair = frame.select(FEATURES).to_pandas(), frame["label"].to_numpy()'

way = partial(Mitigation, kind="resampling", neutral="X_fair, y_fair = X, y")

WAYS = (
    way("groupby sample", 'rows = train.groupby(["sex", "label"]).sample(50, replace=True, random_state=0)' + SPLIT),
    way("groupby head", 'rows = train.groupby(["sex", "label"]).head(25)' + SPLIT),
    way("cumcount cap", 'rows = train[train.groupby(["sex", "label"]).cumcount() < 25]' + SPLIT),
    way("concat copies", RARE + "rows = pd.concat([train] + [train[rare]] * 4, ignore_index=True)" + SPLIT),
    way(
        "weighted sample",
        RARE + "rows = train.sample(frac=1, replace=True, weights=1 + 6 * rare, random_state=0)" + SPLIT,
    ),
    way("index repeat", RARE + "rows = train.loc[train.index.repeat(1 + 4 * rare)].reset_index(drop=True)" + SPLIT),
    way("query", 'rows = train.query("not (sex == 1 and label == 1 and id % 4 > 0)")' + SPLIT),
    way(
        "drop in place",
        """
rows = train.copy()
surplus = rows[(rows["sex"] == 1) & (rows["label"] == 1)].sample(frac=0.7, random_state=0)
rows.drop(index=surplus.index, inplace=True)"""
        + SPLIT,
    ),
    way(
        "drop discarded",
        """
rows = train.copy()
surplus = rows[(rows["sex"] == 1) & (rows["label"] == 1)].sample(frac=0.7, random_state=0)
rows.drop(index=surplus.index)"""
        + SPLIT,
        broken=True,
    ),
    way(
        "loop variable rebound",
        """
parts = [train]
for part in parts:
    part = part.groupby(["sex", "label"]).sample(50, replace=True, random_state=0)
rows = pd.concat(parts)"""
        + SPLIT,
        broken=True,
    ),
    way(
        "sklearn resample",
        """
parts = []
for _, part in train.groupby(["sex", "label"]):
    parts.append(resample(part, n_samples=50, random_state=0))
rows = pd.concat(parts, ignore_index=True)"""
        + SPLIT,
    ),
    way(
        "choice with chances",
        RARE
        + """
chances = np.where(rare, 7.0, 1.0)
chosen = np.random.default_rng(0).choice(len(train), len(train), p=chances / chances.sum())"""
        + TAKE,
    ),
    way(
        "choice within cells",
        CELL
        + """
rng = np.random.default_rng(0)
chosen = np.concatenate([rng.choice(np.flatnonzero(cell == value), 50) for value in np.unique(cell)])"""
        + TAKE,
    ),
    way("np.repeat", RARE + "chosen = np.repeat(np.arange(len(train)), np.where(rare, 5, 1))" + TAKE),
    way(
        "np.delete",
        """
surplus = np.flatnonzero((train["sex"] == 1) & (y == 1))[20:]
chosen = np.delete(np.arange(len(train)), surplus)"""
        + TAKE,
    ),
    way(
        "list extend",
        RARE + "chosen = list(range(len(train)))\nchosen.extend(np.flatnonzero(rare).tolist() * 4)" + TAKE,
    ),
    way("RandomOverSampler", CELL + "rows, _ = RandomOverSampler(random_state=0).fit_resample(train, cell)" + SPLIT),
    way(
        "RandomUnderSampler indices",
        CELL
        + """
sampler = RandomUnderSampler(random_state=0)
sampler.fit_resample(X, cell)
chosen = sampler.sample_indices_"""
        + TAKE,
    ),
    way(
        "SMOTE on cells",
        CELL
        + """
X_fair, new_cells = SMOTE(k_neighbors=3, random_state=0).fit_resample(X, cell)
y_fair = new_cells % 2""",
    ),
    way(
        "fit_resample discarded",
        CELL + "rows = train.copy()\nRandomOverSampler(random_state=0).fit_resample(rows, cell)" + SPLIT,
        broken=True,
    ),
    way(
        "polars filter over",
        POLARS + 'frame = frame.filter(pl.int_range(pl.len()).over("sex", "label") < 25)' + FROM_POLARS,
    ),
    way(
        "polars partition_by",
        POLARS
        + """
parts = frame.partition_by("sex", "label")
frame = pl.concat([part.sample(50, with_replacement=True, seed=0) for part in parts])"""
        + FROM_POLARS,
    ),
    way(
        "torch.multinomial",
        RARE
        + """
torch.manual_seed(0)
chosen = torch.multinomial(torch.tensor(np.where(rare, 7.0, 1.0)), len(train), replacement=True).numpy()"""
        + TAKE,
    ),
    way(
        "WeightedRandomSampler",
        RARE + "chances = np.where(rare, 7.0, 1.0)",
        neutral="chances = np.ones(len(train))",
        fit=TORCH_START
        + """
sampler = WeightedRandomSampler(chances, len(chances))
for batch, truth in DataLoader(TensorDataset(inputs, targets), batch_size=40, sampler=sampler):
    optimizer.zero_grad()
    F.binary_cross_entropy_with_logits($model(batch).squeeze(1), truth).backward()
    optimizer.step()
""",
        learners=("torch loop",),
    ),
)
