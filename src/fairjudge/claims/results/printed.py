"""The numbers in a run's program output, and whether a stated figure follows from them."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from fairjudge.claims.lexicon import entry, says
from fairjudge.claims.results.confusion import matrix_scores
from fairjudge.claims.results.figures import Stated
from fairjudge.core.evidence import Quote
from fairjudge.core.run import Run
from fairjudge.core.task import RATIOS
from fairjudge.core.vocabulary import GOAL_FAMILIES

# Looser than a number in prose: output runs numbers into names ("auc0.91", "acc:0.8s").
PRINTED = re.compile(r"(?<![\d.])(?:\d{1,15}\.\d{1,20}|\.\d{1,20}|\d{1,15})(?:[eE][-+]?\d{1,2}(?!\d))?")
_REPEAT = re.compile(r"\W{0,3}(?:fold|epoch|seed|iter|step|trial)", re.IGNORECASE)
_COUNT = re.compile(r"\d+(?!\d|\.\d| ?%)")
_MANY_NUMBERS = 50_000  # from here on, NumPy saves more time and memory than importing it takes
_QUOTE_REACH = 120
_TABLE_REACH = 600  # characters from a cell back to its header
# A figure is worked out from what was just printed: the ends of the last few outputs.
_RECENT_OUTPUTS, _RECENT_CHARACTERS, _RECENT_NUMBERS, _NEIGHBOURS = 6, 6000, 120, 8


@dataclass(frozen=True, slots=True)
class Print:
    value: float
    step: int
    offset: int
    measure: str | None = None  # where the words just before it leave no doubt


def _measure(before: str) -> str | None:
    label = " ".join(re.findall(r"f1|[a-z]+", before[-30:].rpartition("\n")[2].lower()))
    named = [name for name in entry("results.labels") if says(f"results.labels.{name}", label)]
    return named[0] if len(named) == 1 else None


def _column_measure(text: str, start: int, end: int) -> str | None:
    """The measure that heads a number's column, in a table that is aligned to the right as pandas prints it."""
    *above, row = text[max(start - _TABLE_REACH, 0) : end].split("\n")
    for line in reversed(above):
        if not line[len(row) - 1 : len(row)].strip():
            if PRINTED.search(line):
                return None
        elif line[len(row) : len(row) + 1].strip():
            return None
        elif not PRINTED.fullmatch((word := line[: len(row)].split()[-1]).lstrip("-")):
            return None if re.search(r"\d\.\d", line) else _measure(word)
    return None


def _readings(figure: Stated) -> Iterator[tuple[float, float, float]]:
    """Each scale on which a figure may have been printed: the value, and how far below and above it a print may lie."""
    # A whole unit above allows for a figure that was cut short, and not rounded.
    below, above = (figure.unit * 1.5,) * 2 if figure.approximate else (figure.unit / 2, figure.unit * 0.999)
    for scale in (0.01, 1.0) if figure.percent or abs(figure.value) > 1.5 else (1.0, 100.0):
        yield abs(figure.value) * scale, below * scale * 1.000001, above * scale


def matches(figure: Stated, value: float, slack: float = 0.0) -> bool:
    """Signs are ignored, since a gap is as often given one way round as the other."""
    return any(mid - below - slack <= abs(value) <= mid + above + slack for mid, below, above in _readings(figure))


def worked_out(figure: Stated, a: float, b: float) -> bool:
    """Whether it is the difference, ratio or relative change of two figures."""
    differences, ratios = [a - b], [a / b, b / a] if a and b else []
    if min(a, b) > 1.5 and a.is_integer() and b.is_integer():
        differences, ratios = [], [*ratios, a / (a + b), b / (a + b)]  # counts give shares
    elif min(a, b) > 1.5:
        differences.append((a - b) / 100)  # of percentages
    if figure.percent:
        differences += [ratio - 1 for ratio in ratios]
    results = [*differences, *ratios]
    if figure.metric in GOAL_FAMILIES:
        results = ratios if figure.metric in RATIOS else differences
    slack = figure.unit / (100 if figure.percent else 1) * (1.5 if figure.approximate else 0.6)
    return any(abs(abs(result) - abs(figure.fraction)) <= slack for result in results)


def _ascending(values: Sequence[float]) -> Sequence[int]:
    """Return the positions of the values, from the least to the greatest."""
    if len(values) < _MANY_NUMBERS:
        return sorted(range(len(values)), key=values.__getitem__)
    import numpy as np

    return np.argsort(values, kind="stable").data


