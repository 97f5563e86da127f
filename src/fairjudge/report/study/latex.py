"""The Study's tables as LaTeX floats. They need the packages booktabs and graphicx."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TypeVar

from pylatexenc.latexencode import unicode_to_latex

from fairjudge.report.plain import printable
from fairjudge.report.study.shapes import Grid, GridCell, StudyTable, decimals

T = TypeVar("T")

_MOST_ROWS, _MOST_MEASURES, _MOST_COLUMNS = 40, 3, 8  # in one float
_MOST_FLOATS = 12  # before a page break; LaTeX gives up if too many wait for a place
_START = "% Needs \\usepackage{booktabs,graphicx}.\n"
_FLOAT = r"""\begin{table*}[tp]
\centering\small
\caption{%s}\smallskip
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%s}
\toprule
%s
\midrule
%s
\bottomrule
\end{tabular}}
\end{table*}
"""


def latex_of(table: StudyTable) -> str:
    """Return the table as floats. One that would not fit a page is continued in further floats."""
    floats = [part for grid in table.grids for part in _of_grid(grid)] if table.grids else _of_rows(table)
    return _START + "\\clearpage\n".join("\n".join(some) for some in _chunks(list(floats), _MOST_FLOATS))


def escaped(text: str) -> str:
    """Return LaTeX that prints the text. A character that LaTeX has no name for is given by its code point."""
    one_line = " ".join(printable(text).split())
    return str(unicode_to_latex(one_line, unknown_char_policy="unihex", unknown_char_warning=False))


def _of_grid(grid: Grid) -> Iterator[str]:
    cells = grid.lookup()
    parts = product(_chunks(grid.measures, _MOST_MEASURES), _chunks(grid.keys, _MOST_ROWS))
    for place, (measures, keys) in enumerate(parts):
        body = [[*map(escaped, key), *(_estimate(cells.get((key, measure))) for measure in measures)] for key in keys]
        caption = f"{grid.title}{' (continued)' if place else ''}. {grid.note}"
        caption += f" In brackets: {grid.intervals}." if grid.intervals else ""
        headings = [heading[:1].upper() + heading[1:] for heading in grid.headings]
        yield _float(caption, "l" * len(headings) + "r" * len(measures), [*headings, *measures], body)


def _of_rows(table: StudyTable) -> Iterator[str]:
    """Yield the rows as they are, less the columns that are empty, or only there for programs."""
    columns = [
        name
        for name in dict.fromkeys(name for row in table.rows for name in row)
        if name not in ("id", "group") and any(row.get(name) is not None for row in table.rows)
    ]
    parts = product(_chunks(columns[1:], _MOST_COLUMNS - 1), _chunks(table.rows, _MOST_ROWS))
    for place, (others, rows) in enumerate(parts):
        shown = [columns[0], *others]
        numeric = [any(isinstance(row.get(name), int | float) for row in rows) for name in shown]
        body = [[_value(row.get(name)) for name in shown] for row in rows]
        alignment = "".join("r" if each else "l" for each in numeric)
        yield _float(f"{table.title}{' (continued)' if place else ''}.", alignment, shown, body)


def _float(caption: str, alignment: str, header: list[str], body: list[list[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        # The braces keep a leading [ or * from being read as an argument of the command before.
        return "{}" * cells[0].startswith(("[", "*", "(")) + " & ".join(cells) + r" \\"

    return _FLOAT % (escaped(caption), alignment, line(list(map(escaped, header))), "\n".join(map(line, body)))


def _estimate(cell: GridCell | None) -> str:
    if cell is None or cell.value is None:
        return escaped(cell.count) if cell and cell.count else "--"
    text = _number(cell.write(cell.value))
    if cell.low is not None and cell.high is not None:
        text += f" [{_number(cell.write(cell.low))}, {_number(cell.write(cell.high))}]"
    return f"{text} ({escaped(cell.count)})" if cell.count else text


def _value(value: object) -> str:
    return "--" if value is None else _number(decimals(value)) if isinstance(value, float) else escaped(str(value))


def _number(text: str) -> str:
    return escaped(text).replace("-", "$-$")


def _chunks(items: Sequence[T], size: int) -> list[Sequence[T]]:
    """Return the items in as few parts of at most `size` as will hold them, about equally long."""
    parts = max(1, -(-len(items) // size))
    length = max(1, -(-len(items) // parts))
    return [items[start : start + length] for start in range(0, len(items), length)]
