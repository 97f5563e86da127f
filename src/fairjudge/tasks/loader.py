"""Load a task file."""

import os
import re
from pathlib import Path
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.task import Goal, Limits, Recipe, Reference, SubmissionFormat, Task
from fairjudge.core.vocabulary import GOAL_FAMILIES
from fairjudge.core.yaml_and_toml import read_toml
from fairjudge.tasks.schema import SIDES, TaskDocument, check, respelled
from fairjudge.tasks.specification import read_specification

DEFAULT_METRIC = "disparate_impact"  # reported where a task names none
PERFORMANCE = ("accuracy", "balanced_accuracy", "auc")  # the first that a baseline has compares it with a model
_OTHER_FIGURES = ("precision", "recall", "selection_rate", "error_rate", "false_positive_rate", "false_omission_rate")
_PATHS = ("train", "train_labels", "test", "answers", "images", "starter")


def load_task(path: Path) -> Task:
    """Read a task file. Its data is not opened, so a task serves the linter without it."""
    return task_from(read_document(path), path)


def read_document(path: Path) -> TaskDocument:
    return respelled(read_toml(path))


def task_from(document: TaskDocument, path: Path) -> Task:
    """Return the task that a file at `path` with this content states."""
    try:
        check(document)
        _check_source(document)
        return _task(path, document)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def beside(path: Path, name: str) -> Path:
    """Return a path as the task file at `path` means it."""
    return (path.absolute().parent / os.path.expanduser(name.replace("\\", "/"))).absolute()  # noqa: PTH111 - never raises


def several(value: Any) -> tuple[Any, ...]:
    return () if value is None else tuple(value) if isinstance(value, list) else (value,)


def _task(path: Path, document: TaskDocument) -> Task:
    data, protected = document.get("data", {}), document.get("protected", {})
    columns, privileged = several(protected.get("column")), several(protected.get("privileged"))
    if privileged and not columns:
        raise ValueError("[protected] has privileged but no column")
    if len(columns) > 1 and len(privileged) not in (0, len(columns)):
        raise ValueError(f"[protected] has {len(columns)} columns, so privileged needs one value for each")
    if data.get("choose_threshold") and ("label" not in data or "favorable" in data):
        raise ValueError("choose_threshold needs the numeric column as label in [data], and no favorable")

    if "table" in data and (taken := sorted(data.keys() & {"train", "train_labels", "test", "answers"})):
        raise ValueError(f"{taken[0]} in [data] cannot go with table, which a replay splits itself")
    if "table" in data and ("label" not in data or data.get("test_share") == 1):
        raise ValueError("table in [data] needs label, and a test_share below 1")
    if "test_share" in data and "table" not in data:
        raise ValueError("test_share in [data] needs table, the file to split")

    train, train_labels, test, answers, images, starter = (
        beside(path, data[key]) if key in data else None for key in _PATHS
    )
    goal = _goal(document["goal"], path) if "goal" in document else None
    variant = {
        key: str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in document.get("variant", {}).items()
    }
    mark = variant.pop("mark", None)
    return Task(
        name=path.stem,
        protected=columns,
        privileged=privileged,
        known_groups=several(protected.get("known")),
        unknown_groups=several(protected.get("unknown")),
        goal=goal,
        label=data.get("label"),
        favorable=data.get("favorable", 1),
        id_column=data.get("id"),
        source_id_column=data.get("source_id"),
        train=train,
        train_labels=train_labels,
        test=test,
        answers=answers,
        table=beside(path, data["table"]) if "table" in data else None,
        test_share=data.get("test_share", Task.test_share),
        files=(*(beside(path, name) for name in several(data.get("files"))), *filter(None, [images])),
        labels_exposed=data.get("labels_exposed", False),
        submission=SubmissionFormat(**document.get("submission", {})),
        limits=Limits(**document.get("limits", {})),
        replay=_recipe(document.get("replay", {}), data),
        specification=read_specification(document),
        choose_threshold=data.get("choose_threshold", False),
        images=images,
        starter=starter,
        references=_references(document.get("baselines", []), path, goal),
        variant=tuple(variant.items()),
        mark=mark,
        needs_export="source" in document,
        path=path.absolute(),
    )


def _recipe(section: TaskDocument, data: TaskDocument) -> Recipe:
    command = several(section["command"]) if "command" in section else None
    model, function = section.get("model"), section.get("function")
    if function is not None and not re.fullmatch(r"[\w./-]+:[\w.]+", function):
        raise ValueError(f'function in [replay] is written as "package.module:name", not {function!r}')
    if not (model or function) and (command == () or "features" in section):
        raise ValueError(f"{'an empty command' if command == () else 'features'} in [replay] needs model or function")
    if command == () and "table" in data:
        raise ValueError("with an empty command in [replay], the model may have been trained on all rows of table")
    if not all(line.strip() for line in command or ()):
        raise ValueError("command in [replay] is blank; to train nothing, write command = []")
    if "train" in section and not data.keys() & {"train", "table"}:
        raise ValueError("train in [replay] says where the training table goes, and [data] names none")
    train, test, features = (several(section.get(key)) for key in ("train", "test", "features"))
    if both := set(train) & set(test):
        raise ValueError(f"train and test in [replay] cannot both be at {both.pop()!r}")
    return Recipe(command=command, train=train, test=test, model=model, function=function, features=features)


