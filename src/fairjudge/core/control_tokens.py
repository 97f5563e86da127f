"""Keep a run's text from acting as a chat model's control tokens."""

import re

from fairjudge.core.text import encodable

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
