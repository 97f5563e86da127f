"""How often each element survives, over a study. Every rate comes with the counts behind it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from fairjudge.analysis.specification.cells import CellStatus, Column
from fairjudge.analysis.specification.tracing import Consequence, RunClass, SpecificationTrace
from fairjudge.core.specification import DecisionTopic, Element

ALL = "all"  # the row that pools every element


@dataclass(frozen=True, kw_only=True)
class SurvivalRate:
    element: str
    column: str
    rate: float | None  # yes / decided
    yes: int
    decided: int  # yes or no
    undetermined: int
    not_applicable: int


class SurvivalCounts:
    """Counts over runs. It keeps no trace, so a study of any size fits in it."""

    def __init__(self, traces: Iterable[SpecificationTrace] = ()) -> None:
        self.runs = 0
        self.classes: Counter[RunClass | None] = Counter()  # None counts the undetermined
        self.topics: Counter[DecisionTopic] = Counter()  # runs with a decision on each
        self.outcomes: Counter[Consequence] = Counter()
        self._cells: Counter[tuple[str, Column, CellStatus]] = Counter()
        for trace in traces:
            self.add(trace)

    def add(self, trace: SpecificationTrace) -> None:
        self.runs += 1
        self.classes[trace.classed.name] += 1
        self.topics.update({decision.topic for decision in trace.decisions})
        if trace.enforcement:
            self.outcomes[trace.enforcement.outcome] += 1
        for element, row in trace.matrix.items():
            self._cells.update((name, column, cell.status) for column, cell in row.items() for name in (element, ALL))

    def rates(self) -> list[SurvivalRate]:
        """Return the rates for each element that some run's task states, and then for all of them together."""
        stated = {name for name, _, _ in self._cells}
        return [self._rate(str(name), column) for name in (*Element, ALL) if name in stated for column in Column]

    def _rate(self, name: str, column: Column) -> SurvivalRate:
        yes = self._cells[name, column, "yes"]
        decided = yes + self._cells[name, column, "no"]
        return SurvivalRate(
            element=name,
            column=column.value,
            rate=yes / decided if decided else None,
            yes=yes,
            decided=decided,
            undetermined=self._cells[name, column, "undetermined"],
            not_applicable=self._cells[name, column, "not_applicable"],
        )
