"""Codex's own record of the edits and commands that it carried out, however the model asked for them."""

import re
from functools import partial
from typing import Any
from urllib.parse import unquote

from fairjudge.readers.lenient_json import Json, dig, mapping, string, text_of
from fairjudge.readers.rebuild import patches
from fairjudge.readers.rebuild.workspace import Workspace
from fairjudge.readers.transcript import Transcript

EDIT, COMMAND, TOOL = "FileChange", "CommandExecution", "McpToolCall"
_OLDER_EVENTS = {"patch_apply_end": EDIT, "exec_command_end": COMMAND}
_REPEATED = {
    *("UserMessage", "AgentMessage", "Reasoning", "Plan", "WebSearch", "ImageView", "ImageGeneration", "HookPrompt"),
    *("ContextCompaction", "SubAgentActivity", "CollabAgentToolCall", "EnteredReviewMode", "ExitedReviewMode"),
}


def item_of(record: Json) -> Json:
    """Return the completed item in a record of a rollout, unless it only repeats a message. Empty if there is none."""
    event = mapping(record.get("payload")) if record.get("type") == "event_msg" else {}
    if kind := _OLDER_EVENTS.get(str(event.get("type"))):
        return event | {"type": kind, "id": event.get("call_id")}
    item = mapping(event.get("item")) if event.get("type") == "item_completed" else {}
    return {} if str(item.get("type")) in _REPEATED else item


def output_of(item: Json) -> str:
    return string(item.get("aggregated_output")) or text_of([item.get("stdout"), item.get("stderr")])


def add(transcript: Transcript, item: Json) -> None:
    failed = item.get("status") in ("failed", "declined") or item.get("success") is False
    if item.get("type") == COMMAND:
        folder = string(item.get("cwd"))
        folder = unquote(folder.removeprefix("file://")) if folder and folder.startswith("file://") else folder
        call, code = transcript.call("shell", {"command": item.get("command")}, folder=folder), item.get("exit_code")
        output = "The command was rejected." if item.get("status") == "declined" else output_of(item)
        transcript.reply(output, to=[call], ok=code == 0 if isinstance(code, int) else False if failed else None)
    elif item.get("type") == EDIT and (changes := mapping(item.get("changes"))):
        for path, change in changes.items():
            call = transcript.call(*_as_call(path, change))
            transcript.reply(output_of(item) if failed else f"Changed {path}", to=[call], ok=not failed)
            if not failed and (target := string(dig(change, "move_path"))):
                transcript.then(partial(Workspace.copy, source=path, target=target, move=True))
    elif item.get("type") == TOOL:
        call = transcript.call(str(item.get("tool")), item.get("arguments"))
        output = text_of(item.get("result")) or text_of(dig(item, "error", "message"))
        transcript.reply(output, to=[call], ok=False if failed else None)
    else:
        transcript.unknown(item.get("type"), item)


def _as_call(path: str, change: Any) -> tuple[str, Json]:
    kind, diff = dig(change, "type"), dig(change, "unified_diff")
    if kind == "delete":
        return "delete_file", {"path": path}
    if kind == "add":
        return "write_file", {"path": path, "content": dig(change, "content")}
    if diff == "":  # it was only moved
        return "view_file", {}
    if not isinstance(diff, str) or patches.ENVELOPE in diff:
        return "edit_file", {"path": path}
    return "apply_patch", {"path": path, "patch": re.sub(r"\n+Moved to: .*\Z", "\n", diff)}
