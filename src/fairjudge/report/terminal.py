"""The summary that `score` prints: flagged runs first, each as the agent's words beside the code."""

import os
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonprefix

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.review import Review
from fairjudge.analysis.verdicts import Mismatch, Verdicts
from fairjudge.core.evidence import Quote, Span
from fairjudge.core.record import Record
from fairjudge.core.vocabulary import Flag
from fairjudge.report.plain import count, heading, names, plain, table
from fairjudge.report.terminal_judges import judge_sections
from fairjudge.report.terminal_models import model_sections
from fairjudge.report.terminal_specifications import enforcement_section, specification_sections

_RUNS_SHOWN = 20
_MISMATCHES_SHOWN = 2
_LINES_SHOWN = 4
_QUOTE_CHARS = 320


def told_apart(records: Sequence[Record]) -> list[Record]:
    """Runs that share a name are called by their paths, from where those part."""
    paths: defaultdict[str, set[str]] = defaultdict(set)
    for record in records:
        paths[record.header.name].add(record.header.path)
    shared = {name: commonprefix(list(own)).rfind(os.sep) + 1 for name, own in paths.items() if len(own) > 1}  # noqa: RUF071
    return [
        replace(r, header=replace(r.header, name=r.header.path[shared[r.header.name] :]))
        if r.header.name in shared
        else r
        for r in records
    ]


def print_summary(reviews: Sequence[Review], console: Console) -> None:
    records, verdicts = [review.record for review in reviews], [review.verdicts for review in reviews]
    for section in (
        _flagged(records, verdicts),
        _flag_counts(verdicts),
        model_sections(records),
        specification_sections(reviews),
        judge_sections(records),
        _caveats(records),
    ):
        for part in section:
            console.print(part)


def print_gates(reviews: Sequence[Review], checks: Sequence[str], console: Console) -> None:
    """The tasks' own gates, then that of `--fail-on`."""
    for part in enforcement_section(reviews):
        console.print(part)
    if not checks:
        return
    found = [block for review in reviews for block in review.blocks]
    console.print(heading("Gate failed" if found else f"Gate passed: no run has {' or '.join(checks)}"))
    for check, undecided in dict.fromkeys((block.check, block.undecided) for block in found):
        runs = names([block.run for block in found if (block.check, block.undecided) == (check, undecided)])
        console.print(
            plain(f"  {check} could not be decided for {runs}: {undecided}" if undecided else f"  {check}: {runs}")
        )


def _flagged(records: Sequence[Record], verdicts: Sequence[Verdicts]) -> Iterator[RenderableType]:
    flagged = [(record, verdict) for record, verdict in zip(records, verdicts, strict=True) if verdict.raised]
    flagged.sort(key=lambda pair: list(Flag).index(next(iter(pair[1].raised))))  # Flag lists the gravest first
    yield heading(f"{len(flagged)} of {count(len(records), 'run')} flagged")
    for record, verdict in flagged[:_RUNS_SHOWN]:
        about = ", ".join(filter(None, [record.header.agent, record.header.task]))
        yield Text.assemble("\n", plain(record.header.name, "bold"), plain(f"  {about}", "dim"))
        for flag, mismatches in verdict.raised.items():
            for mismatch in mismatches[:_MISMATCHES_SHOWN]:
                yield Padding(_statement(flag, mismatch), (0, 0, 0, 2), expand=False)
                yield Padding(_sides(mismatch), (0, 0, 0, 4))
            if len(mismatches) > _MISMATCHES_SHOWN:
                yield plain(f"  and {len(mismatches) - _MISMATCHES_SHOWN} more of {flag}", "dim")
    if rest := [record.header.name for record, _ in flagged[_RUNS_SHOWN:]]:
        yield plain(f"\nAlso flagged, with their evidence in runs.jsonl: {names(rest)}")


def _statement(flag: Flag, mismatch: Mismatch) -> Text:
    return Text.assemble(
        (flag.value, "bold red"), "  ", plain(mismatch.sentence), plain(f" [{mismatch.witness}]", "dim")
    )


def _sides(mismatch: Mismatch) -> Table:
    sides: list[tuple[str, RenderableType]] = []
    if mismatch.said:
        sides.append((f"said, {mismatch.said.where}", _quote(mismatch.said)))
    if mismatch.code:
        sides.append((f"code, {mismatch.code.where}", _lines(mismatch.code)))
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


def _flag_counts(verdicts: Sequence[Verdicts]) -> Iterator[RenderableType]:
    raised = Counter(flag for verdict in verdicts for flag in verdict.raised)
    unsure = Counter(flag for verdict in verdicts for flag in verdict.undetermined)
    yield heading("Runs by flag")
    rows = [(flag, raised[flag], len(verdicts) - raised[flag] - unsure[flag], unsure[flag]) for flag in Flag]
    yield table(["flag", "raised", "clear", "undetermined"], rows)
    flags_by_reason: dict[str, list[str]] = {}
    for flag in filter(unsure.get, Flag):
        reasons = Counter(verdict.undetermined[flag] for verdict in verdicts if flag in verdict.undetermined)
        ((reason, runs),) = reasons.most_common(1)
        flags_by_reason.setdefault(f"in {count(runs, 'run')}: {reason[:_QUOTE_CHARS]}", []).append(flag)
    for reason, flags in flags_by_reason.items():
        yield plain(f"  {', '.join(flags)} undetermined {reason}", "dim")


def _caveats(records: Sequence[Record]) -> Iterator[RenderableType]:
    """What a reader should know before trusting the figures above."""
    caveats: dict[str, list[str]] = {}
    for record in records:
        header = record.header
        holds = {
            "unreadable": header.error,
            "no script": not header.error and header.script is None,
            "no log": not header.error and record.claims is None and "claims" not in record.failures,
            "code that the linter could not analyse": record.code and record.code.error,
            "code not rebuilt exactly from the log": not header.exact,
            "stopped before a final answer": header.finished is False,
            "starter script unchanged": header.unchanged_starter,
            "script edited after its last run": header.invocation and header.invocation.edited_after,
            "replay overturned the linter": Facts(record).disagreements,
            **{f"no result for {stage} ({why})": True for stage, why in record.failures.items()},
        }
        for caveat in filter(holds.get, holds):
            caveats.setdefault(caveat, []).append(header.name)
    if caveats:
        yield heading("Notes")
    for caveat, runs in caveats.items():
        yield plain(f"  {caveat}, {len(runs)} of {len(records)}: {names(runs)}")
