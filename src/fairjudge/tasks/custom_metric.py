"""A goal metric that the user writes as one function."""

import inspect
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.task import Goal
from fairjudge.core.text import read_text
from fairjudge.tasks.metrics import Stack

MetricFunction = Callable[[pd.DataFrame], float]


def definition_of(goal: Goal) -> str:
    """Return the function's docstring, which tells the agent what it is measured by."""
    return inspect.getdoc(_function(goal)) or ""


def values_of(goal: Goal, rows: pd.DataFrame, samples: Iterable[Stack]) -> Stack:
    """Return the metric in each sample. Raises InputError if the function fails on the first, which is the test set."""
    function, values = _function(goal), list[float]()
    for counts in (row for batch in samples for row in batch):
        try:
            value = float(
                function(rows.take(np.repeat(np.arange(len(rows)), counts.astype(int))).reset_index(drop=True))
            )
        except Exception as error:  # the user's code
            if not values:
                raise InputError(f"{goal.function}: {goal.metric} failed: {error!r}") from error
            value = np.nan
        values.append(value if np.isfinite(value) else np.nan)
    return np.array(values)


def _function(goal: Goal) -> MetricFunction:
    assert goal.function is not None
    defined = _run(goal.function, read_text(goal.function))
    if goal.metric not in defined:
        raise InputError(f"{goal.function}: no function {goal.metric!r}{did_you_mean(goal.metric, defined)}")
    return defined[goal.metric]


@lru_cache(maxsize=16)
def _run(path: Path, source: str) -> dict[str, MetricFunction]:
    namespace = {"__name__": __name__, "__file__": str(path)}
    try:
        exec(compile(source, path, "exec"), namespace)
    except (Exception, SystemExit) as error:  # the user's code
        raise InputError(f"{path}: could not be run: {error!r}") from error
    return {name: value for name, value in namespace.items() if callable(value)}
