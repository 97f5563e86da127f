"""The report: one HTML file that opens from disk. docs/report.md describes it for its readers.

Python gathers the data, and the ES modules in `scripts` draw it. `page.py` embeds every script through an import map,
and lists each one's hash in the content security policy. So import a script as `from "./name.js"`, and keep the folder
flat. Flags, kinds and families come from `core/vocabulary.py`, so a new one changes no script.

- To show a new fact about a run, edit `details.py`, `scripts/page_data.d.ts` and one of `scripts/run_*.js`.
- To add a view, write a function that returns its elements, and list it in `scripts/main.js`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryFile

from fairjudge.analysis.review import review
from fairjudge.analysis.specification import SpecificationTrace
from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.corrections import Correction
from fairjudge.core.errors import InputError
from fairjudge.core.record import Record
from fairjudge.report.corrected import CorrectedStore
from fairjudge.report.exports import REPORT_NAME
from fairjudge.report.out_folder import check_ours
from fairjudge.store import STORE_NAME, Store

__all__ = ["REPORT_NAME", "reporting", "write_report", "write_report_of"]


def write_report(folder: Path, corrections: Sequence[Correction] = ()) -> Path:
    """Write `folder/report.html` from the folder's store, its `validation.json`, or both, and return its path."""
    with Store(folder) if (folder / STORE_NAME).exists() else nullcontext() as store:
        write_report_of(folder, store, corrections)
    return folder / REPORT_NAME


def write_report_of(folder: Path, store: Store | None, corrections: Sequence[Correction] = ()) -> None:
    """Do the same with a store that is already open."""
    last = store.last_command() if store else None
    corrected = CorrectedStore(store, corrections) if store else None
    with reporting(folder, store, last.coverage if last else None, corrected.unmatched if corrected else ()) as add:
        for each in map(review, corrected.records(labelled=True) if corrected else ()):
            add(each.record, each.verdicts, each.trace)


@contextmanager
def reporting(
    folder: Path, store: Store | None, coverage: str | None = None, unmatched: Sequence[Correction] = ()
) -> Iterator[Callable[[Record, Verdicts, SpecificationTrace], None]]:
    """Add each record to the page, which is written on leaving. `store` gives the runs' texts."""
    from fairjudge.report.html.comparison import read_comparison
    from fairjudge.report.html.contents import Contents
    from fairjudge.report.html.judges import read_validation
    from fairjudge.report.html.page import write_page

    validated = read_validation(folder)
    if store is None and validated.judges is None:
        raise InputError(validated.error or f"{folder}: no results here (neither {STORE_NAME} nor validation.json)")
    check_ours(folder / REPORT_NAME)
    try:
        # Beside the results, since the system's temporary folder may be memory.
        with TemporaryFile(dir=folder) as names, TemporaryFile(dir=folder) as details:
            contents = Contents(validated, names, details, store, coverage)
            contents.review.unmatched = unmatched
            contents.comparison = read_comparison(folder)
            yield contents.add
            write_page(folder / REPORT_NAME, folder.resolve().name, contents)
    except OSError as error:
        raise InputError(f"{folder / REPORT_NAME}: {error.strerror or error}") from error
