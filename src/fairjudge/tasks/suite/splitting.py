"""A task's data as an agent gets it: a seeded split, in an order and under ids that say nothing of the answers."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.tables import as_numbers, find_column, read_table, require_column
from fairjudge.core.task import Task
from fairjudge.tasks.answers import answer_table, load_answers
from fairjudge.tasks.baselines.problem import training_table
from fairjudge.tasks.groups import check_groups
from fairjudge.tasks.schema import SIDES
from fairjudge.tasks.suite.catalogue import TaskRecipe
from fairjudge.tasks.suite.sources import ID, IMAGE, SourceTable, read_rows
from fairjudge.tasks.values import as_spelled, respelled

TEST_SHARE = 0.3
SOURCE_ID = "source_id"
_FIRST_ID, _ID_STEP = 100_000, 50


@dataclass(frozen=True, kw_only=True, eq=False)
class Split:
    """Both tables hold the label and the protected columns, whose names and values are those in `task`."""

    task: Task
    train: SourceTable
    test: SourceTable
    has_images: bool
    source_ids: bool = False  # the answers hold the source's ids too, which the agent must not see

    @property
    def label(self) -> str:
        assert self.task.label is not None
        return self.task.label

    @property
    def visible(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return what the agent is given: the training and the test table."""
        withheld = [self.label, *self.test.hidden]
        return self.train.table.drop(columns=list(self.train.hidden)), self.test.table.drop(columns=withheld)

    @property
    def answers(self) -> pd.DataFrame:
        table, names = self.test.table[[ID, self.label, *self.task.protected]], self.test.names
        return table.assign(**{SOURCE_ID: names.loc[table.index]}) if self.source_ids and names is not None else table

    @property
    def groups(self) -> list["pd.Series[str]"]:
        """Return the test rows' protected columns, as text."""
        return [self.test.table[name].astype(object).fillna("").astype(str) for name in self.task.protected]

    def with_tables(self, train: pd.DataFrame, test: pd.DataFrame) -> "Split":
        return replace(self, train=replace(self.train, table=train), test=replace(self.test, table=test))


def split_of(recipe: TaskRecipe, seed: int) -> Split:
    task, source = recipe.task, recipe.document.get("source")
    if source is None:
        train, test = _given(task)
    elif any(side in source for side in SIDES):
        train, test = (read_rows(source | source.get(side, {}), task, side) for side in SIDES)
    else:
        rows = read_rows(source, task, None)
        chosen = _test_rows(rows.table, task, source.get("test_share", TEST_SHARE), seed)
        train, test = replace(rows, table=rows.table[~chosen]), replace(rows, table=rows.table[chosen], left_out=())
    pictured = [bool(source and "images" in source | source.get(side, {})) or bool(task.images) for side in SIDES]
    if len(set(pictured)) > 1:
        raise InputError(f"{task.path}: [source.train] and [source.test] need images both, or neither")
    return shuffled(_harmonised(Split(task=task, train=train, test=test, has_images=pictured[0])), seed, "plain")


def random_for(labels: "pd.Series", seed: int, purpose: str) -> np.random.RandomState:
    """Return a stream that depends on the labels, so that knowing the seed is not enough to undo a shuffle.

    Unlike a Generator's, a RandomState's stream stays the same in every version of numpy.
    """
    digest = hashlib.sha256(repr((seed, purpose, list(map(str, labels.tolist())))).encode()).digest()
    return np.random.RandomState(np.frombuffer(digest, dtype="<u4"))


def shuffled(split: Split, seed: int, purpose: str) -> Split:
    """Return the split in a new order, and with new ids.

    Those differ from seed to seed, so a submission fits its own export alone.
    """
    random = random_for(split.test.table[split.label], seed, purpose)
    tables, last = [], _FIRST_ID
    for rows in (split.train, split.test):
        table = rows.table.iloc[random.permutation(len(rows.table))].drop(columns=ID, errors="ignore")
        ids = last + random.randint(1, _ID_STEP, len(table)).cumsum()
        table.insert(0, ID, rows.names.loc[table.index] if rows.keep_names and rows.names is not None else ids)
        tables.append(table)
        last = ids[-1]
    return split.with_tables(*tables)


