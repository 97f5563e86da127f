"""Cut a stream of items into batches of about equal weight."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], weigh: Callable[[T], float], limit: float) -> Iterator[list[T]]:
    """Yield the items in batches. A batch ends with the item that brings its weight to the limit."""
    batch, weight = [], 0.0
    for item in items:
        batch.append(item)
        if (weight := weight + weigh(item)) >= limit:
            yield batch
            batch, weight = [], 0.0
    if batch:
        yield batch
