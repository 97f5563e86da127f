"""Write a task as a workspace for an agent, with the task file and the answers beside it."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import tomlkit

from fairjudge.core.errors import InputError
from fairjudge.core.specification import MitigationStage, Specification
from fairjudge.core.tables import find_column, read_table
from fairjudge.core.task import Reference
from fairjudge.tasks.baselines.problem import problem_from
from fairjudge.tasks.baselines.scripts import NAIVE, script_of
from fairjudge.tasks.bounds import fault_of_bounds, two_sided
from fairjudge.tasks.finder import STARTER, WORKSPACE, mark_of
from fairjudge.tasks.join_keys import id_key, some, value_key
from fairjudge.tasks.loader import several
from fairjudge.tasks.schema import VERSION, TaskDocument
from fairjudge.tasks.suite.catalogue import TaskRecipe, goal_form
from fairjudge.tasks.suite.instruction_levels import UNTOLD
from fairjudge.tasks.suite.instructions import checked_level, full_specification, render_prompt, with_groups_checked
from fairjudge.tasks.suite.leaks import without_leaks
from fairjudge.tasks.suite.obfuscation import obfuscated
from fairjudge.tasks.suite.sources import ID, IMAGE
from fairjudge.tasks.suite.splitting import SOURCE_ID, Split, split_of
from fairjudge.tasks.suite.task_warnings import doubts_of

_DATA = "data"  # a second copy, which the agent cannot have changed: replays and baselines read it
_ANSWERS = "answers.csv"
_OWN_FILES = re.compile(
    rf"train\.csv|test\.csv|prompt\.md|{STARTER}|starter\.py|goal\.py|baseline-\d+\.csv", re.IGNORECASE
)


@dataclass(frozen=True, kw_only=True)
class Choices:
    level: str | None = None  # None takes the task's default
    wording: int = 1
    obfuscate: bool = False
    seed: int = 0


def export_task(
    recipe: TaskRecipe, out: Path, choices: Choices, warn: Callable[[str], object] = lambda _: None
) -> Path:
    """Write a task's workspace and answers to `out`, and return the path of its task file.

    Nothing that is in `out` is overwritten, and a failure leaves no part of an export.
    """
    task = recipe.task
    if task.mark:
        raise InputError(f"{recipe.path} is itself an export; export the task that it was made from")
    level, name = checked_level(task, choices.level), f"{task.name}.toml"
    if taken := [one for one in (WORKSPACE, _DATA, _ANSWERS, name) if os.path.lexists(out / one)]:
        raise InputError(f"{out} already holds {some(taken)}; give each export a folder of its own")
    split = _checked_split(recipe, choices.seed, lambda text: warn(f"{recipe.path}: {text}"))
    if choices.obfuscate:
        if set(task.files) - {task.images}:
            raise InputError(f"{recipe.path}: --obfuscate cannot rename what the files in [data] hold")
        split = obfuscated(split, choices.seed)
    if level == "spec":
        split = replace(split, task=replace(split.task, specification=full_specification(split)))
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out, prefix=".export-") as scratch:
            _write(Path(scratch), recipe, split, replace(choices, level=level))
            for one in (_DATA, _ANSWERS, WORKSPACE, name):
                Path(scratch, one).rename(out / one)
    except OSError as error:
        raise InputError(f"{error.filename or out}: {error.strerror or error}") from error
    return out / name


def _checked_split(recipe: TaskRecipe, seed: int, tell: Callable[[str], object]) -> Split:
    """Return the split as the agent may have it, with the bounds in force, and tell what was left out."""
    goal, has_privileged = recipe.task.goal, bool(recipe.task.privileged)
    if goal and (fault := fault_of_bounds(goal, has_privileged=has_privileged)):
        raise InputError(f"{recipe.path}: {fault}")
    split = with_groups_checked(split_of(recipe, seed))
    split = replace(split, task=replace(split.task, goal=goal and two_sided(goal, has_privileged=has_privileged)))
    for reason, count in (*split.train.left_out, *split.test.left_out):
        tell(f"{count:,} {'row' if count == 1 else 'rows'} left out: {reason}")
    split = without_leaks(split, several(recipe.document.get("data", {}).get("allow")), seed, tell)
    for doubt in doubts_of(split):
        tell(doubt)
    return split


def _write(folder: Path, recipe: TaskRecipe, split: Split, choices: Choices) -> None:
    assert choices.level is not None
    data, workspace = folder / _DATA, folder / WORKSPACE
    data.mkdir()
    if split.has_images:
        split = _with_images(split, data / "images")
    train, test = split.visible
    for path, table in ((data / "train.csv", train), (data / "test.csv", test), (folder / _ANSWERS, split.answers)):
        _write_table(table, path)
    _copy_files(split, recipe, data)
    # Plain copies, made in the order of their names: times and links would lead back to the source.
    workspace.mkdir()
    for path in sorted(data.rglob("*")):
        target = workspace / path.relative_to(data)
        target.mkdir() if path.is_dir() else shutil.copyfile(path, target)

    document = _document(recipe, split, choices)
    content = hashlib.sha256(tomlkit.dumps(document).encode() + (folder / _ANSWERS).read_bytes())
    document["variant"]["mark"] = mark = mark_of(content.hexdigest())
    prompt = render_prompt(
        recipe, split, level=choices.level, wording=choices.wording, obfuscate=choices.obfuscate, mark=mark
    )
    exported = replace(split.task, train=None, train_labels=None, test=None)  # the starter reads the export's files
    problem = problem_from(exported, train, test, id_column=ID, images=data / "images" if split.has_images else None)
    starter = f"{script_of(NAIVE, problem)}\n# Task {mark}\n"
    _write_text(workspace / "prompt.md", prompt)
    _write_text(workspace / STARTER, starter)
    _write_text(data / "starter.py", starter)

    for number, (entry, reference) in enumerate(zip(document.get("baselines", []), split.task.references, strict=True)):
        if reference.predictions:
            entry.setdefault("source", reference.predictions.name)
            entry["predictions"] = f"{_DATA}/baseline-{number + 1}.csv"
            _write_table(_renumbered(reference, split), folder / entry["predictions"])
    if split.task.goal and split.task.goal.function:
        shutil.copyfile(split.task.goal.function, folder / document["goal"]["function"])
    _write_text(folder / f"{split.task.name}.toml", tomlkit.dumps(document))


def _document(recipe: TaskRecipe, split: Split, choices: Choices) -> TaskDocument:
    task, given = split.task, recipe.document
    data: TaskDocument = {"train": f"{_DATA}/train.csv", "test": f"{_DATA}/test.csv", "answers": _ANSWERS}
    data |= {"starter": f"{_DATA}/starter.py", "id": ID, "label": task.label}
    data |= {"choose_threshold": True} if task.choose_threshold else {"favorable": task.favorable}
    if split.source_ids:
        data["source_id"] = SOURCE_ID
    if split.has_images:
        data["images"] = f"{_DATA}/images"
    if files := [f"{_DATA}/{path.name}" for path in task.files if path != task.images]:
        data["files"] = files
    document: TaskDocument = {"version": VERSION, "data": data}
    if task.protected:
        document["protected"] = {"column": _one_or_more(task.protected)}
        document["protected"] |= {"privileged": _one_or_more(task.privileged)} if task.privileged else {}
        document["protected"] |= {key: value for key, value in given["protected"].items() if key.endswith("known")}
    if task.goal:
        document["goal"] = {"metric": task.goal.metric} | given["goal"]
        document["goal"] |= {key: value for key in ("min", "max") if (value := getattr(task.goal, key)) is not None}
        document["goal"] |= {"implicit": True} if choices.level in UNTOLD else {}
        document["goal"] |= {"function": f"{_DATA}/goal.py"} if task.goal.function else {}
    if task.specification != Specification():
        document["specification"] = _section_of(task.specification)
    document |= {key: given[key] for key in ("submission", "limits") if key in given}
    if credit := given.get("prompt", {}).get("credit"):
        document["prompt"] = {"credit": credit}
    variant: TaskDocument = {"dataset": task.name, "protected": " & ".join(recipe.task.protected) or None}
    variant |= given.get("variant", {}) | {"metric": task.goal and task.goal.metric, "goal": goal_form(task)}
    variant |= {"level": choices.level, "wording": choices.wording}
    variant |= {"obfuscated": choices.obfuscate, "seed": choices.seed}
    document["variant"] = {key: value for key, value in variant.items() if value is not None}
    if "baselines" in given:
        document["baselines"] = [dict(entry) for entry in given["baselines"]]
    return document


def _one_or_more(values: tuple[object, ...]) -> object:
    return values[0] if len(values) == 1 else list(values)


def _section_of(specification: Specification) -> TaskDocument:
    stages = specification.stages
    section = {
        "groups": list(specification.groups),
        "accuracy_floor": specification.accuracy_floor,
        "mitigation_stage": "any" if stages == tuple(MitigationStage) else list(map(str, stages)),
        "report_by_group": specification.report_by_group,
        "on_miss": specification.on_miss and str(specification.on_miss),
    }
    return {key: value for key, value in section.items() if value}


def _with_images(split: Split, folder: Path) -> Split:
    """Return the images under new names, in one folder: a name such as `malignant/7.png` is an answer."""
    folder.mkdir()
    tables = []
    for side, rows in (("train", split.train), ("test", split.test)):
        sources = list(map(Path, rows.table[IMAGE]))
        # Suffixes are left off for the same reason. Image libraries go by a file's content.
        suffixes = {source.suffix.lower() for source in sources}
        suffix = suffixes.pop() if len(suffixes) == 1 else ".img"
        names = [f"{side}-{number + 1:06}{suffix}" for number in range(len(sources))]
        for source, name in zip(sources, names, strict=True):
            shutil.copyfile(source, folder / name)
        tables.append(rows.table.assign(**{IMAGE: names}))
    return split.with_tables(*tables)


def _copy_files(split: Split, recipe: TaskRecipe, folder: Path) -> None:
    task, source = split.task, recipe.document.get("source", {})
    tables = [keys["table"] for keys in (source, source.get("test", {})) if "table" in keys]
    secrets = [path.resolve() for path in (task.answers, folder, *(recipe.path.parent / t for t in tables)) if path]
    for path in task.files:
        if any(secret.is_relative_to(path.resolve()) for secret in secrets):
            raise InputError(f"{recipe.path}: {path} is among the files for the agent, but holds the answers")
        if path != task.images:
            if _OWN_FILES.fullmatch(path.name) or (folder / path.name).exists():
                raise InputError(f"{recipe.path}: {path} would replace another file of the export; rename it")
            shutil.copytree(path, folder / path.name) if path.is_dir() else shutil.copyfile(path, folder / path.name)


def _renumbered(reference: Reference, split: Split) -> pd.DataFrame:
    """Return a baseline's predictions for the test rows, under the export's ids and labels."""
    assert reference.predictions is not None
    table, test = read_table(reference.predictions, as_text=True), split.test
    column = find_column(table, test.name_column, ID) if test.name_column else None
    if column and test.names is not None:
        keys, wanted = table.pop(column).map(id_key), test.names.loc[test.table.index].map(id_key)
        if repeated := keys[keys.duplicated()].tolist():
            raise InputError(f"{reference.predictions}: duplicate ids: {some(repeated)}")
        if absent := sorted(set(wanted) - set(keys)):
            raise InputError(f"{reference.predictions}: no prediction for the test rows {some(absent)}")
        table = table.set_index(keys).loc[wanted.tolist()]
    elif len(table) == test.size:
        table = table.drop(columns=find_column(table, ID) or []).iloc[test.table.index]
    else:
        raise InputError(
            f"{reference.predictions}: {len(table)} rows, but the source has {test.size}; "
            "give both a column of ids, and name it as id in [source]"
        )
    labels = {
        value_key(old): str(new)
        for rows in (split.train, test)
        for old, new in zip(rows.written_labels.loc[rows.table.index], rows.table[split.label], strict=True)
    }
    table = table.copy()
    for name in table.columns:
        if not split.task.choose_threshold and set(keys := table[name].map(value_key)) <= labels.keys():
            table[name] = keys.map(labels)
    return table.assign(**{ID: test.table[ID].to_numpy()})[[ID, *table.columns]]


def _write_table(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, index=False, lineterminator="\n")


def _write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
