"""The order of instruction levels is stated or known, and never taken from the alphabet."""

import pytest
from studies import observed, studied

from fairjudge.analysis.study import groupings, level_order


def runs_at(*levels):
    """Each level is `name` or `name=rank`."""
    return observed(studied(each, level=each.partition("=")[0], rank=each.partition("=")[2]) for each in sorted(levels))


@pytest.mark.parametrize(
    "levels",
    [
        "base hint metric methods spec",
        "Weak medium strong_prompt",
        "none low high",
        "terse=1 chatty=2 stern=10",
        "strong=-1 weak=0.5 base=3",  # what is stated outranks the names
    ],
)
def test_a_stated_or_known_order_compares_each_level_with_the_weakest(levels):
    runs, names = runs_at(*levels.split()), [each.partition("=")[0] for each in levels.split()]
    order = level_order(runs)
    assert (order.levels, order.unknown) == (names, None)
    assert order.pairs == [(names[0], name) for name in names[1:]]
    assert groupings(runs)["level"] == names and "level_rank" not in groupings(runs)


@pytest.mark.parametrize(
    ("levels", "why"),
    [
        ("a b c", "names"),
        ("high minimal weak", "names"),
        ("low_temperature high_temperature strong", "names"),
        ("hint weak strong", "names"),
        ("none control strong", "both the weakest"),
        ("a=1 b=1 c=2", "both the weakest"),
        ("a=1 b=2 c", "“c” has no level_rank"),
        ("a=1 a=3 b=2 c=4", "“a” has more than one"),
        ("a=1 b=two c=3", "“b” is not a number"),
        ("a=1 b=nan c=3", "“b” is not a number"),
    ],
)
def test_any_other_order_is_unknown_and_every_pair_is_compared(levels, why):
    order = level_order(runs_at(*levels.split()))
    assert why in order.unknown and order.baseline is None and len(order.pairs) == 3


def test_a_baseline_among_unknown_levels_is_compared_with_but_not_called_the_weakest():
    order = level_order(runs_at("addition_1", "basic_prompt", "minimal"))
    assert order.unknown and order.pairs == [("basic_prompt", "addition_1"), ("basic_prompt", "minimal")]


def test_too_many_levels_of_unknown_order_are_not_compared():
    assert level_order(runs_at(*"abcdefg")).pairs == []
