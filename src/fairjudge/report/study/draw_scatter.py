"""Draw one figure against another: runs, their groups' means, and baselines."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from fairjudge.report.study.canvas import GOAL, INK, LINE, MARGIN, MUTED, Canvas, height_of, width_of, wrapped
from fairjudge.report.study.shapes import Key, Scatter, ScatterPoint, label_of

# Okabe and Ito's colours. With seven shapes, no two of 42 groups look alike.
_COLOURS = ("#0072b2", "#e69f00", "#cc79a7", "#009e73", "#d55e00", "#56b4e9")
_SHAPES = "os^Dv<>"
_BASELINE_SHAPES = ("P", "X", "*", "p", "h", "d")
_MARK = 0.16  # the room for a mark in the legend
_CROWDED = 150  # runs

_Style = dict[str, Any]


class _Entry(NamedTuple):
    label: str
    style: _Style


def draw_scatter(scatter: Scatter, width: float) -> Figure:
    styles, entries = _group_styles(list(dict.fromkeys(point.key for point in (*scatter.means, *scatter.runs))))
    entries += [_Entry(label_of(point.key), _baseline_style(n)) for n, point in enumerate(scatter.baselines)]
    if scatter.front:
        entries.append(_Entry("Pareto front", {"marker": "o", "ms": 8, "mfc": "none", "mec": INK, "mew": 0.6}))
    if scatter.band:
        entries.append(_Entry("goal", {"marker": "s", "ms": 7, "color": GOAL, "alpha": 0.2, "mew": 0}))
    if scatter.ideal is not None:
        entries.append(_Entry("ideal", {"marker": "|", "ms": 8, "color": GOAL, "mew": 1}))
    labels = [wrapped(entry.label, width - _MARK - 2 * MARGIN) for entry in entries]
    across = max(1, int((width - MARGIN) / (max(map(width_of, labels)) + _MARK + 0.05)))
    down = -(-len(entries) // across)
    tops = [0.0, *accumulate(max(map(height_of, labels[row::down])) + 0.015 for row in range(down))]

    height = min(width * 0.75, 3.6)
    x_label, y_label = wrapped(scatter.x, width - 0.7), wrapped(scatter.y, height)
    left, below = 0.42 + height_of(y_label), height + LINE + 0.12 + height_of(x_label)
    tied = any(count > 1 for count in _ties(scatter.runs).values())
    note = "Black marks are baselines. " * bool(scatter.baselines) + scatter.note
    note += " \N{MULTIPLICATION SIGN}n counts runs that coincide." * tied
    canvas = Canvas(scatter.title, note, width, below + tops[-1] + 0.04)
    axes = canvas.axes(left, 0, width - left - 0.1, height)
    axes.set_xlabel(x_label, labelpad=2)
    axes.set_ylabel(y_label, labelpad=2)
    _draw_points(axes, scatter, styles)
    _draw_goal(axes, scatter)
    for place, (entry, label) in enumerate(zip(entries, labels, strict=True)):
        x, y = MARGIN + place // down * (width - MARGIN) / across, below + 0.04 + tops[place % down]
        at = canvas.place(x + 0.06, y + LINE / 2)
        canvas.figure.add_artist(Line2D([at[0]], [at[1]], ls="", **entry.style))
        canvas.text(x + _MARK, y + 0.01, label, va="top")
    return canvas.figure


def _group_styles(keys: Sequence[Key]) -> tuple[dict[Key, _Style], list[_Entry]]:
    """Return each group's mark, and the legend. Of two groupings, one gets the shapes and the other the colours."""
    first, second = (list(dict.fromkeys(key[part] for key in keys)) for part in (0, -1))
    if len(keys[0]) == 2 and len(first) <= len(_SHAPES) and len(second) <= len(_COLOURS) and len(first) > 1:
        shapes, colours = dict(zip(first, _SHAPES, strict=False)), dict(zip(second, _COLOURS, strict=False))
        legend = [
            _Entry(name, {"marker": shape, "color": MUTED, "mfc": "none", "ms": 5}) for name, shape in shapes.items()
        ]
        legend += [
            _Entry(name, {"marker": "_", "color": colour, "ms": 8, "mew": 4}) for name, colour in colours.items()
        ]
        return {key: {"marker": shapes[key[0]], "color": colours[key[1]]} for key in keys}, legend
    styles = {
        key: {"marker": _SHAPES[place % len(_SHAPES)], "color": _COLOURS[place % len(_COLOURS)]}
        for place, key in enumerate(keys)
    }
    return styles, [_Entry(label_of(key), style | {"ms": 5}) for key, style in styles.items()]


def _baseline_style(place: int) -> _Style:
    """Return a black mark, with a white edge that sets it off from the runs below it; or the reverse, for more."""
    shape = _BASELINE_SHAPES[place % len(_BASELINE_SHAPES)]
    fill, edge = ("white", INK) if place // len(_BASELINE_SHAPES) % 2 else (INK, "white")
    return {"marker": shape, "ms": 10 if shape == "*" else 7, "mfc": fill, "mec": edge, "mew": 0.5}


def _draw_points(axes: Axes, scatter: Scatter, styles: dict[Key, _Style]) -> None:
    """Runs are outlines, so that one shows through another. Means and baselines lie above them."""
    small = bool(scatter.means) or len(scatter.runs) > _CROWDED
    look: _Style = {"ms": 2.6, "mew": 0.5, "alpha": 0.6} if small else {"ms": 4.5, "mew": 0.9}
    for key, style in styles.items():
        own = [point for point in scatter.runs if point.key == key]
        axes.plot([point.x for point in own], [point.y for point in own], ls="", mfc="none", **look, **style)
    for place, count in _ties(scatter.runs).items():
        if count > 1:
            text = f"\N{MULTIPLICATION SIGN}{count}"
            axes.annotate(text, place, (3, 3), textcoords="offset points", color=MUTED, zorder=5)
    for mean in scatter.means:
        bar: _Style = {"color": styles[mean.key]["color"], "lw": 0.7, "alpha": 0.8}
        if mean.x_interval:
            axes.plot(mean.x_interval, [mean.y] * 2, **bar)
        if mean.y_interval:
            axes.plot([mean.x] * 2, mean.y_interval, **bar)
        axes.plot(mean.x, mean.y, ms=6, mec="white", mew=0.5, zorder=3, **styles[mean.key])
    if scatter.front:
        axes.plot(*zip(*scatter.front, strict=True), "o", ms=9, mfc="none", mec=INK, mew=0.6)
    for number, point in enumerate(scatter.baselines):
        axes.plot(point.x, point.y, zorder=4, **_baseline_style(number))
    axes.margins(0.07)
    axes.grid()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))


def _ties(runs: Sequence[ScatterPoint]) -> Counter[tuple[float, float]]:
    """Count the runs at each place. In a crowded plot the counts would hide more than they tell."""
    return Counter((round(run.x, 9), round(run.y, 9)) for run in runs if len(runs) <= _CROWDED)


def _draw_goal(axes: Axes, scatter: Scatter) -> None:
    if scatter.ideal is not None:
        axes.axvline(scatter.ideal, color=GOAL, lw=0.9, zorder=1)
    if scatter.band:
        axes.update_datalim([(bound, scatter.runs[0].y) for bound in scatter.band if bound is not None])
        axes.autoscale_view()
        ends = axes.set_xlim(axes.get_xlim())
        low, high = (end if bound is None else bound for bound, end in zip(scatter.band, ends, strict=True))
        axes.axvspan(low, high, color=GOAL, alpha=0.12, lw=0, zorder=0)
