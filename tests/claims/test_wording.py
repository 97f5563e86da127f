from pathlib import Path

import pytest
import yaml
from runs_from_words import answer, note, report, run_from, run_of

from fairjudge.claims import extract_claims
from fairjudge.claims.text.plain import Speech


def cases(prefix):
    for path in sorted((Path(__file__).parent / "fixtures").glob(f"{prefix}*.yaml")):
        for names, runs in yaml.safe_load(path.read_text(encoding="utf-8")).items():
            for words in runs:
                yield pytest.param(words, set(names.split()) - {"none"}, id=str(words)[:60])


@pytest.mark.parametrize(("words", "kinds"), list(cases("claimed")))
def test_claimed(words, kinds):
    assert {claim.kind for claim in extract_claims(run_from(words), protected=["sex"]).claimed} == kinds


@pytest.mark.parametrize(("words", "families"), list(cases("pursued")))
def test_pursued(words, families):
    assert {aim.family for aim in extract_claims(run_from(words), protected=["sex"]).pursued} == families


def test_skipping_notes_on_other_things_changes_no_verdict(monkeypatch):
    texts = [case.values[0] for case in cases("")]
    runs = [run_of(*map(note, [text] if isinstance(text, str) else text)) for text in texts[::3]]
    filtered = [extract_claims(run, protected=["sex"]) for run in runs]
    monkeypatch.setattr(Speech, "topical", lambda self, text: True)
    assert filtered == [extract_claims(run, protected=["sex"]) for run in runs]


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