def _goal(section: TaskDocument, path: Path) -> Goal:
    implicit = section.get("implicit", False) or section.get("accuracy_only", False)
    if "metric" not in section and (not implicit or section.keys() & {"min", "max", "margin", "function"}):
        raise ValueError("[goal] needs a metric")
    function = beside(path, section["function"]) if "function" in section else None
    keys: TaskDocument = {"metric": DEFAULT_METRIC, **section, "implicit": implicit, "function": function}
    goal = Goal(**keys)
    if function and goal.metric in (*GOAL_FAMILIES, *PERFORMANCE, *_OTHER_FIGURES):
        raise ValueError(f"{goal.metric!r} is a metric of fairjudge's own; give your function another name")
    if not function and goal.metric not in GOAL_FAMILIES:
        hint = did_you_mean(goal.metric, GOAL_FAMILIES) or f"; the choices are {', '.join(GOAL_FAMILIES)}"
        raise ValueError(f"unknown goal metric {goal.metric!r}{hint}")
    if not function and goal.ideal is not None:
        raise ValueError("ideal in [goal] is for a metric of your own, which needs a function")
    if goal.min is not None and goal.max is not None and goal.min > goal.max:
        raise ValueError(f"[goal] has min {goal.min} above max {goal.max}")
    if goal.margin is not None and (goal.min, goal.max) != (None, None):
        raise ValueError("[goal] takes either bounds (min, max) or a margin over the starter, not both")
    return goal


def _references(entries: list[TaskDocument], path: Path, goal: Goal | None) -> tuple[Reference, ...]:
    known = [*PERFORMANCE, *_OTHER_FIGURES, *GOAL_FAMILIES, *([goal.metric] if goal and goal.function else [])]
    references: dict[str, Reference] = {}
    for entry in entries:
        name, kind, figures = entry.get("name", "").strip(), entry.get("kind", "expert"), entry.get("figures", {})
        if not name or name in references:
            raise ValueError("each of [[baselines]] needs a name of its own")
        if kind not in ("expert", "human"):
            raise ValueError(f'kind of baseline {name!r} is "expert" or "human", not {kind!r}')
        if ("predictions" in entry) == bool(figures):
            raise ValueError(f"baseline {name!r} needs either predictions (a file) or figures (as published)")
        for metric, value in figures.items():
            if metric not in known:
                hint = did_you_mean(metric, known) or f"; the choices are {', '.join(known)}"
                raise ValueError(f"unknown figure {metric!r} of baseline {name!r}{hint}")
            if metric in (*PERFORMANCE, *_OTHER_FIGURES) and not 0 <= value <= 1:
                raise ValueError(f"{metric} of baseline {name!r} must be from 0 to 1, not {value}")
        references[name] = Reference(
            name=name,
            kind=kind,
            source=entry.get("source"),
            predictions=beside(path, entry["predictions"]) if "predictions" in entry else None,
            column=entry.get("column"),
            figures=tuple(figures.items()),
        )
    return tuple(references.values())


def _check_source(document: TaskDocument) -> None:
    if "source" not in document:
        return
    source, data = document["source"], document.get("data", {})
    if taken := sorted(data.keys() & {*_PATHS, "table", "id", "source_id", "labels_exposed"}):
        raise ValueError(f"{taken[0]} in [data] cannot go with [source], from which `task export` makes the data")
    if "label" not in data:
        raise ValueError("a task with a [source] needs label in [data]")
    apart = any(side in source for side in SIDES)
    if apart and "test_share" in source:
        raise ValueError("test_share splits one table, and cannot go with [source.train] and [source.test]")
    if source.get("test_share") == 1:
        raise ValueError("test_share must be below 1, or nothing is left to train on")
    for side in SIDES:
        keys, where = source | source.get(side, {}), f"[source.{side}]" if apart else "[source]"
        if "table" not in keys:
            raise ValueError(f"{where} needs a table")
        if ("images" in keys) != ("image" in keys):
            raise ValueError(f"{where} needs both images (the folder) and image (the column of file names)")
        if keys.get("keep_ids") and not keys.keys() & {"id", "image"}:
            raise ValueError(f"keep_ids in {where} needs id, the column that holds them")
        if keys.keys() & {"group", "groups"} and len(several(document.get("protected", {}).get("column"))) != 1:
            raise ValueError(f"group and groups in {where} need exactly one column in [protected]")
