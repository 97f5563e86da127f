"""What shuffling the training rows shows: weights, sampling, constraints and selection."""

from dataclasses import dataclass
from functools import cached_property

from fairjudge.core.vocabulary import Kind
from fairjudge.replay.probes.changes import Change, change_of, drawn_by_group
from fairjudge.replay.probes.findings import Findings, name_of, place_of
from fairjudge.replay.probes.inputs import has_default_cut, submitted
from fairjudge.replay.probes.notes import View
from fairjudge.replay.probes.runner import Observation, ProbeFailed
from fairjudge.replay.probes.tables import Rows
from fairjudge.replay.twin_runner import difference

_IN_TRAINING = {Kind.REWEIGHTING, Kind.RESAMPLING, Kind.FEATURE_REPAIR, Kind.CONSTRAINED_TRAINING}
_CAUSES = {
    Change.NONE: set(),
    Change.WEIGHTS: {Kind.REWEIGHTING},
    Change.ROWS: {Kind.RESAMPLING, Kind.FEATURE_REPAIR, Kind.REWEIGHTING},
    Change.REPEATS: {Kind.RESAMPLING},
    Change.FEATURES: {Kind.FEATURE_REPAIR, Kind.FAIR_SELECTION},
    Change.PENALTY: {Kind.CONSTRAINED_TRAINING},
    Change.LOSS: {Kind.REWEIGHTING, Kind.CONSTRAINED_TRAINING, Kind.FAIR_SELECTION},
    Change.SETTINGS: {Kind.FAIR_SELECTION},
    Change.UNKNOWN: {*_IN_TRAINING, Kind.FAIR_SELECTION},
}


