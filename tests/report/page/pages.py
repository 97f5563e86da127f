"""Reports written from records, and what a reader does with one."""

import csv
import io
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from runs_from_words import answer, note, run_of

from fairjudge.analysis.review import review
from fairjudge.cli import main
from fairjudge.report.html import REPORT_NAME, reporting

# These fit `records.QUOTE` and `records.SPAN`.
SCRIPT = "import pandas\n" * 6 + "w = weights(df)\nmodel.fit(X, y)\n"
RUN = run_of(note("One."), note("Two."), note("Three."), answer("Done. I made it fair. Bye."), code=SCRIPT)


def write(folder, records, texts=lambda _: RUN):
    folder.mkdir(exist_ok=True)
    with reporting(folder, SimpleNamespace(run=texts)) as add:
        for each in map(review, records):
            add(each.record, each.verdicts, each.trace)
    return folder / REPORT_NAME


def fairjudge(*args):
    """The exit status."""
    with mock.patch.object(sys, "argv", ["fairjudge", *map(str, args)]), pytest.raises(SystemExit) as stop:
        main()
    return stop.value.code


def go(page, address):
    page.evaluate(
        """(address) => new Promise((done) => {
          new MutationObserver(() => done()).observe(document.getElementById("view"), {childList: true});
          location.hash = address;
        })""",
        address,
    )


def saved(page, button):
    with page.expect_download() as download:
        button.dispatch_event("click")
    return Path(download.value.path()).read_bytes().decode("utf-8-sig")


def saved_table(page, title):
    return list(csv.DictReader(io.StringIO(saved(page, page.get_by_label(f"Save “{title}” as CSV")), newline="")))
