"""The files that tell CI and a pull request how the runs of one command fared."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from tempfile import TemporaryFile

from fairjudge.analysis.review import Review, review
from fairjudge.core.account import LastCommand
from fairjudge.core.corrections import Correction
from fairjudge.core.record import Record
from fairjudge.report.corrected import CorrectedStore
from fairjudge.report.exports import JUNIT, SUMMARY, replacing, write_exports
from fairjudge.report.junit import JUnit
from fairjudge.report.markdown import markdown_of
from fairjudge.report.summary import Summary
from fairjudge.store import Store, cannot_write


def reviewer(store: Store, runs: Container[str], fail_on: Sequence[str]) -> Callable[[Record], Review | None]:
    """Return the function that reviews a record as the command's gate sees it. It gives None for other runs."""
    shared = store.shared_names(runs)

    def reviewed(record: Record) -> Review | None:
        header = record.header
        if header.id not in runs:
            return None
        if header.name in shared:  # such runs are called by their paths, from where those part
            record = replace(record, header=replace(header, name=header.path[shared[header.name] :]))
        return review(record.as_asked(), fail_on)

    return reviewed


def write_with_verdicts(
    store: Store, command: LastCommand, fail_on: Sequence[str], corrections: Sequence[Correction] = ()
) -> Summary:
    """Write the exports of all runs and, in the same pass, the verdicts on the command's own."""
    folder, summary = store.folder, Summary(fail_on, coverage=command.coverage)
    summary.corrections.unmatched = CorrectedStore(store, corrections).unmatched
    review_of = reviewer(store, command.runs, fail_on)

    def add(record: Record) -> None:
        if reviewed := review_of(record):
            summary.add(reviewed)
            junit.add(reviewed)

    try:
        with TemporaryFile("w+", encoding="utf-8", dir=folder) as spool:
            junit = JUnit(spool, fail_on)
            write_exports(store, add, corrections)
            with replacing(folder / JUNIT) as file:
                junit.write(file)
    except OSError as error:
        raise cannot_write(folder / JUNIT, error) from error
    with replacing(folder / SUMMARY) as file:
        file.write(markdown_of(summary))
    return summary
