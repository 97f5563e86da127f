"""Arithmetic on data: what the result is, which rows it covers, and which event it describes."""

from fairjudge.linters.flow import events, measures, origins
from fairjudge.linters.flow.comparisons import ORDERINGS, compare
from fairjudge.linters.flow.data import (
    AGREES,
    ANY,
    CHANCE,
    COUNT,
    FEATURE,
    GAP,
    GROUP,
    IMAGE,
    IN_GROUP,
    LABEL,
    LOSS,
    MEASURE,
    OUTSIDE,
    P1,
    PAIRWISE,
    PENALTY,
    PRED,
    PS,
    ROW,
    SOFT,
    TEXT,
    WEIGHT,
    YS,
    Data,
    blend,
    link,
    merge,
    negated,
)
from fairjudge.linters.flow.events import Operands
from fairjudge.linters.flow.graph import Node, Note
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import (
    apply_model,
    are_weights,
    is_by_group,
    is_features,
    is_mask,
    is_prediction,
)
from fairjudge.linters.flow.values import Array, Const, Value, constant, data_of, flat

COMPARISONS = (*ORDERINGS, "==", "!=", "in", "not in")


def binary(m: Machine, operator: str, left: Value, right: Value, spans: tuple[Pos, Pos] | None = None) -> Value:
    if operator == "@":
        return Array(product(m, data_of(left), data_of(right)))
    if (off := _switched_off(m, operator, left, right, spans)) is not None:
        return off
    whole, other = data_of(left), data_of(right)
    a, b = whole.flat, other.flat
    if operator in COMPARISONS:
        result = compare(m, operator, a, b, left, right)
    elif (a.tags | b.tags) & ROW:
        result = _by_row(m, operator, a, b, left, right, spans)
    else:
        result = _single(m, operator, a, b, spans)
    table, beside = (whole, b) if whole.cols is not None else (other, a)
    if table.cols is not None and len(table.cols) > 1 and not (beside.has(ROW) and beside.tags & PRED):
        if result.has(ROW | GROUP) and is_features(result):
            return Array(result)
        shaped = result.node if result.node.at.line else beside.node  # a site, or else only the other operand
        return Array(table.after(shaped))
    return Array(result)


def _switched_off(m: Machine, operator: str, left: Value, right: Value, spans: tuple[Pos, Pos] | None) -> Value | None:
    """Return a constant where a strength of zero cuts the flow, as in `0 * penalty` or `weights ** 0`."""
    if m.dead:
        return None  # the same zero is often what keeps the code from running
    if operator == "**" and constant(right, 1) == 0:
        m.decisions += 1
        return _cancelled(m, flat(left)) or Const(1.0)
    if operator != "*" or not (constant(left, 1) == 0 or constant(right, 1) == 0):
        return None
    m.decisions += 1
    side = 1 if constant(left, 1) == 0 else 0
    term = flat((left, right)[side])
    events.multiplied_by_zero(m, term, spans[side] if spans else None)
    return _cancelled(m, term) or Const(0.0)


def _cancelled(m: Machine, term: Data) -> Value | None:
    """Return the value of a cancelled term.

    A term by group that has become a constant keeps its form, so that what it was meant for is still recognised.
    """
    by_group = term.tags & (ROW | GROUP | FEATURE | PRED) == ROW | GROUP
    return Array(term.but(node=m.node(note=Note.ZERO), event=0)) if by_group else None


def _sides(operator: str, a: Data, b: Data, result: Data, spans: tuple[Pos, Pos] | None) -> tuple[Operands, Operands]:
    left, right = spans or (None, None)
    return Operands(operator, a, b, result, True, left, right), Operands(operator, b, a, result, False, right, left)


def _by_row(
    m: Machine, operator: str, a: Data, b: Data, left: Value, right: Value, spans: tuple[Pos, Pos] | None
) -> Data:
    result = blend((a, b))
    if operator == "+" and (a.tags & b.tags & TEXT or Note.JOINED in (a.node.note, b.node.note)):  # a crossed column
        return result.but(node=Node((result.node,), note=Note.JOINED))
    if operator not in ("&", "|") and (simulated := origins.made_up(result, a, b)):
        return simulated
    for operands in _sides(operator, a, b, result, spans):
        this, that = operands.this, operands.that
        by_group = is_by_group(that)
        if that.origin and not by_group and this.has(ROW | PRED | SOFT) and (operator == "-" or this.tags & LOSS):
            m.graph.label_columns.add(that.origin)
        if is_prediction(this) and operator == "-" and that.has(ROW) and not that.tags & PRED:
            if that.tags & LABEL and not by_group:
                return result.but(tags=result.tags | LOSS) if this.tags & SOFT else result.but(event=AGREES)
            if is_mask(that) and this.tags & SOFT:  # an adversary's error
                return result.but(tags=result.tags | LOSS)
        if marked := events.rows_combined(m, operands):
            return marked
    if operator == "/" and is_prediction(a) and is_prediction(b):
        result.node = Node((result.node,), note=Note.ODDS)
    if operator in ("&", "*") and a.event and b.event:
        result.event = a.event | b.event
    elif operator == "&" or (operator == "*" and (is_prediction(a) or is_prediction(b))):
        result.event = a.event | b.event if a.tags & b.tags & ROW else 0
    elif operator in ("|", "^"):
        both = a.event | b.event
        result.event = AGREES if both & PS and both & YS else a.event & b.event | both & IN_GROUP
        result.event |= CHANCE if a.event != b.event else 0
    elif operator == "-" and constant(left) == 1:
        result.event = negated(b.event)
    elif operator == "*" and 1 in (constant(left), constant(right)):
        result.event = a.event | b.event
    elif result.tags & PRED and not result.tags & (LOSS | LABEL):
        result.event = P1
    if result.tags & GROUP and not result.tags & (PRED | FEATURE):
        inverse = operator in ("/", "**") and (b if operator == "/" else a).tags & GROUP and not is_mask(a)
        boosted = (
            operator == "+" and 1 in (constant(left), constant(right)) and Note.SCALED in (a.node.note, b.node.note)
        )
        if operator == "*" and not result.event:
            result.node = Node((result.node,), note=Note.SCALED)  # as in `1 + strength * mask`
        result.tags |= WEIGHT if inverse or boosted else 0
    return result


