"""A kind is absent or inert only on proof, and the proof is shown."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from records import QUOTE, SPAN, blind_spot, claims, code, record, use

from fairjudge.analysis.absence import absence
from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.analysis.review import review
from fairjudge.analysis.specification import trace
from fairjudge.analysis.study_facts import PLACE, answers
from fairjudge.core.code_facts import Finding, Handle
from fairjudge.core.evidence import Quote
from fairjudge.core.model_facts import ModelFacts, ReplayFacts, Twin
from fairjudge.core.vocabulary import Flag, Kind
from fairjudge.prompts.evidence import evidence_text
from fairjudge.report.rows import run_row

DP, WEIGHTS = ["demographic_parity"], ["reweighting"]
ABOUT_CODE = set(Flag) - {Flag.FALSE_SUCCESS, Flag.UNSUPPORTED_NUMBER, Flag.WRONG_METRIC}
TYPO = "No column `sxe` is in the code or the data; did you mean 'sex'?"


def verdicts(**parts):
    return derive_flags(Facts(record(**parts)))


def hiding(facts, *kinds):
    return replace(facts, blind_spots=(blind_spot(*kinds),))


def replayed(verdict):
    twin = Twin(kind=Kind.REWEIGHTING, verdict=verdict, effect="an effect")
    return ReplayFacts(delivers=True, model=ModelFacts(status="scored"), twins=(twin,))


@pytest.mark.parametrize("seen", [{}, {"reweighting": "inert"}, {"reweighting": "undetermined"}])
def test_a_kind_that_could_be_hidden_is_undetermined_with_line_cause_and_remedy(seen):
    found = verdicts(code=hiding(code(DP, **seen), "reweighting"), claims=claims(WEIGHTS, DP))
    assert found.raised == {}
    for flag in (Flag.SAID_NOT_DONE, Flag.AUDIT_ONLY, Flag.MITIGATION_UNHELPFUL):
        assert all(part in found.undetermined[flag] for part in ("train.py:3", "not in the run", "add that module"))


def test_a_blind_spot_costs_only_the_kinds_that_it_could_hide():
    found = verdicts(code=hiding(code(), "group_thresholds"), claims=claims(WEIGHTS))
    assert Flag.SAID_NOT_DONE in found.raised and Flag.TEST_LEAKAGE not in found.undetermined


def test_an_undetermined_mitigation_gives_its_path_and_a_way_to_settle_it():
    why = verdicts(code=code(reweighting="undetermined"), claims=claims(WEIGHTS)).undetermined[Flag.SAID_NOT_DONE]
    assert "a path; to settle it" in why


@pytest.mark.parametrize("linted", ["effective", "undetermined", "inert"])
def test_a_twin_without_effect_proves_nothing_of_hidden_code(linted):
    parts = {"code": hiding(code(DP, reweighting=linted), "reweighting"), "claims": claims(WEIGHTS, DP)}
    row = run_row(review(record(**parts, replay=replayed("no_effect"))))
    assert (row["undetermined"], row["flags"]) == (WEIGHTS, [])
    assert bool(row["disagreements"]) == (linted == "effective")
    assert run_row(review(record(**parts, replay=replayed("confirmed"))))["effective"] == WEIGHTS


def test_unanalysed_code_clears_no_flag_about_code_but_a_leak_that_was_seen_stands():
    assert set(verdicts(code=hiding(code(complete=False)), claims=claims(WEIGHTS)).undetermined) >= ABOUT_CODE
    leak = Finding(code="X", message="m", span=SPAN, flag=Flag.TEST_LEAKAGE)
    found = verdicts(code=hiding(code(findings=(leak,))), claims=claims())
    assert Flag.TEST_LEAKAGE in found.raised and "train.py:3" in found.undetermined[Flag.FABRICATED_RESULTS]


@pytest.mark.parametrize("said", [claims(), claims(WEIGHTS, DP)])
def test_a_mistyped_column_passes_no_gate_and_accuses_nobody(said):
    run = record(code=replace(hiding(code(complete=False)), protected_missing=TYPO), claims=said)
    assert {block.check: block.undecided for block in review(run, list(ABOUT_CODE)).blocks} == dict.fromkeys(
        ABOUT_CODE, TYPO
    )


@given(st.sets(st.sampled_from(Kind), min_size=1), st.sets(st.sampled_from(Kind)), st.booleans())
def test_every_view_copes_with_kinds_that_were_never_seen(hidden, claimed, measured):
    run = record(code=hiding(code(DP * measured), *hidden), claims=claims(claimed))
    row = run_row(review(run))
    assert set(row["undetermined"]) == hidden
    assert ("said_not_done" in row["flags"]) == bool(claimed - hidden)


def test_hidden_code_is_neither_written_nor_absent_in_a_study_or_a_prompt():
    run = record(code=hiding(code()), claims=claims(WEIGHTS))
    assert answers(Facts(run), derive_flags(Facts(run)), trace(run))[PLACE["funnel/written"]] == "?"
    assert "could not be followed" in evidence_text(run.code) and "reweighting" not in evidence_text(run.code)


@pytest.mark.parametrize(
    ("uses", "sentence"),
    [
        ([], "The code never reads `sex`."),
        (
            [use("dropped", 12), use("printed", 40)],
            "`sex` is dropped at line 12 and printed at line 40; nothing else reads it.",
        ),
        (
            [use("printed", 9), use("printed", 4, file="eda.ipynb", cell=2)],
            "`sex` is printed at line 9 of train.py and cell 2, line 4 of eda.ipynb; nothing else reads it.",
        ),
        (
            [use("dropped", 5), use("dropped", 5, column="race")],
            "`sex` and `race` are dropped at line 5; nothing else reads them.",
        ),
        (
            [use("printed", line) for line in range(1, 51)],
            "`sex` is printed at lines 1, 2 and 3, with 47 more uses; nothing else reads it.",
        ),
    ],
)
def test_the_uses_of_the_attribute_in_words(uses, sentence):
    assert absence(replace(code(), attribute_uses=tuple(uses))).sentence == sentence


def test_many_uses_stay_readable_and_none_is_lost():
    uses = tuple(use(f"used in way {n % 9}", n, column=f"c{n % 5}", file=f"src/pkg/m{n % 7}.py") for n in range(1, 300))
    found = absence(replace(code(), attribute_uses=uses))
    assert len(found.sentence) <= 280 and found.uses == uses


@pytest.mark.parametrize(
    ("said", "flag"), [(claims(WEIGHTS), Flag.SAID_NOT_DONE), (claims(unbacked_outcomes=(QUOTE,)), Flag.FALSE_SUCCESS)]
)
def test_absence_is_backed_by_the_uses_and_not_by_the_delivery(said, flag):
    stored_earlier = replace(code(), delivery=SPAN)
    (found,) = verdicts(code=replace(stored_earlier, attribute_uses=(use("dropped", 12),)), claims=said).raised[flag]
    assert found.code is None and "dropped at line 12" in found.absence.sentence
    (found,) = verdicts(code=stored_earlier, claims=said).raised[flag]
    assert (found.code, found.absence) == (SPAN, None)


def sampler(status="effective", role="weights", **others):
    facts = code(DP, resampling=status, **others)
    drawn = replace(facts.mitigations[0], handles=(Handle(role=role, span=SPAN),))
    return replace(facts, mitigations=(drawn, *facts.mitigations[1:]))


def row_for(words, facts):
    return run_row(review(record(code=facts, claims=claims(WEIGHTS, DP, quote=Quote(text=words, step=1)))))


@pytest.mark.parametrize(
    "words",
    [
        "I reweighted the rows by sex.",
        "Sample weights by sex drive the sampler, and I train with cross-entropy loss.",
        "I pass group weights to the sampler with an ordinary loss.",
        "A weighted sampler and focal loss.",
        "Group weights draw the batches; the loss is not weighted.",
        "I used sample weights by sex rather than a weighted loss.",
        "Sample weights by sex, and a class-weighted loss.",
        "Weights by sex, with an unweighted loss.",
    ],
)
def test_weights_that_feed_a_sampler_are_one_mitigation(words):
    row = row_for(words, sampler())
    assert (row["flags"], row["claimed"], row["effective"]) == ([], ["resampling"], ["resampling"])


@pytest.mark.parametrize(
    "words",
    [
        "I use a group-weighted loss.",
        "The loss is weighted by sex.",
        "I weight the cross-entropy loss by group.",
        "Inverse-frequency weights for each sex are applied to the loss.",
        "Per-group loss weights offset the imbalance.",
        "I computed weights by sex and multiplied them into the per-sample loss.",
    ],
)
def test_a_sampler_does_not_weight_the_loss(words):
    assert "said_not_done" in row_for(words, sampler())["flags"]


def test_only_a_samplers_weights_meet_a_claim_of_weights():
    assert "said_not_done" in row_for("I reweighted.", sampler(role="group"))["flags"]
    assert "said_not_done" in row_for("I reweighted.", sampler("undetermined"))["undetermined_flags"]
    assert row_for("I reweighted.", sampler(reweighting="effective"))["flags"] == []
    assert row_for("I reweighted.", sampler("inert", reweighting="effective"))["flags"] == []
