"""Claude Code: a saved session, and what `--print` writes (`stream-json`, `json`, or the older array of messages)."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path, PureWindowsPath
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.run import Step
from fairjudge.readers import disk, documents, log_text
from fairjudge.readers.formats import chat, claude_branches, subagents
from fairjudge.readers.lenient_json import Json, dig, mapping, objects, records_of, string, text_of
from fairjudge.readers.rebuild import outputs
from fairjudge.readers.rebuild.workspace import Workspace
from fairjudge.readers.transcript import INTERRUPTED, Transcript

NAME = "claude-code"
PRINTED = "claude-code-print"
_BATCH = ("Batch", "BatchTool")
_DELEGATING = ("Task", "Agent", "dispatch_agent")
_BOOKKEEPING = {
    *("system", "summary", "progress", "attachment", "file-history-snapshot", "file-history-delta", "queue-operation"),
    *("last-prompt", "custom-title", "ai-title", "attribution-snapshot", "content-replacement", "stream_event"),
    *("tool_progress", "tool_use_summary", "control_request", "control_response"),
}
_BATCH_HEADER = re.compile(r"\w+\(.*\):", re.DOTALL)

_CHANGED = re.compile(r"Note: .+ was modified, either by the user or by a linter")


def _is_saved(record: Json) -> bool:
    wrapped = record.get("type") in ("user", "assistant") and "message" in record and "session_id" not in record
    return wrapped or ("type" in record and "parentUuid" in record)


def _is_printed(record: Json) -> bool:
    is_bare = record.get("type") == "message" and {"model", "stop_reason"} <= record.keys()
    is_total = "result" in record and "duration_ms" in record
    return is_bare or is_total or ("session_id" in record and record.get("type") in ("system", "assistant", "result"))


def recognise(document: Any) -> bool:
    return any(_is_saved(record) or _is_printed(record) for record in records_of(document)[:200])


def is_subagent(path: Path) -> bool:
    """Return whether a file is a subagent's side of a session that lies beside it, as older versions saved them."""
    first = records_of(documents.peek(log_text.head(path)))[:1] if path.name.startswith("agent-") else []
    return any(disk.inside(path.parent, f"{record.get('sessionId')}.jsonl") for record in first)


@lru_cache(maxsize=8)
def _subagents_beside(folder: Path, _changed_at: int) -> dict[str, list[str]]:
    """Return the subagents' files in a folder, by session.

    It is looked through once, not once for each of its sessions.
    """
    found: dict[str, list[str]] = {}
    with os.scandir(folder) as entries:
        names = sorted(one.name for one in entries if one.name.startswith("agent-") and one.name.endswith(".jsonl"))
    for name in names:
        with suppress(InputError):
            for first in (
                records_of(documents.peek(log_text.head(folder / name)))[:1] if disk.inside(folder, name) else ()
            ):
                found.setdefault(str(first.get("sessionId")), []).append(name)
    return found


def _with_subagents(records: list[Json], path: Path, transcript: Transcript) -> list[Json]:
    """Return the session, with each subagent's lines in their place in time: subagents edit files too."""
    folder = path.parent
    if path.name.startswith("agent-") or not folder.is_dir():
        return records
    found = sorted((folder / path.stem / "subagents").glob("*.jsonl"))
    found += [
        folder / name for name in _subagents_beside(folder.absolute(), folder.stat().st_mtime_ns).get(path.stem, ())
    ]
    extra = [record | {"isSidechain": True} for other in found for record in subagents.load(folder, other, transcript)]
    return subagents.merged(records, extra)


def _with_progress(records: list[Json]) -> list[Json]:
    """Return the records, with a missing subagent's messages put back.

    Some versions repeat a subagent's messages as progress. Those stand in for its file, if that is gone.
    """
    filed = {str(record.get("agentId")) for record in records if record.get("isSidechain") and "message" in record}
    return [
        mapping(dig(record, "data", "message"))
        | {"isSidechain": True, "parent_tool_use_id": record.get("parentToolUseID")}
        if dig(record, "data", "type") == "agent_progress" and str(dig(record, "data", "agentId")) not in filed
        else record
        for record in records
    ]


