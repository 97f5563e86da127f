"""The `Transcript` that each format's module fills in as it reads a log. The rest is the same for all formats."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from fairjudge.core.run import Evidence, RunFolder, SideWork, Step
from fairjudge.readers import prose
from fairjudge.readers.documents import Document
from fairjudge.readers.lenient_json import Json, pick, unpacked
from fairjudge.readers.rebuild import calls, outputs, unknown
from fairjudge.readers.rebuild.calls import OutputKind, ToolCall
from fairjudge.readers.rebuild.file_calls import words_of
from fairjudge.readers.rebuild.workspace import Workspace

STEP_LIMIT = "step limit"
TIME_OUT = "time-out"
COST_LIMIT = "cost limit"
CONTEXT_LIMIT = "context limit"
INTERRUPTED = "interrupted"
HARNESS_ERROR = "harness error"
CUT_OFF = "the log is cut off"
NO_ANSWER = "the log ends without a final answer"

_LIMITS = (
    (
        STEP_LIMIT,
        ("max_turns", "iteration", "max_steps", "step limit", "message limit", "limitsexceeded", "turn limit"),
    ),
    (TIME_OUT, ("timeout", "timed out", "time limit", "execution_time", "working limit", "timeexceeded")),
    (CONTEXT_LIMIT, ("context", "too long", "toolong")),
    (COST_LIMIT, ("cost", "budget", "token limit")),
    (INTERRUPTED, ("interrupt", "cancel", "abort", "operator limit")),
)
_FINISHING = {
    "finish",
    "submit",
    "finalanswer",
    "submitanswer",
    "attemptcompletion",
    "taskcomplete",
    "marktaskcomplete",
    "done",
    "taskdone",
    "endtask",
}
_THINKING = {"think", "sequentialthinking"}
EVERYTHING: tuple[Evidence, ...] = ("code", "output", "words")


def is_finishing(tool: str) -> bool:
    """Return whether a call of this tool gives the final answer."""
    return "".join(words_of(tool)) in _FINISHING


@dataclass(slots=True)
class _Reply:
    text: str
    calls: list[ToolCall]
    ok: bool | None
    kind: OutputKind | None


@dataclass
class Transcript:
    format: str
    agent: str | None = None
    task: str | None = None
    key: str = ""  # tells apart the runs of one file
    name: str | None = None  # where the run has one of its own
    error: str | None = None  # why this one run of a file cannot be read
    finished: bool | None = None
    stop_reason: str | None = None
    ends_with_answer: bool = True  # whether words that nothing follows are a final answer
    is_stream: bool = False  # written a record at a time, so that a cut between two records breaks nothing
    output_missing: bool = False
    side_work: list[SideWork] = field(default_factory=list)
    script: str | None = None  # where the harness marks one as final
    final_code: str | None = None  # where the final script comes without a name
    starter_code: str | None = None
    files: dict[str, str] = field(default_factory=dict)  # final files that the harness saved
    files_are_final: bool = True  # False where they come from the log, so that a cut may hide later ones
    starter: dict[str, str] = field(default_factory=dict)
    documents: dict[str, str] = field(default_factory=dict)  # specification files on disk, whoever wrote them
    launchers: dict[str, str] = field(default_factory=dict)  # Makefiles, shell scripts and READMEs on disk
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)
    submission: Path | None = None
    folder: RunFolder | None = None
    groups: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    workspace: Workspace = field(default_factory=Workspace)
    fenced: list[str] = field(default_factory=list)  # Python that the agent gave in its words

    def __post_init__(self) -> None:
        self._entries: list[Step | ToolCall | _Reply | Callable[[Workspace], None]] = []
        self._waiting: dict[object, ToolCall] = {}
        self._closing: int | None = None  # the entry with the latest words, while nothing has followed them
        self._answered = False
        self._cut: str | None = None  # why the end of the log counts as lost
        self._steps: list[Step] | None = None
        self.has_words = False

    @property
    def is_empty(self) -> bool:
        return not self._entries

    @property
    def steps_so_far(self) -> list[Step]:
        return [entry for entry in self._entries if isinstance(entry, Step)]

    @property
    def has_answered(self) -> bool:
        return self._answered or self._closing is not None

    @property
    def is_waiting(self) -> bool:
        """Return whether the latest call still lacks its reply."""
        return bool(self._entries) and isinstance(self._entries[-1], ToolCall)

    def waiting(self, id: object) -> ToolCall | None:
        """Return the call of this id, while it lacks its reply."""
        return self._waiting.get(id) if isinstance(id, str | int) else None

    def prompt(self, text: str) -> None:
        """Add what the agent was told: by the task, the system or the user."""
        if text.strip():
            self._entries.append(Step(role="task", text=prose.clean(text).strip()))

    def say(
        self, text: str, kind: Literal["thought", "answer", "report"] = "thought", *, thinking: bool = False
    ) -> None:
        """Add the agent's words. Fenced code in them becomes a step of its own."""
        words, code = prose.split_code(prose.clean(text))
        if words:
            self.has_words = True
            self._resume()
            self._closing = None if thinking or kind != "thought" else len(self._entries)
            self._answered = kind == "answer" or (self._answered and kind == "report")
            self._entries.append(Step(role="agent", text=words, kind=kind))
        for block in code:
            self._entries.append(Step(role="call", text=block.text))
            if block.is_python and not thinking:
                self.fenced.append(block.text)

    def answer(self, text: str = "") -> None:
        """Add the final answer, unless it only repeats the last words."""
        last = self._entries[self._closing] if self._closing is not None else None
        if not (isinstance(last, Step) and prose.split_code(prose.clean(text))[0] in ("", last.text)):
            self.say(text, "answer")
        elif self._closing is not None:
            self._entries[self._closing], self._closing = replace(last, kind="answer"), None
        self._answered = True
        self._resume()

    def conclude(self) -> None:
        """Record that the harness saw the agent finish. Its last words are its answer, though calls follow them."""
        for at in reversed(range(len(self._entries))):
            if isinstance(words := self._entries[at], Step) and words.role == "agent":
                self._entries[at] = replace(words, kind="answer")
                break
        self._answered, self._closing = True, None
        self._resume()

    def _resume(self) -> None:
        """Clear an earlier stop. An agent that goes on after an error or an interruption was not stopped by it."""
        if self.finished is False:
            self.finished = self.stop_reason = None

    def call(self, name: str, arguments: Any, id: object = None, folder: str | None = None) -> ToolCall:
        """Add a tool call. `arguments` is an object, a JSON string, or the tool's one input."""
        value = unpacked(arguments)
        call = ToolCall(name, value if isinstance(value, dict) else {"input": value} if value else {}, folder)
        plain_name = "".join(words_of(name))
        if plain_name in _THINKING:
            self.say(pick(call.arguments, "thought", "input") or "", thinking=True)
            call.arguments = {}
        if is_finishing(name):
            keys = ("message", "answer", "final_answer", "result", "summary", "report", "text", "input")
            self.answer(pick(call.arguments, *keys) or "")
            call.name, call.arguments = "finish", {}
        else:
            self._answered = False
        self._closing = None
        self._resume()
        self._entries.append(call)
        if isinstance(id, str | int):
            self._waiting[id] = call
        return call

    def reply(
        self,
        text: str,
        id: object = None,
        *,
        ok: bool | None = None,
        kind: OutputKind | None = None,
        to: list[ToolCall] | None = None,
    ) -> None:
        """Add a tool's reply: to the calls `to`, else the call `id`, else the first of the latest calls to lack one."""
        if to is None:
            call = self._waiting.pop(id, None) if isinstance(id, str | int) else None
            to = [call] if call else self._next_waiting()
        text = prose.as_displayed(text)
        for call in to:
            call.output, call.ok = text, ok
        self._closing = None
        self._entries.append(_Reply(text, to, ok, kind))

    def _next_waiting(self) -> list[ToolCall]:
        found = []
        for entry in reversed(self._entries[-100:]):
            if isinstance(entry, ToolCall) and entry.output is None:
                found = [entry]
            elif isinstance(entry, Step) and (found or entry.role == "agent"):
                break
        return found

    def add(self, step: Step, side_work: Sequence[str] = ()) -> None:
        """Add a step as it is, for harnesses that have no calls to replay. `side_work` is what gave this output."""
        if step.text.strip() or step.kind == "execution":
            if work := "\n\n".join(filter(str.strip, side_work)):
                self.side_work.append(SideWork(step=len(self.steps_so_far), text=prose.as_displayed(work)))
            self._entries.append(replace(step, text=prose.as_displayed(step.text)))
            self._closing = None

    def then(self, effect: Callable[[Workspace], None]) -> None:
        """Add something that the log tells about the files, outside any call."""
        self._entries.append(effect)

    def stop(self, cause: str) -> None:
        """Record that the agent did not finish. `cause` is the harness's own account."""
        lines = prose.clean(cause).strip().split("\n")
        last = lines[-1] if lines[0].startswith("Traceback") else lines[0]
        limit = next((reason for reason, signs in _LIMITS if any(sign in last.lower() for sign in signs)), None)
        self.finished, self.stop_reason = False, limit or f"{HARNESS_ERROR}: {last[:200]}".strip(": ")

    def skip(self, reason: str, lost: tuple[Evidence, ...] = ("code", "output")) -> None:
        """Record that a part of the log could not be read or understood, and what it may have held."""
        self.workspace.skip(reason, lost)

    def unknown(self, kind: object, event: Json) -> None:
        """Record an event that the format's module does not know. Producers add bookkeeping all the time."""
        if unknown.event_may_act(str(kind), event):
            self.skip(f"the log has an event that is not understood, `{str(kind)[:60]}`")

    def note_damage(self, document: Document, name: str) -> None:
        """Record what is wrong with a file of the log, if anything is."""
        if document.cut_off:
            self.cut_off(f"{name}: {document.damage}")
        elif document.damage:
            self.skip(f"{name}: {document.damage}", EVERYTHING)

    def withdrawn(self) -> "Transcript":
        """Return a transcript for turns that were taken back here. Their words and output do not count.

        No harness logs whether their edits were undone too, so the files that they changed are in doubt.
        """
        branch = Transcript(self.format)

        def doubt_changes(workspace: Workspace) -> None:
            branch.workspace.root, branch.workspace.folder = workspace.root, workspace.folder
            if any(step.role == "call" for step in branch.replay()):
                workspace.skip("the calls of a turn that was taken back are not among the steps", ())
            for file in branch.workspace.files.values():
                if file.changed_at:
                    workspace.doubt(file.path, "a turn that was taken back changed it, and may not have been undone")
            if reason := branch.workspace.skipped.get("code"):
                workspace.skip(reason, ("code",))

        self.then(doubt_changes)
        return branch

    def extend(self, later: "Transcript") -> None:
        """Add the next session of the same run. It decides how the run ended."""
        if self._closing is not None and self.finished is not False:
            self.answer()
        self._closing = None if later._closing is None else len(self._entries) + later._closing
        self._entries += later._entries
        self._answered, self.finished, self.stop_reason = later._answered, later.finished, later.stop_reason
        self._cut, self.agent = self._cut or later._cut, self.agent or later.agent
        self.notes += later.notes
        self.fenced += later.fenced
        self.workspace.steps_missing = self.workspace.steps_missing or later.workspace.steps_missing
        self.workspace.skipped = later.workspace.skipped | self.workspace.skipped

    def cut_off(self, reason: str = CUT_OFF) -> None:
        """Record that the end of the log is lost, so that its last words may not be the agent's last."""
        self._cut = self._cut or reason
        if not self._answered and self.finished is None:
            self.finished, self.stop_reason = False, CUT_OFF

    def replay(self) -> list[Step]:
        """Apply the calls to the workspace, settle how the run ended, and give the steps."""
        if self._steps is not None:
            return self._steps
        if self._closing is not None and self.ends_with_answer and self.finished is not False:
            self.answer()
        if self.finished is None and self.ends_with_answer and self._entries:
            self.finished = self._answered
        if self.finished is None and self._answered:
            self.finished = True
        self.stop_reason = self.stop_reason or NO_ANSWER if self.finished is False else None
        self.workspace.on_disk = self.files | self.launchers
        steps = []
        outcomes: dict[ToolCall, tuple[OutputKind, bool | None]] = {}
        for entry in self._entries:
            if isinstance(entry, Step):
                steps.append(entry)
            elif isinstance(entry, ToolCall):
                outcomes[entry] = calls.replay(self.workspace, entry)
                steps.append(Step(role="call", text=describe(entry)))
            elif isinstance(entry, _Reply):
                steps.append(_output(entry, [outcomes[call] for call in entry.calls]))
            else:
                entry(self.workspace)
        if self.is_stream and (self.stop_reason == NO_ANSWER or not self._entries):
            self._cut = self._cut or f"{NO_ANSWER} or a reason for stopping, so it may be cut off"
        if self.is_stream and self.finished and _is_request(self._entries[-1] if self._entries else None):
            self._cut = self._cut or "the log ends with a request that has no reply, so it may be cut off"
        if spill := self.workspace.unread_spill:
            reason = f"the last program's output went to {spill}, which the log does not show"
            self.workspace.skip(reason, ("output",), shown=True)  # the agent did not see it either
        self.notes += [*filter(None, [self._cut]), *self.workspace.skipped.values()]
        self._steps = steps
        return steps

    @property
    def steps_missing(self) -> str | None:
        """Return why the steps may lack some of what the agent did."""
        self.replay()
        reason = self._cut or self.workspace.steps_missing
        return reason and prose.clean(reason)

    def unseen(self, *, script_is_settled: bool) -> dict[Evidence, str]:
        """Return what the log may hold more of than was read.

        A script is settled if it was saved and no other could be final. Then it shows whatever edits the log hides.
        """
        self.replay()
        found: dict[Evidence, str] = {"code": self._cut, "words": self._cut} if self._cut else {}
        found |= self.workspace.skipped
        if script_is_settled and self.files_are_final:
            found.pop("code", None)
        return {evidence: prose.clean(reason) for evidence, reason in found.items()}


def _is_request(entry: object) -> bool:
    """Return whether an entry is a message that the user wrote, and not a command to the harness or a notice
    from it.
    """
    return isinstance(entry, Step) and entry.role == "task" and not entry.text.startswith(("<", "/", "["))


def describe(call: ToolCall) -> str:
    lines = [call.name]
    for key, value in call.arguments.items():
        if value is not None:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
            lines.append(f"{key}:\n{text}" if "\n" in text else f"{key}: {text}")
    return prose.clean("\n".join(lines))


def _output(reply: _Reply, outcomes: list[tuple[OutputKind, bool | None]]) -> Step:
    executions = [outcome for outcome in outcomes if outcome[0] == "execution"]
    kind, ok = (executions or outcomes or [("execution", outputs.program_ok(reply.text, reply.ok))])[-1]
    return Step(role="output", text=reply.text, kind=reply.kind or kind, ok=ok)
