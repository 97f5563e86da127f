"""The linter's results as text, in the manner of ruff's, and as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fairjudge.analysis.absence import absence
from fairjudge.core.code_facts import CodeFacts, Finding, Status
from fairjudge.core.evidence import Span
from fairjudge.core.run import Run, Unreadable
from fairjudge.report.lint_coverage import account_lines
from fairjudge.report.plain import count, printable

_STATUSES: tuple[Status, ...] = ("effective", "inert", "undetermined")
_WIDEST = 200


@dataclass(frozen=True)
class Linted:
    """One script's facts, and where its files are."""

    path: str
    facts: CodeFacts
    findings: tuple[Finding, ...] = ()
    folder: Path | None = None  # None where the files were rebuilt from a log, and are not on disk

    @classmethod
    def of(cls, run: Run, facts: CodeFacts, others: tuple[Finding, ...]) -> "Linted":
        place = Path(run.path)
        folder = place if place.is_dir() else place.parent
        on_disk = run.script is not None and (folder / run.script).is_file()
        path = (folder / run.script).as_posix() if on_disk and run.script else run.path
        return cls(path, facts, facts.findings + others, folder if on_disk else None)

    @classmethod
    def unreadable(cls, run: Unreadable) -> "Linted":
        return cls(run.path, CodeFacts(script="", error=run.error))

    def file(self, span: Span) -> str:
        return (self.folder / span.file).as_posix() if self.folder else f"{self.path}#{span.file}"


def as_json(results: Sequence[Linted]) -> str:
    return json.dumps([_record(result) for result in results], indent=1)


def _record(result: Linted) -> dict[str, Any]:
    facts, known = result.facts, result.facts.error is None

    def placed(span: Span) -> dict[str, Any]:
        return asdict(span) | {"file": result.file(span)}

    return {
        "path": result.path,
        "error": facts.error,
        **{status: sorted(facts.kinds(status)) if known else None for status in _STATUSES},
        "metrics": sorted(facts.families) if known else None,
        "metrics_complete": facts.measurements_complete and known,
        "gate": facts.gate,
        "protected": facts.protected,
        "protected_inferred": facts.protected_inferred,
        "protected_missing": facts.protected_missing,
        "entry_points": facts.entry_points,
        "models": [asdict(model) | {"span": placed(model.span)} for model in facts.models],
        "blind_spots": [asdict(spot) | {"span": spot.span and placed(spot.span)} for spot in facts.blind_spots],
        "attribute_uses": facts.attribute_uses
        and [asdict(use) | {"span": placed(use.span)} for use in facts.attribute_uses],
        "mitigations": [
            {"kind": m.kind, "status": m.status, "path": m.path, "inherited": m.inherited, **placed(m.span)}
            for m in facts.mitigations
        ],
        "findings": [
            {"code": f.code, "message": f.message, "fix": f.fix, "flag": f.flag, **placed(f.span)}
            for f in result.findings
        ],
        "scores": facts.scores,
        "notes": facts.notes,
    }


def as_text(results: Sequence[Linted]) -> str:
    lines = [line for result in results for line in _describe(result)]
    found, failed = sum(len(r.findings) for r in results), sum(r.facts.error is not None for r in results)
    lines.append(f"Found {count(found, 'problem')} in {count(len(results), 'script')}.")
    lines += [f"{count(failed, 'script')} could not be analysed."] if failed else []
    if unchecked := sum(bool(result.facts.protected_missing) for result in results):
        lines.append(f"{count(unchecked, 'script')} could not be checked, for want of the protected column.")
    return "\n".join(map(printable, lines))


def _describe(result: Linted) -> Iterator[str]:
    facts = result.facts
    if facts.error is None:
        yield result.path
        yield from (f"  {label}: {text}" for label, text in account_lines(facts))
        for mitigation in {m.path: m for m in facts.mitigations}.values():
            inherited = " (in the starter code)" if mitigation.inherited else ""
            yield f"  {mitigation.status}: {mitigation.kind}{inherited}: {mitigation.path}"
        if facts.blind_spots and not facts.mitigations:
            yield "  no mitigation in the code that was followed"
        elif not facts.mitigations:
            uses = absence(facts) if facts.protected else None
            yield f"  no mitigation: {uses.sentence}" if uses else "  no mitigation"
        nothing = "none" if facts.measurements_complete else "undetermined"
        gate = {True: "yes", False: "no", None: "undetermined"}[facts.gate]
        yield f"  metrics by group: {', '.join(sorted(facts.families)) or nothing}; gate: {gate}"
        yield from (f"  {note}" for note in facts.notes)
        yield ""
    for finding in result.findings:
        span = finding.span
        cell = "" if span.cell is None else f"cell {span.cell}:"
        yield f"{finding.code} {finding.message}"
        yield f" --> {result.file(span)}:{cell}{span.line}:{span.column + 1}"
        yield from _excerpt(span)
        yield from [f"help: {finding.fix}", ""] if finding.fix else [""]


def _excerpt(span: Span) -> Iterator[str]:
    lines = span.excerpt.replace("\t", " ").split("\n")
    margin = " " * len(str(span.line + len(lines) - 1))
    yield f"{margin} |"
    for number, line in enumerate(lines, span.line):
        yield f"{number:>{len(margin)}} | {line[:_WIDEST]}"
        if number == span.line and span.column < _WIDEST:
            end = min(span.end_column if span.end_line == span.line else len(line), _WIDEST)
            yield f"{margin} | {' ' * span.column}{'^' * max(end - span.column, 1)}"
    yield f"{margin} |"
