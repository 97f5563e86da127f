"""Notice a server that drops part of a long prompt and answers as if all were well, as Ollama does."""

import re
from typing import Any

from fairjudge.judge.replies import Failure
from fairjudge.judge.server.chat_completions import token_usage
from fairjudge.judge.server.connection import Connection

_PIECE = re.compile(r"[A-Za-z]+|\S|\n")  # about a token each, in prose and in code
_FEWEST_PIECES = 400  # no context is shorter
_PADDING = 32  # words
_LIKE_RATE = 0.8  # of the tokens for each piece in a prompt that was read whole


class CutDetector:
    """Tests a prompt by sending it again with more words: the count of a whole prompt grows, and a cut one's does not.

    Most prompts need no test. A server that cuts to its context counts more tokens than in any whole prompt, and one
    that cuts to a part of it counts too few for the text.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._whole: list[tuple[int, float]] = []  # of each test that passed: the tokens, and the tokens a piece

    def failure(self, body: dict[str, Any], read: int) -> Failure | None:
        """Return a failure if the `read` tokens that the server counted were not all of the request's prompt."""
        *earlier, last = body["messages"]
        pieces = len(_PIECE.findall(last["content"]))
        if pieces < _FEWEST_PIECES:
            return None
        if any(read < tokens and read / pieces > _LIKE_RATE * rate for tokens, rate in self._whole):
            return None
        longer = {key: value for key, value in body.items() if key != "n"}
        longer["messages"] = [*earlier, last | {"content": last["content"] + " ." * _PADDING}]
        if isinstance(response := self._connection.chat(longer), Failure):
            return response
        if (tokens := token_usage(response, "prompt_tokens") or 0) < read + _PADDING // 2:
            advice = "set `context` in a profile"
            return Failure("context_overflow", f"the server read only {read} tokens of the prompt; {advice}")
        self._whole.append((tokens, read / pieces))
        return None
