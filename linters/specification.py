"""Find the places where code puts a specification's elements into practice."""

from collections.abc import Iterator

from fairjudge.core.specification import Setting, Use
from fairjudge.core.vocabulary import Family
from fairjudge.linters.catalog import WORDS
from fairjudge.linters.flow.graph import Node, SpecificationUse, upstream
from fairjudge.linters.verdicts import Analysis

_MOST_OF_A_USE = 12


def settings(analysis: Analysis) -> Iterator[Setting]:
    """Yield the places that apply an element, in the order in which the script reaches them."""
    counts = dict.fromkeys(Use, 0)
    accuracies = {node for name, node in analysis.graph.scored if name == "accuracy"}
    for seen in analysis.graph.specification_uses.values():
        if counts[seen.use] == _MOST_OF_A_USE:
            continue
        families = _families(analysis, seen) if seen.use in (Use.LIMITS_FAIRNESS, Use.AIMS_AT) else ()
        if _counts(analysis, seen, families, accuracies):
            counts[seen.use] += 1
            span = analysis.span(seen.at)
            yield Setting(use=seen.use, span=span, number=seen.number, values=seen.values, families=families)


def _counts(analysis: Analysis, seen: SpecificationUse, families: tuple[Family, ...], accuracies: set[Node]) -> bool:
    match seen.use:
        case Use.LIMITS_FAIRNESS:  # one group's rate is compared with a number to guard a division; its AUC is not
            return seen.across or families == (Family.AUC_PARITY,)
        case Use.LIMITS_ACCURACY:
            return any(not accuracies.isdisjoint(_sources(node)) for node in seen.nodes)
        case Use.CUTS_SCORES:
            return not analysis.delivery.decides.isdisjoint(seen.nodes)
    return True


def _sources(node: Node) -> set[Node]:
    return upstream([node], stop=("steers", "model"))


def _families(analysis: Analysis, seen: SpecificationUse) -> tuple[Family, ...]:
    """Return the metric families of the figure that is limited, or of the library's constraint.

    None, where that is not known.
    """
    if seen.values:
        return tuple(map(Family, WORDS["constraints"].get(seen.values[0], ())))
    sources = set().union(*map(_sources, seen.nodes))
    found = {analysis.families.get(measure.rate) for measure in analysis.graph.measures if measure.node in sources}
    return tuple(sorted(filter(None, found)))
