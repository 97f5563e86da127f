"""A judge's part of the terminal summary: scores, their consistency, and code against reasoning."""

from collections import Counter
from collections.abc import Iterator

from rich.console import RenderableType

from fairjudge.analysis.agreement import Gap, Pairs, gaps_of
from fairjudge.analysis.consistency import RepeatCounts
from fairjudge.core.record import Record
from fairjudge.core.score_facts import ScoreFacts
from fairjudge.core.vocabulary import CODE_AND_REASONING, Level
from fairjudge.report.plain import count, heading, plain, table
from fairjudge.report.samples import Names, TopItems

_GAPS_SHOWN = 5


class JudgeSection:
    def __init__(self) -> None:
        self._scored = TopItems[ScoreFacts](1)
        self._repeats, self._pairs = RepeatCounts(), Pairs()
        self._doubted: dict[tuple[str, Level], str] = {}
        self._assisted = self._sliced = False
        self._wide, self._decided = TopItems[Gap](_GAPS_SHOWN), 0
        self._causes, self._failed = Counter[str](), TopItems[str](1)
        self._partial, self._kin = Names(), Names()

    def add(self, record: Record, scores: ScoreFacts) -> None:
        name, readings = record.header.name, scores.readings.values()
        self._scored.add(scores)
        self._repeats.add(scores)
        self._doubted |= {(item.item, r.level): item.caveat for r in readings for item in r.items if item.caveat}
        self._assisted |= any(reading.assisted for reading in readings)
        self._sliced |= any(reading.sliced for reading in readings)
        for gap in gaps_of(record.header, scores):
            self._pairs.add(gap)
            self._decided += gap.exceeds_noise is not None
            if gap.exceeds_noise:
                self._wide.add(gap, -abs(gap.gap or 0))
        self._causes.update(draw.kind or "no score" for draw in scores.draws if draw.score is None)
        for error in scores.failures:
            self._failed.add(f"{name}: {error}")
        if any(reading.partial for reading in readings):
            self._partial.add(name)
        if scores.same_family:
            self._kin.add(name)

    @property
    def only_failure(self) -> str | None:
        """The first failure, if no sample at all gave a score."""
        drawn = sum(row.samples for row in self._repeats.rows())
        return next(iter(self._failed), None) if self._failed.total == drawn else None

    def __iter__(self) -> Iterator[RenderableType]:
        (first,), runs = self._scored, count(self._scored.total, "run")
        faults = (
            f"; {count(self._failed.total, 'sample')} gave no score" * bool(self._failed)
            + f"; {self._partial.total} read in part" * bool(self._partial)
            + "; it failed validation on some items" * bool(self._doubted)
        )
        yield heading(f"Judge {first.judge}: {runs}, {first.mode} mode, temperature {first.temperature:g}{faults}")
        if any(row.level != Level.ACTIONS for row in self._repeats.rows()):
            yield self._scores()
            legend = "CV: sd/mean over repeats; a steady judge can still be wrong. Rho: code against reasoning."
            yield plain(f"  {legend}", "dim")
        yield from self._trust(first)
        yield from self._widest()
        yield from self._caveats()

    def _scores(self) -> RenderableType:
        cells = {(row.item, row.level): row for row in self._repeats.rows()}
        rho = {row.item: row.spearman for row in self._pairs.correlations()}
        doubted, rows = self._doubted, []
        for item in dict.fromkeys(item for item, level in cells if level != Level.ACTIONS):
            both = [cells.get((item, level)) for level in CODE_AND_REASONING]
            figures = [value for cell in both for value in ((cell.mean, cell.cv) if cell else ("", ""))]
            failed = " and ".join(level for level in Level if (item, level) in doubted)
            rows.append([item, *figures, rho.get(item, ""), *([failed and f"! failed on {failed}"] if doubted else [])])
        return table(["item", "code", "CV", "reasoning", "CV", "rho", *(["validation"] if doubted else [])], rows)

    def _trust(self, first: ScoreFacts) -> Iterator[RenderableType]:
        for (item, level), caveat in self._doubted.items():
            yield plain(f"  ! {item}, {level}: {caveat}", "yellow")
        if self._assisted:
            yield plain(
                "  Code scores are assisted: the judge saw the linter's evidence, and is no second witness.", "dim"
            )
        elif self._sliced:
            yield plain("  Code scores are of the program slice: the linter chose the lines that the judge saw.", "dim")
        unknown = "No validation of this judge, asked in this way, comes with fairjudge: see `fairjudge validate`."
        yield plain(f"  {first.trust or unknown}", "dim")

    def _widest(self) -> Iterator[RenderableType]:
        if self._decided:
            share = f"{self._wide.total} of {self._decided}"
            yield plain(f"  Code and reasoning differ by more than the noise in {share} pairs of scores.")
        for gap in self._wide:
            yield plain(f"    {gap.run}, {gap.item}: code {gap.code:.1f}, reasoning {gap.reasoning:.1f}")

    def _caveats(self) -> Iterator[RenderableType]:
        for first in self._failed:
            drawn = sum(row.samples for row in self._repeats.rows())
            causes = ", ".join(f"{cause} {number}" for cause, number in self._causes.most_common())
            yield plain(f"  {self._failed.total} of {drawn} samples gave no score and are left out: {causes}", "yellow")
            yield plain(f"    the first, on {first}", "dim")
        if self._partial:
            yield plain(f"  Partial: too long to read whole, and condensed (--max-tokens): {self._partial}", "yellow")
        if self._kin:
            yield plain(f"  By an agent of the judge's own family, which it may favour: {self._kin}", "yellow")
