"""The tables against the libraries themselves, where those are installed."""

import importlib.util
import inspect
import pkgutil
from dataclasses import fields
from pathlib import Path

import pytest

from fairjudge.core.vocabulary import Kind
from fairjudge.linters import catalog
from fairjudge.linters.library import call
from fairjudge.linters.rewrites.runtime.mitigators import REPLACEMENTS

OLDER_NAMES = {"sklearn.frozen.FrozenEstimator"}  # absent from the oldest versions that are supported
LEARNERS = (
    "sklearn.linear_model.LogisticRegression",
    "lightgbm.LGBMClassifier",
    "xgboost.XGBClassifier",
    "catboost.CatBoostClassifier",
    "catboost.CatBoost",
)
LIBRARIES = sorted({name.partition(".")[0] for name in catalog.ENTRIES})


def test_every_behaviour_has_a_handler():
    assert {entry.does for entry in catalog.ENTRIES.values()} <= call.FUNCTIONS.keys()
    assert set(catalog.METHODS.values()) <= call.ARRAY_METHODS.keys()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("library", [name for name in LIBRARIES if importlib.util.find_spec(name)])
def test_entries_match_real_signatures(library):
    wrong = []
    for name, entry in catalog.ENTRIES.items():
        if name.partition(".")[0] != library or name in OLDER_NAMES:
            continue
        try:
            real = pkgutil.resolve_name(name)
            parameters = list(inspect.signature(real).parameters) if entry.params or entry.off else []
        except ImportError:  # a part that needs an extra
            continue
        except AttributeError:
            wrong.append((name, "does not exist"))
            continue
        except ValueError:  # written in C, with no signature
            continue
        if tuple(parameters[: len(entry.params)]) != entry.params or (entry.off and entry.off not in parameters):
            wrong.append((name, parameters))
    assert wrong == []


def test_audit_methods_exist():
    metrics = pytest.importorskip("aif360.metrics")
    assert [n for table in catalog.AUDITS.values() for n in table if not hasattr(metrics.ClassificationMetric, n)] == []


@pytest.mark.parametrize(
    ("name", "method"),
    [
        *((name, "fit") for name in LEARNERS),
        ("sklearn.linear_model.SGDClassifier", "partial_fit"),
        *((f"statsmodels.api.{name}", "__init__") for name in ("Logit", "WLS", "GEE", "GLM")),
    ],
)
def test_learners_match_real_signatures(name, method):
    pytest.importorskip(name.partition(".")[0])
    learner = catalog.learner(name)
    listed = tuple(catalog.LEARNING["methods"].get(method, learner.constructor or learner.fit))
    real = tuple(inspect.signature(getattr(pkgutil.resolve_name(name), method)).parameters)
    assert real[1 : len(listed) + 1] == listed


@pytest.mark.parametrize("row", catalog.MITIGATORS.values(), ids=catalog.MITIGATORS)
def test_every_mitigator_says_how_its_twin_is_made_or_that_it_has_none(row):
    assert Kind(row.kind).active
    assert row.acts_on in ("weights", "features", "training", "decisions")
    ((way, how),) = row.twin.items()
    assert way in ("replace", "set", "refit", "through", "none")
    assert how
    assert set(row.twin.get("replace", {}).values()) <= REPLACEMENTS.keys()
    assert all("none" not in catalog.MITIGATORS[name].twin for name in row.twin.get("through", ()))


def test_the_manual_describes_every_field():
    manual = (Path(__file__).parents[2] / "docs/libraries.md").read_text(encoding="utf-8")
    names = [
        field.name for row in (catalog.CatalogEntry, catalog.Learner) for field in fields(row) if field.name != "name"
    ]
    assert [name for name in (*names, *catalog.LEARNING["fit"], *REPLACEMENTS) if f"`{name}`" not in manual] == []
