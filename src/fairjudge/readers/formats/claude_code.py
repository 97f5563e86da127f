"""Claude Code: a saved session, and what `--print` writes (`stream-json`, `json`, or the older array of messages)."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.run import Step
from fairjudge.readers import disk, documents, log_text
from fairjudge.readers.formats import chat
from fairjudge.readers.loose import Json, dig, mapping, objects, string, text_of
from fairjudge.readers.rebuild.workspace import Workspace
from fairjudge.readers.transcript import INTERRUPTED, Transcript

NAME = "claude-code"
PRINTED = "claude-code-print"
_BATCH = ("Batch", "BatchTool")
_BATCH_HEADER = re.compile(r"\w+\(.*\):", re.DOTALL)

_CHANGED = re.compile(r"Note: .+ was modified, either by the user or by a linter")


def _records(document: Any) -> list[Json]:
    return objects(document if isinstance(document, list) else [document])


def _is_saved(record: Json) -> bool:
    wrapped = record.get("type") in ("user", "assistant") and "message" in record and "session_id" not in record
    return wrapped or ("type" in record and "parentUuid" in record)


def _is_printed(record: Json) -> bool:
    is_bare = record.get("type") == "message" and {"model", "stop_reason"} <= record.keys()
    is_total = "result" in record and "duration_ms" in record
    return is_bare or is_total or ("session_id" in record and record.get("type") in ("system", "assistant", "result"))


def recognise(document: Any) -> bool:
    return any(_is_saved(record) or _is_printed(record) for record in _records(document)[:200])


def is_subagent(path: Path) -> bool:
    """Whether a file is a subagent's side of a session that lies beside it, as older versions saved them."""
    first = _records(documents.peek(log_text.head(path)))[:1] if path.name.startswith("agent-") else []
    return any(disk.inside(path.parent, f"{record.get('sessionId')}.jsonl") for record in first)


@lru_cache(maxsize=8)
def _subagents_beside(folder: Path, _changed_at: int) -> dict[str, list[str]]:
    """The subagents' files in a folder, by session. It is looked through once, not once for each of its sessions."""
    found: dict[str, list[str]] = {}
    with os.scandir(folder) as entries:
        names = sorted(one.name for one in entries if one.name.startswith("agent-") and one.name.endswith(".jsonl"))
    for name in names:
        with suppress(InputError):
            for first in (
                _records(documents.peek(log_text.head(folder / name)))[:1] if disk.inside(folder, name) else ()
            ):
                found.setdefault(str(first.get("sessionId")), []).append(name)
    return found


def _with_subagents(records: list[Json], path: Path, transcript: Transcript) -> list[Json]:
    """The session, with each subagent's lines in their place in time: subagents edit files too."""
    folder = path.parent
    if path.name.startswith("agent-") or not folder.is_dir():
        return records
    found = sorted((folder / path.stem / "subagents").glob("*.jsonl"))
    found += [
        folder / name for name in _subagents_beside(folder.absolute(), folder.stat().st_mtime_ns).get(path.stem, ())
    ]
    extra: list[Json] = []
    for other in found:
        try:
            if disk.inside(folder, other.relative_to(folder)):
                extra += [record | {"isSidechain": True} for record in _records(documents.load(other).value)]
        except InputError as error:
            transcript.notes.append(f"a subagent's log was skipped: {error}")
    extra.sort(key=lambda record: str(record.get("timestamp")), reverse=True)
    merged = []
    for record in records:
        while extra and str(extra[-1].get("timestamp")) < str(record.get("timestamp", "")):
            merged.append(extra.pop())
        merged.append(record)
    return merged + extra[::-1]


def read(document: Any, path: Path) -> Iterator[Transcript]:
    records = _records(document)
    start = records[:200]
    is_saved = any("parentUuid" in record for record in start) or not any(map(_is_printed, start))
    transcript = Transcript(NAME if is_saved else PRINTED)
    if is_saved:
        records = _with_subagents(records, path, transcript)
    transcript.workspace.start_in(string(*(record.get("cwd") for record in start)))
    before = _files_before_edits(records)
    has_main = any(not _is_aside(record) for record in records if "message" in record)
    seen: set[str] = set()
    batches: dict[str, int] = {}
    shows_file = False
    for record in records:
        if (uuid := string(record.get("uuid"))) and uuid in seen:
            continue  # a resumed session repeats lines
        seen.add(uuid or "")
        message = mapping(record.get("message")) if record.get("type") in ("user", "assistant") else record
        role = string(message.get("role"), record.get("type"))
        if "result" in record or record.get("type") == "result":
            _add_result(transcript, record)
        elif role == "assistant":
            _add_agent(transcript, record, message, before, batches, is_aside=has_main and _is_aside(record))
        elif role == "user" and isinstance(text := message.get("content"), str) and _is_shown(text, shows_file):
            transcript.add(Step(role="output", kind="tool", text=text))
            shows_file = bool(_CHANGED.match(text))
            continue
        elif role == "user":
            _add_user(transcript, record, message, batches, is_aside=has_main and _is_aside(record))
        shows_file = False
    transcript.agent = transcript.agent or string(*(record.get("model") for record in records[:5]))
    yield transcript


def _is_shown(text: str, follows_notice: bool) -> bool:
    """Whether a user's message is the harness showing a file that has changed, and so no part of the task."""
    return follows_notice or text.startswith("⎿") or bool(_CHANGED.match(text))


def _is_aside(record: Json) -> bool:
    return bool(record.get("isSidechain") or record.get("parent_tool_use_id"))


def _files_before_edits(records: list[Json]) -> dict[str, str]:
    """By call, the whole file as it was: newer versions log it, even where the agent never wrote or read it all."""
    before = {}
    for record in records:
        text = string(*(dig(record, key, "originalFile") for key in ("toolUseResult", "tool_use_result")))
        for part in objects(dig(record, "message", "content"))[:1] if text else ():
            before[str(part.get("tool_use_id"))] = text or ""
    return before


def _add_agent(
    transcript: Transcript,
    record: Json,
    message: Json,
    before: dict[str, str],
    batches: dict[str, int],
    *,
    is_aside: bool,
) -> None:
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
            if id in before and (path := string(arguments.get("file_path"))):
                transcript.then(partial(Workspace.learn, path=path, text=before[id]))
            if part.get("name") in _BATCH and (nested := objects(arguments.get("invocations"))):
                batches[id] = len(nested)
                for number, call in enumerate(nested):
                    transcript.call(str(call.get("tool_name")), call.get("input"), f"{id}/{number}")
            else:
                transcript.call(str(part.get("name")), arguments, id, string(record.get("cwd")))
        elif dig(part, "type") == "thinking":
            transcript.say(text_of(part.get("thinking")), thinking=True)
        else:
            transcript.say(text_of(part), thinking=is_aside or message.get("stop_reason") == "tool_use")


def _add_user(transcript: Transcript, record: Json, message: Json, batches: dict[str, int], *, is_aside: bool) -> None:
    content = message.get("content")
    results = [part for part in objects(content) if part.get("type") == "tool_result"]
    for result in results:
        if count := batches.get(id := str(result.get("tool_use_id"))):
            _add_batch_result(transcript, result, id, count)
        else:
            chat.add_result(transcript, result)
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
    """A batch's reply is, for each call, a part that repeats the call and then its output."""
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
