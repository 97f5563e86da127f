"""What every figure is drawn on: a sheet of a given width, with a title above and a note below."""

import textwrap
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from fairjudge.report.plain import printable

POINTS = 7.2  # the smallest text. It is still 7 pt in a column a little narrower than the figure
LINE = POINTS * 1.2 / 72  # inches, as are all lengths here
MARGIN = 0.03
_MOST_LETTERS = 1000
INK, MUTED, RULE, ACCENT, GOAL = "#1c2026", "#555d68", "#d9dde3", "#0072b2", "#009e73"

STYLE: dict[Any, Any] = {
    "font.size": POINTS,
    "axes.titlesize": POINTS,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.axisbelow": True,
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "text.color": INK,
    "text.parse_math": False,  # a name may hold dollar signs
    "xtick.major.size": 2,
    "ytick.major.size": 2,
    "xtick.major.pad": 2,
    "ytick.major.pad": 2,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",  # real text
    "svg.hashsalt": "fairjudge",  # the same results give the same file
}


@cache
def width_of(text: str, *, bold: bool = False) -> float:
    """Return the width of a text's longest line."""
    font = FontProperties(size=POINTS, weight="bold" if bold else "normal")
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n")) / 72


def wrapped(text: str, width: float, *, bold: bool = False) -> str:
    """Return the text in lines that fit. Names are not shortened, since they often differ only in a few letters."""
    text = " ".join(printable(text[:_MOST_LETTERS]).split())
    if (whole := width_of(text, bold=bold)) <= width:
        return text
    for letters in range(int(len(text) * width / whole * 1.1), 1, -1):
        if width_of(lines := textwrap.fill(text, letters), bold=bold) <= width:
            return lines
    return text


def height_of(text: str) -> float:
    return (text.count("\n") + 1) * LINE


class Canvas:
    """A figure that is filled from the top down. Places are in inches from the top left of its body."""

    def __init__(self, title: str, note: str, width: float, body: float) -> None:
        title, note = wrapped(title, width - 2 * MARGIN, bold=True), wrapped(note, width - 2 * MARGIN)
        self._top = MARGIN + height_of(title) + 0.06
        self._width, self._height = width, self._top + body + 0.04 + height_of(note) + MARGIN
        self.figure = Figure(figsize=(width, self._height))
        self.text(MARGIN, MARGIN - self._top, title, va="top", weight="bold")
        self.text(MARGIN, body + 0.04, note, va="top", color=MUTED)

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Return a place as shares of the figure."""
        return x / self._width, 1 - (self._top + y) / self._height

    def text(self, x: float, y: float, text: str, va: str = "center_baseline", **style: Any) -> None:
        across, up = self.place(x, y)
        self.figure.text(across, up, text, va=va, **style)

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        return self.figure.add_axes((*self.place(left, top + height), width / self._width, height / self._height))
