"""What the small reader is shown and what it answers. Training and reading share this."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from fairjudge.core.vocabulary import Family, Kind

ASSERTED = {kind: index for index, kind in enumerate(Kind)}
WITHDRAWN = {kind: len(Kind) + index for index, kind in enumerate(Kind)}
PURSUED = {family: 2 * len(Kind) + index for index, family in enumerate(Family)}
RESULT = 2 * len(Kind) + len(Family)
FINAL = RESULT + 1
OUTPUTS = FINAL + 1

_MOST_TEXT, _MOST_HEADING, _MOST_PREVIOUS = 110, 12, 48  # tokens


@dataclass(frozen=True, kw_only=True, slots=True)
class Excerpt:
    """A sentence, a list item or a table row, with its context."""

    text: str
    heading: str = ""
    previous: str = ""  # the sentence before it, which "it" or "that" may refer to
    figure: tuple[int, int] | None = None  # where in `text` the figure stands that is asked about


class Tokens(NamedTuple):
    ids: list[int]
    segments: list[int]  # 0 for the text, 1 for its context
    pooling: NDArray[np.float32]  # each token's share in the excerpt's vector


def load_tokenizer(path: str) -> Tokenizer:
    """Return the tokenizer in a `tokenizer.json`, without the padding and truncation that the file asks for."""
    tokenizer = Tokenizer.from_file(path)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def tokenize(excerpt: Excerpt, tokenizer: Tokenizer) -> Tokens:
    """Return `[CLS] text [SEP] heading [SEP] previous`. The context is attended to, and only the text is pooled."""

    def ids_of(words: str) -> list[int]:
        return list(tokenizer.encode(words, add_special_tokens=False).ids)

    text = tokenizer.encode(excerpt.text, add_special_tokens=False)
    start, end = excerpt.figure or (0, 0)
    in_figure = [at for at, (first, last) in enumerate(text.offsets) if first < end and start < last]
    skipped = max(in_figure[-1] + 10 - _MOST_TEXT, 0) if in_figure else 0
    opening, separator = ids_of("[CLS]"), ids_of("[SEP]")
    own = opening + text.ids[skipped : skipped + _MOST_TEXT] + separator
    context = ids_of(excerpt.heading)[:_MOST_HEADING]
    if excerpt.previous:
        context += separator + ids_of(excerpt.previous)[-_MOST_PREVIOUS:]
    pooling = np.zeros(len(own) + len(context), dtype=np.float32)
    pooling[: len(own)] = 1 / len(own)
    if in_figure:
        pooling[[at - skipped + 1 for at in in_figure]] += 1 / len(in_figure)
    return Tokens(own + context, [0] * len(own) + [1] * len(context), pooling / pooling.sum())
