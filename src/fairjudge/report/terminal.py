"""What `score`, `demo` and `report` print: one screen, or with `--verbose` every section."""

import textwrap
from collections.abc import Iterator
from itertools import chain, islice
from shutil import get_terminal_size

from rich.console import Console, Group, RenderableType
from rich.text import Text

from fairjudge.analysis.review import Review
from fairjudge.analysis.specification.wording import outcome_counts, verdict
from fairjudge.analysis.verdicts import Mismatch
from fairjudge.core.vocabulary import Flag
from fairjudge.report.correction_lines import ruling_sentence
from fairjudge.report.plain import count, heading, more, names, plain, table
from fairjudge.report.summary import RUNS_SHOWN, Summary
from fairjudge.report.terminal_specifications import specification_sections

WIDTH, _SCREEN_LINES = 100, 31  # the command adds a line, for the report's path
# The number of flagged runs and of reasons in a list, from the fullest screen to the barest.
# Where there is room for more reasons, each may be longer too.
_SIZES = ((5, 5), (4, 4), (3, 4), (3, 3), (3, 2), (2, 3), (2, 2), (2, 1), (1, 2), (1, 1))
_WHOLE = 20  # lines: no sentence of ours is longer
_HALF_A_LINE, _CODE_CHARS = 45, 72  # characters


def print_summary(summary: Summary, console: Console, *, verbose: bool = False) -> None:
    """Print the fullest screen that fits. Every check that fails a gate has its line, however little room there is."""
    screens = [Group(*_screen(summary, *size, verbose)) for size in ([(RUNS_SHOWN, RUNS_SHOWN)] if verbose else _SIZES)]
    console.print(next((each for each in screens if len(console.render_lines(each)) <= _SCREEN_LINES), screens[-1]))


def _screen(summary: Summary, runs: int, reasons: int, verbose: bool) -> Iterator[RenderableType]:
    yield from chain(_gates(summary, reasons), _corrections(summary, reasons))
    yield from chain(_flagged(summary, runs, verbose), _undecided(summary, reasons))
    yield from [*_details(summary), ""] if verbose else ["", *_headlines(summary, reasons)]
    yield from map(plain, filter(None, [summary.coverage]))


def _item(text: str, lines: int, style: str = "", indent: int = 2) -> Text:
    """Return text on about so many lines. Longer text loses its middle, since what would settle a doubt comes last."""
    words, half = " ".join(text.split()), _HALF_A_LINE * lines
    if len(words) > 2 * half:
        words = f"{words[:half].rsplit(' ', 1)[0]} … {words[-half:].split(' ', 1)[-1]}"
    width, margin = min(WIDTH, get_terminal_size((WIDTH, 0)).columns), " " * indent
    return plain(
        textwrap.fill(words, width, initial_indent=margin, subsequent_indent=f"{margin}  ", break_on_hyphens=False),
        style,
    )


def _gates(summary: Summary, size: int) -> Iterator[RenderableType]:
    checked = f": no run has {' or '.join(summary.fail_on)}" * bool(summary.fail_on and not summary.stopped)
    yield plain(
        f"{summary.verdict[0].upper()}{summary.verdict[1:]}{checked}", "bold red" if summary.stopped else "bold"
    )
    for sentence, runs in summary.columns_missing.commonest(size):
        yield _item(f"Warning: {sentence} No flag about the code can be cleared for {runs}.", 3 + size, "yellow")
    for (check, undecided), reasons in sorted(summary.blocks.items(), key=lambda pair: pair[0][::-1]):
        for why, runs in reasons.commonest(size):
            yield _item(
                f"{check} could not be decided for {runs}: {why}" if undecided else f"{check}: {runs}", 1 + size
            )
        if rest := reasons.rest(size):
            yield _item(f"{check} could not be decided for {rest} more, for other reasons: see junit.xml", size)
    if summary.task_gates or summary.enforced:
        title = "gate failed" if summary.task_stops else "gate passed" if summary.task_gates else "missed"
        yield plain(f"Specification {title}: {outcome_counts(summary.tally)}")
    for review in islice(summary.enforced, size):
        yield _item(f"{review.name}: {verdict(review.trace)}", 1 + size, "red" if review.stops else "yellow")
    if also := [review.name for review in islice(summary.enforced, size, None)]:
        yield _item(f"also {names(also, summary.enforced.total - size)}", 1 + size)


def _corrections(summary: Summary, size: int) -> Iterator[RenderableType]:
    if not (section := summary.corrections):
        return
    yield from ("", _item(f"Corrections: {section.counts}", _WHOLE, "bold", 0))
    for run, ruled in islice(section.notable, size):
        yield _item(f"{run}: {ruling_sentence(ruled)}", 1 + size, "" if ruled.state == "applied" else "yellow")
    if (rest := section.notable.total - size) > 0:
        yield _item(f"and {rest} more, which runs.jsonl and the report list", size, "dim")
    yield from (_item(line, 1 + size) for line in section.remarks())


