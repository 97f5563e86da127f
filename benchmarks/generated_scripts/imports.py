"""The imports that a piece of script needs, found from the names that it uses."""

import re

_EXPORTS = {
    "aif360.algorithms.inprocessing": "ExponentiatedGradientReduction",
    "aif360.algorithms.postprocessing": "RejectOptionClassification",
    "aif360.algorithms.preprocessing": "Reweighing",
    "aif360.datasets": "BinaryLabelDataset",
    "catboost": "CatBoostClassifier Pool",
    "collections": "Counter",
    "fairlearn.adversarial": "AdversarialFairnessClassifier",
    "fairlearn.postprocessing": "ThresholdOptimizer",
    "fairlearn.preprocessing": "CorrelationRemover",
    "fairlearn.reductions": "DemographicParity ExponentiatedGradient GridSearch TruePositiveRateParity",
    "imblearn.over_sampling": "RandomOverSampler SMOTE",
    "imblearn.under_sampling": "RandomUnderSampler",
    "pathlib": "Path",
    "scipy.optimize": "minimize",
    "scipy.special": "expit",
    "sklearn.base": "clone",
    "sklearn.calibration": "CalibratedClassifierCV",
    "sklearn.compose": "ColumnTransformer",
    "sklearn.ensemble": "AdaBoostClassifier BaggingClassifier GradientBoostingClassifier RandomForestClassifier "
    "HistGradientBoostingClassifier StackingClassifier VotingClassifier",
    "sklearn.frozen": "FrozenEstimator",
    "sklearn.linear_model": "LinearRegression LogisticRegression RidgeClassifier",
    "sklearn.model_selection": "GridSearchCV RandomizedSearchCV",
    "sklearn.naive_bayes": "GaussianNB",
    "sklearn.pipeline": "Pipeline make_pipeline",
    "sklearn.preprocessing": "StandardScaler",
    "sklearn.tree": "DecisionTreeClassifier",
    "sklearn.utils": "resample",
    "sklearn.utils.class_weight": "compute_sample_weight",
    "torch.utils.data": "DataLoader TensorDataset WeightedRandomSampler",
}
_ALIASES = {
    "F": "torch.nn.functional",
    "lgb": "lightgbm",
    "np": "numpy",
    "pd": "pandas",
    "pl": "polars",
    "sm": "statsmodels.api",
    "smf": "statsmodels.formula.api",
    "xgb": "xgboost",
}
_STATEMENTS = {
    **{name: f"import {name}" for name in ("catboost", "csv", "joblib", "pickle", "sklearn", "torch")},
    **{alias: f"import {module} as {alias}" for alias, module in _ALIASES.items()},
    **{name: f"from {module} import {name}" for module, names in _EXPORTS.items() for name in names.split()},
    "keras": 'import os\nos.environ["KERAS_BACKEND"] = "torch"\nimport keras',
    "HalvingGridSearchCV": "from sklearn.experimental import enable_halving_search_cv\n"
    "from sklearn.model_selection import HalvingGridSearchCV",
}


def imports_for(code: str) -> str:
    """The import statements for the library names in the code."""
    used = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", code))
    return "\n".join(statement for name, statement in _STATEMENTS.items() if name in used)


def libraries_of(code: str) -> set[str]:
    """The top-level packages that the code needs."""
    return set(re.findall(r"^(?:from|import) (\w+)", imports_for(code), re.MULTILINE))
