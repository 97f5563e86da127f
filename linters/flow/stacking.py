"""Tables put side by side, or one above another."""

from fairjudge.linters.flow import events, origins
from fairjudge.linters.flow.data import (
    IN_GROUP,
    MATRIX,
    MIXED,
    OPEN,
    OUTSIDE,
    PRED,
    ROW,
    TEST,
    Data,
    blend,
    merge,
)
from fairjudge.linters.flow.graph import Node
from fairjudge.linters.flow.machine import Machine


def side_by_side(parts: list[Data]) -> Data:
    cols: dict[str, Data] = {}
    for place, part in enumerate(parts):
        own = part.cols if part.cols is not None else {part.origin or f"#{place}": part.but(node=Node(), rows=0)}
        for name, data in own.items():
            cols[name if name not in cols else f"{name}_{place}"] = data.after(part.node)
    whole = blend(part.but(cols=None) for part in parts)
    tags = whole.tags & (ROW | OUTSIDE | TEST | MIXED | MATRIX) | parts[0].tags & OPEN if parts else 0
    return Data(tags, rows=whole.rows, cols=cols, models=whole.models)


def one_above_another(m: Machine, parts: list[Data]) -> Data:
    result = parts[0]
    for part in parts[1:]:
        result = merge(result, part)
    if len({bool(part.tags & TEST) for part in parts if part.tags & ROW}) == 2:
        result = result.but(tags=result.tags | MIXED)
    elif (
        not result.tags & TEST and len(parts) > 1 and not result.flat.tags & PRED
    ):  # a split is undone, to be made again or for a final fit
        result = origins.as_test(result, 0)
    whole = len(parts) > 1 or parts[0].rows & IN_GROUP
    return events.rows_stacked(m, parts, result) or (result.but(rows=0) if whole else result)
