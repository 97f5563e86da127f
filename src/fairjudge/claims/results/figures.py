"""Tell the results that the agent states from its settings, goals, counts and hopes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from fairjudge.claims.lexicon import any_of, entry, pattern, says
from fairjudge.claims.text.plain import NUMBER, Speech
from fairjudge.claims.text.stance import Stance, chosen_row, section
from fairjudge.claims.text.statements import Statement

_MEASURE = any_of(["<measure>"])
_SETTING_COLUMN = any_of(["<setting>", "<goal>"])
_MINUS = re.compile("(?<![\\d%])[-\u2212]$")
_OUTLINE_NUMBER = re.compile(r"[1-9]\d?\.\d\.? +[A-Z]")
_RANGE = re.compile("\\d%?[-\u2013]\\d")


@dataclass(frozen=True, kw_only=True, slots=True)
class Stated:
    statement: Statement
    written: str
    place: tuple[int, int]  # in the statement's text
    value: float  # as written: 85.2 for "85.2%"
    unit: float  # of the last digit
    percent: bool
    metric: str | None
    approximate: bool
    derived: bool  # worded as a gap, a ratio or a change, so it need not have been printed itself
    counted: bool  # a rate, which printed counts may give
    from_matrix: tuple[str, ...]  # the scores of a confusion matrix that it may be
    averaged: bool
    complement: bool  # a rate that is often printed as one minus itself, like an error rate
    final: bool
    unlikely: bool  # an end of a range, or in a heading

    @property
    def fraction(self) -> float:
        return self.value / 100 if self.percent else self.value


def named_metrics(plain: str) -> list[tuple[int, int, str]]:
    """Where the text names a metric, in order."""
    found: list[tuple[int, int, str]] = []
    for name in entry("results.names"):
        for match in pattern(f"results.names.{name}").finditer(plain):
            if not any(match.start() < end and start < match.end() for start, end, _ in found):
                found.append((*match.span(), name))
    return sorted(found)


def metric_of(before: str, after: str = "") -> str | None:
    """The metric that a number belongs to, given the words on each side. None unless they leave no doubt."""
    following = named_metrics(after)
    if following and following[0][0] == 0 and not re.search(r"(?:[:=]|\bof|\bis) ?$", before):
        name = following[0][2]
    elif preceding := named_metrics(before):
        _, end, name = preceding[-1]
        if _MEASURE.search(before, end) or "MEMBER" in f"{before[end:]} {' '.join(after.split()[:2])}".replace(
            "MEMBER and MEMBER", ""
        ):
            return None
    else:
        return None
    return None if name == "other" else name


def _stated(
    statement: Statement, match: re.Match[str], before: str, after: str, metric: str | None, final: bool
) -> Stated:
    digits, exponent, unit = match["digits"].replace(",", ""), match["exponent"] or "", (match["unit"] or "").strip()
    sign = -1 if _MINUS.search(match.string[max(match.start() - 2, 0) : match.start()]) else 1
    around = f"{before} {' '.join(after.split()[:4])}"
    # "Error is 0.17 for women and 0.15 for men" names the measure once; "accuracy is 0.8 and F1 is 0.7" twice.
    since_last = around[max(before.rfind("NUM"), 0) :]
    own_words = since_last if _MEASURE.search(before.rpartition("NUM")[2]) else around
    signed = match.string[max(match.start() - 2, 0) : match.start()] in ("(+", "(-", "(\u2212")
    change = signed or says("results.change", before)
    start = statement.quote.text.find(match.string) + match.start()  # a table's cell is matched by itself
    in_range = bool(_RANGE.search(match.string[max(match.start() - 3, 0) : match.end() + 2]))
    return Stated(
        statement=statement,
        written=f"{'-' if sign < 0 else ''}{match[0]}",
        place=(start, start + len(match[0])),
        value=sign * float(digits + exponent),
        unit=float(f"1{exponent}") / 10 ** len(digits.partition(".")[2]),
        percent=unit in ("%", "pp") or says("results.in_points", after) or (change and "NUM points" in statement.plain),
        metric=None if change else metric,
        approximate=says("results.approximate", before) or says("results.extreme", before) or in_range,
        derived=change or unit in ("pp", "x") or says("results.derived", around),
        counted=says("results.counted", own_words),
        from_matrix=tuple(n for n in entry("results.from_matrix") if says(f"results.from_matrix.{n}", own_words)),
        averaged=says("results.averaged", around),
        complement=says("results.complement", own_words),
        final=final,
        unlikely=in_range or statement.title,
    )


def _fractional(match: re.Match[str]) -> bool:
    """Whole numbers are counts and settings far more often than results, and are left alone."""
    return "." in match["digits"] or "%" in (match["unit"] or "")


def _in_row(statement: Statement, speech: Speech) -> Iterator[Stated]:
    label = speech.plain(statement.cells[0])
    headings = " ".join(statement.headings[-1:])
    for position, (cell, column) in enumerate(zip(statement.cells, statement.columns, strict=False)):
        header = speech.plain(column)
        if position == 0 and not _MEASURE.search(header):
            continue
        # The metric is the column's, or else the row's.
        by_row = not _MEASURE.search(header) and bool(_MEASURE.search(label))
        name = label if by_row else header
        if any(_SETTING_COLUMN.search(words) and not named_metrics(words) for words in (header, name)):
            continue
        if not (_MEASURE.search(f"{header} {label} {headings}") or "MEMBER" in header):
            continue
        for match in filter(_fractional, NUMBER.finditer(cell)):
            before, after = speech.plain(cell[: match.start()]), speech.plain(cell[match.end() :])
            if len(f"{before} {after}".split()) > 4 or _no_result(f"{before} ", after):
                continue
            if by_row or "metric" in speech.plain(statement.columns[0]):
                final = len(statement.cells) == 2 or not says("stance.rows.earlier", header)
            else:
                final = chosen_row(statement)
            metric = None if "MEMBER" in f"{header} {label}" else metric_of(name)
            final = final and statement.source == "answer" and not says("stance.rows.earlier", before)
            yield _stated(statement, match, f"{header} {label} {before} ", after, metric, final)


def _no_result(before: str, after: str) -> bool:
    return says("results.not_a_result.before", before) or says("results.not_a_result.after", after)


def _observed_extreme(match: re.Match[str], before: str) -> bool:
    """A round figure after "never exceeded" may be a loose bound, but 0.047 there reports a measurement."""
    digits = match["digits"].replace(".", "").strip("0")
    return len(digits) > 1 and not digits.endswith("5") and says("results.extreme", before)


def _in_sentence(statement: Statement, speech: Speech) -> Iterator[Stated]:
    matches = list(NUMBER.finditer(statement.quote.text))
    pieces = statement.plain.split("NUM")
    if len(pieces) != len(matches) + 1:
        return
    for index, match in enumerate(matches):
        head, tail = "NUM".join(pieces[: index + 1]), "NUM".join(pieces[index + 1 :]).lstrip()
        before, after = head.rpartition("STOP")[2], tail.partition("STOP")[0]
        if (
            not (
                _fractional(match) or (says("results.in_points", after) and says("results.whole_gap", statement.plain))
            )
            or _no_result("" if _observed_extreme(match, before) else before, after)
            or (_OUTLINE_NUMBER.match(statement.quote.text, match.start()) and not head)
        ):
            continue
        lead = " ".join(statement.headings[-2:]) if statement.item and "MEMBER" in before else ""
        if not (
            _MEASURE.search(f"{lead} {head}")
            or _MEASURE.search(" ".join([*before.split()[-1:], "NUM", *after.split()[:6]]))
        ):
            continue
        if says("results.unreal", before):
            continue
        since_last = pieces[index].rpartition("STOP")[2]
        earlier = says("results.earlier", since_last) or says("results.earlier_after", after)
        final = (
            statement.source == "answer" and not earlier and not says("stance.rows.earlier", before.partition("NUM")[0])
        )
        final = final and not says("stance.pronoun.withdrawn", statement.plain)  # of something that was given up
        yield _stated(statement, match, before, after, metric_of(before, after), final)


def stated(statement: Statement, speech: Speech) -> list[Stated]:
    """The results in one statement of the agent's prose."""
    if statement.source == "comment" or "NUM" not in statement.plain or section(statement) is Stance.CONSIDERED:
        return []
    return list(_in_row(statement, speech) if statement.cells else _in_sentence(statement, speech))
