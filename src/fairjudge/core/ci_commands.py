"""Keep printed text from acting as a command of GitHub Actions.

Its runner takes a line that starts with `::`, after any white space, for a command, and one with `##[` anywhere in it.
"""

import re
from typing import Any, TextIO

# The runner compares by culture, which skips some characters. So here every one outside ASCII is skipped.
_SKIPPED = r"[^ -~\r\n]*+"
_INDENT = r"[\r\n][^!-~\r\n]*+"
_COLONS = re.compile(rf"({_INDENT}:{_SKIPPED}):")
_HASHES = re.compile(rf"(#{_SKIPPED}#{_SKIPPED})\[")
_UNSEEN = re.compile(r"[^ -~\r\n]+")


def without_commands(text: str, before: str = "\n") -> str:
    r"""Return text with its CI commands defused.

    `::` becomes `:\:`, and `##[` becomes `##\u005b`, which in JSON is the same string.
    """
    whole = _COLONS.sub(r"\1\\:", before + text)
    return _HASHES.sub(r"\1\\u005b", whole)[len(before) :]


class GuardedStream:
    """A text stream on which no command appears, however its lines are cut into writes."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._before = "\n"  # as much of the current line as could begin a command

    def write(self, text: str) -> int:
        safe = without_commands(text, self._before)
        self._stream.write(safe)
        whole = self._before + safe
        start = max(whole.rfind("\n"), whole.rfind("\r"))
        line = _UNSEEN.sub("", whole[start + 1 :])
        self._before = "\n" + line.lstrip() if start >= 0 and line.lstrip() in ("", ":") else line[-2:]
        return len(text)

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
