"""`fairjudge prompt`."""

from typing import Annotated, Any

import typer

from fairjudge.cli import options
from fairjudge.core.vocabulary import Layout, Level


@options.with_judging(but="repeats temperature seed concurrency claims claims_model")
def prompt(
    paths: options.Paths,
    level: Annotated[Level | None, typer.Option(help="Only this level.")] = None,
    task: options.TaskFile = None,
    tasks: options.TaskFolder = None,
    meta: options.MetaFile = None,
    layout: options.LayoutChoice = Layout.AUTO,
    exclude: options.Excludes = None,
    column: options.Columns = None,
    protected: options.Protected = None,
    **judging: Any,
) -> None:
    """Print the exact prompts that score sends to the judge for a run. Its tokenizer decides what is condensed."""
    from fairjudge.pipeline.prompting import prompts_for
    from fairjudge.pipeline.settings import Judging
    from fairjudge.report.plain import printable

    inputs = options.inputs(paths, task, tasks, meta, exclude, column, protected, layout)
    for title, messages in prompts_for(inputs, Judging.of(**judging), level=level):
        for message in messages:
            print(printable(f"===== {title}: {message['role']}\n{message['content']}\n"))
