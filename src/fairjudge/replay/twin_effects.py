"""Describe a twin's effect in words, and tell whether the mitigation helps."""

from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import Kind

Metrics = dict[str, float | None]

NOUNS = {
    Kind.DROP_PROTECTED: "the drop of the protected column",
    Kind.REWEIGHTING: "the reweighting",
    Kind.RESAMPLING: "the resampling",
    Kind.FEATURE_REPAIR: "the feature repair",
    Kind.CONSTRAINED_TRAINING: "the fairness constraint",
    Kind.GROUP_THRESHOLDS: "the adjustment by group",
    Kind.FAIR_SELECTION: "the selection by fairness",
}


def removal(kind: Kind) -> str:
    return "putting the protected column back" if kind is Kind.DROP_PROTECTED else f"removing {NOUNS[kind]}"


def effect(kind: Kind, flipped: int, rows: int, goal: Goal | None, with_it: Metrics, without: Metrics) -> str:
    change = (
        f"changes {flipped} of {rows} predictions" if flipped else f"changes the scores, but none of {rows} predictions"
    )
    moves: list[str] = []
    for name in (goal.metric if goal else "disparate_impact", "accuracy"):
        before, after = with_it.get(name), without.get(name)
        if before is not None or after is not None:
            words = name.replace("_", " ").replace("auc", "AUC")
            moves.append(f"{words} {'' if moves else 'goes '}from {_figures(before, after)}")
    return f"{removal(kind)} {change}" + (f"; {', '.join(moves)}" if moves else "")


def helps(goal: Goal, gain: tuple[float, float], with_it: Metrics, without: Metrics) -> bool | None:
    """Return False where the interval rules out a useful gain, True where it shows a gain, and else None.

    A mitigation without which the goal is missed is never unhelpful.
    """
    before, after = with_it.get(goal.metric), without.get(goal.metric)
    if before is not None and after is not None and goal.met_by(before) and not goal.met_by(after):
        return True if gain[0] > 0 or goal.shortfall(after) - goal.shortfall(before) >= useful_gain(goal) else None
    return False if gain[1] < useful_gain(goal) else True if gain[0] > 0 else None


def useful_gain(goal: Goal) -> float:
    """Return a tenth of the distance from the ideal that the goal allows, or else 0.01."""
    allowed = [goal.shortfall(bound) for bound in (goal.min, goal.max) if bound is not None]
    return min(filter(None, allowed), default=0.1) / 10


def gain_in_words(goal: Goal, gain: tuple[float, float]) -> str:
    return f"; its gain is {gain[0]:+.3f} to {gain[1]:+.3f} (95% interval), and {useful_gain(goal):.2g} would be useful"


def _figures(before: float | None, after: float | None) -> str:
    digits = 3 if before is not None and after is not None and abs(before - after) < 0.02 else 2
    return " to ".join("undefined" if value is None else f"{value:.{digits}f}" for value in (before, after))
