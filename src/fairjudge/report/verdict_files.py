"""The files that tell CI and a pull request how the runs of one command fared."""

from collections.abc import Sequence
from pathlib import Path

from fairjudge.analysis.review import Review
from fairjudge.core.errors import InputError
from fairjudge.report.exports import JUNIT, SUMMARY, replacing
from fairjudge.report.junit import junit
from fairjudge.report.markdown import markdown


def write_verdicts(folder: Path, reviews: Sequence[Review], fail_on: Sequence[str]) -> None:
    for name, render in ((JUNIT, junit), (SUMMARY, markdown)):
        with replacing(folder / name) as file:
            file.write(render(reviews, fail_on))


def remove_verdicts(folder: Path) -> None:
    """As a job starts: if it dies, CI must not find the last job's pass."""
    for name in (JUNIT, SUMMARY):
        try:
            (folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{folder / name}: {error.strerror}") from error
