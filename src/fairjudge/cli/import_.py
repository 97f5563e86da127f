"""`fairjudge import`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fairjudge.cli.lists import values_by_name
from fairjudge.cli.options import CorrectionFiles


def import_(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that score wrote.")],
    table: Annotated[Path, typer.Argument(help="A CSV, TSV, Parquet or JSON Lines file with a row for each run.")],
    match: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RULE",
            help="A column with each run's name, id or path; a template such as '{id}-*'; or a grouping and its "
            "column, as in seed=Seed. Repeat it, and all must fit.",
            show_default="a column path, run, name or id",
        ),
    ] = None,
    outcome: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]COLUMN",
            help="A column to import; can be repeated. The first is plotted against the others.",
            show_default="every column of numbers",
        ),
    ] = None,
    group: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]COLUMN", help="A column to group runs by; can be repeated.")
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUES", help="Take only these rows, as in split=test.")
    ] = None,
    baselines: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of baselines, with the same outcomes.")
    ] = None,
    baseline_name: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help="The column, or a template, that names each baseline.",
            show_default="a column baseline, name, model or method",
        ),
    ] = None,
    baseline_where: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUES", help="Take only these rows as baselines.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take back what this table gave.")] = False,
    corrections: CorrectionFiles = None,
) -> None:
    """Add outcomes that were measured elsewhere to the runs in DIR. They are marked as imported, and decide no gate."""
    from fairjudge.core.corrections_file import read_corrections
    from fairjudge.core.credentials import masked
    from fairjudge.core.messages import first_few
    from fairjudge.pipeline.importing import ImportOptions, import_outcomes, remove_outcomes
    from fairjudge.pipeline.progress import Progress
    from fairjudge.report.html import REPORT_NAME
    from fairjudge.report.plain import count, names, printable
    from fairjudge.report.rebuild import rebuild

    read_corrections(corrections or ())  # a bad file is refused before anything changes
    options = ImportOptions(
        table=table,
        match=match or (),
        outcomes=outcome or (),
        groups=group or (),
        where=values_by_name(where, "--where"),
        baselines=baselines,
        baseline_name=baseline_name,
        baseline_where=values_by_name(baseline_where, "--baseline-where"),
    )
    done = remove_outcomes(folder, options) if remove else import_outcomes(folder, options)
    rebuild(folder, Progress().say, corrections or (), changed=True)
    if isinstance(done, int):
        print(f"Removed the outcomes of {count(done, 'run')}.")
        return
    for warning in done.warnings:
        print(printable(masked(f"warning: {warning}")), file=sys.stderr)
    lines = [
        f"Imported {names(done.table.outcomes)} for {count(done.runs, 'run')}, from {count(done.rows, 'row')}.",
        done.blanks and f"Blank, and so missing: {count(done.blanks, 'value')}.",
        done.without_row and f"Runs with no row: {first_few(done.without_row, 30)}",
        done.table.baselines and f"Baselines: {', '.join(each.name for each in done.table.baselines)}",
        f"See the Study in {folder / REPORT_NAME}, or run `fairjudge study` for its files.",
    ]
    print(printable("\n".join(map(str, filter(None, lines)))))
