"""The header and rows of CSV and its kin, as spreadsheets and people write them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fairjudge.core.text import read_start

TextRow = list[str]

DASHES = "-\u2013\u2014"
_SEPARATORS = (",", "\t", ";", "|")
_START_BYTES = 1 << 16
_HEADER_LINES = 12
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2_000_000
_SAMPLE_COLUMNS = 50
_TITLE_ROWS = 5
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")
_FENCE = re.compile(r"\A\s*```\w*\n(.*)\n```\s*\Z", re.DOTALL)
_STATED_SEPARATOR = re.compile(r'"?sep=([^\n])"?\n', re.IGNORECASE)  # Excel's own hint
TOTAL = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


def split_table(text: str, left_out: Counter[str] | None = None) -> tuple[TextRow, list[TextRow]]:
    """Return the header and the rows below it, which may be shorter. Raises ValueError or csv.Error.

    Every other row, except a blank line, is counted in `left_out`, under what it was taken for.
    """
    left_out = Counter() if left_out is None else left_out
    if "\0" in text:
        raise ValueError("it holds NUL characters, so it is not text; save it as CSV in UTF-8")
    text = _FENCE.sub(r"\1", text.replace("\r", "\n"))
    if stated := _STATED_SEPARATOR.match(text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = separator_of(text)
    written = list(_rows(text, separator, left_out))
    rows = _below_title(written)
    if not rows:
        raise ValueError("it is empty")
    if "\n" in rows[-1][-1] and text.count('"') % 2:
        raise ValueError(f"a quotation mark is never closed, before {rows[-1][-1][:40]!r}")
    start = _header_row(rows[:_SAMPLE_ROWS])
    if start and separator == "," and all(_NUMBER.fullmatch(",".join(row)) for row in rows[start:]):
        rows, start = [[",".join(row)] for row in rows], start - 1  # one column, of numbers with decimal commas
    header, body = rows[start], rows[start + 1 :]
    if wide := next((row for row in body if len(row) > len(header)), None):
        raise ValueError(f"a row has {len(wide)} cells and the header {len(header)}: {separator.join(wide)[:80]!r}")
    if len(body) > 2 and TOTAL.fullmatch(body[-1][0]) and all(_NUMBER.fullmatch(row[0]) for row in body[:-1]):
        body.pop()
        left_out["taken for a total"] += 1
    if above := sum(map(bool, written)) - len(rows) + start:
        left_out["above the header"] += above
    if _is_units(body[:_SAMPLE_ROWS]):
        raise ValueError(
            f"the row below the header seems to hold units, not data; remove it: {separator.join(body[0])[:80]!r}"
        )
    return header, body


def separator_of(text: str) -> str:
    return max(_SEPARATORS, key=lambda candidate: _fit(text[:_SAMPLE_CHARACTERS], candidate))


def first_rows(path: Path) -> tuple[TextRow, list[TextRow]]:
    """Return the header and the first rows of a file that may be huge. The last row may be cut short."""
    return split_table(read_start(path, _START_BYTES))


def first_header(path: Path) -> TextRow:
    """Return a file's header, from its first few lines alone. Raises ValueError or csv.Error."""
    lines = read_start(path, _START_BYTES).split("\n")[:_HEADER_LINES]
    try:
        return split_table("\n".join(lines))[0]
    except ValueError:  # a row below is ragged, or is cut inside quotation marks
        return split_table(lines[0])[0]


def _rows(text: str, separator: str, left_out: Counter[str]) -> Iterator[TextRow]:
    """Yield each row, without the empty cells at its end. One that has only dashes is empty."""
    for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > 1 and not any(cell.strip(DASHES) for cell in cells):
            cells = []
        if len(row) > 1 and not cells:
            left_out["empty, or only dashes"] += 1
        yield cells


def _fit(text: str, separator: str) -> tuple[int, int]:
    """Return how well a separator suits: the rows that it splits, then the cells of its header."""
    try:
        rows = _below_title(list(islice(_rows(text, separator, Counter()), _SAMPLE_ROWS)))
    except csv.Error:  # with the wrong separator, a row is one cell, which may be too long
        return 0, 0
    return (sum(len(row) > 1 for row in rows), len(rows[_header_row(rows)])) if rows else (0, 0)


def _below_title(rows: list[TextRow]) -> list[TextRow]:
    """Return the rows that hold anything, without a title that an empty row sets apart.

    It may be as wide as the table.
    """
    filled = [row for row in rows if row]
    first = next((at for at, row in enumerate(rows) if row), 0)
    above = next((count for count, row in enumerate(rows[first : first + _TITLE_ROWS + 1]) if not row), 0)
    if not above or len(filled) < above + 3 or _has_number(header := filled[above]):
        return filled
    below = filled[above + 1 : _SAMPLE_ROWS]
    columns = _columns(below)
    heads_numbers = any(name and _is_numbers(cells) for name, cells in zip(header, columns, strict=False))
    heads_labels = len(header) == 1 and header[0] not in columns[0] and len(set(columns[0])) == 2 < len(below) // 2
    is_narrower = all(len(row) < len(header) for row in filled[:above])
    # A first row of data may hold "n/a" among numbers, so a title as wide as the table has to read like a title.
    is_title = len(filled[0]) != len(header) or (" " in filled[0][0] and len(set(header)) == len(header))
    return filled[above:] if is_narrower or ((heads_numbers or heads_labels) and above == 1 and is_title) else filled


def _is_units(body: list[TextRow]) -> bool:
    """Return whether the first row has different words, and no number, above columns of numbers."""
    if len(body) < 6 or _has_number(body[0]):
        return False
    above_numbers = {
        word for word, cells in zip(body[0], _columns(body[1:]), strict=False) if word and _is_numbers(cells)
    }
    return len(above_numbers) > 1


def _columns(rows: list[TextRow]) -> list[list[str]]:
    """Return the filled cells of the first columns."""
    return [[row[at] for row in rows if at < len(row) and row[at]] for at in range(_SAMPLE_COLUMNS)]


def _is_numbers(cells: list[str]) -> bool:
    return len(cells) > 1 and all(map(_NUMBER.fullmatch, cells))


def _has_number(row: TextRow) -> bool:
    return any(map(_NUMBER.fullmatch, row))


def _header_row(rows: list[TextRow]) -> int:
    """Return the first row that is more than half as wide as most are. What stands above it is a title."""
    usual = sorted(len(row) for row in rows)[len(rows) // 2]
    start = next((place for place, row in enumerate(rows) if 2 * len(row) > usual and not row[0].startswith("# ")), 0)
    upper, *lower = rows[start : start + 3]
    # Names of groups of columns, with gaps between or after them, above the columns' own names.
    has_gaps = "" in upper[1:] or (len(upper) < usual and any(map(_has_number, lower[1:])))
    is_grouping = has_gaps and any(len(row) >= usual and all(row) and not _has_number(row) for row in lower[:1])
    return start + (is_grouping and 2 * sum(map(bool, upper)) <= usual + 1)
