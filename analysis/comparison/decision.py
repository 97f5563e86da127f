"""Decide whether B is worse than A: by a test over many pairs, or by each pair alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Literal, get_args

from fairjudge.analysis.comparison.changes import ChangeKind, PairChange, changes_in, why_missing
from fairjudge.analysis.comparison.differences import Block, interval, means, p_lower
from fairjudge.analysis.comparison.measures import FLAGS, GOAL_MET, ComparedMeasure, measures_of
from fairjudge.analysis.comparison.pairing import RunPair, Runs, check_field, pair_up, usual_fields, values_of
from fairjudge.analysis.study import IMPORTED
from fairjudge.analysis.study_effects import holm
from fairjudge.core.errors import InputError
from fairjudge.core.messages import first_few

FALSE_ALARMS = 0.05  # how often, at most, equal sides fail to pass, over all measures together
_FEWEST_PAIRS = 6  # with fewer, even a fall in every one could be chance

Direction = Literal["worse", "undecided", "better", "lower", "higher", "no_change_shown", "not_compared"]
_Test = tuple[str, str]  # a measure, and "worse", "better" or "lost"


@dataclass(frozen=True, kw_only=True)
class MeasureDifference:
    measure: str
    is_rate: bool
    counts: bool  # towards the verdict
    pairs: int  # in which both sides have it
    a: float | None = None
    b: float | None = None
    difference: float | None = None  # B less A
    low: float | None = None  # its 95% interval, not corrected
    high: float | None = None
    p: float | None = None  # one-sided, in the direction of the difference, and corrected
    result: Direction = "no_change_shown"
    reason: str | None = None  # why it is undecided, or some pairs were left out


@dataclass(frozen=True, kw_only=True)
class UnpairedRun:
    side: Literal["A", "B"]
    run: str
    id: str
    pair: str  # the condition that the other side lacks


@dataclass(frozen=True, kw_only=True)
class Compared:
    sides: tuple[str, str] = ("A", "B")
    verdict: Literal["regression", "undecided", "passed"]
    each_pair: bool
    paired_by: tuple[str, ...]
    pairs: int
    runs: tuple[int, int]  # of each side, in those pairs
    measures: tuple[MeasureDifference, ...]
    changes: tuple[PairChange, ...]  # the gravest first
    unpaired: tuple[UnpairedRun, ...]
    notes: tuple[str, ...]


def compare_runs(
    a: Runs, b: Runs, *, pair_by: Sequence[str] = (), each_pair: bool = False, fail_on: Sequence[str] = ()
) -> Compared:
    """Return how B differs from A. One run a side is always judged as `each_pair`.

    Raises InputError if no runs can be paired.
    """
    each_pair = each_pair or len(a) == len(b) == 1
    for name in pair_by:
        check_field("--pair-by", name, [*a, *b])
    fields = list(pair_by) or usual_fields(a, b)
    every = pair_up(a, b, fields, each_pair=each_pair)
    if not (pairs := [pair for pair in every if pair.is_whole]):
        ours, theirs = (first_few([pair.label for pair in every if bool(pair.a) is in_a], 2) for in_a in (True, False))
        raise InputError(f"no runs can be paired: A has {ours}; B has {theirs}. --pair-by says what pairs them")
    measures = measures_of([*a, *b], fail_on, each_pair=each_pair)
    changes = list(_changes(every if each_pair else pairs, measures, each_pair=each_pair))
    rows = [_difference(pairs, measure) for measure in measures]
    if each_pair:
        rows = [_by_changes(row, measure, changes) for row, measure in zip(rows, measures, strict=True)]
    else:
        p_values = _p_values(pairs, measures)
        rows = [_by_tests(row, measure, p_values) for row, measure in zip(rows, measures, strict=True)]
    rows = [_unless_incomparable(row, measure, pairs, each_pair) for row, measure in zip(rows, measures, strict=True)]
    results = {row.result for row in rows if row.counts}
    undecided = "undecided" in results or results <= {"not_compared"}
    return Compared(
        verdict="regression" if "worse" in results else "undecided" if undecided else "passed",
        each_pair=each_pair,
        paired_by=tuple(fields),
        pairs=len(pairs),
        runs=(sum(len(pair.a) for pair in pairs), sum(len(pair.b) for pair in pairs)),
        measures=tuple(rows),
        changes=tuple(sorted(changes, key=lambda each: get_args(ChangeKind).index(each.change))),
        unpaired=tuple(
            UnpairedRun(side="A" if pair.a else "B", run=run.name, id=run.id, pair=pair.label)
            for pair in every
            if not pair.is_whole
            for run in (*pair.a, *pair.b)
        ),
        notes=tuple(_notes(a, b, fields, pairs, each_pair=each_pair)),
    )


def _changes(pairs: Sequence[RunPair], measures: Sequence[ComparedMeasure], *, each_pair: bool) -> Iterator[PairChange]:
    """Yield the changes in flags and in what else counts. A run that only B has is held to what is known of A's."""
    for measure in (each for each in measures if (each.counts and (each.is_rate or each_pair)) or each.name in FLAGS):
        name = measure.name
        always_known = measure.must_be_known and all(name in run.values for pair in pairs for run in pair.a)
        for pair in pairs:
            yield from changes_in(pair, measure)
            for run in pair.b if always_known and not pair.a else ():
                if name not in run.values:
                    why = why_missing(run, name)
                    yield PairChange(
                        measure=name, change="undecided", pair=pair.label, run=run.name, id=run.id, sentence=why
                    )


