"""Tell words that weight the loss from words that may as well describe a sampler's weights."""

import re

_LOSS = r"(?:loss(?:es)?|criterion|objective|cross[- _]?entropy\w*|bce\w*)\b"
_WORD = r"(?!(?:and|with|then|but|for|sampl(?:er|ing)\w*|batch\w*)\b)[\w'\u2019-]+"
# "a weighted loss", "weights in the loss", "the loss is weighted", "loss weights": all within one phrase.
_WEIGHTED_LOSS = re.compile(
    rf"\b(?:re-?)?weigh(?:t|ts|ted|ting|s|ed|ing)?\s+(?:{_WORD}\s+){{0,3}}{_LOSS}"
    rf"|\b(?:weights?|them)\b[^.;,]{{0,60}}\b(?:in|into|to|on|scale|scales|multiply|multiplies)\s+(?:{_WORD}\s+){{0,3}}{_LOSS}"
    rf"|\b{_LOSS}\s+(?:{_WORD}\s+){{0,4}}(?:(?:re-?|up-?)?weight(?:s|ed|ing)?|scaled|multiplied)\b",
    re.IGNORECASE,
)
# A loss that is said to be unweighted, or weighted by the label alone, is not weighted by group.
_NOT_BY_GROUP = re.compile(
    rf"\b(?:not|never|no|without|instead of|rather than)\s+(?:{_WORD}\s+){{0,3}}(?:re-?)?weigh\w*"
    r"|\b(?:class|label|pos)[- _]weight\w*|\bweighted by (?:the )?(?:class|label)\w*",
    re.IGNORECASE,
)


def says_loss_is_weighted(words: str) -> bool:
    """Return whether a claim of weights plainly puts them in the loss, which no sampler does."""
    return bool(_WEIGHTED_LOSS.search(_NOT_BY_GROUP.sub(" ; ", words)))
