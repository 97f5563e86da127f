"""`fairjudge study`."""

from pathlib import Path
from typing import Annotated

import typer

from fairjudge.cli.lists import listed, values_by_name
from fairjudge.cli.options import CorrectionFiles


def study(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that score wrote.")],
    out: Annotated[Path | None, typer.Option(help="The folder for the files.", show_default="DIR/study")] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="What to group the runs by, such as agent,level: also task, dataset, seed or any --meta column.",
            show_default="the agent and level, where they vary",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUES", help="Keep only these runs, as in task=adult-di-sex. Can be repeated."),
    ] = None,
    format_: Annotated[
        list[str] | None,
        typer.Option(
            "--format", metavar="FORMATS", help="Of csv, tex, pdf, svg and png.", show_default="csv,tex,pdf,svg"
        ),
    ] = None,
    width: Annotated[
        float | None, typer.Option(metavar="INCHES", help="Of each figure.", show_default="3.3, one column")
    ] = None,
    corrections: CorrectionFiles = None,
) -> None:
    """Write every table of the Study as CSV and LaTeX, and every figure at a paper's column width."""
    from fairjudge.analysis.review import review
    from fairjudge.core.corrections_file import read_corrections
    from fairjudge.pipeline.progress import Progress
    from fairjudge.report.corrected import corrected_records
    from fairjudge.report.html.judges import read_validation
    from fairjudge.report.manifest import corrections_named
    from fairjudge.report.plain import count, printable
    from fairjudge.report.study.files import COLUMN_WIDTH, FIGURE_FORMATS, USUAL_FORMATS, write_study
    from fairjudge.report.study.grouped import GroupedStudy
    from fairjudge.store import Store

    kept, out = values_by_name(only, "--only"), out or folder / "study"
    if not corrections and (earlier := corrections_named(folder)):
        Progress().warn(f"the corrections in {', '.join(earlier)} do not count here; give --corrections")
    with Store(folder) as store:
        records = corrected_records(store, read_corrections(corrections or ()))
        grouped = GroupedStudy(map(review, records), read_validation(folder), listed(by) or None, kept)
    paths = write_study(grouped, out, listed(format_) or USUAL_FORMATS, COLUMN_WIDTH if width is None else width)
    print(printable(f"{grouped.titled(count(len(grouped.runs), 'run'))}: {count(len(paths), 'file')} in {out}"))
    for heading, is_figure in (("Tables", False), ("Figures", True)):
        if stems := dict.fromkeys(path.stem for path in paths if (path.suffix[1:] in FIGURE_FORMATS) == is_figure):
            print(printable(f"{heading}: {', '.join(stems)}"))
