"""Harbor's ATIF, versions 1.0 to 1.8, with continuations and subagents."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fairjudge.core.errors import InputError
from fairjudge.core.run import Evidence, Step
from fairjudge.readers import disk, documents, log_text
from fairjudge.readers.formats import atif_agents, mini_swe_agent, written_calls
from fairjudge.readers.lenient_json import Json, dig, mapping, objects, string, text_of
from fairjudge.readers.rebuild.calls import ToolCall
from fairjudge.readers.rebuild.workspace import Workspace
from fairjudge.readers.transcript import EVERYTHING, Transcript

NAME = "atif"
_NEWEST = 8
_REFERENCE = re.compile(r'"(?:continued_trajectory_ref|trajectory_path)"\s*:\s*"([^"]+)"')


def recognise(document: Any) -> bool:
    return str(dig(document, "schema_version")).startswith("ATIF-v")


def referenced(path: Path) -> set[Path]:
    """Return the files beside a trajectory that are parts of it."""
    if '"ATIF-v' not in log_text.head(path):
        return set()
    names = {Path(name).name for line in log_text.lines(path) for name in _REFERENCE.findall(line)}
    return {path.parent / name for name in names} - {path}


def read(document: Any, path: Path) -> Iterator[Transcript]:
    transcript = Transcript(NAME, agent=string(dig(document, "agent", "model_name")))
    version = re.match(r"ATIF-v(\d{1,9})\.(\d{1,9})", document["schema_version"])
    if not version or (int(version[1]), int(version[2])) > (1, _NEWEST):
        transcript.notes.append(f"{document['schema_version']} is newer than ATIF-v1.{_NEWEST}, and was read as that")
    steps = objects(document.get("steps"))
    transcript.workspace.start_in(string(*(dig(part, "extra", "cwd") for part in (document.get("agent"), *steps[:20]))))
    agent = string(dig(document, "agent", "name"))
    transcript.workspace.keeps_folder = agent not in ("codex", "mini-swe-agent")
    _Reader(transcript, path, agent).add(document, is_first=True)
    last = next((step for step in reversed(steps) if step.get("source") == "agent"), {})
    if mini_swe_agent.submits(last.get("tool_calls") or last.get("message")):
        transcript.conclude()
    yield transcript


class _Reader:
    def __init__(self, transcript: Transcript, path: Path, agent: str | None) -> None:
        self.transcript, self.folder, self.agent = transcript, path.parent, agent
        self.opened = {path.resolve()}
        self.open_file = "n/a"
        self.has_loose_subagents = False

    def open(self, reference: str, lost: tuple[Evidence, ...] = EVERYTHING) -> Json:
        found = disk.inside(self.folder, reference) or disk.inside(self.folder, Path(reference).name)
        if found is None:
            self.transcript.skip(f"{reference}, a part of this run, is not beside the log", lost)
        elif found.resolve() not in self.opened:
            self.opened.add(found.resolve())
            try:
                document = documents.load(found)
            except InputError as error:
                self.transcript.skip(str(error), lost)
            else:
                for note in documents.as_note(document, found.name):
                    self.transcript.skip(note, lost)
                if recognise(document.value):
                    return mapping(document.value)
                self.transcript.skip(f"{reference}, a part of this run, is not a trajectory", lost)
        return {}

    def add(self, trajectory: Json, *, is_first: bool = False, is_subagent: bool = False) -> None:
        while trajectory:
            embedded = objects(trajectory.get("subagent_trajectories"))
            # Copied steps repeat an earlier part, unless this is the first part that we have.
            steps = [step for step in objects(trajectory.get("steps")) if is_first or not step.get("is_copied_context")]
            # Steps of subagents that no call points to are taken for those of any call that starts one.
            self.has_loose_subagents |= any(dig(step, "extra", "is_sidechain") for step in steps) or bool(embedded)
            for step in steps:
                if step is steps[-1] and not dig(step, "observation"):
                    while embedded:  # no step points to them, so their place is unknown; the answer stays last
                        self.add(embedded.pop(0), is_subagent=True)
                self._add_step(step, embedded, is_subagent)
            reference = string(trajectory.get("continued_trajectory_ref"))
            trajectory, is_first = self.open(reference) if reference else {}, False

    def _add_step(self, step: Json, embedded: list[Json], is_subagent: bool) -> None:
        transcript = self.transcript
        results = objects(dig(step, "observation", "results"))
        is_agent = step.get("source") == "agent"
        is_subagent = is_subagent or bool(dig(step, "extra", "is_sidechain"))
        calls: dict[str, ToolCall] = {}
        if is_agent:
            transcript.agent = transcript.agent or string(step.get("model_name"))
            words, made = atif_agents.words_and_calls(step, self.agent, self.open_file)
            if (reasoning := text_of(step.get("reasoning_content")).strip()) not in words:
                transcript.say(reasoning, thinking=True)
            transcript.say(words, thinking=is_subagent)
            calls = self._add_calls(made, results)
        elif step.get("source") not in ("user", "system"):
            transcript.skip(f"a step has the unknown source {str(step.get('source'))[:40]!r}", EVERYTHING)
        elif not is_subagent:
            transcript.prompt(text_of(step.get("message")))
        for result in results:
            for reference in objects(result.get("subagent_trajectory_ref")):
                subagent = self._subagent(reference, embedded, ("code", "output") if is_agent else ())
                if is_agent:  # the system's subagents only summarise the context
                    self.add(subagent, is_subagent=True)
                    named = calls.get(str(result.get("source_call_id")))
                    for call in [named] if named else calls.values():
                        call.followed |= bool(subagent) and (call.delegates or call is named or len(calls) == 1)
            self._add_result(step, result, calls, is_shared=len(results) == 1)

    def _subagent(self, reference: Json, embedded: list[Json], lost: tuple[Evidence, ...]) -> Json:
        key = "trajectory_id" if reference.get("trajectory_id") else "session_id"
        if (
            at := next((at for at, one in enumerate(embedded) if one.get(key) == reference.get(key)), None)
        ) is not None:
            return embedded.pop(at)
        return self.open(path, lost) if (path := string(reference.get("trajectory_path"))) else {}

    def _add_calls(self, made: list[tuple[str, str, Any]], results: list[Json]) -> dict[str, ToolCall]:
        calls: dict[str, ToolCall] = {}
        replies = {str(result.get("source_call_id")): text_of(result.get("content")) for result in results}
        typing: ToolCall | None = None
        for id, name, arguments in made:
            keys = dig(arguments, "keystrokes")
            if isinstance(keys, str) and typing:  # one stream of keys: a heredoc may span calls
                typing.arguments["keystrokes"] += written_calls.typed(keys)
                calls[id] = typing
                continue
            before = atif_agents.file_before_edit(replies.get(id, ""))
            if before and (path := string(dig(arguments, "file_path"))):
                self.transcript.then(partial(Workspace.learn, path=path, text=before))
            arguments = {"keystrokes": written_calls.typed(keys)} if isinstance(keys, str) else arguments
            calls[id] = self.transcript.call(name, arguments)
            calls[id].followed = calls[id].delegates and self.has_loose_subagents
            typing = calls[id] if isinstance(keys, str) else None
        return calls

    def _add_result(self, step: Json, result: Json, calls: dict[str, ToolCall], *, is_shared: bool) -> None:
        content = text_of(result.get("content"))
        text = atif_agents.output(content)
        self.open_file = atif_agents.opened_file(text) or self.open_file
        if step.get("source") != "agent":
            self.transcript.add(Step(role="output", kind="tool", text=text))
            return
        unanswered = list(dict.fromkeys(call for call in calls.values() if call.output is None))
        named = calls.get(str(result.get("source_call_id")))
        to = [named] if named else unanswered if is_shared else unanswered[:1]
        if any("<<" in text_of(call.arguments.get("keystrokes")) for call in to):
            text = re.sub(r"(?m)^>(?: .*)?\n", "", text)  # the terminal's echo of a heredoc is no output
        extras = [mapping(result.get("extra")), mapping(step.get("extra")) if is_shared else {}]
        failed = any(extra.get("is_error") or extra.get("tool_result_is_error") for extra in extras)
        failed |= "[error] tool reported failure" in content[-200:]
        self.transcript.reply(
            text, to=to, ok=False if failed else None, kind="review" if result.get("subagent_trajectory_ref") else None
        )
