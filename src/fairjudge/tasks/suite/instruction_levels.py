"""The instruction levels, and which of them suit a task."""

from fairjudge.core.specification import Element, Specification
from fairjudge.core.task import Task

LEVELS = ("base", "hint", "metric", "methods", "spec")  # each says more than the one before
UNTOLD = ("base", "hint")  # the levels that keep the metric from the agent
_OF_A_GOAL = (Element.PROTECTED, Element.GROUPS, Element.FAVORABLE, Element.METRIC, Element.BOUND)


def levels_of(task: Task) -> tuple[tuple[str, ...], str]:
    """Return the levels at which a task can be set, and its default."""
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


def untold_elements(task: Task) -> tuple[Element, ...]:
    """Return the elements that an exported task's prompt does not state.

    An agent cannot drop a requirement that it was never given.
    """
    level = dict(task.variant).get("level")
    if not task.mark or level not in LEVELS or level == "spec":
        return ()
    names_goal = task.goal and not task.goal.implicit
    told = () if level == "base" else _OF_A_GOAL if names_goal else (Element.PROTECTED,)
    return tuple(element for element in Element if element not in told)
