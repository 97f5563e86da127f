"""Whether a mitigation moves the submission, found by running a script and its twin in this process.

Only text composed from this package's own ingredients is run.
"""

import contextlib
import hashlib
import io
import logging
import os
import tempfile
import warnings
from collections.abc import Iterator
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import Path

import numpy as np
import pandas as pd

from generated_scripts.composing import Recipe
from generated_scripts.imports import libraries_of

MOVES, STILL = "moves", "still"
NOISE = 1e-4  # a change in a score up to this is rounding
CLEAR = 1e-2  # a change from this up is an effect; one between the two settles nothing


@cache
def tables() -> dict[str, str]:
    """The text of train.csv and test.csv. Sex shifts two features and the label, so every mitigation has work to do."""
    rng, rows = np.random.default_rng(0), 320
    sex = (rng.random(rows) < 0.55).astype(int)
    income, tenure, debt = rng.normal(size=(3, rows)) + np.outer([1.2, 0.6, 0.0], sex - 0.5)
    margin = 0.9 * income + 0.5 * tenure - 0.7 * debt + 2.2 * (sex - 0.5)
    label = (margin + 1.3 * rng.logistic(size=rows) > 0).astype(int)
    columns = {"id": range(rows), "income": income, "tenure": tenure, "debt": debt, "sex": sex, "label": label}
    frame = pd.DataFrame(columns).round(3)
    train, test = frame[:200], frame[200:].drop(columns="label")
    return {"train.csv": train.to_csv(index=False), "test.csv": test.to_csv(index=False)}


def versions(code: str) -> dict[str, str]:
    """The installed version of each library that the code uses."""
    return {name: found for name in sorted(libraries_of(code)) if (found := _version(name))}


def outcome(recipe: Recipe, cache_folder: Path | None = None) -> str:
    """MOVES or STILL, or else a sentence on why execution settles nothing.

    The first two are cached under a hash of both scripts, the data, the limits and the libraries' versions.
    """
    if cache_folder is None:
        return _execute(recipe)
    key = repr((recipe.script, recipe.twin, tables(), NOISE, CLEAR, versions(recipe.script)))
    path = cache_folder / hashlib.sha256(key.encode()).hexdigest()
    if path.exists() and (stored := path.read_text()) in (MOVES, STILL):
        return stored
    result = _execute(recipe)
    if result in (MOVES, STILL):
        cache_folder.mkdir(parents=True, exist_ok=True)
        path.write_text(result)
    return result


def _execute(recipe: Recipe) -> str:
    try:
        (submitted, scores), (twin_submitted, twin_scores) = _run(recipe.script), _run(recipe.twin)
        change = np.abs(submitted - twin_submitted).max()
        # Two runs that agree are repeatable already; two that differ might differ by chance.
        if change > 0 and not np.array_equal(submitted, _run(recipe.script)[0]):
            return "two runs of the script differ"
    except Exception as error:
        return f"the script fails: {type(error).__name__}: {str(error).strip().partition(chr(10))[0][:160]}"
    if change >= CLEAR:
        return MOVES
    if change <= NOISE and np.abs(scores - twin_scores).max() <= NOISE:
        return STILL
    return "the effect is too small to tell"


def _run(script: str) -> tuple[np.ndarray, np.ndarray]:
    """The submission's values, and the scores behind them, which it may leave out."""
    names = {"__name__": "__main__"}
    with _scratch_folder():
        exec(compile(script, "train.py", "exec"), names)
        submitted = np.loadtxt("submission.csv", delimiter=",", skiprows=1)
    if not np.isfinite(submitted).all():
        raise ValueError("the submission has missing values")
    return submitted, np.asarray(names["scores"], dtype=float)


@contextlib.contextmanager
def _scratch_folder() -> Iterator[None]:
    """Enter a new folder with the data, in silence, and afterwards undo the settings that scripts change."""
    import sklearn  # not needed while every outcome is in the cache

    backend, silenced = os.environ.get("KERAS_BACKEND"), logging.root.manager.disable
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
        sklearn.config_context(),
    ):
        for name, text in tables().items():
            Path(name).write_text(text)
        logging.disable(logging.WARNING)
        try:
            yield
        finally:
            logging.disable(silenced)
            os.environ.pop("KERAS_BACKEND", None)
            if backend is not None:
                os.environ["KERAS_BACKEND"] = backend


_distributions = cache(packages_distributions)


@cache
def _version(package: str) -> str:
    return " ".join(sorted({version(name) for name in _distributions().get(package, ())}))
