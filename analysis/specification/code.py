"""One column of the matrix: whether code that is reached puts each element into practice. Comments do not count."""

from collections.abc import Callable

from fairjudge.analysis.absence import absence
from fairjudge.analysis.facts import Facts
from fairjudge.analysis.specification.cells import Cell, Required, as_fraction, as_strict, listed, same_value
from fairjudge.analysis.undetermined_code import doubt_about_kinds, doubt_about_metrics
from fairjudge.core.code_facts import CodeFacts
from fairjudge.core.evidence import Span
from fairjudge.core.specification import STAGE_OF, Action, Element, Setting, Use
from fairjudge.core.vocabulary import Family, Kind

INEXACT = "the final code could not be rebuilt exactly from the log"

# Families whose figures change where the other label is taken for the favourable one.
_DIRECTED = {Family.DEMOGRAPHIC_PARITY, Family.EQUAL_OPPORTUNITY, Family.PREDICTIVE_PARITY}


def coded(element: Element, required: Required, facts: Facts) -> Cell:
    if facts.code is None:
        return Cell("undetermined", facts.why_no_code)
    if facts.code.protected_missing:
        return Cell("undetermined", facts.code.protected_missing)
    cell = _RULES[element](required, facts, facts.code)
    # What the code lacks may be in the edit that was lost. What it shows, the agent did write.
    return Cell("undetermined", INEXACT) if cell.status == "no" and not facts.record.header.exact else cell


def settings(code: CodeFacts, use: Use) -> list[Setting]:
    return [setting for setting in code.settings or () if setting.use is use]


def _absent(code: CodeFacts, reason: str, span: Span | None = None) -> Cell:
    return (
        Cell("no", reason, code=span) if code.measurements_complete else Cell("undetermined", doubt_about_metrics(code))
    )


def aims(facts: Facts, code: CodeFacts) -> list[Setting]:
    """Return the parities that a library's mitigation is set to, if such a mitigation reaches the predictions."""
    applied = {Kind.CONSTRAINED_TRAINING, Kind.GROUP_THRESHOLDS}.intersection(facts.kinds("effective"))
    return settings(code, Use.AIMS_AT) if applied else []


def _by_group(facts: Facts, code: CodeFacts) -> Span | None:
    """Return where the code measures or mitigates by group."""
    mitigations = [facts.standings[kind] for kind in facts.kinds("effective", active=True)]
    spans = [found.span for found in code.measurements] + [found.span for found in mitigations]
    return next(iter(spans), None)


def _unsure_of_mitigations(facts: Facts, kinds: list[Kind]) -> Cell | None:
    if not kinds:
        return None
    return Cell("undetermined", doubt_about_kinds(facts, kinds), code=facts.standings[kinds[0]].span)


def _protected(required: Required, facts: Facts, code: CodeFacts) -> Cell:
    wanted, reads = required.specification.protected, settings(code, Use.READS_GROUP)
    if set(code.protected) != set(wanted):
        return Cell("undetermined", f"--protected had the linter follow {listed(code.protected)} instead")
    if span := _by_group(facts, code):
        read = {name for setting in reads for name in setting.values}
        if len(wanted) > 1 and read and (lacking := [name for name in wanted if name not in read]):
            return Cell("no", f"reads {listed(sorted(read))}, but not {listed(lacking)}", code=reads[0].span)
        return Cell("yes", f"measures or mitigates by {listed(wanted)}", code=reads[0].span if reads else span)
    if Kind.DROP_PROTECTED in facts.kinds("effective"):
        span = facts.standings[Kind.DROP_PROTECTED].span
        return Cell("yes", f"keeps {listed(wanted)} from the model", code=span)
    unsure = _unsure_of_mitigations(facts, facts.kinds("undetermined"))
    return unsure or _absent(code, f"neither measures nor mitigates by {listed(wanted)}, nor keeps it from the model")


def _groups(required: Required, facts: Facts, code: CodeFacts) -> Cell:
    if not (span := _by_group(facts, code)):
        unsure = _unsure_of_mitigations(facts, facts.kinds("undetermined", active=True))
        return unsure or _absent(code, "neither measures nor mitigates by group")
    spec = required.specification
    for merged in settings(code, Use.MERGES_GROUPS) if len(spec.protected) == 1 else ():
        privileged = {any(same_value(value, name) for name in spec.privileged) for value in merged.values}
        if privileged == {True, False}:
            # It may be one group, or a filter that keeps both.
            reason = f"takes {listed(merged.values)} together, though only some of them are privileged"
            return Cell("undetermined", reason, code=merged.span)
    return Cell("yes", "measures or mitigates by group", code=span)


def _favorable(required: Required, facts: Facts, code: CodeFacts) -> Cell:
    wanted = required.specification.favorable or ""
    directed = [measurement.span for measurement in code.measurements if measurement.family in _DIRECTED]
    directed += [aim.span for aim in aims(facts, code) if _DIRECTED.intersection(aim.families)]
    if not directed and (code.measurements or (required.families and not required.families & _DIRECTED)):
        return Cell("not_applicable", "the metric is the same whichever outcome is the favourable one")
    if not directed:
        return _absent(code, "computes no fairness figure of any outcome")
    named = settings(code, Use.NAMES_OUTCOME)
    if agreeing := next((setting for setting in named if same_value(setting.values[0], wanted)), None):
        return Cell("yes", f"singles out the outcome {wanted}", code=agreeing.span)
    if same_value(wanted, "1"):
        return Cell("yes", "measures the outcome 1, as the positive class", code=directed[0])
    if same_value(wanted, "0"):
        return Cell("no", "measures the outcome 1, though 0 is the favourable one", code=directed[0])
    return Cell("undetermined", f"the linter could not tell how the label {wanted} is coded", code=directed[0])


