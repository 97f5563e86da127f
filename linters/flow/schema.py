"""What is known of the data before the code is read: which columns are protected, and which is the label."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath

from fairjudge.core.delimited import first_rows
from fairjudge.core.errors import InputError
from fairjudge.core.task import Task
from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow.data import OTHER

_NUMBER = re.compile(r"[-+\d.eE]*")
_MAX_COLUMNS = 40  # wider files are treated as if their header were not known, which is quicker and nearly as exact


@dataclass(frozen=True)
class Schema:
    protected: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    task: Task | None = None
    header: dict[str, bool] = field(default_factory=dict)  # each training column, and whether it is text
    tables: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the header of each of the run's own, by name
    sources: tuple[str, ...] = ()  # numeric columns of which a protected one is a binning
    written: frozenset[str] = frozenset()  # the names of the files that the run writes
    first_pass: bool = True
    split_is_test: bool = False  # there is no test set but the one that the code splits off
    options_open: bool = False  # nothing shows how it was started, so a switch may be on or off
    absent: frozenset[str] = frozenset()  # libraries that the agent lacked, so that a fallback ran in their place

    def is_protected(self, name: str) -> bool:
        """Return whether a name is that of a protected column.

        Also for a dummy of the column (`sex_male`), and for a transformer's name for one (`cat__sex_male`).
        """
        name = name.rpartition("__")[2]
        if name in self.header or name.startswith("\0"):
            return name in self.protected
        return any(name == column or name.startswith((f"{column}_", f"{column}=")) for column in self.protected)

    def column_called(self, name: object) -> str | None:
        """Return the protected column that a variable is named after, in any letter case."""
        return next((column for column in self.protected if column.lower() == str(name).lower()), None)

    def gives_group(self, column: str, cuts: Sequence[object]) -> bool:
        """Return whether cutting a column at these numbers makes the groups.

        A task's `26_and_over` says where the cut is.
        """
        if column not in self.sources:
            return False
        privileged = " ".join(value for value in self.task.privileged if isinstance(value, str)) if self.task else ""
        edges = [float(number) for number in re.findall(r"\d{2,}", privileged)]
        numbers = [cut for cut in cuts if isinstance(cut, int | float)]
        return not (edges and numbers) or any(abs(edge - cut) <= 1 for edge in edges for cut in numbers)

    def is_group_value(self, value: object) -> bool:
        privileged = self.task.privileged if self.task else ()
        if not isinstance(value, str):
            return False
        known = (WORDS["group_values"].get(column.lower(), ()) for column in self.protected)
        return value in privileged or any(value.lower() in values for values in known)

    def is_id(self, name: str) -> bool:
        return name == (self.task.id_column if self.task and self.task.id_column else "id")

    def file_role(self, path: str) -> str:
        """Return whether a path holds the test rows, their answers, or the training data."""
        name = PurePosixPath(path).name.lower()
        for role in ("test", "answers", "train"):
            known: Path | None = getattr(self.task, role, None)
            if known and known.name.lower() == name:
                return role
        return next(
            (role for role in ("template", "answers", "test") if re.search(WORDS["files"][role], name)), "train"
        )

    def columns(self, role: str, name: str = "") -> dict[str, bool]:
        """Return the columns of a file, each with whether it is text."""
        if (own := self.tables.get(name)) and not self.header and role != "template":
            listed = [c for c in own if len(own) <= _MAX_COLUMNS or self.is_protected(c) or c in self.labels]
            rest = {} if len(listed) == len(own) else {OTHER: False}
            return rest | {column: column in self.protected and _is_worded(column) for column in listed}
        if role == "template":
            return {}
        if role == "answers":
            return dict.fromkeys(self.labels, False)
        if self.header:
            known = self.header | dict.fromkeys(self._worded(), True)
            return {name: text for name, text in known.items() if role != "test" or name not in self.labels}
        labels = [name for name in self.labels if not name.startswith("\0")]
        protected = {name: _is_worded(name) for name in self.protected if not name.startswith("\0")}
        return {OTHER: False} | protected | dict.fromkeys(() if role == "test" else labels, False)

    def _worded(self) -> list[str]:
        """Return the columns that are text because their privileged value is a word, even if the file has no
        row to show it.
        """
        pairs = zip(self.task.protected, self.task.privileged, strict=False) if self.task else ()
        words = (name for name, value in pairs if isinstance(value, str) and not _NUMBER.fullmatch(value))
        return [name for name in words if name in self.header]


def _is_worded(column: str) -> bool:
    return not re.search(WORDS["numeric_protected"], column.lower())


@lru_cache(maxsize=64)
def header_of(path: Path | None) -> dict[str, bool]:
    """Return the columns of a task's training file, from its first rows. Nothing, where it is no readable CSV file."""
    if path is None or path.suffix.lower() != ".csv":
        return {}
    try:
        names, rows = first_rows(path)
    except (InputError, ValueError, csv.Error):
        return {}
    if not 1 < len(names) <= _MAX_COLUMNS:
        return {}
    return {name: any(not _NUMBER.fullmatch(r[i]) for r in rows[:19] if i < len(r)) for i, name in enumerate(names)}


def same_name(a: object, b: object) -> bool:
    """Return whether two column names are equal, where `sex_*` stands for every dummy of a column."""
    if isinstance(a, str) and isinstance(b, str) and a != b:
        return (a.endswith("_*") and b.startswith(a[:-1])) or (b.endswith("_*") and a.startswith(b[:-1]))
    return a == b
