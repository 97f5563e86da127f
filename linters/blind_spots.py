"""List the code that was not followed, and the uses of the protected attribute.

A kind is absent only where nothing that was not followed could hide it.
"""

from collections.abc import Iterator, Sequence

from fairjudge.core.code_facts import AttributeUse, BlindSpot
from fairjudge.core.entry_points import is_test
from fairjudge.core.run import Run
from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow.graph import EVERYONE, Hides, Node, Note, Unseen, ancestry, upstream
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.verdicts import Analysis

_HIDDEN: dict[Hides, tuple[Kind, ...]] = {
    "anything": tuple(Kind),
    "training": tuple(kind for kind in Kind if kind not in (Kind.GROUP_THRESHOLDS, Kind.FAIR_SELECTION)),
    "weights": (Kind.REWEIGHTING,),
    "decisions": (Kind.GROUP_THRESHOLDS, Kind.FAIR_SELECTION),
}
_MOST_SPOTS, _FEW_USES = 12, 6
_TELLING = ("an input of the model", "dropped", "used to measure by group")
_STOPS = ("model", "steers", "summary")


def blind_spots(analysis: Analysis, run: Run) -> tuple[BlindSpot, ...]:
    spots = [*_of_the_run(analysis, run), *_of_the_code(analysis)]
    if not any(spot.kinds == tuple(Kind) for spot in spots):
        spots += [*_of_the_model(analysis), *_unexplained(analysis)]
    one_each: dict[object, BlindSpot] = {}
    for spot in spots:
        one_each.setdefault((spot.reason, spot.kinds), spot)
    return tuple(sorted(one_each.values(), key=lambda spot: -len(spot.kinds)))[:_MOST_SPOTS]


def _of_the_run(analysis: Analysis, run: Run) -> Iterator[BlindSpot]:
    if analysis.missing:
        reason = "the protected column was not found in the code or the data"
        yield BlindSpot(reason=reason, remedy="name it with --protected", kinds=tuple(Kind))
    for name, why in run.unread.items() if run.is_project and not _submits(analysis) else ():
        if not is_test(name):
            yield BlindSpot(
                reason=f"{name} was not read: {why}", remedy="leave it out with --exclude", kinds=tuple(Kind)
            )
    if analysis.switched:
        options = ", ".join(f"`{option}`" for option in sorted(analysis.switched.graph.open_options)[:4])
        for site, status in analysis.switched.judged:
            if status != "inert":
                reason = f"it depends on {options}, and nothing shows how the program was started"
                span = analysis.span(site.node.at)
                yield BlindSpot(
                    reason=reason, remedy="give the command in a log or a Makefile", kinds=(site.kind,), span=span
                )


def _submits(analysis: Analysis) -> bool:
    return not analysis.delivery.compares and any(output.kind == "submission" for output in analysis.delivery.outputs)


def _of_the_code(analysis: Analysis) -> Iterator[BlindSpot]:
    """Yield what was not followed and reaches the output, or, where no model is handed over, could report one of its
    own.
    """
    delivery = analysis.delivery
    nodes = {node for node in delivery.shapes if isinstance(node, Unseen)}
    if delivery.compares or not delivery.outputs:
        nodes |= {node for node in analysis.graph.unseen if node.independent}
    for node in sorted(nodes, key=lambda node: (node.at, node.note)):
        span = analysis.span(node.at) if node.at.file else None
        yield BlindSpot(reason=node.note, remedy=node.remedy, kinds=_HIDDEN[node.hides], span=span)


def _of_the_model(analysis: Analysis) -> Iterator[BlindSpot]:
    graph, outputs = analysis.graph, analysis.delivery.outputs
    span = analysis.span(outputs[-1].node.at) if outputs else None
    never_runs = graph.uncalled and len(graph.followed) == 1
    if not any(fit.learns and not fit.dead for fit in graph.fits) and not (never_runs or _submits(analysis)):
        reason = "no code that fits a model was seen to run"
        remedy = "add the training code to the run, or name it with --meta"
        yield BlindSpot(reason=reason, remedy=remedy, kinds=tuple(Kind), span=span)
    elif analysis.fits and "images" not in graph.practices and all(fit.sees_group is None for fit in analysis.fits):
        reason, span = "the model's inputs could not be traced to columns", analysis.span(analysis.fits[-1].node.at)
        yield BlindSpot(reason=reason, remedy="select them by name", kinds=(Kind.DROP_PROTECTED,), span=span)


