"""Twins: the script run again with one kind of mitigation taken out.

A verdict here overrules the linter, so each needs more than one comparison, and the more so where the two disagree.
Whatever is left open is `not_tested`. docs/replay.md gives the rules.
"""

from dataclasses import dataclass
from typing import Any, Literal

from fairjudge.core.code_facts import CodeFacts, Mitigation, Status
from fairjudge.core.model_facts import Twin
from fairjudge.core.vocabulary import Kind
from fairjudge.linters.rewrites import diff, neutralise
from fairjudge.replay import twin_effects
from fairjudge.replay.session import WorkerError
from fairjudge.replay.twin_runner import Difference, TwinExecution, TwinRunner, difference
from fairjudge.tasks.bounds import two_sided
from fairjudge.tasks.gain import gain_interval
from fairjudge.tasks.measure import Predictions

# From the rewrite that touches least besides the mitigation to the one that touches most.
_ROLES = ("mitigator", "weights", "measure", "group", "drop")
_STATUSES: tuple[Status, ...] = ("effective", "undetermined", "inert")
_BROKEN_ACCURACY_LOSS = 0.15
_FEW_FLIPS = 5


class _Open(Exception):
    """Why a twin settles nothing."""


def untested(code: CodeFacts | None, reason: str) -> tuple[Twin, ...]:
    return tuple(
        Twin(kind=kind, verdict="not_tested", effect=reason, span=found[0].span)
        for kind, found in _by_kind(code).items()
    )


def run_twins(runner: TwinRunner, code: CodeFacts) -> tuple[Twin, ...]:
    return tuple(_twin(runner, code, found) for found in _by_kind(code).values())


def _by_kind(code: CodeFacts | None) -> dict[Kind, list[Mitigation]]:
    """Return each kind's mitigations, likeliest first. Inert ones count only where the kind has no other."""
    ranked = sorted(code.mitigations if code else (), key=lambda one: _STATUSES.index(one.status))
    by_kind = {kind: [one for one in ranked if one.kind == kind] for kind in Kind}
    return {kind: [one for one in found if one.status != "inert"] or found for kind, found in by_kind.items() if found}


def _twin(runner: TwinRunner, code: CodeFacts, found: list[Mitigation]) -> Twin:
    kind, status, span = found[0].kind, found[0].status, found[0].span
    handles = [handle for one in found for handle in one.handles]
    unsettled, without_effect = [], []
    for role in (role for role in _ROLES if any(handle.role == role for handle in handles)):
        files, complete = neutralise(
            runner.layout.files, kind, [h for h in handles if h.role == role], runner.run.files
        )
        test = _Test(runner, code, found[0], role, files)
        try:
            twin = test.verdict() if files else test.twin("not_tested", "the expression to rewrite was not found")
        except (_Open, WorkerError) as why:
            twin = test.twin("not_tested", str(why))
        if twin.verdict == "confirmed" or (twin.verdict == "no_effect" and status == "inert"):
            return twin
        if twin.verdict == "no_effect" and complete and all(one.handles for one in found):
            without_effect.append(twin)
        elif twin.verdict == "no_effect":
            unsettled.append(test.twin("not_tested", "nothing changed, but only a part of it could be rewritten"))
        else:
            unsettled.append(twin)
    no_handle = Twin(kind=kind, verdict="not_tested", effect="no expression was found to rewrite", span=span)
    return (unsettled or without_effect or [no_handle])[0]


