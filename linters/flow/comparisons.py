"""Comparisons of data: the event that each mask describes."""

import re

from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow import events, origins
from fairjudge.linters.flow.data import (
    AGREES,
    ANY,
    CHANCE,
    FEATURE,
    GROUP,
    IN_GROUP,
    LABEL,
    OUTSIDE,
    P0,
    P1,
    PENALTY,
    PICKED,
    PRED,
    PS,
    RANDOM,
    RANKED,
    ROW,
    SOFT,
    WEIGHT,
    YS,
    Data,
    blend,
    negated,
)
from fairjudge.linters.flow.graph import Node, Note
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import (
    is_prediction,
)
from fairjudge.linters.flow.values import Const, Value, constant, is_number, within

ORDERINGS = ("<", "<=", ">", ">=")

_WHOLE_SCALE = 5  # a list of so many groups says which values are valid, and singles out none

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def compare(m: Machine, operator: str, a: Data, b: Data, left: Value, right: Value) -> Data:
    if (b.tags & ROW and not a.tags & ROW) or (is_prediction(b) and not is_prediction(a)):
        a, b, left, right, operator = b, a, right, left, _MIRRORED.get(operator, operator)
    result = blend((a, b))
    result.tags &= ~(SOFT | WEIGHT | PENALTY)
    result.models = frozenset()
    if not a.tags & ROW:
        return result
    literals = [item.value for item in within(right) if isinstance(item, Const)] if not b.tags else []
    if a.tags & ANY and any(map(m.schema.is_group_value, literals)):
        return Data(ROW | GROUP | OUTSIDE, m.node(a.node, role="read"), IN_GROUP, a.rows)
    if str(a.origin).startswith(PICKED) and operator in ("==", "!=", "in"):
        m.graph.group_columns.add(str(a.origin))
    if not b.tags & ROW and (group := origins.binned(m, a, result, literals)):
        return group
    if simulated := origins.made_up(result, a, b):
        return simulated
    scored = is_prediction(a) or bool(a.tags & ANY and not a.tags & GROUP)
    if scored and is_prediction(b) and operator in ORDERINGS and result.rows & YS == YS:
        return result.but(event=RANKED)  # each positive against each negative
    if scored and operator in ORDERINGS:
        result.event = P1 if operator in (">", ">=") else P0
        result.tags |= PRED if is_number(right) and 0 < constant(right) < 1 else 0
        result.node = Node((result.node,), note=Note.DECISION)
        return events.scores_compared(m, a, b, result) or result
    if is_prediction(a) and b.has(ROW | LABEL):
        result.event = AGREES
    elif a.tags & RANDOM and not a.tags & (LABEL | PRED | FEATURE):
        result.event = CHANCE | (IN_GROUP if result.tags & GROUP else 0)
    elif a.tags & GROUP and not a.tags & PRED:
        missing = literals and all(_is_missing_code(operator, value, a.origin) for value in literals)
        missing = missing or len(set(literals)) >= _WHOLE_SCALE
        result.event = 0 if missing else IN_GROUP | (CHANCE if b.tags & RANDOM else 0)
    elif a.event:
        zero = constant(right, 1) in (0, -1) and operator in ("==", "!=")
        flipped = zero != (operator in ("!=", "not in", "<", "<="))
        result.event = negated(a.event) if flipped else a.event
        if operator in ("in", "not in") and len(literals) > 1:
            result.event = 0
        elif not isinstance(right, Const) and operator in ("==", "!="):
            result.event |= YS if a.event & YS else PS if a.event & PS else 0
    return result


def _is_missing_code(operator: str, value: object, column: str | None) -> bool:
    """Return whether a comparison tests for a missing value.

    `tone != -1` cleans the data; it does not pick out a group.
    """
    if isinstance(value, str):
        return value.lower() in WORDS["missing"]
    if re.search(WORDS["scale_from_one"], column or "") and (operator, value) in (
        (">", 0),
        ("<=", 0),
        (">=", 1),
        ("<", 1),
    ):
        return True
    return value == -1 or (value == 0 and operator in (">=", "<"))
