"""One spelling for each id, label and group, so that tables that were saved in different ways can be joined."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairjudge.core.messages import first_few

NUMBER = re.compile(r"[+-]?\d{1,100}([.,]\d*)?([eE][+-]?\d{1,2})?")


def id_key(value: object) -> str:
    """Return one spelling for `7`, `7.0`, `007` and `7.0e+00`."""
    text = str(value).strip()
    if NUMBER.fullmatch(text) and (number := Decimal(text.replace(",", "."))) == int(number):
        return str(int(number))
    return text


def id_keys(column: "pd.Series[str]") -> "pd.Index[str]":
    """Return the `id_key` of each cell, without a Python call for the usual forms."""
    keys = column.str.strip().reset_index(drop=True)
    if not keys.str.fullmatch("0|[1-9][0-9]*").all():
        keys = keys.str.replace(r"^0*([0-9]{1,100}?)(?:\.0*)?$", r"\1", regex=True)
        odd = keys.str.fullmatch(NUMBER.pattern) & ~keys.str.fullmatch("[0-9]+")
        keys = keys.mask(odd, keys[odd].map(id_key)) if odd.any() else keys
    return pd.Index(keys)


def value_key(value: object) -> str:
    """Return `id_key`, with one spelling also for `1` and `True`, and for `Male` and `male`."""
    key = id_key(unicodedata.normalize("NFKC", str(value))).casefold()
    return {"true": "1", "false": "0"}.get(key, key)


def coded(column: "pd.Series[str]") -> tuple[NDArray[np.intp], dict[str, str]]:
    """Return each cell's place among the column's distinct `value_key`s, and those keys with their first spelling."""
    codes, written = pd.factorize(column)
    cells: list[str] = written.tolist()
    keys = [value_key(cell) for cell in cells]
    spellings: dict[str, str] = {}
    for key, cell in zip(keys, cells, strict=True):
        spellings.setdefault(key, cell)
    place = {key: number for number, key in enumerate(spellings)}
    return np.array([place[key] for key in keys], dtype=np.intp)[codes], spellings


def some(values: Iterable[str], most: int = 5) -> str:
    """Return the first few values, for a message."""
    return first_few([value[:40] or "(empty)" for value in values], most)
