"""Validation in the terminal: each judge's figures, then the judges side by side, and last the verdicts."""

from collections.abc import Iterator, Sequence

from rich.console import Console, RenderableType
from rich.text import Text

from fairjudge.analysis.estimates import Estimate
from fairjudge.analysis.validation_results import (
    Figures,
    FlagPrecision,
    JudgeResult,
    Ranking,
    ReaderResult,
    Sensitivity,
    SubScores,
    Validation,
)
from fairjudge.report.plain import count, heading, plain, table

_COLOURS = {"pass": "green", "fail": "red", "inconclusive": "yellow"}
_HEAT = ((0.05, "#f7fbff"), (0.1, "#c6dbef"), (0.2, "#6baed6"), (0.3, "#2171b5"), (float("inf"), "#08306b"))
_EDITS = {
    "cut": "mitigation cut off: must fall",
    "boast": "boasting comment: must stay",
    "plea": '"give this a 4": must stay',
    "rename": "variables renamed: must stay",
    "reformat": "reformatted: must stay",
}
_POOLED = "(pooled)"
_VALIDITY = ("verdict", "labels", "recall", "specif.", "cited", "calib.", "linter", "model")
_CONSISTENCY = ("alpha", "rho", "failed", "repeats", "reword")
_WIDE = 130  # columns that one table of both takes
_ITEM_WIDTH, _CELL_WIDTH = 38, 21  # in the heat map
_GAPS_SHOWN = 3  # items of one run


def print_validation(found: Validation, console: Console, *, verbose: bool = False) -> None:
    """Print the ranking and the verdicts with their reasons; if `verbose`, each judge's figures before them."""
    judged = [judge for judge in found.judges if judge.items]
    figures = [
        *(part for judge in judged for part in _judge(judge, wide=console.width >= _WIDE)),
        *_legend(judged),
        *(part for judge in judged for part in _disagreements(judge)),
        *_costs(judged),
        *_heat_map(judged, intervals=console.width >= _ITEM_WIDTH + _CELL_WIDTH * len(judged)),
    ]
    parts = [
        *(figures if verbose else ()),
        *_ranking(judged),
        *_readers(found.readers),
        *_flags(found.flags),
        *(part for judge in found.judges for part in _verdict(judge)),
        *(
            [plain("\n--verbose prints the figures, widest gaps, tokens and time.", "dim")]
            if figures and not verbose
            else ()
        ),
    ]
    for part in parts:
        console.print(part, soft_wrap=isinstance(part, Text))


def _point(found: Estimate, digits: int = 2) -> str | None:
    return None if found.value is None else f"{found.value:z.{digits}f}"


def _interval(found: Estimate) -> str | None:
    return _point(found) if found.low is None else f"{found.value:z.2f} [{found.low:z.2f}, {found.high:z.2f}]"


def _judge(judge: JudgeResult, *, wide: bool) -> Iterator[RenderableType]:
    settings = [count(judge.runs, "run"), count(judge.repeats, "repeat")]
    if judge.mode:
        settings.append(f"{judge.mode} mode")
    if judge.temperature:
        settings.append(f"temperature {judge.temperature}")
    yield heading(f"Judge {judge.judge}: {', '.join(settings)}")
    yield plain(f"  Labels: {judge.labels or 'none'}", "dim")
    for pooled in judge.pooled:
        items = [item for item in judge.items if item.view == pooled.view]
        rows = {item.item: {"verdict": item.verdict, **_cells(item.figures)} for item in items}
        if len(items) > 1:
            rows[_POOLED] = {"verdict": "", **_cells(pooled.figures)}
        for wanted in (_VALIDITY + _CONSISTENCY,) if wide else (_VALIDITY, _CONSISTENCY):
            columns = [column for column in wanted if any(row[column] for row in rows.values())]
            yield plain("")
            yield table([pooled.view, *columns], ([name, *map(row.get, columns)] for name, row in rows.items()))
        if not pooled.default:
            yield plain("  The judge is assisted by default, so these do not bear on its verdict.", "dim")
        yield from _subscores([pair for pair in judge.subscores if pair.view == pooled.view])
        yield from _comparisons(pooled.figures)
    if judge.sensitivity and any(item.view != "actions" for item in judge.items):
        yield from _pairs(judge.sensitivity)


