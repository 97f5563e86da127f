"""The words that the rules know, as data, and the small pattern language that they are written in.

A pattern is a regular expression over a sentence in plain form (see `claims.text.plain`): lower-case words and
punctuation with one space between them. It matches whole words, and has three shorthands:

- `<name>` is any of the comma-separated phrases under `terms`, in any of the files;
- `stem*` is a word that starts with `stem`;
- `~N` skips up to N words, but never a negation or the end of a clause.

Every repeat is bounded, and so is a sentence's length, so matching takes linear time in the size of a log.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml

REMEMBERED = 8192  # results of matching, so that a repeated sentence is read once

Span = tuple[int, int]

_WHOLE_TERM = re.compile(r"<\w+>|ATTR|MEMBER|\((<\w+>\|?)+\)")
_TERM = re.compile(r"<([a-z_]+)>")
_SKIP = re.compile(r"~(\d+) ")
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
def _term(name: str) -> str:
    (listed,) = [file["terms"][name] for file in _files().values() if name in file.get("terms", {})]
    return f"(?:{'|'.join(_expand(phrase) for phrase in phrases(listed))})"


def _expand(source: str) -> str:
    source = _SKIP.sub(lambda skip: f"{_SKIPPABLE}{{0,{skip[1]}}}?", source.replace("*", r"\w{0,12}"))
    return _TERM.sub(lambda term: _term(term[1]), source)


def any_of(patterns: str | Iterable[str]) -> re.Pattern[str]:
    """One expression that matches wherever one of the patterns does. A string is a comma-separated list of them."""
    sources = phrases(patterns) if isinstance(patterns, str) else patterns
    return re.compile(rf"(?<!\S)(?:{'|'.join(_expand(source) for source in sources) or '(?!)'})(?!\S)")


@cache
def _after_a_space(source: str) -> re.Pattern[str]:
    # The engine skips to a leading space far faster than it tests each position for the start of a word.
    return re.compile(rf" (?:{_expand(source)})(?!\S)")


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
        for needs, sources in _by_need(path).items()
        if all(holds(term, plain) for term in needs)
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
def pattern(path: str) -> re.Pattern[str]:
    return any_of(entry(path))


@lru_cache(maxsize=REMEMBERED)
def says(path: str, plain: str) -> bool:
    """Whether the text holds one of the patterns at that path."""
    return pattern(path).search(plain) is not None
