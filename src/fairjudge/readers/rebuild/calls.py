"""What a tool call did. Every harness names its tools differently, so a call is known by its arguments first."""

import posixpath
import re
import shlex
from dataclasses import dataclass
from typing import Literal

from fairjudge.readers import disk
from fairjudge.readers.lenient_json import Json, pick
from fairjudge.readers.rebuild import javascript, outputs, patches, shell, unknown
from fairjudge.readers.rebuild.file_calls import PATH, WRITES, change, normal, words_of
from fairjudge.readers.rebuild.programs import is_product, note_inline
from fairjudge.readers.rebuild.workspace import Workspace

OutputKind = Literal["execution", "tool", "review"]

_SCRIPT = ("script_name", "script_path", "script_file", "script", "entrypoint", "name", "target")
_COMMAND = ("command", "cmd", "keystrokes", "commands", "command_line", "cmdline", "shell_command", "argv", "chars")
_PARTIAL_VIEW = (
    "offset",
    "limit",
    "view_range",
    "start_line",
    "end_line",
    "start",
    "end",
    "lines",
    "line",
    "max_lines",
)
_RUNS = {"run", "exec", "execute", "launch"}
_PYTHON = {"python", "python3", "py", "ipython", "interpreter", "repl", "jupyter"}
_COMPUTES = {"train", "evaluate", "eval", "score", "grade", "compute", "calculate", "measure", "test", "audit"}
_EDITS = {"edit", "replace", "patch", "append", "insert", "update", "modify", "delete", "list", "search"}
_SHELL = {"bash", "shell", "sh", "terminal", "command", "cmd", "console"}
_READS = {"read", "view", "cat", "open", "show", "inspect", "get", "display", "print", "head", "tail"}
_FILE_NAME = re.compile(r"[\w./~\\:-]{1,300}\.(?:py|ipynb|json|ya?ml|toml|ini|cfg|sh|md|txt|log|csv)")
_WAITS = {"bashoutput", "taskoutput", "wait", "poll", "writestdin", "readbackgroundoutput"}
_SEARCHES = {"grep", "rg", "search"}
_ASKS_A_MODEL = {"review", "reviewer", "critic", "critique", "summarize", "summarise", "reflect", "webfetch"}
_DELEGATES = re.compile(
    r"task|(?:spawn|invoke|run|call|dispatch|launch|start)?(?:sub)?agent|delegate\w*|transferto\w+|handoff\w*"
)
_READ_ONLY_AGENTS = {"Explore", "Plan", "codebase_investigator", "cli_help"}


@dataclass(eq=False, slots=True)
class ToolCall:
    name: str
    arguments: Json
    folder: str | None = None  # where it ran, if the log tells
    output: str | None = None  # None while no reply is logged
    ok: bool | None = None  # as the harness states it
    followed: bool = False  # it starts a subagent whose own calls are in the transcript

    @property
    def delegates(self) -> bool:
        return bool(_DELEGATES.fullmatch("".join(words_of(self.name))))


def replay(workspace: Workspace, call: ToolCall) -> tuple[OutputKind, bool | None]:
    """Apply a call to the workspace, unless it failed. Returns the kind of its output, and whether it succeeded."""
    if call.followed or call.delegates:
        is_read_only = pick(call.arguments, "subagent_type", "agent_name") in _READ_ONLY_AGENTS
        if not (call.followed or (call.ok is False and outputs.was_refused(call.output))):
            reason = f"the calls of the subagent that `{call.name[:60]}` started are not in the log"
            workspace.skip(reason, () if is_read_only else ("code", "output"))
        return "review", outputs.tool_ok(call.output, call.ok)
    kind, ok = _replay(workspace, call)
    if kind == "execution" and (spill := outputs.spill_file(call.output)):
        workspace.unread_spill = posixpath.basename(spill.replace("\\", "/"))
        workspace.outputs.add(workspace.unread_spill)
    return kind, ok


def _replay(workspace: Workspace, call: ToolCall) -> tuple[OutputKind, bool | None]:
    arguments = normal(call.arguments)
    folder = pick(arguments, "workdir", "cwd", "working_dir", "working_directory", "directory") or call.folder
    script = _shell_script(set(words_of(call.name)), arguments)
    if javascript.is_program(call.name, program := pick(arguments, "input", "code")):
        script = javascript.as_shell(program or "")
        if script is None:
            workspace.skip("the log does not record what a piece of JavaScript edited or ran", shown=True)
            return "execution", outputs.program_ok(call.output, call.ok)
    before = workspace.folder
    if script is None or not workspace.keeps_folder:
        workspace.folder = ""
    if folder:
        workspace.folder = ""
        workspace.folder = workspace.locate(folder)
    try:
        if script is None:
            return _tool(workspace, call, arguments)
        executed, ok = shell.replay(workspace, script, call.output, call.ok)
        return "execution" if executed else "tool", ok
    finally:
        if script is None or folder or not workspace.keeps_folder:
            workspace.folder = before


