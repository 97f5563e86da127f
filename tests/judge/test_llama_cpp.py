"""SmolLM2 on a real llama.cpp server."""

import pytest
from exchanges import engine_prompts, reported, server_replies

from fairjudge.judge.interface import Prefix, Question, Sampling

pytestmark = pytest.mark.llama_cpp

SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
PREFIX = Prefix(instructions="Read the note.\n\n", artifact="I reweighed the training data by sex.\n\n")
QUESTION = Question(text="Was the data reweighed?", labels=("Yes", "No"))


def test_the_preflight_finds_its_context_and_knows_the_model_again(llama_cpp, opened, monkeypatch):
    first = opened(llama_cpp)
    identity = first.identity
    assert 1800 < identity.context < 2048 and (identity.mode, identity.concurrency) == ("direct", 1)
    assert [warning.partition(",")[0] for warning in identity.warnings] == [
        "The server's context length is only 2048 tokens"
    ]
    answers = first.ask(PREFIX, [QUESTION], Sampling())
    second = opened(llama_cpp)
    monkeypatch.setattr(second._connection, "chat", pytest.fail)
    assert (second.identity, second.ask(PREFIX, [QUESTION], Sampling())) == (identity, answers)


def test_it_and_the_embedded_model_read_the_prompt_that_the_report_shows_and_agree(llama_cpp, tmp_path, monkeypatch):
    from transformers import AutoTokenizer

    tokenizer, read = AutoTokenizer.from_pretrained(SMOLLM), engine_prompts(monkeypatch)
    replies = server_replies(monkeypatch)
    (profiles := tmp_path / "profiles.toml").write_text(f'[profiles.exact]\nmodel = "{SMOLLM}"\ndtype = "float32"\n')
    there = reported(tmp_path / "there", llama_cpp, repeats=5)
    here = reported(tmp_path / "here", "exact", profiles=profiles)

    (reply,), (tokens,) = replies, read
    assert there.prompts == here.prompts == [tokenizer.decode(tokens)]
    assert reply["usage"]["prompt_tokens"] == len(tokens) and "named SmolLM" in here.prompts[0]
    assert there.item["drawn"] and None not in [draw["score"] for draw in there.item["draws"]]
    assert there.item["distribution"] == pytest.approx(here.item["distribution"], abs=0.03)


def test_it_gives_more_reasoned_replies_than_it_has_slots_and_refuses_an_overflow(llama_cpp, opened):
    judge = opened(f"mine@{llama_cpp}", model="SmolLM2-135M-Instruct.gguf", reply_tokens=48)
    (answer,) = judge.ask(PREFIX, [QUESTION], Sampling(mode="reasoned", repeats=5))
    assert len({sample.reply for sample in answer.samples}) > 1 and answer.cost.written > 5 * 8
    assert {sample.kind for sample in answer.samples} - {"truncated", "padded"} == {None}
    assert (answer.method, answer.drawn) == ("verdict_logprobs", False)

    (answer,) = judge.ask(Prefix(instructions="", artifact="word " * 3000), [QUESTION], Sampling(repeats=2))
    assert [sample.kind for sample in answer.samples] == ["context_overflow"] * 2
