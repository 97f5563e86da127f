"""Group values that no longer tell the groups apart: all pooled into the largest, or else dealt out at random."""

from __future__ import annotations

import random
from collections import Counter
from typing import Any

from .state import KIND, LABEL, MODE, PROTECTED, as_array, helper, is_protected, like, note, shuffled, site

# A penalty on the gap between groups divides by the size of each, so none may be empty.
_POOLS = MODE == "remove" and KIND != "constrained_training"
_largest: dict[tuple[str, int], Any] = {}
_first: dict[tuple[str, int], Any] = {}
_seen: dict[tuple[str, int], list[Any]] = {}
_random = random.Random(0)


@helper
def without_groups(values: Any) -> Any:
    import numpy as np

    if hasattr(values, "columns"):
        columns = [name for name in values.columns if is_protected(name) or len(values.columns) == 1]
        if not columns:
            raise LookupError("no protected column")
        table = values.copy()
        for name in columns:
            table[name] = without_groups(values[name])
        return table
    before = as_array(values)
    if before.ndim == 0:
        return _one_row(values)
    if before.size == 0:
        return values
    if before.ndim == 2 and before.shape[1] > 1 and len(set(map(tuple, before.tolist()))) > len(before) / 2:
        # Shuffled alike, features, labels and groups give the same model.
        note("doubt", "the rewritten expression holds other data besides the groups")
    result = like(values, _pooled(before)) if _POOLS else shuffled(values)
    if not np.array_equal(before, as_array(result)):
        note("altered")
    elif _first.setdefault(site(), before.flat[0]) != before.flat[0]:
        note("doubt", "the rows had been split by group before the rewritten expression")
    return result


def _pooled(values: Any) -> Any:
    import numpy as np

    flat = values.ravel().tolist()
    largest = Counter(flat).most_common(1)[0][0]
    # Training and test rows must be pooled into the same group. A mask may be of another group at each call.
    if values.dtype != bool and _largest.setdefault(site(), largest) in flat:
        largest = _largest[site()]
    return np.full(values.shape, largest, dtype=values.dtype)


def _one_row(value: Any) -> Any:
    """Return a stand-in for one row's group, for a script that looks at one row at a time."""
    if isinstance(value, str) and value.casefold() in PROTECTED:
        raise LookupError("a column's name")
    if not isinstance(value, (str, int, float)) and not hasattr(value, "item"):
        raise TypeError("not a group")
    seen = _seen.setdefault(site(), [])
    seen.append(value)
    result = seen[0] if _POOLS else _random.choice(seen)
    if result != value:
        note("altered")
    return result


class ignoring_groups:
    """Stands before `.groupby(...)`."""

    def __init__(self, table: Any) -> None:
        self._table = table

    def groupby(self, by: Any = None, *args: Any, **kwargs: Any) -> Any:
        table, keys = _regrouped((self._table, by))
        return table.groupby(keys, *args, **kwargs)


@helper
def _regrouped(grouping: tuple[Any, Any]) -> tuple[Any, Any]:
    table, by = grouping
    keys = list(by) if isinstance(by, list) else [by]
    names = [key if isinstance(key, str) else getattr(key, "name", None) for key in keys]
    chosen = [place for place, name in enumerate(names) if is_protected(name)]
    chosen = chosen or [place for place, name in enumerate(names) if name is None or name != LABEL][:1]
    if by is None or not chosen:
        raise LookupError("no protected key")
    for place in chosen:
        key = keys[place]
        if not isinstance(key, str):
            keys[place] = without_groups(key)
        elif KIND == "resampling":  # the rows go on to be trained on, so they keep their true group
            keys[place] = without_groups(table[key].copy())
        else:
            table = table.assign(**{key: without_groups(table[key])})
    return table, keys if isinstance(by, list) else keys[0]
