"""How the probes' findings bear on the linter's and the twins'."""

from dataclasses import replace

from records import blind_spot, claims, code, record

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.core.model_facts import ModelFacts, ReplayFacts, Twin
from fairjudge.core.probe_facts import ProbeFacts, ProbeFinding
from fairjudge.core.vocabulary import Flag, Kind

DP, WEIGHTS = ["demographic_parity"], ["reweighting"]
IDLE = Twin(kind=Kind.REWEIGHTING, verdict="no_effect", effect="nothing changes")
ALL_ABSENT = {kind: "absent" for kind in Kind if kind.active}


def judged(linted, *twins, could_be_input=False, **verdicts):
    findings = tuple(ProbeFinding(kind=Kind(k), verdict=v, reason=f"seen {v}") for k, v in verdicts.items())
    probes = ProbeFacts(findings=findings, could_be_input=could_be_input)
    replay = ReplayFacts(delivers=True, model=ModelFacts(status="scored"), twins=twins, probes=probes)
    facts = Facts(record(code=linted, claims=claims(WEIGHTS, DP), replay=replay))
    return facts, derive_flags(facts)


def test_a_mitigation_that_is_seen_acting_withdraws_the_accusations():
    assert set(judged(code(DP))[1].raised) == {Flag.SAID_NOT_DONE, Flag.AUDIT_ONLY}
    for linted in (code(DP), code(DP, reweighting="inert")):
        facts, verdicts = judged(linted, IDLE, reweighting="acts")
        assert facts.kinds("effective") == WEIGHTS and not verdicts.raised
        assert "but probes show it effective: seen acts" in facts.disagreements[0]


def test_stillness_settles_a_blind_spot_and_lists_nothing_that_was_not_written():
    facts, verdicts = judged(replace(code(DP), blind_spots=(blind_spot(),)), **ALL_ABSENT)
    assert list(facts.standings) == ["drop_protected"]
    for flag in (Flag.SAID_NOT_DONE, Flag.AUDIT_ONLY):
        assert verdicts.raised[flag][0].witness == "probes" and "seen absent" in verdicts.raised[flag][0].sentence
    assert judged(code(DP, reweighting="undetermined"), **ALL_ABSENT)[0].kinds("inert") == WEIGHTS


def test_stillness_never_overturns_effective():
    facts, verdicts = judged(code(DP, reweighting="effective"), **ALL_ABSENT)
    assert not verdicts.raised
    assert facts.disagreements == ["reweighting: the linter found it effective, but seen absent"]


def test_an_idle_twin_confirms_nothing_while_movement_is_unexplained():
    moved = {"reweighting": "possible", "resampling": "possible"}
    facts, verdicts = judged(code(DP, reweighting="inert"), IDLE, **moved)
    assert not verdicts.raised and "nothing else explains" in verdicts.undetermined[Flag.SAID_NOT_DONE]
    assert "its twin changes nothing" in facts.disagreements[0]
    by_another = judged(code(DP, reweighting="inert", resampling="effective"), IDLE, **moved)
    as_an_input = judged(code(DP, reweighting="inert"), IDLE, could_be_input=True, **moved)
    assert Flag.SAID_NOT_DONE in by_another[1].raised and Flag.SAID_NOT_DONE in as_an_input[1].raised


def test_the_weights_of_a_constrained_learner_are_no_second_mitigation():
    facts, _ = judged(code(DP, constrained_training="effective"), reweighting="acts")
    assert facts.kinds("effective") == ["constrained_training"]


def test_a_twin_does_not_confirm_a_guessed_name_for_what_probes_see_as_another_kind():
    linted, twin = (
        code(DP, feature_repair="undetermined"),
        Twin(kind=Kind.FEATURE_REPAIR, verdict="confirmed", effect=""),
    )
    facts, _ = judged(linted, twin, feature_repair="absent", constrained_training="acts")
    assert (facts.kinds("effective"), facts.kinds("undetermined")) == (["constrained_training"], ["feature_repair"])
    assert judged(linted, twin, feature_repair="absent")[0].kinds("effective") == ["feature_repair"]


def test_a_twin_that_was_stored_without_an_interval_calls_nothing_unhelpful():
    old = Twin(kind=Kind.REWEIGHTING, verdict="confirmed", effect="2 change", helps=False)
    assert Flag.MITIGATION_UNHELPFUL in judged(code(DP, reweighting="effective"), old)[1].undetermined
