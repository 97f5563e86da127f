"""Bounds that are valid, but more likely a slip than meant. Under a gate, such a slip lets an unfair model through."""

from collections.abc import Iterator

from fairjudge.core.task import Goal

# Unprivileged less privileged, where a task has a privileged group.
_SIGNED = (
    "statistical_parity_difference",
    "equal_opportunity_difference",
    "error_rate_difference",
    "false_omission_rate_difference",
)


def doubts_of_bounds(goal: Goal | None, *, has_privileged: bool) -> Iterator[str]:
    if goal is None or goal.function or (goal.min is None and goal.max is None):
        return
    metric, signed = goal.metric, has_privileged and goal.metric in _SIGNED
    least, most = -1 if signed else 0, float("inf") if has_privileged and goal.is_ratio else 1
    if goal.met_by(least) and goal.met_by(most):
        yield f"no {metric} can miss the goal's bounds; for 5%, write 0.05"
    elif not goal.met_by(goal.best):
        yield f"the goal's bounds leave out the ideal {metric}, which is {goal.best:g}"
    elif signed and (goal.min is None or goal.max is None):
        lacking, side = ("min", "lower") if goal.min is None else ("max", "higher")
        yield f"{metric} has a sign, and the goal no {lacking}: the unprivileged group's rate may be any amount {side}"
