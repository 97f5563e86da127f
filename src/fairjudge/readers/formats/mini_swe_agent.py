"""mini-swe-agent: chat messages with one shell tool, fenced in version 1 and called in version 2."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairjudge.readers.formats import chat
from fairjudge.readers.lenient_json import dig, string, text_of
from fairjudge.readers.transcript import Transcript

NAME = "mini-swe-agent"
_SUBMITS = re.compile(r"echo\W+(?:COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT|MINI_SWE_AGENT_FINAL_OUTPUT)")


def submits(content: Any) -> bool:
    """Return whether a message or a call has the command that ends the run."""
    return bool(_SUBMITS.search(str(content)))


def recognise(document: Any) -> bool:
    if str(dig(document, "trajectory_format")).startswith("mini-swe-agent") or dig(document, "info", "mini_version"):
        return True
    return any(submits(text_of(message.get("content"))) for message in chat.messages_of(document)[:2])


def read(document: Any, path: Path) -> Iterator[Transcript]:
    transcript = Transcript(NAME, agent=string(dig(document, "info", "config", "model", "model_name")))
    transcript.workspace.keeps_folder = False
    transcript.workspace.start_in(string(dig(document, "info", "config", "environment", "cwd")))
    status, submitted = string(dig(document, "info", "exit_status")), False
    for message in chat.messages_of(document):
        role, extra = chat.role_of(message), message.get("extra")
        if role == "exit":
            status = status or string(dig(extra, "exit_status"))
        elif isinstance(raw := dig(extra, "raw_output"), str):  # whole, where the content is cut for the model
            id = message.get("tool_call_id", message.get("call_id"))
            transcript.reply(raw or text_of(dig(extra, "exception_info")), id, ok=dig(extra, "returncode") == 0)
        else:
            chat.add_message(transcript, message, may_write_calls=True, is_answered=True)
            if role == "assistant" or "output" in message:
                transcript.agent = transcript.agent or string(dig(extra, "response", "model"))
                submitted = submits([message.get(key) for key in ("content", "tool_calls", "output")])
    transcript.ends_with_answer, transcript.finished = False, False
    if status == "Submitted" or (submitted and not status):
        transcript.conclude()
    elif status == "LimitsExceeded":
        spent, allowed = (
            dig(document, "info", "model_stats", "instance_cost"),
            dig(document, "info", "config", "agent", "cost_limit"),
        )
        over_cost = isinstance(spent, int | float) and isinstance(allowed, int | float) and 0 < allowed <= spent
        transcript.stop("cost limit" if over_cost else "step limit")
    elif status:
        transcript.stop(status)
    yield transcript
