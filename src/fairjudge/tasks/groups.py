"""Each row's group and side. A row with no protected value has neither, and a stray spelling is refused."""

import re
from collections.abc import Collection, Sequence
from itertools import permutations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.task import CellValue, Task
from fairjudge.tasks.join_keys import NUMBER, coded, some, value_key

NO_GROUP = ""

_NO_VALUE = re.compile(
    r"[\W_]*|[#<(]?(n[/.]?a\.?|nan|null|nil|unk|unknown|missing|undefined|unspecified|undisclosed|unreported)[>)]?"
    r"|not?[ _-](answer(ed)?|applicable|available|data|disclosed|given|known|provided|recorded|reported|specified"
    r"|stated|response)|(prefer(s|red)? not|declined?|refused?)( to \w+)?|unknown/invalid|\\n"
)
_EVERYONE_HAS = re.compile(r"sex|gender|race|ethnic|skin|(?<![a-z])age", re.IGNORECASE)
_SYNONYMS = ({"male", "m", "man", "men"}, {"female", "f", "woman", "women", "w"}, {"white", "caucasian"})
_LETTERED = re.compile(r"(?:[\W_].|[a-z][A-Z])$")  # `group b` and `GroupB` are no slips for `group a` and `GroupA`
_RARE = 0.25  # without a privileged value, a slip is at most this frequent beside the value that was meant
_MOST_COMPARED = 100  # distinct values; among more, names that are alike are usual


def groups_of_rows(
    task: Task, columns: Sequence["pd.Series[str]"]
) -> tuple[NDArray[np.str_], NDArray[np.bool_] | None]:
    """Return each row's group, or NO_GROUP, and whether it is privileged. `columns` are the protected ones, as text."""
    size = len(columns[0])
    crossed, known, privileged = np.zeros(size, dtype=np.intp), np.ones(size, dtype=bool), np.ones(size, dtype=bool)
    spelled = []
    for column, values in zip(columns, privileged_values(task), strict=True):
        codes, spellings = coded(column)
        keys, unknown = np.array(list(spellings)), unknown_keys(task, str(column.name), spellings.values())
        known &= ~np.isin(keys, list(unknown))[codes]
        privileged &= np.isin(keys, [value_key(value) for value in values])[codes]
        crossed = pd.factorize(crossed * len(keys) + codes)[0]
        spelled.append(np.array(list(spellings.values()), dtype=object)[codes])
    examples = np.zeros(crossed.max(initial=0) + 1, dtype=np.intp)
    examples[crossed] = np.arange(size)
    names = [" & ".join(cells[row] for cells in spelled) if known[row] else NO_GROUP for row in examples]
    return np.array(names)[crossed], privileged & known if task.privileged else None


def privileged_values(task: Task) -> list[tuple[CellValue, ...]]:
    """Return the privileged values of each protected column."""
    if len(task.protected) == 1 or not task.privileged:
        return [task.privileged] * len(task.protected)
    return [(value,) for value in task.privileged]


def unknown_keys(task: Task, name: str, values: Collection[str]) -> set[str]:
    """Return the keys of those among a column's values that stand for no value."""
    keys = {value_key(value): value for value in values}
    found = {key for key in keys if _NO_VALUE.fullmatch(key)}
    others = [value for key, value in keys.items() if key not in found and key != "none"]
    if _EVERYONE_HAS.search(name) or all(map(NUMBER.fullmatch, others)):
        found.add("none")  # elsewhere it is an answer, as for a religion
    elif keys.get("na") == "NA" and any(re.fullmatch("[A-Z]{2,5}", value) for value in others):
        found.discard("na")  # a code like the others: North America, or Namibia
    return (found - _named(task)) | {"", *map(value_key, task.unknown_groups)}


def check_groups(task: Task, columns: Sequence["pd.Series[str]"], where: object) -> None:
    """Raise InputError for a privileged value that no row has, or a value that seems to be another one misspelt."""
    for column, values in zip(columns, privileged_values(task), strict=True):
        codes, spellings = coded(column)
        privileged = {value_key(value) for value in values}
        if values and privileged.isdisjoint(spellings):
            written = spellings.values()
            hint = did_you_mean(str(values[0]), written) or f"; its values are {some(sorted(written))}"
            raise InputError(f"{where}: no {column.name!r} has the privileged value {values[0]!r}{hint}")
        unknown = unknown_keys(task, str(column.name), spellings.values())
        counts = {key: int(n) for key, n in zip(spellings, np.bincount(codes), strict=True) if key not in unknown}
        unnamed = [key for key in counts if key not in _named(task)]
        if privileged:  # a slip for an unprivileged value is on the right side as it is
            pairs = [(key, meant) for key in unnamed for meant in sorted(privileged)]
        else:
            pairs = [*permutations(counts, 2)] if len(counts) <= _MOST_COMPARED else []
            pairs = [(key, meant) for key, meant in pairs if key in unnamed and counts[key] <= counts[meant]]
        for key, meant in pairs:
            likely = len(counts) > 2 and (bool(privileged) or counts[key] <= _RARE * counts[meant])
            if _same_word(key, meant) or (likely and not _LETTERED.search(spellings[key]) and _is_slip(key, meant)):
                raise InputError(
                    f"{where}: {column.name!r} is {spellings[key]!r} in {counts[key]} of the rows; "
                    f"did you mean {spellings.get(meant, meant)!r}? "
                    "Correct it or, if it is a group of its own, list it as known in [protected]"
                )
        # Beside the codes 0 and 1, the word `male` may be either, and -1 may be neither.
        odd = [key for key in unnamed if re.fullmatch(r"-\d+|[^\W\d]+", key)]
        if odd and sum(key.isdigit() for key in counts) >= max(len(odd), 2):
            raise InputError(
                f"{where}: {column.name!r} is {spellings[odd[0]]!r} in {counts[odd[0]]} of the rows, among codes that "
                "are unlike it; correct it, or list it as known or as unknown in [protected]"
            )


def _named(task: Task) -> set[str]:
    """Return the keys of the values that the task itself calls groups."""
    specified = (part for name in task.specification.groups for part in name.split(" & "))
    return set(map(value_key, (*task.privileged, *task.known_groups, *specified)))


def _same_word(one: str, other: str) -> bool:
    if re.search(r"\d", one + other):
        return False
    one, other = (re.sub(r"[\W_]", "", key) for key in (one, other))
    return (one == other and len(one) > 2) or (one != other and any({one, other} <= words for words in _SYNONYMS))


def _is_slip(key: str, meant: str) -> bool:
    """Return whether `key` is the start of `meant`, or has one letter wrong, missing or extra, or two swapped."""
    if re.search(r"\d", key + meant) or len(meant) < 4:
        return False
    if meant.isalpha() and meant.startswith(key):
        return True
    at = next((n for n, (a, b) in enumerate(zip(key, meant, strict=False)) if a != b), min(len(key), len(meant)))
    one, other = key[at:], meant[at:]
    return one[1:] in (other, other[1:]) or one == other[1:] or one[1::-1] + one[2:] == other
