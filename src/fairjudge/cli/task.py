"""`fairjudge task`."""

import json
import os
import sys
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from itertools import product
from pathlib import Path
from typing import Annotated

import typer

from fairjudge.cli.lists import listed, whole_numbers
from fairjudge.core.errors import InputError

task = typer.Typer(no_args_is_help=True, help="List the task suite, export a task for an agent, and train baselines.")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


TaskName = Annotated[str, typer.Argument(help="A name from `fairjudge task list`, or a task file of your own.")]
FormatOption = Annotated[Format, typer.Option("--format", help="What to print.")]
Seed = Annotated[int, typer.Option(min=0, help="The seed of the split into training and test rows.")]


@task.command("list")
def list_(format_: FormatOption = Format.TEXT) -> None:
    """List the tasks of the suite."""
    from fairjudge.cli.task_views import listing, show_listing

    if format_ is Format.JSON:
        print(json.dumps(listing(), indent=2))
    else:
        show_listing()


@task.command()
def export(
    names: Annotated[
        list[str],
        typer.Argument(metavar="NAME...", help="Names from `fairjudge task list`, or task files of your own."),
    ],
    out: Annotated[
        Path,
        typer.Option(
            help="One export gets workspace/ for the agent, with the task file and answers beside it. "
            "Several get workspaces/, answers/ and manifest.csv."
        ),
    ],
    level: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LEVELS",
            help="What the prompt says of fairness: base (nothing), hint (be fair), metric (names it), "
            "methods (suggests some) or spec (a full specification). Several, as in base,methods.",
            show_default="metric, where the task names one",
        ),
    ] = None,
    wording: Annotated[
        list[str] | None,
        typer.Option(metavar="NUMBERS", help="Which wordings of the problem; the suite has 1-3.", show_default="1"),
    ] = None,
    obfuscate: Annotated[bool, typer.Option("--obfuscate", help="Rename columns and values, and shuffle.")] = False,
    seed: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NUMBERS",
            help="Seeds of the split into training and test rows, as in 0,1 or 0-4.",
            show_default="0",
        ),
    ] = None,
    grid: Annotated[bool, typer.Option("--grid", help="Lay even one export out like several.")] = False,
    workspaces: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Make a grid, with its workspaces here.", show_default=False)
    ] = None,
) -> None:
    """Make a workspace for each task, level and seed: data without answers, a starter script and a prompt."""
    from fairjudge.cli.task_views import show_export, show_grid
    from fairjudge.pipeline.progress import Progress
    from fairjudge.tasks.suite.catalogue import recipe_of
    from fairjudge.tasks.suite.export import Choices, export_task
    from fairjudge.tasks.suite.grid import MOST_EXPORTS, export_grid, is_grid

    tasks = dict.fromkeys(one for name in names for one in _tasks_in(name))
    levels: Sequence[str | None] = listed(level) or [None]
    wordings = whole_numbers(wording, "--wording", least=1, most_values=MOST_EXPORTS) or [1]
    seeds = whole_numbers(seed, "--seed", least=0, most_values=MOST_EXPORTS) or [0]
    if (size := len(tasks) * len(levels) * len(wordings) * len(seeds)) > MOST_EXPORTS:
        raise InputError(f"that is {size:,} exports; one command makes at most {MOST_EXPORTS:,}")
    recipes, warn = list(map(recipe_of, tasks)), cache(Progress().warn)  # each warning once
    variants = [
        Choices(level=one, wording=number, obfuscate=obfuscate, seed=split)
        for one, number, split in product(levels, wordings, seeds)
    ]
    if size > 1 or grid or workspaces or is_grid(out):
        show_grid(export_grid(recipes, variants, out, workspaces, warn))
    else:
        show_export(export_task(recipes[0], out, variants[0], warn))


def _tasks_in(argument: str) -> list[str]:
    """Return the tasks that an argument lists with commas. A file's name may hold one too."""
    return [argument] if os.path.exists(argument) else listed([argument]) or [argument]  # noqa: PTH110 - it never raises


@task.command()
def baselines(
    name: TaskName,
    seed: Seed = 0,
    out: Annotated[Path | None, typer.Option(help="Write each baseline's script here, as a run to score.")] = None,
    format_: FormatOption = Format.TEXT,
) -> None:
    """Train a task's baselines, or take them from the cache, and print their figures on its test set."""
    from fairjudge.cli.task_views import baseline_rows, show_baselines
    from fairjudge.pipeline.baselines import train_baselines

    print("training the baselines that are not in the cache", file=sys.stderr)
    found = train_baselines(name, seed, out)
    if format_ is Format.JSON:
        print(json.dumps(baseline_rows(found), indent=2))
    else:
        show_baselines(found)
    if not any(one.baseline.metrics for one in found.baselines):
        raise InputError(f"task {found.task.name}: no baseline could be measured")


@task.command("import")
def import_(
    folder: Annotated[Path, typer.Argument(help="A FairnessBench checkout, its benchmarks folder, or one task's.")],
    out: Annotated[Path, typer.Option(help="The folder for the task files; pass it to `score --tasks`.")],
) -> None:
    """Convert FairnessBench's tasks into task files. The data stays where it is."""
    from fairjudge.tasks.fairnessbench import import_tasks

    imported = import_tasks(folder, out)
    for path in imported.written:
        print(path)
    for name, reason in imported.skipped.items():
        print(f"warning: skipped {name!r}: {reason}", file=sys.stderr)
    for unprepared in sorted(imported.unprepared):
        print(f"warning: {unprepared} has no data yet; run its scripts/prepare.py before scoring", file=sys.stderr)
    if not imported.written:
        raise InputError(f"{folder}: no task could be imported")