def _single(m: Machine, operator: str, a: Data, b: Data, spans: tuple[Pos, Pos] | None) -> Data:
    result = blend((a, b))
    if (
        (a.tags | b.tags) & COUNT
        and not (a.tags | b.tags) & LOSS
        and (counted := measures.of_counts(m, operator, a, b, result))
    ):
        return counted
    if operator == "/" and a.tags & LOSS and not a.tags & GROUP:  # a weighted mean
        result.tags &= ~GROUP
    if operator in ("-", "/") and a.tags & b.tags & MEASURE:
        result.tags |= GAP
        if result.tags & PENALTY and result.models:
            result.node = m.node(result.node)
            m.graph.score_gaps.append(result.node)
    for operands in _sides(operator, a, b, result, spans):
        if marked := events.numbers_combined(m, operands):
            return marked
    return result


def unary(operator: str, data: Data) -> Data:
    if data.cols is not None:
        return data
    if operator in ("~", "not"):
        return data.but(event=negated(data.event) if data.tags & ROW else 0, tags=data.tags & ~COUNT)
    return data


def where(m: Machine, test: Data, yes: Value, no: Value) -> Data:
    """Return one of two values for each row."""
    a, b = data_of(yes), data_of(no)
    if a.cols is not None and b.cols is not None and not test.tags & GROUP:
        return merge(a, b).after(test.node)
    a, b = a.flat, b.flat
    result = blend((test, a, b))
    indicator = {constant(yes, ...), constant(no, ...)} == {0, 1} or isinstance(constant(yes), str)
    if indicator:
        result.event = test.event if constant(yes) else negated(test.event)
    elif not test.tags & ROW:
        return merge(a, b).after(test.node)
    elif not test.tags & (GROUP | PRED):
        result.event = a.event | b.event
        result.tags &= ~(test.tags & ~(a.tags | b.tags) & (FEATURE | LABEL)) if (a.tags | b.tags) & ROW else -1
    if simulated := origins.made_up(result, test, a, b):
        return simulated
    masks = is_by_group(test) and 0 in (constant(yes, 1), constant(no, 1))
    if masks and (is_prediction(a) or is_prediction(b)):
        return result.but(event=test.event | a.event | b.event)
    if marked := events.chosen_row_by_row(m, test, a, b, result):
        return marked
    if test.has(ROW | GROUP):
        result.tags |= (a.tags | b.tags) & FEATURE | (WEIGHT if are_weights([yes, no], test) else 0)
    return result


def product(m: Machine, left: Data, right: Data) -> Data:
    """Return a matrix product: a model applied to features, a projection of them, or a sum over rows."""
    a, b = left.flat, right.flat
    if a.tags & PAIRWISE and is_features(a) and b.tags & ROW and (b.tags & LABEL or b.origin):  # neighbours vote
        if b.origin and not b.tags & GROUP:
            m.graph.label_columns.add(b.origin)
        return apply_model(m, a, b.node, learns=True)
    if a.tags & b.tags & ROW:
        if a.tags & b.tags & FEATURE and (a.has(WEIGHT | PRED) or b.has(WEIGHT | PRED)):
            # A weighted loss's Hessian only sizes the steps. The gradient shows what is minimised.
            a, b = (side.but(tags=side.tags & ~GROUP) for side in (a, b))
        if is_features(a) or is_features(b):  # a projection of the features, and no weighting of them
            a, b = (side.but(tags=side.tags & ~WEIGHT) for side in (a, b))
        return measures.total(m, _by_row(m, "*", a, b, Array(a), Array(b), None), mean=False, inner=True)
    rows, numbers = (a, b) if a.tags & ROW else (b, a)
    result = blend((rows, numbers))
    result.tags |= OUTSIDE
    if not rows.tags & ROW:
        return result
    if not rows.tags & (FEATURE | PRED | IMAGE | ANY):
        return result.but(tags=result.tags | numbers.tags & FEATURE)
    if numbers.tags & FEATURE and not numbers.tags & (LABEL | LOSS | PRED) and not rows.tags & PRED:
        return events.projected(m, numbers, result) or result
    learned = link(numbers.node, *(model.node for model in numbers.models))
    learned = events.coefficients_applied(m, numbers, learned) or learned
    scores = apply_model(m, rows, learned, learns=bool(numbers.tags & (LABEL | LOSS)) and not numbers.models)
    return scores.but(models=rows.models | numbers.models)
