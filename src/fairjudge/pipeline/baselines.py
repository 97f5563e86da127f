"""`fairjudge task baselines`: train all of a task's baselines, however long that takes."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import Declaration
from fairjudge.core.task import Goal, Task
from fairjudge.replay.baseline_comparison import bounds_from
from fairjudge.replay.baselines import MeasuredBaseline, goal_in_force, measure_baselines
from fairjudge.tasks import load_task
from fairjudge.tasks.baselines.problem import load_problem
from fairjudge.tasks.baselines.scripts import script_of
from fairjudge.tasks.finder import STARTER
from fairjudge.tasks.suite.catalogue import recipe_of
from fairjudge.tasks.suite.export import Choices, export_task


@dataclass(frozen=True, kw_only=True)
class TaskBaselines:
    task: Task
    goal: Goal | None  # with bounds in the place of a margin
    threshold: float | None  # the starter's, where the agent is to choose one
    baselines: list[MeasuredBaseline]


def train_baselines(name: str, seed: int, out: Path | None) -> TaskBaselines:
    """Train all of a task's baselines.

    The cache goes by content, so what is trained here serves every export of the task with this seed.
    """
    recipe = recipe_of(name)
    task = recipe.task
    if not task.needs_export:
        if seed and str(seed) != dict(task.variant).get("seed"):
            raise InputError(f"{recipe.path} has its own split, which --seed cannot change")
        return _survey(task, out)
    with tempfile.TemporaryDirectory() as folder:
        return _survey(load_task(export_task(recipe, Path(folder), Choices(seed=seed))), out)


def _survey(task: Task, out: Path | None) -> TaskBaselines:
    threshold = load_problem(task).threshold if task.choose_threshold else None
    declared = None if threshold is None else Declaration(threshold=threshold)
    goal, baselines = goal_in_force(task, declared), measure_baselines(task, declared, None)
    if goal and goal.margin:
        naive = next(one.baseline for one in baselines if one.baseline.name == "naive")
        goal = goal if (start := naive.metrics.get(goal.metric)) is None else bounds_from(goal, start)
    if out:
        _write_scripts(task, baselines, out)
    return TaskBaselines(task=task, goal=goal, threshold=threshold, baselines=baselines)


def _write_scripts(task: Task, baselines: list[MeasuredBaseline], out: Path) -> None:
    methods = {one.baseline.name: one.method for one in baselines if one.method}
    methods |= {trial.method.name: trial.method for one in baselines for trial in one.trials}
    scripts = {out / name / STARTER: script_of(method, load_problem(task)).encode() for name, method in methods.items()}
    try:
        if changed := next(
            (path for path, text in scripts.items() if path.exists() and path.read_bytes() != text), None
        ):
            raise InputError(f"{changed} is there already, and differs; choose another folder")
        for path, text in scripts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error
