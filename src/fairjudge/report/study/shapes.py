"""What a table and a figure of the Study hold, apart from how they are written or drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Key = tuple[str, ...]  # a group's value for each grouping, such as ("AIDE", "hint")
Format = Callable[[float], str]


def percent(share: float) -> str:
    """Return a share in whole percent. Only none is 0%, and only all is 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def points(change: float) -> str:
    """Return a change in a share, in percentage points."""
    return f"{100 * change:+.0f}" if round(100 * change) else "0"


def decimals(value: float) -> str:
    """Return three decimals, or three digits of a number that those would not suit."""
    return (
        f"{value:.3g}"
        if 0 < abs(value) < 0.001 and round(value, 12)
        else f"{value:z.{0 if abs(value) >= 1000 else 3}f}"
    )


def label_of(key: Key) -> str:
    return " · ".join(filter(None, key))


@dataclass(frozen=True, kw_only=True)
class GridCell:
    """One measure of one group."""

    key: Key
    measure: str
    value: float | None
    low: float | None = None
    high: float | None = None
    count: str = ""  # such as "3/7" or "n=7"
    write: Format = decimals
    runs: Sequence[float] = ()  # single runs, to draw beside their mean


@dataclass(frozen=True, kw_only=True)
class Grid:
    """Groups by measures. It is drawn as points with intervals, or as a heat map."""

    name: str  # of its files
    title: str
    note: str
    intervals: str = ""  # what they are, such as "Wilson's 95% intervals"
    headings: Key  # what the parts of a key are
    cells: Sequence[GridCell]
    drawn_as: Literal["intervals", "heat"] = "intervals"
    limits: tuple[float, float] | None = None  # of the axis or the shades; None fits each measure
    zero: bool = False  # whether 0 is marked, as for a change

    @property
    def keys(self) -> list[Key]:
        return list(dict.fromkeys(cell.key for cell in self.cells))

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(cell.measure for cell in self.cells))

    def lookup(self) -> dict[tuple[Key, str], GridCell]:
        return {(cell.key, cell.measure): cell for cell in self.cells}


@dataclass(frozen=True, kw_only=True)
class ScatterPoint:
    key: Key  # its group, or a baseline's name
    x: float
    y: float
    x_interval: tuple[float, float] | None = None
    y_interval: tuple[float, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Scatter:
    name: str
    title: str
    note: str
    x: str
    y: str
    runs: Sequence[ScatterPoint]  # in the order of their groups
    means: Sequence[ScatterPoint] = ()
    baselines: Sequence[ScatterPoint] = ()
    ideal: float | None = None
    band: tuple[float | None, float | None] | None = None
    front: Sequence[tuple[float, float]] = ()  # the runs on the Pareto front


@dataclass(frozen=True, kw_only=True)
class StudyTable:
    """`rows` are the CSV file and the frame. LaTeX has the grids, or the rows of a table that has none."""

    name: str
    title: str
    rows: Sequence[dict[str, object]]
    grids: Sequence[Grid] = ()
    scatters: Sequence[Scatter] = ()
