"""What `codex exec --json` prints. It names no model, and holds no text of the files that Codex patches."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fairjudge.core.run import Step
from fairjudge.readers.lenient_json import Json, dig, mapping, objects, records_of, string, text_of
from fairjudge.readers.rebuild.workspace import Workspace
from fairjudge.readers.transcript import Transcript

NAME = "codex-exec"


def recognise(document: Any) -> bool:
    return any(event.get("type") in ("thread.started", "item.completed") for event in records_of(document)[:200])


def read(document: Any, path: Path) -> Iterator[Transcript]:
    transcript = Transcript(NAME, is_stream=True)
    transcript.workspace.keeps_folder = False
    for event in records_of(document):
        match event.get("type"):
            case "item.completed":
                _add_item(transcript, mapping(event.get("item")))
            case "turn.completed":
                transcript.conclude()
            case "turn.failed" | "error":
                transcript.stop(string(dig(event, "error", "message"), event.get("message")) or "")
            case "thread.started" | "turn.started" | "item.started" | "item.updated":
                pass
            case kind:
                transcript.unknown(kind, event)
    if records_of(document)[-1].get("type") not in ("turn.completed", "turn.failed", "error"):
        transcript.cut_off()
    yield transcript


def _add_item(transcript: Transcript, item: Json) -> None:
    ok = False if item.get("status") in ("failed", "declined") else None
    match item.get("type") or item.get("item_type"):
        case "agent_message" | "assistant_message":
            transcript.say(text_of(item.get("text")))
        case "reasoning" | "plan":
            transcript.say(text_of(item.get("text")), thinking=True)
        case "command_execution":
            call = transcript.call("shell", {"command": item.get("command")})
            code = item.get("exit_code")
            output = (
                "The command was rejected."
                if item.get("status") == "declined"
                else text_of(item.get("aggregated_output"))
            )
            transcript.reply(output, to=[call], ok=code == 0 if isinstance(code, int) else ok)
        case "file_change":
            changes = {str(change.get("path")): change.get("kind") for change in objects(item.get("changes"))}
            listed = "\n".join(f"{kind} {path}" for path, kind in changes.items())
            transcript.add(Step(role="call", text=f"file_change\n{listed}"))
            transcript.add(Step(role="output", kind="tool", text=text_of(item.get("status")), ok=ok is None))
            for path, kind in changes.items() if ok is None else ():
                unknown = partial(Workspace.doubt, path=path, reason="this log does not hold the text of patches")
                transcript.then(partial(Workspace.delete, pattern=path) if kind == "delete" else unknown)
        case "mcp_tool_call":
            call = transcript.call(str(item.get("tool")), item.get("arguments"))
            transcript.reply(text_of(item.get("result")) or text_of(dig(item, "error", "message")), to=[call], ok=ok)
        case "collab_tool_call":
            if item.get("tool") == "spawn_agent" and ok is None:
                transcript.skip("`codex exec` does not print its subagents' calls; their rollouts have them")
        case "todo_list" | "web_search" | "error":
            pass
        case kind:
            transcript.unknown(kind, item)
