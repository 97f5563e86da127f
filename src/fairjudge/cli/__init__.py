"""The command line. Commands import their stage when they run, so that `--help` answers at once."""

import atexit
import gc
import io
import sys
from typing import TextIO, cast

import typer

from fairjudge.cli import (
    compare,
    correct,
    demo,
    gate,
    import_,
    lint,
    prompt,
    report,
    score,
    serve,
    show,
    study,
    task,
    validate,
)
from fairjudge.cli.help import PlainCommand, PlainGroup
from fairjudge.cli.options_file import ConfiguredCommand
from fairjudge.core.ci_commands import GuardedStream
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
    correct.correct,
    study.study,
    compare.compare,
    gate.gate,
    validate.validate,
    lint.lint,
    show.show,
    prompt.prompt,
    serve.serve,
):
    app.command()(command)
app.command("import")(import_.import_)
app.add_typer(task.task, name="task", cls=PlainGroup)
_CLASSES: dict[object, type[PlainCommand]] = {
    score.score: score.ScoringCommand,
    demo.demo: score.ScoringCommand,
    lint.lint: ConfiguredCommand,
    compare.compare: ConfiguredCommand,
    validate.validate: validate.ValidatingCommand,
}
for registered in (*app.registered_commands, *task.task.registered_commands):
    registered.cls = _CLASSES.get(registered.callback, PlainCommand)


def _guarded(stream: TextIO) -> TextIO:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # a run may hold characters that the terminal lacks
    return stream if stream is None or isinstance(stream, GuardedStream) else cast(TextIO, GuardedStream(stream))


def main() -> None:
    # What imports create lives until exit. Searching it for garbage would take a fifth of a small job's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    sys.stdout, sys.stderr = _guarded(sys.stdout), _guarded(sys.stderr)  # until exit, for the sake of tracebacks
    try:
        app()
    except FairjudgeError as error:
        from fairjudge.core.credentials import masked
        from fairjudge.report.plain import printable

        print(printable(masked(f"error: {error}")), file=sys.stderr)
        sys.exit(2)
