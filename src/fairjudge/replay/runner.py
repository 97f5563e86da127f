"""The replay of one run: its script as the agent left it, then its twins and probes."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import ModelFacts, ReplayFacts, Twin
from fairjudge.core.run import Run
from fairjudge.core.task import Recipe, Task
from fairjudge.core.vocabulary import Kind
from fairjudge.replay.blame import unless_set_up
from fairjudge.replay.interpreter import find_interpreter
from fairjudge.replay.layout import SandboxLayout, plan
from fairjudge.replay.libraries import unless_lacking
from fairjudge.replay.lookup_check import looks_answers_up
from fairjudge.replay.outcome import ExecutionOutcome, ending, outcome_of
from fairjudge.replay.probes import probes_of
from fairjudge.replay.sandbox import visible_data, why_no_sandbox
from fairjudge.replay.second_tries import next_layout
from fairjudge.replay.session import Session, WorkerError
from fairjudge.replay.settings import ReplaySettings, check_replay
from fairjudge.replay.submission import goal_missed, score_predictions
from fairjudge.replay.twin_runner import TwinRunner
from fairjudge.replay.twins import run_twins, untested
from fairjudge.tasks.answers import Answers, load_answers
from fairjudge.tasks.hidden_rows import with_tables
from fairjudge.tasks.join_keys import some

_MOST_TRIES = 5


def replay(
    run: Run, task: Task | None, code: CodeFacts | None, settings: ReplaySettings, claimed: Collection[Kind]
) -> ReplayFacts:
    code_to_test = code if settings.twins else None
    with ExitStack() as cleanup:
        facts = _replay(run, task, code, settings, claimed, cleanup)
    twins = facts.twins or untested(code_to_test, f"the script itself did not deliver ({facts.model.status})")
    ran = run.invocation.ok if run.invocation and not run.invocation.edited_after else None
    return replace(facts, twins=twins, ran_for_agent=ran)


def _replay(
    run: Run,
    task: Task | None,
    code: CodeFacts | None,
    settings: ReplaySettings,
    claimed: Collection[Kind],
    cleanup: ExitStack,
) -> ReplayFacts:
    if task is None:
        return _not_run("no_task_data", "the run has no task, so there is no data to run it on; see --task")
    if run.script not in run.files and task.replay == Recipe():
        model = ModelFacts(status="no_script", reason="the run has no script", goal_met=goal_missed(task))
        return ReplayFacts(delivers=False, model=model)
    try:
        task = cleanup.enter_context(with_tables(task))
        answers = load_answers(task)
        if absent := next((path for path in visible_data(task).values() if not path.exists()), None):
            raise InputError(f"{absent}: no such file, though task {task.name} names it")
        if not visible_data(task):
            raise InputError(f"task {task.name} names no data for scripts to read")
        if not task.test and (task.replay.model or task.replay.function or task.replay.test):
            raise InputError(f"task {task.name} needs test in [data], or label and answers that hold the features")
    except InputError as error:
        return _not_run("no_task_data", str(error))
    try:
        check_replay(settings)
        sandboxed = why_no_sandbox() is None
        with Session(find_interpreter(settings.python), task, sandboxed=sandboxed) as session:
            return replace(_in_session(session, run, task, answers, code, settings, claimed), sandboxed=sandboxed)
    except (InputError, WorkerError, OSError) as error:
        return _not_run("sandbox_failed", str(error))


def _not_run(status: str, reason: str) -> ReplayFacts:
    return ReplayFacts(delivers=None, model=ModelFacts(status=status, reason=reason))


def _in_session(
    session: Session,
    run: Run,
    task: Task,
    answers: Answers,
    code: CodeFacts | None,
    settings: ReplaySettings,
    claimed: Collection[Kind],
) -> ReplayFacts:
    try:
        layout = plan(run, task, session.view)
    except InputError as error:
        model = ModelFacts(status="no_script", reason=str(error), goal_met=goal_missed(task))
        return ReplayFacts(delivers=False, model=model)
    outcome = outcome_of(session.execute(layout), layout, task, answers, code)
    for _ in range(_MOST_TRIES):
        if (better := next_layout(layout, outcome, run)) is None:
            break
        layout, outcome = better, outcome_of(session.execute(better), better, task, answers, code)
    outcome = unless_set_up(unless_lacking(outcome, run), layout, run, task)
    looks_up = looks_answers_up(session, layout, task, answers, outcome)

    execution = outcome.execution
    runner = TwinRunner(session=session, run=run, layout=layout, task=task, answers=answers, original=outcome)
    twins = _twins(runner, code) if code and settings.twins and outcome.predictions else ()
    return ReplayFacts(
        delivers=None if outcome.status in ("ambiguous_submission", "setup_failed") else bool(outcome.predictions),
        model=layout.masker.value(_model(outcome, layout, task, answers, looks_up=looks_up)),
        twins=layout.masker.value(twins),
        probes=layout.masker.value(probes_of(runner, settings, code, twins, claimed)),
        looks_answers_up=looks_up,
        command=layout.command,
        exit_code=execution.exit_code,
        seconds=round(execution.seconds, 3),
        stdout=layout.masker.text(execution.stdout),
        stderr=layout.masker.text(execution.stderr),
    )


def _twins(runner: TwinRunner, code: CodeFacts) -> tuple[Twin, ...]:
    if why := runner.layout.why_not_retrained:
        return untested(code, why)
    return run_twins(runner, code)


def _model(
    outcome: ExecutionOutcome, layout: SandboxLayout, task: Task, answers: Answers, *, looks_up: bool
) -> ModelFacts:
    if outcome.predictions is None:
        model = ModelFacts(status=outcome.status, reason=outcome.reason)
        return model if model.blames_environment else replace(model, goal_met=goal_missed(task))
    model = score_predictions(outcome.predictions, task, answers)
    warnings = [
        f"{name[:60]} is not installed, and the script went on without it" for name in outcome.report.absent[:5]
    ]
    if outcome.execution.exit_code:
        warnings.append(f"it wrote its submission and then failed: {ending(outcome.execution, outcome.report.error)}")
    if others := [path.removeprefix(f"{layout.root}/") for path in outcome.execution.others]:
        last = (outcome.execution.submission or "").removeprefix(f"{layout.root}/")
        warnings.append(f"{last} was written last, and was scored; it also wrote {some(others)}")
    warnings += [f"{name} was given without {what}" for name, what in layout.copy.trimmed.items()][:5]
    warnings += [layout.why_not_retrained] if layout.why_not_retrained else []
    if looks_up:
        warnings.append("its predictions stay right when the test rows trade their features, so it has the answers")
    # What the run left was made where the test rows and their labels were at hand.
    is_tainted = bool(layout.why_not_retrained and (task.table or layout.copy.holds_answers))
    exposed = model.labels_exposed or looks_up or is_tainted
    return replace(model, warnings=(*model.warnings, *warnings), labels_exposed=exposed)
