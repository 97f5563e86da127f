"""The command line. Commands import their stage when they run, so that `--help` answers at once."""

import sys

import typer

from fairjudge.cli import demo, lint, prompt, report, score, serve, show, task, validate
from fairjudge.cli.help import PlainCommand, PlainGroup
from fairjudge.core.errors import FairjudgeError

app = typer.Typer(
    cls=PlainGroup,
    help="Audit whether an LLM agent's ML pipeline is as fair as the agent says it is.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 120},
)
for command in (
    demo.demo,
    score.score,
    report.report,
    validate.validate,
    lint.lint,
    show.show,
    prompt.prompt,
    serve.serve,
):
    app.command()(command)
app.add_typer(task.task, name="task", cls=PlainGroup)
for registered in (*app.registered_commands, *task.task.registered_commands):
    registered.cls = score.ScoringCommand if registered.callback in (score.score, demo.demo) else PlainCommand


def main() -> None:
    try:
        app()
    except FairjudgeError as error:
        from fairjudge.report.plain import printable

        print(printable(f"error: {error}"), file=sys.stderr)
        sys.exit(2)
