"""What Harbor's converters put into ATIF for particular agents, which is neither their words nor their output."""

import re
from typing import Any

from fairjudge.readers.formats import swe_agent, written_calls
from fairjudge.readers.lenient_json import Json, mapping, objects, string, text_of

# A step's message where the agent said nothing. Those of OpenHands quote the call, with all of its code.
_FILLER = re.compile(r"Executed \w+ [\w-]+|\(tool use\)")
_OPENHANDS_FILLER = re.compile(
    r"All done! What's next on the agenda|I (?:edited|read|wrote to) the file |I am thinking\.\.\.: |Command `"
    r"|(?:Running command|Running Python code interactively|Reading file|Writing file): |Code executed in IPython"
)
# What follows a reply: Claude Code's is repeated in parts, and Terminus asks for a confirmation.
_APPENDED = re.compile(
    r"\n\n\[std(?:out|err)\]\n|(?:\A|\n\n)\[metadata\] \{|\n+Are you sure you want to mark the task as complete\?"
)
_METADATA = re.compile(r"^\[metadata\] (\{.*\})$", re.MULTILINE)
_OPEN_FILE = re.compile(r"\[File: (.+) \(\d+ lines total\)\]")


def words_and_calls(step: Json, agent: str | None, open_file: str) -> tuple[str, list[tuple[str, str, Any]]]:
    """Return an agent step's words, and each call's id, name and arguments."""
    message, logged = text_of(step.get("message")), objects(step.get("tool_calls"))
    if not logged:  # the model's raw reply
        words, written = written_calls.split(message, fences=bool(step.get("observation")))
        return words, [(str(number), *call) for number, call in enumerate(written)]
    calls = []
    for number, call in enumerate(logged):
        name, arguments = str(call.get("function_name")), call.get("arguments")
        if action := string(mapping(arguments).get("raw_action")):
            name, arguments = swe_agent.as_call(action.strip(), open_file)
            message = text_of(step.get("reasoning_content"))  # the message has the action too
        calls.append((str(call.get("tool_call_id", number)), name, arguments))
    is_filler = _FILLER.fullmatch(message) or (agent == "openhands" and _OPENHANDS_FILLER.match(message))
    return "" if is_filler else message, calls


def output(content: str) -> str:
    return _APPENDED.split(content, maxsplit=1)[0]


def file_before_edit(content: str) -> str | None:
    found = _METADATA.search(content)
    return string(mapping(found[1]).get("originalFile")) if found else None


def opened_file(content: str) -> str | None:
    """Return the file that SWE-agent's editor shows, and so the one that its next edit changes."""
    found = _OPEN_FILE.search(content[:1000])
    return found[1] if found else None
