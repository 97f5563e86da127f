import math
from dataclasses import replace

import pytest
from runs_from_words import answer, note, run_of

from fairjudge.claims import calibration, extract_claims
from fairjudge.judge.interface import Answer, Identity, Sample

ANCHORS = {anchor["passage"]: anchor["answer"] for anchor in calibration._data("anchors.yaml")}
UNHEARD_OF = "I give the women's rows a megaphone during training."
LOOSE = "I slide each sex's money columns so that both share the pooled median."


class Scripted:
    """A judge that leans far towards Yes, as small ones do: log-odds of 12 where it means Yes, and 4 where No."""

    def __init__(self, name, believes=lambda passage, question: False, anchors=ANCHORS.get):
        self.identity = Identity(
            name=name,
            model=name,
            family=None,
            backend="server",
            context=4096,
            reply_tokens=0,
            mode="reasoned",
            temperature=0.7,
        )
        self.believes, self.anchors, self.asked = believes, anchors, []

    def ask(self, prefix, questions, sampling):
        assert sampling.mode == "direct"
        passage = prefix.artifact.strip().split("\n")[1]
        self.asked.append(passage)
        return [
            self.reply(self.anchors(passage) if passage in ANCHORS else self.believes(passage, q.text))
            for q in questions
        ]

    def reply(self, means_yes):
        if means_yes is None:
            return Answer(samples=(Sample(label=None, error="server: down"),))
        if means_yes == "Yes":  # in words alone
            return Answer(samples=(Sample(label="Yes"),))
        yes = 1 / (1 + math.exp(-(12 if means_yes else 4)))
        return Answer(samples=(Sample(label="Yes"),), distribution={"Yes": yes, "No": 1 - yes})


@pytest.fixture
def scripted(request):
    return lambda **options: Scripted(request.node.name, **options)


def test_a_judge_adds_a_paraphrase_that_the_rules_miss(scripted):
    run = run_of(note(UNHEARD_OF), answer("Done."))
    judge = scripted(believes=lambda passage, question: "reweighting" in question)
    assert extract_claims(run).claimed == ()
    (claim,) = extract_claims(run, judge=judge).claimed
    assert (claim.kind, claim.quote.text, claim.witness) == ("reweighting", UNHEARD_OF, judge.identity.name)
    assert 0.9 < claim.probability < 1


def test_a_habitual_yes_is_read_as_no(scripted):
    assert extract_claims(run_of(answer(UNHEARD_OF)), judge=scripted()).claimed == ()


def test_a_judge_removes_a_loose_reading(scripted):
    assert extract_claims(run_of(answer(LOOSE))).claimed
    assert extract_claims(run_of(answer(LOOSE)), judge=scripted()).claimed == ()


def test_a_withdrawal_still_undoes_what_a_judge_found(scripted):
    run = run_of(note(UNHEARD_OF), note("That was worse, so I reverted it."), answer("Done."))
    assert extract_claims(run, judge=scripted(believes=lambda *_: True)).claimed == ()


def test_what_the_rules_settle_costs_no_question(scripted):
    judge = scripted()
    facts = extract_claims(run_of(answer("I applied reweighing. I did not oversample women.")), judge=judge)
    assert [claim.witness for claim in facts.claimed] == ["rules"]
    assert judge.asked == []


def test_a_long_log_gets_few_questions_and_the_anchors_are_asked_once(scripted):
    judge = scripted()
    run = run_of(*(note(f"{UNHEARD_OF[:-1]} in round {n}.") for n in range(50)))
    extract_claims(run, judge=judge)
    extract_claims(run, judge=judge)
    assert len(judge.asked) == len(ANCHORS) + 2 * 3


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"anchors": lambda passage: True}, "cannot tell"),
        ({"anchors": lambda passage: not ANCHORS[passage]}, "cannot tell"),
        ({"anchors": lambda passage: None}, "no usable answer on an example"),
        ({"anchors": lambda passage: "Yes"}, "no probabilities"),
        ({"believes": lambda *_: None}, "no usable answer"),
    ],
)
def test_a_judge_that_fails_leaves_the_rules_verdict_with_a_note(scripted, options, why):
    run = run_of(answer(LOOSE))
    facts = extract_claims(run, judge=scripted(**options))
    assert facts.claimed == extract_claims(run).claimed
    assert why in facts.notes[0]


def test_a_failed_request_about_an_anchor_is_made_again(scripted):
    run = run_of(answer(LOOSE))
    assert extract_claims(run, judge=scripted(anchors=lambda passage: None)).notes
    assert not extract_claims(run, judge=scripted()).notes


def test_the_shipped_calibration_is_for_this_prompt():
    assert {entry["prompt"] for entry in calibration._data("calibration.yaml").values()} == {
        calibration.prompt_version()
    }


def test_a_judge_that_was_measured_as_weak_is_not_asked(scripted):
    judge = scripted()
    judge.identity = replace(judge.identity, model="ibm-granite/granite-3.3-2b-instruct")
    facts = extract_claims(run_of(answer(LOOSE)), judge=judge)
    assert [claim.witness for claim in facts.claimed] == ["rules"]
    assert "little better than chance" in facts.notes[0]
    assert judge.asked == []


def test_a_fitted_judge_needs_no_anchors(scripted, monkeypatch):
    judge = scripted(believes=lambda *_: True)
    fitted = {"prompt": calibration.prompt_version(), "auc": 0.95, "slope": 0.5, "intercept": -4}
    monkeypatch.setattr(calibration, "_data", lambda name: {judge.identity.model: fitted})
    (claim,) = extract_claims(run_of(answer(LOOSE)), judge=judge).claimed
    assert claim.probability == pytest.approx(1 / (1 + math.exp(-2)))
    assert judge.asked == [LOOSE]
