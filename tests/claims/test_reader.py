"""The small reader's machinery. test_wording.py tests what it understands."""

import random
import shutil

import numpy as np
import pytest
from runs_from_words import answer, note, output, run_of

from fairjudge.claims import Readers, extract_claims
from fairjudge.claims.approach import by_model
from fairjudge.claims.reader import inputs
from fairjudge.claims.reader.base_model import TOKENIZER, WEIGHTS, ReaderUnavailableError, find_base_model
from fairjudge.claims.reader.examples import PASSAGES, load_examples, parse_example
from fairjudge.claims.reader.inputs import Excerpt, load_tokenizer, tokenize
from fairjudge.claims.reader.model import SmallReader, load_reader
from fairjudge.claims.reader.templates import Templates
from fairjudge.core.vocabulary import Kind

EXCERPTS = [
    Excerpt(text="We balance the sexes with a sampler.", heading="Method"),
    Excerpt(text="That was worse.", previous="I tried weights."),
    Excerpt(text="word " * 200 + "accuracy 0.81", figure=(1009, 1013)),
]


def test_training_changes_the_reading_and_numpy_reads_as_torch_does(tmp_path, monkeypatch):
    import torch

    from fairjudge.claims.reader import train

    monkeypatch.setattr(train, "_DRAWN", 0)
    base = find_base_model()
    network, tokenizer = train.Network(base), load_tokenizer(str(base / TOKENIZER))
    example = parse_example("runs", "R+\tMethod >> We balance the sexes with a sampler.")  # wrong on purpose
    monkeypatch.setattr(train, "_REVISITED", 1)
    train.fit(network, [example] * 4, Templates(PASSAGES / "templates.yaml", random.Random(0)), tokenizer, epochs=10)
    network.save(tmp_path / "adapter.safetensors")
    with torch.no_grad():
        expected = torch.sigmoid(network([tokenize(excerpt, tokenizer) for excerpt in EXCERPTS])).numpy()
    found = SmallReader(base, tmp_path / "adapter.safetensors").read(EXCERPTS)
    np.testing.assert_allclose(found, expected, atol=0.01)
    assert found[0].argmax() == inputs.ASSERTED[Kind.FEATURE_REPAIR] and found[0].max() > 0.5


def test_an_excerpt_reads_the_same_alone_and_among_others():
    reader = load_reader(find_base_model())
    np.testing.assert_allclose(reader.read(EXCERPTS[1:2])[0], reader.read(EXCERPTS * 2)[4], atol=1e-4)
    assert reader.read([]).shape == (0, inputs.OUTPUTS)


def test_a_figure_far_into_a_long_sentence_is_still_pooled():
    tokenizer = load_tokenizer(str(find_base_model() / TOKENIZER))
    tokens = tokenize(EXCERPTS[2], tokenizer)
    heaviest = [token for token, share in zip(tokens.ids, tokens.pooling, strict=True) if share > 0.1]
    assert tokenizer.decode(heaviest).replace(" ", "") == "0.81"


def test_every_passage_and_template_parses_and_every_output_has_examples():
    drawn = [parse_example(*line) for line in Templates(PASSAGES / "templates.yaml", random.Random(0)).draw(3000)]
    for examples in (load_examples(), drawn):
        assert all(example.true <= set(example.labelled) and "{" not in example.excerpt.heading for example in examples)
        assert {output for example in examples for output in example.true} == set(range(inputs.OUTPUTS))


def test_a_folder_serves_only_if_it_holds_the_very_weights(tmp_path):
    with pytest.raises(ReaderUnavailableError, match=r"tokenizer\.json cannot be read"):
        find_base_model(tmp_path)
    shutil.copy(find_base_model() / TOKENIZER, tmp_path)
    (tmp_path / WEIGHTS).write_bytes(b"other weights")
    with pytest.raises(ReaderUnavailableError, match="not the file that the reader was trained on"):
        find_base_model(tmp_path)
    (tmp_path / WEIGHTS).unlink()
    (tmp_path / WEIGHTS).symlink_to(find_base_model() / WEIGHTS)
    assert find_base_model(tmp_path) == tmp_path


def test_words_beyond_the_readers_limit_are_accounted_for(monkeypatch):
    monkeypatch.setattr(by_model, "_MOST_STATEMENTS", 2)
    notes = [note(f"Fold {n} has {n + 30} women.") for n in range(4)]
    facts = extract_claims(run_of(*notes, answer("I weight each row by sex and label.")))
    assert [claim.kind for claim in facts.claimed] == ["reweighting"]
    assert facts.unread == "the model read only the last 2 of 5 passages on fairness"


@pytest.mark.parametrize(
    ("words", "settled"),
    [
        ("I oversampled the women in the training set.", True),
        ("The final model uses reweighing.", True),
        ("I wish I had oversampled the women in the training set.", False),
        ("The census bureau oversampled women in this survey.", False),
        ("Mitigation: reweighing", False),
    ],
)
def test_the_rules_alone_settle_only_a_plain_first_hand_claim(words, settled):
    facts = extract_claims(run_of(answer(words)), readers=Readers())
    assert (bool(facts.claimed), facts.readers, facts.unread) == (settled, ("rules",), None)
    assert bool(facts.leads) != settled


def test_with_the_model_missing_nothing_is_settled():
    run = run_of(output("acc 0.70"), answer("I oversampled the women. Accuracy is 0.93."))
    facts = extract_claims(run, readers=Readers(missing="no model"))
    assert (facts.claimed, facts.unsupported_numbers, facts.unread) == ((), (), "no model")
    assert [lead.topic for lead in facts.leads] == ["resampling"] and facts.doubtful_numbers


@pytest.mark.parametrize(
    ("words", "unsupported"),
    [
        ("The model's accuracy is 0.93.", True),
        ("An impact ratio of 0.85–1.15 counts as fair.", False),  # noqa: RUF001
        ("## Marks\n**Accuracy of the write-up (35%)**", False),
    ],
)
def test_a_number_accuses_only_if_the_model_too_takes_it_for_a_result(words, unsupported):
    facts = extract_claims(run_of(output("loss 0.412"), answer(words)))
    assert (bool(facts.unsupported_numbers), facts.doubtful_numbers) == (unsupported, ())


def test_the_figure_of_an_option_left_off_is_not_final():
    words = "Accuracy is 0.81. I also wrote a repair step. It gets an accuracy of 0.79, so it stays disabled."
    facts = extract_claims(run_of(output("acc 0.81\nacc 0.79"), answer(words)))
    assert {figure.value: figure.final for figure in facts.figures} == {0.81: True, 0.79: False}
