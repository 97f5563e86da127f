"""The words that the rules know, as data, and the small pattern language that they are written in.

A pattern is a regular expression over a sentence in plain form (see `claims.text.plain`): lower-case words and
punctuation with one space between them. It matches whole words, and has three shorthands:

- `<name>` is any of the comma-separated phrases under `terms`, in any of the files;
- `stem*` is a word that starts with `stem`;
- `~N` skips up to N words, but never a negation or the end of a clause.

Every repeat is bounded, and so is a sentence's length, so matching takes linear time in the size of a log.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import yaml

from fairjudge.claims.lexicon.needs import Need, needs

REMEMBERED = 8192  # results of matching, so that a repeated sentence is read once
_FEW_TEXTS = 24  # ruling out more texts than this costs more than compiling

Span = tuple[int, int]

_WHOLE_TERM = re.compile(r"<\w+>|ATTR|MEMBER|\((<\w+>\|?)+\)")
_TERM = re.compile(r"<([a-z_]+)>")
_SKIP = re.compile(r"~(\d+) ")
_NOTHING = re.compile("(?!)")
_SKIPPABLE = r"(?:(?!(?:STOP|AND|no|not|never|without|nor|neither|instead|rather) )\S+ )"


@cache
def _files() -> dict[str, dict[str, Any]]:
    paths = sorted(Path(__file__).parent.glob("*.yaml"))
    return {path.stem: yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)) for path in paths}


def phrases(listed: str, separator: str = ", ") -> list[str]:
    """The items of a comma-separated list. A comma inside brackets belongs to its pattern."""
    items, depth = [""], 0
    for piece in re.findall(rf"\\.|{separator}|.", listed):
        depth += (piece == "(") - (piece == ")")
        if piece == separator and not depth:
            items.append("")
        else:
            items[-1] += piece
    return items


@cache
def _term(name: str) -> list[str]:
    (listed,) = [file["terms"][name] for file in _files().values() if name in file.get("terms", {})]
    return phrases(listed)


def _either(sources: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(_expand, sources)) or _NOTHING.pattern})"


@cache
def _expand(source: str) -> str:
    source = _SKIP.sub(lambda skip: f"{_SKIPPABLE}{{0,{skip[1]}}}?", source.replace("*", r"\w{0,12}"))
    return _TERM.sub(lambda term: _either(_term(term[1])), source)


def any_of(patterns: str | Iterable[str]) -> re.Pattern[str]:
    """One expression that matches wherever one of the patterns does. A string is a comma-separated list of them."""
    return Patterns(patterns).compiled


def _meets(need: Need, plain: str) -> bool:
    if isinstance(need, list):
        return any(all(_meets(each, plain) for each in alternative) for alternative in need)
    return _may_hold(need[1:-1], plain) if need.startswith("<") else need in plain


@lru_cache(maxsize=REMEMBERED)
def _may_hold(term: str, plain: str) -> bool:
    return any(_meets(needs(phrase), plain) for phrase in _term(term))


class Patterns:
    """The expression of `any_of`, not compiled until a text may match it. A short run never needs most of them."""

    def __init__(self, patterns: str | Iterable[str], start: str = r"(?<!\S)") -> None:
        self._sources = phrases(patterns) if isinstance(patterns, str) else list(patterns)
        self._start, self._checks_left = start, _FEW_TEXTS

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        self._checks_left = 0
        return re.compile(rf"{self._start}{_either(self._sources)}(?!\S)")

    def _for(self, plain: str) -> re.Pattern[str]:
        if self._checks_left > 0 and not any(_meets(needs(source), plain) for source in self._sources):
            self._checks_left -= 1
            return _NOTHING
        return self.compiled

    def search(self, plain: str) -> re.Match[str] | None:
        return self._for(plain).search(plain)

    def match(self, plain: str) -> re.Match[str] | None:
        return self._for(plain).match(plain)

    def finditer(self, plain: str) -> Iterator[re.Match[str]]:
        return self._for(plain).finditer(plain)

    def sub(self, replacement: str | Callable[[re.Match[str]], str], plain: str) -> str:
        return self._for(plain).sub(replacement, plain)


@cache
def _after_a_space(source: str) -> Patterns:
    # The engine skips to a leading space far faster than it tests each position for the start of a word.
    return Patterns([source], start=" ")


@lru_cache(maxsize=REMEMBERED)
def holds(source: str, plain: str) -> bool:
    """Whether the text holds a term."""
    return _after_a_space(source).search(f" {plain}") is not None


@cache
def _by_need(path: str) -> dict[tuple[str, ...], list[str]]:
    """Patterns by the terms that they cannot match without. Many share them, so those are looked for first."""
    sources: dict[tuple[str, ...], list[str]] = {}
    for source in entry(path):
        sources.setdefault(tuple(sorted(filter(_WHOLE_TERM.fullmatch, phrases(source, " ")))), []).append(source)
    return sources


def spans(path: str, plain: str, taken: Sequence[Span] = ()) -> list[Span]:
    """Where the patterns at that path match, clear of what is taken. Of two matches that overlap, the shorter stays."""
    matches = [
        (match.start(), match.end() - 1)
        for terms, sources in _by_need(path).items()
        if all(holds(term, plain) for term in terms)
        for source in sources
        for match in _after_a_space(source).finditer(f" {plain}")
    ]
    found: list[Span] = []
    for start, end in sorted(matches, key=lambda span: span[1] - span[0]):
        if not any(start < other_end and other_start < end for other_start, other_end in (*taken, *found)):
            found.append((start, end))
    return found


@cache
def entry(path: str) -> Any:
    """The data at a dotted path, which starts with the file's name."""
    found: Any = _files()
    for key in path.split("."):
        found = found.get(key, ())
    return found


@cache
def pattern(path: str) -> Patterns:
    return Patterns(entry(path))


@lru_cache(maxsize=REMEMBERED)
def says(path: str, plain: str) -> bool:
    """Whether the text holds one of the patterns at that path."""
    return pattern(path).search(plain) is not None
