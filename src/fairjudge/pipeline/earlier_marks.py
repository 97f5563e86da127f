"""Reviewers' marks on flags add up in a folder, from one validation to the next."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from fairjudge.core.errors import InputError
from fairjudge.core.text import read_text
from fairjudge.report.exports import replacing
from fairjudge.report.validation_files import KEPT_MARKS
from fairjudge.store.codec import decode, encode
from fairjudge.validation.labels import FLAG, Labels


@dataclass(frozen=True, kw_only=True)
class KeptMark:
    run: str  # its id
    flag: str
    rater: str
    right: bool


def with_earlier_marks(folder: Path, labels: Labels, runs: Collection[str], warn: Callable[[str], None]) -> Labels:
    """Add these labels' marks to those that the folder keeps, and return all that are on these runs.

    A rater's new mark on a flag replaces that rater's earlier one.
    """
    path = folder / KEPT_MARKS
    try:
        earlier = decode(read_text(path), list[KeptMark]) if path.exists() else []
    except ValueError as error:
        raise InputError(f"{path}: not the marks that `fairjudge validate` keeps; move it away") from error
    given = [
        KeptMark(run=run, flag=flag, rater=rater, right=bool(score))
        for (run, level, flag), scores in labels.ratings.items()
        if level == FLAG
        for rater, score in scores.items()
    ]
    marks = list({(mark.run, mark.flag, mark.rater): mark for mark in (*earlier, *given)}.values())
    with replacing(path) as file:
        file.write(encode(marks))
    if elsewhere := sum(mark.run not in runs for mark in marks):
        warn(f"{path}: marks on runs that are not in these results are kept, and not counted: {elsewhere}")
    merged = Labels()
    for mark in (mark for mark in marks if mark.run in runs):
        merged.ratings.setdefault((mark.run, FLAG, mark.flag), {})[mark.rater] = mark.right
    return merged
