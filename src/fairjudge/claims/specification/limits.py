"""The limits that words set: a bound on a fairness figure, or a floor under accuracy."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from fairjudge.claims.approach.aims import families_in
from fairjudge.claims.lexicon import pattern, says
from fairjudge.claims.results.figures import named_metrics
from fairjudge.claims.text.plain import NUMBER, Speech, words_of
from fairjudge.claims.text.statements import Statement
from fairjudge.core.specification import Element, Term
from fairjudge.core.vocabulary import GOAL_FAMILIES, Family

_MINUS = re.compile("(?:^|[^\\w%.])[-\u2212]$")
_SMALL = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELT = re.compile(rf"\b(?:{'|'.join(_SMALL)})(?=[ -](?:percentage |accuracy )?(?:points?|per ?cent)\b)", re.I)
_DOTS = re.compile(r"(?<=\d)\.{2,3}(?=\d)")
_TEX = {
    r"\\leq?(?![a-z])": " ≤ ",
    r"\\geq?(?![a-z])": " ≥ ",
    r"\\pm\b": " ± ",
    r"\\[a-z]+\{|_\{[^{}]{0,30}\}|[{}$]": " ",
}
_FOLLOWS = re.compile(r"(?:NUM |[<≤=] |(?:percentage )?points? |of |in |test |overall ){0,4}")


class Written(NamedTuple):
    """A number in a statement, with the plain words on each side."""

    match: re.Match[str]
    before: str
    after: str


class _Subject(NamedTuple):
    end: int
    start: int
    element: Element | None  # None for any other measure or setting
    family: Family | None = None


def numbers_in(statement: Statement) -> list[Written]:
    matches, pieces = list(NUMBER.finditer(statement.quote.text)), statement.plain.split("NUM")
    if len(pieces) != len(matches) + 1:
        return []
    return [
        Written(match, "NUM".join(pieces[: at + 1]), "NUM".join(pieces[at + 1 :]).lstrip())
        for at, match in enumerate(matches)
    ]


def limits(statement: Statement, speech: Speech, *, binding: bool) -> Iterator[Term]:
    """In `binding` text, a specification or a prompt, every limit is laid down."""
    quote = statement.quote
    text = _SPELT.sub(lambda found: str(_SMALL.index(found[0].lower()) + 1), _DOTS.sub(" to ", quote.text))
    for command, sign in _TEX.items() if "\\" in text else ():
        text = re.sub(command, sign, text)
    if text != quote.text:
        statement = replace(statement, quote=replace(quote, text=text), plain=speech.plain(text))
    if "NUM" not in statement.plain and "fifth" not in statement.plain:
        return
    around = (statement.plain, *statement.headings[-1:], words_of(" ".join(statement.columns)))
    firm = binding or any(says("elements.limits.firm", words) for words in around)
    found: dict[tuple[Element, Family | None, bool], list[float]] = {}
    last: tuple[Element, Family | None, bool] | None = None  # what the number before this one limits
    cell = None
    for written in numbers_in(statement):
        value, since = _value(written, binding=binding), written.before.rpartition("NUM")[2].lstrip()
        previous, cell = cell, _cell_of(written, statement)
        if value is None:
            last = None
        elif last is None or cell != previous or (since and not says("elements.limits.joins", since)):
            last = _limited(written, statement) if _is_limit(written, statement, binding) else None
        if last and value is not None:
            found.setdefault(last, []).append(value)
    if not found and says("elements.limits.four_fifths", statement.plain):
        found[Element.BOUND, Family.DEMOGRAPHIC_PARITY, True] = [0.8]
    for (element, family, named), values in found.items():
        numbers = tuple(dict.fromkeys(values))
        # A bound may have two ends. Two limits on accuracy are two things: a floor, and what may be lost.
        for own in [numbers] if element is Element.BOUND else [(number,) for number in numbers]:
            yield Term(element=element, quote=quote, numbers=own, family=family, firm=firm and named)


def _value(written: Written, *, binding: bool) -> float | None:
    match = written.match
    value = float(match["digits"].replace(",", "") + (match["exponent"] or ""))
    per_cent = (match["unit"] or "").strip() in ("%", "pp") or says("results.in_points", written.after)
    if per_cent or re.match(r"\s?(?:-|\u2013|to|and)\s?\d+\s?%", match.string[match.end() :]):
        value = round(value / 100, 10)
    digits = f"{value:.10f}".rstrip("0").partition(".")[2]
    is_round = len(digits) < 3 or len(digits.lstrip("0")) == 1 or (len(digits) == 3 and digits.endswith("5"))
    if not 0 < value < 2 or value == 1 or not (is_round or binding):  # "may fall below 0.837" is about a result
        return None
    return -value if _MINUS.search(match.string[: match.start()][-2:]) else value


def _cell_of(written: Written, statement: Statement) -> int | None:
    return written.match.string[1 : written.match.start()].count("|") if statement.cells else None


def _is_limit(written: Written, statement: Statement, binding: bool) -> bool:
    if says("elements.limits.before", written.before[-120:]) or says("elements.limits.after", written.after[:60]):
        return True
    cell = _cell_of(written, statement)
    if cell and cell < len(statement.columns) and says("elements.limits.column", words_of(statement.columns[cell])):
        return True
    # In a table of requirements, the header or the row's name says that its figures are limits.
    labels = " ".join(statement.columns).lower()
    return binding and bool(statement.cells) and says("elements.limits.firm", f"{labels} {written.before}")


def _limited(written: Written, statement: Statement) -> tuple[Element, Family | None, bool] | None:
    """What a limit applies to, and whether the words name it. "Inside the 0.8 limit" may be about fairness."""
    follows = _FOLLOWS.match(written.after)
    next_to = [s for s in _subjects(written.after) if follows and s.start <= follows.end()]
    earlier = next(filter(None, map(_subjects, (written.before, *reversed(statement.headings[-2:])))), [])
    subject = max(next_to or earlier, key=lambda s: (s.end, s.element is Element.BOUND, bool(s.family)), default=None)
    if subject is None:
        return Element.BOUND, None, False
    if subject.element is not Element.BOUND:
        return (subject.element, None, True) if subject.element else None
    families = {s.family for s in _subjects(statement.plain) if s.family}
    if Family.EQUALIZED_ODDS in families and subject.family in (None, Family.EQUAL_OPPORTUNITY):
        return Element.BOUND, Family.EQUALIZED_ODDS, True
    return Element.BOUND, subject.family or (families.pop() if len(families) == 1 else None), True


def _subjects(plain: str) -> list[_Subject]:
    found = [_Subject(end, start, Element.BOUND, family) for family, (start, end), _ in families_in(plain)]
    for start, end, name in named_metrics(plain):
        if name in GOAL_FAMILIES:
            found.append(_Subject(end, start, Element.BOUND, min(GOAL_FAMILIES[name])))
    for name, element in (("fairness", Element.BOUND), ("accuracy", Element.ACCURACY_FLOOR), ("other", None)):
        found += [_Subject(m.end(), m.start(), element) for m in pattern(f"elements.limits.{name}").finditer(plain)]
    return found
