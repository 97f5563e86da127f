"""Gemini CLI: a saved session, as one object (`.json`) or as a journal of changes (`.jsonl`), with its subagents."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.run import Step
from fairjudge.readers import disk, log_text
from fairjudge.readers.formats import subagents
from fairjudge.readers.lenient_json import Json, mapping, objects, records_of, string, text_of
from fairjudge.readers.rebuild.workspace import Workspace
from fairjudge.readers.transcript import INTERRUPTED, Transcript

NAME = "gemini-cli"
SESSION_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}")
_SESSION = re.compile(r'\s*\{\s*"sessionId": ?"([\w-]{1,100})",\s*"projectHash"')
_WORKSPACE = re.compile(r"Workspace Directories:\W+?- (\S.*)|working in the directory: (\S.*)")
_WRAPPING = re.compile(
    r"\A<untrusted_context>\n|^</untrusted_context>\Z"
    r"|^(?:Process Group PGID: .*|(?:Error|Signal|Background PIDs): \(none\))$\n?",
    re.MULTILINE,
)
_SHELL_HEADER = re.compile(r"\A(?:Command: .*?\nDirectory: [^\n]*\n)?(?:Output|Stdout): ", re.DOTALL)
_MOST_NESTED = 5


def recognise(document: Any) -> bool:
    return any({"sessionId", "projectHash"} <= record.keys() for record in records_of(document)[:1])


def session_id(log: Path) -> str | None:
    """Return the id of a session, which names the folder beside it that its subagents log to."""
    with suppress(InputError, OSError):
        if found := _SESSION.match(log_text.head(log)):
            return found[1]
    return None


def read(document: Any, path: Path) -> Iterator[Transcript]:
    transcript = Transcript(NAME, is_stream=not isinstance(document, dict) or "messages" not in document)
    transcript.workspace.keeps_folder = False
    _Session(path.parent, records_of(document)).add(transcript)
    yield transcript


class _Session:
    def __init__(self, folder: Path, records: list[Json], depth: int = 0) -> None:
        self.folder, self.records, self.depth = folder, records, depth
        self.calls: set[str] = set()

    def add(self, transcript: Transcript) -> None:
        messages, withdrawn = self._messages(transcript)
        for is_withdrawn, ids in groupby(messages, key=withdrawn.__contains__):
            target = transcript.withdrawn() if is_withdrawn else transcript
            for id in ids:
                self._add_message(target, messages[id])

    def _messages(self, transcript: Transcript) -> tuple[dict[str, Json], set[str]]:
        """Return each message in its last form, and the ids of those that a rewind took back.

        `$patch` and `$set` also shorten or drop messages, to save context. What they drop did happen, so it stays.
        """
        messages: dict[str, Json] = {}
        withdrawn: set[str] = set()
        for number, record in enumerate(self.records):
            if "$rewindTo" in record:
                ids = list(messages)
                withdrawn.update(ids[ids.index(record["$rewindTo"]) if record["$rewindTo"] in ids else 0 :])
            elif "$set" in record or "sessionId" in record:
                for at, message in enumerate(objects(mapping(record.get("$set", record)).get("messages"))):
                    messages.setdefault(string(message.get("id")) or f"{number}.{at}", message)
            elif id := string(record.get("id")):
                messages[id] = record
            elif "$patch" not in record:
                transcript.unknown(next(iter(record), ""), record)
        return messages, withdrawn

    def _add_message(self, transcript: Transcript, message: Json) -> None:
        content = message.get("content")
        parts = objects(content if isinstance(content, list) else [content])
        text = text_of([part.get("text") for part in parts if not part.get("thought")] if parts else content)
        match message.get("type"):
            case "gemini":
                self._add_reply(transcript, message, text, parts)
            case "user" if "<state_snapshot>" in text:
                transcript.add(Step(role="output", kind="review", text=text))
            case "user" if not self.depth:
                if text.startswith(("<session_context>", "This is the Gemini CLI")) and (at := _WORKSPACE.search(text)):
                    transcript.workspace.start_in(at[1] or at[2])
                transcript.prompt(text)
            case "error" if not self.depth:
                transcript.stop(text)
            case "info" if text.startswith("Request cancelled") and not self.depth:
                transcript.stop(INTERRUPTED)
            case "user" | "error" | "info" | "warning":
                pass
            case kind:
                transcript.unknown(kind, message)

    def _add_reply(self, transcript: Transcript, message: Json, text: str, parts: list[Json]) -> None:
        transcript.agent = transcript.agent or string(message.get("model"))
        for thought in objects(message.get("thoughts")):
            transcript.say(text_of([thought.get("subject"), thought.get("description")]), thinking=True)
        transcript.say(text, thinking=self.depth > 0)
        for call in objects(message.get("toolCalls")):
            self.calls.add(str(call.get("id")))
            if call.get("name") != "complete_task" or not self.depth:
                self._add_call(transcript, call)
        for part in parts:  # a history that was loaded has its calls here, without their outcome
            if (call := mapping(part.get("functionCall"))) and str(call.get("id")) not in self.calls:
                transcript.skip(f"the log does not record what a call of `{str(call.get('name'))[:60]}` did")

    def _add_call(self, transcript: Transcript, logged: Json) -> None:
        name, arguments, status = str(logged.get("name")), mapping(logged.get("args")), logged.get("status")
        call = transcript.call(name, arguments, folder=string(arguments.get("dir_path")) if "shell" in name else None)
        if agent := string(logged.get("agentId")):
            call.followed = self._add_subagent(transcript, agent)
        if status not in ("success", "error", "cancelled"):  # it was still waiting or running
            call.ok = None if status in (None, "executing") else False
            if status is not None:
                return
        responses = [mapping(part.get("functionResponse")) for part in records_of(logged.get("result"))]
        own = [mapping(one.get("response")) for one in responses if one.get("id") in (logged.get("id"), None)]
        output = text_of([response.get("output") or response.get("error") for response in own])
        output = _SHELL_HEADER.sub("", _WRAPPING.sub("", output or string(logged.get("resultDisplay")) or ""))
        if status == "cancelled":
            output = f"The call was rejected. {output}"
        transcript.reply(output, to=[call], ok=False if status in ("error", "cancelled") else None)
        shown = mapping(logged.get("resultDisplay"))  # the file after an edit, which the user may have altered
        if status == "success" and (path := string(arguments.get("file_path"))) and string(shown.get("newContent")):
            original = string(shown.get("originalContent"))
            transcript.then(partial(Workspace.learn, path=path, text=shown["newContent"], original=original))

    def _add_subagent(self, transcript: Transcript, id: str) -> bool:
        """Add a subagent's messages. False if its file is gone."""
        found = disk.inside(self.folder, f"{self.records[0].get('sessionId')}/{id}.jsonl")
        if found is None or self.depth >= _MOST_NESTED:
            return False
        if records := subagents.load(self.folder, found, transcript):
            _Session(self.folder, records, self.depth + 1).add(transcript)
        return True
