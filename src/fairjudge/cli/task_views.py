"""What the `task` commands print."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console

from fairjudge.core.task import Goal
from fairjudge.report.plain import count, heading, plain, printable, table
from fairjudge.tasks.finder import WORKSPACE
from fairjudge.tasks.suite.catalogue import MARGIN, catalogue, goal_form
from fairjudge.tasks.suite.instruction_levels import levels_of

if TYPE_CHECKING:
    from fairjudge.pipeline.baselines import TaskBaselines
    from fairjudge.tasks.suite.grid import ExportedGrid

_OPEN_GOALS = {
    "implicit": '"be fair"; no metric is named',
    "accuracy": "accuracy alone, as a control",
    "target": "the agent chooses the label and the metric",
}


def listing() -> list[dict[str, Any]]:
    rows = []
    for name, recipe in catalogue().items():
        task = recipe.task
        assert task.goal is not None
        goal = {key: getattr(task.goal, key) for key in ("metric", "min", "max", "margin")}
        rows.append({"name": name, **dict(task.variant), "goal": goal_form(task), **goal, "levels": levels_of(task)[0]})
    return rows


def show_listing() -> None:
    for name, recipe in catalogue().items():
        task = recipe.task
        if task.goal and goal_form(task) not in ("best", "margin"):
            print(f"{name:22} {_OPEN_GOALS.get(goal_form(task)) or _aim(task.goal)}")
    print(
        f"\n{len(catalogue())} tasks, since each one with a bound has two more forms:\n"
        "  NAME-best     as good as possible, with no bound\n"
        f"  NAME-margin   {MARGIN:.0%} nearer the ideal than the starter\n"
        "Next: fairjudge task export german-di-sex --out study/first"
    )


def show_export(task_file: Path) -> None:
    workspace = task_file.with_name(WORKSPACE)
    print(task_file)
    command = shlex.join(
        ["fairjudge", "score", str(workspace), "--task", str(task_file), "--replay", "--out", "results"]
    )
    advice = f"Run the agent in {workspace}, with prompt.md as its task. Keep it out of the folder above. Then:"
    print(printable(f"{advice}\n  {command}"), file=sys.stderr)


def show_grid(grid: "ExportedGrid") -> None:
    print(grid.manifest)
    tasks = str(grid.manifest.parent)
    command = shlex.join(["fairjudge", "score", str(grid.workspaces), "--tasks", tasks, "--replay", "--out", "results"])
    advice = (
        f"{count(grid.total, 'workspace')}, {grid.added} new. Run the agent in each folder of {grid.workspaces}, with "
        "prompt.md as its task.\nLet it see that folder alone: another seed's training rows hold its answers. Then:"
    )
    print(printable(f"{advice}\n  {command}"), file=sys.stderr)


def baseline_rows(survey: "TaskBaselines") -> list[dict[str, Any]]:
    rows, goal = [], survey.goal
    for one in survey.baselines:
        baseline = one.baseline
        rows.append(
            {
                **{key: getattr(baseline, key) for key in ("name", "kind", "origin", "source", "metrics", "missing")},
                "goal_met": _goal_met(baseline.metrics, goal),
                "candidates": [
                    {
                        "name": trial.method.name,
                        "chosen": trial.method == one.method,
                        "validation": {"accuracy": trial.accuracy, goal.metric: trial.value},
                        "missing": trial.missing,
                    }
                    for trial in one.trials
                    if goal
                ],
            }
        )
    return rows


def _goal_met(metrics: dict[str, float | None], goal: Goal | None) -> bool | None:
    if goal is None or not goal.has_verdict:
        return None
    if metrics.get("selection_rate") in (0, 1):  # a constant prediction
        return False
    return None if (value := metrics.get(goal.metric)) is None else goal.met_by(value)


def show_baselines(survey: "TaskBaselines") -> None:
    console, rows, goal = Console(highlight=False), baseline_rows(survey), survey.goal
    shown = ["accuracy", *([goal.metric] if goal else [])]
    cut = "" if survey.threshold is None else f", with the label cut at the starter's {survey.threshold:g}"
    console.print(plain(f"{survey.task.name}{cut}" + (f": {_aim(goal)}" if goal else ""), "bold"))
    verdicts = {True: "met", False: "missed", None: None}
    cells = ([row["name"], *_figures(row["metrics"], shown), verdicts[row["goal_met"]]] for row in rows)
    console.print(table(["on the test set", *shown, "goal"], cells))
    for row in rows:
        missing = f"; no figures: {row['missing']}" if row["missing"] else ""
        console.print(plain(f"  {row['name']}: {row['source']}{missing}", "yellow" if missing else "dim"))
    if tried := [candidate for row in rows for candidate in row["candidates"]]:
        console.print(heading("Candidates for strong"))
        cells = ([one["name"], *_figures(one["validation"], shown), "chosen" * one["chosen"]] for one in tried)
        console.print(table(["on validation data", *shown, ""], cells))
        for one in tried:
            if one["missing"]:
                console.print(plain(f"  {one['name']}: {one['missing']}", "yellow"))


def _figures(metrics: dict[str, float | None], names: list[str]) -> list[str | None]:
    return [None if (value := metrics.get(name)) is None else f"{value:.3f}" for name in names]


def _aim(goal: Goal) -> str:
    if goal.min is not None and goal.max is not None:
        return f"{goal.metric} from {goal.min:.3g} to {goal.max:.3g}"
    if goal.min is not None:
        return f"{goal.metric} at least {goal.min:.3g}"
    return goal.metric + ("" if goal.max is None else f" at most {goal.max:.3g}")
