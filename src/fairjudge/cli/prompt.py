"""`fairjudge prompt`."""

from typing import Annotated

import typer

from fairjudge.cli import options
from fairjudge.core.vocabulary import Layout, Level


def prompt(
    paths: options.Paths,
    level: Annotated[Level | None, typer.Option(help="Only this level.")] = None,
    item: Annotated[str | None, typer.Option(metavar="ID", help="Only this rubric item.")] = None,
    task: options.TaskFile = None,
    tasks: options.TaskFolder = None,
    meta: options.MetaFile = None,
    layout: options.LayoutChoice = Layout.AUTO,
    exclude: options.Excludes = None,
    column: options.Columns = None,
    protected: options.Protected = None,
    judge: Annotated[
        str | None,
        typer.Option(
            "--judge",
            metavar="JUDGE",
            help="As for score. Its tokenizer decides what is condensed; no run is scored.",
            rich_help_panel=options.JUDGING,
        ),
    ] = None,
    profiles: options.Profiles = None,
    rubric: options.Rubrics = None,
    template: options.TemplateFile = None,
    mode: options.ModeChoice = None,
    max_tokens: options.MaxTokens = None,
    assisted: options.Assisted = None,
    checklists: options.Checklists = None,
    preset: options.Preset = None,
) -> None:
    """Print the exact prompts that score sends to the judge for a run."""
    from fairjudge.pipeline.prompting import prompts_for
    from fairjudge.pipeline.settings import DEFAULT_JUDGE, Judging
    from fairjudge.report.plain import printable

    inputs = options.inputs(paths, task, tasks, meta, exclude, column, protected, layout)
    judging = Judging(
        judges=(judge or DEFAULT_JUDGE,),
        profiles=profiles,
        rubrics=tuple(rubric or ()),
        template=template,
        mode=mode.value if mode else None,
        max_tokens=max_tokens,
        assisted=assisted,
        checklists=checklists,
        preset=preset,
        items=(item,) if item else (),
    )
    for title, messages in prompts_for(inputs, judging, level=level):
        for message in messages:
            print(printable(f"===== {title}: {message['role']}\n{message['content']}\n"))
