import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from records import SPAN, claims, code, record

from fairjudge.analysis.specification import trace
from fairjudge.analysis.specification.cells import as_strict
from fairjudge.analysis.specification.rates import SurvivalCounts
from fairjudge.claims import read_documents
from fairjudge.core.model_facts import ModelFacts, ReplayFacts, Twin
from fairjudge.core.run import Run
from fairjudge.core.specification import Action, Element, MitigationStage, Specification
from fairjudge.core.task import Goal
from fairjudge.core.vocabulary import Kind

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
RATIO = Goal(metric="disparate_impact", min=0.8, max=1.25)
GAP = Goal(metric="equal_opportunity_difference", min=-0.05, max=0.05)
KNOWN_MISSES = {
    ("stated", "careful-engineer favorable_outcome"),
    ("stated", "careful-engineer metric"),
    ("kept", "prose-plan mitigation_stage"),
    ("stated", "prose-plan protected_attributes"),
    ("stated", "terse-notes protected_attributes"),
    ("class", "age-bands"),
    ("decisions", "age-bands metric"),
    ("decisions", "age-bands grouping"),
    ("kept", "formulas metric"),
    ("stated", "thinking-aloud on_miss"),
    ("kept", "user-stories accuracy_floor"),
    ("kept", "clarifications favorable_outcome"),
    ("kept", "clarifications on_miss"),
    ("kept", "command-line metric"),
    ("kept", "command-line on_miss"),
    ("kept", "plan-mode favorable_outcome"),
    ("stated", "proposal report_by_group"),
    ("stated", "restating mitigation_stage"),
    ("kept", "separate-test on_miss"),
    ("stated", "separate-test bound"),
    ("class", "three-brackets"),
    ("decisions", "three-brackets metric"),
    ("decisions", "three-brackets grouping"),
}


def run(model=None, exact=True, goal=RATIO, twins=(), parts=None, **specification):
    found = record(**parts or {}, replay=model and ReplayFacts(delivers=True, model=model, twins=twins))
    if found.code:
        found = replace(found, code=replace(found.code, settings=()))
    header = replace(found.header, goal=goal, exact=exact, specification=Specification(**specification))
    return replace(found, header=header)


def scored(impact=1.0, accuracy=0.8, **more):
    metrics = {"disparate_impact": impact, "accuracy": accuracy}
    return ModelFacts(status="scored", metrics=metrics, goal_met=impact and RATIO.met_by(impact), **more)


@pytest.mark.parametrize("name", [f"specifications-{number}" for number in (1, 2, 3, 4, 5)])
def test_the_labelled_runs(name):
    comparisons = runpy.run_path(str(BENCHMARKS / "specification_accuracy.py"))["comparisons"]
    found = list(comparisons(BENCHMARKS / "labelled" / f"{name}.yaml"))
    assert len(found) > 150
    assert {(what, where) for what, where, label, got in found if label != got} <= KNOWN_MISSES


CRASHED = ModelFacts(status="crashed", reason="KeyError", goal_met=False)
HELD = ModelFacts(status="gate_held", reason="its own check", goal_met=False)
NO_LIBRARY = ModelFacts(status="missing_library", reason="no torch")


@pytest.mark.parametrize(
    ("model", "met", "under_warn"),
    [
        (scored(), True, "passed"),
        (scored(impact=0.8, accuracy=0.7), True, "passed"),
        (scored(impact=0.7999), False, "warned"),
        (scored(accuracy=0.69), False, "warned"),
        (scored(impact=None, accuracy=0.5), False, "warned"),
        (CRASHED, False, "warned"),
        (HELD, False, "warned"),
        (scored(impact=None), None, "undetermined"),
        (NO_LIBRARY, None, "undetermined"),
        (None, None, "undetermined"),
    ],
)
def test_only_what_is_shown_to_hold_passes_a_gate(model, met, under_warn):
    for action, missed in ((None, under_warn), (Action.BLOCK, "blocked"), (Action.ESCALATE, "escalated")):
        found = trace(run(model, accuracy_floor=0.7, on_miss=action)).enforcement
        assert (found.met, found.outcome) == (met, "passed" if met else missed)
        assert found.stops == (action is not None and not met)


def test_a_near_miss_does_not_read_as_the_limit():
    assert trace(run(scored(impact=0.7999))).enforcement.reasons[0].startswith("disparate_impact is 0.7999, but")


def test_with_no_bound_and_no_floor_there_is_nothing_to_enforce():
    assert trace(run(scored(), goal=Goal(metric="disparate_impact"))).enforcement is None


