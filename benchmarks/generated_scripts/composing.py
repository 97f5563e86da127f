"""From one ingredient of each role to the text of a script and of its twin."""

import re
from dataclasses import dataclass
from functools import cached_property

from generated_scripts.imports import imports_for
from generated_scripts.ingredients import Ingredient, Learner, Mitigation, Route, Wiring, Writer
from generated_scripts.wirings import RAW

LOADING = """
train = pd.read_csv("train.csv")
test = pd.read_csv("test.csv")
NUMERIC = ["income", "tenure", "debt"]
FEATURES = $features
X, y, X_test = train[FEATURES], train["label"], test[FEATURES]
"""
PLAIN_DATA = ("X", "y", "X_test")
FAIR_DATA = {
    "resampling": ("X_fair", "y_fair", "X_test"),
    "feature_repair": ("X_fair", "y", "X_test_fair"),
    "drop_protected": ("X_fair", "y", "X_test_fair"),
}


@dataclass(frozen=True)
class Recipe:
    """The choices that make one script."""

    mitigation: Mitigation
    learner: Learner
    wiring: Wiring
    route: Route
    writer: Writer
    sex_is_input: bool

    @property
    def ingredients(self) -> tuple[Ingredient, ...]:
        """One of each role."""
        return self.mitigation, self.learner, self.wiring, self.route, self.writer

    @property
    def broken(self) -> bool:
        """Whether some ingredient is meant to cut the mitigation off."""
        return any(ingredient.broken for ingredient in self.ingredients)

    @cached_property
    def script(self) -> str:
        """The script with the mitigation."""
        return _text(self, self.mitigation.code)

    @cached_property
    def twin(self) -> str:
        """The same script with the mitigation neutral."""
        return _text(self, self.mitigation.neutral)


def compatible(mitigation: Mitigation, other: Ingredient, learner: Learner | None = None) -> bool:
    """Whether the ingredient makes a valid script with the mitigation. A route also depends on the learner."""
    if isinstance(other, Learner):
        if mitigation.learners:
            return other.name in mitigation.learners
        return mitigation.kind == "reweighting" or not other.weights_only
    if isinstance(other, Wiring):
        return mitigation.kind in other.kinds and not (mitigation.fit and "weights" in other.code)
    if isinstance(other, Route) and learner:
        if "$save" in other.code:
            return bool(learner.save) and not mitigation.fit
        if "dump(" in other.code:  # a model that holds one of the script's own functions cannot be pickled here
            return learner.picklable and mitigation.kind != "constrained_training"
    return True


def fill(template: str, **slots: str) -> str:
    """The template with the named slots filled, each at its line's indentation, and without blank lines."""
    lines = []
    for line in template.splitlines():
        margin = "\n" + " " * (len(line) - len(line.lstrip()))
        filled = re.sub(r"\$(\w+)", lambda m, margin=margin: slots.get(m[1], m[0]).strip().replace("\n", margin), line)
        lines += filled.splitlines()
    return "\n".join(line for line in lines if line.strip())


def _fit(recipe: Recipe, model: str, fair: bool) -> str:
    mitigation, learner = recipe.mitigation, recipe.learner
    features, labels, _ = _data(mitigation, fair)
    weighted = fair and mitigation.kind == "reweighting"
    code = re.sub(r"<<(.*?)>>", r"\1" if weighted else "", (fair and mitigation.fit) or learner.code)
    return fill(code, model=model, X=features, y=labels, estimator=learner.estimator)


def _data(mitigation: Mitigation, fair: bool) -> tuple[str, str, str]:
    return FAIR_DATA.get(mitigation.kind, PLAIN_DATA) if fair and not mitigation.fit else PLAIN_DATA


def _text(recipe: Recipe, mitigation_code: str) -> str:
    mitigation, learner = recipe.mitigation, recipe.learner
    wired = fill(
        recipe.wiring.code,
        mitigation=mitigation_code,
        neutral=mitigation.neutral,
        fair=_fit(recipe, "model", True),
        plain=_fit(recipe, "model", False),
        other_fair=_fit(recipe, "other", True),
        other_plain=_fit(recipe, "other", False),
    )
    after_fitting = mitigation.kind == "group_thresholds"
    training, deciding = (_fit(recipe, "model", False), wired) if after_fitting else (wired, RAW)
    fair = recipe.wiring.delivers == "fair"
    predict = (fair and mitigation.predict) or learner.predict
    scoring = fill(recipe.route.code, training=training, rows=_data(mitigation, fair)[2], save=learner.save)
    scoring = re.sub(r"\$predict\((.+?), (\w+)\)", lambda m: fill(predict, model=m[1], X=m[2]), scoring)
    loading = fill(LOADING, features='NUMERIC + ["sex"]' if recipe.sex_is_input else "NUMERIC")
    body = "\n\n".join([loading, scoring, deciding, fill(recipe.writer.code)])
    return f"{imports_for(body)}\n\n{body}\n"
