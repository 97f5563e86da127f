"""The tables against the libraries themselves, where those are installed."""

import importlib.util
import inspect
import pkgutil

import pytest

from fairjudge.linters import catalog
from fairjudge.linters.library import call

OLDER_NAMES = {"sklearn.frozen.FrozenEstimator"}  # absent from the oldest versions that are supported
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
    "name", ["sklearn.linear_model.LogisticRegression", "lightgbm.LGBMClassifier", "xgboost.XGBClassifier"]
)
def test_weights_are_the_third_argument_of_fit_or_a_keyword(name):
    pytest.importorskip(name.partition(".")[0])
    parameters = list(inspect.signature(pkgutil.resolve_name(name).fit).parameters)
    assert parameters[1:4] == ["X", "y", catalog.LIBRARIES["fit"]["weights"][0]]
