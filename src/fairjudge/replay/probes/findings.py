"""The findings on each kind of mitigation as they are gathered, and the words for their evidence."""

from collections.abc import Iterable

from fairjudge.core.probe_facts import Probe, ProbeFinding, ProbeVerdict
from fairjudge.core.vocabulary import Kind
from fairjudge.replay.probes.notes import Place, View
from fairjudge.replay.probes.runner import Conditions, Observation, ProbeRunner
from fairjudge.replay.twin_runner import Difference, difference

_STRENGTH = {"absent": 0, "possible": 1, "acts": 2}


class Findings:
    def __init__(self, runner: ProbeRunner, conditions: Conditions) -> None:
        self.runner, self.conditions = runner, conditions
        self.column = " and ".join(f"`{name}`" for name in runner.tables.train.protected)
        self.by_kind: dict[Kind, ProbeFinding] = {}
        self.probes: list[Probe] = []
        self.could_be_input = False

    def add(self, kinds: Iterable[Kind], verdict: ProbeVerdict, reason: str, place: Place | None = None) -> None:
        """Record a finding for each kind that has no stronger one: movement outranks stillness."""
        for kind in kinds:
            if kind not in self.by_kind or _STRENGTH[verdict] > _STRENGTH[self.by_kind[kind].verdict]:
                self.by_kind[kind] = ProbeFinding(
                    kind=kind, verdict=verdict, reason=reason, span=self.runner.span(place)
                )

    def active(self, verdict: ProbeVerdict) -> set[Kind]:
        return {kind for kind, finding in self.by_kind.items() if finding.verdict == verdict and kind.active}

    def compare(self, altered: str, before: Observation, after: Observation, conditions: Conditions) -> Difference:
        """Record one probe, and return how far it moved the submission."""
        moved = difference(before.predictions, after.predictions)
        fixed = {
            "the column as a model's input": conditions.blank,
            "stratified splits": conditions.unstratified,
            "random streams": conditions.pinned,
            "the script's branches": after.held,
        }
        held = tuple(what for what, is_fixed in fixed.items() if is_fixed)
        self.probes.append(Probe(altered=altered, changed=moved.flipped, scores_moved=moved.scores_moved, held=held))
        return moved

    def shuffling(self, rows: str, moved: Difference) -> str:
        """Return "shuffling `sex` in the test rows changes 12 of 300 predictions"."""
        count = f"{moved.flipped or 'none'} of {self.runner.twins.answers.size} predictions"
        change = "the scores" if moved and not moved.flipped else count
        aside = ", other than as a model's input," if self.conditions.blank else ""
        return f"shuffling {self.column} in the {rows} rows{aside} changes {change}"


def name_of(views: list[View]) -> str:
    names = {view.fit.model[:60] for view in views if view.fit and view.fit.model}
    return f"`{names.pop()}`" if len(names) == 1 else "the submitted model"


def place_of(views: list[View]) -> Place | None:
    return next((view.fit.place for view in views if view.fit), None)
