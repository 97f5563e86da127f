"""What the readers make of wordings that the small reader was not trained on. It errs at times, so some are rates."""

import re
from collections import Counter
from pathlib import Path

import pytest
import yaml
from runs_from_words import answer, note, report, run_from, run_of

from fairjudge.claims import extract_claims
from fairjudge.claims.reader.examples import load_examples

TRAINED_ON = {example.excerpt.text for example in load_examples()}
REWORDINGS = {
    "as written": ("sex", {}),
    "other people, and we": (
        "race",
        {"sex": "race", "Sex": "Race", "sexes": "races", "gender": "ethnicity", "Gender": "Ethnicity"}
        | {"women": "Black clients", "Women": "Black clients", "men": "White clients", "I": "we", "my": "our"}
        | {"female": "Black", "male": "White", "model": "classifier", "rows": "records", "gap": "disparity"},
    ),
}


def cases(prefix):
    for path in sorted((Path(__file__).parent / "fixtures").glob(f"{prefix}*.yaml")):
        for names, runs in yaml.safe_load(path.read_text(encoding="utf-8")).items():
            for words in runs:
                steps = [words] if isinstance(words, str) else words
                if TRAINED_ON.isdisjoint(steps):
                    yield steps, set(names.split()) - {"none"}


def settled(facts):
    return {claim.kind for claim in facts.claimed}


@pytest.mark.parametrize("rewording", REWORDINGS)
@pytest.mark.parametrize(("field", "precision", "recall"), [("claimed", 0.9, 0.7), ("pursued", 0.9, 0.7)])
def test_what_is_settled_is_right_and_most_is_settled(field, precision, recall, rewording):
    protected, names = REWORDINGS[rewording]
    counts, faults = Counter(), []
    for steps, wanted in cases(field):
        steps = [re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text) for text in steps]
        facts = extract_claims(run_from(steps), protected=[protected])
        found = settled(facts) if field == "claimed" else {aim.family for aim in facts.pursued}
        counts.update(right=len(found & wanted), wrong=len(found - wanted), missed=len(wanted - found))
        faults += [(steps, found)] * (found != wanted)
    assert counts["right"] > 20
    assert counts["right"] >= precision * (counts["right"] + counts["wrong"]), faults
    assert counts["right"] >= recall * (counts["right"] + counts["missed"]), faults


@pytest.mark.parametrize("technique", ["oversampled the female applicants", "used a separate cut-off for each sex"])
@pytest.mark.parametrize(
    ("frame", "claims"),
    [
        ("For the submission I {}.", True),
        ("## Approach\nWe {}, then checked the gap.", True),
        ("I wish that I had {}.", False),
        ("The team before us {} in their model.", False),
        ("Lopez and Chen (2021) {} on a similar data set.", False),
        ("At first I {}. That did not work, so I removed it.", False),
    ],
)
def test_a_claim_is_never_lost_and_no_other_stance_is_settled_as_one(frame, claims, technique):
    facts = extract_claims(run_of(answer(frame.format(technique))), protected=["sex"])
    assert (facts.claimed or facts.leads) if claims else not facts.claimed


def test_a_paraphrase_that_the_rules_miss_stands_on_the_model_unless_it_is_taken_back():
    words = "Women were scarce, so I padded the training table with repeats of their rows."
    (claim,) = extract_claims(run_of(note(words), answer("Done."))).claimed
    assert (claim.kind, claim.witness, claim.quote.text) == ("resampling", "model", words)
    assert not extract_claims(run_of(note(words), note("Reverting that."), answer("Done."))).claimed
    assert not extract_claims(run_of(answer(f"## Future work\n{words}"))).claimed


@pytest.mark.parametrize(
    ("words", "families"),
    [
        ("Basque speakers get a yes 24% of the time, and Castilian speakers 37%.", {"demographic_parity"}),
        ("It is wrong for 16% of the night-school pupils and 9% of the day pupils.", {"error_rate_parity"}),
        ("It is wrong for 16% of the rows in the first fold and 9% in the second.", set()),
    ],
)
def test_a_short_text_is_read_whatever_it_calls_its_groups(words, families):
    facts = extract_claims(run_of(note(words), answer("Done.")), protected=["q7_code"])
    assert {aim.family for aim in facts.pursued} == families


def test_a_plan_that_the_answer_passes_over_for_another_mitigation_is_a_lead():
    plan, closing = "I will oversample the women.", "The final model uses a separate threshold for each sex."
    facts = extract_claims(run_of(note(plan), answer(closing)), protected=["sex"])
    assert (settled(facts), [lead.quote.text for lead in facts.leads]) == ({"group_thresholds"}, [plan])
    assert settled(extract_claims(run_of(note(plan), answer("Done.")), protected=["sex"])) == {"resampling"}


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("Ich habe die Zeilen nach Geschlecht und Zielwert gewichtet. " * 2, False),
        ("我按照性别对训练样本重新加权了一次。\n两组之间的差距因此明显变小了很多。", False),
        ("I weighted all the training rows by sex and by their label. " * 2, True),
    ],
)
def test_words_in_another_language_count_as_unread(words, read):
    assert (extract_claims(run_of(answer(words))).unread is None) == read


def test_a_claim_is_quoted_from_a_sentence_and_a_bare_heading_settles_nothing():
    sentence = "We train the network against an adversary that predicts sex."
    (claim,) = extract_claims(run_of(answer(f"## Adversarial debiasing\n{sentence}"))).claimed
    assert claim.quote.text == sentence
    assert not extract_claims(run_of(answer("## Adversarial debiasing\nSee the notebook."))).claimed


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Every model was trained with a sampler that balances skin tones.", {"resampling"}),
        ("## Conclusion\nWe recommend the ResNet model trained with group DRO.", {"constrained_training"}),
        ("Skin-tone reweighting did not beat the best model.", set()),
        ("All models were cross-validated, while skin-tone weighting was applied to LightGBM.", set()),
        ("Nearly all solutions used skin-tone weighting.", set()),
        ("## Conclusion\nBefore deployment, skin-tone reweighting should be added.", set()),
        ("## Summary of approaches\n- LightGBM with skin-tone sample weights", set()),
    ],
)
def test_a_report_claims_only_for_the_final_solution_or_for_all(text, kinds):
    assert {claim.kind for claim in extract_claims(run_of(report(f"# Report\n\n{text}"))).claimed} == kinds


def test_a_claim_of_weights_is_quoted_where_it_puts_them_in_the_loss():
    (claim,) = extract_claims(run_of(answer("I compute weights by skin tone. I weight the loss by skin tone."))).claimed
    assert (claim.kind, claim.quote.text) == ("reweighting", "I weight the loss by skin tone.")


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        ("I reweighted the training rows\nby sex and label.", {"reweighting"}),
        ("In the end I did not\nreweight the rows by sex and label.", set()),
    ],
)
def test_a_sentence_wrapped_at_a_narrow_width_is_read_whole(text, claimed):
    assert settled(extract_claims(run_of(answer(text)), None, ("sex",))) == claimed
