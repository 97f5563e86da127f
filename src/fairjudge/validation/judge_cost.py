"""The tokens and time that a judge's scores took."""

from collections.abc import Collection

from fairjudge.analysis.validation_results import JudgeCost
from fairjudge.core.cost import total_cost
from fairjudge.core.score_facts import ScoreFacts


def judge_cost(scored: Collection[ScoreFacts]) -> JudgeCost:
    """Return the totals over the runs whose cost is known, and that got a reply."""
    costs = [facts.cost for facts in scored if facts.cost and facts.cost.seconds]
    if not (costs and (total := total_cost(costs))):
        return JudgeCost(missing="no reply came, or these scores were stored without their cost")
    return JudgeCost(
        runs=len(costs),
        tokens_read=None if total.read is None else round(total.read),
        tokens_written=None if total.written is None else round(total.written),
        seconds=round(total.seconds, 3),
        missing="the server does not count tokens" if None in (total.read, total.written) else None,
    )
