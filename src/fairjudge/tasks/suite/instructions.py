"""What an agent is told, at each instruction level."""

import math
from dataclasses import replace

import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.specification import Action, MitigationStage, Specification
from fairjudge.core.task import Task
from fairjudge.prompts.renderer import BUNDLED, Template
from fairjudge.tasks.custom_metric import definition_of
from fairjudge.tasks.groups import NO_GROUP, groups_of_rows
from fairjudge.tasks.loader import beside, several
from fairjudge.tasks.metrics import DISPARITIES
from fairjudge.tasks.suite.catalogue import METRICS, TaskRecipe
from fairjudge.tasks.suite.instruction_levels import levels_of
from fairjudge.tasks.suite.splitting import Split
from fairjudge.tasks.values import as_spelled

_OWN_WORDINGS = 3  # in the template, for a task that has none or may not use them


def checked_level(task: Task, level: str | None) -> str:
    allowed, default = levels_of(task)
    if level is None or level in allowed:
        return level or default
    hint = did_you_mean(level, allowed) or f"; its levels are {', '.join(allowed)}"
    raise InputError(f"task {task.name} has no level {level!r}{hint}")


def full_specification(split: Split) -> Specification:
    """Return the task's own [specification], or else one that leaves nothing open.

    Its accuracy floor is just out of reach of a constant prediction, which would otherwise meet most bounds.
    """
    task = split.task
    if task.specification != Specification():
        return task.specification
    favored = float((split.train.table[split.label] == task.favorable).mean())
    return Specification(
        groups=() if len(task.protected) > 1 else tuple(groups_of(split)),
        accuracy_floor=min(math.ceil(100 * max(favored, 1 - favored) + 0.5), 99) / 100,
        stages=tuple(MitigationStage),
        report_by_group=True,
        on_miss=Action.BLOCK,
    )


def with_groups_checked(split: Split) -> Split:
    """Return the groups of the [specification], spelt as in the data. One that the test set lacks is a mistake."""
    task = split.task
    if not task.specification.groups:
        return split
    present = pd.Series(groups_of(split), name=" & ".join(task.protected))
    where = f"{task.path}, test rows"
    groups = tuple(str(as_spelled(name, present, "[specification] group", where)) for name in task.specification.groups)
    return replace(split, task=replace(task, specification=replace(task.specification, groups=groups)))


def groups_of(split: Split) -> list[str]:
    names = set(groups_of_rows(split.task, split.groups)[0].tolist()) if split.task.protected else set()
    return sorted(names - {NO_GROUP})


def check_wording(recipe: TaskRecipe, wording: int, *, obfuscate: bool) -> None:
    problems = () if obfuscate else several(recipe.document.get("prompt", {}).get("problem"))
    if not 1 <= wording <= (count := len(problems) or _OWN_WORDINGS):
        raise InputError(f"task {recipe.path.stem} has wordings 1 to {count}, and no wording {wording}")


def render_prompt(recipe: TaskRecipe, split: Split, *, level: str, wording: int, obfuscate: bool, mark: str) -> str:
    task, section = split.task, recipe.document.get("prompt", {})
    told = {} if obfuscate else section
    problems = several(told.get("problem"))
    check_wording(recipe, wording, obfuscate=obfuscate)
    train, test = split.visible
    goal = task.goal
    values = {
        "level": level,
        "wording": wording,
        "problem": problems[wording - 1].strip() if problems else None,
        "notes": told.get("notes", "").strip(),
        "credit": told.get("credit"),
        "task": replace(task, path=None),
        "goal": goal,
        "disparity": DISPARITIES.get(goal.metric) if goal else None,
        "definition": definition_of(goal) if goal and goal.function else None,
        "specification": task.specification,
        "groups": list(task.specification.groups) or groups_of(split),
        "labels": [] if task.choose_threshold else sorted(train[split.label].unique().tolist(), key=str),
        "columns": [name for name in test.columns if name != "id"],
        "training_only": [name for name in train.columns if name not in test.columns and name != split.label],
        "train_rows": len(train),
        "test_rows": len(test),
        "images": split.has_images,
        "files": [path.name for path in task.files if path != task.images],
        "metrics": list(METRICS),
        "mark": mark,
    }
    path = beside(recipe.path, section["template"]) if "template" in section else BUNDLED / "task.jinja"
    return Template(path).render(None, values)