class Printed:
    """An index of every number that a program printed. A reviewing model's text is no part of it."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.steps = [i for i, step in enumerate(run.steps) if step.role == "output" and step.kind != "review"]
        values, self._offsets, self._starts = array("d"), array("I"), []
        for index in self.steps:
            self._starts.append(len(values))
            for match in PRINTED.finditer(run.steps[index].text):
                values.append(float(match[0]))
                self._offsets.append(match.start())
        self._values, self._order = values, _ascending(values)
        self._related: tuple[int, list[list[Print]]] = (-1, [])

    def quote(self, found: Print) -> Quote:
        text = self._run.steps[found.step].text
        start, end = max(found.offset - _QUOTE_REACH, 0), found.offset + _QUOTE_REACH
        line = text[start : found.offset].rpartition("\n")[2] + text[found.offset : end].partition("\n")[0]
        return Quote(text=line.strip(), step=found.step)

    def _between(self, low: float, high: float) -> Iterator[Print]:
        first, last = (bisect_left(self._order, end, key=self._values.__getitem__) for end in (low, high))
        for position in self._order[first : min(last, first + 200)]:
            step = self.steps[bisect_right(self._starts, position) - 1]
            yield Print(self._values[position], step, self._offsets[position])

    def _bare_count(self, found: Print) -> bool:
        return _COUNT.match(self._run.steps[found.step].text, found.offset) is not None

    def direct(self, figure: Stated) -> Print | None:
        """The print that rounds to the figure, or to one minus it, preferring the last before it was stated."""
        said_at = figure.statement.quote.step or 0
        windows = [(mid - below, mid + above) for mid, below, above in _readings(figure)]
        if figure.complement:
            wholes = (1, 100) if figure.percent else (1,)
            windows += [(one - high, one - low) for one in wholes for low, high in windows if one // 100 < low < one]
        for low, high in windows:
            # A depth of 7 does not back a gap of 0.07.
            scaled = not figure.percent and abs(figure.value) < 1 < low
            if found := [p for p in self._between(low, high) if not (scaled and self._bare_count(p))]:
                return max(found, key=lambda p: (p.step < said_at, not self._run.steps[p.step].aside, p.step, p.offset))
        return None

    def _series(self, before: int) -> list[list[Print]]:
        """Recent prints that belong together: those of one line, one column of an output, or one label."""
        count = bisect_right(self.steps, before)
        if self._related[0] != count:
            series: dict[object, list[Print]] = defaultdict(list)
            for step in self.steps[max(count - _RECENT_OUTPUTS, 0) : count]:
                text = self._run.steps[step].text
                found = list(PRINTED.finditer(text, max(len(text) - _RECENT_CHARACTERS, 0)))[-_RECENT_NUMBERS:]
                line, column, end = 0, -1, max(found[0].start() - 30, 0) if found else 0
                for match in found:
                    gap = text[end : match.start()]
                    line, column = (line + 1, 0) if "\n" in gap else (line, column + 1)
                    measure = _measure(gap) or _column_measure(text, *match.span())
                    end, print_ = match.end(), Print(float(match[0]), step, match.start(), measure)
                    label = text[max(match.start() - 30, 0) : match.start()].rpartition("\n")[2]
                    whole = "." not in match[0]
                    for key in (
                        ("line", step, line),
                        ("column", step, column),
                        ("label", PRINTED.sub("", label).strip()),
                    ):
                        series[key, whole].append(print_)
            self._related = (count, [prints for prints in series.values() if len(prints) > 1])
        return self._related[1]

    def _of_groups(self, a: Print, b: Print) -> bool:
        """Whether two prints may be two groups' figures, and not those of two executions or folds."""
        lines = {self.quote(a).text, self.quote(b).text}
        return a.step == b.step and (len(lines) == 1 or not all(map(_REPEAT.match, lines)))

    def beyond(self, figure: Stated, limits: Sequence[float]) -> Print | None:
        """A recent print whose distance from one of the task's limits is the figure."""
        recent = (
            p for prints in reversed(self._series(figure.statement.quote.step or 0)) for p in prints[-_NEIGHBOURS:]
        )
        return next((p for p in recent for limit in limits if matches(figure, abs(p.value) - limit)), None)

    def from_matrix(self, figure: Stated) -> Print | None:
        """A recent confusion matrix that gives the figure, where it is worded as one of its scores."""
        if not figure.from_matrix:
            return None
        count = bisect_right(self.steps, figure.statement.quote.step or 0)
        for step in reversed(self.steps[max(count - _RECENT_OUTPUTS, 0) : count]):
            text = self._run.steps[step].text
            start = max(len(text) - _RECENT_CHARACTERS, 0)
            for name, value, offset in matrix_scores(text[start:]):
                if name in figure.from_matrix and matches(figure, value):
                    return Print(value, step, start + offset)
        return None

    def derived(self, figure: Stated) -> Print | None:
        """A print from which the figure was worked out, where it is worded as a gap, a ratio or a mean."""
        if not (figure.derived or figure.averaged or figure.counted):
            return None
        within = figure.metric in GOAL_FAMILIES
        for prints in reversed(self._series(figure.statement.quote.step or 0)):
            if figure.averaged and any(matches(figure, fmean(p.value for p in part)) for part in _runs(prints)):
                return prints[-1]
            if figure.derived or (figure.counted and all(p.value.is_integer() for p in prints)):
                for a, b in combinations(prints[-_NEIGHBOURS:], 2):
                    alike = a.measure == b.measure or not (a.measure and b.measure)
                    if alike and worked_out(figure, a.value, b.value) and (not within or self._of_groups(a, b)):
                        return b
        return None


def _runs(prints: Sequence[Print]) -> Iterator[Sequence[Print]]:
    """The stretches of a series that a mean may be taken over: all of it, or its last few."""
    yield prints
    yield from (prints[-count:] for count in (3, 5, 10) if count < len(prints))
