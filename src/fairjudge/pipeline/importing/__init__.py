"""The job of `fairjudge import`: give runs the outcomes that a table has for them."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fairjudge.analysis.study import grouping_called, groups_of
from fairjudge.core.credentials import Masker
from fairjudge.core.errors import InputError
from fairjudge.core.imported import ImportedBaseline, ImportedRow, ImportedTable
from fairjudge.core.messages import first_few
from fairjudge.core.record import Record
from fairjudge.pipeline.importing.matching import RunMatcher
from fairjudge.pipeline.importing.outcome_table import OutcomeTable
from fairjudge.report.html import REPORT_NAME
from fairjudge.report.out_folder import check_ours
from fairjudge.store import Store, digest

_MOST_BASELINES = 12  # as many as a figure can tell apart


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    table: Path
    match: Sequence[str] = ()
    outcomes: Sequence[str] = ()  # each is COLUMN or NAME=COLUMN, as are the groups
    groups: Sequence[str] = ()
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    baselines: Path | None = None
    baseline_name: str | None = None
    baseline_where: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def key(self) -> str:
        """Return what makes two imports the same one: the file, and the rows that are taken from it."""
        return digest(os.path.realpath(self.table), sorted((name, sorted(own)) for name, own in self.where.items()))


@dataclass(frozen=True, kw_only=True)
class ImportAccount:
    table: ImportedTable
    rows: int
    runs: int  # that got a row
    blanks: int
    without_row: list[str]
    warnings: list[str]


def import_outcomes(folder: Path, options: ImportOptions) -> ImportAccount:
    """Store the table's outcomes in place of an earlier import of it.

    A row that fits no run or several is left out, and named. Raises InputError, with nothing changed, if none fits.
    """
    table = OutcomeTable(options.table, options.where)
    with _opened(folder) as store, store.together():
        store.put_imported(options.key, {})
        records = {record.header.id: record for record in store.records(["lint"])}  # for the protected columns
        shared = store.shared_names(records)  # as two agents' copies of a workspace do
        names = {
            run: header.path[shared[header.name] :] if header.name in shared else header.name
            for run, record in records.items()
            for header in [record.header]
        }
        matcher = RunMatcher(list(records.values()), names, table, options.match)
        found = matcher.match()
        if not found.rows:
            raise InputError(f"{options.table}: no row fits exactly one run. {matcher.advice(found)}")
        read, warnings = _read_rows(table.only(list(found.rows.values())), options, matcher.columns)
        store.put_imported(options.key, rows := dict(zip(found.rows, read, strict=True)))
    return ImportAccount(
        table=read[0].table,
        rows=len(table),
        runs=len(rows),
        blanks=sum(row.values.count(None) for row in read),
        without_row=[name for run, name in names.items() if run not in rows],
        warnings=[*found.problems(options.table), *warnings, *_overlaps(rows, records, names)],
    )


def remove_outcomes(folder: Path, options: ImportOptions) -> int:
    """Take back an import, and return the number of runs that it had given a row. The table need not exist."""
    with _opened(folder) as store:
        if not (removed := store.put_imported(options.key, {})):
            raise InputError(f"{options.table} was not imported into {folder}, with this path and --where")
    return removed


def _opened(folder: Path) -> Store:
    with Store(folder):  # a folder with no results is refused, and not made into one
        check_ours(folder / REPORT_NAME)
    return Store(folder, create=True)


def _read_rows(table: OutcomeTable, options: ImportOptions, keys: Sequence[str]) -> tuple[list[ImportedRow], list[str]]:
    """Return each row's outcomes and groups, and any warnings. `keys` are the columns that name a run."""
    groups, columns, warnings = table.columns_for(options.groups), table.columns_for(options.outcomes), []
    if not columns:
        columns, mixed = table.numeric_columns(but={*keys, *groups.values()})
        warnings = [f"{table.path}: left out, as not all numbers: {first_few(mixed)}"] if mixed else []
    masker, baselines = Masker(), _baselines(options, columns)
    shared = masker.value(ImportedTable(source=table.path.name, outcomes=tuple(columns), baselines=baselines))
    rows = zip(zip(*map(table.numbers, columns.values()), strict=True), table.labels(groups), strict=True)
    return [ImportedRow(table=shared, values=values, groups=masker.value(labels)) for values, labels in rows], warnings


def _baselines(options: ImportOptions, columns: Mapping[str, str]) -> tuple[ImportedBaseline, ...]:
    """Read the baselines' table. An outcome is in the column that it has in the runs' table, or in one of its name."""
    if (path := options.baselines) is None:
        if options.baseline_name or options.baseline_where:
            raise InputError("--baseline-name and --baseline-where need --baselines")
        return ()
    table = OutcomeTable(path, options.baseline_where)
    if not (template := options.baseline_name or table.find("baseline", "name", "model", "method")):
        raise InputError(f"{path}: say which column names each baseline, with --baseline-name; it has {table.heading}")
    names = list(map("*".join, table.filled(template)))
    advice = "Choose the rows with --baseline-where COLUMN=VALUE, or name them by other columns with --baseline-name"
    if not all(names):
        raise InputError(f"{path}: a row has no {template}. {advice}")
    if len(names) > _MOST_BASELINES:
        raise InputError(f"{path}: {len(names)} rows, but at most {_MOST_BASELINES} baselines can be shown. {advice}")
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(f"{path}: several rows are named {first_few(repeated)}. {advice}")
    if not any(own := [table.find(column, name) for name, column in columns.items()]):
        raise InputError(f"{path}: has none of the columns {first_few(list(columns.values()))}")
    values = zip(*(table.numbers(column) if column else [None] * len(names) for column in own), strict=True)
    pairs = zip(names, values, strict=True)
    return tuple(ImportedBaseline(name=name, source=path.name, values=figures) for name, figures in pairs)


def _overlaps(rows: Mapping[str, ImportedRow], before: Mapping[str, Record], names: Mapping[str, str]) -> list[str]:
    """Return a warning for each group that runs already have, and each outcome that another table gave them."""
    found = defaultdict[str, list[str]](list)
    for run, row in rows.items():
        record, own = before[run], groups_of(before[run])
        for name, value in row.groups.items():
            if own.get(grouping_called(name, own), value) != value:
                advice = "to group by the table's, give it another name, as in --group NAME=COLUMN"
                found[f"these runs keep the {name} that they have; {advice}"].append(names[run])
        for other in record.imported:
            for name, figure in other.outcomes.items():
                if not other.lapsed and figure is not None and row.outcomes.get(name) is not None:
                    found[f"{name} now comes from this table, not {other.table.source}"].append(names[run])
    return [f"{what}: {first_few(runs)}" for what, runs in found.items()]
