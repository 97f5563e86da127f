"""Codex CLI: a saved rollout, with those of its subagents. `codex_exec` has what `codex exec` prints."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.run import Step
from fairjudge.readers import disk, log_text
from fairjudge.readers.formats import chat, codex_items, subagents
from fairjudge.readers.lenient_json import Json, dig, mapping, records_of, string, text_of
from fairjudge.readers.transcript import INTERRUPTED, Transcript

NAME = "codex"
# Marks that this module puts on records.
_ASIDE, _WITHDRAWN, _REPLACED, _PARTLY = "is_subagents", "is_withdrawn", "is_replaced", "is_partly_recorded"
_TOOLS = {"apply_patch": codex_items.EDIT, "exec_command": codex_items.COMMAND}
_BOOKKEEPING = {"compacted", "world_state", "ghost_snapshot", "compaction", "turn_diff", "plan_update", "item_started"}
_ECHOES = re.compile(r"(?:exec_command|patch_apply|mcp_tool_call|web_search|collab|view_image|thread|agent|token)_\w+")
_INJECTED = re.compile(r"\s*(?:<[a-z_]+>|# AGENTS\.md)")
_FIGURE = re.compile(r"\d\.\d+")
_META = re.compile(r'"type": ?"session_meta".*?"id": ?"([^"]+)"')
_PARENT = re.compile(r'"thread_spawn": ?\{[^{}]*"parent_thread_id": ?"([^"]+)"')


def recognise(document: Any) -> bool:
    return any(
        (record.get("type") in ("session_meta", "response_item", "turn_context") and "payload" in record)
        or record.get("record_type") == "state"  # the first rollouts, whose items are not wrapped
        for record in records_of(document)[:20]
    )


def _thread(path: Path) -> tuple[str | None, str | None]:
    """Return the id of a rollout's thread, and that of the thread that spawned it."""
    with suppress(InputError, OSError):
        first = log_text.head(path).lstrip().partition("\n")[0]
        if '"session_meta"' in first[:200] and (own := _META.search(first)):
            return own[1], (found[1] if (found := _PARENT.search(first)) else None)
    return None, None


def subagent_logs(logs: Sequence[Path]) -> set[Path]:
    """Return those of some logs that are rollouts of the others' subagents."""
    threads = {log: _thread(log) for log in logs if disk.suffix(log) == ".jsonl"}
    present = {own for own, _ in threads.values() if own}
    return {log for log, (own, parent) in threads.items() if parent in present and parent != own}


def read(document: Any, path: Path) -> Iterator[Transcript]:
    transcript = Transcript(NAME, is_stream=True)
    transcript.workspace.keeps_folder = False
    own = _prepared(records_of(document))
    records = subagents.merged(own, _of_subagents(own, path, transcript))
    # Events repeat the messages, so they count only in a rollout that has no others.
    has_messages = any(record.get("type") == "response_item" and dig(record, "payload", "role") for record in own)
    for record in own[:20]:
        transcript.workspace.start_in(string(dig(record, "payload", "cwd")))
    _mark_withdrawn(records, has_messages)
    for is_withdrawn, group in groupby(records, key=lambda record: _WITHDRAWN in record):
        target = transcript.withdrawn() if is_withdrawn else transcript
        for record in group:
            _add(target, record, has_messages)
    turns = [
        kind for record in own if re.fullmatch(r"(?:task|turn)_(?:started|complete|aborted)", kind := _kind(record))
    ]
    if turns and turns[-1].endswith("started") and transcript.finished is None:
        transcript.cut_off()
    yield transcript


def _kind(record: Json) -> str:
    return str(dig(record, "payload", "type") or record.get("type"))


def _call_id(record: Json) -> str | None:
    return string(dig(record, "payload", "call_id")) if record.get("type") == "response_item" else None


