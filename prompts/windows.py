"""Cut a transcript into overlapping windows that together hold every character of every step."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from fairjudge.core.run import Step
from fairjudge.prompts.condense import size

LEAST_TOKENS = 100  # a smaller window could not hold a call with its output
_CHARS_PER_TOKEN = 4  # a first guess
_ROLES = {"task": "task", "agent": "agent's words", "call": "tool call", "output": "output"}
_LIKE_A_HEADING = re.compile(r"\[(?=\s*step\s*\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Window:
    text: str
    steps: range  # indices into `Run.steps`; the first and the last may be shown in part


def windows(steps: Sequence[Step], budget: int, count_tokens: Callable[[str], int]) -> list[Window]:
    """Return windows of at most `budget` tokens. Each repeats the last eighth to quarter of the one before.

    A window ends between steps where it can, else between lines, and else anywhere: one step may fill many.
    """
    transcript = _Transcript(steps)
    whole = transcript.window(0, transcript.length)
    if size(whole.text, budget, count_tokens) <= budget:
        return [whole]
    found, start = [], 0
    while True:
        end = _end_that_fits(transcript, start, budget, count_tokens)
        found.append(transcript.window(start, end))
        if end == transcript.length:
            return found
        span = end - start
        start = max(start + 1, transcript.seam(end - span // 4, end - span // 8))


def _end_that_fits(transcript: "_Transcript", start: int, budget: int, count_tokens: Callable[[str], int]) -> int:
    span = budget * _CHARS_PER_TOKEN
    while True:
        end = transcript.length
        if start + span < end:
            end = transcript.seam(start + span - span // 4, start + span)
        tokens = count_tokens(transcript.window(start, end).text)
        if tokens <= budget or end - start == 1:
            return end
        span = max(1, int((end - start) * 0.97 * budget / tokens))


class _Transcript:
    """The steps laid end to end, each followed by a line's end. A place is an offset into that."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        self._text = "".join(f"{step.text}\n" for step in steps)
        self._starts = [0, *accumulate(len(step.text) + 1 for step in steps)]
        self.length = len(self._text)

    def seam(self, low: int, high: int) -> int:
        """Return the best place to cut from `low` to `high`. It keeps a call with its output if it can."""
        near = range(bisect_left(self._starts, low), min(bisect_right(self._starts, high), len(self._steps)))
        if near:
            return self._starts[max(near, key=lambda index: (self._steps[index].role != "output", index))]
        return self._text.rfind("\n", low, high) + 1 or high

    def window(self, start: int, end: int) -> Window:
        shown = range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, end))
        return Window("\n".join(part for index in shown for part in self._parts(index, start, end)), shown)

    def _parts(self, index: int, start: int, end: int) -> Iterator[str]:
        """Yield a step's heading, and its text from `start` to `end`, in which nothing can pass for a heading."""
        step, first, after = self._steps[index], self._starts[index], self._starts[index + 1]
        remarks = [_ROLES[step.role], *["failed"] * (step.ok is False), *["continued"] * (start > first)]
        yield f"[step {index}: {', '.join(remarks)}]"
        yield _LIKE_A_HEADING.sub("[quoted ", self._text[max(start, first) : min(end, after - 1)])
