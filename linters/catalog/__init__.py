"""What libraries do, as data. Loads the tables, and finds the entry for a qualified name however it was imported."""

import builtins
import sys
import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from importlib import resources
from typing import Any


@dataclass(frozen=True)
class CatalogEntry:
    """A row about one function or class. docs/libraries.md describes the fields."""

    name: str
    does: str
    params: tuple[str, ...] = ()
    role: str = ""
    kind: str = ""
    off: str = ""
    rate: tuple[str, ...] = ()
    format: str = ""
    gives: str = ""
    sweeps: bool = False
    named: bool = False
    matrix: bool = False
    text: bool = False
    table: bool = False
    images: bool = False
    acts_on: str = ""
    drops_weights: bool = False
    removes: str = ""
    unless: str = ""
    twin: dict[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Learner:
    """How the models of one class are fitted. docs/libraries.md describes the fields."""

    fit: tuple[str, ...] = ()
    constructor: tuple[str, ...] = ()
    weights: tuple[str, ...] = ()
    ignores: tuple[str, ...] = ()
    continues: tuple[str, ...] = ()
    ignored_columns: str = ""
    keeps_learning: bool = False
    keeps_learning_if: str = ""
    predicts_scores: bool = False
    takes_batches: bool = False
    weighs_itself: bool = False


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))


WORDS, LIBRARIES, AUDITS, SLICING, _methods = map(_table, ("words", "libraries", "audits", "slicing", "methods"))
OPERATORS: dict[str, str] = _methods.pop("operators")
STORES: dict[str, dict[str, Any]] = _methods.pop("stores")
METHODS: dict[str, str] = {name: behaviour for behaviour, names in _methods.items() for name in names}
LEARNING = _table("learners")


def _fields(row: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in row.items()}


_FUNCTION_TABLES = ("python", "arrays", "sklearn", "fairness", "networks")
MITIGATORS = {name: CatalogEntry(name, "mitigator", **_fields(row)) for name, row in _table("mitigators").items()}
ENTRIES = {
    name: CatalogEntry(name, **_fields(row)) for table in _FUNCTION_TABLES for name, row in _table(table).items()
}
ENTRIES |= MITIGATORS


@lru_cache(maxsize=512)
def learner(name: str) -> Learner:
    """Return what all the rows that match a class's qualified name say of it."""
    rows = (row for pattern, row in LEARNING["learners"].items() if fnmatchcase(name, pattern))
    return Learner(**{key: value for row in rows for key, value in _fields(row).items()})


def _short(name: str) -> tuple[str, str]:
    """Return a library and a last name. Libraries export one thing from several of their modules."""
    name = name.removeprefix("tensorflow.") if name.startswith("tensorflow.keras.") else name
    library = "aif360.sklearn" if name.startswith("aif360.sklearn.") else name.partition(".")[0]
    return library, name.rpartition(".")[2]


_BY_SHORT_NAME = {_short(name): entry for name, entry in ENTRIES.items() if _short(name)[0] not in ("os", "pathlib")}


def lookup(name: str) -> CatalogEntry | None:
    if name in ENTRIES or name.startswith(("numpy.random.", "torch.nn.init.")):
        return ENTRIES.get(name)
    return _BY_SHORT_NAME.get(_short(name))


def role_of(name: str) -> str | None:
    return next((role for start, role in LIBRARIES["roles"].items() if name.startswith(start)), None)


def is_builtin(name: str) -> bool:
    return hasattr(builtins, name)


def is_numeric(name: str) -> bool:
    return name.partition(".")[0] in LIBRARIES["numeric"]


def shows(name: str) -> bool:
    return name.partition(".")[0] in LIBRARIES["apps"]


def is_known(name: str) -> bool:
    library, _, rest = name.partition(".")
    if library == "builtins":
        return is_builtin(rest.partition(".")[0])
    return library in sys.stdlib_module_names or library in LIBRARIES["ordinary"] or is_numeric(name) or shows(name)
