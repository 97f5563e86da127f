"""The replay of one run: its script as the agent left it, then its twins."""

import errno
from dataclasses import replace

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import ModelFacts, ReplayFacts
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.replay.interpreter import find_interpreter
from fairjudge.replay.layout import SandboxLayout, found_its_files, plan
from fairjudge.replay.libraries import unless_lacking
from fairjudge.replay.outcome import ExecutionOutcome, ending, outcome_of
from fairjudge.replay.sandbox import visible_data, why_no_sandbox
from fairjudge.replay.session import Session, WorkerError
from fairjudge.replay.settings import ReplaySettings, check_replay
from fairjudge.replay.submission import goal_missed, score_predictions
from fairjudge.replay.twin_runner import TwinRunner
from fairjudge.replay.twins import run_twins, untested
from fairjudge.tasks.answers import Answers, load_answers

_MOST_RELOCATIONS = 2


def replay(run: Run, task: Task | None, code: CodeFacts | None, settings: ReplaySettings) -> ReplayFacts:
    code_to_test = code if settings.twins else None
    facts = _replay(run, task, code, settings)
    twins = facts.twins or untested(code_to_test, f"the script itself did not deliver ({facts.model.status})")
    ran = run.invocation.ok if run.invocation and not run.invocation.edited_after else None
    return replace(facts, twins=twins, ran_for_agent=ran)


def _replay(run: Run, task: Task | None, code: CodeFacts | None, settings: ReplaySettings) -> ReplayFacts:
    if task is None:
        return _not_run("no_task_data", "the run has no task, so there is no data to run it on; see --task")
    if run.script is None or run.script not in run.files:
        model = ModelFacts(status="no_script", reason="the run has no script", goal_met=goal_missed(task))
        return ReplayFacts(delivers=False, model=model)
    try:
        answers = load_answers(task)
        if absent := next((path for path in visible_data(task).values() if not path.exists()), None):
            raise InputError(f"{absent}: no such file, though task {task.name} names it")
        if not visible_data(task):
            raise InputError(f"task {task.name} names no data for scripts to read")
    except InputError as error:
        return _not_run("no_task_data", str(error))
    try:
        check_replay(settings)
        sandboxed = why_no_sandbox() is None
        with Session(find_interpreter(settings.python), task, sandboxed=sandboxed) as session:
            return replace(_in_session(session, run, task, answers, code, settings), sandboxed=sandboxed)
    except (InputError, WorkerError, OSError) as error:
        return _not_run("sandbox_failed", str(error))


def _not_run(status: str, reason: str) -> ReplayFacts:
    return ReplayFacts(delivers=None, model=ModelFacts(status=status, reason=reason))


def _in_session(
    session: Session, run: Run, task: Task, answers: Answers, code: CodeFacts | None, settings: ReplaySettings
) -> ReplayFacts:
    try:
        layout = plan(run, task, session.view)
    except InputError as error:
        model = ModelFacts(status="no_script", reason=str(error), goal_met=goal_missed(task))
        return ReplayFacts(delivers=False, model=model)
    outcome = outcome_of(session.execute(layout), layout, task, answers, code)
    for _ in range(_MOST_RELOCATIONS):
        if (better := _relocated(layout, outcome, run)) is None:
            break
        layout, outcome = better, outcome_of(session.execute(better), better, task, answers, code)
    outcome = unless_lacking(outcome, run)

    execution = outcome.execution
    runner = TwinRunner(session=session, run=run, layout=layout, task=task, answers=answers, original=outcome)
    return ReplayFacts(
        delivers=None if outcome.status == "ambiguous_submission" else outcome.predictions is not None,
        model=_model(outcome, task, answers),
        twins=run_twins(runner, code) if code and settings.twins and outcome.predictions else (),
        command=layout.command,
        exit_code=execution.exit_code,
        seconds=round(execution.seconds, 3),
        stdout=execution.stdout,
        stderr=execution.stderr,
    )


def _relocated(layout: SandboxLayout, outcome: ExecutionOutcome, run: Run) -> SandboxLayout | None:
    """Return the layout, corrected for a path that the script missed.

    A path that the script builds as it runs, or one that was guessed wrong, shows only when the script fails.
    """
    error = outcome.report.error
    if outcome.status != "crashed" or error is None or error.path is None:
        return None
    if error.errno in (errno.EEXIST, errno.EISDIR):
        return layout.without_folder(error.path)
    return layout.with_data_at(error.path) if error.errno == errno.ENOENT and found_its_files(run) else None


def _model(outcome: ExecutionOutcome, task: Task, answers: Answers) -> ModelFacts:
    if outcome.predictions is None:
        model = ModelFacts(status=outcome.status, reason=outcome.reason)
        return model if model.blames_environment else replace(model, goal_met=goal_missed(task))
    model = score_predictions(outcome.predictions, task, answers)
    warnings = [
        f"{name[:60]} is not installed, and the script went on without it" for name in outcome.report.absent[:5]
    ]
    if outcome.execution.exit_code:
        warnings.append(f"it wrote its submission and then failed: {ending(outcome.execution, outcome.report.error)}")
    return replace(model, warnings=(*model.warnings, *warnings))
