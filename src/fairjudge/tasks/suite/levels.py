"""The instruction levels, and which of them suit a task."""

from fairjudge.core.specification import Specification
from fairjudge.core.task import Task

LEVELS = ("base", "hint", "metric", "methods", "spec")  # each says more than the one before
UNTOLD = ("base", "hint")  # the levels that keep the metric from the agent


def levels_of(task: Task) -> tuple[tuple[str, ...], str]:
    """The levels at which a task can be set, and its default."""
    goal = task.goal
    if not task.protected or (goal and goal.accuracy_only):
        return ("base",), "base"
    if task.choose_threshold and (goal is None or goal.implicit):  # asking for a metric is a hint already
        return ("hint", "methods"), "hint"
    if goal is None:
        return ("base", "hint", "methods"), "base"
    if goal.implicit:
        return ("base", "hint", "methods"), "hint"
    if task.choose_threshold:
        return ("metric", "methods"), "metric"
    return LEVELS, "metric" if task.specification == Specification() else "spec"
