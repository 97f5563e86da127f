"""Outcomes that were measured elsewhere. They are kept apart from our own, and decide no flag or gate."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class ImportedBaseline:
    name: str
    source: str  # the name of its file
    values: tuple[float | None, ...]  # one for each of its table's outcomes


@dataclass(frozen=True, kw_only=True)
class ImportedTable:
    """What the runs of one import share."""

    source: str  # the name of the file
    outcomes: tuple[str, ...]
    baselines: tuple[ImportedBaseline, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ImportedRow:
    """One run's row of a table."""

    table: ImportedTable
    values: tuple[float | None, ...]  # one for each of the table's outcomes; None for a blank cell
    groups: dict[str, str] = field(default_factory=dict)
    lapsed: bool = False  # the run's script has changed since, so the row is about another model

    @property
    def outcomes(self) -> dict[str, float | None]:
        return dict(zip(self.table.outcomes, self.values, strict=True))
