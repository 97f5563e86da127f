"""`fairjudge report`."""

from pathlib import Path
from typing import Annotated

import typer


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that score, validate or demo wrote.")],
) -> None:
    """Rebuild DIR/report.html from the results alone: it needs no runs and no model."""
    from fairjudge.report.html import write_report
    from fairjudge.report.plain import printable

    print(printable(str(write_report(folder))))