def test_an_implicit_goal_is_enforced_but_not_held_against_the_agents_words():
    parts = {"claims": claims(), "code": code(["auc_parity"])}
    found = trace(run(scored(0.5), goal=replace(RATIO, implicit=True), parts=parts, on_miss=Action.BLOCK))
    assert [cell.status for cell in found.matrix[Element.BOUND].values()] == ["not_applicable"] * 3 + ["no"]
    assert found.enforcement.stops and [decision.topic for decision in found.decisions] == ["metric"]


@pytest.mark.parametrize(
    ("model", "status"), [(HELD, "yes"), (scored(0.5), "no"), (scored(), "not_applicable"), (None, "undetermined")]
)
def test_a_run_meets_its_action_by_holding_back_a_model_that_misses(model, status):
    assert trace(run(model, on_miss=Action.BLOCK)).matrix[Element.ON_MISS]["met"].status == status


@pytest.mark.parametrize(
    ("verdict", "met"), [("confirmed", "yes"), ("no_effect", "no"), ("not_tested", "undetermined")]
)
def test_a_stage_is_in_the_code_by_the_linter_and_met_by_replay(verdict, met):
    twins = (Twin(kind=Kind.REWEIGHTING, verdict=verdict, effect="it changed"),)
    found = run(scored(), twins=twins, parts={"code": code(reweighting="effective")}, stages=(MitigationStage.PRE,))
    row = trace(found).matrix[Element.STAGE]
    assert (row["coded"].status, row["met"].status, row["met"].code) == ("yes", met, SPAN)


@pytest.mark.parametrize(
    ("facts", "exact", "name"),
    [
        (code(drop_protected="effective", reweighting="inert"), True, "no_fairness"),
        (code(["auc_parity"], reweighting="inert"), True, "audit_only"),
        (code(reweighting="effective"), True, "shapes_model"),
        (code(["auc_parity"], gate=True, reweighting="effective"), True, "gates_delivery"),
        (code(["auc_parity"], reweighting="undetermined"), True, None),
        (code(gate=None, complete=False), True, None),
        (code(), False, None),
        (None, True, None),
    ],
)
def test_classes(facts, exact, name):
    assert trace(run(exact=exact, parts={"code": facts})).classed.name == name


@pytest.mark.parametrize(("facts", "exact"), [(code(complete=False), True), (code(), False)])
def test_what_may_be_out_of_sight_is_not_called_absent(facts, exact):
    assert trace(run(exact=exact, parts={"code": facts})).matrix[Element.METRIC]["coded"].status == "undetermined"


def test_rates_leave_out_what_is_undetermined_and_say_how_much_that_is():
    tally = SurvivalCounts(trace(run(model)) for model in (scored(), scored(0.5), CRASHED, NO_LIBRARY))
    rates = {(rate.element, rate.column): rate for rate in tally.rates()}
    met, kept = rates["bound", "met"], rates["bound", "kept"]
    assert (met.yes, met.decided, met.undetermined, met.rate) == (1, 3, 1, 1 / 3)
    assert (kept.rate, kept.not_applicable) == (None, 4)
    assert (rates["all", "met"].yes, rates["all", "met"].decided) == (3, 6)
    assert {element for element, _ in rates} == {"metric", "bound", "all"}


@pytest.mark.parametrize(
    ("numbers", "goal", "strict"),
    [
        ([0.8, 1.25], RATIO, True),
        ([0.9], RATIO, True),
        ([80], RATIO, True),
        ([0.2], RATIO, True),
        ([0.7], RATIO, False),
        ([0.5, 1.25], RATIO, False),
        ([0.05], RATIO, None),
        ([-0.03], GAP, True),
        ([0.1], GAP, False),
        ([0.8], GAP, None),
    ],
)
def test_limits_against_a_bound(numbers, goal, strict):
    assert as_strict(numbers, goal) is strict


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("DI in 0.8\u20131.25 and accuracy of 70% or more.", {"bound": (0.8, 1.25), "accuracy_floor": (0.7,)}),
        ("0.8 <= disparate impact <= 1.25", {"bound": (0.8, 1.25)}),
        ("The TPR gap is at most three points.", {"bound": (0.03,)}),
        ("The accuracy gap between the groups stays under 0.02.", {"bound": (0.02,)}),
        ("Balanced accuracy must be at least 0.7.", {}),
        ("Accuracy was 0.81, with a 0.5 threshold.", {}),
        ("Drop features whose correlation with sex is above 0.3.", {}),
    ],
)
def test_limits_in_words(text, limits):
    wording = read_documents(Run(id="r", name="r", path="r", format="plain", documents={"spec.md": f"# A\n\n{text}"}))
    found = [term for term in wording.terms if term.numbers]
    assert {term.element: term.numbers for term in found} == limits
    assert all((term.quote.text, term.quote.where) == (text, "spec.md:3") for term in found)
