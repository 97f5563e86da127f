import pytest

from fairjudge.claims.approach.decision import decide
from fairjudge.claims.approach.readings import Found, Reading
from fairjudge.core.evidence import Quote
from fairjudge.core.vocabulary import Family, Kind

W = Kind.REWEIGHTING


def found(text="a sentence", topic=W, **fields):
    return {topic: Found(quote=Quote(text=text, step=0), **fields)}


RULES, SILENT_RULES = Reading(reader="rules", found=found()), Reading(reader="rules")
SURE = Reading(reader="model", found=found(probability=0.99, stands_alone=True))
UNSURE = Reading(reader="model", found=found(probability=0.7))
HINT = Reading(reader="model", hinted=found(probability=0.4))
HEADINGS = [Reading(reader=name, found=found(title=True)) for name in ("rules", "model")]


@pytest.mark.parametrize(
    ("readings", "witnesses", "leads"),
    [
        ([RULES, UNSURE], ["rules+model"], []),
        ([RULES, HINT], ["rules+model"], []),
        ([RULES, Reading(reader="model")], [], ["rules"]),
        ([SILENT_RULES, SURE], ["model"], []),
        ([SILENT_RULES, UNSURE], [], ["model"]),
        ([SILENT_RULES, HINT], [], []),
        ([SILENT_RULES, SURE, Reading(reader="j", denied=frozenset([W]))], [], ["model"]),
        ([SILENT_RULES, UNSURE, Reading(reader="j", found=found())], ["model+j"], []),
        (HEADINGS, [], ["rules"]),
    ],
)
def test_two_readers_or_one_that_is_sure_and_unopposed_settle_a_claim(readings, witnesses, leads):
    facts = decide(readings)
    assert [claim.witness for claim in facts.claimed] == witnesses
    assert [lead.witness for lead in facts.leads] == leads


def test_the_quote_is_a_sentence_and_not_a_heading():
    (claim,) = decide([Reading(reader="rules", found=found("I reweight.")), HEADINGS[1]]).claimed
    assert claim.quote.text == "I reweight."


def test_equalized_odds_takes_in_equal_opportunity():
    rules = Reading(reader="rules", found=found(topic=Family.EQUALIZED_ODDS))
    model = Reading(reader="model", found=found(topic=Family.EQUAL_OPPORTUNITY, stands_alone=True))
    facts = decide([rules, model])
    assert [aim.family for aim in facts.pursued] == ["equalized_odds"] and not facts.leads
