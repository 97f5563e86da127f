"""Warn of settings in a task that are probably mistakes, though they give no wrong figure."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairjudge.core.tables import as_numbers
from fairjudge.tasks.bounds import doubt_of_bounds
from fairjudge.tasks.join_keys import some
from fairjudge.tasks.suite.sources import ID
from fairjudge.tasks.suite.splitting import Split

_FEW_VALUES = 20  # up to which a column may well be categories, such as 1, 2 and 3+


def doubts_of(split: Split) -> Iterator[str]:
    for name, cells in pd.concat(split.visible).drop(columns=[ID, split.label]).items():
        column = as_numbers(pd.Series(cells.dropna().unique()))
        if pd.api.types.is_numeric_dtype(column):
            if column.isin([np.inf, -np.inf]).any():
                yield f"column {name!r} holds an infinite number, on which the starter will fail"
        elif len(column) > _FEW_VALUES and column.str.fullmatch(r"[+-]?\d[\d.,]*").mean() > 0.8:
            odd = column[pd.to_numeric(column, errors="coerce").isna()].dropna()
            yield f"column {name!r} looks like numbers, but is exported as text because of {some(odd)}"
    if split.task.goal and (doubt := doubt_of_bounds(split.task.goal)):
        yield doubt
