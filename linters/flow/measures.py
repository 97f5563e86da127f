"""Follow summaries over rows, such as means and counts, and tell which fairness rate each one is.

A mean of an event over some rows is a conditional probability, and so is a ratio of two counts. The rate follows from
the event and the condition: P(decision | label 1, group) is a true positive rate, whatever the code calls it.
"""

from fairjudge.linters.flow.data import (
    AGREES,
    ANSWER,
    CHANCE,
    COUNT,
    FORM,
    GAP,
    GROUP,
    IN_GROUP,
    LABEL,
    LOSS,
    MEASURE,
    OUTSIDE,
    PENALTY,
    PRED,
    PS,
    RANDOM,
    RANKED,
    ROW,
    SIMULATED,
    SOFT,
    TEST,
    WEIGHT,
    Y0,
    Y1,
    YS,
    Data,
)
from fairjudge.linters.flow.graph import Measure, Note
from fairjudge.linters.flow.machine import Machine

ACROSS = {YS: Note.BY_LABEL, PS: Note.BY_DECISION}


def across(table: Data) -> int:
    """Return the events that tell apart the columns of a table of counts."""
    return next((events for events, note in ACROSS.items() if table.node.note == note), 0)


def rates(event: int, given: int) -> list[str]:
    if event & RANKED:
        return ["auc"]
    if given & PS and not given & YS:
        return ["predictive"] if event & (YS | AGREES) else []
    if not event & (PS | AGREES):
        return []
    if given & YS:
        return [rate for rate, label in (("tpr", Y1), ("fpr", Y0)) if given & label]
    return ["error"] if event & (AGREES | YS) else ["selection"]


def measured(m: Machine, names: list[str], source: Data, gap: bool = False) -> Data:
    """Return a metric by group."""
    node = m.node(source.node, role="steers")
    if not m.dead:
        report = m.report(source.but(tags=source.tags | GROUP))
        m.graph.measures += [Measure(name, node, report) for name in names]
        m.handle("used to measure by group", Data(GROUP, source.node))
    tags = GROUP | MEASURE | OUTSIDE | source.tags & (ANSWER | PENALTY) | (GAP if gap else 0)
    return Data(tags, node, models=source.models)


def summary(m: Machine, data: Data) -> Data:
    """Return the data of a figure that summarises many rows, such as their mean."""
    data = data.flat
    if not data.tags & ROW:
        spread = GAP if data.tags & MEASURE else 0
        return data.but(tags=data.tags & ~COUNT | spread, event=0, held=None)
    grouped = data.rows & IN_GROUP or data.tags & GROUP
    tags = data.tags & ~(ROW | FORM | RANDOM | WEIGHT) | OUTSIDE | (GROUP if grouped else 0)
    if data.tags & SIMULATED:  # no more real than its rows
        tags = tags & ~(SIMULATED | OUTSIDE) | data.tags & (RANDOM | OUTSIDE)
    if not data.tags & PRED:
        return Data(tags, data.node, models=data.models)
    drawn = data.rows & CHANCE and not data.tags & GROUP  # from each group in turn, and so everyone again
    if grouped and data.tags & (SOFT | LOSS) and not drawn:
        tags |= PENALTY
    elif drawn:
        tags &= ~GROUP
    # Only a loss or a gradient carries a model's training on to what follows. Any other figure can merely steer.
    trains = tags & (LOSS | PENALTY)
    return Data(tags, m.node(data.node, role="summary" if trains else "steers", note=Note.FIGURE), models=data.models)


def count(m: Machine, data: Data, event: int = 0) -> Data:
    """Return the number of rows, or of those in which the event holds."""
    event |= data.rows
    tags = COUNT | OUTSIDE | (GROUP if event & IN_GROUP else 0) | (data.tags & ANSWER if event & (YS | AGREES) else 0)
    return Data(tags | data.tags & PRED, m.node(data.node, role="steers", note=Note.FIGURE), event)


def total(m: Machine, data: Data, *, mean: bool, inner: bool = False) -> Data:
    """Return a sum or a mean."""
    data = data.flat
    if not data.tags & ROW:
        return data.but(held=None)
    result = summary(m, data)
    if data.tags & LOSS or not data.event or (inner and data.tags & SOFT):
        return result
    if data.tags & PRED and data.tags & LABEL and not m.dead:
        m.graph.scored.append(("accuracy", result.node))
        m.report(data)
    if mean and not data.event & IN_GROUP:
        names = rates(data.event, data.rows) if data.rows & IN_GROUP else []
        if names and not data.tags & SOFT:
            return measured(m, names, data)
        return result.but(tags=result.tags | (MEASURE if names else 0))
    return result.but(tags=result.tags | COUNT, event=data.event | data.rows)


def of_counts(m: Machine, operator: str, a: Data, b: Data, result: Data) -> Data | None:
    """Return the result of arithmetic on a count, such as a rate, or None if it is nothing special."""
    both = a.tags & b.tags & COUNT
    if operator == "/":
        events = a.event | b.event
        if a.tags & COUNT and events & IN_GROUP and events & (PS | AGREES | RANKED):
            given = b.event if both else 0
            names = rates(a.event & ~given | a.event & YS & (YS if given & PS else 0), given)
            if names and not a.tags & SOFT:
                return measured(m, names, result)
            return result.but(tags=result.tags | (MEASURE if names else 0))
        # A share, such as n(group, label) / n(group), has the finer count on top. A weight has it below.
        finer_below = b.event & IN_GROUP and not (a.tags & COUNT and a.event & ~b.event)
        if b.tags & COUNT and finer_below and not (a.tags | b.tags) & PRED and not a.tags & ~_COUNTING:
            return result.but(tags=result.tags | WEIGHT)
        return result.but(tags=result.tags | COUNT, event=a.event) if a.tags & COUNT and not b.event else None
    if operator in ("+", "-") and both:
        shared, differs = a.event & b.event, a.event ^ b.event
        if operator == "-":
            shared = a.event | b.event
        elif differs & PS == PS and differs & YS == YS:  # true positives and true negatives
            shared |= AGREES
        elif differs & AGREES:
            shared &= ~AGREES
        return result.but(tags=result.tags | COUNT, event=shared)
    if operator == "-" and a.tags & COUNT and a.event & RANKED:
        return result.but(tags=result.tags | COUNT, event=a.event)
    if operator == "*" and both:
        return result.but(tags=result.tags | COUNT, event=a.event & b.event or (a.event | b.event) & IN_GROUP)
    if operator in ("*", "//") and not both:
        result = result.but(node=m.node(result.node, note=Note.SHARE))
    if operator in ("+", "*", "max") and not (a.tags | b.tags) & MEASURE:
        return result.but(tags=result.tags | COUNT, event=a.event | b.event)
    return None


_COUNTING = COUNT | GROUP | LABEL | OUTSIDE | WEIGHT | TEST
