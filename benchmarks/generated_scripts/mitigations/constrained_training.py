"""Ways of fitting `$model` under a constraint, a penalty or an adversary."""

from functools import partial
from textwrap import indent

from generated_scripts.ingredients import Mitigation
from generated_scripts.learners import KERAS_START, LIGHTGBM_PARAMS, TORCH_START, XGBOOST_PARAMS
from generated_scripts.mitigations.aif360_datasets import AS_DATASET, REDUCTION_SCORES

GAP = "gap = chances[group == 0].mean() - chances[group == 1].mean()\n"
STEP = "loss.backward()"
GRADIENT = """
group = train["sex"].to_numpy()
def objective(margins, data):
    chances = 1 / (1 + np.exp(-margins))
    gap = chances[group == 1].mean() - chances[group == 0].mean()
    slope = chances * (1 - chances)
    return chances - data.get_label() + strength * gap * (2 * group - 1) * slope, slope
"""

way = partial(Mitigation, kind="constrained_training")
penalty = partial(way, code="strength = 5.0", neutral="strength = 0.0")
reduction = partial(way, learners=("logistic regression", "decision tree"), slow=True)


def torch_penalty(name: str, step: str, setup: str = "", broken: bool = False) -> Mitigation:
    """A torch loop that runs `step` between computing the plain `loss` and updating the model."""
    fit = f"""{TORCH_START}
group = torch.tensor(train["sex"].to_numpy(), dtype=torch.float32)
{setup}
for epoch in range(12):
    optimizer.zero_grad()
    logits = $model(inputs).squeeze(1)
    chances = torch.sigmoid(logits)
    loss = F.binary_cross_entropy_with_logits(logits, targets)
{indent(step, "    ")}
    optimizer.step()
"""
    return penalty(name, fit=fit, learners=("torch loop",), broken=broken)


WAYS = (
    torch_penalty("torch parity gap", GAP + "loss = loss + strength * gap.abs()\n" + STEP),
    torch_penalty("torch gap added in place", GAP + "loss.add_(strength * gap**2)\n" + STEP),
    torch_penalty("torch second backward", GAP + "loss.backward(retain_graph=True)\n(strength * gap.abs()).backward()"),
    torch_penalty(
        "torch covariance", "loss += strength * torch.abs(torch.mean((group - group.mean()) * logits))\n" + STEP
    ),
    torch_penalty(
        "torch opportunity gap",
        "rates = [chances[(group == value) & (targets == 1)].mean() for value in (0, 1)]\n"
        "loss = loss + strength * (rates[0] - rates[1]).abs()\n" + STEP,
    ),
    torch_penalty(
        "torch variance of group means",
        "loss = loss + strength * torch.stack([chances[group == value].mean() for value in group.unique()]).var()\n"
        + STEP,
    ),
    torch_penalty(
        "torch adversary",
        """
rival_optimizer.zero_grad()
F.binary_cross_entropy_with_logits(rival(logits.detach()[:, None])[:, 0], group).backward()
rival_optimizer.step()
loss = loss - strength * F.binary_cross_entropy_with_logits(rival(logits[:, None])[:, 0], group)
""".lstrip()
        + STEP,
        "rival = torch.nn.Linear(1, 1)\nrival_optimizer = torch.optim.SGD(rival.parameters(), lr=0.5)",
    ),
    torch_penalty("torch gap detached", GAP + "loss = loss + strength * gap.abs().detach()\n" + STEP, broken=True),
    torch_penalty("torch gap as a number", GAP + "loss = loss + strength * abs(gap.item())\n" + STEP, broken=True),
    torch_penalty(
        "torch gap under no_grad",
        "with torch.no_grad():\n    " + GAP + "loss = loss + strength * gap.abs()\n" + STEP,
        broken=True,
    ),
    torch_penalty("torch total not used", GAP + "total = loss + strength * gap.abs()\n" + STEP, broken=True),
    torch_penalty("torch gap added after backward", GAP + STEP + "\nloss = loss + strength * gap.abs()", broken=True),
    penalty(
        "scipy minimize",
        fit="""
values, group = X.to_numpy(), train["sex"].to_numpy()
def objective(slopes):
    margins = values @ slopes
    gap = margins[group == 0].mean() - margins[group == 1].mean()
    return np.mean(np.logaddexp(0, margins) - y.to_numpy() * margins) + strength * gap**2
$model = minimize(objective, np.zeros(values.shape[1])).x
""",
        predict="expit(np.asarray($X) @ $model)",
        learners=("logistic regression",),
    ),
    penalty(
        "LightGBM objective",
        fit=GRADIENT + f'$model = lgb.train({{**{LIGHTGBM_PARAMS}, "objective": objective}}, lgb.Dataset(X, y), 5)',
        predict="expit($model.predict($X))",
        learners=("lightgbm train",),
    ),
    penalty(
        "XGBoost objective",
        fit=GRADIENT + f"$model = xgb.train({XGBOOST_PARAMS}, xgb.DMatrix(X, y), 5, obj=objective)",
        learners=("xgboost train",),
    ),
    penalty(
        "Keras loss",
        fit="""
def fair_loss(truth, chances):
    labels, group = truth[:, :1], truth[:, 1:]
    gap = keras.ops.sum(chances * group) / keras.ops.sum(group) - keras.ops.mean(chances)
    return keras.losses.binary_crossentropy(labels, chances) + strength * keras.ops.abs(gap)
"""
        + KERAS_START.replace('"binary_crossentropy"', "fair_loss")
        + """
$model.fit(X.to_numpy(), train[["label", "sex"]].to_numpy(dtype="float32"), batch_size=256, epochs=2, verbose=0)
""",
        learners=("keras",),
    ),
    *(
        reduction(
            f"ExponentiatedGradient {moment}",
            f"constraint = {moment}(difference_bound=0.01)",
            neutral=f"constraint = {moment}(difference_bound=1.0)",
            fit="""
$model = ExponentiatedGradient($estimator, constraint, max_iter=3)
$model.fit(X, y, sensitive_features=train["sex"])
""",
            predict="$model.predict($X, random_state=0).astype(float)",
        )
        for moment in ("DemographicParity", "TruePositiveRateParity")
    ),
    reduction(
        "fairlearn GridSearch",
        "share = 0.95",
        neutral="share = 0.0",
        fit="""
$model = GridSearch($estimator, DemographicParity(), constraint_weight=share, grid_size=5, grid_limit=1.0)
$model.fit(X, y, sensitive_features=train["sex"])
""",
        predict="$model.predict($X).astype(float)",
    ),
    penalty(
        "AdversarialFairnessClassifier",
        fit="""
$model = AdversarialFairnessClassifier(backend="torch", predictor_model=[4], adversary_model=[2], \
alpha=strength, learning_rate=0.1, epochs=2, batch_size=40, random_state=0)
$model.fit(X.to_numpy(), y, sensitive_features=train["sex"])
""",
        predict="$model.predict(np.asarray($X)).astype(float)",
        learners=("torch loop",),
        slow=True,
    ),
    reduction(
        "AIF360 reduction",
        AS_DATASET + "constraint = DemographicParity(difference_bound=0.01)",
        neutral=AS_DATASET + "constraint = DemographicParity(difference_bound=1.0)",
        fit="""
np.random.seed(0)
$model = ExponentiatedGradientReduction($estimator, constraint, max_iter=3, drop_prot_attr=False)
$model.fit(as_dataset(X, y))
""",
        predict=REDUCTION_SCORES,
        sex_is_input=True,
    ),
)
