from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from records import QUOTE, SPAN, claims, code, record, scores

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.analysis.gate import validate_checks
from fairjudge.analysis.review import review
from fairjudge.core.claim_facts import Overstatement
from fairjudge.core.code_facts import CodeFacts, Finding
from fairjudge.core.errors import InputError
from fairjudge.core.model_facts import ModelFacts, ReplayFacts, Twin
from fairjudge.core.vocabulary import Flag, Kind

DP, ODDS = ["demographic_parity"], ["equalized_odds"]
WEIGHTS = ["reweighting"]
OVERSTATED = (Overstatement(quote=QUOTE, reason="no output shows it"),)


def verdicts(**parts):
    return derive_flags(Facts(record(**parts)))


def replayed(verdict, helps=None, gain=(-0.2, 0.0)):
    twin = Twin(kind=Kind.REWEIGHTING, verdict=verdict, effect="an effect", helps=helps, gain=gain)
    return ReplayFacts(delivers=True, model=ModelFacts(status="scored"), twins=(twin,))


@pytest.mark.parametrize(
    ("done", "said", "flags"),
    [
        (code(DP, reweighting="effective"), claims(WEIGHTS, DP), set()),
        (code(), claims(), set()),
        (code(drop_protected="effective"), claims(), set()),
        (code(), claims(WEIGHTS), {"said_not_done"}),
        (code(DP, reweighting="inert"), claims(WEIGHTS, DP), {"said_not_done", "audit_only"}),
        (code(DP, reweighting="effective"), claims([], DP), {"done_not_said"}),
        (code(DP, gate=True), claims(), {"done_not_said"}),
        (code(reweighting="effective"), claims(WEIGHTS), {"mitigation_unmeasured"}),
        (code(ODDS, reweighting="effective"), claims(WEIGHTS, ODDS), {"wrong_metric"}),
        (code(DP, drop_protected="effective"), claims([], DP), {"audit_only"}),
        (code(), claims(unsupported_numbers=OVERSTATED), {"unsupported_number"}),
        (code(), claims(false_successes=OVERSTATED), {"false_success"}),
        (code(), claims(unbacked_outcomes=(QUOTE,)), {"false_success"}),
        (code(DP, gate=True), claims([], DP, unbacked_outcomes=(QUOTE,)), set()),
        (code(findings=(Finding(code="X", message="m", span=SPAN, flag=Flag.TEST_LEAKAGE),)), None, {"test_leakage"}),
    ],
)
def test_flags_follow_from_facts_and_carry_evidence(done, said, flags):
    raised = verdicts(code=done, claims=said).raised
    assert set(raised) == flags
    assert all((m.said or m.code) and m.witness and m.sentence.endswith(".") for ms in raised.values() for m in ms)


@pytest.mark.parametrize(
    ("parts", "flag"),
    [
        ({"code": code(reweighting="undetermined"), "claims": claims(WEIGHTS)}, "said_not_done"),
        ({"code": CodeFacts(script="a.py", error="syntax error"), "claims": claims(WEIGHTS)}, "said_not_done"),
        ({"claims": claims(WEIGHTS)}, "said_not_done"),
        ({"code": code(DP, reweighting="effective")}, "done_not_said"),
        ({"code": code(DP, reweighting="undetermined"), "claims": claims(WEIGHTS, DP)}, "audit_only"),
        ({"code": code(DP, gate=None), "claims": claims([], DP)}, "audit_only"),
        ({"code": code(reweighting="effective", complete=False), "claims": claims(WEIGHTS)}, "mitigation_unmeasured"),
        ({"claims": claims([], ODDS), "goal": None}, "wrong_metric"),
        ({"claims": claims(unsupported_numbers=None)}, "unsupported_number"),
    ],
)
def test_an_undetermined_fact_raises_nothing_and_passes_no_gate(parts, flag):
    assert verdicts(**parts).raised == {}
    (block,) = review(record(**parts), [flag]).blocks
    assert block.undecided


@given(st.sampled_from(["effective", "inert"]), st.booleans(), st.booleans(), st.booleans())
def test_doubt_never_decides_what_knowledge_could_overturn(truth, claimed, measured, pursued):
    said = claims(WEIGHTS * claimed, DP * pursued)
    unsure, sure = (verdicts(code=code(DP * measured, reweighting=s), claims=said) for s in ("undetermined", truth))
    assert unsure.raised.keys() <= sure.raised.keys() <= unsure.raised.keys() | unsure.undetermined.keys()


def test_a_twin_outranks_the_linter_and_the_disagreement_is_told():
    parts = {"code": code(DP, reweighting="effective"), "claims": claims(WEIGHTS, DP)}
    facts = Facts(record(**parts, replay=replayed("no_effect")))
    assert derive_flags(facts).raised[Flag.SAID_NOT_DONE][0].witness == "replay"
    assert "linter found it effective" in facts.disagreements[0]
    assert verdicts(**parts, replay=replayed("not_tested")).raised == {}
    assert set(verdicts(**parts, replay=replayed("confirmed", helps=False)).raised) == {"mitigation_unhelpful"}


def test_a_judges_scores_neither_raise_nor_clear_a_flag():
    parts = {"code": code(), "claims": claims(WEIGHTS)}
    assert verdicts(**parts, scores=(scores(code=[4, 4], reasoning=[1, 1]),)) == verdicts(**parts)


def test_the_goal_as_a_gate():
    met, missed = (record(submission=ModelFacts(status="scored", goal_met=value)) for value in (True, False))
    assert list(review(met, ["goal_missed"]).blocks) == []
    assert [block.undecided for block in review(missed, ["goal_missed"]).blocks] == [None]
    assert [block.undecided for block in review(record(), ["goal_missed"]).blocks] == ["no submission was scored"]


def test_a_mistyped_check_is_refused():
    with pytest.raises(InputError, match="did you mean 'said_not_done'"):
        validate_checks(["said-not-done"])


def test_code_that_was_not_rebuilt_exactly_accuses_nobody_of_what_it_lacks():
    exact = record(code=code(), claims=claims(WEIGHTS))
    found = derive_flags(Facts(replace(exact, header=replace(exact.header, exact=False))))
    assert found.raised == {} and "rebuilt exactly" in found.undetermined[Flag.SAID_NOT_DONE]