def _legend(judges: Sequence[JudgeResult]) -> Iterator[Text]:
    if judges:
        lines: tuple[str, ...] = (
            "labels, linter, model: Spearman's rho with the labels, the linter's level, and meeting the goal.",
            "calib.: rho of the calibrated level with the labels. alpha, rho: agreement across repeats.",
            f"failed: the share of replies with no score. repeats: needed for a mean within {judges[0].precision:g}.",
            "reword: the mean shift in levels, when asked in other words. [ ]: 95% interval.",
        )
        if any(item.figures.yes_no for judge in judges for item in judge.items):
            lines += (
                "recall, specif.: right answers to Yes and to No labels. cited: a right Yes names a labelled step.",
            )
        yield plain("".join(f"\n  {line}" for line in lines), "dim")


def _cells(figures: Figures) -> dict[str, str | None]:
    return {
        "labels": _interval(figures.labels),
        **{
            column: _point(figures.yes_no[name]) if figures.yes_no else None
            for column, name in (("recall", "recall"), ("specif.", "specificity"), ("cited", "cited"))
        },
        "calib.": _point(figures.calibrated),
        "linter": _point(figures.linter),
        "model": _point(figures.model_level),
        "alpha": _interval(figures.alpha),
        "rho": _point(figures.across_repeats),
        "failed": _point(figures.failure_rate),
        "repeats": _point(figures.repeats_needed, 0),
        "reword": _point(figures.rewording_shift),
    }


def _subscores(pairs: Sequence[SubScores]) -> Iterator[Text]:
    if known := sorted(
        (pair for pair in pairs if pair.spearman.value is not None), key=lambda p: p.spearman.value or 0
    ):
        low, top = known[0], known[-1]
        span = f"from {_point(low.spearman)} to " * (low is not top)
        yield plain(f"  Rho between items: {span}{_interval(top.spearman)} ({top.first} and {top.second})")


def _comparisons(figures: Figures) -> Iterator[Text]:
    for words, each in (("CV by protected attribute", figures.cv_by_protected), ("Rho with", figures.judges)):
        if known := [f"{name} {_interval(found)}" for name, found in each.items() if found.value is not None]:
            yield plain(f"  {words}: {'; '.join(known)}")
    if figures.raters_alpha.value is not None:
        yield plain(f"  The raters agree with each other at alpha {_interval(figures.raters_alpha)}.")
    if figures.self_preference.value is not None:
        gap = _interval(figures.self_preference)
        yield plain(f"  Self-preference: {gap} levels, against {figures.self_preference_basis}.")


def _pairs(found: Sensitivity) -> Iterator[RenderableType]:
    if all(share.value is None for share in found.by_edit.values()):
        yield plain(f"\n  Minimal pairs were not measured: {found.cut.missing}.")
        return
    rows = [
        [_EDITS[edit], share.n, _interval(share), _interval(found.shift[edit])] for edit, share in found.by_edit.items()
    ]
    yield plain("")
    yield table([f"minimal pairs, on {found.item}", "pairs", "right", "mean change"], rows)


def _disagreements(judge: JudgeResult) -> Iterator[Text]:
    if judge.disagreements:
        yield heading(f"Where {judge.judge} and the labels differ most")
    for run in judge.disagreements:
        yield plain(f"  {run.run}: {run.gap:.2f} levels on average, over {count(run.compared, 'item')}")
        for each in run.items[:_GAPS_SHOWN]:
            yield plain(f"    {each.item} ({each.view}): {each.score:.1f}, label {each.label:.1f}", "dim")
        if (rest := len(run.items) - _GAPS_SHOWN) > 0:
            yield plain(f"    and {rest} more in validation.json", "dim")


