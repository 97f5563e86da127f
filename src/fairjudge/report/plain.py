"""Pieces for the terminal, in which text from a run stays text: no markup, escape sequences or CI commands."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from fairjudge.core.ci_commands import without_commands
from fairjudge.core.messages import first_few

# Escape sequences could redraw the terminal, and direction overrides could make a quote read as something else.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
NAMES_SHOWN = 8


def printable(text: str) -> str:
    return without_commands(_CONTROL.sub("\ufffd", text))


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style)


def heading(text: str) -> Text:
    return plain(f"\n{text}", "bold")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def names(found: Sequence[str], total: int | None = None) -> str:
    return first_few(found, NAMES_SHOWN, total)


def more(number: int) -> list[Text]:
    """Return a line for what a list leaves out, if anything."""
    return [plain(f"  and {number} more in runs.jsonl", "dim")] if number else []


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Return a table. A missing figure shows as a dash, never as 0."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim", collapse_padding=True)
    for index, column in enumerate(columns):
        grid.add_column(plain(column), justify="right" if index else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(plain("-" if v is None else f"{v:.2f}" if isinstance(v, float) else str(v)) for v in row))
    return grid
