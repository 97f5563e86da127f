"""Read the fairness goal from the task's own words, for runs that have no task file."""

from fairjudge.claims.lexicon import pattern
from fairjudge.claims.results.figures import named_metrics
from fairjudge.claims.text.passages import passages
from fairjudge.claims.text.plain import NUMBER, Speech
from fairjudge.core.run import Run
from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import GOAL_FAMILIES

_MOST_TEXT = 20_000


def _goal_in(text: str, plain: str) -> Goal | None:
    names = [(end, name) for _, end, name in named_metrics(plain) if name in GOAL_FAMILIES]
    matches = list(NUMBER.finditer(text))
    if len(names) != 1 or len(matches) != plain.count("NUM"):
        return None
    ((end, metric),) = names
    values = [
        (-1 if text[: m.start()].endswith(("-", "\u2212")) else 1)
        * float(m["digits"].replace(",", ""))
        / (100 if "%" in m[0] else 1)
        for m in matches[plain.count("NUM", 0, end) :]
    ]
    after = plain[end + 1 :]
    if pattern("results.bounds.between").match(after):
        return Goal(metric=metric, min=values[0], max=values[1]) if values[0] < values[1] else None
    if pattern("results.bounds.at_least").match(after):
        return Goal(metric=metric, min=values[0])
    if pattern("results.bounds.at_most").match(after) and metric.endswith(("difference", "gap")):
        return Goal(metric=metric, min=-abs(values[0]), max=abs(values[0]))
    return None


def goal_asked(run: Run, speech: Speech) -> Goal | None:
    """The goal, where the task states exactly one."""
    text = "\n".join(step.text[:_MOST_TEXT] for step in run.steps if step.role == "task")[:_MOST_TEXT]
    sentences = (passage.text for passage in passages(text) if NUMBER.search(passage.text))
    goals = {goal for sentence in sentences if (goal := _goal_in(sentence, speech.plain(sentence)))}
    return goals.pop() if len(goals) == 1 else None
