"""Each model that a run delivers or reports, with the mitigations that shape it and the metrics taken of it."""

from dataclasses import replace

from fairjudge.core.code_facts import TrainedModel
from fairjudge.core.vocabulary import Family, Kind
from fairjudge.linters.flow.graph import Node, ancestry
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.verdicts import Analysis

_MOST = 40


def trained_models(analysis: Analysis) -> tuple[TrainedModel, ...]:
    graph = analysis.graph
    delivered = set(analysis.delivery.written)
    outputs = [o for o in graph.outputs if not o.dead and (o.kind == "report" or o in delivered)]
    fits = [fit for fit in graph.fits if not fit.dead]
    working = {site.kind for site, status in analysis.judged if status == "effective"}
    sites = [site for site in graph.sites if not site.off and (site.evident or site.kind in working)]
    sites = [site for site in sites if site.kind is not Kind.FAIR_SELECTION or site.kind in working]
    fit_bits = {fit.node: 1 << place for place, fit in enumerate(fits)}
    kind_bits = {kind: 1 << place for place, kind in enumerate(Kind)}
    nodes = [output.node for output in outputs]
    behind = ancestry(nodes, fit_bits, stop=("steers",))
    reached = [0] * len(outputs)
    for kind, bit in kind_bits.items():
        stop = {Kind.FAIR_SELECTION: (), Kind.GROUP_THRESHOLDS: ("steers", "model", "summary")}.get(kind, ("steers",))
        if own := {site.node: bit for site in sites if site.kind is kind}:
            found = ancestry(nodes, own, stop)
            reached = [bits | found[node] for bits, node in zip(reached, nodes, strict=True)]
    rates: dict[Node, set[Family]] = {}
    for measure in graph.measures:
        if measure.rate in analysis.families:
            rates.setdefault(measure.report, set()).add(analysis.families[measure.rate])
    can_drop = "images" not in graph.practices and bool(analysis.protected)
    models: dict[tuple[Pos, str, tuple[Kind, ...]], TrainedModel] = {}
    for output, bits in zip(outputs, reached, strict=True):
        own_fits = [fit for fit in fits if behind[output.node] & fit_bits[fit.node]]
        last = next((fit for fit in reversed(own_fits) if fit.learns), None)
        if last is None:
            continue
        blind = can_drop and {fit.sees_group for fit in own_fits} - {None} == {False}
        kinds = tuple(kind for kind in Kind if bits & kind_bits[kind] or (blind and kind is Kind.DROP_PROTECTED))
        new = TrainedModel(
            name=last.name or "model", span=analysis.span(last.node.at), delivered=False, mitigations=kinds
        )
        model = models.get((last.node.at, new.name, kinds), new)
        metrics = tuple(sorted({*model.metrics, *rates.get(output.node, ())}))
        is_delivered = model.delivered or (output in delivered and output.kind != "prediction")
        models[last.node.at, new.name, kinds] = replace(model, delivered=is_delivered, metrics=metrics)
    return tuple(sorted(models.values(), key=lambda model: not model.delivered))[:_MOST]
