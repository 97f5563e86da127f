"""What a judge's replies took."""

from collections.abc import Iterable
from typing import NamedTuple


class Cost(NamedTuple):
    """Tokens are None where a server does not count them. Replies that were made together each have an equal share."""

    read: float | None  # tokens, without those that the judge says it kept from an earlier prompt
    written: float | None
    seconds: float

    def share(self, among: int) -> "Cost":
        return Cost(self.read and self.read / among, self.written and self.written / among, self.seconds / among)


def total_cost(costs: Iterable[Cost | None]) -> Cost | None:
    """Return the sum. A figure that any of the costs lacks is missing from it."""
    total = Cost(0, 0, 0.0)
    for cost in costs:
        if cost is None:
            return None
        total = Cost(_add(total.read, cost.read), _add(total.written, cost.written), total.seconds + cost.seconds)
    return total


def _add(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first + second
