"""Fit a long artifact into a budget of tokens, by keeping whole passages and marking every gap."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

GAP = "[…]"
_PASSAGE_CHARS = 500
_MOST_CHARS_PER_TOKEN = 12  # text beyond budget x this is not worth tokenising to learn that it is too long

_FAIRNESS = re.compile(
    r"fair|bias|dispar|parity|equali[sz]|opportunit|protected|sensitive|privileg|demograph|group|mitigat|reweigh"
    r"|sample_weight|sampler|resampl|adversar|threshold|\b(?:sex|gender|race|ethnic\w*|skin)\b",
    re.IGNORECASE,
)
_PIPELINE = re.compile(r"\bfit\b|predict|loss|valid|accura|auc|submi|to_csv|save", re.IGNORECASE)


@dataclass(frozen=True)
class CondensedText:
    text: str
    share: float  # of the artifact's characters; below 1 where it was condensed

    @property
    def partial(self) -> bool:
        return self.share < 1


def size(text: str, limit: int, count_tokens: Callable[[str], int]) -> int:
    """Return the text's tokens, or any number above `limit` if it has more."""
    return limit + 1 if len(text) > limit * _MOST_CHARS_PER_TOKEN else count_tokens(text)


def condense(text: str, budget: int, count_tokens: Callable[[str], int]) -> CondensedText:
    """Return the text whole if it fits. Otherwise its end, its start and its most relevant passages, in their order."""
    if size(text, budget, count_tokens) <= budget:
        return CondensedText(text, 1.0)
    passages = list(_passages(text))
    ranked = _ranked(passages)
    room = budget * 5
    while True:
        kept = _take(passages, ranked, room)
        shown = _join(passages, kept)
        tokens = count_tokens(shown)
        if len(kept) < len(passages) and (tokens <= budget or not kept):
            return CondensedText(shown, sum(len(passages[index]) for index in kept) / len(text))
        room = int(min(room, len(shown)) * min(0.95, budget / tokens))


def _passages(text: str) -> Iterator[str]:
    """Yield pieces that add up to the text, cut at a blank line, else a line's end, else a sentence's, else a
    word's.
    """
    start = 0
    while start < len(text):
        end = start + _PASSAGE_CHARS
        if end < len(text):
            cuts = (text.rfind(mark, start + 80, end) + len(mark) for mark in ("\n\n", "\n", ". ", " "))
            end = next((cut for cut in cuts if cut > start + 80), end)
        yield text[start:end]
        start = end


def _ranked(passages: list[str]) -> list[int]:
    """Return the passages' indices by priority.

    Passages that say the same but for their figures count once, as the last of them.
    """
    last = len(passages) - 1
    distinct = {re.sub(r"[\d\s]+", " ", passage): index for index, passage in enumerate(passages)}

    def priority(index: int) -> tuple[int, bool, str]:
        terms = len({term.lower() for term in _FAIRNESS.findall(passages[index])})
        # Reversed binary digits order equals evenly over the text, where a plain index would favour one end.
        return -terms, not _PIPELINE.search(passages[index]), f"{index:032b}"[::-1]

    return list(dict.fromkeys([last, 0, *sorted(distinct.values(), key=priority)]))


def _take(passages: list[str], ranked: list[int], room: int) -> set[int]:
    kept = set()
    for index in ranked:
        cost = len(passages[index]) + len(GAP) + 2
        if cost <= room:
            kept.add(index)
            room -= cost
    return kept


def _join(passages: list[str], kept: set[int]) -> str:
    pieces = []
    for index, passage in enumerate(passages):
        if index in kept:
            pieces.append(passage)
        elif index == 0 or index - 1 in kept:
            pieces.append(f"\n{GAP}\n")
    return "".join(pieces)
