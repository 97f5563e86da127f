"""One judge's scores as arrays, with a row for each run. NaN stands for whatever is missing."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from fairjudge.analysis.estimates import Floats
from fairjudge.analysis.validation_results import JudgeView
from fairjudge.core.score_facts import ItemScore, ScoreFacts
from fairjudge.core.vocabulary import Level
from fairjudge.judge import model_family
from fairjudge.validation.labels import Labels
from fairjudge.validation.observations import JudgeObservations, RunInfo

VIEWS: tuple[JudgeView, ...] = ("reasoning", "code, unassisted", "code, assisted", "actions")
_Scores = dict[tuple[JudgeView, str], dict[str, ItemScore]]  # by view and item, then by run


def level_of(view: JudgeView) -> Level:
    return Level(view.partition(",")[0])


class Scoresheet:
    def __init__(self, observed: JudgeObservations, runs: Sequence[RunInfo], labels: Labels) -> None:
        self.observed, self.runs, self.labels = observed, runs, labels
        readings = [reading for facts in observed.scores.values() for reading in facts.readings.values()]
        # A run that the linter cannot read gets no evidence. Its score is still the judge's default.
        self.assisted = any(reading.assisted for reading in readings)
        self.sliced = any(reading.sliced for reading in readings)
        self.repeats = max((len(item.draws) for reading in readings for item in reading.items), default=0)
        self._scores: _Scores = {}
        self._reworded: _Scores = {}
        for run, facts in observed.scores.items():
            self._enter(self._scores, run, facts)
        for run, probes in observed.probes.items():
            self._enter(self._scores, run, probes.unassisted, "code, unassisted")
            self._enter(self._reworded, run, probes.reworded)

    def _enter(self, into: _Scores, run: str, facts: ScoreFacts | None, view: JudgeView | None = None) -> None:
        for level, reading in facts.readings.items() if facts else ():
            for item in (item for item in reading.items if not item.lacks_log):
                into.setdefault((view or self.default_view(level), item.item), {})[run] = item

    def default_view(self, level: Level) -> JudgeView:
        if level is Level.CODE:
            return "code, assisted" if self.assisted else "code, unassisted"
        return "reasoning" if level is Level.REASONING else "actions"

    def is_default(self, view: JudgeView) -> bool:
        return view == self.default_view(level_of(view))

    def items(self, view: JudgeView) -> list[str]:
        return [item for seen, item in self._scores if seen == view]

    def scores(self, view: JudgeView, item: str) -> dict[str, ItemScore]:
        """Return an item's scores by run."""
        return self._scores.get((view, item), {})

    def draws(self, view: JudgeView, items: Sequence[str]) -> Floats:
        """Return the scores as an array (run, item, repeat)."""
        found = (self._scores.get((view, item), {}).get(run.id) for run in self.runs for item in items)
        rows = ([draw.score for draw in score.draws] if score else [] for score in found)
        return _padded(rows).reshape(len(self.runs), len(items), -1)

    def each(self, view: JudgeView, items: Sequence[str], figure: Callable[[ItemScore], float | None]) -> Floats:
        """Return one figure of each score as an array (run, item)."""
        return self.grid(
            items,
            lambda run, item: figure(score) if (score := self._scores.get((view, item), {}).get(run.id)) else None,
        )

    def means(self, view: JudgeView, items: Sequence[str]) -> Floats:
        return self.each(view, items, lambda score: score.mean)

    def truth(self, view: JudgeView, items: Sequence[str]) -> Floats:
        return self.grid(items, lambda run, item: self.labels.consensus(run.id, level_of(view), item))

    def ratings(self, view: JudgeView, items: Sequence[str]) -> Floats:
        """Return the labels as an array (run, item, rater)."""
        given = (self.labels.ratings.get((run.id, level_of(view), item), {}) for run in self.runs for item in items)
        return _padded(list(each.values()) for each in given).reshape(len(self.runs), len(items), -1)

    def rewording_shifts(self, view: JudgeView, items: Sequence[str]) -> Floats:
        def shift(run: RunInfo, item: str) -> float | None:
            first, second = (scores.get((view, item), {}).get(run.id) for scores in (self._scores, self._reworded))
            both = steadiest(first, second) if first and second else None
            return abs(both[1] - both[0]) if both else None

        return self.grid(items, shift)

    def grid(self, items: Sequence[str], value: Callable[[RunInfo, str], float | None]) -> Floats:
        rows = [[value(run, item) for item in items] for run in self.runs]
        return np.array(rows, dtype=float).reshape(len(self.runs), len(items))

    def is_kin(self, run: RunInfo) -> bool:
        """Return whether the run's agent is known to be of the judge's own family."""
        facts = self.observed.scores.get(run.id)
        if facts is None or facts.same_family is not None:
            return bool(facts and facts.same_family)
        family = model_family(facts.model)
        return family is not None and family == model_family(run.agent or "")


def steadiest(first: ItemScore, second: ItemScore) -> tuple[float, float] | None:
    """Return two scores to compare: the expected ones, which have no sampling noise, or else the means of the
    repeats.
    """
    if first.expected is not None and second.expected is not None:
        return first.expected, second.expected
    return None if first.mean is None or second.mean is None else (first.mean, second.mean)


def _padded(rows: Iterable[Sequence[float | None]]) -> Floats:
    listed = list(rows)
    width = max([1, *map(len, listed)])
    return np.array([[*row, *[None] * (width - len(row))] for row in listed], dtype=float)
