"""The linter's findings in brief, to read while the slow stages run."""

from collections.abc import Iterable, Iterator

from fairjudge.core.record import Record
from fairjudge.report.plain import count
from fairjudge.report.samples import TopItems

_SHOWN = 3


def preview(records: Iterable[Record], *, so_far: bool = False) -> Iterator[str]:
    lines = TopItems[str](_SHOWN)
    for record in records:
        for finding in record.code.findings if record.code else ():
            lines.add(f"  {record.header.name}: {finding.span.where}: {finding.code} {finding.message}")
    yield f"The linter has {count(lines.total, 'finding')}{' so far' * so_far}{':' if lines else '.'}"
    yield from lines
    if lines.rest:
        yield f"  and {lines.rest} more, which `fairjudge lint` prints"
