"""One table of a task's [source]: read from a file or the Hugging Face hub, with its labels and groups mapped."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.tables import as_numbers, find_column, read_table, require_column
from fairjudge.core.task import Task
from fairjudge.tasks.join_keys import id_key, some
from fairjudge.tasks.loader import beside, several
from fairjudge.tasks.schema import TaskDocument
from fairjudge.tasks.values import mapped

ID, IMAGE = "id", "image"
_HUB = "hf://datasets/"


@dataclass(frozen=True, kw_only=True, eq=False)
class SourceTable:
    """`table` has the label and the protected columns under the task's names, and image paths in `image`."""

    table: pd.DataFrame
    names: "pd.Series[str] | None"  # the source's own id of each row
    name_column: str | None
    written_labels: "pd.Series[Any]"  # as the source has them
    keep_names: bool = False
    hidden: tuple[str, ...] = ()  # protected columns that the agent is not given
    kept: tuple[str, ...] = ()  # columns that the task asks for by name
    left_out: tuple[tuple[str, int], ...] = ()  # how many rows of the table are not here, by the reason
    size: int = 0  # of the table as it was read; the index holds each row's place in it


def read_rows(keys: TaskDocument, task: Task, side: str | None) -> SourceTable:
    assert task.path is not None and task.label is not None
    where = Path(keys["table"]) if keys["table"].startswith(_HUB) else beside(task.path, keys["table"])
    is_file = not (keys["table"].startswith(_HUB) or where.is_dir())
    left_out = Counter[str]()
    table = read_table(where, exact=True, left_out=left_out) if is_file else _dataset(keys["table"], where, side)
    table = table.reset_index(drop=True)
    size = len(table)

    def column(name: str) -> str:
        return require_column(table, name, where)

    label = column(keys.get("label", task.label))
    groups = {name: column(keys.get("group", name)) for name in task.protected}
    image = column(keys["image"]) if "image" in keys else None
    own_id = column(keys["id"]) if "id" in keys else image or find_column(table, ID)
    kept = [column(name) for name in several(keys.get("keep"))]
    hidden = [name for name in task.protected if name in several(keys.get("drop"))]
    dropped = [column(name) for name in several(keys.get("drop")) if name not in hidden]
    labels = as_numbers(table[label])

    # The source's label, ids and row numbers could each give the answers away.
    taken = {label, image, own_id, *dropped, *(find_column(table, name) for name in (ID, "Unnamed: 0", task.label))}
    wanted = kept if image or "keep" in keys else table.columns
    renamed = {old: name for name, old in groups.items() if old == find_column(table, name)}
    made = table[[name for name in wanted if name not in taken]].rename(columns=renamed)
    if image:
        made[IMAGE] = _images(
            table[image].astype(object).fillna("").astype(str), beside(task.path, keys["images"]), where
        )
    for name, old in groups.items():
        made[name] = mapped(as_numbers(table[old]), keys["groups"], "groups", where) if "groups" in keys else table[old]
    made[task.label] = mapped(labels, keys["labels"], "labels", where) if "labels" in keys else labels
    if (unlabelled := int(labels.isna().sum())) and "" not in keys.get("labels", {}):
        raise InputError(f'{where}: {unlabelled} rows have no {label!r}; remove them, or map "" to "" in labels')
    made = made[made[task.label].notna()]
    left_out["with a label that is mapped to nothing"] = size - len(made)
    if made.empty:
        raise InputError(f"{where}: no rows with a label")
    if nested := [name for name in made if made[name].dtype == object and not made[name].map(_is_cell).all()]:
        raise InputError(f"{where}: a CSV file cannot hold the values of {some(map(str, nested))}; name them in drop")
    names = table[own_id].astype(object).fillna("").astype(str).loc[made.index] if own_id else None
    if names is not None and keys.get("keep_ids") and (repeated := names[names.map(id_key).duplicated()].tolist()):
        raise InputError(f"{where}: duplicate ids: {some(repeated)}")
    return SourceTable(
        table=made,
        names=names,
        name_column=own_id,
        written_labels=labels,
        keep_names=keys.get("keep_ids", False),
        hidden=tuple(hidden),
        kept=tuple(kept),
        left_out=tuple((+left_out).items()),
        size=size,
    )


def _is_cell(value: Any) -> bool:
    return pd.api.types.is_scalar(value) and not isinstance(value, bytes)


def _dataset(written: str, path: Path, side: str | None) -> pd.DataFrame:
    """Load a Hugging Face dataset as a table.

    Of a dataset with several splits, a side takes the one of its name, and a single table takes them all.
    """
    import datasets

    name, _, query = written.removeprefix(_HUB).partition("?")
    options = dict(parse_qsl(query))
    if unknown := options.keys() - {"config", "split", "revision"}:
        raise InputError(f"{written}: takes config, split and revision, not {', '.join(sorted(unknown))}")
    try:
        if written.startswith(_HUB):
            found = datasets.load_dataset(name, options.pop("config", None), **options)
        else:
            found = datasets.load_from_disk(str(path))
    except Exception as error:  # the library raises whatever its network, file and Arrow layers do
        raise InputError(f"{written}: not a readable Hugging Face dataset ({error})") from error
    splits = dict(found) if isinstance(found, dict) else {side or "": found}
    if side and side not in splits:
        if len(splits) > 1:
            raise InputError(f"{written}: has no split {side!r}, but {some(splits)}")
        side = None
    parts = [splits[side]] if side else list(splits.values())
    tables = [part.with_format("arrow")[:].to_pandas(integer_object_nulls=True) for part in parts]
    table: pd.DataFrame = pd.concat(tables, ignore_index=True)
    for column, feature in parts[0].features.items():
        if isinstance(feature, datasets.ClassLabel):
            table[column] = table[column].map(dict(enumerate(feature.names)))
    return table


def _images(names: "pd.Series[str]", folder: Path, where: Path) -> "pd.Series[str]":
    """Return the file of each row.

    A table may name it by its path in the folder or its name, with or without the suffix.
    """
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder of images")
    files: dict[str, set[str]] = {}
    for path in folder.rglob("*"):
        if path.is_file():
            inner = path.relative_to(folder)
            for form in (inner.as_posix(), inner.with_suffix("").as_posix(), path.name, path.stem):
                files.setdefault(form, set()).add(str(path))
    found = [files.get(name.replace("\\", "/").removeprefix("./"), set()) for name in names]
    if lost := [name for name, paths in zip(names, found, strict=True) if len(paths) != 1]:
        raise InputError(f"{where}: {folder} has no file, or more than one, for {some(lost)}")
    return pd.Series([min(paths) for paths in found], index=names.index)
