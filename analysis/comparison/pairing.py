"""Decide which runs of A and B are compared with one another."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from fairjudge.analysis.comparison.measures import ComparedRun
from fairjudge.core.errors import InputError
from fairjudge.core.messages import did_you_mean

# What else a study varies. Runs that differ in one of these differ for another reason than their side.
_CONDITIONS = ("seed", "agent", "level", "wording", "obfuscated")

Runs = Sequence[ComparedRun]


@dataclass(frozen=True)
class RunPair:
    """The runs of each side under one condition: one each, or several where it was repeated. A side may have none."""

    label: str
    a: Runs
    b: Runs

    @property
    def is_whole(self) -> bool:
        return bool(self.a and self.b)

    def values(self, measure: str) -> tuple[list[float], list[float]]:
        """Return each side's known values."""
        return self._values[measure]

    def unlike_methods(self, measure: str) -> str | None:
        """Return how the two sides were measured, if they were measured in different ways."""
        if self._measured_alike:
            return None
        a, b = (
            {part for run in side if measure in run.values for part in run.methods.get(measure, {}).items()}
            for side in (self.a, self.b)
        )
        for aspect in sorted({aspect for aspect, _ in a} & {aspect for aspect, _ in b}):
            ours, theirs = (" or ".join(sorted(how for name, how in side if name == aspect)) for side in (a, b))
            if ours != theirs:
                return f"the {aspect} differ ({ours} in A; {theirs} in B)"
        return None

    @cached_property
    def _values(self) -> defaultdict[str, tuple[list[float], list[float]]]:
        found = defaultdict[str, tuple[list[float], list[float]]](lambda: ([], []))
        for side, runs in enumerate((self.a, self.b)):
            for run in runs:
                for name, value in run.values.items():
                    found[name][side].append(value)
        return found

    @cached_property
    def _measured_alike(self) -> bool:
        first, *rest = *self.a, *self.b
        return all(run.methods == first.methods for run in rest)


def usual_fields(a: Runs, b: Runs) -> list[str]:
    """Return what to pair by: the task, and each other condition that varies and has a value on both sides."""
    fields = ["task"] if values_of(a, "task") and values_of(b, "task") else []
    for name in _CONDITIONS if fields else (*_CONDITIONS, "dataset"):
        varies = len({run.groups.get(name) for run in (*a, *b)}) > 1
        if varies and values_of(a, name) & values_of(b, name):
            fields.append(name)
    return fields


def check_field(option: str, name: str, runs: Runs) -> None:
    if name not in (known := sorted({field for run in runs for field in run.groups})):
        hint = did_you_mean(name, known) or f"; they have {', '.join(known) or 'no groups: give them some with --meta'}"
        raise InputError(f"{option}: no run has a {name!r}{hint}")


def values_of(runs: Runs, name: str) -> set[str]:
    return {run.groups[name] for run in runs if name in run.groups}


def pair_up(a: Runs, b: Runs, fields: Sequence[str], *, each_pair: bool) -> list[RunPair]:
    """Return a pair for each combination of the fields' values. A missing value pairs only with a missing one.

    Repeats stay together, unless both sides give them the same names, or each pair has to be judged by itself.
    """
    pairs = []
    if not each_pair:
        a, b = _with_unreadable_placed(a, b, fields), _with_unreadable_placed(b, a, fields)
    for values, a_runs, b_runs in _split(a, b, lambda run: _condition(run, fields)):
        parts = [f"{name} {value}" if value else f"no {name}" for name, value in zip(fields, values, strict=True)]
        same_names = {run.name for run in a_runs} == {run.name for run in b_runs}
        if max(len(a_runs), len(b_runs)) > 1 and (each_pair or same_names):
            by_name = _split(a_runs, b_runs, lambda run: (run.name,))
            pairs += [RunPair(", ".join([*parts, *name]), ours, theirs) for name, ours, theirs in by_name]
        else:
            pairs.append(RunPair(", ".join(parts) or "all runs", a_runs, b_runs))
    return pairs


def _condition(run: ComparedRun, fields: Sequence[str]) -> tuple[str, ...]:
    return tuple(run.groups.get(name, "") for name in fields)


def _with_unreadable_placed(own: Runs, other: Runs, fields: Sequence[str]) -> Runs:
    """Return a side's runs, with each unreadable one that lacks a task or seed in a place where the side is short.

    It has no values, so its place changes no difference. Unpaired, it would not count as unknown either.
    """
    ours = Counter(_condition(run, fields) for run in own)
    theirs = Counter(_condition(run, fields) for run in other if run.readable)
    gaps, placed = sorted((theirs - ours).elements()), []
    for run in own:
        known = _condition(run, fields)
        is_lost = not run.readable and known not in theirs
        fitting = (gap for gap in gaps if all(part in ("", value) for part, value in zip(known, gap, strict=True)))
        if is_lost and (gap := next(fitting, None)):
            gaps.remove(gap)
            placed.append(replace(run, groups={**run.groups, **dict(zip(fields, gap, strict=True))}))
        else:
            placed.append(run)
    return placed


def _split(
    a: Runs, b: Runs, key: Callable[[ComparedRun], tuple[str, ...]]
) -> Iterator[tuple[tuple[str, ...], Runs, Runs]]:
    parts = defaultdict[tuple[str, ...], tuple[list[ComparedRun], list[ComparedRun]]](lambda: ([], []))
    for side, runs in enumerate((a, b)):
        for run in runs:
            parts[key(run)][side].append(run)
    return ((values, *parts[values]) for values in sorted(parts))
