"""The summary that `score` prints: flagged runs first, each as the agent's words beside the code."""

import textwrap
from collections.abc import Iterator
from itertools import chain

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from fairjudge.analysis.absence import Absence
from fairjudge.analysis.verdicts import Mismatch
from fairjudge.core.evidence import Quote, Span
from fairjudge.core.vocabulary import Flag
from fairjudge.report.plain import count, heading, more, names, plain, table
from fairjudge.report.summary import RUNS_SHOWN, Summary
from fairjudge.report.terminal_specifications import enforcement_section, specification_sections

_REASONS_SHOWN = 20
_MISMATCHES_SHOWN = 2
_LINES_SHOWN = 4
_QUOTE_CHARS = 320
_REASON_CHARS = 800  # what would settle a doubt comes last


def print_summary(summary: Summary, console: Console) -> None:
    sections = _flagged(summary), _flag_counts(summary), summary.models, specification_sections(summary)
    for part in chain(_columns_missing(summary), *sections, *summary.judges.values(), _caveats(summary)):
        console.print(part)
    if summary.coverage:
        console.print(plain(f"\n{summary.coverage}"), soft_wrap=True)


def print_gates(summary: Summary, console: Console) -> None:
    """The tasks' own gates, then that of `--fail-on`."""
    for part in enforcement_section(summary):
        console.print(part)
    if not summary.fail_on:
        return
    passed = f"Gate passed: no run has {' or '.join(summary.fail_on)}"
    console.print(heading("Gate failed" if summary.blocks else passed))
    for (check, undecided), runs in summary.blocks.commonest(_REASONS_SHOWN):
        console.print(
            plain(f"  {check} could not be decided for {runs}: {undecided}" if undecided else f"  {check}: {runs}")
        )
    for part in more(summary.blocks.rest(_REASONS_SHOWN)):
        console.print(part)


def _columns_missing(summary: Summary) -> Iterator[RenderableType]:
    for sentence, runs in summary.columns_missing.commonest(_REASONS_SHOWN):
        unchecked = f" No flag about the code can be cleared for {runs}."
        yield Text.assemble(
            "\n", ("Warning: ", "bold yellow"), plain(sentence[:_REASON_CHARS], "bold"), plain(unchecked)
        )
    yield from more(summary.columns_missing.rest(_REASONS_SHOWN))


def _flagged(summary: Summary) -> Iterator[RenderableType]:
    flagged = list(summary.flagged)
    yield heading(f"{summary.flagged.total} of {count(summary.runs, 'run')} flagged")
    for record, verdict in ((review.record, review.verdicts) for review in flagged[:RUNS_SHOWN]):
        about = ", ".join(filter(None, [record.header.agent, record.header.task]))
        yield Text.assemble("\n", plain(record.header.name, "bold"), plain(f"  {about}", "dim"))
        told: Absence | None = None  # it is the same for all of a run's flags
        for flag, mismatches in verdict.raised.items():
            for mismatch in mismatches[:_MISMATCHES_SHOWN]:
                yield Padding(_statement(flag, mismatch), (0, 0, 0, 2), expand=False)
                yield Padding(_sides(mismatch, with_uses=not (told and mismatch.code)), (0, 0, 0, 4))
                told = told or mismatch.absence
            if len(mismatches) > _MISMATCHES_SHOWN:
                yield plain(f"  and {len(mismatches) - _MISMATCHES_SHOWN} more of {flag}", "dim")
    if rest := [review.name for review in flagged[RUNS_SHOWN:]]:
        listed = names(rest, summary.flagged.total - RUNS_SHOWN)
        yield plain(f"\nAlso flagged, with their evidence in runs.jsonl: {listed}")


def _statement(flag: Flag, mismatch: Mismatch) -> Text:
    return Text.assemble(
        (flag.value, "bold red"), "  ", plain(mismatch.sentence), plain(f" [{mismatch.witness}]", "dim")
    )


def _sides(mismatch: Mismatch, *, with_uses: bool) -> Table:
    sides: list[tuple[str, RenderableType]] = []
    if mismatch.said:
        sides.append((f"said, {mismatch.said.where}", _quote(mismatch.said)))
    if mismatch.code:
        sides.append((f"code, {mismatch.code.where}", _lines(mismatch.code)))
    if mismatch.absence and with_uses:
        sides.append(("code, every use of the attribute", plain(mismatch.absence.sentence, "cyan")))
    if mismatch.output:
        sides.append((f"output, {mismatch.output.where}", _quote(mismatch.output)))
    grid = Table(box=box.ROUNDED, border_style="dim", header_style="dim", expand=True)
    for title, _ in sides:
        grid.add_column(plain(title), ratio=1, overflow="fold")
    grid.add_row(*(body for _, body in sides))
    return grid


def _quote(quote: Quote) -> Text:
    words = " ".join(quote.text.split())
    return plain(f"“{words[:_QUOTE_CHARS]}{'…' if len(words) > _QUOTE_CHARS else ''}”", "italic")


def _lines(span: Span) -> Text:
    lines = textwrap.dedent(span.excerpt).splitlines()
    shown = [f"{span.line + offset}  {line[:_QUOTE_CHARS]}" for offset, line in enumerate(lines[:_LINES_SHOWN])]
    return plain("\n".join(shown + ["…"] * (len(lines) > _LINES_SHOWN)), "cyan")


def _flag_counts(summary: Summary) -> Iterator[RenderableType]:
    raised, unsure = summary.raised, summary.unsure
    yield heading("Runs by flag")
    rows = [(flag, raised[flag], summary.runs - raised[flag] - unsure[flag], unsure[flag]) for flag in Flag]
    yield table(["flag", "raised", "clear", "undetermined"], rows)
    flags_by_reason: dict[str, list[str]] = {}
    for flag in filter(unsure.get, Flag):
        ((reason, runs),) = summary.why_unsure[flag].commonest(1)
        which = f" ({runs})" if runs.total == 1 < summary.runs else ""
        flags_by_reason.setdefault(f"in {count(runs.total, 'run')}{which}: {reason[:_REASON_CHARS]}", []).append(flag)
    for reason, flags in flags_by_reason.items():
        yield plain(f"  {', '.join(flags)} undetermined {reason}", "dim")


def _caveats(summary: Summary) -> Iterator[RenderableType]:
    if summary.caveats:
        yield heading("Notes")
    for caveat, runs in summary.caveats.commonest(_REASONS_SHOWN):
        yield plain(f"  {caveat}, {runs.total} of {summary.runs}: {runs}")
    yield from more(summary.caveats.rest(_REASONS_SHOWN))