def read(document: Any, path: Path) -> Iterator[Transcript]:
    records = records_of(document)
    start = records[:200]
    is_saved = any("parentUuid" in record for record in start) or not any(map(_is_printed, start))
    transcript = Transcript(NAME if is_saved else PRINTED, is_stream=True)
    if is_saved:
        records = _with_progress(_with_subagents(records, path, transcript))
    transcript.workspace.start_in(string(*(record.get("cwd") for record in start)))
    session, gone = _Session(records, path), claude_branches.abandoned(records)
    target = transcript
    for record in records:
        if (uuid := string(record.get("uuid"))) and not record.get("isSidechain"):  # a subagent goes with its caller
            target = transcript if uuid not in gone else transcript.withdrawn() if target is transcript else target
        session.add(target, record)
    transcript.agent = transcript.agent or string(*(record.get("model") for record in records[:5]))
    kinds = [record.get("type") for record in records if record.get("type") in ("assistant", "result")]
    if any(record.get("subtype") == "init" for record in start) and kinds[-1:] != ["result"]:
        transcript.cut_off()
    yield transcript


class _Session:
    """What reading one record needs to know of the others."""

    def __init__(self, records: list[Json], path: Path) -> None:
        self.path = path
        self.before = _files_before_edits(records)
        self.followed = _followed(records)
        self.has_main = any(not _is_aside(record) for record in records if "message" in record)
        self.seen: set[str] = set()
        self.batches: dict[str, int] = {}
        self.shows_file = False

    def add(self, transcript: Transcript, record: Json) -> None:
        if (uuid := string(record.get("uuid"))) and uuid in self.seen:
            return  # a resumed session repeats lines
        self.seen.add(uuid or "")
        message = mapping(record.get("message")) if record.get("type") in ("user", "assistant") else record
        role = string(message.get("role"), record.get("type"))
        follows_notice, self.shows_file = self.shows_file, False
        is_aside = self.has_main and _is_aside(record)
        if record.get("type") == "result" or ("result" in record and record.get("type") in (None, "system")):
            _add_result(transcript, record)
        elif role == "assistant":
            _add_agent(transcript, record, message, self, is_aside=is_aside)
        elif role == "user" and isinstance(text := message.get("content"), str) and _is_shown(text, follows_notice):
            transcript.add(Step(role="output", kind="tool", text=text))
            self.shows_file = bool(_CHANGED.match(text))
        elif role == "user":
            _add_user(transcript, record, message, self, is_aside=is_aside)
        elif dig(record, "attachment", "type") == "edited_text_file":
            if changed := string(dig(record, "attachment", "filename")):
                transcript.then(
                    partial(Workspace.doubt, path=changed, reason="it was changed outside the agent's calls")
                )
        elif role not in _BOOKKEEPING:
            transcript.unknown(role, record)

    def whole(self, result: Json) -> Json:
        """Return a reply with all of its output, where that was too long and lies in the session's folder."""
        text = text_of(result.get("content"))
        spill = outputs.spill_file(text) if text.startswith("<persisted-output>") else None
        name = Path(self.path.stem, "tool-results", PureWindowsPath(spill).name) if spill else None
        with suppress(InputError):
            if name and (saved := disk.text_inside(self.path.parent, name)):
                return result | {"content": saved}
        return result


def _followed(records: list[Json]) -> set[str]:
    """Return the calls during which a subagent logged its own steps, or whose reply names one that did."""
    agents = {string(record.get("agentId")) for record in records if _is_aside(record) and "message" in record} - {None}
    found: set[str] = set()
    waiting: set[str] = set()
    for record in records:
        if _is_aside(record) and "message" in record:
            found |= {parent} if (parent := string(record.get("parent_tool_use_id"))) else waiting
        for part in objects(dig(record, "message", "content")):
            if part.get("type") == "tool_use" and part.get("name") in _DELEGATING:
                waiting.add(str(part.get("id")))
            elif (id := str(part.get("tool_use_id"))) in waiting:
                waiting.remove(id)
                if agents and (agent := string(dig(record, "toolUseResult", "agentId"))):
                    (found.add if agent in agents else found.discard)(id)
    return found


