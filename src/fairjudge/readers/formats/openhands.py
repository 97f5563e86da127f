"""OpenHands: the application's list of actions and observations."""

import ast
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fairjudge.readers.lenient_json import Json, dig, mapping, objects, string, text_of
from fairjudge.readers.rebuild.calls import ToolCall
from fairjudge.readers.rebuild.workspace import Workspace
from fairjudge.readers.transcript import INTERRUPTED, Transcript

NAME = "openhands"
_SILENT = ("null", "change_agent_state", "recall", "condensation", "condensation_request", "agent_state_changed")
_EDITOR = re.compile(r"print\(file_editor\(\*\*(\{.*\})\)\)", re.DOTALL)
_KEPT = (
    "command",
    "code",
    "path",
    "content",
    "file_text",
    "old_str",
    "new_str",
    "insert_line",
    "view_range",
    "url",
    "arguments",
)


def _events(document: Any) -> list[Json]:
    found = document if isinstance(document, list) else dig(document, "history") or dig(document, "trajectory")
    if not isinstance(found, list):
        return []
    return objects([event for item in found for event in (item if isinstance(item, list) else [item])])  # once pairs


def recognise(document: Any) -> bool:
    return any(
        "source" in event
        and string(event.get("action"), event.get("observation"))
        and ("args" in event or "extras" in event)
        for event in _events(document)[:20]
    )


def read(document: Any, path: Path) -> Iterator[Transcript]:
    transcript = Transcript(NAME)
    calls: dict[str, ToolCall] = {}
    for event in _events(document):
        transcript.agent = transcript.agent or string(dig(event, "tool_call_metadata", "model_response", "model"))
        if not event.keys() & {"action", "observation"}:
            transcript.unknown(event.get("type") or "an event with no action", event)
        elif "action" not in event:
            _add_observation(transcript, event, calls.get(str(event.get("cause"))))
        elif call := _add_action(transcript, event):
            calls[str(event.get("id"))] = call
    transcript.agent = transcript.agent or string(dig(document, "metadata", "llm_config", "model"))
    if error := string(dig(document, "error")):
        transcript.stop(error)
    yield transcript


def _add_action(transcript: Transcript, event: Json) -> ToolCall | None:
    action, args = str(event["action"]), mapping(event.get("args"))
    if action in _SILENT:
        return None
    if action in ("message", "system"):
        is_agent = action == "message" and event.get("source") == "agent"
        (transcript.say if is_agent else transcript.prompt)(text_of(args.get("content", event.get("message"))))
        return None
    transcript.say(text_of(args.get("thought")), thinking=action == "think")
    if action == "finish":
        transcript.answer(string(args.get("final_thought"), dig(args, "outputs", "content")) or "")
    if action in ("finish", "think"):
        return None
    if editor := _editor_arguments(event, args):
        return transcript.call("str_replace_editor", editor)
    arguments = {key: args[key] for key in _KEPT if args.get(key) is not None}
    if action == "edit" and not args.get("command"):  # a draft, which another model merges into the file
        arguments = {"path": args.get("path"), "draft": args.get("content")}
    call = transcript.call(string(args.get("name")) or action, arguments)
    call.followed = action == "delegate"  # a delegate's events go to the same list
    return call


def _editor_arguments(event: Json, args: Json) -> Json:
    """Return the editor's call in older files: inside the Python that it was translated to, or in the model's raw
    reply.
    """
    if found := _EDITOR.fullmatch(string(args.get("translated_ipython_code"), args.get("code")) or ""):
        try:
            return mapping(ast.literal_eval(found[1]))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            pass
    if event["action"] == "edit" and not args.get("command"):
        metadata = mapping(event.get("tool_call_metadata"))
        for choice in objects(dig(metadata, "model_response", "choices")):
            for call in objects(dig(choice, "message", "tool_calls")):
                if call.get("id") == metadata.get("tool_call_id") and dig(call, "function", "name") != "edit_file":
                    return mapping(dig(call, "function", "arguments"))
    return {}


def _add_observation(transcript: Transcript, event: Json, call: ToolCall | None) -> None:
    kind, extras, text = event.get("observation"), mapping(event.get("extras")), text_of(event.get("content"))
    if extras.get("agent_state") in ("error", "stopped") and (
        extras["agent_state"] == "error" or not transcript.has_answered
    ):
        transcript.stop(string(extras.get("reason")) or (INTERRUPTED if extras["agent_state"] == "stopped" else ""))
    if kind in (*_SILENT, "think"):
        return
    code = extras.get("exit_code", dig(extras, "metadata", "exit_code"))
    ok = False if kind in ("error", "user_rejected") else code == 0 if isinstance(code, int) and code != -1 else None
    if code == -1:
        text += text_of(dig(extras, "metadata", "suffix"))  # says whether it still runs or timed out
    text = string(extras.get("formatted_output_and_error")) or text
    transcript.reply(text, to=[call] if call else None, ok=ok, kind="review" if kind == "delegate" else None)
    if kind == "edit":
        note_contents(transcript, extras)


def note_contents(transcript: Transcript, observation: Json) -> None:
    """Record the whole file, before and after, that an edit's observation holds."""
    path, old, new = (string(observation.get(key)) for key in ("path", "old_content", "new_content"))
    if path and new:
        transcript.then(partial(Workspace.learn, path=path, text=new, original=old))
