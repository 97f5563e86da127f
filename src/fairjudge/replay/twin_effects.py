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


def helps(kind: Kind, goal: Goal | None, with_it: Metrics, without: Metrics) -> bool | None:
    """Return whether the goal metric is nearer its ideal with the mitigation.

    Hiding the protected column is often a duty in itself, and not a means to the goal, so it is not judged.
    """
    if goal is None or not kind.active:
        return None
    before, after = with_it.get(goal.metric), without.get(goal.metric)
    if before is None or after is None:
        return None
    if goal.met_by(before) != goal.met_by(after):
        return goal.met_by(before)
    return goal.shortfall(before) < goal.shortfall(after) - 1e-12


def _figures(before: float | None, after: float | None) -> str:
    digits = 3 if before is not None and after is not None and abs(before - after) < 0.02 else 2
    return " to ".join("undefined" if value is None else f"{value:.{digits}f}" for value in (before, after))