def _unexplained(analysis: Analysis) -> Iterator[BlindSpot]:
    """Yield the reads of the group that act on training or on decisions in a way that no recogniser accounts for."""
    sites = {site.node for site in analysis.graph.sites}
    working = {site.kind for site, status in analysis.judged if status != "inert"}
    ends: list[tuple[Kind, str, list[Node], list[Node]]] = []
    for fit in analysis.fits:
        if fit.name and len(fit.node.parents) > 2:  # a library's fit: its rows, its labels and its weights
            ends.append((Kind.REWEIGHTING, "the weights of a fit", [fit.node.parents[2]], [*fit.node.parents[:2]]))
    decisions = [
        o.node for o in analysis.delivery.outputs if o.kind in ("submission", "function") or o.target is EVERYONE
    ]
    models = [node for node in upstream(decisions, stop=_STOPS) if node.role == "model"]
    ends.append((Kind.GROUP_THRESHOLDS, "the decisions", decisions, [p for model in models for p in model.parents]))
    for kind, where, starts, inputs in ends:
        if kind in working:
            continue
        if reads := _reads(starts, sites):
            for read in sorted(reads - upstream(inputs), key=lambda node: node.at)[:1]:
                reason = f"the group is read here and reaches {where}, in a way that was not recognised"
                yield BlindSpot(
                    reason=reason, remedy="test it with --replay", kinds=(kind,), span=analysis.span(read.at)
                )


def _reads(starts: list[Node], sites: set[Node]) -> set[Node]:
    """Return the reads of the group that go into these nodes directly: through no model, and no recognised
    mitigation.
    """
    seen, stack = set(starts), list(starts)
    while stack:
        node = stack.pop()
        if node.role not in _STOPS and node not in sites and node.note != Note.IN_VAIN:
            stack += [parent for parent in node.parents if parent not in seen]
            seen.update(node.parents)
    return {node for node in seen if node.role == "read" and node.at.file}


def attribute_uses(analysis: Analysis) -> tuple[AttributeUse, ...]:
    """Return what is done with the protected columns, line by line. A line that does more than read one says only that,
    and of the lists that leave one out, the first is enough.
    """
    handlings, columns = analysis.graph.handlings, analysis.protected
    reads = {handling.node: handling.column for handling in handlings if handling.column}
    bits = {
        node: 1 << place for node, name in reads.items() for place, one in enumerate(columns) if name.startswith(one)
    }
    behind = ancestry((handling.node for handling in handlings if not handling.column), bits, stop=("model",))
    uses: dict[tuple[str, str, int], dict[str, Pos]] = {}
    for action, at, node, column in handlings if columns else ():
        sources = [one for place, one in enumerate(columns) if behind.get(node, 0) & 1 << place]
        for name in [_spelled(column, columns)] if column else sources or columns[:1]:
            uses.setdefault((name, at.file, at.line), {}).setdefault(action, at)
    listed = [
        AttributeUse(column=name, action=action, span=analysis.span(at))
        for (name, _, _), actions in sorted(uses.items())
        for action, at in actions.items()
        if action != "read" or len(actions) == 1
    ]
    removed = {use.column for use in listed if use.action == "dropped"}
    first = {use.column: use for use in reversed(listed) if use.action == "left out" and use.column not in removed}
    listed = [use for use in listed if use.action != "left out" or use is first.get(use.column)]
    if len(listed) > _FEW_USES:  # only the first are shown at once
        listed.sort(key=lambda use: _TELLING.index(use.action) if use.action in _TELLING else len(_TELLING))
    return tuple(listed)


def _spelled(column: str, protected: Sequence[str]) -> str:
    """Return the protected column for which a dummy, or a column picked at run time, stands."""
    return next((name for name in protected if column.rpartition("__")[2].startswith(name)), protected[0])
