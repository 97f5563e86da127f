"""What became of the entries under the paths that a command was given."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path


class Fate(StrEnum):
    """An entry that should be a run and cannot be read has no fate here: it is a run, with an error."""

    IN_RUN = "in a run"
    EXCLUDED = "excluded"
    NO_RUN = "no run"


@dataclass(frozen=True)
class AccountEntry:
    """A file or a link, or a folder whose whole content has one fate."""

    path: Path
    fate: Fate
    why: str = ""


@dataclass
class Account:
    """The number of entries of each fate. With `listed`, it also keeps those that are in no run."""

    counts: Counter[Fate] = field(default_factory=Counter)
    listed: list[AccountEntry] | None = None
    unused_rows: int = 0  # of --meta

    def add(self, entry: AccountEntry) -> None:
        self.counts[entry.fate] += 1
        if self.listed is not None and entry.fate is not Fate.IN_RUN:
            self.listed.append(entry)

    def sentence(self, runs: int, unreadable: int) -> str:
        """Return the counts in words, given those of all runs and of the unreadable ones."""
        counts, read = self.counts, runs - unreadable
        rows = f" Rows of --meta that fit no run: {self.unused_rows}." if self.unused_rows else ""
        return (
            f"Runs: {read} read, {unreadable} unreadable. Files and folders: {counts[Fate.IN_RUN]} in runs, "
            f"{counts[Fate.EXCLUDED]} excluded, {counts[Fate.NO_RUN]} in no run.{rows}"
        )


@dataclass(frozen=True, kw_only=True)
class LastCommand:
    """What the latest command on a results folder found under its paths."""

    runs: frozenset[str]  # ids, those of unreadable runs included
    unreadable: int = 0
    account: Account | None = None

    @property
    def coverage(self) -> str | None:
        """The counts in words."""
        return self.account.sentence(len(self.runs), self.unreadable) if self.account else None
