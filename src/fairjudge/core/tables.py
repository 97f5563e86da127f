"""Tables as people and programs really save them."""

import csv
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import pandas as pd

from fairjudge.core import limits
from fairjudge.core.delimited import split_table
from fairjudge.core.errors import InputError
from fairjudge.core.hints import did_you_mean
from fairjudge.core.text import ARCHIVES, read_text

_CELL_BYTES = 4
_NO_NUMBER = ("", "nan", "na", "n/a", "null", "none", "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?")
_SPACES = " \xa0\u202f"  # between thousands
_FULL_WIDTH_DIGIT = "[\uff10-\uff19]"


def read_table(path: Path, *, as_text: bool = False) -> pd.DataFrame:
    """A CSV, TSV, Parquet or JSON Lines file, without its empty rows or a title above its header.

    Only an empty cell is missing in a column of words, since "None" and "NA" are names of groups too.
    With `as_text`, every cell is a string as it was written ("007" stays so), and an empty one is "".
    """
    try:
        match path.suffix.lower():
            case ".parquet" | ".pq":
                table = _parquet(path)
            case ".jsonl" | ".ndjson":
                table = _json_lines(path)
            case ".xlsx" | ".xls" | ".ods":
                raise ValueError("it is a workbook; save it as CSV")
            case suffix if suffix in ARCHIVES:
                raise ValueError("it is compressed; unpack it first")
            case _:
                table = _delimited(path)
                table = table if as_text else table.apply(_typed)
        if table.columns.empty:
            raise ValueError("it is empty")
        table.columns = pd.Index(_distinct([str(name).strip() for name in table.columns]))
        return table.astype(object).where(table.notna(), "").astype(str) if as_text else table
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except RecursionError as error:
        raise limits.too_deep(path) from error
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError, csv.Error) as error:
        raise InputError(f"{path}: not a readable table ({str(error).strip()})") from error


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
    numbers: defaultdict[str, Iterator[int]] = defaultdict(count)
    for place, heading in enumerate(names):
        name = heading or f"Unnamed: {place}"
        taken[next(one for n in numbers[name] if (one := f"{name}.{n}" if n else name) not in taken)] = None
    return list(taken)


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def _check_cells(path: Path, rows: int, columns: int) -> None:
    """Short rows are filled up, so a small file can make a huge table."""
    limits.check_size(f"{path}, as {rows:,} rows of {columns:,} cells", rows * columns * _CELL_BYTES)


def _delimited(path: Path) -> pd.DataFrame:
    header, body = split_table(read_text(path))
    _check_cells(path, len(body), len(header))
    return pd.DataFrame([row + [""] * (len(header) - len(row)) for row in body], columns=_distinct(header), dtype=str)


def _json_lines(path: Path) -> pd.DataFrame:
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            rows += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            raise ValueError(f"line {number} is not valid JSON") from error
    keys = {
        key
        for row in rows
        if isinstance(row, dict | list)
        for key in (row if isinstance(row, dict) else range(len(row)))
    }
    _check_cells(path, len(rows), len(keys))
    return pd.DataFrame(rows)


def _parquet(path: Path) -> pd.DataFrame:
    from fairjudge.core.parquet import check_unpacked_size  # slow to import

    if path.is_file():
        check_unpacked_size(path)
    return pd.read_parquet(path)


def _typed(cells: "pd.Series[str]") -> "pd.Series":
    """Numbers, if every cell that holds anything is one; else the text."""
    written = cells.mask(cells.str.lower().isin(_NO_NUMBER))
    if written.str.contains(_FULL_WIDTH_DIGIT, na=False).any():
        written = written.str.normalize("NFKC")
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
