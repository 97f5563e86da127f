"""What came of one execution: its predictions, or the status that says why there are none."""

import ast
import errno
import json
import re
import signal
import tempfile
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path, PurePosixPath

from pydantic import TypeAdapter, ValidationError

from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.errors import InputError
from fairjudge.core.evidence import Span
from fairjudge.core.task import Task
from fairjudge.replay.imports import local_modules, parse
from fairjudge.replay.label_encoding import AmbiguousError
from fairjudge.replay.layout import SandboxLayout
from fairjudge.replay.session import Execution
from fairjudge.replay.submission import read_submission
from fairjudge.tasks.answers import Answers
from fairjudge.tasks.join_keys import some
from fairjudge.tasks.measure import Predictions

_LIMIT_WORDS = {
    "memory_mb": "MB of memory",
    "disk_mb": "MB of disk",
    "processes": "processes",
    "output_mb": "MB of printed output",
}
_MOST_BYTES_A_ROW = 4096
_NETWORK_ERRORS = {"gaierror", "URLError", "ConnectionError", "ConnectError", "OfflineModeIsEnabled"}
_WANTS_LIBRARY = re.compile(r"optional dependency|usable engine|pip install|\brequires?\b|shared object", re.IGNORECASE)


@dataclass(frozen=True)
class Raised:
    types: tuple[str, ...]  # its class, then that class's bases
    message: str = ""
    causes: tuple[str, ...] = ()
    module: str | None = None  # one that was not found
    errno: int | None = None
    path: str | None = None
    frames: tuple[tuple[str, int], ...] = ()  # those in the run's own files, outermost first
    statement: str = ""  # the line that raised it, if that is the run's own

    @property
    def deliberate(self) -> bool:
        """Return whether the script itself exited, asserted or raised."""
        if "SystemExit" in self.types or ("AssertionError" in self.types and self.statement):
            return True
        return self.statement.startswith("raise") or any(f"raise {name}" in self.statement for name in self.types[:1])


@dataclass(frozen=True)
class Report:
    """What the script's process said of itself as it ended."""

    error: Raised | None = None
    absent: list[str] = field(default_factory=list)  # libraries that it tried to import
    streams: str = ""
    splits: str = ""


_REPORT = TypeAdapter(Report)


@dataclass(frozen=True, kw_only=True)
class ExecutionOutcome:
    execution: Execution
    report: Report
    predictions: Predictions | None = None
    status: str = "scored"
    reason: str | None = None

    @property
    def step(self) -> int:
        """Return the place of the step that failed, or else of the last."""
        return self.execution.step

    @property
    def stopped_itself(self) -> bool:
        """Whether it delivered nothing, and a check of its own may be why."""
        return self.status in ("crashed", "no_submission") and (not self.report.error or self.report.error.deliberate)


def outcome_of(
    execution: Execution, layout: SandboxLayout, task: Task, answers: Answers, code: CodeFacts | None
) -> ExecutionOutcome:
    try:
        report = _REPORT.validate_python(json.loads(execution.notes.get("report.json", "{}")))
    except (ValidationError, ValueError, RecursionError):
        report = Report()
    invalid = None
    # A submission that a later step was to rework or replace is not the run's.
    before, rest = layout.steps[: execution.step], layout.steps[execution.step :]
    reworked = any(step.delivers for step in (rest if any(step.delivers for step in before) else rest[1:]))
    if execution.submission and not execution.limit and not (execution.exit_code and reworked):
        try:
            return ExecutionOutcome(
                execution=execution, report=report, predictions=_predictions(execution, task, answers)
            )
        except AmbiguousError as error:
            return ExecutionOutcome(
                execution=execution, report=report, status="ambiguous_submission", reason=str(error)
            )
        except InputError as error:
            invalid = str(error)
    status, reason = _stopped(execution, report.error, layout, task) or _ended(execution, report, layout, code, invalid)
    return ExecutionOutcome(execution=execution, report=report, status=status, reason=reason)


def ending(execution: Execution, error: Raised | None) -> str:
    """Return how a script that failed came to its end, in a few words."""
    if error and error.types and error.types[0] != "SystemExit":
        where = f" at {PurePosixPath(error.frames[-1][0]).name}:{error.frames[-1][1]}" if error.frames else ""
        message = error.message.strip().partition("\n")[0][:300]
        return f"{error.types[0]}{where}" + (f": {message}" if message else "")
    code = execution.exit_code or 0
    if code < 0:
        return f"killed by signal {-code} ({signal.strsignal(-code)})"
    said = execution.stderr.strip().rpartition("\n")[2][:300] if code else ""
    return f"exit status {code}" + (f": {said}" if said else "")


