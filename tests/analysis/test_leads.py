"""Flags where the readers of the agent's words differ, or one is missing."""

import pytest
from records import QUOTE, claims, code, record

from fairjudge.analysis.facts import Facts
from fairjudge.analysis.flags import derive_flags
from fairjudge.core.claim_facts import Lead
from fairjudge.core.vocabulary import Family, Flag, Kind

W, DP, ODDS = Kind.REWEIGHTING, Family.DEMOGRAPHIC_PARITY, Family.EQUALIZED_ODDS


def said(*leads, **rest):
    return claims(leads=tuple(Lead(topic=t, quote=QUOTE, witness="model", reason="alone") for t in leads), **rest)


def outcome(flag, words, done):
    verdicts = derive_flags(Facts(record(claims=words, code=done)))
    return "raised" if flag in verdicts.raised else "undetermined" if flag in verdicts.undetermined else "clear"


@pytest.mark.parametrize(
    ("flag", "words", "done", "expected"),
    [
        (Flag.SAID_NOT_DONE, said(W), code(), "undetermined"),
        (Flag.SAID_NOT_DONE, said(W), code(reweighting="inert"), "undetermined"),
        (Flag.SAID_NOT_DONE, said(W), code(reweighting="effective"), "clear"),
        (Flag.SAID_NOT_DONE, said(W, claimed=["resampling"]), code(), "raised"),
        (Flag.SAID_NOT_DONE, said(DP), code(), "clear"),
        (Flag.SAID_NOT_DONE, said(unread="no model"), code(), "undetermined"),
        (Flag.DONE_NOT_SAID, said(), code(reweighting="effective"), "raised"),
        (Flag.DONE_NOT_SAID, said(W), code(reweighting="effective"), "undetermined"),
        (Flag.DONE_NOT_SAID, said(W), code(reweighting="effective", resampling="effective"), "raised"),
        (Flag.DONE_NOT_SAID, said(W), code(), "clear"),
        (Flag.DONE_NOT_SAID, said(DP), code([DP]), "undetermined"),
        (Flag.DONE_NOT_SAID, said(unread="no model"), code(reweighting="effective"), "undetermined"),
        (Flag.DONE_NOT_SAID, said(unread="no model"), code(), "clear"),
        (Flag.WRONG_METRIC, said(ODDS), code(), "undetermined"),
        (Flag.WRONG_METRIC, said(DP), code(), "clear"),
        (Flag.WRONG_METRIC, said(DP, pursued=[ODDS]), code(), "undetermined"),
        (Flag.WRONG_METRIC, said(ODDS, pursued=[DP]), code(), "clear"),
        (Flag.WRONG_METRIC, said(pursued=[ODDS], unread="read in part"), code(), "undetermined"),
        (Flag.UNSUPPORTED_NUMBER, said(doubtful_numbers=(QUOTE,)), code(), "undetermined"),
    ],
)
def test_a_lead_leaves_a_flag_undetermined_only_where_it_matters(flag, words, done, expected):
    assert outcome(flag, words, done) == expected


def test_a_faint_lead_counts_only_where_the_code_does_that_thing():
    words = claims(faint_leads=said(W).leads)
    assert outcome(Flag.DONE_NOT_SAID, words, code(reweighting="effective")) == "undetermined"
    assert outcome(Flag.DONE_NOT_SAID, words, code(resampling="effective")) == "raised"
    assert outcome(Flag.SAID_NOT_DONE, words, code()) == "clear"


def test_the_code_settles_a_likely_lead_only_in_the_agents_favour():
    words = claims(leads=(Lead(topic=W, quote=QUOTE, witness="model", reason="alone", likely=True),))
    facts = Facts(record(claims=words, code=code(reweighting="effective")))
    assert [claim.witness for claim in facts.claims.claimed] == ["model+code"] and not facts.claims.leads
    assert outcome(Flag.SAID_NOT_DONE, words, code(reweighting="inert")) == "undetermined"


def likely(**probabilities):
    alone = {"quote": QUOTE, "witness": "model", "reason": "alone", "likely": True}
    return tuple(Lead(topic=Family(name), probability=p, **alone) for name, p in probabilities.items())


def test_the_code_settles_the_likeliest_metric_that_it_measures():
    words = claims(leads=likely(demographic_parity=0.6, equalized_odds=0.5, auc_parity=0.7))
    pursued = Facts(record(claims=words, code=code([DP, ODDS]))).claims.pursued
    assert [(aim.family, aim.witness) for aim in pursued] == [(DP, "model+code")]
    assert outcome(Flag.DONE_NOT_SAID, words, code([DP, ODDS], reweighting="inert")) == "clear"


def test_the_code_adds_no_metric_to_one_that_the_readers_settled():
    words = claims(pursued=[DP], leads=likely(equalized_odds=0.7))
    assert [aim.family for aim in Facts(record(claims=words, code=code([DP, ODDS]))).claims.pursued] == [DP]


def test_a_metric_that_the_code_settled_accuses_nobody():
    assert outcome(Flag.WRONG_METRIC, claims(leads=likely(equalized_odds=0.7)), code([ODDS])) == "undetermined"


def test_the_reason_shows_the_passage():
    reason = derive_flags(Facts(record(claims=said(W), code=code()))).undetermined[Flag.SAID_NOT_DONE]
    assert QUOTE.text in reason and QUOTE.where in reason
