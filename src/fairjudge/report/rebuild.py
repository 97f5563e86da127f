"""Rebuild what a results folder shows, from its store: the job of `fairjudge report`."""

from collections.abc import Callable
from pathlib import Path

from fairjudge.core.account import LastCommand
from fairjudge.report.exports import JUNIT, SUMMARY, write_exports
from fairjudge.report.html import write_report, write_report_of
from fairjudge.report.manifest import finished_checks
from fairjudge.report.out_folder import check_ours, remove_verdicts
from fairjudge.report.plain import count
from fairjudge.report.summary import Summary
from fairjudge.report.verdict_files import reviewer, write_with_verdicts
from fairjudge.store import STORE_NAME, Store, write_lock


def rebuild(folder: Path, say: Callable[[str], None]) -> Summary | None:
    """Write the page, and return how the last command's runs fare; None for a folder that holds only a validation."""
    if not (folder / STORE_NAME).exists():
        write_report(folder)
        return None
    with Store(folder) as store:
        fail_on = finished_checks(folder)
        last = store.last_command() if fail_on is not None else None
        last = last or LastCommand(runs=frozenset(record.header.id for record in store.records(())))
        if store.holds_secrets:
            _rewrite_exports(store, last, fail_on)
            say(f"{folder} is from before credentials were masked. Its tables and verdicts are now rebuilt, masked.")
            say(f"{STORE_NAME} itself is unchanged, until you score into the folder again.")
        write_report_of(store.folder, store)
        if earlier := store.count() - len(last.runs):
            say(f"The report also has {count(earlier, 'run')} from before the last command.")
        reviews = filter(None, map(reviewer(store, last.runs, fail_on or ()), store.records()))
        return Summary(fail_on or (), reviews, coverage=last.coverage, finished=fail_on is not None)


def _rewrite_exports(store: Store, last: LastCommand, fail_on: list[str] | None) -> None:
    """Write the tables again from the masked store. A command that did not finish gets no verdict files."""
    with write_lock(store.folder):
        if fail_on is None:
            remove_verdicts(store.folder)
            write_exports(store)
        else:
            check_ours(store.folder / JUNIT)
            check_ours(store.folder / SUMMARY)
            write_with_verdicts(store, last, fail_on)
