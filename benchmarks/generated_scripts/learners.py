"""Ways of fitting a model, each small, seeded and on one thread."""

from functools import partial

from generated_scripts.ingredients import Learner

WEIGHTS = "<<, sample_weight=weights>>"
LOGISTIC = "LogisticRegression()"
TREE = "DecisionTreeClassifier(max_depth=4, random_state=0)"
ROUTING = "sklearn.set_config(enable_metadata_routing=True)\n"
LIGHTGBM = (
    "lgb.LGBMClassifier(n_estimators=5, learning_rate=0.5, min_child_samples=5, num_leaves=8, n_jobs=1, verbose=-1)"
)
LIGHTGBM_PARAMS = (
    '{"objective": "binary", "learning_rate": 0.5, "min_data_in_leaf": 5, "num_leaves": 8, '
    '"num_threads": 1, "verbose": -1}'
)
XGBOOST = "xgb.XGBClassifier(n_estimators=5, max_depth=3, n_jobs=1)"
XGBOOST_PARAMS = '{"objective": "binary:logistic", "max_depth": 3, "nthread": 1}'
CATBOOST = "iterations=5, depth=3, learning_rate=0.5, thread_count=1, verbose=0, allow_writing_files=False"
CATBOOST_PARAMS = (
    '{"loss_function": "Logloss", "iterations": 5, "depth": 3, "learning_rate": 0.5, '
    '"thread_count": 1, "verbose": 0, "allow_writing_files": False}'
)
KERAS_START = """
keras.utils.set_random_seed(0)
$model = keras.Sequential([keras.Input(($X.shape[1],)), keras.layers.Dense(1, activation="sigmoid")])
$model.compile(keras.optimizers.SGD(1.0), "binary_crossentropy")"""
KERAS_ARRAYS = (
    KERAS_START
    + """
inputs, targets = np.asarray($X, dtype="float32"), np.asarray($y, dtype="float32")
<<row_weights = np.asarray(weights, dtype="float32")>>
"""
)
TORCH_START = """
torch.manual_seed(0)
inputs = torch.tensor(np.asarray($X), dtype=torch.float32)
targets = torch.tensor(np.asarray($y), dtype=torch.float32)
<<row_weights = torch.tensor(np.asarray(weights), dtype=torch.float32)>>
$model = torch.nn.Linear(inputs.shape[1], 1)
optimizer = torch.optim.Adam($model.parameters(), lr=0.2)"""
TORCH_LOOP = TORCH_START + "\nfor epoch in range(10):\n    optimizer.zero_grad()\n"
TORCH_STEP = "\n    loss.backward()\n    optimizer.step()"

lightgbm = partial(
    Learner,
    predict="$model.predict($X)",
    save='model.save_model("model.txt")\nrestored = lgb.Booster(model_file="model.txt")',
)
xgboost = partial(
    Learner,
    predict="$model.predict(xgb.DMatrix($X))",
    save='model.save_model("model.json")\nrestored = xgb.Booster()\nrestored.load_model("model.json")',
)
catboost = partial(
    Learner, save='model.save_model("model.cbm")\nrestored = CatBoostClassifier().load_model("model.cbm")'
)
statsmodels = partial(
    Learner,
    predict="$model.predict(sm.add_constant(np.asarray($X)))",
    save='model.save("model.pickle")\nrestored = sm.load("model.pickle")',
)
keras = partial(
    Learner,
    predict="$model.predict(np.asarray($X), batch_size=256, verbose=0)[:, 0]",
    save='model.save("model.keras")\nrestored = keras.saving.load_model("model.keras")',
    picklable=False,
    slow=True,
)
torch = partial(
    Learner,
    predict="torch.sigmoid($model(torch.tensor(np.asarray($X), dtype=torch.float32))).detach().numpy()[:, 0]",
    save="""
torch.save(model.state_dict(), "model.pt")
restored = torch.nn.Linear(model.in_features, 1)
restored.load_state_dict(torch.load("model.pt"))
""",
)


def estimator(name: str, expression: str, **options: object) -> Learner:
    """A learner that builds the estimator and calls `fit` with `sample_weight`."""
    return Learner(name, f"$model = {expression}\n$model.fit($X, $y{WEIGHTS})", estimator=expression, **options)


