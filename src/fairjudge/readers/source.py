"""The `Source` type: where runs lie, as discovery hands it to reading."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

PART_ROWS = 64  # few enough that workers share a table evenly, and that a kill loses little


class ByteRange(NamedTuple):
    """Whole lines of a file, by their bytes."""

    start: int
    stop: int
    line: int  # the number of the first, from 1


@dataclass(frozen=True, kw_only=True)
class SourcePart:
    """Some of the runs in one file or dataset, with all that is needed to read them without the others."""

    first: int  # how many rows come before them in their split
    rows: int
    split: str = ""
    span: ByteRange | None = None  # for JSON Lines
    earlier: tuple[tuple[str, int], ...] = ()  # how often their names occur before them, which is part of an id


@dataclass(frozen=True, kw_only=True)
class Source:
    """One run, or one file or dataset of runs. It is small and picklable, and holds none of their content."""

    path: Path  # what a user would call the run: its folder, or its file
    name: str
    reader: str  # "log", "plain", "dataset", "too-deep", "refused", or the name of a harness that leaves a folder
    log: Path | None = None  # for "log": the file
    folder: Path | None = None  # where the run's files lie on disk; nothing outside it is read
    members: tuple[Path, ...] | None = None  # the run's own files, where it shares the folder with other runs
    mentioned_only: bool = False  # take from the folder only the files that the log names
    nested: tuple[Path, ...] = ()  # other runs inside the folder
    tables: tuple[Path, ...] = ()  # in a project: files that look like tables of runs, and were taken for its own
    columns: tuple[tuple[str, str], ...] = ()  # for datasets: our field names, each with theirs
    part: SourcePart | None = None  # None for all of the runs at `path`
    refusal: str = ""  # for "refused": why it is not read, and what to do
