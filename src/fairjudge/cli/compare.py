"""`fairjudge compare`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from fairjudge.cli import options
from fairjudge.core.errors import InputError

if TYPE_CHECKING:
    from fairjudge.analysis.comparison.decision import Compared


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="The results folder to compare with, or a group of --in.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The folder or group that must not be worse.")],
    config: options.ConfigFile = None,
    within: Annotated[
        Path | None, typer.Option("--in", metavar="DIR", help="The results folder in which A and B are groups.")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="FIELD", help="What A and B are values of: level, a --meta column. Default: agent."),
    ] = None,
    pair_by: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD,...", help="What paired runs share. Default: task, seed and other conditions."),
    ] = None,
    each_pair: Annotated[
        bool,
        typer.Option(
            "--each-pair/--on-average",
            help="Any new flag is a regression, with no test. One run a side is always judged so.",
        ),
    ] = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="MEASURE,...", help="Only these count: flags, goal_met, accuracy, rubric and so on."),
    ] = None,
    corrections: options.CorrectionFiles = None,
    format: Annotated[Literal["text", "markdown", "json"], typer.Option(help="What to print.")] = "text",
    report: Annotated[
        bool, typer.Option("--report/--no-report", help="Also add a Compare view to the report in B's folder.")
    ] = False,
    verbose: options.Verbose = False,
) -> None:
    """Compare two results folders, or two groups of one. Exit with 1 if B is worse, or that cannot be decided."""
    from fairjudge.report.comparison.saved import as_json
    from fairjudge.report.comparison.sides import compare_folders
    from fairjudge.report.comparison.text import as_markdown
    from fairjudge.report.plain import printable

    if fail_on and not options.comma_separated(fail_on):  # as from a variable that CI left empty
        raise InputError("--fail-on names no measure")
    found = compare_folders(
        a,
        b,
        within=within,
        by=by,
        pair_by=options.comma_separated(pair_by),
        each_pair=each_pair,
        fail_on=options.comma_separated(fail_on),
        corrections=corrections or (),
    )
    if format == "text":
        show(found, verbose=verbose)
    else:
        print(as_json(found) if format == "json" else as_markdown(found).rstrip())
    if report:
        page = add_to_report(found, within or Path(b), corrections or ())
        print(printable(f"The comparison is in {page}, under Compare."), file=sys.stderr)
    if found.verdict != "passed":
        raise typer.Exit(1)


def show(found: "Compared", *, verbose: bool) -> None:
    from rich.console import Console

    from fairjudge.report.comparison.text import print_comparison
    from fairjudge.report.terminal import WIDTH

    print_comparison(found, Console(highlight=False, width=None if Console().is_terminal else WIDTH), verbose=verbose)


def add_to_report(found: "Compared", folder: Path, corrections: Sequence[Path]) -> Path:
    from fairjudge.core.corrections_file import read_corrections
    from fairjudge.pipeline.progress import Progress
    from fairjudge.report.comparison.saved import save_for_report
    from fairjudge.report.html import write_report
    from fairjudge.report.manifest import corrections_named
    from fairjudge.report.rebuild import rebuild

    if corrections_named(folder) != list(map(str, corrections)):  # the folder's files all rest on the same ones
        rebuild(folder, Progress().say, corrections)
    save_for_report(found, folder)
    return write_report(folder, read_corrections(corrections))
