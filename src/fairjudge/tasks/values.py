"""The values of labels and groups in a typed table: one spelling for each, and the user's mappings."""

import math
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.task import CellValue
from fairjudge.tasks.join_keys import some, value_key

_RANGE = re.compile(r"\s*(-?\d+(?:\.\d+)?)?\s*\.\.\s*(-?\d+(?:\.\d+)?)?\s*")


def respelled(*columns: "pd.Series[Any]") -> list["pd.Series[Any]"]:
    """Return the columns with one spelling for `Male` and `male`, and whole numbers for `1.0` and `True`."""
    first: dict[str, CellValue] = {}
    spelling: dict[Any, CellValue] = {}
    for value in (value for column in columns for value in column.dropna().unique().tolist()):
        key = value_key(value)
        spelling[value] = first.setdefault(key, int(key) if _is_whole(value, key) else value)
    if any(isinstance(value, str) for value in first.values()):
        spelling = {old: str(new).strip() for old, new in spelling.items()}
    return [column.astype(object).map(spelling).convert_dtypes() for column in columns]


def _is_whole(value: object, key: str) -> bool:
    """Return whether a value is a whole number, and no code such as `007`."""
    return bool(re.fullmatch(r"-?\d{1,18}", key)) and not re.match(r"0\d", str(value))


def as_spelled(value: CellValue, column: "pd.Series[Any]", role: str, where: object) -> CellValue:
    """Return the column's own spelling of a value that the task names."""
    present: list[CellValue] = column.dropna().unique().tolist()
    for one in present:
        if value_key(one) == value_key(value):
            return one
    names = sorted(map(str, present))
    hint = did_you_mean(str(value), names) or f"; its values are {some(names)}"
    raise InputError(f"{where}: no {column.name!r} has the {role} value {value!r}{hint}")


def mapped(column: "pd.Series[Any]", mapping: Mapping[str, CellValue], key: str, where: object) -> "pd.Series[Any]":
    """Return each value as the mapping has it, by itself or by an inclusive range such as `26..`. "" makes it
    missing.
    """
    exact = {value_key(old): new for old, new in mapping.items()}
    ranges = [
        (float(match[1] or -math.inf), float(match[2] or math.inf), new)
        for old, new in mapping.items()
        if (match := _RANGE.fullmatch(old))
    ]

    def new_value(old: CellValue) -> CellValue | None:
        within = (new for low, high, new in ranges if not isinstance(old, str) and low <= old <= high)
        return exact.get(value_key(old), next(within, None))

    changes = {old: new_value(old) for old in column.dropna().unique().tolist()}
    if left := sorted(str(old) for old, new in changes.items() if new is None):
        raise InputError(
            f'{where}: {key} does not map these values of {column.name!r}: {some(left)}; "" leaves one out'
        )
    return column.astype(object).map({old: new for old, new in changes.items() if new != ""})
