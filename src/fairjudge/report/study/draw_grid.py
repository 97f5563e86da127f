"""Draw groups by measures, as points with intervals or as a heat map."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from fairjudge.report.study.canvas import ACCENT, INK, LINE, MARGIN, MUTED, RULE, Canvas, height_of, width_of, wrapped
from fairjudge.report.study.shapes import Grid, GridCell, Key, label_of, percent, points

_TALLEST = 8.0  # inches; a grid that needs more is continued in another figure
_LEAST_AXIS = 0.85
_LONGEST_HEADING = 1.6
_GAP = 0.08


def draw_grid(grid: Grid, width: float) -> Iterator[Figure]:
    """Yield the grid's figure, or several if one would not fit on a page."""
    figure = (_heat if grid.drawn_as == "heat" else _intervals)(grid, width)
    measures, keys = grid.measures, grid.keys
    if figure.get_figheight() <= _TALLEST or len(measures) == len(keys) == 1:
        yield figure
        return
    by_measure = len(measures) > 1 and (grid.drawn_as == "intervals" or len(measures) >= len(keys))
    first = set(measures[: -(-len(measures) // 2)] if by_measure else keys[: len(keys) // 2])
    limits = grid.limits or (_range(grid.cells) if grid.drawn_as == "heat" else None)
    for half in (True, False):
        cells = [cell for cell in grid.cells if ((cell.measure if by_measure else cell.key) in first) == half]
        yield from draw_grid(replace(grid, cells=cells, limits=limits), width)


def _intervals(grid: Grid, width: float) -> Figure:
    keys, measures, cells = grid.keys, grid.measures, grid.lookup()
    labels = [wrapped(label_of(key), min(2.2, width * 0.42)) for key in keys]
    left = MARGIN + max(map(width_of, labels)) + _GAP
    edges = [0.0, *accumulate(height_of(label) + 0.025 for label in labels)]
    middles = [(top + bottom) / 2 for top, bottom in pairwise(edges)]
    figures = max(width_of(_text(cell)) for cell in grid.cells) + _GAP
    across = min(len(measures), max(1, int((width - left) / (_LEAST_AXIS + figures + _GAP))))
    each = (width - MARGIN - left + _GAP) / across
    titles = [wrapped(measure, each - _GAP, bold=True) for measure in measures]
    head = max(map(height_of, titles)) + 0.03
    band = head + edges[-1] + LINE + 0.12
    note = f"{grid.note} Bars are {grid.intervals}." if grid.intervals else grid.note
    note += " Ticks are single runs." * any(cell.runs for cell in grid.cells)
    canvas = Canvas(grid.title, note, width, math.ceil(len(measures) / across) * band - 0.04)
    for place, (measure, title) in enumerate(zip(measures, titles, strict=True)):
        x, y = left + place % across * each, place // across * band + head
        canvas.text(x, y - 0.03, title, va="bottom", weight="bold")
        own = [cells.get((key, measure)) for key in keys]
        axes = canvas.axes(x, y, max(0.3, each - _GAP - figures), edges[-1])
        _draw_intervals(axes, grid, [(middle, cell) for middle, cell in zip(middles, own, strict=True) if cell])
        axes.set_ylim(edges[-1], 0)
        for middle, label, cell in zip(middles, labels, own, strict=True):
            canvas.text(x + each - _GAP, y + middle, _text(cell), ha="right")
            if place % across == 0:
                canvas.text(MARGIN, y + middle, label, va="center")
    return canvas.figure


def _draw_intervals(axes: Axes, grid: Grid, cells: Sequence[tuple[float, GridCell]]) -> None:
    known = [(y, cell) for y, cell in cells if cell.value is not None]
    if not known:
        axes.set_axis_off()
        return
    for y, cell in known:
        if cell.low is not None and cell.high is not None:
            axes.plot([cell.low, cell.high], [y, y], color=ACCENT, alpha=0.35, lw=3, solid_capstyle="butt")
        axes.plot(cell.runs, [y] * len(cell.runs), "|", color=INK, ms=5, mew=0.5, alpha=0.6)
    axes.plot([cell.value or 0 for _, cell in known], [y for y, _ in known], "o", color=ACCENT, ms=3.2, clip_on=False)
    if grid.zero:
        axes.axvline(0, color=MUTED, lw=0.7)
    if grid.limits:
        axes.set_xlim(grid.limits)
    axes.xaxis.set_major_locator(MaxNLocator(2, steps=[1, 2, 5, 10], min_n_ticks=2))
    if known[0][1].write in (percent, points):
        axes.xaxis.set_major_formatter(lambda value, _: f"{100 * value:z.0f}".replace("-", "\N{MINUS SIGN}"))
    _thin_ticks(axes, with_zero=grid.zero)
    axes.grid(axis="x")
    axes.set_yticks([])
    axes.spines["left"].set_visible(False)


def _thin_ticks(axes: Axes, *, with_zero: bool) -> None:
    """Leave out every second tick if their labels would touch."""
    low, high = axes.get_xlim()
    ticks = [tick for tick in axes.get_xticks() if low <= tick <= high]
    inches = axes.bbox.width / axes.figure.dpi
    widest = max(map(width_of, axes.xaxis.get_major_formatter().format_ticks(ticks)), default=0)
    if len(ticks) > 2 and (ticks[1] - ticks[0]) / (high - low) * inches < widest + 0.03:
        nearest_zero = min(range(len(ticks)), key=lambda place: abs(ticks[place]))
        axes.set_xticks(ticks[nearest_zero % 2 if with_zero and len(ticks) > 3 else 0 :: 2])


def _text(cell: GridCell | None, between: str = "  ") -> str:
    if cell is None or cell.value is None:
        return (cell.count if cell else "") or "no data"
    return between.join(filter(None, (cell.write(cell.value).replace("-", "\N{MINUS SIGN}"), cell.count)))


def _heat(grid: Grid, width: float) -> Figure:
    """Measures go down and groups across, in as many bands as the groups need."""
    keys, measures, cells = grid.keys, grid.measures, grid.lookup()
    labels = [wrapped(measure, min(2.2, width * 0.33)) for measure in measures]
    left = MARGIN + max(map(width_of, labels)) + 0.04
    texts = [_text(cell, "\n") for cell in grid.cells]
    columns = _columns(keys, width - MARGIN - left, max(map(width_of, texts)))
    edges = [0.0, *accumulate(max(map(height_of, (label, *texts))) + 0.04 for label in labels)]
    band = columns.height + edges[-1] + _GAP
    (low, high), write = grid.limits or _range(grid.cells), grid.cells[0].write
    note = f"{grid.note} Shades run from {write(low)} to {write(high)}."
    canvas = Canvas(grid.title, note, width, math.ceil(len(keys) / columns.across) * band - _GAP)
    turn: dict[str, object] = {"rotation": 90, "ma": "left"} if columns.turned else {}
    for place, (key, heading) in enumerate(zip(keys, columns.headings, strict=True)):
        x, y = left + place % columns.across * columns.width, place // columns.across * band + columns.height
        centre = x + columns.width / 2
        canvas.text(centre, y - 0.03, heading, "bottom", ha="center", **turn)
        for measure, label, (top, bottom) in zip(measures, labels, pairwise(edges), strict=True):
            cell, middle = cells.get((key, measure)), y + (top + bottom) / 2
            share = None if cell is None or cell.value is None else (cell.value - low) / ((high - low) or 1)
            _tile(canvas, (x, y + top), (x + columns.width, y + bottom), share)
            canvas.text(centre, middle, _text(cell, "\n"), "center", ha="center", color=MUTED if share is None else INK)
            if place % columns.across == 0:
                canvas.text(MARGIN, middle, label, "center")
    return canvas.figure


class _Columns(NamedTuple):
    across: int  # in one band
    width: float
    headings: list[str]
    height: float  # of the headings
    turned: bool  # whether they run upwards, for lack of room


def _columns(keys: Sequence[Key], room: float, widest_cell: float) -> _Columns:
    def headings(width: float) -> list[str]:
        return ["\n".join(wrapped(part, width) for part in key if part) for key in keys]

    turned = headings(_LONGEST_HEADING)
    narrowest = max(widest_cell, *map(height_of, turned)) + 0.04
    across = math.ceil(len(keys) / math.ceil(len(keys) / max(1, int(room / narrowest))))
    width = min(1.0, room / across)
    if max(width_of(word) for key in keys for word in label_of(key).split()) > width - 0.03:
        return _Columns(across, width, turned, max(map(width_of, turned)) + 0.05, turned=True)
    upright = headings(width - 0.03)
    return _Columns(across, width, upright, max(map(height_of, upright)) + 0.05, turned=False)


def _tile(canvas: Canvas, start: tuple[float, float], end: tuple[float, float], share: float | None) -> None:
    """Shade a cell. One with no figure is an outline, never the colour of zero."""
    (left, top), (right, bottom) = canvas.place(start[0] + 0.01, start[1] + 0.01), canvas.place(*end)
    tile = Rectangle((left, bottom), right - left, top - bottom, lw=0.5, fill=False, ec=RULE, ls=":")
    if share is not None:
        tile.set(fill=True, facecolor=(ACCENT, 0.05 + 0.5 * share), linewidth=0)
    canvas.figure.add_artist(tile)


def _range(cells: Sequence[GridCell]) -> tuple[float, float]:
    values = [value for cell in cells if (value := cell.value) is not None]
    return min(values, default=0), max(values, default=1)