SCIKIT_LEARN = (
    estimator("logistic regression", LOGISTIC),
    estimator("decision tree", TREE),
    estimator("naive Bayes", "GaussianNB()"),
    estimator("random forest", "RandomForestClassifier(4, max_depth=4, max_features=None, random_state=0)"),
    estimator("gradient boosting", "GradientBoostingClassifier(n_estimators=4, learning_rate=0.5, random_state=0)"),
    estimator(
        "histogram boosting",
        "HistGradientBoostingClassifier(max_iter=3, learning_rate=0.5, min_samples_leaf=5, max_depth=3, max_bins=16)",
    ),
    estimator("ridge", "RidgeClassifier()", predict="expit(3 * $model.decision_function($X))"),
    estimator("voting", f'VotingClassifier([("linear", {LOGISTIC}), ("tree", {TREE})], voting="soft")'),
    estimator("stacking", f'StackingClassifier([("bayes", GaussianNB()), ("tree", {TREE})], cv=2)', slow=True),
    estimator("bagging", f"BaggingClassifier({TREE}, n_estimators=3, random_state=0)"),
    estimator("AdaBoost", f"AdaBoostClassifier({TREE}, n_estimators=3, random_state=0)"),
    estimator("grid search", 'GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1e-3]}, cv=2)', slow=True),
    estimator(
        "random search",
        f'RandomizedSearchCV({TREE}, {{"max_depth": [3, 4, 5]}}, n_iter=2, cv=2, random_state=0)',
        slow=True,
    ),
    estimator(
        "halving search", f'HalvingGridSearchCV({TREE}, {{"max_depth": [3, 4]}}, cv=2, random_state=0)', slow=True
    ),
    estimator("calibration", "CalibratedClassifierCV(GaussianNB(), cv=2)"),
    estimator(
        "calibration of a frozen model", f"CalibratedClassifierCV(FrozenEstimator({LOGISTIC}.fit($X, $y)), cv=2)"
    ),
    Learner("weights by position", f"$model = {LOGISTIC}.fit($X, $y<<, weights>>)", weights_only=True),
    Learner(
        "weights in a dict",
        f'options = {{<<"sample_weight": weights>>}}\n$model = {TREE}.fit($X, $y, **options)',
        weights_only=True,
    ),
    Learner(
        "clone fitted again",
        f"first = {LOGISTIC}.fit($X, $y{WEIGHTS})\n$model = clone(first).fit($X, $y)",
        broken=True,
        weights_only=True,
    ),
    Learner(
        "best parameters fitted again",
        f"""
search = GridSearchCV(GaussianNB(), {{"var_smoothing": [1e-9]}}, cv=2).fit($X, $y{WEIGHTS})
$model = search.best_estimator_.fit($X, $y)
""",
        broken=True,
        weights_only=True,
    ),
    Learner(
        "pipeline",
        f"""
$model = Pipeline([("scale", StandardScaler()), ("classify", {LOGISTIC})])
$model.fit($X, $y<<, classify__sample_weight=weights>>)
""",
    ),
    Learner(
        "search over a pipeline",
        """
steps = make_pipeline(StandardScaler(), GaussianNB())
search = GridSearchCV(steps, {"gaussiannb__var_smoothing": [1e-9]}, cv=2)
$model = search.fit($X, $y<<, gaussiannb__sample_weight=weights>>).best_estimator_
""",
        slow=True,
    ),
    Learner(
        "routing requested",
        ROUTING
        + f"""
scaler = StandardScaler().set_fit_request(sample_weight=False)
$model = make_pipeline(scaler, {LOGISTIC}.set_fit_request(sample_weight=True)).fit($X, $y{WEIGHTS})
""",
        weights_only=True,
    ),
    Learner(
        "routing alias",
        ROUTING
        + f"""
$model = Pipeline([("classify", {TREE}.set_fit_request(sample_weight="row_weight"))])
$model.fit($X, $y<<, row_weight=weights>>)
""",
        weights_only=True,
    ),
    Learner(
        "routing declined",
        ROUTING
        + f"""
scaler = StandardScaler().set_fit_request(sample_weight=True)
classifier = LogisticRegression(C=1e10, tol=1e-8).set_fit_request(sample_weight=False)
$model = make_pipeline(scaler, classifier).fit($X, $y{WEIGHTS})
""",
        broken=True,
        weights_only=True,
    ),
)

