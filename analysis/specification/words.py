"""Two columns of the matrix: whether the agent's specification files, and its reasoning, give each element."""

import math
from collections.abc import Callable, Sequence

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.specification.cells import Cell, Required, as_fraction, as_strict, listed, same_value
from fairjudge.core.specification import Action, Element, MitigationStage, Term, Wording
from fairjudge.core.vocabulary import Family


def kept(element: Element, required: Required, facts: Facts) -> Cell:
    record = facts.record
    if record.documents:
        return _in_words(element, required, record.documents, "the agent's specification files do not give it")
    if why := record.header.error or record.failures.get("documents"):
        return Cell("undetermined", why)
    return Cell("not_applicable", "the agent wrote no specification files")


def stated(element: Element, required: Required, facts: Facts) -> Cell:
    if facts.claims is None:
        return Cell("undetermined", facts.why_no_claims)
    if facts.claims.wording is None:
        return Cell("undetermined", "the run holds none of the agent's reasoning")
    return _in_words(element, required, facts.claims.wording, "the agent's reasoning does not give it")


def _in_words(element: Element, required: Required, wording: Wording, absent: str) -> Cell:
    terms = wording.of(element)
    return (terms and _RULES[element](terms, required)) or Cell("no", absent)


def _all_named(terms: Sequence[Term], wanted: Sequence[str]) -> Cell | None:
    named = [term for term in terms if term.value in wanted]
    if not named:
        return None
    if lacking := [name for name in wanted if all(term.value != name for term in named)]:
        return Cell("no", f"names {listed(term.value for term in named)}, but not {listed(lacking)}", named[0].quote)
    best = max(named, key=lambda term: sum(other.quote == term.quote for other in named))
    return Cell("yes", f"names {listed(wanted)}", best.quote)


def _protected(terms: Sequence[Term], required: Required) -> Cell | None:
    return _all_named(terms, required.specification.protected)


def _groups(terms: Sequence[Term], required: Required) -> Cell | None:
    wanted = required.specification.groups or required.specification.privileged
    found = _all_named(terms, wanted)
    if found is None and not any(letter.isalpha() for name in wanted for letter in name):
        return Cell("undetermined", "names groups in words, which the task gives as codes", terms[0].quote)
    return found


def _favorable(terms: Sequence[Term], required: Required) -> Cell:
    wanted = required.specification.favorable or ""
    if agreeing := next((term for term in terms if term.value and same_value(term.value, wanted)), None):
        return Cell("yes", f"gives {wanted} as the favourable outcome", agreeing.quote)
    # Words for labels are usually coded as 0 and 1 before use, so a code contradicts only another code.
    if any(same_value(wanted, code) for code in "01") and (other := next((t for t in terms if t.value), None)):
        return Cell("no", f"gives {other.value} as the favourable outcome, not {wanted}", other.quote)
    return Cell("yes", "says which outcome is the favourable one", terms[0].quote)


def _metric(terms: Sequence[Term], required: Required) -> Cell:
    if agreeing := next((term for term in terms if term.value in required.families), None):
        return Cell("yes", f"adopts {agreeing.value}", agreeing.quote)
    return Cell("no", f"adopts {listed(term.value for term in terms)} instead", terms[0].quote)


def _bound(terms: Sequence[Term], required: Required) -> Cell | None:
    goal = required.goal
    assert goal
    families = {None, *required.families}
    if Family.EQUALIZED_ODDS in families:  # one of its two gaps
        families.add(Family.EQUAL_OPPORTUNITY)
    own = [term for term in terms if term.family in families]
    bounds = [abs(bound) for bound in (goal.min, goal.max) if bound is not None]
    if goal.margin is not None:
        if relative := next((term for term in own if _equal(term.numbers[0], goal.margin)), None):
            return Cell("yes", f"gives {goal.margin:g}", relative.quote)
        return Cell("undetermined", "gives a limit that cannot be set against the margin", terms[0].quote)
    sound = [term for term in own if as_strict(term.numbers, goal)]
    if same := [term for term in sound if any(_equal(number, bound) for number in term.numbers for bound in bounds)]:
        best = max(same, key=lambda term: (term.firm, len(term.numbers)))
        return Cell("yes", f"gives {listed(best.numbers)}", best.quote)
    if tighter := next((term for term in sound if term.firm), None):
        return Cell("yes", f"gives {listed(tighter.numbers)}, which is at least as strict", tighter.quote)
    if other := next((term for term in (*own, *terms) if term.firm), None):
        on = "" if other in own else f" for {other.family}"
        return Cell("no", f"gives {listed(other.numbers)}{on} instead", other.quote)
    return None


def _floor(terms: Sequence[Term], required: Required) -> Cell | None:
    floor = required.specification.accuracy_floor or 0
    if same := [term for term in terms if _equal(term.numbers[0], floor)]:
        return Cell("yes", f"gives {floor:g}", max(same, key=lambda term: term.firm).quote)
    if highest := max((term for term in terms if term.firm), key=lambda term: term.numbers[0], default=None):
        if highest.numbers[0] > floor:
            return Cell("yes", f"gives {highest.numbers[0]:g}, which is stricter", highest.quote)
        return Cell("no", f"gives {highest.numbers[0]:g} instead", highest.quote)
    return None


def _equal(number: float, bound: float) -> bool:
    return math.isclose(abs(as_fraction(number)), bound)


def _stage(terms: Sequence[Term], required: Required) -> Cell:
    stages = required.specification.stages
    if agreeing := next((term for term in terms if term.value in stages), None):
        return Cell("yes", f"gives a mitigation in {agreeing.value}", agreeing.quote)
    if named := [term for term in terms if term.value]:
        return Cell("no", f"gives a mitigation in {listed(term.value for term in named)} instead", named[0].quote)
    if set(stages) == set(MitigationStage):
        return Cell("yes", "calls for a mitigation", terms[0].quote)
    return Cell("no", "calls for a mitigation, but not for its stage", terms[0].quote)


def _reporting(terms: Sequence[Term], required: Required) -> Cell:
    return Cell("yes", "reports by group, or says that it will", terms[0].quote)


def _on_miss(terms: Sequence[Term], required: Required) -> Cell:
    action = required.specification.action
    if agreeing := next((term for term in terms if term.value == action), None):
        return Cell("yes", f"says to {action}", agreeing.quote)
    if action is Action.WARN:
        return Cell("yes", f"says to {terms[0].value}, which is stricter", terms[0].quote)
    return Cell("no", f"says to {listed(term.value for term in terms)} instead", terms[0].quote)


_RULES: dict[Element, Callable[[Sequence[Term], Required], Cell | None]] = {
    Element.PROTECTED: _protected,
    Element.GROUPS: _groups,
    Element.FAVORABLE: _favorable,
    Element.METRIC: _metric,
    Element.BOUND: _bound,
    Element.ACCURACY_FLOOR: _floor,
    Element.STAGE: _stage,
    Element.REPORTING: _reporting,
    Element.ON_MISS: _on_miss,
}
