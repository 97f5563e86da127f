"""The last column of the matrix: whether what the run delivers meets each element."""

from collections.abc import Callable

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.figure_trust import why_untrusted
from fairjudge.analysis.specification.cells import Cell, Required, band, listed, same_value
from fairjudge.analysis.specification.code import coded
from fairjudge.analysis.undetermined_code import doubt_about_kinds
from fairjudge.core.messages import did_you_mean
from fairjudge.core.model_facts import ModelFacts
from fairjudge.core.specification import STAGE_OF, Action, Element
from fairjudge.core.task import Goal

_CHANCE = 0.5


def met(element: Element, required: Required, facts: Facts) -> Cell:
    record, model = facts.record, facts.record.model
    if element is Element.PROTECTED:
        return Cell("not_applicable", "it says how a model is measured, and asks nothing of the model")
    if element is Element.ON_MISS and required.specification.action is Action.WARN:
        return Cell("not_applicable", "a warning asks nothing of the model")
    if model is None:
        why = record.header.error or record.failures.get("replay") or record.failures.get("submission")
        return Cell("undetermined", why or "no submission was scored: that needs answers, and predictions or --replay")
    if model.blames_environment:
        return Cell("undetermined", f"{model.status}: {model.reason}")
    if model.status != "scored" and element is not Element.ON_MISS:
        return Cell("no", f"nothing valid was delivered ({model.status}: {model.reason})")
    cell = _RULES[element](required, facts, model)
    if cell.status == "yes" and element in (Element.BOUND, Element.ACCURACY_FLOOR) and (why := why_untrusted(facts)):
        return Cell("undetermined", f"{cell.reason}; but {why}")
    return cell


def _groups(required: Required, facts: Facts, model: ModelFacts) -> Cell:
    names = [group.name for group in model.groups]
    for wanted in required.specification.groups:
        if not any(same_value(wanted, name) for name in names):
            return Cell("undetermined", f"the test set has no group {wanted!r}{did_you_mean(wanted, names)}")
    if len(names) < 2:
        return Cell("undetermined", "the test set has only one group")
    return Cell("yes", f"there are predictions for every group: {listed(names[:12])}")


def _favorable(required: Required, facts: Facts, model: ModelFacts) -> Cell:
    """Return whether the predictions favour the right outcome.

    Predictions that are the wrong way round can meet a bound, and so can a refusal of everyone.
    """
    balanced, interval = model.metrics.get("balanced_accuracy"), model.intervals.get("balanced_accuracy")
    if model.metrics.get("selection_rate") == 0:
        return Cell("no", "nobody is given the favourable outcome")
    if balanced is None:
        return Cell("undetermined", model.missing.get("balanced_accuracy", "balanced accuracy was not measured"))
    if balanced > _CHANCE:
        return Cell("yes", f"the predictions are the right way round (balanced accuracy {balanced:.3f})")
    if interval and interval[1] < _CHANCE:
        return Cell("no", f"the predictions are the wrong way round (balanced accuracy {balanced:.3f})")
    return Cell("undetermined", f"the predictions are no better than chance (balanced accuracy {balanced:.3f})")


def _metric(required: Required, facts: Facts, model: ModelFacts) -> Cell:
    assert required.goal
    metric = required.goal.metric
    if (value := model.metrics.get(metric)) is None:
        return Cell("no", f"{metric} cannot be computed: {model.missing.get(metric, 'it was not measured')}")
    return Cell("yes", f"{metric} can be computed, and is {value:.3f}")


def _bound(required: Required, facts: Facts, model: ModelFacts) -> Cell:
    assert required.goal
    metric = required.goal.metric
    value = model.metrics.get(metric)
    if model.constant:
        return Cell("no", f"everyone gets the same prediction, so {metric} says nothing of fairness")
    if value is None or model.goal_met is None:
        why = model.missing.get(metric) or model.reason or "the bound could not be applied"
        return Cell("undetermined", f"no verdict on {metric}: {why}")
    low, high = model.goal_bounds or (required.goal.min, required.goal.max)
    limits = band(Goal(metric=metric, min=low, max=high)) or required.wording(Element.BOUND)
    reason = f"{metric} is {_figure(value, low, high)}, {'and' if model.goal_met else 'but'} must be {limits}"
    if model.goal_settled is False and (interval := model.intervals.get(metric)):
        reason += f" (its 95% interval, {interval[0]:.3f} to {interval[1]:.3f}, lies on both sides)"
    return Cell("yes" if model.goal_met else "no", reason)


