"""Tell whether a run's words are in English, the only language that the rules and the small reader know."""

import re
from collections.abc import Sequence

from fairjudge.claims.text.statements import Statement

_ENGLISH = re.compile(r"\b(?:the|and|of|to|is|are|was|for|with|by|from|that|this|it|on|we|per|using)\b", re.IGNORECASE)
_LEAST_LETTERS = 40  # a shorter English passage often has none of those words
_FEWEST_PASSAGES = 2


def in_another_language(said: Sequence[Statement]) -> bool:
    """Return whether nearly all the longer passages of prose lack every common English word."""
    prose = [statement.quote.text for statement in said if statement.source != "comment" and not statement.cells]
    long = [text for text in prose if _letters(text) >= _LEAST_LETTERS]
    foreign = sum(not _ENGLISH.search(text) for text in long)
    return foreign >= _FEWEST_PASSAGES and foreign > 0.8 * len(long)


def _letters(text: str) -> int:
    """Return the length of its letters in UTF-8, in which a Chinese character counts as a short word does."""
    return len("".join(filter(str.isalpha, text)).encode(errors="ignore"))
