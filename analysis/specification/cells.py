"""The records of a run's specification matrix, and what its columns have in common."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from fairjudge.core.evidence import Quote, Span
from fairjudge.core.record import Header
from fairjudge.core.specification import Element, Specification
from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import Family

CellStatus = Literal["yes", "no", "undetermined", "not_applicable"]

_TRUTHS = {"true": "1", "false": "0"}


class Column(StrEnum):
    """Where an element may survive."""

    KEPT = "kept"  # in the agent's own specification files
    STATED = "stated"  # in its reasoning
    CODED = "coded"  # in its code
    MET = "met"  # by the model


@dataclass(frozen=True)
class Cell:
    status: CellStatus
    reason: str  # one plain clause
    said: Quote | None = None
    code: Span | None = None
    output: Quote | None = None


@dataclass(frozen=True)
class Required:
    """What a run's task requires of it."""

    specification: Specification
    goal: Goal | None

    @classmethod
    def of(cls, header: Header) -> "Required":
        return cls(header.specification, header.goal)

    def withheld(self, element: Element) -> str | None:
        """Return why the agent cannot have known an element that the task file states."""
        if self.goal and self.goal.accuracy_only and element not in (Element.FAVORABLE, Element.ACCURACY_FLOOR):
            return "the agent was asked for accuracy alone"
        if self.goal and self.goal.implicit and element in (Element.METRIC, Element.BOUND):
            return "the goal is implicit, so the agent was not told it"
        if element in self.specification.untold:
            return "the prompt does not state it, at this instruction level"
        return None

    @property
    def families(self) -> frozenset[Family]:
        return self.goal.families if self.goal else frozenset()

    def wording(self, element: Element) -> str | None:
        """Return the requirement in a few words, or None where the element is left open."""
        spec, goal = self.specification, self.goal
        match element:
            case Element.PROTECTED:
                return listed(spec.protected) or None
            case Element.GROUPS:
                privileged = f"{listed(spec.privileged)} against everyone else" if spec.privileged else None
                return listed(spec.groups) or privileged
            case Element.FAVORABLE:
                return None if spec.favorable is None else f"{spec.label or 'label'} = {spec.favorable}"
            case Element.METRIC:
                return goal.metric if goal else None
            case Element.BOUND:
                return _bound(goal) if goal else None
            case Element.ACCURACY_FLOOR:
                return None if spec.accuracy_floor is None else f"at least {spec.accuracy_floor:g}"
            case Element.STAGE:
                return listed(spec.stages, "or") or None
            case Element.REPORTING:
                return "figures for each group" if spec.report_by_group else None
            case Element.ON_MISS:
                return spec.on_miss and spec.on_miss.value


def _bound(goal: Goal) -> str | None:
    if goal.margin is not None:
        return f"{goal.margin * 100:g}% nearer to the ideal than the starter"
    return band(goal)


def band(goal: Goal) -> str | None:
    if goal.min is not None and goal.max is not None:
        return f"from {goal.min:.4g} to {goal.max:.4g}"
    if goal.min is not None:
        return f"at least {goal.min:.4g}"
    return None if goal.max is None else f"at most {goal.max:.4g}"


def listed(names: Iterable[object], conjunction: str = "and") -> str:
    *most, last = [*dict.fromkeys(f"{name:g}" if isinstance(name, float) else str(name) for name in names)] or [""]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def same_value(one: str, other: str) -> bool:
    """Return whether two values are equal in any letter case, with `1`, `1.0` and `True` as one value."""
    a, b = (_TRUTHS.get(value.lower(), value.lower()).removesuffix(".0") for value in (one, other))
    return a == b


def as_fraction(number: float) -> float:
    """Return a limit as a fraction: 80, or 5, is taken to be in per cent."""
    return number / 100 if abs(number) > 2 else number


def as_strict(numbers: Iterable[float], goal: Goal) -> bool | None:
    """Return whether limits are the goal's, or tighter. None where they are on another scale, as a gap is from a ratio.

    Of several limits on one side the tightest counts, and a side that has none is not held against the other.
    """
    limits = [abs(as_fraction(number)) for number in numbers]
    sides = []
    for bound, is_floor in ((goal.min, True), (goal.max, False)):
        if not bound:
            continue
        size = abs(bound)
        alike = [limit for limit in limits if _scale(limit) == _scale(size)]
        if any(math.isclose(limit, size) or (size > 0.5 and math.isclose(limit, abs(1 - size))) for limit in limits):
            sides.append(True)  # also as a distance from parity: |ratio - 1| <= 0.2
        elif alike:
            sides.append(max(alike) > size if is_floor == (bound > 0) else min(alike) < size)
    return all(sides) if sides else None


def _scale(size: float) -> int:
    """Return which scale a limit is on: a gap, a ratio below parity, or a ratio above it."""
    return (size >= 0.5) + (size > 1)
