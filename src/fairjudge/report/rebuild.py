"""Rebuild what a results folder shows, from its store: the job of `fairjudge report`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from fairjudge.core.account import LastCommand
from fairjudge.core.corrections import Correction
from fairjudge.core.corrections_file import read_corrections
from fairjudge.report.corrected import CorrectedStore
from fairjudge.report.exports import COMPARISON, EXPORTS, JUNIT, SUMMARY, write_exports
from fairjudge.report.html import write_report, write_report_of
from fairjudge.report.manifest import corrections_named, finished_checks, note_corrections
from fairjudge.report.out_folder import check_inputs, check_ours, is_ours, remove_verdicts
from fairjudge.report.plain import count
from fairjudge.report.summary import Summary
from fairjudge.report.verdict_files import reviewer, write_with_verdicts
from fairjudge.store import STORE_NAME, Store, write_lock


def rebuild(
    folder: Path, say: Callable[[str], None], files: Sequence[Path] = (), *, changed: bool = False
) -> Summary | None:
    """Write the page, and return how the last command's runs fare; None for a folder that holds only a validation.

    The corrections in `files` count, and no others. Tables and verdicts that others shaped are written again, as
    are those of a store that has `changed`.
    """
    corrections = read_corrections(files)
    if not (folder / STORE_NAME).exists():
        write_report(folder)
        return None
    with Store(folder) as store:
        fail_on = finished_checks(folder)
        last = store.last_command() if fail_on is not None else None
        last = last or LastCommand(runs=frozenset(record.header.id for record in store.records(())))
        earlier_files = corrections_named(folder)
        if changed or store.holds_secrets or files or earlier_files:
            _rewrite_exports(store, last, fail_on, corrections, files)
        if earlier_files and not files:
            say(f"The corrections in {', '.join(earlier_files)} no longer count; to keep them, give --corrections.")
        if store.holds_secrets:
            say(f"{folder} is from before credentials were masked. Its tables and verdicts are now rebuilt, masked.")
            say(f"{STORE_NAME} itself is unchanged, until you score into the folder again.")
        write_report_of(store.folder, store, corrections)
        if earlier := store.count() - len(last.runs):
            say(f"The report also has {count(earlier, 'run')} from before the last command.")
        corrected = CorrectedStore(store, corrections)
        reviews = filter(None, map(reviewer(store, last.runs, fail_on or ()), corrected.records()))
        summary = Summary(fail_on or (), reviews, coverage=last.coverage, finished=fail_on is not None)
        summary.corrections.unmatched = corrected.unmatched
        return summary


def _rewrite_exports(
    store: Store, last: LastCommand, fail_on: list[str] | None, corrections: Sequence[Correction], files: Sequence[Path]
) -> None:
    """Write the tables again from the store. A command that did not finish gets no verdict files."""
    check_inputs([store.folder / name for name in EXPORTS], files)
    with write_lock(store.folder):
        if is_ours(store.folder / COMPARISON):  # it may rest on other corrections
            (store.folder / COMPARISON).unlink()
        if files:  # first, so that no table holds a correction which the manifest does not name
            note_corrections(store.folder, files)
        if fail_on is None:
            remove_verdicts(store.folder)
            write_exports(store, corrections=corrections)
        else:
            check_ours(store.folder / JUNIT)
            check_ours(store.folder / SUMMARY)
            write_with_verdicts(store, last, fail_on, corrections)
        note_corrections(store.folder, files)