def _blocks(pairs: Sequence[RunPair], name: str) -> list[Block]:
    return [block for pair in pairs if all(block := pair.values(name)) and not pair.unlike_methods(name)]


def _difference(pairs: Sequence[RunPair], measure: ComparedMeasure) -> MeasureDifference:
    blocks = _blocks(pairs, measure.name)
    row = MeasureDifference(
        measure=measure.name,
        is_rate=measure.is_rate,
        counts=measure.counts,
        pairs=len(blocks),
        reason=_what_is_missing(pairs, measure.name),
    )
    if not blocks:
        own = ([value for pair in pairs for value in pair.values(measure.name)[side]] for side in (0, 1))
        in_a, in_b = (fmean(values) if values else None for values in own)
        return replace(row, a=in_a, b=in_b, result="not_compared")
    (a, b), (low, high) = means(blocks), interval(blocks, is_rate=measure.is_rate) or (None, None)
    return replace(row, a=a, b=b, difference=round(b - a, 12), low=low, high=high)


def _what_is_missing(pairs: Sequence[RunPair], name: str) -> str | None:
    if unlike := next(filter(None, (pair.unlike_methods(name) for pair in pairs)), None):
        return unlike
    sides = {"A": [run for pair in pairs for run in pair.a], "B": [run for pair in pairs for run in pair.b]}
    told = defaultdict[str, list[str]](list)  # the sides, by their commonest reason
    for side, runs in sides.items():
        if reasons := Counter(why_missing(run, name) for run in runs if name not in run.values):
            which = side if reasons.total() == len(runs) else f"{reasons.total()} of {side}'s {len(runs)} runs"
            told[reasons.most_common(1)[0][0]].append(which)
    return "; ".join(f"not known in {' or '.join(which)} ({why})" for why, which in told.items()) or None


def _by_changes(row: MeasureDifference, measure: ComparedMeasure, changes: Sequence[PairChange]) -> MeasureDifference:
    kinds = {each.change for each in changes if each.measure == measure.name}
    if "new" in kinds:
        return replace(row, result="worse")
    if "undecided" in kinds:
        return replace(row, result="undecided")
    return replace(row, result="better") if "fixed" in kinds else row


