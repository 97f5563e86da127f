"""SWE-agent's `.traj`. Its tools are typed as shell commands, and its result is a diff."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from fairjudge.readers.lenient_json import Json, dig, mapping, objects, string, text_of
from fairjudge.readers.rebuild import patches, shell_syntax
from fairjudge.readers.transcript import Transcript

NAME = "swe-agent"
_EDIT_LINES = re.compile(r"edit (\d+):(\d+)[^\n]*\n(.*?)\n?end_of_edit", re.DOTALL)


def recognise(document: Any) -> bool:
    steps, history = objects(dig(document, "trajectory")), objects(dig(document, "history"))
    in_steps = any(
        "action" in step and step.keys() & {"thought", "observation"} and "source" not in step for step in steps[:3]
    )
    return in_steps or any(
        "role" in message and message.keys() & {"agent", "is_demo", "thought"} for message in history[:9]
    )


def read(document: Any, path: Path) -> Iterator[Transcript]:
    transcript = Transcript(NAME, agent=string(dig(mapping(document.get("replay_config")), "agent", "model", "name")))
    history = [message for message in objects(document.get("history")) if not message.get("is_demo")]
    for message in history:
        if message.get("role") == "assistant":
            break
        transcript.prompt(text_of(message.get("content")))
    for step in objects(document.get("trajectory")) or _from_history(history):
        state = mapping(step.get("state"))
        transcript.workspace.start_in(string(state.get("working_dir")))
        transcript.say(text_of(step.get("thought")))
        if action := text_of(step.get("action")).strip():
            call = transcript.call(*as_call(action, string(state.get("open_file")) or "n/a"))
            transcript.reply(text_of(step.get("observation")), to=[call])
    if diff := string(dig(document, "info", "submission")):
        transcript.then(partial(patches.settle, diff=diff))
    status = string(dig(document, "info", "exit_status"))
    if status == "submitted":
        transcript.conclude()
    elif status:  # such as "submitted (exit_cost)", where the harness handed in what there was
        transcript.stop(status)
    yield transcript


def _from_history(history: list[Json]) -> list[Json]:
    steps: list[Json] = []
    for message in history:
        if message.get("role") == "assistant":
            steps.append({"thought": message.get("thought", message.get("content")), "action": message.get("action")})
        elif steps:
            opened = re.search(r"\(Open file: (.+)\)", text := text_of(message.get("content")))
            steps[-1] |= {"observation": text, "state": {"open_file": opened and opened[1]}}
    return steps


def as_call(action: str, open_file: str) -> tuple[str, Json]:
    if lines := _EDIT_LINES.match(action):
        return "edit", {"path": open_file, "start_line": lines[1], "end_line": lines[2], "content": lines[3]}
    commands = shell_syntax.parse(action)
    match commands[0].words if len(commands) == 1 else []:
        case ["submit", *_]:
            return "submit", {}
        case ["create", path]:
            return "create", {"path": path, "content": ""}
        case ["edit", old, new, *rest]:
            return "edit", {"path": open_file, "old": old, "new": new, "replace_all": "".join(rest)}
        case ["insert", text, *line]:
            return (
                ("insert", {"path": open_file, "content": text, "line": line[0]})
                if line
                else ("append", {"path": open_file, "content": text})
            )
        case ["str_replace_editor", command, path, *rest]:
            options = {name.removeprefix("--"): value for name, value in zip(rest[::2], rest[1::2], strict=False)}
            return "str_replace_editor", {"command": command, "path": path} | options
    return "bash", {"command": action}
