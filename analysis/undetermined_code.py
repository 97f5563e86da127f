"""Why a fact about the code is undetermined: the line, the cause, and what would settle it."""

from collections.abc import Iterable

from fairjudge.analysis.facts import Facts
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.vocabulary import Kind

_CAUSES_SHOWN = 2


def doubt_about_kinds(facts: Facts, kinds: Iterable[Kind]) -> str:
    """Return why these undetermined kinds are so. Kinds with the same cause are named together."""
    by_cause: dict[str, list[Kind]] = {}
    for kind in sorted(kinds, key=lambda kind: facts.standings[kind].mitigation is None):
        by_cause.setdefault(_cause(facts, kind), []).append(kind)
    told = [
        f"whether {in_words(alike) if len(alike) < 4 else 'a mitigation'} reaches the predictions: {cause}"
        for cause, alike in list(by_cause.items())[:_CAUSES_SHOWN]
    ]
    rest = len(by_cause) - len(told)
    return f"the linter could not tell {'; nor '.join(told)}" + (f"; and {rest} more like this" if rest else "")


def doubt_about_metrics(code: CodeFacts) -> str:
    """Return why the code may measure fairness in ways that were not found."""
    spot = code.unanalysed or next(iter(code.blind_spots), None)
    return "the linter could not follow all the code that may measure fairness" + (f": {spot.account}" if spot else "")


def in_words(names: Iterable[str]) -> str:
    """Return kinds, families or metrics as they read in a sentence."""
    plain = {Kind.DROP_PROTECTED.value: "removal of the protected column"}
    return " and ".join(plain.get(name, name.replace("_", " ")) for name in sorted(names))


def _cause(facts: Facts, kind: Kind) -> str:
    standing, twin = facts.standings[kind], facts.twins.get(kind)
    if standing.probe:
        return f"{standing.reason}; to settle it, read what the code does with the column"
    if standing.blind_spot:
        seen = standing.mitigation
        return f"{seen.path}; {standing.reason}" if seen and seen.status == "undetermined" else standing.reason
    if twin:
        return f"{standing.reason}; replay did not settle it: {twin.effect}"
    testable = standing.mitigation and standing.mitigation.handles
    return f"{standing.reason}; to settle it, {'run it with --replay' if testable else 'read the code there'}"