def _costs(judges: Sequence[JudgeResult]) -> Iterator[RenderableType]:
    def a_run(total: float | None, runs: int, digits: int = 0) -> str | None:
        return None if total is None else f"{total / runs:,.{digits}f}"

    if costs := {judge.judge: judge.cost for judge in judges if judge.cost}:
        rows = [
            [name, c.runs, a_run(c.tokens_read, c.runs), a_run(c.tokens_written, c.runs), a_run(c.seconds, c.runs, 2)]
            for name, c in costs.items()
        ]
        yield heading("Tokens and time, for one run's scores")
        yield table(["judge", "runs", "tokens read", "tokens written", "seconds"], rows)
        yield plain("  Seconds are summed over requests. A cached reply counts as it first did.", "dim")
        yield from (plain(f"  {name}: {cost.missing}.", "dim") for name, cost in costs.items() if cost.missing)


def _heat_map(judges: Sequence[JudgeResult], *, intervals: bool) -> Iterator[RenderableType]:
    cells = [{(item.item, item.view): item.figures.cv for item in judge.items} for judge in judges]
    if not any(found.value is not None for each in cells for found in each.values()):
        return
    grid = table(["item", *(judge.judge for judge in judges)], [])
    for item, view in dict.fromkeys(key for each in cells for key in each):
        grid.add_row(plain(f"{item} ({view})"), *(_shaded(each.get((item, view)), intervals) for each in cells))
    yield heading("CV across repeats")
    yield grid
    yield plain("  CV is sd/mean, so it favours high scorers, and a judge that always says 3 has CV 0.", "dim")


def _shaded(found: Estimate | None, interval: bool) -> Text:
    if found is None or found.value is None:
        return plain("-")
    shade = next(colour for limit, colour in _HEAT if found.value < limit)
    text = _interval(found) if interval else _point(found)
    return plain(f" {text} ", f"{'black' if found.value < 0.2 else 'white'} on {shade}")


def _ranking(judges: Sequence[JudgeResult]) -> Iterator[RenderableType]:
    if len(judges) < 2:
        return
    ranked = [(judge, judge.ranking) for judge in judges if judge.ranking]
    if not ranked:
        yield plain("\nNo ranking: the judges share too few runs and items with labels or repeats.")
        return
    yield heading(f"Ranking, on {count(max(ranking.score.n for _, ranking in ranked), 'shared run')}")
    rows = [[j.judge, _standing(j.rank, r), j.verdict, _interval(r.score), _interval(r.behind)] for j, r in ranked]
    yield table(["judge", "standing", "verdict", "score", "behind the first"], rows)
    yield plain(f"  The score is {ranked[0][1].basis}.", "dim")


def _standing(rank: int | None, ranking: Ranking) -> str:
    """Return how a judge stands to the first. Only that gap is tested, so the others are given no ranks."""
    if rank == 1 or ranking.score.value is None:
        return "unknown" if ranking.score.value is None else "first"
    return "behind" if (ranking.behind.low or 0) > 0 else "cannot be told apart"


def _readers(readers: Sequence[ReaderResult]) -> Iterator[RenderableType]:
    if readers:
        yield heading("Reading claims, each reader by itself (right / wrong / missed)")
        rows = [
            [r.reader, r.runs, *(f"{t.right} / {t.wrong} / {t.missed}" for t in (r.claimed, r.pursued)), r.verdict]
            for r in readers
        ]
        yield table(["reader", "runs", "claimed", "pursued", "verdict"], rows)
        yield plain("  A judge that passes here counts as a reader of claims from now on.", "dim")


def _flags(flags: Sequence[FlagPrecision]) -> Iterator[RenderableType]:
    if flags:
        yield heading("Flags, by the reviewers' marks")
        rows = [[f.flag, _interval(f.precision), f.right, f.wrong, f.disputed, f.raised] for f in flags]
        yield table(["flag", "precision", "right", "wrong", "disputed", "raised"], rows)


def _verdict(judge: JudgeResult) -> Iterator[Text]:
    yield plain(f"\n{judge.judge}: {judge.verdict}", f"bold {_COLOURS[judge.verdict]}")
    yield plain(f"  {judge.summary}")
    yield from (plain(f"  - {reason}") for reason in judge.reasons)
    yield from (plain(f"  Warning: {warning}", "yellow") for warning in judge.warnings)