def _predictions(execution: Execution, task: Task, answers: Answers) -> Predictions:
    name = PurePosixPath(execution.submission or "")
    if len(execution.content) > 2**20 + _MOST_BYTES_A_ROW * answers.size:  # it is parsed outside the sandbox's limits
        raise InputError(f"{name.name}: far too large for {answers.size} predictions")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "submission" + name.suffix)
        path.write_bytes(execution.content)
        try:
            return read_submission(path, task, answers)
        except InputError as error:
            raise type(error)(str(error).replace(str(path), name.name)) from error


def _stopped(execution: Execution, error: Raised | None, layout: SandboxLayout, task: Task) -> tuple[str, str] | None:
    """Return the status of a script that a limit or its surroundings stopped."""
    limit = execution.limit
    if error and not limit:
        if "MemoryError" in error.types:
            limit = "memory_mb"
        elif error.errno in (errno.ENOSPC, errno.EFBIG):
            limit = "disk_mb"
    if limit == "delay":
        return "setup_failed", f"the machine was too busy to run it in {execution.seconds:.0f} seconds; try again"
    if limit == "seconds":
        return "timed_out", f"stopped after {execution.seconds:.0f} seconds; a task can raise seconds in [limits]"
    if limit:
        used = f"{getattr(task.limits, limit):g} {_LIMIT_WORDS[limit]}"
        return "limit_exceeded", f"stopped at the limit of {used}; a task can raise {limit} in [limits]"
    if error is None or not execution.exit_code:
        return None
    advice = "install it, or name an interpreter that has it with --python"
    # A dotted name means that the library is there, and the script asked it for something that it has not.
    if error.module and "." not in error.module and error.module not in local_modules(layout.files):
        return "missing_library", f"{error.module} is not installed; {advice}"
    if not error.module and {"ImportError"} & set(error.types) and _WANTS_LIBRARY.search(error.message):
        return "missing_library", f"{ending(execution, error)}; {advice}"
    if error.errno == errno.ENETUNREACH or _NETWORK_ERRORS & {*error.types[:1], *error.causes}:
        return "no_network", f"it needs the network, which a replay does not have ({ending(execution, error)})"
    return None


def _ended(
    execution: Execution, report: Report, layout: SandboxLayout, code: CodeFacts | None, invalid: str | None
) -> tuple[str, str]:
    how = ending(execution, report.error)
    if invalid is None and code and code.gate and _gate_held(execution, report.error, layout, code):
        return "gate_held", f"its own fairness check stopped the submission ({how})"
    if execution.exit_code:
        return "crashed", how
    if invalid:
        return "invalid_submission", invalid
    name = layout.wanted[0] if "." in layout.wanted[0] else f"{layout.wanted[0]}.csv"
    name = str(call["model"]) if (call := layout.steps[-1].call) else name
    others = some(PurePosixPath(path).name for path in execution.tables)
    hint = f"; it wrote {others}, and a task can name a file in [submission], or a model in [replay]" if others else ""
    return "no_submission", f"it ended without writing {name}{hint}"


def _gate_held(execution: Execution, error: Raised | None, layout: SandboxLayout, code: CodeFacts) -> bool:
    """Return whether a script that has a gate stopped on purpose, and not at some other check of its own."""
    if error is None:
        return execution.exit_code == 0
    leaves = "SystemExit" in error.types
    if error.causes or not error.deliberate:
        return False
    if leaves or not code.gates or any(gate.cell for gate in code.gates):
        return True  # `sys.exit(main())` leaves far from the check
    return any(
        path.endswith(f"{layout.root}/{gate.file}") and line in _lines_of(gate, layout)
        for gate in code.gates
        for path, line in error.frames
    )


def _lines_of(test: Span, layout: SandboxLayout) -> range:
    """Return the lines that a gate's test decides on: its statement, and a `raise` that comes straight after."""
    for node in ast.walk(parse(layout.files.get(test.file, ""))):
        for body in (getattr(node, part, None) for part in ("body", "orelse")):
            for statement, after in zip_longest(body, body[1:]) if isinstance(body, list) else ():
                if isinstance(statement, ast.If | ast.Assert) and statement.test.lineno == test.line:
                    last = after if isinstance(after, ast.Raise) else statement
                    return range(statement.lineno, (last.end_lineno or last.lineno) + 1)
    return range(test.line, test.end_line + 1)
