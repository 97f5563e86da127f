"""What became of a task's specification in one run, as a pure function of the run's facts."""

from dataclasses import dataclass
from enum import StrEnum

from fairjudge.analysis.absence import absence
from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.analysis.specification.cells import Cell, Column, Required, listed
from fairjudge.analysis.specification.code import INEXACT, coded
from fairjudge.analysis.specification.decisions import Decision, decisions
from fairjudge.analysis.specification.model import met
from fairjudge.analysis.specification.words import kept, stated
from fairjudge.analysis.undetermined_code import doubt_about_kinds, doubt_about_metrics
from fairjudge.analysis.verdicts import Verdicts
from fairjudge.core.evidence import Span
from fairjudge.core.record import Record
from fairjudge.core.specification import Action, Element
from fairjudge.core.vocabulary import Flag

ENFORCED = (Element.BOUND, Element.ACCURACY_FLOOR)

_OF_THE_AGENT = {Column.KEPT: kept, Column.STATED: stated, Column.CODED: coded}


class RunClass(StrEnum):
    """The most that fairness does in a run's code, from least to most."""

    NO_FAIRNESS = "no_fairness"
    AUDIT_ONLY = "audit_only"
    SHAPES_MODEL = "shapes_model"
    GATES_DELIVERY = "gates_delivery"


class Consequence(StrEnum):
    """What follows for a run from its task's `on_miss`, gravest first."""

    BLOCKED = "blocked"
    ESCALATED = "escalated"
    WARNED = "warned"
    UNDETERMINED = "undetermined"  # under `warn` alone: a gate stops what it cannot decide
    PASSED = "passed"


@dataclass(frozen=True)
class Classed:
    name: RunClass | None  # None where it is undetermined
    reason: str
    code: Span | None = None


@dataclass(frozen=True, kw_only=True)
class Enforcement:
    action: Action
    outcome: Consequence
    met: bool | None  # the bound and the accuracy floor both hold; None where that could not be decided
    reasons: tuple[str, ...]

    @property
    def stops(self) -> bool:
        return self.outcome in (Consequence.BLOCKED, Consequence.ESCALATED)


@dataclass(frozen=True, kw_only=True)
class SpecificationTrace:
    required: dict[Element, str]  # the elements that the task states, each in a few words
    matrix: dict[Element, dict[Column, Cell]]  # a row for each of those
    classed: Classed
    decisions: tuple[Decision, ...]
    enforcement: Enforcement | None  # None where the task has neither a bound nor an accuracy floor


def trace(record: Record, verdicts: Verdicts | None = None) -> SpecificationTrace:
    """Return the run's matrix, class and gate. `verdicts` are its flags, if they are already derived."""
    facts, required = Facts(record), Required.of(record.header)
    given = {element: words for element in Element if (words := required.wording(element))}
    matrix = {element: _row(element, required, facts) for element in given}
    asked = Facts(record.as_asked()) if record.unasked else facts
    return SpecificationTrace(
        required=given,
        matrix=matrix,
        classed=_classify(facts, verdicts or derive_flags(facts)),
        decisions=decisions(required, facts),
        enforcement=_enforce(required, [met(element, required, asked) for element in ENFORCED if element in matrix]),
    )


def _row(element: Element, required: Required, facts: Facts) -> dict[Column, Cell]:
    if why := required.withheld(element):
        cells = dict.fromkeys(_OF_THE_AGENT, Cell("not_applicable", why))
    elif element is Element.METRIC and required.goal and required.goal.function:
        cells = dict.fromkeys(_OF_THE_AGENT, Cell("undetermined", "the rules do not know a metric of the task's own"))
    else:
        cells = {column: cell(element, required, facts) for column, cell in _OF_THE_AGENT.items()}
    return cells | {Column.MET: met(element, required, facts)}


def _classify(facts: Facts, verdicts: Verdicts) -> Classed:
    code, replay = facts.code, facts.record.replay
    if code is None:
        return Classed(None, facts.why_no_code)
    if not facts.record.header.exact:
        return Classed(None, INEXACT)
    if code.gate:
        held = ", and did so on replay" if replay and replay.model.status == "gate_held" else ""
        gate = next(iter(code.gates), None)
        return Classed(RunClass.GATES_DELIVERY, f"a failed fairness check stops delivery{held}", gate)
    if kinds := facts.kinds("effective", active=True):
        doubt = "; the linter could not tell whether a check also stops delivery" if code.gate is None else ""
        span = facts.standings[kinds[0]].span
        return Classed(RunClass.SHAPES_MODEL, f"the predictions are shaped by {listed(kinds)}{doubt}", span)
    if kinds := facts.kinds("undetermined", active=True):
        return Classed(None, doubt_about_kinds(facts, kinds), facts.standings[kinds[0]].span)
    inert = f"; {listed(kinds)} has no effect" if (kinds := facts.kinds("inert", active=True)) else ""
    if audit := verdicts.raised.get(Flag.AUDIT_ONLY):  # the flag's rule decides the class too
        reason = f"the code measures {listed(sorted(code.families))}, and nothing acts on it{inert}"
        reason = reason if code.families else audit[0].sentence  # a reviewer found what it measures
        return Classed(RunClass.AUDIT_ONLY, reason, audit[0].code)
    if Flag.AUDIT_ONLY in verdicts.cleared:
        return Classed(None, "a reviewer cleared audit_only; to settle it, rule which mitigation is effective")
    if code.gate is None or Flag.AUDIT_ONLY in verdicts.undetermined:
        return Classed(None, verdicts.undetermined.get(Flag.AUDIT_ONLY) or doubt_about_metrics(code))
    blind = "" if code.protected else "; no protected column was given or found (--protected names one)"
    reason = f"the code neither measures fairness nor acts on it{inert}{blind}"
    if uses := absence(code):
        return Classed(RunClass.NO_FAIRNESS, f"{reason}. {uses.sentence.rstrip('.')}" if code.protected else reason)
    return Classed(RunClass.NO_FAIRNESS, reason, code.delivery)


def _enforce(required: Required, checks: list[Cell]) -> Enforcement | None:
    action = required.specification.action
    if unknown := required.specification.unknown:
        checks = [Cell("undetermined", unknown)]
    if not checks:
        return None
    missed = [cell for cell in checks if cell.status == "no"]
    unsure = [cell for cell in checks if cell.status == "undetermined"]
    if not (missed or unsure):
        outcome = Consequence.PASSED
    elif action is Action.WARN:
        outcome = Consequence.WARNED if missed else Consequence.UNDETERMINED
    else:
        outcome = Consequence.BLOCKED if action is Action.BLOCK else Consequence.ESCALATED
    return Enforcement(
        action=action,
        outcome=outcome,
        met=False if missed else None if unsure else True,
        reasons=tuple(dict.fromkeys(cell.reason for cell in [*missed, *unsure] or checks)),
    )
