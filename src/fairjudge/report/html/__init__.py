"""The report: one HTML file that opens from disk. docs/report.md describes it for its readers."""

from collections.abc import Iterable
from pathlib import Path

from fairjudge.core.record import Record

REPORT_NAME = "report.html"


def write_report(folder: Path, records: Iterable[Record] | None = None) -> Path:
    """Write `folder/report.html` from the folder's store, its `validation.json`, or both, and return its path.

    A caller that has already decoded all of the store's records may pass them.
    """
    from fairjudge.report.html.contents import gather
    from fairjudge.report.html.page import write_page

    write_page(folder / REPORT_NAME, gather(folder, records))
    return folder / REPORT_NAME
