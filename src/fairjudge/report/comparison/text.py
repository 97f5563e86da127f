"""A comparison for the terminal, and as Markdown for a pull request."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from rich.console import Console
from rich.padding import Padding

from fairjudge.analysis.comparison.changes import PairChange
from fairjudge.analysis.comparison.decision import Compared
from fairjudge.core.evidence import Quote, Span
from fairjudge.report.comparison.wording import HEADINGS, KEY, fault_of, headline, method, remarks, table_of
from fairjudge.report.markdown import MOST_BYTES, code, evidence, prose
from fairjudge.report.plain import heading, plain, table

_ON_A_SCREEN, _IN_A_COMMENT = 3, 10  # changes of each kind


def print_comparison(found: Compared, console: Console, *, verbose: bool) -> None:
    def indented(text: str, depth: int) -> None:
        console.print(Padding(plain(text), (0, 0, 0, depth), expand=False))

    told = headline(found)
    console.print(plain(told[0].upper() + told[1:], "bold green" if found.verdict == "passed" else "bold red"))
    console.print(plain(f"A is {found.sides[0]}, and B is {found.sides[1]}.\n{method(found)}\n"))
    if rows := table_of(found):
        console.print(table(rows[0], rows[1:]), plain("" if found.runs == (1, 1) else f"{KEY}\n", "dim"))
    for remark in remarks(found):
        console.print(plain(remark, "dim"))
    for title, changes in _sections(found):
        console.print(heading(title))
        shown = changes if verbose else changes[:_ON_A_SCREEN]
        for change in shown:
            indented(f"{fault_of(change)} in {change.run}: {change.sentence}", 2)
            for place in _places(change) if verbose or found.each_pair else ():
                text = place.text if isinstance(place, Quote) else place.excerpt
                indented(f"{place.where} | {' '.join(text.split())[:300]}", 4)
        if rest := len(changes) - len(shown):
            indented(f"and {rest} more; --verbose prints all", 2)


def as_markdown(found: Compared) -> str:
    """Return a summary that fits in a comment. Text from a run never becomes markup, a link or a mention."""
    a, b = map(code, found.sides)
    blocks = [f"## fairjudge compare: {prose(headline(found))}", f"A is {a}, and B is {b}. {prose(method(found))}"]
    if rows := table_of(found):
        header, *rest = rows
        body = ([code(name.replace("|", "/")), *cells] for name, *cells in rest)
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body)))
        blocks += [KEY] * (found.runs != (1, 1))
    blocks.append("\n".join(f"- {prose(remark)}" for remark in remarks(found)))
    room = MOST_BYTES - sum(len(block.encode()) for block in blocks)
    for title, changes in _sections(found):
        lines = []
        for change in changes[:_IN_A_COMMENT]:
            line = f"- **{code(fault_of(change))}** in {code(change.run)}: {prose(change.sentence)}"
            line += evidence(*_places(change))
            if (room := room - len(line.encode())) > 0:
                lines.append(line)
        lines += [f"- and {len(changes) - len(lines)} more"] * (len(changes) > len(lines))
        blocks += [f"### {prose(title)}", "\n".join(lines)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _sections(found: Compared) -> Iterator[tuple[str, list[PairChange]]]:
    """Yield each kind of change, with the first of every measure ahead of the second of any."""
    for kind, group in groupby(found.changes, lambda each: each.change):
        counts, ranked = Counter[str](), []
        for change in group:
            counts[fault_of(change)] += 1
            ranked.append((counts[fault_of(change)], change))
        told = ", ".join(f"{total} {fault}" for fault, total in counts.items())
        yield f"{HEADINGS[kind]}: {told}", [change for _, change in sorted(ranked, key=lambda each: each[0])]


def _places(change: PairChange) -> list[Quote | Span]:
    mismatch = change.mismatch
    return [place for place in (mismatch.said, mismatch.code, mismatch.output) if place] if mismatch else []
