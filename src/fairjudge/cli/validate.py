"""`fairjudge validate`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from fairjudge.cli import options
from fairjudge.cli.help import PlainCommand
from fairjudge.core.errors import InputError, JudgeError
from fairjudge.core.vocabulary import Layout

_VALIDATION = "Validation"
_UNANSWERED = "fairjudge.unanswered"  # in the context: the command's words, until it has written its verdicts


class ValidatingCommand(PlainCommand):
    """A command that withdraws the verdicts in `--out` if it ends without its own, so CI finds no earlier pass.

    Unlike `score`, it cannot do so first: marks on flags are added to an earlier validation, and leave it standing.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta[_UNANSWERED] = [] if "--help" in args else list(args)
        with _withdrawing_on_failure(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _withdrawing_on_failure(ctx):
            return super().invoke(ctx)


@contextmanager
def _withdrawing_on_failure(context: typer.Context) -> Iterator[None]:
    try:
        yield
    except BaseException:
        if out := options.value_of("--out", words := context.meta[_UNANSWERED]):
            from fairjudge.pipeline.validation import withdraw_validation

            with suppress(InputError):  # as when another job holds the folder; the first error is the one to tell
                withdraw_validation(
                    Path(out), [Path(word.split("=", 1)[-1] if word[:2] == "--" else word) for word in words]
                )
        raise


class SetPart(StrEnum):
    QUICK = "quick"
    HELD_BACK = "held-back"
    TUNING = "tuning"
    ALL = "all"
    ACTIONS = "actions"


@options.with_judging()
def validate(
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the findings go. Reusing one goes on from it.")],
    stored: Annotated[
        list[Path] | None,
        typer.Option(
            "--from",
            metavar="RESULTS",
            help="Stored scores, in place of asking: a results folder, scores.jsonl, or FairnessBench's. Repeatable.",
        ),
    ] = None,
    part: Annotated[
        SetPart | None,
        typer.Option("--set", help="The part of the bundled set. Default: quick.", rich_help_panel=options.RUNS),
    ] = None,
    runs: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR", help="Your own runs, in place of that set. Repeatable.", rich_help_panel=options.RUNS
        ),
    ] = None,
    labels: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="A file or folder of labels, or of marks on flags: run,level,item,score,rater. Repeatable.",
            rich_help_panel=options.RUNS,
        ),
    ] = None,
    task: options.TaskFile = None,
    tasks: options.TaskFolder = None,
    meta: options.MetaFile = None,
    layout: options.LayoutChoice = Layout.AUTO,
    exclude: options.Excludes = None,
    column: options.Columns = None,
    protected: options.Protected = None,
    pairs: Annotated[
        int,
        typer.Option(metavar="N", min=0, help="Make N cut pairs and N neutral pairs.", rich_help_panel=_VALIDATION),
    ] = 8,
    reworded: Annotated[
        int,
        typer.Option(metavar="N", min=0, help="Ask N runs again in other words.", rich_help_panel=_VALIDATION),
    ] = 4,
    precision: Annotated[
        float,
        typer.Option(
            metavar="LEVELS", help="Count the repeats needed for a mean score this close.", rich_help_panel=_VALIDATION
        ),
    ] = 0.25,
    workers: options.WorkersOption = None,
    verbose: options.Verbose = False,
    **asking: Any,
) -> None:
    """Find out whether a model can be trusted as a judge, and which is best. --judge none only writes the sheet."""
    if bool(asking["judge"]) == bool(stored):
        raise InputError("give --judge to ask a judge, or --from to use stored scores, and not both")
    if not 0.01 <= precision <= 10:
        raise InputError("--precision is in levels of the scale, from 0.01 to 10")
    if stored:
        unused = " ".join(["part pairs reworded workers", *asking.keys() - {"rubric", "ask"}])
        _refuse(context, unused, "has no effect with --from, which asks no judge")
    elif runs:
        _refuse(context, "part", "chooses among the bundled runs, so it cannot go with --runs")
    else:
        _refuse(context, "task tasks meta exclude column protected", "describes your own runs, so it needs --runs")

    from rich.console import Console

    from fairjudge.pipeline.progress import Progress
    from fairjudge.pipeline.settings import Judging
    from fairjudge.pipeline.validation import ValidationJob, run_validation
    from fairjudge.pipeline.workers import Machines
    from fairjudge.report.html import write_report
    from fairjudge.report.manifest import corrections_named
    from fairjudge.report.plain import plain
    from fairjudge.report.validation_files import FILES, SHEET
    from fairjudge.report.validation_terminal import print_validation

    judging = Judging.of(**asking | {"judge": asking["judge"] or (), "item": options.comma_separated(asking["item"])})
    job = ValidationJob(
        out=out,
        judging=judging,
        inputs=options.inputs(runs or (), task, tasks, meta, exclude, column, protected, layout),
        machines=Machines(processes=workers),
        stored=tuple(stored or ()),
        labels=tuple(labels or ()),
        part=(part or SetPart.QUICK).value,
        pairs=pairs,
        reworded=reworded,
        precision=precision,
    )
    progress = Progress()
    try:
        found = run_validation(job, progress)
    except KeyboardInterrupt:
        progress.say(f"Interrupted. What is done is kept in {out}: repeat the command to go on.")
        raise
    context.meta[_UNANSWERED] = []
    console = Console(highlight=False, width=None if Console().is_terminal else 130)
    print_validation(found, console, verbose=verbose)
    if judging.panel and not (runs or part) and any(each.runs_needed for each in found.judges):
        console.print(plain("\nFor more runs, add --set held-back (28 of them). Replies are cached."))
    if not stored and not judging.panel:
        console.print(plain(f"Fill in the score and rater columns of {out / SHEET}, and pass it as --labels."))
    written = [*(name for name in FILES if (out / name).exists()), write_report(out).name]
    console.print(plain(f"\nResults are in {out}: {', '.join(written)}"), soft_wrap=True)
    if named := corrections_named(out):
        progress.warn(f"the page is now without the corrections in {named[0]}; `fairjudge report` takes them again")
    if judging.panel and sum(bool(each.error) for each in found.judges) >= len(judging.panel):
        raise JudgeError("no judge could be used to the end")
    if judging.panel and not any(view.figures.mean.n for each in found.judges for view in each.pooled):
        raise JudgeError("no judge gave a score: every sample failed")


def _refuse(context: typer.Context, names: str, why: str) -> None:
    """An option that would be ignored is an error."""
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name in names.split() and source and source.name == "COMMANDLINE":
            raise InputError(f"{option.opts[0]} {why}")
