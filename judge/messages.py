"""The chat messages for a question. Both back ends send exactly these."""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal

from fairjudge.core.text import encodable
from fairjudge.judge.interface import Message, Prefix, Question

# Of the reply: a bare label, or JSON that holds the label alone, after its reasons, or before them.
Form = Literal["token", "json", "reasoned", "justified"]

# A server tokenizes a message together with its template, so a log that holds `<|im_end|>` would end the user's turn.
_CONTROL_TOKEN = re.compile(
    r"""<(?=[|\uff5c][^\s<>]{1,60}>|[^\s<>]{1,60}[|\uff5c]>|</?SYS>>
        |/?(?:s|bos|eos|pad|unk|mask|think|response|image|image_soft_token|unused\d+|tool_(?:call|response)s?
            |(?:start|end|begin)_of_\w+|(?:fim|jupyter|issue|commit)_\w+
            |file_?name|file_sep|repo_?name|gh_stars|empty_output|SPECIAL_\d+|extra_id_\d+)>)
    |\[(?=/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|THINK|gMASK)\])""",
    re.VERBOSE,
)


def as_text(text: str) -> str:
    """Break each control token with a zero-width space, and drop lone surrogates, which no tokenizer takes."""
    return _CONTROL_TOKEN.sub("\\g<0>\u200b", encodable(text))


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