BOOSTERS = (
    estimator("lightgbm", LIGHTGBM),
    Learner(
        "lightgbm evaluation weights",
        f"$model = {LIGHTGBM}\n$model.fit($X, $y, eval_set=[($X.copy(), $y)]<<, eval_sample_weight=[weights]>>)",
        broken=True,
        weights_only=True,
    ),
    lightgbm(
        "lightgbm train", f"$model = lgb.train({LIGHTGBM_PARAMS}, lgb.Dataset($X, label=$y<<, weight=weights>>), 5)"
    ),
    lightgbm(
        "lightgbm weight by position",
        f"$model = lgb.train({LIGHTGBM_PARAMS}, lgb.Dataset($X, $y<<, None, weights>>), 5)",
        weights_only=True,
    ),
    lightgbm(
        "lightgbm set_weight",
        f"data = lgb.Dataset($X, $y)\n<<data.set_weight(weights)>>\n$model = lgb.train({LIGHTGBM_PARAMS}, data, 5)",
        weights_only=True,
    ),
    lightgbm(
        "lightgbm set_field",
        f"data = lgb.Dataset($X, $y, params={LIGHTGBM_PARAMS}).construct()\n"
        '<<data.set_field("weight", np.asarray(weights))>>\n'
        f"$model = lgb.train({LIGHTGBM_PARAMS}, data, 5)",
        weights_only=True,
    ),
    lightgbm(
        "lightgbm set_weight too late",
        f"data = lgb.Dataset($X, $y)\n$model = lgb.train({LIGHTGBM_PARAMS}, data, 5)\n<<data.set_weight(weights)>>",
        broken=True,
        weights_only=True,
    ),
    Learner(
        "lightgbm cv",
        f"""
data = lgb.Dataset($X, $y<<, weight=weights>>)
$model = lgb.cv({LIGHTGBM_PARAMS}, data, 5, nfold=2, return_cvbooster=True)["cvbooster"]
""",
        predict="np.mean($model.predict($X), axis=0)",
    ),
    estimator(
        "xgboost",
        XGBOOST,
        save='model.save_model("model.json")\nrestored = xgb.XGBClassifier()\nrestored.load_model("model.json")',
    ),
    Learner(
        "xgboost continued",
        f"first = {XGBOOST}.fit($X, $y{WEIGHTS})\n"
        "$model = xgb.XGBClassifier(n_estimators=1, n_jobs=1).fit($X, $y, xgb_model=first.get_booster())",
        weights_only=True,
    ),
    xgboost("xgboost train", f"$model = xgb.train({XGBOOST_PARAMS}, xgb.DMatrix($X, label=$y<<, weight=weights>>), 5)"),
    xgboost(
        "xgboost set_info",
        f"data = xgb.DMatrix($X, $y)\n<<data.set_info(weight=weights)>>\n$model = xgb.train({XGBOOST_PARAMS}, data, 5)",
        weights_only=True,
    ),
    xgboost(
        "xgboost evaluation weights",
        f"""
watched = xgb.DMatrix($X, $y<<, weight=weights>>)
$model = xgb.train({XGBOOST_PARAMS}, xgb.DMatrix($X, $y), 5, evals=[(watched, "watched")], verbose_eval=False)
""",
        broken=True,
        weights_only=True,
    ),
    catboost("catboost", f"$model = CatBoostClassifier({CATBOOST})\n$model.fit($X, $y{WEIGHTS})"),
    catboost("catboost Pool", f"$model = CatBoostClassifier({CATBOOST}).fit(Pool($X, $y<<, weight=weights>>))"),
    catboost(
        "catboost set_weight",
        "pool = Pool($X, $y)\n"
        "<<pool.set_weight(np.asarray(weights))>>\n"
        f"$model = CatBoostClassifier({CATBOOST}).fit(pool)",
        weights_only=True,
    ),
    Learner(
        "catboost train",
        f"$model = catboost.train(Pool($X, label=$y<<, weight=weights>>), {CATBOOST_PARAMS})",
        predict='$model.predict($X, prediction_type="Probability")[:, 1]',
    ),
)