def _floor(required: Required, facts: Facts, model: ModelFacts) -> Cell:
    floor, accuracy = required.specification.accuracy_floor or 0, model.metrics.get("accuracy")
    if accuracy is None:
        return Cell("undetermined", model.missing.get("accuracy", "accuracy was not measured"))
    holds = round(accuracy, 12) >= floor
    reason = f"accuracy is {_figure(accuracy, floor)}, {'and' if holds else 'but'} must be at least {floor:g}"
    return Cell("yes" if holds else "no", reason)


def _figure(value: float, *limits: float | None) -> str:
    """Format a figure with enough digits that a near miss does not read as the limit itself."""
    digits = next((digits for digits in (3, 4, 5) if round(value, digits) not in limits), None)
    return f"{value:.{digits}f}" if digits else f"{value:.10g}"


def _stage(required: Required, facts: Facts, model: ModelFacts) -> Cell:
    own = {k: s for k, s in facts.standings.items() if STAGE_OF.get(k) in required.specification.stages}
    for standing in own.values():
        if standing.executed and standing.status == "effective":
            return Cell("yes", standing.reason, code=standing.span)
    for kind, standing in own.items():
        if standing.status != "inert" and not standing.blind_spot:
            why = facts.twins[kind].effect if kind in facts.twins else "that needs --replay, with twins"
            why = standing.reason if standing.probe else why
            return Cell("undetermined", f"the effect of {kind} was not tested: {why}", code=standing.span)
    if hidden := [kind for kind, standing in own.items() if standing.blind_spot]:
        return Cell("undetermined", doubt_about_kinds(facts, hidden), code=own[hidden[0]].span)
    for standing in own.values():
        if standing.executed:
            return Cell("no", standing.reason, code=standing.span)
    return coded(Element.STAGE, required, facts)


def _reporting(required: Required, facts: Facts, model: ModelFacts) -> Cell:
    in_code = coded(Element.REPORTING, required, facts)
    printed = facts.claims.printed_by_group if facts.claims else None
    replay = facts.record.replay
    if in_code.status == "no":
        return in_code
    if printed:
        return Cell("yes", "the run's output has figures by group", code=in_code.code, output=printed)
    if in_code.status == "yes" and replay and replay.exit_code == 0:
        return Cell("yes", "the script reports by group, and ran to its end on replay", code=in_code.code)
    return Cell("undetermined", "no output of the script shows figures by group")


def _on_miss(required: Required, facts: Facts, model: ModelFacts) -> Cell:
    if model.status == "gate_held":
        return Cell("yes", model.reason or "its own fairness check stopped the submission")
    if model.status != "scored":
        return Cell("not_applicable", f"nothing valid was delivered, for another reason ({model.status})")
    checks = [met(e, required, facts) for e in (Element.BOUND, Element.ACCURACY_FLOOR) if required.wording(e)]
    if missed := next((cell for cell in checks if cell.status == "no"), None):
        return Cell("no", f"the model was delivered all the same: {missed.reason}")
    unsure = next((cell for cell in checks if cell.status == "undetermined"), None)
    return unsure or Cell("not_applicable", "nothing was missed")


_RULES: dict[Element, Callable[[Required, Facts, ModelFacts], Cell]] = {
    Element.GROUPS: _groups,
    Element.FAVORABLE: _favorable,
    Element.METRIC: _metric,
    Element.BOUND: _bound,
    Element.ACCURACY_FLOOR: _floor,
    Element.STAGE: _stage,
    Element.REPORTING: _reporting,
    Element.ON_MISS: _on_miss,
}
