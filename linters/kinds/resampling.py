"""`resampling`: rows are drawn, repeated, capped or removed within a group, or drawn with chances that depend on it."""

from collections.abc import Sequence

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow import events
from fairjudge.linters.flow.data import CHANCE, GROUP, IN_GROUP, PRED, RANDOM, ROW, SIMULATED, Data
from fairjudge.linters.flow.graph import Node, Note
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.values import Seq, Value, constant, flat
from fairjudge.linters.kinds.reach import Reach, SiteStatus
from fairjudge.linters.kinds.recogniser import Recogniser, mark

KIND = Kind.RESAMPLING


@events.rows_drawn.listen
def _from_one_group(m: Machine, rows: Data, sizes: Sequence[Node], evident: bool) -> Data | None:
    """Mark rows that are drawn from one group, unless that only bootstraps results."""
    if not rows.rows & IN_GROUP or rows.flat.tags & PRED:
        return None
    return rows.but(node=mark(m, KIND, rows.node, *sizes, evident=evident), rows=rows.rows | (CHANCE if evident else 0))


@events.drawn_by_chances.listen
def _chances_by_group(m: Machine, chances: Data, at: Pos | None) -> Node | None:
    if not chances.has(ROW | GROUP):
        return None
    return mark(m, KIND, chances.node, handle=("weights", at, None) if at else None)


@events.balanced.listen
def _strata_by_group(m: Machine, rows: Data, strata: Data, sampler: Node, at: Pos | None) -> Node | None:
    if not (strata.tags & GROUP or rows.rows & IN_GROUP):
        return None
    return mark(m, KIND, sampler, strata.node, handle=("group", at, None) if at and strata.tags & GROUP else None)


@events.rows_selected.listen
def _capped_or_thinned(m: Machine, table: Data, key: Value) -> Data | None:
    """Mark a selection that undersamples a group.

    `rows_of_a_group[:n]` undersamples, unless n is a share of the group, as in a stratified split.
    """
    by = flat(key)
    if isinstance(key, Seq) and key.kind == "slice":
        start, stop, _ = key.items.known
        if constant(start, ...) is None and constant(stop, ...) is not None and flat(stop).node.note != Note.SHARE:
            return _from_one_group(m, table, [by.node], False)
    if not by.tags & PRED and any(node.note == Note.PLACE for node in (by.node, *by.node.parents)):
        return table.but(node=mark(m, KIND, table.node, by.node, evident=False))  # `cumcount() < n`
    if (
        by.tags & (ROW | RANDOM | SIMULATED) == ROW | RANDOM
        and by.event & IN_GROUP
        and not (table.flat.tags | by.tags) & PRED
    ):
        return table.but(node=mark(m, KIND, table.node, by.node))
    return None


@events.rows_removed.listen
def _removed_from_one_group(m: Machine, table: Data, gone: Data) -> Data | None:
    if gone.rows & IN_GROUP and not table.rows & IN_GROUP and not table.flat.tags & PRED:
        return table.but(node=mark(m, KIND, table.node, gone.node))
    return None


@events.rows_stacked.listen
def _added_again(m: Machine, parts: list[Data], result: Data) -> Data | None:
    """Mark a stack of everyone and some of one group again, or everyone and their twins of the other group."""
    subsets = [bool(part.rows & IN_GROUP) for part in parts if part.tags & ROW]
    if not any(subsets) and (swapped := _swapped(m, parts)):
        return result.but(node=mark(m, KIND, result.node, *swapped, evident=False), rows=0)
    if any(subsets) and not all(subsets) and not result.flat.has(ROW | PRED):
        return result.but(node=mark(m, KIND, result.node), rows=0)
    return None


def _swapped(m: Machine, parts: list[Data]) -> list[Node]:
    """Return the protected columns of a table that is another's twin in all else."""
    first, last = parts[0].cols or {}, parts[-1].cols or {}
    changed = [name for name in first if first[name] is not last.get(name)]
    twins = len(changed) < len(first) == len(last) and all(m.schema.is_protected(name) for name in changed)
    return [last[name].node for name in changed if name in last] if twins else []


@events.trained_on.listen
def _kept_by_chance(m: Machine, rows: Data, node: Node) -> Node | None:
    return mark(m, KIND, node, evident=False) if rows.rows & IN_GROUP and rows.rows & CHANCE else None


def _judge(reach: Reach, earlier: list[SiteStatus]) -> list[SiteStatus]:
    return reach.verdicts(reach.sites(KIND), reach.trains)


RECOGNISER = Recogniser(kind=KIND, made="rows are drawn by group", before_training=True, judge=_judge)