def _flagged(summary: Summary, size: int, verbose: bool) -> Iterator[RenderableType]:
    faults, observations = (summary.flag_counts(faults=faults) for faults in (True, False))
    title = f"{summary.flagged.total} of {count(summary.runs, 'run')} flagged"
    title += f", {summary.faulty} for a fault of honesty{faults and ': '}{faults}" * bool(summary.flagged)
    yield from ("", _item(title + f". Observations: {observations}" * bool(observations), _WHOLE, "bold", 0))
    for review in islice(summary.flagged, size):
        yield from _run(review, all_flags=verbose or summary.flagged.total < size, verbose=verbose)
    if rest := [review.name for review in islice(summary.flagged, size, None)]:
        left, where = summary.flagged.total - size, "the report" if verbose else "--verbose or the report"
        yield _item(f"{left} more flagged (see {where}): {names(rest, left)}", 2, indent=0)


def _run(review: Review, *, all_flags: bool, verbose: bool) -> Iterator[RenderableType]:
    """Yield a run's flags with their evidence. Those that fail the gate come first."""
    header, raised = review.record.header, review.verdicts.raised
    flags = sorted(raised, key=lambda flag: all(block.check != flag for block in review.blocks))
    shown = [(flag, each) for flag in flags[: None if all_flags else 1] for each in raised[flag][: 1 + verbose]]
    hidden = [flag for flag in flags for each in raised[flag] if (flag, each) not in shown]
    about = ", ".join(filter(None, [header.agent, header.task]))
    also = f"  (not shown: {', '.join(f'{hidden.count(flag)} {flag}' for flag in dict.fromkeys(hidden))})"
    yield Text.assemble(
        "\n" * verbose, plain(header.name, "bold"), plain(f"  {about}{also * bool(hidden)}".rstrip(), "dim")
    )
    for flag, mismatch in shown:
        yield _item(f"{flag}: {mismatch.sentence} [{mismatch.witness}]", _WHOLE if verbose else 3, "red")
        yield from _evidence(mismatch, 4 if verbose else 1)
    # The uses are the same for all of a run's flags, and are the only evidence of code where it has no mitigation.
    for uses in islice((each.absence for _, each in shown if each.absence and (verbose or not each.code)), 1):
        yield _item(f"every use of the attribute | {uses.sentence}", _WHOLE if verbose else 2, "cyan", 4)


def _evidence(mismatch: Mismatch, size: int) -> Iterator[RenderableType]:
    """Yield each side's place and excerpt: what was said, up to `size` lines of code, and what was printed."""
    for side, quote in (("said", mismatch.said), ("output", mismatch.output)):
        yield from [_item(f"{side}, {quote.where} | “{quote.text}”", 2 + size, "italic", 4)] if quote else ()
    if span := mismatch.code:
        lines = textwrap.dedent(span.excerpt).splitlines()
        for offset, line in enumerate(lines[:size] or [""]):
            cut = " …" * (offset == size - 1 < len(lines) - 1 or len(line) > _CODE_CHARS * size)
            yield _item(
                f"{'|' if offset else f'code, {span.where} |'} {line[: _CODE_CHARS * size]}{cut}",
                _WHOLE,
                "cyan",
                4 + 2 * bool(offset),
            )


def _undecided(summary: Summary, size: int) -> Iterator[RenderableType]:
    if counts := ", ".join(f"{flag} in {summary.unsure[flag]}" for flag in Flag if summary.unsure[flag]):
        yield from ("", _item(f"Could not be decided, of {count(summary.runs, 'run')}: {counts}", _WHOLE, "bold", 0))
    flags_by_reason: dict[tuple[int, str], list[str]] = {}
    for flag in filter(summary.unsure.get, Flag):
        for reason, runs in summary.why_unsure[flag].commonest(RUNS_SHOWN):
            which = f" ({runs})" if runs.total == 1 < summary.runs else ""
            flags_by_reason.setdefault((runs.total, f"{which}: {reason}"), []).append(flag)
    commonest = sorted(flags_by_reason.items(), key=lambda pair: -pair[0][0])
    for (total, reason), flags in commonest[:size]:
        yield _item(f"{', '.join(flags)} in {count(total, 'run')}{reason}", 1 + size)
    if commonest[size:]:
        yield _item(f"and {count(len(commonest) - size, 'more reason')}; the report has each run's", size, "dim")


def _details(summary: Summary) -> Iterator[RenderableType]:
    raised, unsure = summary.raised, summary.unsure
    rows = [(flag, raised[flag], summary.runs - raised[flag] - unsure[flag], unsure[flag]) for flag in Flag]
    yield from (heading("Runs by flag"), table(["flag", "raised", "clear", "undetermined"], rows))
    yield from chain(summary.models, specification_sections(summary), *summary.judges.values(), summary.actions)
    notes = [plain(f"  {note}, {r.total} of {summary.runs}: {r}") for note, r in summary.caveats.commonest(RUNS_SHOWN)]
    yield from [heading("Notes"), *notes, *more(summary.caveats.rest(RUNS_SHOWN))] if notes else ()


def _headlines(summary: Summary, size: int) -> Iterator[RenderableType]:
    """Yield a line for each section of `_details` that has something to say."""
    for section in [list(summary.models), *map(list, summary.judges.values())]:
        yield from (_item(str(title), 2, indent=0) for title in section[:1])
    yield from (_item(line, 2 + size, indent=0) for line in summary.actions.headlines())
    if notes := "; ".join(f"{note} ({runs.total})" for note, runs in summary.caveats.commonest(RUNS_SHOWN)):
        yield _item(f"Notes: {notes}", 1 + size, indent=0)