def _p_values(pairs: Sequence[RunPair], measures: Sequence[ComparedMeasure]) -> dict[_Test, float]:
    """Return corrected p values. The tests that can fail B share one allowance, of which the goal has half."""
    families: dict[tuple[bool, bool], dict[_Test, float]] = {}
    for measure in measures:
        for kind, blocks, is_rate in _tests(pairs, measure):
            if (p := p_lower(blocks, is_rate=is_rate)) is not None:
                families.setdefault((measure.counts, kind == "better"), {})[measure.name, kind] = p
    corrected: dict[_Test, float] = {}
    for family in families.values():
        goal = {test: p for test, p in family.items() if test in ((GOAL_MET, "worse"), (GOAL_MET, "better"))}
        halves = [half for half in (goal, {test: p for test, p in family.items() if test not in goal}) if half]
        for half in halves:
            corrected |= {test: min(1.0, p * len(halves)) for test, p in zip(half, holm([*half.values()]), strict=True)}
    return corrected


def _tests(pairs: Sequence[RunPair], measure: ComparedMeasure) -> Iterator[tuple[str, list[Block], bool]]:
    """Yield each question about a measure, as blocks in which a low B means yes."""
    name = measure.name
    if measure.counts and measure.must_be_known:
        known = [
            ([float(name in run.values) for run in p.a], [float(name in run.values) for run in p.b]) for p in pairs
        ]
        yield "lost", known, True
    blocks = [([*map(measure.merit, a)], [*map(measure.merit, b)]) for a, b in _blocks(pairs, name)]
    if not blocks:
        return
    yield "worse", blocks, measure.is_rate
    # B is better only if it would still be with the worst value in each run that was not measured.
    worst, filled = min(min(a + b) for a, b in blocks), []
    for pair in pairs:
        a, b = ([measure.merit(value) for value in side] for side in pair.values(name))
        if a and not pair.unlike_methods(name):
            filled.append(([min(worst, *a)] * (len(pair.b) - len(b)) + b, a))
    yield "better", filled, measure.is_rate


def _by_tests(row: MeasureDifference, measure: ComparedMeasure, p_values: Mapping[_Test, float]) -> MeasureDifference:
    leaning: Direction = "better" if measure.merit(row.difference or 0) > 0 else "worse"
    row = replace(row, p=p_values.get((measure.name, leaning)))
    shown = row.p is not None and row.p <= FALSE_ALARMS
    if p_values.get((measure.name, "lost"), 1) <= FALSE_ALARMS and not (shown and leaning == "worse"):
        return replace(row, result="undecided")
    if measure.name.startswith(IMPORTED):  # which way is better is not known
        leaning = "higher" if leaning == "better" else "lower"
    return replace(row, result=leaning) if shown else row


def _unless_incomparable(
    row: MeasureDifference, measure: ComparedMeasure, pairs: Sequence[RunPair], each_pair: bool
) -> MeasureDifference:
    """Return the row as undecided, if it counts and the way in which the sides were scored keeps it from counting."""
    if row.result == "worse" or not measure.counts:
        return row
    name = measure.name
    unlike = sum(bool(pair.unlike_methods(name)) for pair in pairs) > (0 if each_pair else row.pairs)
    only_in_a = len(pairs) > 1 and all(len(a) == len(p.a) and not b for p in pairs for a, b in [p.values(name)])
    if unlike or (measure.required and not row.pairs) or (measure.must_be_known and only_in_a):
        return replace(row, result="undecided")
    return row


def _notes(a: Runs, b: Runs, fields: Sequence[str], pairs: Sequence[RunPair], *, each_pair: bool) -> Iterator[str]:
    for name in ("task", "seed", "level"):
        ours, theirs = values_of(a, name), values_of(b, name)
        if name in fields or ours == theirs:
            continue
        if not (ours and theirs):
            yield f"Only {'A' if ours else 'B'}'s runs have a {name}, so they are not paired by it."
        elif name == "seed" and not ours & theirs:
            yield "The sides have no seed in common, so they are not paired by it."
    if not each_pair and sum(max(len(pair.a), len(pair.b)) for pair in pairs) < _FEWEST_PAIRS:
        yield "So few runs can hardly show a regression. With --each-pair, any new flag is one."
