"""The OpenHands SDK: events that have a `kind`, as a list or one to a file beside `base_state.json`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from fairjudge.readers.formats import chat
from fairjudge.readers.formats.openhands import note_contents
from fairjudge.readers.lenient_json import Json, dig, mapping, objects, string, text_of
from fairjudge.readers.transcript import EVERYTHING, INTERRUPTED, Transcript

NAME = "openhands"
_KINDS = ("ActionEvent", "ObservationEvent", "MessageEvent", "SystemPromptEvent", "ConversationStateUpdateEvent")
_OFF_THE_TREE = ("ConversationStateUpdateEvent", "ConversationErrorEvent")
_BOOKKEEPING = (
    *("Condensation", "CondensationRequest", "CondensationSummaryEvent", "LLMCompletionLogEvent", "TokenEvent"),
    *("StreamingDeltaEvent", "SecurityAnalysisEvent", "HookExecutionEvent"),
)
_ACP_TOOLS = {"execute": "bash", "switch_mode": "plan", "think": "plan"}


def _events(document: Any) -> list[Json]:
    lists = (document, *(dig(document, key) for key in ("events", "history", "items")))
    return next(filter(None, map(objects, lists)), [])


def recognise(document: Any) -> bool:
    return any(event.get("kind") in _KINDS for event in _events(document)[:20])


def read(document: Any, path: Path) -> Iterator[Transcript]:
    models = (dig(document, "agent", "llm", "model"), dig(document, "metadata", "llm", "model"))
    transcript = Transcript(NAME, agent=string(*models), is_stream=path.suffix != ".json")
    transcript.workspace.start_in(string(dig(document, "workspace", "working_dir")))
    events = _latest_calls(_events(document))
    gone = _abandoned(_events(document), string(dig(document, "leaf_event_id")), transcript)
    for is_gone, group in groupby(events, key=lambda event: string(event.get("id")) in gone):
        target = transcript.withdrawn() if is_gone else transcript
        for event in group:
            _add(target, event)
    if dig(document, "execution_status") in ("error", "stuck") and transcript.finished is None:
        transcript.stop(f"the conversation's status is {document['execution_status']}")
    yield transcript


def _abandoned(events: list[Json], leaf: str | None, transcript: Transcript) -> set[str]:
    """Return the ids of the events off the active branch. An event with no parent follows the one before it."""
    if not any(event.get("parent_id") for event in events):
        return set()
    parents: dict[str, str | None] = {}
    previous = last = None
    for event in events:
        if id := string(event.get("id")):
            parents[id], previous = string(event.get("parent_id")) or previous, id
            last = last if event.get("kind") in _OFF_THE_TREE else id
    at = leaf if leaf in parents else last
    while at in parents:
        at = parents.pop(at)
    if at not in (None, "__root__") or (leaf and not any(event.get("id") == leaf for event in events)):
        transcript.skip("an event on the conversation's active branch is missing", EVERYTHING)
        return set()
    return {str(event.get("id")) for event in events if event.get("kind") not in _OFF_THE_TREE} & parents.keys()


def _latest_calls(events: list[Json]) -> list[Json]:
    """An ACP call is logged when it starts and again when it ends. Return the events with one for each call."""
    found: list[Json] = []
    started: dict[str, Json] = {}
    for event in events:
        if event.get("kind") != "ACPToolCallEvent":
            found.append(event)
            continue
        if (call := started.pop(id := str(event.get("tool_call_id")), None)) is None:
            found.append(call := {})
        call |= {key: value for key, value in event.items() if value is not None}
        if call.get("status") not in ("completed", "failed"):
            started[id] = call
    return found


def _add_acp_call(transcript: Transcript, event: Json) -> None:
    """Add a call of an agent that OpenHands drives over the Agent Client Protocol."""
    kind, arguments = string(event.get("tool_kind")) or "other", mapping(event.get("raw_input"))
    blocks = objects(event.get("content"))
    made = [(text_of(event.get("title")) if kind == "other" else _ACP_TOOLS.get(kind, kind), arguments)]
    if not arguments.keys() & {"content", "old_string", "edits"} and (diffs := [b for b in blocks if "path" in b]):
        made = [
            ("edit", {"path": diff["path"], "old": old, "new": new})
            if (old := string(diff.get("old_text"), diff.get("oldText")))
            else ("write", {"path": diff["path"], "content": new})
            for diff in diffs
            for new in [diff.get("new_text", diff.get("newText"))]
        ]
    elif kind == "execute" and not arguments.keys() & {"command", "cmd"}:
        transcript.skip("the log does not hold the command of an ACP call")
    raw = event.get("raw_output")
    output = string(*(dig(raw, key) for key in ("aggregated_output", "output", "stdout"))) or text_of(raw or blocks)
    failed = event.get("is_error") or event.get("status") == "failed" or dig(raw, "exit_code")
    calls = [transcript.call(name, given) for name, given in made]
    transcript.reply(output, to=calls, ok=False if failed else None)


def _add(transcript: Transcript, event: Json) -> None:
    id = event.get("tool_call_id")
    match event.get("kind"):
        case "SystemPromptEvent":
            transcript.prompt(text_of(event.get("system_prompt")))
        case "MessageEvent":
            role = "assistant" if event.get("source") == "agent" else "user"
            chat.add_message(transcript, {"role": role} | mapping(event.get("llm_message")))
        case "ActionEvent":
            summary = text_of(dig(event, "responses_reasoning_item", "summary"))
            words = {"content": event.get("thought"), "reasoning": summary, "role": "assistant"}
            chat.add_message(
                transcript, words | {key: event.get(key) for key in ("reasoning_content", "thinking_blocks")}
            )
            arguments = mapping(event.get("action")) or mapping(dig(event, "tool_call", "arguments"))
            transcript.call(
                str(event.get("tool_name")), {key: value for key, value in arguments.items() if key != "kind"}, id
            )
        case "ObservationEvent":
            observation = mapping(event.get("observation"))
            code = observation.get("exit_code")
            failed = observation.get("is_error") or observation.get("error") or observation.get("timeout") is True
            ok = False if failed else code == 0 if isinstance(code, int) and code != -1 else None
            text = text_of(observation.get("content") or observation.get("output") or observation.get("error"))
            transcript.reply(text + (text_of(dig(observation, "metadata", "suffix")) if code == -1 else ""), id, ok=ok)
            if not failed:
                note_contents(transcript, observation)
        case "AgentErrorEvent" | "UserRejectObservation":
            cause = string(event.get("error"), event.get("rejection_reason")) or ""
            transcript.reply(f"The call was rejected: {cause}", id, ok=False)
        case "ConversationErrorEvent":
            transcript.stop(f"{event.get('code')}: {event.get('detail')}")
        case "ACPToolCallEvent":
            _add_acp_call(transcript, event)
        case "PauseEvent" | "InterruptEvent":
            transcript.stop(INTERRUPTED)
        case "ConversationStateUpdateEvent":
            state = event.get("value")
            models = (dig(state, "agent", "llm", "model"), dig(state, "usage_to_metrics", "default", "model_name"))
            transcript.agent = transcript.agent or string(*models)
        case kind if kind not in _BOOKKEEPING:
            transcript.unknown(kind, event)