def _prepared(logged: list[Json]) -> list[Json]:
    """Return one thread's own records, where each edit and command is told once.

    An item replaces the JavaScript that asked for it. A direct call is whole as it is, so its item is dropped.
    """
    meta = mapping(logged[0].get("payload")) if logged else {}
    start = meta.get("subagent_history_start_ordinal")  # what comes before it is a copy of the parent's history
    records = [
        dict(record)
        for record in logged
        if not (isinstance(start, int) and isinstance(at := record.get("ordinal"), int) and 0 < at < start)
    ]
    scripts = {
        id: record
        for record in records
        if (id := _call_id(record)) and _kind(record) == "custom_tool_call" and dig(record, "payload", "name") == "exec"
    }
    direct = {id for record in records if (id := _call_id(record)) and id not in scripts}
    records = [record for record in records if string(codex_items.item_of(record).get("id")) not in direct]
    _mark_replaced(records, scripts, records_all=meta.get("history_mode") == "paginated")
    return records


def _mark_replaced(records: list[Json], scripts: dict[str, Json], *, records_all: bool) -> None:
    """Mark the JavaScript whose work the items tell, and its replies. With `records_all`, no item is no work."""
    items: dict[str, list[Json]] = {id: [] for id in scripts}
    replies: dict[str, Json] = {}
    asked = {
        id: {kind for tool, kind in _TOOLS.items() if tool in text_of(dig(script, "payload", "input"))}
        for id, script in scripts.items()
    }
    started: list[str] = []  # those that still lack the item of a command, which comes when the command ends
    running = None
    for record in records:
        if (id := _call_id(record)) and id in scripts:
            running = id if record is scripts[id] else None
            if running is None:
                replies[id] = record
            elif codex_items.COMMAND in asked[id]:
                started.append(id)
        elif item := codex_items.item_of(record):
            if running:
                items[running].append(item)
            if item.get("type") == codex_items.COMMAND and started and (starter := started.pop()) != running:
                items[starter].append(item)
    for id, script in scripts.items():
        reply = text_of(dig(replies.get(id), "payload", "output"))
        missing = asked[id] - {str(item.get("type")) for item in items[id]}
        if records_all:
            missing = set() if reply.startswith("Script failed") else missing - {codex_items.EDIT}
        if missing and items[id]:
            script[_PARTLY] = True
        elif missing or not (items[id] or records_all):
            continue
        script[_REPLACED] = True
        if id in replies:  # it counts where the script worked out figures of its own
            printed = set(_FIGURE.findall("\n".join(map(codex_items.output_of, items[id]))))
            text = reply.partition("Output:\n")[2]
            replies[id][_REPLACED] = text if not items[id] or set(_FIGURE.findall(text)) - printed else ""


def _spawned(records: list[Json]) -> int:
    """Return how many subagents a thread started."""
    calls = {_call_id(record) for record in records if dig(record, "payload", "name") == "spawn_agent"}
    replies = [record for record in records if _call_id(record) in calls and _kind(record).endswith("_output")]
    refused = sum(not mapping(dig(reply, "payload", "output")) for reply in replies)
    items = [mapping(dig(record, "payload", "item")) for record in records]
    threads = {
        str(item["agent_thread_id"]) for item in items if item.get("kind") == "started" and "agent_thread_id" in item
    }
    threads |= {str(item.get("receiver_thread_ids")) for item in items if item.get("tool") == "spawn_agent"} - {"[]"}
    return max(len(calls) - refused, len(threads))


