"""`group_thresholds`: scores are compared with, shifted by or ranked within something that depends on the group."""

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow import events
from fairjudge.linters.flow.data import (
    GROUP,
    IN_GROUP,
    LABEL,
    MEASURE,
    OUTSIDE,
    P1,
    PRED,
    PS,
    RANKED,
    ROW,
    SOFT,
    TEST,
    WEIGHT,
    Data,
    link,
    merge,
)
from fairjudge.linters.flow.events import Assignment, Operands
from fairjudge.linters.flow.graph import EVERYONE, Node, Note, settings_in, upstream
from fairjudge.linters.flow.lattice import depend
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import concerns_predictions, is_by_group, is_mask, is_prediction
from fairjudge.linters.flow.values import Array, Const, Value, constant, flat
from fairjudge.linters.kinds.reach import Reach, SiteStatus
from fairjudge.linters.kinds.recogniser import Recogniser, mark

KIND = Kind.GROUP_THRESHOLDS


def _adjusted(m: Machine, result: Data, evident: bool = True) -> Data:
    """Mark predictions that have been changed by group."""
    node = mark(m, KIND, result.node, evident=evident)
    event = result.event & PS or P1
    return result.but(tags=(result.tags | PRED | ROW) & ~(GROUP | WEIGHT | LABEL), node=node, event=event)


def _is_membership(data: Data) -> bool:
    """Return whether each row is in a group, and nothing else: as a decision, it decides by group."""
    return is_by_group(data) and is_mask(data)


@events.scores_compared.listen
def _cut_off_by_group(m: Machine, scores: Data, limit: Data, result: Data) -> Data | None:
    for setting in settings_in(limit.node) if scores.rows & IN_GROUP else ():
        setting.note = Note.CUT_OFF
    if limit.tags & GROUP and (limit.tags & ROW or scores.rows & IN_GROUP) and not limit.tags & MEASURE:
        return _adjusted(m, result)
    return _adjusted(m, result, evident=False) if scores.tags & GROUP else None


@events.rows_combined.listen
def _shifted(m: Machine, operands: Operands) -> Data | None:
    operator, this, that, result = operands[:4]
    by_group = is_by_group(that)
    if is_prediction(this) and (by_group or (this.rows & IN_GROUP and that.tags & (GROUP | ROW) == GROUP)):
        if operator in ("+", "-") and this.tags & SOFT and by_group and not this.tags & (GROUP | LABEL):
            return _adjusted(m, result)
        result.node = mark(m, KIND, result.node, evident=False)  # as often a step towards a metric, which goes on
    return None


@events.chosen_row_by_row.listen
def _decisions_for_each_group(m: Machine, test: Data, yes: Data, no: Data, result: Data) -> Data | None:
    if any(is_prediction(one) and _is_membership(other) for one, other in ((yes, no), (no, yes))):
        return _adjusted(m, result)
    if not test.has(ROW | GROUP):
        return None
    if is_prediction(yes) or is_prediction(no):
        return _adjusted(m, result)
    return result.but(node=mark(m, KIND, result.node, evident=False)) if is_prediction(test) else None


@events.rows_assigned.listen
def _overwritten_by_group(m: Machine, assignment: Assignment) -> Data | None:
    _, old, new, by, grouped, result = assignment
    if not grouped:
        return _adjusted(m, result) if is_prediction(old) and _is_membership(new) else None
    if not concerns_predictions(old, new, by):
        return None
    kept = new.tags if new.has(ROW | PRED) else old.tags
    return _adjusted(m, result.but(tags=result.tags & (kept | ~SOFT)))


@events.appended_on_both_sides.listen
def _decided_on_each_side(m: Machine, test: Data, yes: Data, no: Data) -> Data | None:
    if test.has(ROW | GROUP) and yes.tags & no.tags & PRED:
        return _adjusted(m, merge(yes, no).but(rows=0), evident=not yes.tags & SOFT)
    return None


@events.rows_stacked.listen
def _groups_put_together(m: Machine, parts: list[Data], result: Data) -> Data | None:
    if not result.flat.has(ROW | PRED) or not any(part.rows & IN_GROUP for part in parts if part.tags & ROW):
        return None
    if len(parts) == 1 and not m.loops and not result.cols:
        return result
    return result.but(node=mark(m, KIND, result.flat.node, evident=False), rows=0)


@events.rows_looked_up.listen
def _among_the_best_of_a_group(m: Machine, ids: Data, among: Data) -> Data | None:
    if among.rows & IN_GROUP and (among.rows & (RANKED | PS) or among.tags & PRED):
        return _adjusted(m, Data(OUTSIDE | ids.tags & TEST, link(ids.node, among.node)))
    return None


@events.computed_within_keys.listen
def _within_each_group(m: Machine, key: Data, result: Data) -> Data | None:
    return _adjusted(m, result.flat) if key.tags & GROUP and is_prediction(result.flat) else None


@events.quantile_taken.listen
def _quantile_of_a_group(m: Machine, data: Data, result: Data) -> Data | None:
    if not (is_prediction(data) and data.rows & IN_GROUP):
        return None
    node = mark(m, KIND, result.node)
    node.note = Note.CUT_OFF
    return result.but(node=node, tags=GROUP | OUTSIDE)


@events.entry_stored.listen
def _cut_off_found_for_a_group(m: Machine, key: Value, value: Value) -> Value | None:
    if not isinstance(value, Array | Const):
        return None
    data = flat(value)
    if data.tags & (MEASURE | ROW) or not (
        m.schema.is_group_value(constant(key)) or (flat(key).tags | data.tags) & GROUP
    ):
        return None
    found = any(setting.note == Note.CUT_OFF for setting in settings_in(data.node))
    return depend(value, mark(m, KIND, data.node)) if found else None


@events.recalibrated.listen
def _calibrated_for_one_group(m: Machine, fitted_on: Data, result: Data) -> Data | None:
    return result.but(node=mark(m, KIND, result.node)) if fitted_on.rows & IN_GROUP else None


@events.passed_to_unknown.listen
def _may_adjust(m: Machine, data: Data, node: Node) -> Node | None:
    return mark(m, KIND, node, evident=False) if data.has(ROW | PRED | GROUP) else None


def _judge(reach: Reach, earlier: list[SiteStatus]) -> list[SiteStatus]:
    """Return the status of each threshold.

    It must come after the last model. What goes into a training objective is no threshold.
    """
    decides = reach.delivery.decides
    sites = [site for site in reach.sites(KIND) if site.handle or site.node in decides or site.node not in reach.losses]
    if reach.delivery.compares:  # scores also meet the groups on their way into a metric, and that adjusts nothing
        whole = [o.node for o in reach.delivery.outputs if o.kind != "report" or o.target is EVERYONE]
        cuts = [parent for node in decides if node.note == Note.DECISION for parent in node.parents]
        adjusts = upstream([*whole, *cuts], stop=("steers", "model", "summary"))
        sites = [site for site in sites if site.evident or site.node in adjusts]
    return reach.verdicts(sites, decides)


RECOGNISER = Recogniser(kind=KIND, made="decisions are adjusted by group", before_training=False, judge=_judge)
