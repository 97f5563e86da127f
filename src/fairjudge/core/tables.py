"""Read tables in the forms in which people and programs really save them."""

import csv
import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import pandas as pd

from fairjudge.core import limits
from fairjudge.core.delimited import DASHES, TOTAL, separator_of, split_table
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean
from fairjudge.core.text import ARCHIVES, read_text

_CELL_BYTES = 4
_NO_NUMBER = ("", "nan", "na", "n/a", "null", "none", "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?")
_MISSING_TO_PANDAS = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "#N/A")
_HEAD_CHARACTERS = 50_000
_SPACES = " \xa0\u202f"  # between thousands
_FULL_WIDTH_DIGIT = "[\uff10-\uff19]"


def read_table(
    path: Path, *, as_text: bool = False, exact: bool = False, left_out: Counter[str] | None = None
) -> pd.DataFrame:
    """Return a CSV, TSV, Parquet or JSON Lines file, without its empty rows or a title above its header.

    Only an empty cell is missing in a column of words, since "None" and "NA" are names of groups too.
    With `as_text`, every cell is a string as it was written ("007" stays so), and an empty one is "".
    With `exact`, no value changes when the table is written again: text stays text, but for decimal commas and the
    like, and whole numbers beside missing ones keep their digits. Rows that are left out are counted in `left_out`.
    """
    is_text = False
    try:
        match path.suffix.lower():
            case ".parquet" | ".pq":
                table = _parquet(path, exact=exact or as_text)
            case ".jsonl" | ".ndjson":
                table = _json_lines(path, exact=exact or as_text)
            case ".xlsx" | ".xls" | ".ods":
                raise ValueError("it is a workbook; save it as CSV")
            case suffix if suffix in ARCHIVES:
                raise ValueError("it is compressed; unpack it first")
            case _:
                table, is_text = _delimited(path, left_out), True
                table = table if as_text else table.apply(_exact if exact else _typed)
        if table.columns.empty:
            raise ValueError("it is empty")
        table.columns = pd.Index(_distinct([str(name).strip() for name in table.columns]))
        return table.astype(object).where(table.notna(), "").astype(str) if as_text and not is_text else table
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except RecursionError as error:
        raise limits.too_deep(path) from error
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RuntimeError, csv.Error) as error:
        raise InputError(f"{path}: not a readable table ({str(error).strip()})") from error


def find_column(table: pd.DataFrame, *names: str) -> str | None:
    """Return the table's own spelling of the first of `names` that it has, whatever the letter case or word
    separator.
    """
    for name in names:
        if name in table.columns:
            return name
        for column in table.columns:
            if _folded(column) == _folded(name):
                return column
    return None


def require_column(table: pd.DataFrame, name: str, path: Path) -> str:
    """Return the column that `find_column` finds, or raise InputError, naming the file."""
    if (column := find_column(table, name)) is not None:
        return column
    hint = did_you_mean(name, table.columns) or f"; its columns are {', '.join(table.columns[:20])}"
    raise InputError(f"{path}: no column {name!r}{hint}")


def as_numbers(column: "pd.Series") -> "pd.Series":
    """Return a column as numbers, if every cell that holds anything is one; else as text."""
    if pd.api.types.is_numeric_dtype(column):
        return column
    codes, values = pd.factorize(column.astype(object).fillna("").astype(str))
    return _typed(pd.Series(values, name=column.name)).take(codes).set_axis(column.index)


def _distinct(names: list[str]) -> list[str]:
    """Return the headings, with blank and repeated ones named as pandas names them."""
    taken: dict[str, None] = {}
    numbers: defaultdict[str, Iterator[int]] = defaultdict(count)
    for place, heading in enumerate(names):
        name = heading or f"Unnamed: {place}"
        taken[next(one for n in numbers[name] if (one := f"{name}.{n}" if n else name) not in taken)] = None
    return list(taken)


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def _check_cells(path: Path, rows: int, columns: int) -> None:
    """Refuse a table with too many cells. Short rows are filled up, so a small file can make a huge table."""
    limits.check_size(f"{path}, as {rows:,} rows of {columns:,} cells", rows * columns * _CELL_BYTES)


def _delimited(path: Path, left_out: Counter[str] | None) -> pd.DataFrame:
    text = read_text(path)
    if len(text) > _HEAD_CHARACTERS and (table := _regular(text)) is not None:
        return table
    header, body = split_table(text, left_out)
    _check_cells(path, len(body), len(header))
    return pd.DataFrame([row + [""] * (len(header) - len(row)) for row in body], columns=_distinct(header), dtype=str)


def _regular(text: str) -> pd.DataFrame | None:
    """Return what `split_table` would, many times as fast, for a header above nothing but full rows; else None."""
    import pyarrow as pa  # slow to import
    from pyarrow import csv as arrow_csv

    head, odd = text[:_HEAD_CHARACTERS].rpartition("\n")[0], Counter[str]()
    if "\0" in text or "\r" in text or ('"' in text and (' "' in text or text.count('"') % 2)):
        return None
    try:
        header = split_table(head, odd)[0]
        names = [str(place) for place in range(len(header))]
        cells = arrow_csv.read_csv(
            pa.py_buffer(text.encode()),
            arrow_csv.ReadOptions(column_names=names, use_threads=False),
            arrow_csv.ParseOptions(delimiter=separator_of(head), newlines_in_values=True),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except (ValueError, csv.Error):
        return None
    table: pd.DataFrame = cells.to_pandas().apply(lambda column: column.str.strip())
    body = table[1:].reset_index(drop=True)
    if odd or body.empty or table.iloc[0].tolist() != header or TOTAL.fullmatch(body.iloc[-1].tolist()[0]):
        return None
    if all((body[name].str.strip(DASHES) == "").any() for name in names):  # a row may be empty
        return None
    return body.set_axis(_distinct(header), axis=1)


def _json_lines(path: Path, *, exact: bool) -> pd.DataFrame:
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
    return pd.DataFrame(rows, dtype=object if exact else None)


def _parquet(path: Path, *, exact: bool) -> pd.DataFrame:
    import pyarrow.parquet as pq  # slow to import

    from fairjudge.core.parquet import check_unpacked_size

    if path.is_file():
        check_unpacked_size(path)
    table: pd.DataFrame = pq.read_table(path).to_pandas(integer_object_nulls=exact)
    return table


def _typed(cells: "pd.Series[str]") -> "pd.Series":
    """Return numbers, if every cell that holds anything is one; else the text."""
    try:
        return pd.to_numeric(_plain_numbers(cells).astype(object))
    except (ValueError, TypeError):
        return cells.mask(cells == "")


def _exact(cells: "pd.Series[str]") -> "pd.Series[str]":
    """Return the column as exact text.

    In a column of numbers, they are written so that a script's `read_csv` takes them for such.
    """
    plain = _plain_numbers(cells)
    if pd.to_numeric(plain.dropna().drop_duplicates().astype(object), errors="coerce").hasnans:
        return cells.mask(cells == "")
    return plain.mask(cells.isin(_MISSING_TO_PANDAS), cells)


def _plain_numbers(cells: "pd.Series[str]") -> "pd.Series[str]":
    """Return the cells without decimal commas, thousands separators or words for a missing number."""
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
    return written
