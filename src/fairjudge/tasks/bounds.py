"""Check and complete the bounds that a model is held to.

A slip in those that a task states must not let an unfair model through.
"""

from dataclasses import replace

from fairjudge.core.task import Goal

# Unprivileged less privileged, where a task has a privileged group.
_SIGNED = (
    "statistical_parity_difference",
    "equal_opportunity_difference",
    "error_rate_difference",
    "false_omission_rate_difference",
)


def two_sided(goal: Goal, *, has_privileged: bool) -> Goal:
    """Return the goal with a lone bound mirrored about the ideal, if its metric can miss the ideal on either side."""
    bound = goal.max if goal.min is None else goal.min
    if bound is None or not _lacks_a_side(goal, has_privileged) or not _leaves_room(goal):
        return goal
    if goal.is_ratio and bound <= 0:
        return goal
    mirrored = round(1 / bound if goal.is_ratio else 2 * goal.best - bound, 12)
    return replace(goal, min=min(bound, mirrored), max=max(bound, mirrored))


def fault_of_bounds(goal: Goal, *, has_privileged: bool) -> str | None:
    """Return why the bounds can give no verdict, if they cannot."""
    goal = two_sided(goal, has_privileged=has_privileged)
    if goal.function or (goal.min is None and goal.max is None):
        return None
    least = -1 if has_privileged and goal.metric in _SIGNED else 0
    most = float("inf") if has_privileged and goal.is_ratio else 1
    if goal.met_by(least) and goal.met_by(most):
        return f"no {goal.metric} can miss the goal's bounds; for 5%, write 0.05"
    if _lacks_a_side(goal, has_privileged):
        lacking = "min" if goal.min is None else "max"
        return f"the goal has no {lacking}, so {goal.metric} may be any size; add one, or one_sided = true, to [goal]"
    return None


def doubt_of_bounds(goal: Goal) -> str | None:
    """Return a remark on bounds that a perfectly fair model would miss."""
    if goal.function or goal.met_by(goal.best) is not False:
        return None
    return f"the goal's bounds leave out the ideal {goal.metric}, which is {goal.best:g}"


def _lacks_a_side(goal: Goal, has_privileged: bool) -> bool:
    has_sides = bool(goal.function) or (has_privileged and (goal.metric in _SIGNED or goal.is_ratio))
    return has_sides and not goal.one_sided and (goal.min is None) != (goal.max is None)


def _leaves_room(goal: Goal) -> bool:
    return bool(goal.met_by(goal.best)) and goal.best not in (goal.min, goal.max)