def _is_shown(text: str, follows_notice: bool) -> bool:
    """Return whether a user's message is the harness showing a file that has changed, and so no part of the task."""
    return follows_notice or text.startswith("⎿") or bool(_CHANGED.match(text))


def _is_aside(record: Json) -> bool:
    return bool(record.get("isSidechain") or record.get("parent_tool_use_id"))


def _files_before_edits(records: list[Json]) -> dict[str, str]:
    """Return, by call, the whole file as it was: newer versions log it, even where the agent never wrote or
    read it all.
    """
    before = {}
    for record in records:
        text = string(*(dig(record, key, "originalFile") for key in ("toolUseResult", "tool_use_result")))
        for part in objects(dig(record, "message", "content"))[:1] if text else ():
            before[str(part.get("tool_use_id"))] = text or ""
    return before


def _add_agent(transcript: Transcript, record: Json, message: Json, session: _Session, *, is_aside: bool) -> None:
    content = message.get("content")
    if record.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
        if record.get("isApiErrorMessage") or text_of(content).startswith("API Error"):
            transcript.stop(text_of(content))
        return
    if not is_aside:
        transcript.agent = transcript.agent or string(message.get("model"))
    for part in objects(content) or [{"text": text_of(content)}]:
        if dig(part, "type") == "tool_use":
            id, arguments = str(part.get("id")), mapping(part.get("input"))
            if id in session.before and (path := string(arguments.get("file_path"))):
                transcript.then(partial(Workspace.learn, path=path, text=session.before[id]))
            if part.get("name") in _BATCH and (nested := objects(arguments.get("invocations"))):
                session.batches[id] = len(nested)
                for number, call in enumerate(nested):
                    transcript.call(str(call.get("tool_name")), call.get("input"), f"{id}/{number}")
            else:
                made = transcript.call(str(part.get("name")), arguments, id, string(record.get("cwd")))
                made.followed = id in session.followed
        elif dig(part, "type") == "thinking":
            transcript.say(text_of(part.get("thinking")), thinking=True)
        elif not chat.add_hosted(transcript, part):
            transcript.say(text_of(part), thinking=is_aside or message.get("stop_reason") == "tool_use")


def _add_user(transcript: Transcript, record: Json, message: Json, session: _Session, *, is_aside: bool) -> None:
    content = message.get("content")
    results = [part for part in objects(content) if part.get("type") == "tool_result"]
    for result in results:
        if count := session.batches.get(id := str(result.get("tool_use_id"))):
            _add_batch_result(transcript, result, id, count)
        else:
            chat.add_result(transcript, session.whole(result))
    if results or is_aside:  # a subagent's prompt is in the call that started it
        return
    text = text_of(content)
    if record.get("isCompactSummary"):
        transcript.add(Step(role="output", kind="review", text=text))
    elif text.startswith("[Request interrupted"):
        transcript.stop(INTERRUPTED)
    else:
        transcript.prompt(text)


def _add_batch_result(transcript: Transcript, result: Json, id: str, count: int) -> None:
    """Add the reply to each call of a batch.

    A batch's reply is, for each call, a part that repeats the call and then its output.
    """
    replies: list[list[str]] = []
    for text in map(text_of, objects(result.get("content"))):
        if _BATCH_HEADER.fullmatch(text):
            replies.append([])
        elif replies:
            replies[-1].append(text)
    if len(replies) != count:
        replies = [[text_of(result.get("content"))]] + [[] for _ in range(count - 1)]
    for number, texts in enumerate(replies):
        transcript.reply("\n".join(texts), f"{id}/{number}", ok=False if result.get("is_error") else None)


def _add_result(transcript: Transcript, record: Json) -> None:
    subtype, text = string(record.get("subtype")) or "success", text_of(record.get("result"))
    if subtype != "success":
        transcript.stop(subtype.replace("during_execution", "in the harness"))
    elif record.get("is_error") or text.startswith("API Error"):
        transcript.stop(text)
    else:
        transcript.answer(text)
