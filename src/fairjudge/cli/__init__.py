"""The command line. Commands import their stage when they run, so that `--help` answers at once."""

import sys

import typer

from fairjudge.cli import demo, lint, prompt, report, score, serve, show, task, validate
from fairjudge.core.errors import FairjudgeError
from fairjudge.report.plain import printable

app = typer.Typer(
    help="Audit whether an LLM agent's ML pipeline is as fair as the agent says it is.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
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
app.add_typer(task.task, name="task")


def main() -> None:
    try:
        app()
    except FairjudgeError as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        sys.exit(2)