def _of_subagents(records: list[Json], path: Path, transcript: Transcript) -> list[Json]:
    """Return the records of all the threads that descend from this one, from their rollouts beside it."""
    if not _spawned(records):
        return []
    beside = sorted(path.parent.glob("*.jsonl*"))
    threads = {other: _thread(other) for other in beside if disk.inside(path.parent, other.name)}
    found: list[Json] = []
    known = set(map(_call_id, records)) - {None}  # older subagents' copies of these are not marked as such
    waiting = [(string(dig(records[0], "payload", "id")), records)]
    while waiting:
        id, own = waiting.pop()
        children = {child: other for other, (child, parent) in threads.items() if id and parent == id != child}
        if len(children) < _spawned(own):
            transcript.skip("the rollout of a subagent is not beside the log")
        for child, other in children.items():
            del threads[other]
            logged = _prepared(subagents.load(path.parent, other, transcript))
            theirs = [record | {_ASIDE: True} for record in logged if _call_id(record) not in known]
            known |= set(map(_call_id, theirs)) - {None}
            if not any(re.fullmatch(r"(?:task|turn)_(?:complete|aborted)", _kind(record)) for record in theirs):
                transcript.skip(f"{other.name}, the rollout of a subagent, is cut off")
            found += theirs
            waiting.append((child, theirs))
    return found


def _mark_withdrawn(records: list[Json], has_messages: bool) -> None:
    """Mark the records that were rolled back.

    A rollback takes back the latest turns, each of which starts with a message that the user wrote.
    """
    starts: list[int] = []
    for at, record in enumerate(records):
        payload = mapping(record.get("payload"))
        if _ASIDE in record:
            continue
        if payload.get("role") == "user" if has_messages else _kind(record) == "user_message":
            starts += [] if _INJECTED.match(text_of(payload.get("content"))) else [at]
        elif _kind(record) == "thread_rolled_back" and isinstance(count := payload.get("num_turns"), int) and count > 0:
            for earlier in records[starts[-count:][0] : at] if starts else ():
                earlier[_WITHDRAWN] = True
            del starts[-count:]


def _add(transcript: Transcript, record: Json, has_messages: bool) -> None:
    kind, payload = record.get("type"), mapping(record.get("payload"))
    if _PARTLY in record:
        transcript.skip("the log does not record all that a piece of JavaScript edited or ran")
    if _REPLACED in record:
        transcript.add(Step(role="output", kind="tool", text=string(record[_REPLACED]) or ""))
    elif item := codex_items.item_of(record):
        codex_items.add(transcript, item)
    elif kind in ("session_meta", "turn_context"):
        transcript.agent = transcript.agent or string(payload.get("model"))
    elif _kind(record) in _BOOKKEEPING or "record_type" in record:
        return
    elif kind == "event_msg":
        if _ASIDE not in record:
            _add_event(transcript, payload, has_messages)
    elif kind == "response_item" or "payload" not in record:
        _add_message(transcript, payload or record, is_aside=_ASIDE in record)
    else:
        transcript.unknown(kind, payload)


def _add_message(transcript: Transcript, item: Json, *, is_aside: bool) -> None:
    if item.get("type") == "agent_message":  # from one agent to another
        transcript.add(Step(role="output", kind="review", text=text_of(item.get("content"))))
    elif item.get("name") in ("spawn_agent", "followup_task", "resume_agent"):
        transcript.call(item["name"], item.get("arguments"), item.get("call_id")).followed = True
    elif item.get("phase") == "commentary" or (is_aside and item.get("role") == "assistant"):
        transcript.say(text_of(item.get("content")), thinking=True)
    elif not is_aside if item.get("role") else item.get("type"):
        chat.add_message(transcript, item)


def _add_event(transcript: Transcript, event: Json, has_messages: bool) -> None:
    match kind := str(event.get("type")):
        case "task_complete" | "turn_complete":
            if text := string(event.get("last_agent_message")):
                transcript.answer(text)
            elif cause := string(dig(event, "error", "message")):
                transcript.stop(cause)
        case "turn_aborted":
            transcript.stop(INTERRUPTED)
        case "error":
            transcript.stop(text_of(event.get("message")))
        case "agent_message" if not has_messages:
            transcript.say(text_of(event.get("message")))
        case "user_message" if not has_messages:
            transcript.prompt(text_of(event.get("message")))
        case "user_message" | "item_completed" | "entered_review_mode" | "exited_review_mode" | "guardian_assessment":
            pass
        case _ if not _ECHOES.fullmatch(kind):
            transcript.unknown(kind, event)
