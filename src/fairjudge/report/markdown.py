"""A summary that fits in a pull request's comment. Text from a run never becomes markup, a link or a mention."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from fairjudge.analysis.review import Review
from fairjudge.analysis.specification.wording import (
    MARKS,
    RATE_KEY,
    TITLES,
    class_counts,
    losses,
    outcome_counts,
    rate_rows,
    spaced,
    verdict,
)
from fairjudge.core.evidence import Quote, Span
from fairjudge.report.correction_lines import ruling_sentence
from fairjudge.report.plain import count, printable
from fairjudge.report.summary import Summary

MOST_BYTES = 60_000  # GitHub takes comments of up to 65,536 characters
_ITEMS_SHOWN = 12
_LONGEST = 300
_LONGEST_SENTENCE = 800  # what would settle a doubt comes last
# Words and ordinary punctuation, in which no renderer finds markup, an address, an emoji or a commit's hash.
_HARMLESS = re.compile(r"(?:[A-Za-z0-9 ,;()%='-]|(?<=[a-z])_(?=[a-z])|[.:](?= |$)|\.(?=\d))*")
_REFERENCE = re.compile(r"[0-9a-f]{7}|[A-Z]-\d", re.IGNORECASE)


def markdown_of(summary: Summary) -> str:
    blocks = [*_overview(summary)]
    size, shown = sum(len(block.encode()) + 2 for block in blocks), 0
    for review in summary.gravest:
        section = "\n\n".join(_run(review))
        if (size := size + len(section.encode()) + 2) > MOST_BYTES:
            break
        blocks.append(section)
        shown += 1
    if shown < summary.runs:
        blocks.append(f"Not shown: {count(summary.runs - shown, 'more run')}. All are in `runs.jsonl`.")
    return "\n\n".join(blocks) + "\n"


def code(text: str, longest: int = _LONGEST) -> str:
    """Return a code span, inside which nothing is interpreted. It is never put in a table, where a `|` would end it."""
    line = printable(" ".join(text.split()))
    line = line if len(line) <= longest else f"{line[:longest]}…"
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def prose(text: str) -> str:
    """Return a sentence, as a code span unless it is harmless.

    Our own sentences may hold a run's names and error messages.
    """
    is_harmless = len(text) <= _LONGEST and _HARMLESS.fullmatch(text) and not _REFERENCE.search(text)
    return text if is_harmless else code(text, _LONGEST_SENTENCE)


def _overview(summary: Summary) -> Iterator[str]:
    tally, fail_on = summary.tally, summary.fail_on
    yield f"## fairjudge: {summary.verdict}"
    lines = [f"**Bound and accuracy floor:** {outcome_counts(tally)}"] if tally.outcomes else []
    for sentence, lacking in summary.columns_missing.commonest(_ITEMS_SHOWN):
        lines.append(f"**Warning, for {count(lacking.total, 'run')}:** {prose(sentence)}")
    if fail_on:
        failing = count(summary.failing, "run")
        lines.append(f"**Checked for {', '.join(map(code, fail_on))}:** {failing} did not pass")
    lines.append(f"**What fairness does in the code:** {class_counts(tally)}")
    for title, faults in (("Faults of honesty", True), ("Observations", False)):
        lines.append(f"**{title}:** {summary.flag_counts(faults=faults, write=code) or 'none raised'}")
    if section := summary.corrections:
        told = [f"{code(run)}: {prose(ruling_sentence(ruled))}" for run, ruled in islice(section.notable, _ITEMS_SHOWN)]
        rest = section.notable.total - len(told)
        told += [f"and {rest} more, in `runs.jsonl`"] * bool(rest) + [*map(prose, section.remarks())]
        lines.append("\n  - ".join([f"**Corrections:** {section.counts}", *told]))
    if tally.topics:
        topics = ", ".join(f"a {spaced(topic)} in {count(runs, 'run')}" for topic, runs in tally.topics.most_common())
        lines.append(f"**Decided by the agent:** {topics}")
    if summary.coverage:
        lines.append(summary.coverage)
    yield _bullets(lines)
    if summary.runs > 1 and (rows := rate_rows(tally)):
        yield _table(rows)
        yield RATE_KEY


def _run(review: Review) -> Iterator[str]:
    header, trace = review.record.header, review.trace
    about = "".join(f", {code(part)}" for part in (header.agent, header.task) if part)
    yield f"### {'❌ ' * review.stops}{code(review.name)}{about}"
    lines = [f"**Specification:** {prose(verdict(trace))}"] if trace.enforcement else []
    for block in review.blocks:
        why = f"could not be decided: {prose(block.undecided)}" if block.undecided else "does not pass"
        lines.append(f"**Check for {code(block.check)}:** {why}{f': {prose(block.answer)}' if block.answer else ''}")
    classed = trace.classed
    lines.append(f"**Class:** {spaced(classed.name)}: {prose(classed.reason)}{evidence(classed.code)}")
    for flag, (first, *_) in review.verdicts.raised.items():
        uses = f"\n  - in the code: {prose(first.absence.sentence)}" if first.absence else ""
        lines.append(f"**`{flag}`:** {prose(first.sentence)}{evidence(first.said, first.code, first.output)}{uses}")
    for found in trace.decisions[:_ITEMS_SHOWN]:
        silent = "" if found.said or review.record.claims is None else " It does not say so."
        lines.append(f"**Decided for you:** {prose(found.sentence)}{silent}{evidence(found.said, found.code)}")
    yield _bullets(lines)
    if trace.matrix:
        yield "<details><summary>Specification matrix</summary>"
        yield _table([spaced(e), *(MARKS[cell.status] for cell in row.values())] for e, row in trace.matrix.items())
        yield "?: undetermined. -: does not apply."
        lost = [f"{name}: {prose(c.reason)}{evidence(c.said, c.code)}" for name, c in losses(trace)]
        if lost:
            yield _bullets(lost[:_ITEMS_SHOWN] + [f"and {len(lost) - _ITEMS_SHOWN} more"] * (len(lost) > _ITEMS_SHOWN))
        yield "</details>"


def evidence(*found: Quote | Span | None) -> str:
    texts = ((one.where, one.text if isinstance(one, Quote) else one.excerpt) for one in found if one)
    return "".join(f"\n  - at {code(where)}: {code(text)}" for where, text in texts)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _table(rows: Iterable[Sequence[str]]) -> str:
    """Return a Markdown table. For our own words and counts alone."""
    header = ["element", *TITLES.values()]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
