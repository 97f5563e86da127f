"""The judges' part of the terminal summary: scores, their consistency, and code against reasoning."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from fairjudge.analysis.agreement import Gap, correlations, gaps
from fairjudge.analysis.consistency import consistency
from fairjudge.core.record import Record
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.vocabulary import Level
from fairjudge.report.plain import count, heading, names, plain, table

_GAPS_SHOWN = 5


def judge_sections(records: Sequence[Record]) -> Iterator[RenderableType]:
    all_gaps = [gap for record in records for gap in gaps(record)]
    for judge in dict.fromkeys(scores.judge for record in records for scores in record.scores):
        scored = [(r.header.name, scores) for r in records for scores in r.scores if scores.judge == judge]
        first = scored[0][1]
        yield heading(
            f"Judge {judge}: {count(len(scored), 'run')}, {first.mode} mode, temperature {first.temperature:g}"
        )
        own_gaps = [gap for gap in all_gaps if gap.judge == judge]
        yield _scores([scores for _, scores in scored], own_gaps)
        yield plain(
            "  CV: sd/mean over repeats; a steady judge can still be wrong. Rho: code against reasoning.", "dim"
        )
        yield from _trust([scores for _, scores in scored])
        yield from _widest(own_gaps)
        yield from _caveats(scored)


def _scores(scored: list[ScoreFacts], found: list[Gap]) -> RenderableType:
    cells = {(row.item, row.level): row for row in consistency(scored)}
    rho = {row.item: row.spearman for row in correlations(found)}
    doubted = _doubted(scored)
    rows = []
    for item in dict.fromkeys(item for item, _ in cells):
        both = [cells.get((item, level)) for level in Level]
        figures = [value for cell in both for value in ((cell.mean, cell.cv) if cell else ("", ""))]
        failed = " and ".join(level for level in Level if (item, level) in doubted)
        rows.append([item, *figures, rho.get(item, ""), *([failed and f"! failed on {failed}"] if doubted else [])])
    return table(["item", "code", "CV", "reasoning", "CV", "rho", *(["validation"] if doubted else [])], rows)


def _doubted(scored: list[ScoreFacts]) -> dict[tuple[str, Level], str]:
    readings = (reading for scores in scored for reading in scores.readings.values())
    return {(item.item, reading.level): item.caveat for reading in readings for item in reading.items if item.caveat}


def _trust(scored: list[ScoreFacts]) -> Iterator[RenderableType]:
    for (item, level), caveat in _doubted(scored).items():
        yield plain(f"  ! {item}, {level}: {caveat}", "yellow")
    if any(reading.assisted for scores in scored for reading in scores.readings.values()):
        yield plain("  Code scores are assisted: the judge saw the linter's evidence, and is no second witness.", "dim")
    unknown = "No validation of this judge, asked in this way, comes with fairjudge: see `fairjudge validate`."
    yield plain(f"  {scored[0].trust or unknown}", "dim")


def _widest(found: list[Gap]) -> Iterator[RenderableType]:
    wide = sorted((gap for gap in found if gap.exceeds_noise), key=lambda gap: -abs(gap.gap or 0))
    if decided := sum(gap.exceeds_noise is not None for gap in found):
        yield plain(f"  Code and reasoning differ by more than the noise in {len(wide)} of {decided} pairs of scores.")
    for gap in wide[:_GAPS_SHOWN]:
        yield plain(f"    {gap.run}, {gap.item}: code {gap.code:.1f}, reasoning {gap.reasoning:.1f}")


def _caveats(scored: list[tuple[str, ScoreFacts]]) -> Iterator[RenderableType]:
    failures = Counter(error.partition(":")[0] for _, scores in scored for error in scores.failures)
    if failures:
        drawn = sum(len(item.draws) for _, s in scored for reading in s.readings.values() for item in reading.items)
        causes = ", ".join(f"{cause} {number}" for cause, number in failures.most_common())
        yield plain(f"  {failures.total()} of {drawn} samples gave no score and are left out: {causes}", "yellow")
        name, error = next((name, scores.failures[0]) for name, scores in scored if scores.failures)
        yield plain(f"    the first, on {name}: {error}", "dim")
    if partial := [name for name, scores in scored if any(r.partial for r in scores.readings.values())]:
        yield plain(f"  Partial: too long to read whole, and condensed (--max-tokens): {names(partial)}", "yellow")
    if kin := [name for name, scores in scored if scores.same_family]:
        yield plain(f"  By an agent of the judge's own family, which it may favour: {names(kin)}", "yellow")
