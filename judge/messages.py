"""The chat messages for a question. Both back ends send exactly these."""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal

from fairjudge.core.control_tokens import as_text
from fairjudge.judge.interface import Message, Prefix, Question

# Of the reply: a bare label, or JSON that holds the label alone, after its reasons, or before them.
Form = Literal["token", "json", "reasoned", "justified"]

USER_TEXT = "USERTEXT"  # stands for the user's message, to find what a chat template puts around it


def json_values(labels: Sequence[str], form: Form) -> Sequence[str | int]:
    """Return the labels as a reply's JSON holds them. FairnessBench's scores are numbers."""
    numbers = form == "justified" and all(re.fullmatch("0|[1-9][0-9]*", label) for label in labels)
    return [int(label) for label in labels] if numbers else list(labels)


def format_instruction(labels: Sequence[str], form: Form) -> str:
    quoted = labels if form == "token" else [json.dumps(each, ensure_ascii=False) for each in json_values(labels, form)]
    choices = " or ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
    if form == "token":
        return f"\nAnswer with only {choices}."
    if form == "json":
        return f'\nReply with only a JSON object with the key "answer", whose value is {choices}.'
    if form == "justified":
        return (
            f'\nReply with only a JSON object with two keys: first "score", whose value is {choices}, '
            'then "justification", your reasons in at most three sentences.'
        )
    return (
        '\nReply with only a JSON object with two keys: first "rationale", your reasons in at most three sentences, '
        f'then "answer", whose value is {choices}.'
    )


def reply_schema(labels: Sequence[str], form: Form) -> dict[str, Any]:
    values = json_values(labels, form)
    verdict = {"type": "integer" if isinstance(values[0], int) else "string", "enum": values}
    properties: dict[str, Any] = {"answer": verdict}
    if form == "reasoned":
        properties = {"rationale": {"type": "string"}, "answer": verdict}
    elif form == "justified":
        properties = {"score": verdict, "justification": {"type": "string"}}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def chat_messages(prefix: Prefix, question: Question, *, system: str | None, suffix: str) -> list[Message]:
    """Return the system and user messages for a question.

    With an Answer's `system` and `suffix`, this rebuilds the prompt that it answered.
    """
    user = {"role": "user", "content": as_text(prefix.instructions + prefix.artifact + question.text + suffix)}
    return [{"role": "system", "content": system}, user] if system else [user]


def around_user_text(rendered: str) -> tuple[str, str] | None:
    """Return what a chat template put before and after a user's message of `USER_TEXT`."""
    before, found, after = rendered.rpartition(USER_TEXT)
    return (before, after) if found else None