DESIGN = "design = sm.add_constant(np.asarray($X))\n"
STATSMODELS = (
    statsmodels(
        "statsmodels GLM",
        DESIGN + "$model = sm.GLM(np.asarray($y), design, family=sm.families.Binomial()<<, "
        "freq_weights=np.asarray(weights)>>).fit()",
    ),
    statsmodels("statsmodels WLS", DESIGN + "$model = sm.WLS(np.asarray($y), design<<, np.asarray(weights)>>).fit()"),
    statsmodels(
        "statsmodels Logit ignores weights",
        DESIGN + "$model = sm.Logit(np.asarray($y), design<<, weights=np.asarray(weights)>>).fit(disp=0)",
        broken=True,
        weights_only=True,
    ),
)

NETWORKS = (
    keras(
        "keras",
        KERAS_ARRAYS
        + "$model.fit(inputs, targets, batch_size=512, epochs=2, verbose=0<<, sample_weight=row_weights>>)",
    ),
    keras(
        "keras batch size by position",
        KERAS_ARRAYS + "$model.fit(inputs, targets, 512, 2, 0<<, sample_weight=row_weights>>)",
        weights_only=True,
    ),
    keras(
        "keras weights by position",
        KERAS_ARRAYS + "$model.fit(inputs, targets, 512, 2, 0<<, None, 0.0, None, True, None, row_weights>>)",
        weights_only=True,
    ),
    keras(
        "keras validation weights",
        KERAS_ARRAYS + "$model.fit(inputs, targets, 512, 1, 0, None, 0.0, (inputs, targets<<, row_weights>>))",
        broken=True,
        weights_only=True,
    ),
    keras(
        "keras generator",
        KERAS_ARRAYS
        + """
def batches():
    while True:
        yield inputs, targets<<, row_weights>>
$model.fit(batches(), steps_per_epoch=2, epochs=1, shuffle=False, verbose=0)
""",
    ),
    keras(
        "keras PyDataset",
        KERAS_ARRAYS
        + """
class Batches(keras.utils.PyDataset):
    def __len__(self):
        return 2
    def __getitem__(self, index):
        return inputs[index::2], targets[index::2]<<, row_weights[index::2]>>
$model.fit(Batches(), epochs=1, shuffle=False, verbose=0)
""",
    ),
    keras(
        "keras DataLoader",
        KERAS_ARRAYS
        + """
rows_in = TensorDataset(torch.tensor(inputs), torch.tensor(targets)<<, torch.tensor(row_weights)>>)
$model.fit(DataLoader(rows_in, batch_size=100), epochs=1, shuffle=False, verbose=0)
""",
    ),
    keras(
        "keras train_on_batch",
        KERAS_ARRAYS + "for step in range(2):\n    $model.train_on_batch(inputs, targets<<, row_weights>>)",
    ),
    torch(
        "torch loop",
        TORCH_LOOP
        + '    losses = F.binary_cross_entropy_with_logits($model(inputs).squeeze(1), targets, reduction="none")\n'
        "    loss = (losses<< * row_weights>>).mean()" + TORCH_STEP,
    ),
    torch(
        "torch loss weight",
        TORCH_LOOP
        + "    loss = torch.nn.BCEWithLogitsLoss(<<weight=row_weights>>)($model(inputs)[:, 0], targets)"
        + TORCH_STEP,
        weights_only=True,
    ),
    torch(
        "torch DataLoader",
        TORCH_START
        + """
loader = DataLoader(TensorDataset(inputs, targets<<, row_weights>>), batch_size=32, shuffle=True)
for batch, truth<<, share>> in loader:
    optimizer.zero_grad()
    loss = F.binary_cross_entropy_with_logits($model(batch).view(-1), truth<<, share>>)"""
        + TORCH_STEP,
    ),
    # In these two the weights only scale the whole loss, which Adam undoes.
    torch(
        "torch weights after the mean",
        TORCH_LOOP
        + "    loss = (F.binary_cross_entropy_with_logits($model(inputs)[:, 0], targets)<< * row_weights>>).mean()"
        + TORCH_STEP,
        broken=True,
        weights_only=True,
    ),
    torch(
        "torch weights broadcast",
        TORCH_LOOP
        + '    losses = F.binary_cross_entropy_with_logits($model(inputs), targets[:, None], reduction="none")\n'
        "    loss = (losses<< * row_weights>>).mean()" + TORCH_STEP,
        broken=True,
        weights_only=True,
    ),
)

LEARNERS = (*SCIKIT_LEARN, *BOOSTERS, *STATSMODELS, *NETWORKS)
