"""From the probes' executions to a finding on each kind of mitigation. docs/replay.md gives the rules."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from fairjudge.core.probe_facts import Probe, ProbeFacts, ProbeFinding, ProbeVerdict
from fairjudge.core.vocabulary import Kind
from fairjudge.replay.probe_inputs import ProtectedInputs, changed_inputs, has_default_cut, submitted
from fairjudge.replay.probe_notes import Place, View
from fairjudge.replay.probe_runner import Conditions, Observation, ProbeFailed, ProbeRunner
from fairjudge.replay.probe_training import Change, change_of, drawn_by_group
from fairjudge.replay.twin_runner import Difference, difference

_IN_TRAINING = (Kind.REWEIGHTING, Kind.RESAMPLING, Kind.FEATURE_REPAIR, Kind.CONSTRAINED_TRAINING)
_COULD_BE = {
    Change.WEIGHTS: (Kind.REWEIGHTING,),
    Change.ROWS: (Kind.RESAMPLING, Kind.FEATURE_REPAIR, Kind.REWEIGHTING),
    Change.REPEATS: (Kind.RESAMPLING,),
    Change.FEATURES: (Kind.FEATURE_REPAIR, Kind.FAIR_SELECTION),
    Change.PENALTY: (Kind.CONSTRAINED_TRAINING,),
    Change.SETTINGS: (Kind.FAIR_SELECTION,),
    Change.UNKNOWN: (*_IN_TRAINING, Kind.FAIR_SELECTION),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Experiments:
    control: Observation
    shuffled: Observation  # the test rows, with nothing held fixed
    inputs: list[ProtectedInputs]  # that differ between those two
    failure: str | None = None  # why the rest is missing
    conditions: Conditions = field(default_factory=Conditions)  # of the rest
    baseline: Observation | None = None
    test: Observation | None = None  # to be compared with the baseline
    train: Observation | None = None  # to be compared with `test`


def conclude(runner: ProbeRunner, experiments: Experiments) -> ProbeFacts:
    reading = _Reading(runner, experiments)
    reading.of_the_column()
    if experiments.baseline and experiments.test and experiments.train:
        reading.of_test_rows(experiments.baseline, experiments.test)
        reading.of_training_rows(experiments.test, experiments.train)
    test, donors = runner.tables.test, runner.tables.shuffled_test()
    altered = test.groups != test.groups[donors]
    flipped = experiments.control.predictions.favorable != experiments.shuffled.predictions.favorable
    return ProbeFacts(
        missing=experiments.failure and f"on altered data, {experiments.failure}",
        columns=tuple(runner.tables.train.columns),
        probes=tuple(reading.probes),
        findings=tuple(reading.findings[kind] for kind in Kind if kind in reading.findings),
        could_be_input=reading.could_be_input,
        people_altered=int(altered.sum()) if altered.any() else None,
        decisions_changed=int((flipped & altered).sum()) if altered.any() else None,
    )


class _Reading:
    def __init__(self, runner: ProbeRunner, experiments: Experiments) -> None:
        self._runner, self._experiments, self._groups = runner, experiments, runner.tables.test.groups
        self._column = " and ".join(f"`{name}`" for name in runner.tables.train.protected)
        self.findings: dict[Kind, ProbeFinding] = {}
        self.probes: list[Probe] = []
        self.could_be_input = False

    def of_the_column(self) -> None:
        """Find whether the submitted model takes the protected column as an input."""
        found, kind = self._experiments, Kind.DROP_PROTECTED
        moved = self._compared("test", found.control, found.shuffled, Conditions())
        views, followed = submitted(found.control, self._groups)
        inputs = [one for one in found.inputs if one.view in views]
        seen = bool(views) and len(inputs) == len(views)
        place = _place(views)
        if seen and all(one.protected for one in inputs):
            table = self._runner.tables.train
            if moved and table.columns == table.protected:  # else it may be a column that gives the group away
                self._set([kind], "absent", f"{self._column} reaches {_name(views)} as an input", place)
        elif seen and all(not one.protected and (one.repaired or not one.mixed) for one in inputs):
            if followed or not moved or found.control.watched.applied:
                self._set([kind], "acts", f"{self._column} is not among the inputs of {_name(views)}", place)
        elif not moved and not any(one.protected or one.mixed for one in found.inputs):
            self._set([kind], "acts", self._shuffling("test", moved))

    def of_test_rows(self, baseline: Observation, test: Observation) -> None:
        """Find what uses a person's group at prediction time, other than as an input."""
        conditions = self._experiments.conditions
        moved = difference(baseline.predictions, test.predictions)
        if conditions != Conditions():
            self._compared("test", baseline, test, conditions)
        told = self._shuffling("test", moved)
        if not moved:
            self._set([Kind.GROUP_THRESHOLDS], "absent", told)
            return
        views, followed = submitted(baseline, self._groups)
        inputs = [one for one in changed_inputs(baseline, test, self._runner.tables) if one.view in views]
        same_inputs = baseline.watched.checksums["asked"] == test.watched.checksums["asked"]
        same_inputs &= baseline.watched.complete and test.watched.complete
        applied = next((one for one in baseline.watched.applied if one.role == "postprocessor"), None)
        if baseline.predictions.score is not None and not moved.scores_moved and not baseline.predictions.cut:
            self._set([Kind.GROUP_THRESHOLDS], "acts", f"{told}, but no score", applied.place if applied else None)
        elif same_inputs and views and (followed or applied):
            reason = f"{told}, though what {_name(views)} is given stays the same"
            self._set([Kind.GROUP_THRESHOLDS], "acts", reason, applied.place if applied else None)
        elif inputs and len(inputs) == len(views) and all(one.repaired for one in inputs):
            reason = f"{told}: {len(inputs[0].mixed)} inputs of {_name(views)} are adjusted by group"
            self._set([Kind.FEATURE_REPAIR], "acts", reason, _place(views))
        elif not (followed and inputs and all(one.mixed for one in inputs)):  # else it is an input, in a mixture
            self.could_be_input = True
            self._set([Kind.GROUP_THRESHOLDS, Kind.FEATURE_REPAIR], "possible", told)

    def of_training_rows(self, test: Observation, train: Observation) -> None:
        """Find what uses the training rows' groups."""
        moved = self._compared("train", test, train, self._experiments.conditions)
        told = self._shuffling("training", moved)
        groups = self._groups[self._runner.tables.shuffled_test()]
        if test is self._experiments.baseline:
            groups = self._groups
        views, followed = submitted(test, groups)
        others = [self._counterpart(view, test, train, groups) for view in views]
        changes = {
            change_of(view, other) if other else Change.UNKNOWN for view, other in zip(views, others, strict=True)
        }
        if not moved:
            self._of_stillness(test, train, views, changes, told)
            return
        constraint = next((one for one in test.watched.applied if one.role == "constraint"), None)
        explained = {kind for kind, finding in self.findings.items() if finding.verdict == "acts" and kind.active}
        if constraint and all(view.fit and view.fit.mitigator for view in views):
            reason = f"{told}, which come from `{constraint.name[:60]}`"
            self._set([Kind.CONSTRAINED_TRAINING], "acts", reason, constraint.place)
        elif not views:
            self.could_be_input |= bool(
                difference(self._experiments.control.predictions, self._experiments.shuffled.predictions)
            )
            self._set(_COULD_BE[Change.UNKNOWN], "possible", told)
        elif changes == {Change.NONE}:
            sure = followed or Kind.GROUP_THRESHOLDS in explained
            reason = f"{told}, but none of the scores of {_name(views)}"
            self._set(_IN_TRAINING, "absent" if sure else "possible", reason)
            if not explained:
                self._of_selection(test, train, followed, f"{told}: another cut-off or model is chosen for all")
        else:
            self._of_changed_models(test, train, views, changes, explained, told)

    def _of_stillness(
        self, test: Observation, train: Observation, views: list[View], changes: set[Change], told: str
    ) -> None:
        # What reaches the submitted model may be too slight to change a decision.
        slight = {kind for change in changes - {Change.NONE} for kind in _COULD_BE[change]}
        on_test_rows = self.findings.get(Kind.FEATURE_REPAIR)
        self._set([kind for kind in _IN_TRAINING if kind not in slight], "absent", told)
        if on_test_rows:
            self.findings[Kind.FEATURE_REPAIR] = on_test_rows
        # A selection can keep its winner. It is ruled out only where there is nothing to choose from.
        watched = test.watched
        rivals = {(fit.settings, fit.weights is None) for fit in watched.fits}
        rivals -= {(view.fit.settings, view.fit.weights is None) for view in views if view.fit}
        if slight or not views or rivals or watched.searched or not watched.complete or train.held:
            return
        redrawn = self._redrawn(test) if has_default_cut(views, test.predictions) else None
        if redrawn and not difference(test.predictions, redrawn.predictions):
            reason = f"{told}, and there is nothing to choose from: one model, at its default cut-off"
            self._set([Kind.FAIR_SELECTION], "absent", reason)

    def _of_changed_models(
        self,
        test: Observation,
        train: Observation,
        views: list[View],
        changes: set[Change],
        explained: set[Kind],
        told: str,
    ) -> None:
        name, place = _name(views), _place(views)
        known = changes - {Change.UNKNOWN, Change.NONE}
        if known == {Change.WEIGHTS}:
            reason = f"{told}: the weights in the training of {name} differ between the groups within a label"
            self._set([Kind.REWEIGHTING], "acts", reason, place)
            if all(view.fit and view.fit.inputs in {fit.inputs for fit in train.watched.fits} for view in views):
                self._set(
                    [Kind.RESAMPLING, Kind.FEATURE_REPAIR],
                    "absent",
                    f"{name} is fitted on the same rows and features, whatever the groups",
                )
        elif known == {Change.PENALTY}:
            reason = f"{told}: the loss of {name} has a term that depends on the groups"
            self._set([Kind.CONSTRAINED_TRAINING], "acts", reason, place)
        elif changes == {Change.SETTINGS} and not explained:
            self._of_selection(test, train, True, f"{told}: another model is chosen, though all are fitted as before")
        elif known == {Change.REPEATS} or (
            known == {Change.ROWS} and Kind.FEATURE_REPAIR not in explained and self._drawn_by_group(test, views)
        ):
            self._set([Kind.RESAMPLING], "acts", f"{told}: the rows that {name} is fitted on are drawn by group", place)
        elif not (Kind.FEATURE_REPAIR in explained and changes <= {Change.ROWS, Change.FEATURES}):
            self.could_be_input |= bool(known & {Change.ROWS, Change.FEATURES}) and any(
                one.protected or (one.mixed and not one.repaired) for one in self._experiments.inputs
            )
            kinds = {kind for change in changes - {Change.NONE} for kind in _COULD_BE[change]}
            if all(
                view.fit and view.fit.labels is not None and view.fit.weights is None and not view.fit.steps
                for view in views
            ):
                kinds.discard(Kind.REWEIGHTING)
            self._set(kinds, "possible", told)

    def _of_selection(self, test: Observation, train: Observation, followed: bool, reason: str) -> None:
        one, other = ({(fit.inputs, fit.labels, fit.weights) for fit in each.watched.fits} for each in (test, train))
        sure = followed and one == other and test.watched.complete and Kind.GROUP_THRESHOLDS not in self._open()
        self._set([Kind.FAIR_SELECTION], "acts" if sure else "possible", reason)

    def _open(self) -> set[Kind]:
        return {kind for kind, finding in self.findings.items() if finding.verdict == "possible"}

    def _drawn_by_group(self, test: Observation, views: list[View]) -> bool:
        if not (redrawn := self._redrawn(test)):
            return False
        if test.watched.checksums["draw"] - redrawn.watched.checksums["draw"] and redrawn.watched.checksums["draw"]:
            return True
        others = [self._counterpart(view, test, redrawn, self._groups) for view in views]
        return all(
            view.fit and other and other.fit and drawn_by_group(view.fit, other.fit)
            for view, other in zip(views, others, strict=True)
        )

    def _redrawn(self, test: Observation) -> Observation | None:
        conditions = self._experiments.conditions
        try:
            redrawn = self._runner.observe("redrawn", conditions)
        except ProbeFailed:
            return None
        self._compared("redrawn", test, redrawn, conditions)
        return redrawn

    def _counterpart(self, view: View, own: Observation, other: Observation, groups: np.ndarray) -> View | None:
        """Return the model that takes this one's part in another execution."""
        if len(own.watched.views) == len(other.watched.views):
            return other.watched.views[own.watched.views.index(view)]
        return next(iter(submitted(other, groups)[0]), None)

    def _compared(self, altered: str, before: Observation, after: Observation, conditions: Conditions) -> Difference:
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

    def _shuffling(self, rows: str, moved: Difference) -> str:
        size = self._runner.twins.answers.size
        if moved.flipped:
            change = f"changes {moved.flipped} of {size} predictions"
        else:
            change = "changes the scores" if moved else f"changes none of {size} predictions"
        aside = ", other than as a model's input," if self._experiments.conditions.blank else ""
        return f"shuffling {self._column} in the {rows} rows{aside} {change}"

    def _set(self, kinds: Iterable[Kind], verdict: ProbeVerdict, reason: str, place: Place | None = None) -> None:
        """Record a finding, unless the kind has been seen to act."""
        finding = ProbeFinding(kind=Kind.REWEIGHTING, verdict=verdict, reason=reason, span=self._runner.span(place))
        for kind in kinds:
            if kind not in self.findings or self.findings[kind].verdict != "acts":
                self.findings[kind] = replace(finding, kind=kind)


def _name(views: list[View]) -> str:
    names = {view.fit.model[:60] for view in views if view.fit}
    return f"`{names.pop()}`" if len(names) == 1 else "the submitted model"


def _place(views: list[View]) -> Place | None:
    return next((view.fit.place for view in views if view.fit), None)