@dataclass(frozen=True)
class _Test:
    """One rewrite of one kind."""

    runner: TwinRunner
    code: CodeFacts
    mitigation: Mitigation
    role: str
    files: dict[str, str]

    def twin(self, verdict: Literal["confirmed", "no_effect", "not_tested"], effect: str, **more: Any) -> Twin:
        rewrite = diff(self.runner.layout.files, self.files)
        return Twin(
            kind=self.mitigation.kind, verdict=verdict, effect=effect, span=self.mitigation.span, diff=rewrite, **more
        )

    def verdict(self) -> Twin:
        mode, trial, predictions = self._removed()
        change = difference(self.runner.predictions, predictions)
        if change:
            return self._confirmed(mode, trial, predictions, change)
        return self.twin("no_effect", self._why_no_effect(trial), changed=0)

    def _trial(self, mode: str, *, pinned: bool = False) -> TwinExecution:
        protected = self.runner.task.protected or self.code.protected
        return self.runner.trial(self.files, self.mitigation.kind, mode, protected, pinned=pinned)

    def _delivered(self, mode: str, *, pinned: bool = False) -> Predictions:
        trial = self._trial(mode, pinned=pinned)
        if trial.predictions is None:
            raise _Open(f"a cross-check of the twin delivered nothing: {trial.outcome.reason}")
        return trial.predictions

    def _removed(self) -> tuple[str, TwinExecution, Predictions]:
        """Return the first way of removing the mitigation that leaves the script sound."""
        faults = []
        # Group values may have other uses, and one line may weigh every term of a loss.
        may_break = self.role == "group" or (self.role, self.mitigation.kind) == ("measure", Kind.CONSTRAINED_TRAINING)
        for mode in ("remove", "vary") if self.role in ("group", "measure") else ("remove",):
            trial = self._trial(mode)
            if trial.predictions is None:
                faults.append(f"the rewritten script delivered nothing: {trial.outcome.reason}")
            elif may_break and self._is_broken(trial.predictions):
                faults.append("the rewrite broke the model, which says nothing of the mitigation")
            else:
                return mode, trial, trial.predictions
        raise _Open(faults[0])

    def _is_broken(self, predictions: Predictions) -> bool:
        own = self.runner.predictions
        before, after = (self.runner.metrics(one).get("accuracy") or 0 for one in (own, predictions))
        collapsed = len(set(predictions.favorable.tolist())) < len(set(own.favorable.tolist()))
        return collapsed or before - after > _BROKEN_ACCURACY_LOSS

    def _why_no_effect(self, trial: TwinExecution) -> str:
        kind, rows = self.mitigation.kind, self.runner.answers.size
        same = f"{twin_effects.removal(kind)} changes none of {rows} predictions"
        if not trial.noted("reached"):
            if self.mitigation.status != "inert" and not kind.active:
                raise _Open("the drop that was found never runs, but the column may be left out elsewhere")
            absent = "".join(f", and {name[:60]} is not installed" for name in self.runner.original.report.absent[:1])
            return f"{twin_effects.NOUNS[kind]} never runs{absent}"
        if not kind.active and self.mitigation.status != "inert" and not trial.noted("altered"):
            raise _Open("the rewrite could not put the protected column back")
        if doubts := trial.noted("doubt"):
            raise _Open(f"nothing changed, but {doubts[0]}")
        if self.mitigation.status == "inert":
            return same
        if not kind.active:
            raise _Open(f"{same}: a later step may leave it out again, or the model may make no use of it")
        if not trial.noted("altered"):
            if idle := trial.noted("idle"):
                return f"{same}: {idle[0]}"
            if self.role == "group":
                return f"{same}: it finds every row in the same group"
            if self.role == "mitigator":
                raise _Open("the mitigator was built, but was not seen at work")
            return f"{same}: no weights are passed"
        if difference(self.runner.predictions, self._delivered("stress")):
            if kind is Kind.FAIR_SELECTION:
                raise _Open("the fairness measure takes part in the choice, but the same is chosen without it")
            raise _Open(f"it reaches the submission, but is so slight that {same}")
        if kind is Kind.FAIR_SELECTION and self.mitigation.status == "effective" and trial.noted("varied"):
            raise _Open("the same is chosen whatever the fairness measure says, though it is consulted")
        return f"{same}, and nor does distorting it"

    def _confirmed(self, mode: str, trial: TwinExecution, predictions: Predictions, change: Difference) -> Twin:
        if not trial.noted("altered"):
            raise _Open("the submission changed though the rewrite altered nothing, so the script is not repeatable")
        self._rule_out_chance(mode, predictions, change)
        self._rule_out_side_effects(trial, change)
        kind, runner = self.mitigation.kind, self.runner
        expected = self.mitigation.status == "effective"
        shifted = trial.outcome.report.streams != runner.original.report.streams
        if kind.active and (shifted or not expected) and not runner.noise:
            pinned = (self._delivered(one, pinned=True) for one in ("keep", mode))
            if not difference(*pinned):
                raise _Open("the submission changed only because the rewrite moved a random stream")
        if kind.active and (not expected or not change.flipped):
            # Distorted, a candidate that was not submitted loses again, and the submission is the original.
            stressed = difference(runner.predictions, self._delivered("stress"))
            if not stressed.flipped and not (kind is Kind.FAIR_SELECTION and change.flipped):
                raise _Open("the submission changed, but the predictions do not rest on it: distorting it flips none")
        with_it, without = runner.metrics(runner.predictions), runner.metrics(predictions)
        effect = twin_effects.effect(kind, change.flipped, runner.answers.size, runner.task.goal, with_it, without)
        effect += " (with the script's own check held open)" if trial.gate_opened else ""
        comparable = not (runner.noise and runner.noise.flipped) and not self._is_broken(predictions)
        goal = runner.task.goal and two_sided(runner.task.goal, has_privileged=bool(runner.task.privileged))
        gain = helps = None
        # Hiding the protected column is often a duty in itself, and not a means to the goal, so it is not judged.
        if (
            goal
            and kind.active
            and comparable
            and (gain := gain_interval(runner.predictions, predictions, runner.answers, goal))
        ):
            helps = twin_effects.helps(goal, gain, with_it, without)
            effect += twin_effects.gain_in_words(goal, gain)
        return self.twin("confirmed", effect, helps=helps, gain=gain, changed=change.flipped, metrics=without)

    def _rule_out_chance(self, mode: str, predictions: Predictions, change: Difference) -> None:
        noise = self.runner.noise
        if noise is None:
            raise _Open("the unchanged script does not deliver every time")
        if noise and (change.flipped <= 3 * noise.flipped + _FEW_FLIPS or self.mitigation.status == "inert"):
            raise _Open(
                f"the script is not repeatable: unchanged reruns differ in up to {noise.flipped} predictions, "
                f"and the twin in {change.flipped}"
            )
        slight = change.flipped <= _FEW_FLIPS and self.runner.predictions.score is None
        if slight and difference(predictions, self._delivered(mode)):
            raise _Open("the script is not repeatable: two runs of the twin differ")

    def _rule_out_side_effects(self, trial: TwinExecution, change: Difference) -> None:
        kind, status = self.mitigation.kind, self.mitigation.status
        if status != "effective" and (suspect := trial.noted("suspect")):
            raise _Open(f"the submission changed, but {suspect[0]}")
        if status == "inert" and not kind.active:
            raise _Open("the submission changed, but the column may reach the model in another form as well")
        others = {one.kind for one in self.code.mitigations if one.kind.active and one.status != "inert"} - {kind}
        if self.role == "measure" and status == "inert" and others:
            raise _Open("the submission changed, but the rewritten figure may serve another mitigation too")
        if self.role != "group":
            return
        if kind is not Kind.RESAMPLING and trial.outcome.report.splits != self.runner.original.report.splits:
            raise _Open("the rewrite also changed how the data is split")
        same_model = self.runner.predictions.score is not None and not change.scores_moved
        if status == "inert" and not (kind is Kind.GROUP_THRESHOLDS and same_model):
            raise _Open("the submission changed, but the rewritten group values may have other uses too")
