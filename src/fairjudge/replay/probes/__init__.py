"""Probes: the script run again on tables whose protected values are shuffled. They need nothing from the linter."""

from collections.abc import Collection

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import Twin
from fairjudge.core.probe_facts import ProbeFacts
from fairjudge.core.vocabulary import Kind
from fairjudge.replay.probes.experiments import experiment
from fairjudge.replay.probes.findings import Findings
from fairjudge.replay.probes.prediction import find_at_prediction, find_input
from fairjudge.replay.probes.runner import Conditions, Observation, ProbeFailed, ProbeRunner
from fairjudge.replay.probes.tables import load_tables
from fairjudge.replay.probes.training import TrainingProbe
from fairjudge.replay.session import WorkerError
from fairjudge.replay.settings import Probing, ReplaySettings
from fairjudge.replay.twin_runner import TwinRunner, difference

__all__ = ["probes_of", "run_probes"]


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
        return _probe(runner, control)
    except (InputError, ProbeFailed, WorkerError) as why:
        return ProbeFacts(missing=str(why))


def _probe(runner: ProbeRunner, control: Observation) -> ProbeFacts:
    shuffled, missing = runner.observe("test", Conditions()), None
    try:
        done = experiment(runner, control)
    except ProbeFailed as why:
        done, missing = None, str(why)
    findings = Findings(runner, done.conditions if done else Conditions())
    find_input(findings, control, shuffled)
    own = runner.tables.test.groups
    given = own[runner.tables.shuffled_test()]
    if done:
        find_at_prediction(findings, done.baseline, done.test)
        is_input = bool(difference(control.predictions, shuffled.predictions))
        TrainingProbe(
            findings, done.test, done.train, own if done.test is done.baseline else given, is_input
        ).conclude()
    altered, flipped = own != given, control.predictions.favorable != shuffled.predictions.favorable
    return ProbeFacts(
        missing=missing,
        columns=tuple(runner.tables.train.columns),
        probes=tuple(findings.probes),
        findings=tuple(findings.by_kind[kind] for kind in Kind if kind in findings.by_kind),
        could_be_input=findings.could_be_input,
        people_altered=int(altered.sum()) if altered.any() else None,
        decisions_changed=int((flipped & altered).sum()) if altered.any() else None,
    )
