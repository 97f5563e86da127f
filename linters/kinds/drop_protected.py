"""`drop_protected`: no input of the model derives directly from the protected column. It is not reported for images."""

from collections.abc import Iterable

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow.graph import Node, Note, Site, upstream
from fairjudge.linters.kinds.reach import Reach, SiteStatus
from fairjudge.linters.kinds.recogniser import Recogniser

KIND = Kind.DROP_PROTECTED


def _judge(reach: Reach, earlier: list[SiteStatus]) -> list[SiteStatus]:
    graph = reach.graph
    if "images" in graph.practices or not reach.schema.protected:
        return []

    def sites(nodes: Iterable[Node], handle: bool = True) -> list[Site]:
        return [Site(KIND, n, False, handle=("drop", n.at, None) if handle else None) for n in nodes]

    seen = {fit.sees_group for fit in reach.fits}
    models = [fits for fits in reach.fits_by_output if not any(fit.sees_group for fit in fits)]
    if blind := [fit.node for fits in models for fit in fits if fit.sees_group is False]:
        sources = upstream(blind, stop=("steers",))
        used = [node for node in graph.drops if node in sources]
        used = [node for node in used if node.note == Note.EXPLICIT] or used
        return [(site, "effective") for site in sites(used) or sites(blind[-1:], handle=False)]
    written = [node for node in graph.drops if node.note == Note.EXPLICIT]
    if True not in seen and reach.delivery.outputs:
        return [(site, "undetermined") for site in sites(written[-1:])]
    elsewhere = [fit.node for fit in graph.fits if fit.sees_group is False and fit.learns]
    return [(site, "inert") for site in sites(written[-1:]) or sites(elsewhere[-1:], handle=False)]


RECOGNISER = Recogniser(kind=KIND, made="the protected column is left out", before_training=True, judge=_judge)
