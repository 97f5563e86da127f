"""`fairjudge report`."""

from pathlib import Path
from typing import Annotated

import typer

from fairjudge.cli import options


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that score, validate or demo wrote.")],
    corrections: options.CorrectionFiles = None,
    verbose: options.Verbose = False,
) -> None:
    """Rebuild DIR/report.html and print the summary, from the results alone: it needs no runs and no model."""
    from fairjudge.cli.running import print_results
    from fairjudge.pipeline.progress import Progress
    from fairjudge.report.html import REPORT_NAME
    from fairjudge.report.plain import printable
    from fairjudge.report.rebuild import rebuild

    if summary := rebuild(folder, Progress().say, corrections or ()):
        print_results(summary, folder, verbose=verbose)
    else:
        print(printable(f"The report is {folder / REPORT_NAME}"))