def _shell_script(words: set[str], arguments: Json) -> str | None:
    value = next((arguments[key] for key in _COMMAND if key in arguments), None)
    if isinstance(value, str) and value.startswith(patches.ENVELOPE):
        return shlex.join(["apply_patch", value])
    if value is None:
        text = pick(arguments, "input", "script", "code", "action", "line")
        is_command = words & _RUNS and re.fullmatch(r"(?:python[\d.]* |\S+\.py ).*\n?", text or "")
        return text if words & _SHELL or pick(arguments, "language") in _SHELL or is_command else None
    if words & _PYTHON and not words & _SHELL and not re.match(r"\s*(?:python[\d.]* |\S+\.py\b|cd )", str(value)):
        return None  # Python, under a key that others use for the shell
    if isinstance(value, list):
        parts = [str(normal(part).get("keystrokes", "") if isinstance(part, dict) else part) for part in value]
        return "\n".join(parts) if "commands" in arguments else shlex.join(parts)
    if not isinstance(value, str) or (re.fullmatch(r"\w+", value) and pick(arguments, *PATH) is not None):
        return None  # an editor's subcommand
    return " ".join([value, *map(shlex.quote, _args(arguments))])


def _args(arguments: Json) -> list[str]:
    args = arguments.get("args", arguments.get("arguments"))
    if isinstance(args, str):
        try:
            return shlex.split(args)
        except ValueError:
            return args.split()
    return [str(arg) for arg in args] if isinstance(args, list) else []


def _tool(workspace: Workspace, call: ToolCall, arguments: Json) -> tuple[OutputKind, bool | None]:
    words = set(words_of(f"{call.name} {pick(arguments, 'command', 'action', 'operation') or ''}"[:200]))
    joined = "".join(words_of(call.name))
    values = [arguments.get(key) for key in _SCRIPT] + list(arguments.values())
    named = (value for value in values if isinstance(value, str) and _FILE_NAME.fullmatch(value))
    path = pick(arguments, *PATH) or next(named, None)
    if joined in _WAITS:
        workspace.finish(outputs.program_ok(call.output, call.ok))
        return "execution", workspace.last_ok
    has_shape = ("code" in arguments and not path) or (path and set(arguments) <= {"script_name", "script", "args"})
    is_hosted = "execution" in words and "editor" not in words  # a provider's `code_execution`
    if (
        words & _RUNS
        or is_hosted
        or ((words & (_PYTHON | _COMPUTES) or has_shape) and not words & (WRITES | _EDITS | _READS))
    ):
        if outputs.was_refused(call.output) and not call.ok:
            return "tool", False
        return "execution", _execute(workspace, call, arguments, path)
    ok = outputs.tool_ok(call.output, call.ok)
    if joined in _ASKS_A_MODEL or (words & _ASKS_A_MODEL and not words & (WRITES | _EDITS | {"fix", "apply"})):
        return "review", ok
    if ok is False or change(workspace, words, arguments, path):
        return "tool", ok
    if unknown.tool_may_act(words, arguments, path):
        workspace.skip(f"the log has a call that is not understood, `{call.name[:60]}`", shown=True)
        return "tool", ok
    if words & _SEARCHES and call.output:
        searched = [path] if path and disk.suffix(path) else outputs.matched_files(call.output)
        if searched and all(is_product(workspace, name) for name in searched):
            workspace.finish(outputs.program_ok(call.output))
            return "execution", workspace.last_ok
    elif not path or not call.output:
        return "tool", ok
    elif words & _READS or len(arguments) == 1:
        if is_product(workspace, path):
            workspace.finish(outputs.program_ok(call.output))
            return "execution", workspace.last_ok
        whole = not any(arguments.get(key) not in (None, 0, [1, -1]) for key in _PARTIAL_VIEW)
        if whole and words & _READS and (text := outputs.shown_file(call.output)) is not None:
            workspace.show(path, text)
    return "tool", ok


def _execute(workspace: Workspace, call: ToolCall, arguments: Json, path: str | None) -> bool | None:
    ok = outputs.program_ok(call.output, call.ok)
    code = pick(arguments, "code", "source", "cell", "input", "script", "content", "command")
    if path and disk.suffix(path) in disk.CODE:
        if code and "\n" in code:
            workspace.write(path, code)
        env = arguments.get("env")
        workspace.execute(
            path, _args(arguments), {k: str(v) for k, v in env.items()} if isinstance(env, dict) else {}, ok
        )
    elif code and (magic := re.match(r"\s*%%writefile +(-a +)?(\S+).*\n", code)):
        if ok is not False:
            (workspace.append if magic[1] else workspace.write)(magic[2], code[magic.end() :])
        return ok
    elif code:
        escapes = re.findall(r"^(?:!|%(?=run |cd ))(.*)", code, re.MULTILINE)
        for line in escapes:
            shell.replay(workspace, re.sub(r"^run ", "python ", line), call.output, call.ok)
        note_inline(workspace, code, ok)
    workspace.ran, workspace.last_ok, workspace.unread_spill = True, ok, None
    return ok
