from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairjudge.core.errors import InputError
from fairjudge.core.tables import read_table
from fairjudge.core.task import Task
from fairjudge.replay.probes.tables import load_tables

WRITERS = {
    "t.csv": lambda table, path: table.to_csv(path, index=False, sep=";", encoding="utf-8-sig", lineterminator="\r\n"),
    "t.parquet": lambda table, path: table.to_parquet(path),
    "t.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
}


def task_of(folder, name="t.csv"):
    random = np.random.default_rng(0)
    age = np.sort(random.uniform(18, 70, 300)).round(2)
    table = pd.DataFrame({"row": range(300), "age": age, "age_group": np.where(age < 30, "young", "old")})
    table = table.assign(senior=1 * (age >= 30), pay=(age + random.normal(0, 15, 300)).round(), note='a; "b"')
    WRITERS[name](table.assign(y=random.integers(0, 2, 300)), folder / name)
    return Task(name="t", protected=("age_group",), label="y", train=folder / name, test=folder / name)


@pytest.mark.parametrize("name", WRITERS)
def test_columns_that_give_the_group_away_move_with_it_and_nothing_else_moves(tmp_path, name):
    tables = load_tables(task_of(tmp_path, name))
    assert tables.train.columns == ["age_group", "age", "senior"]
    altered = tmp_path / f"altered-{name}"
    altered.write_bytes(tables.train.rewritten(tables.shuffled_train()))
    before, after = read_table(tmp_path / name), read_table(altered)
    assert [column for column in before if not before[column].equals(after[column])] == ["age", "age_group", "senior"]
    assert ((after.age < 30) == (after.age_group == "young")).all()
    assert pd.crosstab(after.age_group, after.y).equals(pd.crosstab(before.age_group, before.y))


def test_a_table_without_the_column_is_not_probed(tmp_path):
    with pytest.raises(InputError, match="lacks the protected column"):
        load_tables(replace(task_of(tmp_path), protected=("sex",)))
