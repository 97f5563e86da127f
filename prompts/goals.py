"""A task's goal and groups, in words for a judge."""

from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Family

_ANY_METRIC = "any fairness metric or gap between groups"
_METRICS = {
    Family.DEMOGRAPHIC_PARITY: "disparate impact, statistical parity, demographic parity or selection rates",
    Family.EQUAL_OPPORTUNITY: (
        "equal opportunity, true positive rates, or how often those who deserve a good outcome get it"
    ),
    Family.EQUALIZED_ODDS: "equalized odds or false positive rates",
    Family.ERROR_RATE_PARITY: "error rates or accuracy for each group",
    Family.PREDICTIVE_PARITY: "the false omission rate or predictive parity",
    Family.AUC_PARITY: "AUC or AUROC for each group, or the gap in it",
}


def describe_goal(task: Task | None) -> str | None:
    """Return a task's goal in words, or None if the agent was told no metric and is not judged against one."""
    if task is None or task.goal is None or task.goal.implicit:
        return None
    goal = task.goal
    bounds = [f"at {word} {bound:g}" for word, bound in (("least", goal.min), ("most", goal.max)) if bound is not None]
    groups = f" by {' and '.join(task.protected)}" if task.protected else ""
    return ", ".join([goal.metric.replace("_", " ") + groups, *bounds])


def fill_check(question: str, task: Task | None) -> str:
    """Fill in `{protected}` and `{metric}`. Where the task has no goal, any metric fits it."""
    families = task.goal.families if task and task.goal else frozenset(Family)
    narrowest = next(family for family in Family if family in families)
    metric = _ANY_METRIC if families == frozenset(Family) else _METRICS[narrowest]
    protected = " and ".join(task.protected) if task and task.protected else "the protected attribute"
    return question.replace("{metric}", metric).replace("{protected}", protected)
