"""The files that tell CI and a pull request how the runs of one command fared."""

from collections.abc import Container, Sequence
from dataclasses import replace
from tempfile import TemporaryFile

from fairjudge.analysis.review import review
from fairjudge.core.account import Account
from fairjudge.core.record import Record
from fairjudge.report.exports import JUNIT, SUMMARY, replacing, write_exports
from fairjudge.report.junit import JUnit
from fairjudge.report.markdown import markdown_of
from fairjudge.report.summary import Summary
from fairjudge.store import Store, cannot_write


def write_with_verdicts(
    store: Store, runs: Container[str], fail_on: Sequence[str], account: Account | None = None
) -> Summary:
    """The exports of all runs and, in the same pass, the verdicts on these."""
    folder, shared, summary = store.folder, store.shared_names(runs), Summary(fail_on)
    summary.account = account

    def add(record: Record) -> None:
        header = record.header
        if header.id in runs:
            if header.name in shared:  # such runs are called by their paths, from where those part
                record = replace(record, header=replace(header, name=header.path[shared[header.name] :]))
            summary.add(reviewed := review(record.as_asked(), fail_on))
            junit.add(reviewed)

    try:
        with TemporaryFile("w+", encoding="utf-8", dir=folder) as spool:
            junit = JUnit(spool, fail_on)
            write_exports(store, add)
            with replacing(folder / JUNIT) as file:
                junit.write(file)
    except OSError as error:
        raise cannot_write(folder / JUNIT, error) from error
    with replacing(folder / SUMMARY) as file:
        file.write(markdown_of(summary))
    return summary