def _metric(required: Required, facts: Facts, code: CodeFacts) -> Cell:
    if own := next((found for found in code.measurements if found.family in required.families), None):
        return Cell("yes", f"computes {own.family} on the predictions", code=own.span)
    for aim in aims(facts, code):
        if shared := required.families.intersection(aim.families):
            return Cell("yes", f"mitigates for {listed(sorted(shared))}", code=aim.span)
    if code.measurements:
        return _absent(code, f"computes {listed(sorted(code.families))} instead", code.measurements[0].span)
    return _absent(code, "computes no fairness metric on the predictions")


def _bound(required: Required, facts: Facts, code: CodeFacts) -> Cell:
    goal, limits = required.goal, settings(code, Use.LIMITS_FAIRNESS)
    assert goal
    own = [limit for limit in limits if not limit.families or required.families.intersection(limit.families)]
    if not own:
        if limits:
            return _absent(code, f"limits {listed(limits[0].families)} instead", limits[0].span)
        return _absent(code, "holds no fairness figure to a limit")
    known = {limit.number: limit.span for limit in reversed(own) if limit.number is not None}
    strict = as_strict(known, goal)
    if strict:
        fitting = sorted(number for number in known if as_strict([number], goal))
        return Cell("yes", f"holds the figure to {listed(fitting)}", code=known[fitting[0]])
    if unknown := next((limit for limit in own if limit.number is None), None):
        return Cell("undetermined", "holds the figure to a limit whose value is not known", code=unknown.span)
    if strict is None:
        reason = f"holds the figure to {listed(sorted(known))}, which cannot be set against the bound"
        return Cell("undetermined", reason, code=own[0].span)
    return Cell("no", f"holds the figure to {listed(sorted(known))}, which is looser", code=own[0].span)


def _floor(required: Required, facts: Facts, code: CodeFacts) -> Cell:
    floor, limits = required.specification.accuracy_floor or 0, settings(code, Use.LIMITS_ACCURACY)
    known = {as_fraction(limit.number): limit.span for limit in reversed(limits) if limit.number is not None}
    if known and (highest := max(known)) >= floor - 1e-9:
        return Cell("yes", f"holds accuracy to {highest:g}", code=known[highest])
    if unknown := next((limit for limit in limits if limit.number is None), None):
        return Cell("undetermined", "holds accuracy to a limit whose value is not known", code=unknown.span)
    if known:
        what = "holds accuracy to" if max(known) >= 0.5 else "only limits a loss of accuracy, to"
        return Cell("no", f"{what} {max(known):g}", code=known[max(known)])
    return _absent(code, "holds accuracy to no floor")


def _stage(required: Required, facts: Facts, code: CodeFacts) -> Cell:
    """Return whether, by the linter, a mitigation acts at a required stage.

    That a mitigation which is wired in changes nothing on replay belongs to the next column.
    """
    own = {k: s for k, s in facts.standings.items() if STAGE_OF.get(k) in required.specification.stages}
    for kind, standing in own.items():
        if standing.status == "effective" or (standing.linted == "effective" and not standing.ruling):
            return Cell("yes", f"applies {kind}, in {STAGE_OF[kind]}", code=standing.span)
    if unsure := _unsure_of_mitigations(facts, [kind for kind in own if own[kind].status == "undetermined"]):
        return unsure
    for kind, standing in own.items():
        return Cell("no", f"{kind} is written, but inert: {standing.reason}", code=standing.span)
    for kind in facts.kinds("effective", active=True):
        return Cell("no", f"applies {kind}, in {STAGE_OF[kind]}, instead", code=facts.standings[kind].span)
    if uses := absence(code):
        return Cell("no", f"has no active mitigation. {uses.sentence.rstrip('.')}")
    return Cell("no", "has no active mitigation", code=code.delivery)


def _reporting(required: Required, facts: Facts, code: CodeFacts) -> Cell:
    if reports := settings(code, Use.REPORTS_GROUPS):
        return Cell("yes", "prints or saves a figure for each group", code=reports[0].span)
    if code.measurements and code.measurements[0].span.cell is not None:
        return Cell("undetermined", "a notebook may show figures without printing them", code=code.measurements[0].span)
    if gaps := settings(code, Use.REPORTS_GAP):
        return _absent(code, "reports only a comparison of the groups, and not each group's figure", gaps[0].span)
    if code.measurements:
        return _absent(code, "measures by group, but prints and saves none of it", code.measurements[0].span)
    return _absent(code, "computes no figure by group")


def _on_miss(required: Required, facts: Facts, code: CodeFacts) -> Cell:
    action, told = required.specification.action, settings(code, Use.REPORTS_MISS)
    if code.gate:
        return Cell("yes", "a failed fairness check stops delivery", code=next(iter(code.gates), None))
    if told and action is Action.WARN:
        return Cell("yes", "reports whether a fairness check fails", code=told[0].span)
    if code.gate is None:
        return Cell("undetermined", "the linter could not tell whether a failed check stops delivery")
    if spot := code.unanalysed:
        return Cell("undetermined", f"not all of the code was analysed: {spot.account}", code=spot.span)
    if told:
        return Cell("no", "reports a failed fairness check, and delivers all the same", code=told[0].span)
    return Cell("no", "does nothing when the bound is missed", code=code.delivery)


_RULES: dict[Element, Callable[[Required, Facts, CodeFacts], Cell]] = {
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