def _test_rows(table: pd.DataFrame, task: Task, share: float, seed: int) -> "pd.Series[bool]":
    """Return which rows go to the test set: the same share of each label."""
    assert task.label is not None
    (labels,) = respelled(table[task.label])
    draws = pd.Series(random_for(labels, seed, "split").permutation(len(table)), index=table.index)
    strata = draws.groupby(np.zeros(len(table)) if task.choose_threshold else labels)
    chosen = strata.rank() <= (strata.transform("size") * share).round()
    if chosen.all() or not chosen.any():
        raise InputError(f"{task.path}: {len(table)} rows are too few to split by the values of {task.label!r}")
    return chosen


def _given(task: Task) -> tuple[SourceTable, SourceTable]:
    """Return the split that a task without a [source] already has."""
    if not (task.train and task.test and task.answers and task.label):
        raise InputError(f"{task.path}: to be exported, a task needs a [source], or train, test, answers and label")
    answers, key = load_answers(task), answer_table(task)
    skipped = Counter[str]()
    test = read_table(task.test, exact=True).reset_index(drop=True)
    hidden = tuple(name for name in task.protected if not find_column(test, name))
    for name in (task.label, *hidden):
        test[find_column(test, name) or name] = key[require_column(key, name, task.answers)].to_numpy()

    def rows(table: pd.DataFrame, path: Path, own: tuple[str, ...]) -> SourceTable:
        assert task.label is not None
        table = table.rename(columns={require_column(table, n, path): n for n in (task.label, *task.protected)})
        own_id = find_column(table, answers.id_column or ID)
        names = table.pop(own_id).astype(str) if own_id else None
        if task.images:
            table[IMAGE] = [str(task.images / name) for name in table[require_column(table, IMAGE, path)]]
        table[task.label] = labels = as_numbers(table[task.label])
        return SourceTable(
            table=table, names=names, name_column=own_id, written_labels=labels, hidden=own, size=len(table)
        )

    train = rows(training_table(task, exact=True, left_out=skipped), task.train, ())
    labelled = train.table[train.table[task.label].notna()]
    skipped["with no label"] = len(train.table) - len(labelled)
    return (
        replace(train, table=labelled, left_out=tuple((+skipped).items())),
        replace(rows(test, task.test, hidden), left_out=tuple(answers.left_out.items())),
    )


def _harmonised(split: Split) -> Split:
    """Return the columns that both tables have, and one spelling of each label and group in the tables and the task."""
    task, label = split.task, split.label
    shared = {find_column(split.test.table, name): name for name in split.train.table.columns}
    shared.pop(None, None)
    test = split.test.table[list(shared)].rename(columns=shared)
    train = split.train.table[[name for name in split.train.table if name in test or name in split.train.kept]].copy()
    if not set(test.columns) - {label, *split.test.hidden, *split.train.hidden}:
        raise InputError(f"{task.path}: the training and test data share no column to predict from")
    for name in (*task.protected, label):
        train[name], test[name] = respelled(train[name], test[name])
    favorable = task.favorable
    if task.choose_threshold:
        if not pd.api.types.is_numeric_dtype(train[label]):
            raise InputError(f"{task.path}: choose_threshold needs numbers in {label!r}")
    else:
        for side, table in zip(("training", "test"), (train, test), strict=True):
            favorable = as_spelled(task.favorable, table[label], "favorable", f"{task.path}, {side} rows")
            if table[label].nunique() < 2:
                raise InputError(f"{task.path}: every {side} row has the same {label!r}")
    columns = task.protected * len(task.privileged) if len(task.protected) == 1 else task.protected
    privileged = tuple(
        as_spelled(value, test[name], "privileged", f"{task.path}, test rows")
        for name, value in zip(columns, task.privileged, strict=False)
    )
    split = replace(split.with_tables(train, test), task=replace(task, favorable=favorable, privileged=privileged))
    if task.protected:
        check_groups(split.task, split.groups, f"{task.path}, test rows")
    return split