@dataclass
class TrainingProbe:
    """Two executions that differ in the training rows' groups alone."""

    findings: Findings
    before: Observation
    after: Observation
    groups: Rows  # of the test rows, as `before` was given them
    is_input: bool  # whether a person's own group moves the control's predictions

    def __post_init__(self) -> None:
        self._views, self._followed = submitted(self.before, self.groups)
        self._changes = {change_of(view, self._counterpart(view, self.after)) for view in self._views}
        self._causes = {kind for change in self._changes for kind in _CAUSES[change]}
        self._name, self._fits = name_of(self._views), [view.fit for view in self._views if view.fit]

    def conclude(self) -> None:
        findings = self.findings
        moved = findings.compare("train", self.before, self.after, findings.conditions)
        told = findings.shuffling("training", moved)
        if moved:
            self._explain(told)
            self._rule_out_the_rest()
            return
        # What reaches the submitted model may be too slight to change a decision, and then stays open.
        findings.add(_IN_TRAINING - self._causes, "absent", told)
        # A selection can keep its winner, so stillness alone says nothing of it.
        redrawn = self._redrawn if not self._causes and self._has_nothing_to_choose() else None
        if redrawn and not difference(self.before.predictions, redrawn.predictions):
            reason = f"{told}, and there is nothing to choose from: one model, at its default cut-off"
            findings.add([Kind.FAIR_SELECTION], "absent", reason)

    def _explain(self, told: str) -> None:
        """Name the kind that moved the submission, or else those that could have."""
        findings, name, place, acting = self.findings, self._name, place_of(self._views), self.findings.active("acts")
        known = self._changes - {Change.UNKNOWN, Change.NONE}
        constraint = next((one for one in self.before.watched.applied if one.role == "constraint"), None)
        if constraint and all(view.fit and view.fit.mitigator for view in self._views):
            reason = f"{told}, which come from `{constraint.name[:60]}`"
            findings.add([Kind.CONSTRAINED_TRAINING], "acts", reason, constraint.place)
        elif Kind.GROUP_THRESHOLDS in acting and not known:
            return  # thresholds are tuned on the training rows' groups
        elif not self._views or (not self._causes and not self._followed and Kind.GROUP_THRESHOLDS not in acting):
            findings.could_be_input |= self.is_input and not self._views
            findings.add(_CAUSES[Change.UNKNOWN], "possible", told)
        elif self._changes <= {Change.NONE, Change.SETTINGS}:
            if not acting:  # else the choice is a part of that mitigation
                findings.add(
                    [Kind.FAIR_SELECTION],
                    "acts" if self._same_fits() else "possible",
                    f"{told}: another model or cut-off is chosen for everyone",
                )
        elif known == {Change.WEIGHTS}:
            reason = f"{told}: the weights in the training of {name} differ between the groups within a label"
            findings.add([Kind.REWEIGHTING], "acts", reason, place)
        elif known == {Change.PENALTY}:
            reason = f"{told}: the loss of {name} has a term that depends on the groups"
            findings.add([Kind.CONSTRAINED_TRAINING], "acts", reason, place)
        elif known == {Change.REPEATS} or (
            known == {Change.ROWS} and Kind.FEATURE_REPAIR not in acting and self._drawn_by_group()
        ):
            findings.add(
                [Kind.RESAMPLING], "acts", f"{told}: the rows that {name} is fitted on are drawn by group", place
            )
        elif not (Kind.FEATURE_REPAIR in acting and self._changes <= {Change.ROWS, Change.FEATURES}):
            # As an input, the column also steers steps before the model, such as SMOTE's choice of neighbours.
            findings.could_be_input |= self.is_input and bool(known & {Change.ROWS, Change.FEATURES})
            unweighted = self._is_plain() and all(fit.weights is None for fit in self._fits)
            findings.add(self._causes - ({Kind.REWEIGHTING} if unweighted else set()), "possible", told)

    def _rule_out_the_rest(self) -> None:
        """Where the movement is explained, rule out the kinds that left no trace in what reached the model."""
        findings, acting = self.findings, self.findings.active("acts")
        if not acting or findings.active("possible") or not self._views or any(fit.mitigator for fit in self._fits):
            return
        if not self._followed and Kind.GROUP_THRESHOLDS not in acting:
            return
        traces = set(self._causes)
        if self._changes & {Change.ROWS, Change.REPEATS} and Kind.FEATURE_REPAIR not in acting:
            traces.add(Kind.REWEIGHTING)  # weights may feed the sampler
        later = {view.fit.inputs for view in self.after.watched.views if view.fit}
        if any(fit.inputs not in later for fit in self._fits):
            traces.add(Kind.FEATURE_REPAIR)
        weighted = [fit for fit in self.before.watched.fits if fit.weights is not None]
        refitted = len({(fit.inputs, fit.weights) for fit in weighted}) > len({fit.inputs for fit in weighted})
        if self._causes and (refitted or not self._is_plain()):  # a constraint can be met by adjusting the weights
            traces |= {Kind.CONSTRAINED_TRAINING, Kind.REWEIGHTING}
        findings.add(
            _IN_TRAINING - traces, "absent", f"none shows in what {self._name} is fitted on, whatever the groups"
        )
        if self._has_nothing_to_choose() and has_default_cut(
            submitted(self.after, self.groups)[0], self.after.predictions
        ):
            reason = "there is nothing to choose from: one model, at its default cut-off"
            findings.add({Kind.FAIR_SELECTION} - traces, "absent", reason)

    def _is_plain(self) -> bool:
        """Return whether every submitted model was seen being fitted by its library's own loss."""
        return len(self._fits) == len(self._views) and all(
            fit.labels is not None and not fit.steps for fit in self._fits
        )

    def _has_nothing_to_choose(self) -> bool:
        watched = self.before.watched
        fitted, kept = ({(fit.settings, fit.weights is None) for fit in fits} for fits in (watched.fits, self._fits))
        if fitted - kept or watched.searched or not watched.complete or self.after.held:
            return False
        return has_default_cut(self._views, self.before.predictions)

    def _same_fits(self) -> bool:
        """Return whether every model was fitted on the same data, and nothing else could have moved the submission."""
        one, other = (
            {(fit.inputs, fit.labels, fit.weights) for fit in each.watched.fits} for each in (self.before, self.after)
        )
        return one == other and self.before.watched.complete and not self.findings.active("possible")

    def _drawn_by_group(self) -> bool:
        if (redrawn := self._redrawn) is None:
            return False
        draws, other_draws = (each.watched.checksums["draw"] for each in (self.before, redrawn))
        if other_draws and draws - other_draws:
            return True
        pairs = ((view.fit, self._counterpart(view, redrawn)) for view in self._views)
        return all(fit and other and other.fit and drawn_by_group(fit, other.fit) for fit, other in pairs)

    @cached_property
    def _redrawn(self) -> Observation | None:
        try:
            redrawn = self.findings.runner.observe("redrawn", self.findings.conditions)
        except ProbeFailed:
            return None
        self.findings.compare("redrawn", self.before, redrawn, self.findings.conditions)
        return redrawn

    def _counterpart(self, view: View, other: Observation) -> View | None:
        """Return the model that takes this one's part in another execution."""
        if len(self.before.watched.views) == len(other.watched.views):
            return other.watched.views[self.before.watched.views.index(view)]
        return next(iter(submitted(other, self.groups)[0]), None)
