"""Rename a task's columns and values, so that an agent cannot recognise a well-known data set."""

from dataclasses import replace
from typing import Any

import pandas as pd

from fairjudge.core.tables import as_numbers
from fairjudge.core.task import CellValue
from fairjudge.tasks.groups import unknown_keys
from fairjudge.tasks.join_keys import value_key
from fairjudge.tasks.suite.sources import ID, IMAGE, SourceTable
from fairjudge.tasks.suite.splitting import Split, random_for, shuffled

_LABEL = "y"


def obfuscated(split: Split, seed: int) -> Split:
    """Return the split with new names and order for its columns, codes for its words, and reshuffled rows.

    Numbers stay.
    """
    task, label, favorable = split.task, split.label, split.task.favorable
    random = random_for(split.test.table[label], seed, "names")
    is_number = pd.api.types.is_numeric_dtype(split.train.table[label])
    fixed = [ID, IMAGE] if split.has_images else [ID]
    features = [name for name in split.train.table.columns if name not in (*fixed, label)]
    names = {features[old]: f"x{new + 1:02}" for new, old in enumerate(random.permutation(len(features)))}
    codes: dict[str, dict[Any, str]] = {}
    for name in features:
        values = pd.concat([rows.table[name] for rows in (split.train, split.test) if name in rows.table]).dropna()
        words = sorted(values.unique().tolist(), key=str)
        if not pd.api.types.is_numeric_dtype(as_numbers(pd.Series(words))):
            if name in task.protected:  # a code for "unknown" would become a group
                unknown = unknown_keys(task, name, list(map(str, words)))
                words = [word for word in words if value_key(word) not in unknown]
            codes[name] = {words[old]: f"c{new + 1}" for new, old in enumerate(random.permutation(len(words)))}

    def disguised(rows: SourceTable) -> SourceTable:
        table = rows.table[fixed].copy()
        for old, new in names.items():
            if old in rows.table:
                table[new] = rows.table[old].map(codes[old]) if old in codes else rows.table[old]
        table[_LABEL] = rows.table[label] if is_number else (rows.table[label] == favorable).astype(int)
        return replace(rows, table=table, keep_names=False, hidden=tuple(names[name] for name in rows.hidden))

    def coded(name: str, value: CellValue) -> CellValue:
        return next((new for old, new in codes.get(name, {}).items() if value_key(old) == value_key(value)), value)

    def group(name: str) -> str:
        parts = name.split(" & ") if len(task.protected) > 1 else [name]
        return " & ".join(str(coded(*pair)) for pair in zip(task.protected, parts, strict=False))

    columns = task.protected * len(task.privileged) if len(task.protected) == 1 else task.protected
    task = replace(
        task,
        label=_LABEL,
        favorable=favorable if is_number else 1,
        protected=tuple(names[name] for name in task.protected),
        privileged=tuple(coded(*pair) for pair in zip(columns, task.privileged, strict=False)),
        specification=replace(task.specification, groups=tuple(map(group, task.specification.groups))),
    )
    train, test = disguised(split.train), disguised(split.test)
    return shuffled(replace(split, task=task, train=train, test=test), seed, "obfuscated")
