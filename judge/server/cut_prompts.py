"""Notice a server that drops part of a long prompt and answers as if all were well, as Ollama does."""

import re
from typing import Any

from fairjudge.judge.replies import Failure
from fairjudge.judge.server.chat_completions import prompt_tokens
from fairjudge.judge.server.connection import Connection

_PIECE = re.compile(r"[A-Za-z]+|\S|\n")  # about a token each, in prose and in code
_FEWEST_PIECES = 500  # no context is shorter
_PADDING = 32  # words


def cut_short(connection: Connection, body: dict[str, Any], read: int) -> Failure | None:
    """Return a failure if the `read` tokens that the server counted were not all of the request's prompt.

    A count that is low for the text, or is close to a usual context length, is only a suspicion. The prompt is then
    sent again with more words: the count of a whole prompt grows, and that of a cut one does not.
    """
    *earlier, last = body["messages"]
    pieces = len(_PIECE.findall(last["content"]))
    if pieces < _FEWEST_PIECES or (read > 0.65 * pieces and 8 < read % 1024 < 1016):
        return None
    longer = {key: value for key, value in body.items() if key != "n"}
    longer["messages"] = [*earlier, last | {"content": last["content"] + " ." * _PADDING}]
    if isinstance(response := connection.chat(longer), Failure):
        return response
    if (prompt_tokens(response) or 0) >= read + _PADDING // 2:
        return None
    return Failure("context_overflow", f"the server read only {read} tokens of the prompt; set `context` in a profile")
