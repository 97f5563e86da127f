"""The parts that a script is made of.

Their code is a template: `$name` is a slot that `composing` fills, and imports are added for the names that it uses.
Every script has the frames `train` and `test`, the lists `NUMERIC` and `FEATURES`, and `X`, `y` and `X_test`.
"""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Ingredient:
    """`broken` marks one that is meant to cut the mitigation off. It guides sampling, and is never taken as truth."""

    name: str
    code: str
    _: KW_ONLY
    broken: bool = False

    @property
    def label(self) -> str:
        """The name with its role, such as `learner: lightgbm train`."""
        return f"{type(self).__name__.lower()}: {self.name}"


@dataclass(frozen=True, kw_only=True)
class Mitigation(Ingredient):
    """One spelling of a kind. The twin of a script has `neutral` in place of `code`, and is otherwise the same."""

    kind: str
    neutral: str
    sex_is_input: bool | None = None  # whether `FEATURES` must hold the protected column; None for either
    fit: str = ""  # where the mitigation is part of the model: fits `$model`, in place of the learner's code
    predict: str = ""  # where that model is not asked for scores as the learner's is
    learners: tuple[str, ...] = ()  # the only learners that it goes with
    also: tuple[str, ...] = ()  # other kinds that such a script really has
    slow: bool = False

    @property
    def label(self) -> str:
        """The name with its kind, such as `reweighting: np.put`."""
        return f"{self.kind}: {self.name}"


@dataclass(frozen=True, kw_only=True)
class Learner(Ingredient):
    """Fits `$model` to `$X` and `$y`. Text in `<<...>>` passes `weights`, and is left out of a fit without them."""

    predict: str = "$model.predict_proba($X)[:, 1]"
    estimator: str = ""  # the unfitted estimator, for mitigations that wrap one
    save: str = ""  # the library's own way to save `model` and load it as `restored`
    picklable: bool = True
    weights_only: bool = False  # without weights, it repeats another learner
    slow: bool = False


@dataclass(frozen=True, kw_only=True)
class Wiring(Ingredient):
    """Joins the mitigation to `model`, or for thresholds to `prediction`."""

    kinds: tuple[str, ...]
    delivers: str = "fair"  # which of the fits, "fair" or "plain", ends up in `model`


@dataclass(frozen=True)
class Route(Ingredient):
    """Takes the `model` that `$training` makes to the test rows' `scores`."""


@dataclass(frozen=True)
class Writer(Ingredient):
    """Writes `prediction`, and perhaps `scores`, to submission.csv."""
