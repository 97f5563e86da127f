"""A team's own table of outcomes: its columns by the names that the user gives, and its cells as numbers."""

import copy
import math
import re
import unicodedata
from collections.abc import Callable, Container, Mapping, Sequence
from pathlib import Path

import pandas as pd

from fairjudge.core.delimited import DASHES
from fairjudge.core.errors import InputError
from fairjudge.core.messages import first_few
from fairjudge.core.tables import as_numbers, find_column, read_table, require_column
from fairjudge.tasks.join_keys import value_key

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_ANSWERS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_MOST_OUTCOMES = 100


class OutcomeTable:
    """The rows whose cells have one of the values that `where` lists for their column. Rows are numbered from 1."""

    def __init__(self, path: Path, where: Mapping[str, Sequence[str]]) -> None:
        if path.suffix.lower() == ".json":
            raise InputError(f"{path}: save the table as CSV, or as JSON Lines with a name that ends in .jsonl")
        self.path, cells = path, read_table(path, as_text=True)
        self._cells = cells.set_axis(range(1, len(cells) + 1)).map(str.strip)
        if self._cells.empty:
            raise InputError(f"{path}: has no rows")
        whole = self._cells
        for name, values in where.items():
            keys = whole[column := self.column(name)].map(value_key)
            if absent := [value for value in values if value_key(value) not in set(keys)]:
                known = first_few(whole[column].drop_duplicates().tolist(), 8)
                raise InputError(f"{path}: no row has {absent[0]!r} as its {column}; they have {known}")
            self._cells = self._cells[keys.loc[self._cells.index].isin(list(map(value_key, values)))]
        if self._cells.empty:
            raise InputError(f"{path}: no row has all of those values for {' and '.join(where)}")

    def __len__(self) -> int:
        return len(self._cells)

    @property
    def rows(self) -> list[int]:
        return self._cells.index.tolist()

    @property
    def heading(self) -> str:
        return first_few(self._cells.columns.tolist(), 12)

    def only(self, rows: list[int]) -> "OutcomeTable":
        kept = copy.copy(self)
        kept._cells = self._cells.loc[rows]
        return kept

    def find(self, *names: str) -> str | None:
        return find_column(self._cells, *names)

    def column(self, name: str) -> str:
        return require_column(self._cells, name, self.path)

    def columns_for(self, mappings: Sequence[str]) -> dict[str, str]:
        """Return the column for each name, from options that are written COLUMN or NAME=COLUMN."""
        columns: dict[str, str] = {}
        for mapping in mappings:
            name, _, column = (
                (mapping, "", mapping) if self.find(mapping) or "=" not in mapping else mapping.partition("=")
            )
            if not name.strip() or name.strip() in columns:
                raise InputError(f"{mapping!r} needs a name of its own before the =")
            columns[name.strip()] = self.column(column)
        return columns

    def numeric_columns(self, but: Container[str]) -> tuple[dict[str, str], list[str]]:
        """Return the columns of numbers, each under its own name, and those that mix numbers with words."""
        numeric, mixed = dict[str, str](), []
        for column in self._cells.columns:
            if column in but or column.startswith("Unnamed: "):  # as the index that pandas writes
                continue
            if pd.api.types.is_numeric_dtype(numbers := _as_numbers(self._cells[column])):
                numeric |= {column: column} if numbers.notna().any() else {}
            elif self._cells[column].str.match(r"[+-]?[.,]?\d").any():
                mixed.append(column)
        if not 0 < len(numeric) <= _MOST_OUTCOMES:
            raise InputError(f"{self.path}: has {len(numeric)} columns of numbers; name the outcomes with --outcome")
        return numeric, mixed

    def numbers(self, column: str) -> list[float | None]:
        """Return a column's numbers, with None for a blank. Raises InputError for any other cell."""
        cells = self._cells[column]
        if pd.api.types.is_numeric_dtype(numbers := _as_numbers(cells)):
            if not (infinite := numbers.abs() > 1e100).any():
                return [None if math.isnan(value) else value for value in numbers.astype(float)]
            row = cells.index[infinite][0]
        else:
            odd = (row for row in cells.index if not pd.api.types.is_numeric_dtype(_as_numbers(cells.loc[[row]])))
            if (row := next(odd, None)) is None:
                raise InputError(f"{self.path}: the numbers of {column!r} are not all written in the same way")
        raise InputError(
            f"{self.path}: row {row} has {cells[row][:40]!r} as its {column!r}; write a plain number, or leave it blank"
        )

    def labels(self, columns: Mapping[str, str]) -> list[dict[str, str]]:
        """Return each row's text in these columns, by their names. Blanks are left out."""
        rows = self._cells.to_dict("records")
        return [
            {name: unicodedata.normalize("NFC", row[column]) for name, column in columns.items() if row[column]}
            for row in rows
        ]

    def placeholders(self, template: str) -> list[str]:
        """Return the columns in a template such as "{id}-*". One without braces is a column's name."""
        return list(map(self.column, _PLACEHOLDER.findall(template) or [template]))

    def filled(self, template: str, spelled: Callable[[str], str] = str) -> list[list[str]]:
        """Return the template for each row, as the texts between its `*`. With a blank cell, the list is empty."""
        columns = self.placeholders(template)
        parts = (template if _PLACEHOLDER.search(template) else "{column}").split("*")

        def fill(cells: Sequence[str]) -> list[str]:
            rest = map(spelled, cells)
            return [_PLACEHOLDER.sub(lambda _: next(rest), part) for part in parts] if all(cells) else []

        return list(map(fill, zip(*(self._cells[column] for column in columns), strict=True)))


def _as_numbers(cells: "pd.Series[str]") -> "pd.Series":
    """Return numbers if the cells are all numbers, all percentages or all yes and no; else text. A dash is blank."""
    cells = cells.mask(cells.str.strip(DASHES) == "", "").str.replace("\N{MINUS SIGN}", "-")
    if not (cells.str.endswith("%").any()):
        return as_numbers(cells.str.lower().replace(_ANSWERS))
    is_share = cells.str.endswith("%")
    numbers = as_numbers(cells.str.removesuffix("%").str.strip())
    return numbers / 100 if pd.api.types.is_numeric_dtype(numbers) and numbers[~is_share].isna().all() else cells
