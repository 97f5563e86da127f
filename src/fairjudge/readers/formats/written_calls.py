"""Calls that a model without tool calling writes into its text."""

import re
from typing import Any

from fairjudge.readers import prose
from fairjudge.readers.lenient_json import Json, mapping, objects, text_of

_FUNCTION = re.compile(r"<function=([\w.-]+)>(.*?)(?:</function>|\Z)", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=(\w+)>\n?(.*?)(?:\n?</parameter>|\Z)", re.DOTALL)
_TAGGED = re.compile(r"<(execute_bash|execute_ipython|tool_call)>(.*?)(?:</\1>|\Z)", re.DOTALL)
_REACT = re.compile(r"^\**Action:\**[ \t]*(.+)\n+\**Action Input:\**", re.MULTILINE)


def split(text: str, *, fences: bool) -> tuple[str, list[tuple[str, Any]]]:
    """Return the words, and each call's name and arguments. With `fences`, fenced code counts as a call."""
    if '"commands"' in text:
        start, end = text.find("{"), text.rfind("}") + 1
        if "analysis" in (reply := mapping(text[start:end])):
            return _terminus(text[:start].removesuffix("```json\n"), reply)
    if found := _FUNCTION.findall(text):
        words = re.sub(r"</?tool_call>", "", _FUNCTION.sub("", text))
        return words, [(name, dict(_PARAMETER.findall(body))) for name, body in found]
    if found := _TAGGED.findall(text):
        return _TAGGED.sub("", text), [_tagged(tag, body.strip()) for tag, body in found]
    if action := _REACT.search(text):
        return text[: action.start()], [
            (action[1].strip(), text[action.end() :].strip().strip("`").removeprefix("json"))
        ]
    if fences and "```" in text:
        return _fenced(text)
    return text, []


def typed(keys: str) -> str:
    """Return keystrokes as text. A control key only ends the line."""
    return "\n" if re.fullmatch(r"C-\w|Enter|Escape", keys.strip()) else keys


def _terminus(preamble: str, reply: Json) -> tuple[str, list[tuple[str, Any]]]:
    keys = "".join(typed(text_of(command.get("keystrokes"))) for command in objects(reply.get("commands")))
    calls: list[tuple[str, Any]] = [("bash_command", {"keystrokes": keys})] if keys else []
    calls += [("mark_task_complete", {})] if reply.get("task_complete") is True else []
    return text_of([preamble, reply["analysis"], reply.get("plan")]), calls


def _tagged(tag: str, body: str) -> tuple[str, Any]:
    if tag == "tool_call":
        call = mapping(body)
        return str(call.get("name", "tool")), call.get("arguments", body)
    return tag, {"command" if tag == "execute_bash" else "code": body}


def _fenced(text: str) -> tuple[str, list[tuple[str, Any]]]:
    parts = list(prose.blocks(text))
    commands = [part for part in parts if part.language in prose.SHELL]
    if not commands:
        return text, []
    words = "".join(part.fenced or part.text for part in parts if part not in commands)
    return words, [("bash", {"command": "\n".join(part.text.rstrip("\n") for part in commands)})]
