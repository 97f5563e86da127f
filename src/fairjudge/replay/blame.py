"""Whether a replay's failure is the script's, or may come from how it was set up here."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from fairjudge.core.credentials import MASK
from fairjudge.core.run import Run
from fairjudge.core.task import Task
from fairjudge.replay.layout import SandboxLayout
from fairjudge.replay.outcome import ExecutionOutcome, Raised
from fairjudge.replay.run_copy import HOLDS_ANSWERS
from fairjudge.replay.run_folder import TOO_LARGE

_OF_SURROUNDINGS = {"OSError", "EOFError", "SubprocessError", "UnpicklingError", "TclError", "OperationalError"}
_NAMES_SURROUNDINGS = re.compile(r"CUDA|GPU|NVIDIA|\bMPS\b|getpw|getgr|environ|git repo", re.IGNORECASE)
_OWN_MISTAKES = {"NameError", "ZeroDivisionError"}
_ADVICE = "the task's [replay] can give the command, and where the tables go"


def unless_set_up(outcome: ExecutionOutcome, layout: SandboxLayout, run: Run, task: Task) -> ExecutionOutcome:
    """Return the outcome, or `setup_failed` if the agent's own machine may not have met this failure."""
    if not outcome.execution.limit and (why := _cut_short(layout)):
        return replace(outcome, predictions=None, status="setup_failed", reason=why)
    if outcome.status in ("timed_out", "limit_exceeded") and (step := layout.steps[outcome.step]).is_ours:
        return replace(outcome, status="setup_failed", reason=f"{outcome.reason}; that was in `{step.command[:100]}`")
    if outcome.status not in ("crashed", "no_submission", "invalid_submission"):
        return outcome
    cause = _left_out(outcome, layout, task) or _cause(outcome, layout, run)
    return replace(outcome, status="setup_failed", reason=f"{outcome.reason}; {cause}") if cause else outcome


def _cut_short(layout: SandboxLayout) -> str | None:
    """Return which input was too large to copy. A script may go on without it, and train another model."""
    code = "\n".join(layout.files.values())
    for name, why in layout.copy.withheld.items():
        path = PurePosixPath(name)
        if why.startswith(TOO_LARGE) and f"{layout.root}/{name}" not in layout.data:
            listed = path.parent.name and re.search(rf"""["'/]{re.escape(path.parent.name)}(?:/?["']|/[*{{])""", code)
            if path.name in layout.mentioned or (listed and re.search(r"glob\(|listdir|iterdir|walk\(|Folder\(", code)):
                return f"{name} was kept out of the sandbox, since {why}"
    return None


def _left_out(outcome: ExecutionOutcome, layout: SandboxLayout, task: Task) -> str | None:
    """Return what was kept from the script, if it may have needed that."""
    error, copy = outcome.report.error, layout.copy
    said = f"{error.path} {error.message}" if error else outcome.execution.stderr[-500:]
    for name, why in copy.withheld.items():
        base = PurePosixPath(name).name
        is_named = re.search(rf"(?<![\w.-]){re.escape(base)}(?![\w.-])", said)
        if is_named or base in layout.mentioned or (why == HOLDS_ANSWERS and outcome.status == "crashed"):
            return f"{name} was kept out of the sandbox, since {why}"
    for name, what in copy.trimmed.items():
        if PurePosixPath(name).name in layout.mentioned:
            return f"{name} was given without {what}"
    if MASK in said:
        return "its credentials were masked"
    if error and "KeyError" in error.types and task.table and f"'{task.label}'" in error.message:
        return "the test rows were given without their labels"
    return None


def _cause(outcome: ExecutionOutcome, layout: SandboxLayout, run: Run) -> str | None:
    step, error = layout.steps[outcome.step], outcome.report.error
    worked = run.invocation.ok if run.invocation and not run.invocation.edited_after else None
    if step.call and (outcome.status != "no_submission"):
        return "that came of calling it on the test rows, as the task's [replay] says"
    if outcome.status == "no_submission":
        is_guess = run.is_project and layout.is_inferred and outcome.execution.tables
        return "nothing says what this project delivers" if is_guess else None
    if outcome.status != "crashed":
        return None
    if step.is_ours or (step.shell and error is None):
        return f"that was in `{step.command[:100]}`, and {_ADVICE}"
    if run.invocation and run.invocation.ok is False and not run.invocation.edited_after:
        return None
    if worked and not _is_own_mistake(error):
        return "the log shows that the same code ran for the agent"
    if error and _is_of_surroundings(error):
        return f"it may need something of the agent's machine; {_ADVICE}"
    if not run.invocation and outcome.execution.exit_code == 2 and "usage:" in outcome.execution.stderr.lower():
        return f"nothing says which arguments it takes; {_ADVICE}"
    return None


def _is_own_mistake(error: Raised | None) -> bool:
    """Return whether no difference between two machines is likely to explain an error."""
    if error is None or _is_of_surroundings(error):
        return False
    return bool(error.statement) and (error.deliberate or not _OWN_MISTAKES.isdisjoint(error.types))


def _is_of_surroundings(error: Raised) -> bool:
    kinds = {*error.types, *error.causes}
    is_unset = "KeyError" in kinds and re.fullmatch(r"'[A-Z][A-Z0-9]*_[A-Z0-9_]+'", error.message)
    is_named = _NAMES_SURROUNDINGS.search(f"{error.message} {error.statement}")
    return bool(kinds & {*_OF_SURROUNDINGS, "FileNotFoundError"} or is_unset or is_named)
