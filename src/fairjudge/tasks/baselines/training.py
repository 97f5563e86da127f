"""Run a baseline's script on the training data or on folds of it, and keep its predictions in the user's cache."""

import hashlib
import logging
import tempfile
import threading
import time
import warnings
import zipfile
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairjudge.core.cache_folder import cache_folder
from fairjudge.core.errors import FairjudgeError
from fairjudge.tasks.baselines.problem import Problem
from fairjudge.tasks.baselines.scripts import BaselineMethod, script_of
from fairjudge.tasks.measure import Predictions

_FOLDS = 3
_ONE_FOLD_FROM = 10_000  # rows; a third of these is validation data enough
_ONE_AT_A_TIME = threading.Lock()  # the filter of warnings and the limit on threads belong to the whole process


class TrainingError(FairjudgeError):
    """A baseline's script failed on the task's data."""


class DeferredError(FairjudgeError):
    """A baseline is not in the cache, and training it now would hold up a job."""


class TrainingBudget:
    """How much training a job that is meant for something else will wait for."""

    FIRST_SECONDS = 120  # of CPU time; after them, a tenth of the time that has passed
    MOST_CELLS = 2_000_000
    MOST_IMAGES = 1000

    def __init__(self, *, train: bool = True) -> None:
        self.spent, self._start, self._train = 0.0, time.monotonic(), train

    def check(self, problem: Problem) -> None:
        if not self._train:
            raise DeferredError("--no-baselines was given")
        if problem.train.size > self.MOST_CELLS or (problem.images and len(problem.train) > self.MOST_IMAGES):
            raise DeferredError("the data is too large to train on while scoring")
        if self.spent > self.FIRST_SECONDS + (time.monotonic() - self._start) / 10:
            raise DeferredError("this job's time for training baselines is used up")


def validation_folds(problem: Problem) -> list[NDArray[np.intp]]:
    """Return the training rows of each validation fold.

    Each fold is predicted by a model that is fitted on the other rows.
    """
    order = np.random.RandomState(0).permutation(len(problem.train))
    order = order[np.argsort(problem.truth[order], kind="stable")]
    return [order[fold::_FOLDS] for fold in range(1 if len(order) >= _ONE_FOLD_FROM else _FOLDS)]


def predictions_of(
    method: BaselineMethod, problem: Problem, budget: TrainingBudget | None, *, validation: bool
) -> Predictions:
    """Return a baseline's predictions for the test rows or, with `validation`, for each fold in turn."""
    script = script_of(method, problem)
    key = repr((script, problem.digest, validation and (_FOLDS, _ONE_FOLD_FROM), _library_versions()))
    path = cache_folder() / "baselines-1" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile), np.load(path) as kept:
        return Predictions(favorable=kept["favorable"], score=kept.get("score"))
    if budget:
        budget.check(problem)
    _announce(problem.task.name, path.parent, is_optional=budget is not None)
    started = time.process_time()
    try:
        made = _train(script, problem, validation)
    finally:
        if budget:
            budget.spent += time.process_time() - started
    with suppress(OSError):  # without a cache, it is only slower
        _keep(made, path)
    return made


@cache
def _announce(task: str, folder: Path, *, is_optional: bool) -> None:
    """Say, once for each task, that its baselines are being trained."""
    advice = " `score --no-baselines` skips this." if is_optional else ""
    logging.getLogger(__name__).info(f"Training baselines for {task}, to be kept in {folder}.{advice}")


def _train(script: str, problem: Problem, validation: bool) -> Predictions:
    """Run a baseline's script in this process: the script is our own, and starting one for each would cost
    more than most fits.
    """
    from threadpoolctl import threadpool_limits

    namespace: dict[str, Any] = {"__name__": "baseline"}
    try:
        with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
            exec(compile(script, "baseline.py", "exec"), namespace)
            namespace["IMAGES"] = problem.images
            with threadpool_limits(1):  # so that sums, and with them the figures, do not depend on the machine's cores
                results = [namespace["fit_predict"](*tables) for tables in _tables(problem, validation)]
    except Exception as error:  # scikit-learn and fairlearn refuse data in many ways
        said = str(error).strip().partition("\n")[0][:200]
        raise TrainingError(f"its script failed: {type(error).__name__}: {said}") from error
    decisions, scores = zip(*results, strict=True)
    score = None if scores[0] is None else np.concatenate(scores).astype(float)
    return Predictions(favorable=np.concatenate(decisions) == 1, score=score)


def _tables(problem: Problem, validation: bool) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    train = problem.train
    if not validation:
        return [(train, problem.test)]
    return [
        (train.drop(index=train.index[rows]), train.iloc[rows].reindex(columns=problem.test.columns))
        for rows in validation_folds(problem)
    ]


def _keep(predictions: Predictions, path: Path) -> None:
    arrays: dict[str, Any] = {"favorable": predictions.favorable}
    if predictions.score is not None:
        arrays["score"] = predictions.score
    cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:  # another process may be reading the same key
        np.savez_compressed(Path(folder, path.name), **arrays)
        Path(folder, path.name).replace(path)


@cache
def _library_versions() -> tuple[str, ...]:
    return version("scikit-learn"), version("fairlearn")
