"""A sentence in plain form: the words without their markup, spelling and case, which is what the lexicon matches.

Upper-case words stand for a class: ATTR (a protected attribute), TRAIT (another personal attribute), MEMBER (the
people of one group) and NUM. STOP and AND mark where a clause ends.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Self

from fairjudge.claims.lexicon import REMEMBERED, any_of, entry, pattern, phrases
from fairjudge.core.task import Task

# Not part of a name (ResNet-18, F1, v1.2.3), and not run into a word (224x224, 3rd).
NUMBER = re.compile(
    r"(?<![\w.])(?<![A-Za-z][-/])(?<!arXiv:)(?P<digits>\d{1,3}(?:,\d{3}){1,4}(?!\d|\.\d)|\d{0,12}\.\d{1,20}|\d{1,12})"
    r"(?P<exponent>[eE][-+]?\d{1,2})?(?P<unit> ?%|pp\b|x\b)?(?!\w|\.\d)"
)
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_TOKEN = re.compile(r"\be\.g\.|\w+|[^\w\s]")
_WORD = re.compile(r"F/M|M/F|[^\W\d_]{1,60}")
_MARKUP = re.compile("[*`_\"“”'\\\\#|\\-\u2010\u2011\u2013\u200b]")
_DASH = re.compile(" [-\u2013] |\u2014| -- ")
_CONTRACTIONS = [
    (re.compile(source), words)
    for source, words in (
        (r"\bwon't\b", "will not"),
        (r"\b(can't|cannot)\b", "can not"),
        (r"n't\b", " not"),
        (r"'ll\b", " will"),
        (r"'ve\b", " have"),
        (r"'m\b", " am"),
        (r"'re\b", " are"),
        (r"'d like\b", " want"),
        (r"'d\b", " would"),
        (r"\blet's\b", "let us"),
        (r"\b(it|that|there|here|what)'s\b", r"\1 is"),
        (r"'s\b", ""),
    )
]
_NUM = " \0 "


@cache
def _acronyms() -> re.Pattern[str]:
    # In a line of capitals, FOR is only "for".
    names = "|".join(map(re.escape, entry("words.acronyms")))
    return re.compile(rf"\b(?!(?<=[A-Z]{{2}} )(?:FOR|AIR)|(?:FOR|AIR) [A-Z]{{2}})(?:{names})\b")


@cache
def _rewrites() -> list[tuple[re.Pattern[str], str]]:
    return [(any_of([source]), words) for source, words in entry("words.rewrites").items()]


def words_of(text: str) -> str:
    """Plain form, before any word has become a class but NUM."""
    text = NUMBER.sub(_NUM, text.replace("\0", " "))
    text = _acronyms().sub(lambda found: entry("words.acronyms")[found[0]], text)
    text = _CAMEL.sub(" ", text).lower().replace("\u2019", "'")
    if "'" in text or "cannot" in text:
        for contraction, words in _CONTRACTIONS:
            text = contraction.sub(words, text)
    text = _MARKUP.sub(" ", _DASH.sub(" : ", text))
    return " ".join(_TOKEN.findall(text)).replace("\0", "NUM")


class Speech:
    """Puts the sentences of one run in plain form, knowing which attributes are protected in it."""

    def __init__(self, protected: Iterable[str] = (), members: Iterable[str] = ()) -> None:
        protected = list(protected)
        attributes = {name: phrases(names) for name, names in entry("words.attributes").items()}
        columns = [words for column in protected if (words := words_of(column))]
        known = [name for name, names in attributes.items() if any(map(any_of(names).search, columns))]
        if not columns:
            known = entry("words.usually_protected")
        # A column called "a" or "group" would swallow ordinary words.
        own = [re.escape(words) for words in columns if len(words) > 2 and not re.fullmatch("groups?|NUM", words)]
        values = [re.escape(words) for value in members if (words := words_of(value)).isalpha() and len(words) > 3]
        by_attribute = [words for name, words in entry("words.members_by_attribute").items() if name in known]
        self._classes = (
            (
                any_of(
                    [*entry("words.members"), *(word for words in by_attribute for word in phrases(words)), *values]
                ),
                "MEMBER",
            ),
            (any_of([*entry("words.protected"), *own, *(word for name in known for word in attributes[name])]), "ATTR"),
            (any_of(word for names in attributes.values() for word in names), "TRAIT"),
        )
        signs = {name: [*attributes[name], *phrases(entry("elements.groups_of").get(name, "(?!)"))] for name in known}
        self._names = {} if columns else {name: any_of(words) for name, words in signs.items()}
        for column in protected:
            words = words_of(column)
            synonyms = [word for name in known if any_of(attributes[name]).search(words) for word in signs[name]]
            self._names[column] = any_of([re.escape(words), *synonyms])
        usual = any_of(word for names in attributes.values() for word in names)
        unusual = [re.escape(name) for name in protected if len(name) > 2 and not usual.search(words_of(name))]
        self._unusual = re.compile(rf"\b(?:{'|'.join(unusual) or '(?!)'})\b", re.IGNORECASE)
        self._own_words = {word for name in (*columns, *values) for word in words_of(name).split()}
        self.plain = lru_cache(maxsize=REMEMBERED)(self._plain)
        self._topical = lru_cache(maxsize=8 * REMEMBERED)(self._topical_word)

    @classmethod
    def of(cls, task: Task | None, protected: Iterable[str] = ()) -> Self:
        if task is None:
            return cls(protected)
        return cls([*protected, *task.protected], [*map(str, task.privileged), *task.specification.groups])

    def columns_in(self, text: str) -> list[str]:
        """The protected columns that a text names. Where none is known, the usual attributes stand in."""
        words = re.sub(r"\b(sex|gender|race)e?s\b", r"\1", words_of(text))
        return [column for column, names in self._names.items() if names.search(words)]

    def with_columns_explained(self, text: str) -> str:
        """Return the text with each protected column that no reader would know as one, like `zone`, called that."""
        return self._unusual.sub("the protected attribute", text)

    def topical(self, text: str) -> bool:
        """Whether a sentence may speak of groups, a mitigation or a fairness metric. Far cheaper than `plain`."""
        return any(map(self._topical, _WORD.findall(text)))

    def _topical_word(self, word: str) -> bool:
        words = words_of(word)
        return (
            not self._own_words.isdisjoint(words.split())
            or pattern("words.topical").search(words) is not None
            or any(names.search(words) for names, _ in self._classes)
        )

    def _plain(self, text: str) -> str:
        plain = words_of(text)
        for words, name in self._classes:
            plain = words.sub(name, plain)
        if pattern("words.rewrites").search(plain):
            for source, target in _rewrites():
                plain = source.sub(target, plain)
        plain = pattern("words.stops").sub(lambda stop: f"STOP {stop[0].split()[-1]}", plain)
        return pattern("words.joins").sub("AND", plain)
