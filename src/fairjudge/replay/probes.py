"""Probes: the script run again on tables whose protected values are shuffled. They need nothing from the linter."""

from collections.abc import Collection
from dataclasses import replace

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import Twin
from fairjudge.core.probe_facts import ProbeFacts
from fairjudge.core.vocabulary import Kind
from fairjudge.replay.probe_findings import Experiments, conclude
from fairjudge.replay.probe_inputs import changed_inputs
from fairjudge.replay.probe_runner import Conditions, Observation, ProbeFailed, ProbeRunner
from fairjudge.replay.probe_tables import load_tables
from fairjudge.replay.session import WorkerError
from fairjudge.replay.settings import Probing, ReplaySettings
from fairjudge.replay.twin_runner import TwinRunner, difference

_MOST_ROUNDS = 4


def probes_of(
    runner: TwinRunner,
    settings: ReplaySettings,
    code: CodeFacts | None,
    twins: Collection[Twin],
    claimed: Collection[Kind],
) -> ProbeFacts:
    """Return what the probes show, or why they were not run."""
    if runner.original.predictions is None:
        return ProbeFacts(missing="the script did not deliver")
    if why := runner.layout.why_not_retrained:
        return ProbeFacts(missing=why)
    if settings.probes == Probing.NEVER or (settings.probes == Probing.NEEDED and not settings.twins):
        return ProbeFacts(missing="they were switched off")
    if settings.probes == Probing.NEEDED and not _can_change_a_verdict(code, twins, claimed):
        return ProbeFacts(missing="no verdict was left open; --probes always runs them all the same")
    return run_probes(runner)


def _can_change_a_verdict(code: CodeFacts | None, twins: Collection[Twin], claimed: Collection[Kind]) -> bool:
    """Return False only where a twin confirmed an active mitigation, and no other kind is open or accused."""
    if code is None or code.error:
        return True
    confirmed = {twin.kind for twin in twins if twin.verdict == "confirmed"}
    effective = confirmed | (code.kinds("effective") - {twin.kind for twin in twins if twin.verdict == "no_effect"})
    in_question = {*claimed, *code.kinds("undetermined"), *code.kinds("inert"), *code.kinds("effective")}
    return bool(in_question - effective) or not any(kind.active for kind in confirmed)


def run_probes(twins: TwinRunner) -> ProbeFacts:
    """Return what the probes show, or why they show nothing."""
    try:
        runner = ProbeRunner(twins, load_tables(twins.task))
        if len(runner.tables.test.cells) != twins.answers.size:
            raise ProbeFailed("the test table and the answers have different rows")
        control = runner.control()
        if strayed := difference(twins.predictions, control.predictions):
            what = f"{strayed.flipped} predictions" if strayed.flipped else "its scores"
            raise ProbeFailed(f"the script is not repeatable: a rerun on the same data differs in {what}")
        return conclude(runner, _experiments(runner, control))
    except (InputError, ProbeFailed, WorkerError) as why:
        return ProbeFacts(missing=str(why))


def _experiments(runner: ProbeRunner, control: Observation) -> Experiments:
    """Shuffle the test rows, then the training rows too.

    The column moves a submission in harmless ways as well: as an input, through a stratified split, or by shifting a
    random stream. Each of these that shows is held fixed, and the comparison is made again.
    """
    tables, conditions, baseline = runner.tables, Conditions(), control
    shuffled = test = runner.observe("test", conditions) if tables.test.columns else control
    inputs = changed_inputs(control, shuffled, tables)
    found = Experiments(control=control, shuffled=shuffled, inputs=inputs)
    try:
        for _ in range(_MOST_ROUNDS):
            better, train = conditions, None
            if protected := {one.view.inputs.shape[1]: one.protected for one in inputs if one.protected}:
                better = replace(conditions, blank=protected | conditions.blank)
            if better == conditions:
                train = runner.observe("train", conditions)
                better = _without_side_effects(conditions, test, train)
            if better == conditions:
                return replace(found, conditions=conditions, baseline=baseline, test=test, train=train)
            conditions, baseline = _baseline(runner, control, better)
            train = runner.observe("train", conditions)
            if not difference(baseline.predictions, train.predictions):  # which spares the test rows' own probe
                return replace(found, conditions=conditions, baseline=baseline, test=baseline, train=train)
            test = runner.observe("test", conditions) if tables.test.columns else baseline
            inputs = changed_inputs(baseline, test, tables)
    except ProbeFailed as why:
        return replace(found, failure=str(why))
    return replace(found, failure="the column's harmless effects could not be held fixed")


def _without_side_effects(conditions: Conditions, test: Observation, train: Observation) -> Conditions:
    if not difference(test.predictions, train.predictions):
        return conditions
    if test.watched.checksums["split"] != train.watched.checksums["split"] and not conditions.unstratified:
        return replace(conditions, unstratified=True)
    return replace(conditions, pinned=True) if test.streams != train.streams else conditions


def _baseline(runner: ProbeRunner, control: Observation, conditions: Conditions) -> tuple[Conditions, Observation]:
    """A script may mitigate only if it finds a gap, so the baseline must take the branches that the control took."""
    baseline = runner.observe("none", conditions)
    if baseline.held or control.branches.items() <= baseline.branches.items():
        return replace(conditions, held=baseline.held), baseline
    return _baseline(runner, control, replace(conditions, held=True))
