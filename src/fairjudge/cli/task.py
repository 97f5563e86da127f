"""`fairjudge task`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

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
    name: TaskName,
    out: Annotated[Path, typer.Option(help="Gets workspace/ for the agent, and the task file and answers beside it.")],
    level: Annotated[
        str | None,
        typer.Option(
            help="What the prompt says of fairness: base (nothing), hint (be fair), metric (names it), "
            "methods (suggests some) or spec (a full specification).",
            show_default="metric, where the task names one",
        ),
    ] = None,
    wording: Annotated[int, typer.Option(min=1, help="Which wording of the problem; the suite has three.")] = 1,
    obfuscate: Annotated[bool, typer.Option("--obfuscate", help="Rename columns and values, and shuffle.")] = False,
    seed: Seed = 0,
) -> None:
    """Make a workspace for an agent: data without answers, a starter script and a prompt."""
    from fairjudge.cli.task_views import show_export
    from fairjudge.pipeline.progress import Progress
    from fairjudge.tasks.suite.catalogue import recipe_of
    from fairjudge.tasks.suite.export import Choices, export_task

    choices = Choices(level=level, wording=wording, obfuscate=obfuscate, seed=seed)
    show_export(export_task(recipe_of(name), out, choices, Progress().warn))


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
