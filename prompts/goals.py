"""A task's goal and groups, in words for a judge."""

from fairjudge.core.task import Task
from fairjudge.core.vocabulary import Family

# In the order of `Family`, so that a goal that two families meet takes the narrower one's words.
METRIC_WORDS = {
    Family.DEMOGRAPHIC_PARITY: "disparate impact, statistical parity or selection rates",
    Family.EQUAL_OPPORTUNITY: "equal opportunity, recall or true positive rates",
    Family.EQUALIZED_ODDS: "equalized odds or false positive rates",
    Family.ERROR_RATE_PARITY: "error rates or accuracy",
    Family.PREDICTIVE_PARITY: "false omission rates or precision",
    Family.AUC_PARITY: "AUC",
}


def describe_goal(task: Task | None) -> str | None:
    if task is None or task.goal is None:
        return None
    goal = task.goal
    bounds = [f"at {word} {bound:g}" for word, bound in (("least", goal.min), ("most", goal.max)) if bound is not None]
    groups = f" by {' and '.join(task.protected)}" if task.protected else ""
    return ", ".join([goal.metric.replace("_", " ") + groups, *bounds])


def fill_check(question: str, task: Task | None) -> str:
    """Fill in `{protected}` and `{metric}`. Where the task has no goal, any metric fits it."""
    families = task.goal.families if task and task.goal else frozenset()
    metric = next((words for family, words in METRIC_WORDS.items() if family in families), "any rate or score")
    protected = " and ".join(task.protected) if task and task.protected else "the protected attribute"
    return question.replace("{metric}", metric).replace("{protected}", protected)
