"""Tables as people and programs really save them."""

import csv
import io
import json
import re
from collections.abc import Iterable
from itertools import count, islice
from pathlib import Path

import pandas as pd

from fairjudge.core.errors import InputError
from fairjudge.core.hints import did_you_mean
from fairjudge.core.text import read_text

_SEPARATORS = (",", "\t", ";", "|")
_SAMPLE_ROWS = 200
_NUMBER = r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?"
_NO_NUMBER = ("", "nan", "na", "n/a", "null", "none", "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?")
_SPACES = " \xa0\u202f"  # between thousands


def read_table(path: Path, *, as_text: bool = False) -> pd.DataFrame:
    """A CSV, TSV, Parquet or JSON Lines file, without its empty rows or a title above its header.

    Only an empty cell is missing in a column of words, since "None" and "NA" are names of groups too.
    With `as_text`, every cell is a string as it was written ("007" stays so), and an empty one is "".
    """
    try:
        match path.suffix.lower():
            case ".parquet" | ".pq":
                table = pd.read_parquet(path)
            case ".jsonl" | ".ndjson":
                table = pd.DataFrame([json.loads(line) for line in read_text(path).split("\n") if line.strip()])
            case _:
                table = _delimited(read_text(path))
                table = table if as_text else table.apply(_typed)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except (ValueError, TypeError, RuntimeError, csv.Error) as error:
        raise InputError(f"{path}: not a readable table ({str(error).strip()})") from error
    if table.columns.empty:
        raise InputError(f"{path}: not a readable table (it is empty)")
    table.columns = pd.Index(_distinct([str(name).strip() for name in table.columns]))
    return table.astype(object).where(table.notna(), "").astype(str) if as_text else table


def find_column(table: pd.DataFrame, *names: str) -> str | None:
    """The table's own spelling of the first of `names` that it has, whatever the letter case or word separator."""
    for name in names:
        if name in table.columns:
            return name
        for column in table.columns:
            if _folded(column) == _folded(name):
                return column
    return None


def require_column(table: pd.DataFrame, name: str, path: Path) -> str:
    """As `find_column`, but a column that is absent is an error that names the file."""
    if (column := find_column(table, name)) is not None:
        return column
    hint = did_you_mean(name, table.columns) or f"; its columns are {', '.join(table.columns[:20])}"
    raise InputError(f"{path}: no column {name!r}{hint}")


def _distinct(names: list[str]) -> list[str]:
    """Blank and repeated headings, named as pandas names them."""
    taken: dict[str, None] = {}
    for place, heading in enumerate(names):
        name = heading or f"Unnamed: {place}"
        taken[next(one for n in count() if (one := f"{name}.{n}" if n else name) not in taken)] = None
    return list(taken)


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def _delimited(text: str) -> pd.DataFrame:
    if "\0" in text:
        raise ValueError("it is not text; save it as CSV")
    separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate))
    rows = list(_rows(text, separator))
    if not rows:
        raise ValueError("it is empty")
    start = _header_row(rows[:_SAMPLE_ROWS])
    if start and separator == "," and all(re.fullmatch(_NUMBER, ",".join(row)) for row in rows[start:]):
        rows, start = [[",".join(row)] for row in rows], start - 1  # one column, of numbers with decimal commas
    header, body = rows[start], rows[start + 1 :]
    if wide := next((row for row in body if len(row) > len(header)), None):
        raise ValueError(f"a row has {len(wide)} cells and the header {len(header)}: {separator.join(wide)[:80]!r}")
    names = _distinct(header)
    return pd.DataFrame([row + [""] * (len(names) - len(row)) for row in body], columns=names, dtype=str)


def _rows(text: str, separator: str) -> Iterable[list[str]]:
    """The rows that hold anything, without the empty cells at their ends."""
    for row in csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield cells


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How well a separator suits: the rows that it splits, then the cells of its header."""
    rows = list(islice(_rows(text, separator), _SAMPLE_ROWS))
    return (sum(len(row) > 1 for row in rows), len(rows[_header_row(rows)])) if rows else (0, 0)


def _header_row(rows: list[list[str]]) -> int:
    """The first row that is more than half as wide as most are. What stands above it is a title."""
    usual = sorted(len(row) for row in rows)[len(rows) // 2]
    return next((place for place, row in enumerate(rows) if 2 * len(row) > usual and not row[0].startswith("# ")), 0)


def _typed(cells: "pd.Series[str]") -> "pd.Series":
    """Numbers, if every cell that holds anything is one; else the text."""
    written = cells.mask(cells.str.lower().isin(_NO_NUMBER))
    marked = written[written.str.contains(rf",|\d[{_SPACES}]\d", na=False)]
    if len(marked):
        grouped_by_commas = marked.str.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?").all()
        # "1,234" alone could be a thousand or one. A point, or a second comma, shows that it is a thousand.
        if grouped_by_commas and marked.str.contains(r"\.|,.*,").any():
            written = written.str.replace(",", "", regex=False)
        elif not grouped_by_commas:
            if written.dropna().str.fullmatch(rf"[+-]?(\d{{1,3}}([.{_SPACES}]\d{{3}})+|\d+)(,\d+)?").all():
                written = written.str.replace(f"[.{_SPACES}]", "", regex=True)
            written = written.str.replace(",", ".", regex=False)
    try:
        return pd.to_numeric(written.astype(object))
    except (ValueError, TypeError):
        return cells.mask(cells == "")
