"""The calls that an Inspect sample has only in its events: a subagent's, and those trimmed from its messages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from fairjudge.readers.formats import chat
from fairjudge.readers.lenient_json import Json, dig, objects, string, text_of
from fairjudge.readers.transcript import Transcript, is_finishing

_BOOKKEEPING = {
    *("sample_init", "sample_limit", "state", "store", "approval", "input", "score", "score_edit", "error", "logger"),
    *("info", "step", "span_end", "subtask", "compaction", "branch", "anchor", "checkpoint", "interrupt"),
}
_NOT_THE_AGENTS = {"init", "scorers", "scorer"}
_NARRATED_CALL = re.compile(r"(?:\[[^\]\n]+\] )?\w+\(.*\)\s*", re.DOTALL)


@dataclass
class Events:
    after: dict[str | None, list[Json]] = field(default_factory=dict)  # by the latest call that the messages have
    delegating: set[str] = field(default_factory=set)  # the calls that started a subagent


def _flat(events: list[Json]) -> Iterator[Json]:
    """Yield the events, nested ones too. Older logs nest a subagent's events in the call that started it."""
    for event in events:
        yield event
        yield from _flat(objects(event.get("events")))


def scan(events: list[Json], messages: list[Json], transcript: Transcript) -> Events:
    told = {str(call.get("id")) for message in messages for call in objects(message.get("tool_calls"))}
    found, anchor, latest, words, has_begun = Events(), None, "", "", False
    around: dict[str, set[str]] = {}  # for each span, its type and those of the spans that it is in
    for event in _flat(events):
        kind, inside = str(event.get("event")), around.get(str(event.get("span_id")), set())
        if kind == "span_begin":
            outer = around.get(str(event.get("parent_id")), set())
            around[str(event.get("id"))] = outer | {str(event.get("type"))}
            if event.get("type") == "agent" and "tool" in outer:
                found.delegating.add(latest)
        elif inside & _NOT_THE_AGENTS:
            continue
        elif kind == "model":
            has_begun = True
            reply = next(iter(objects(dig(event, "output", "choices"))), {})
            words = text_of(dig(reply, "message", "content"))
        elif kind == "tool":
            latest = str(event.get("id"))
            if any(inner.get("event") == "model" for inner in objects(event.get("events"))):
                found.delegating.add(latest)
            if latest in told:
                anchor = latest
            elif not is_finishing(str(event.get("function"))):
                found.after.setdefault(anchor, []).append(event | {"words": words})
            words = ""
        elif kind == "sandbox":  # a solver that runs the model's code itself
            if has_begun and inside and "tool" not in inside and not told and event.get("action") != "read_file":
                transcript.skip("the solver ran commands or wrote files outside the agent's calls")
        elif kind not in _BOOKKEEPING:
            transcript.unknown(kind, event)
    return found


def add_messages(transcript: Transcript, messages: list[Json], events: Events) -> None:
    """Add the messages, with the calls that they lack at their places."""
    if not (events.after or events.delegating):
        chat.add_messages(transcript, messages)
        return
    was_narrated = False
    for message in messages:
        role, id = chat.role_of(message), string(message.get("tool_call_id"))
        if role == "assistant":
            _add_calls(transcript, events, None)
        # A handoff retells the subagent's calls as text, and their replies as the user's words.
        was_narrated = _is_narrated(message) or (was_narrated and role == "user")
        if was_narrated and events.after:
            continue
        if id in events.delegating:
            _add_calls(transcript, events, id)
        chat.add_message(transcript, message)
        for logged in objects(message.get("tool_calls")):
            if str(logged.get("id")) in events.delegating and (call := transcript.waiting(logged.get("id"))):
                call.followed = True
        if id:
            _add_calls(transcript, events, id)
    for anchor in events.after:  # the sample ended inside a call
        _add_calls(transcript, events, anchor)


def _is_narrated(message: Json) -> bool:
    texts = [text_of(part) for part in objects(message.get("content"))]
    is_subagents = chat.role_of(message) == "assistant" and bool(texts) and texts[0].startswith("[")
    return is_subagents and not message.get("tool_calls") and bool(_NARRATED_CALL.fullmatch(texts[-1]))


def _add_calls(transcript: Transcript, events: Events, anchor: str | None) -> None:
    """Add the calls that follow one of the messages' own, unless they have been added."""
    waiting = events.after.get(anchor, [])
    for event in waiting:
        transcript.say(event["words"], thinking=True)
        call = transcript.call(str(event.get("function")), event.get("arguments"), event.get("id"))
        call.followed = str(event.get("id")) in events.delegating
        text = "\n".join(filter(None, (text_of(event.get("result")), text_of(dig(event, "error", "message")))))
        chat.add_output(transcript, text, event.get("id"), ok=False if event.get("error") else None)
    waiting.clear()
