"""Read and write corrections files: JSON Lines, one decision a line, so that git can compare and merge them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from fairjudge.core import limits
from fairjudge.core.corrections import RULINGS, Correction
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.text import read_text
from fairjudge.core.yaml_and_toml import keyword

FORMAT = 1  # on every line, so that files can be joined

_FIELDS = {each.name: each.type for each in fields(Correction)}
_REQUIRED = ("run", "about", "ruling", "by")
_MARK_FILES = (".csv", ".tsv")
_MARKS = {"1": "raised", "1.0": "raised", "0": "clear", "0.0": "clear"}


def read_corrections(paths: Iterable[Path]) -> list[Correction]:
    """Return the entries of these files. Raises InputError, with the file and line, for one that is faulty."""
    return merged(entry for path in paths for entry in (_marks if is_mark_file(path) else _entries)(path))


def is_mark_file(path: Path) -> bool:
    """Return whether a file is named as the marks that the report of fairjudge 0.1 exported."""
    return path.suffix.lower() in _MARK_FILES


def merged(entries: Iterable[Correction]) -> list[Correction]:
    """Return the entries in the file's order, without those that the same reviewer replaced at a later date."""
    latest: dict[tuple[str, ...], list[Correction]] = {}
    for entry in entries:
        kept = latest.setdefault((entry.run, entry.about, entry.evidence, entry.by), [entry])
        if entry.date > kept[0].date:
            kept[:] = [entry]
        elif entry.date == kept[0].date and all(entry.ruling != other.ruling for other in kept):
            kept.append(entry)  # nothing says which came later, so the two dispute each other
    return [entry for key in sorted(latest) for entry in sorted(latest[key], key=lambda entry: entry.ruling)]


def as_lines(entries: Iterable[Correction]) -> str:
    rows = ({"format": FORMAT} | {key: value for key, value in asdict(each).items() if value} for each in entries)
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def checked(entry: Correction, where: str) -> Correction:
    """Return the entry as we spell it, or raise InputError."""
    about, ruling = keyword(entry.about), keyword(entry.ruling)
    if about not in RULINGS:
        hint = did_you_mean(about, RULINGS) or "; give a flag, claimed:KIND or effective:KIND"
        raise InputError(f"{where}: there is no flag or fact {entry.about!r}{hint}")
    if ruling not in RULINGS[about]:
        raise InputError(f"{where}: the ruling on {about} is {' or '.join(RULINGS[about])}, not {entry.ruling!r}")
    try:
        date = entry.date and in_utc(datetime.fromisoformat(entry.date))
    except (ValueError, OverflowError) as error:
        raise InputError(f"{where}: write the date as 2026-01-31T09:30:00Z, not {entry.date!r}") from error
    run, by = (unicodedata.normalize("NFC", name) for name in (entry.run, entry.by))
    return replace(entry, run=run, about=about, ruling=ruling, by=by, date=date)


def in_utc(moment: datetime) -> str:
    """Return a time as the file has it. One without a zone is taken for UTC."""
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _entries(path: Path) -> Iterator[Correction]:
    for number, line in enumerate(read_text(path, limits.CORRECTIONS_BYTES).split("\n"), start=1):
        where = f"{path}, line {number}"
        if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
            raise InputError(f"{where}: a merge conflict; delete git's marker lines, and keep both sides")
        if line.strip():
            try:
                row = json.loads(line)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise InputError(f"{where}: not a correction; each line is one JSON object")
            yield _entry(row, where)


def _entry(row: dict[str, Any], where: str) -> Correction:
    if type(version := row.pop("format", None)) is not int or version < 1:
        raise InputError(f'{where}: not a correction, as it lacks "format": {FORMAT}')
    if version > FORMAT:
        raise InputError(f"{where}: corrections in format {version} need a newer fairjudge")
    row = {key: value.strip() if isinstance(value, str) else value for key, value in row.items() if value is not None}
    for key, value in row.items():
        if key not in _FIELDS:
            raise InputError(f"{where}: a correction has no field {key!r}{did_you_mean(key, _FIELDS)}")
        if type(value) is not _FIELDS[key]:
            raise InputError(f"{where}: {key} must be {'true or false' if key == 'root' else 'text in quotes'}")
        if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
            raise InputError(f"{where}: {key} holds half of a character")
    if missing := [key for key in _REQUIRED if not row.get(key)]:
        raise InputError(f"{where}: the correction lacks {missing[0]!r}")
    return checked(Correction(**row), where)


def _marks(path: Path) -> Iterator[Correction]:
    from fairjudge.core.tables import find_column, read_table, require_column  # pandas is slow to import

    table = read_table(path, as_text=True)
    columns = [require_column(table, name, path) for name in ("run", "level", "item", "score")]
    raters = table[column] if (column := find_column(table, "rater")) else [""] * len(table)
    for (run, level, flag, score), rater in zip(table[columns].itertuples(index=False), raters, strict=True):
        if keyword(level) == "flag" and score:
            where = f"{path}, the row {run},{level},{flag}"
            if score not in _MARKS:
                raise InputError(f"{where}: a flag is marked 1 (right) or 0 (wrong), not {score}")
            name = run.removeprefix("'")  # the guard that keeps a spreadsheet from reading a formula
            yield checked(Correction(run=name, about=flag, ruling=_MARKS[score], by=rater or path.name), where)
