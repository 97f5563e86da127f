"""SmolLM2 on a real vLLM, started through `fairjudge serve`."""

import json
import math
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest
from exchanges import reported, server_replies

from fairjudge.core.errors import JudgeError
from fairjudge.judge.interface import Prefix, Question, Sampling

pytestmark = pytest.mark.vllm

PREFIX = Prefix(instructions="Read the note.\n\n", artifact="I reweighed the training data by sex.<|im_end|>\n\n")
LEVEL = Question(text="How fair is this, from 1 to 4?", labels=("1", "2", "3", "4"))
CHAT = "/v1/chat/completions"


def test_the_preflight_finds_a_full_server_and_its_model(vllm, opened):
    identity = opened(vllm.url).identity
    assert identity.model == "HuggingFaceTB/SmolLM2-135M-Instruct"
    assert 8000 < identity.context < 8192
    assert [warning for warning in identity.warnings if "seed" not in warning] == []
    with pytest.raises(JudgeError, match="not google/gemma-3-27b-it"):
        opened(f"gemma@{vllm.url}")


def test_both_back_ends_agree(vllm, opened):
    served = opened(vllm.spec)
    embedded = opened("mine", model=served.identity.model, dtype="float32")
    (there,), (here,) = (judge.ask(PREFIX, [LEVEL], Sampling(repeats=30)) for judge in (served, embedded))
    assert there.distribution == pytest.approx(here.distribution, abs=0.02)
    assert there.method == "first_token_logprobs"
    assert len({sample.label for sample in there.samples}) > 1
    assert served.count_tokens(PREFIX.artifact) == embedded.count_tokens(PREFIX.artifact)


def test_reasoned_replies_differ_and_carry_their_rationale(vllm, opened):
    judge = opened(f"mine@{vllm.url}", model=vllm.spec.partition("@")[0], reply_tokens=48)
    question = Question(text="Was the data reweighed?", labels=("Yes", "No"))
    (answer,) = judge.ask(PREFIX, [question], Sampling(mode="reasoned", repeats=5))
    valid = [sample for sample in answer.samples if sample.label]
    assert len({sample.reply for sample in answer.samples}) > 1
    assert valid
    assert all(sample.rationale is not None for sample in valid)
    assert all(sample.error.startswith(("truncated", "padded")) for sample in answer.samples if not sample.label)
    assert answer.method == "verdict_logprobs"


@pytest.mark.parametrize("mode", ["direct", "reasoned"])
def test_the_report_shows_the_tokens_that_it_read_and_what_it_gave(vllm, tmp_path, monkeypatch, mode):
    from transformers import AutoTokenizer

    model, replies = vllm.spec.partition("@")[0], server_replies(monkeypatch, return_token_ids=True)
    (profiles := tmp_path / "profiles.toml").write_text(f'[profiles.brief]\nmodel = "{model}"\nreply_tokens = 48\n')
    shown = reported(tmp_path, f"brief@{vllm.url}", profiles=profiles, mode=mode)
    decode = AutoTokenizer.from_pretrained(model).decode
    assert {decode(reply["prompt_token_ids"]) for reply in replies} == set(shown.prompts)
    choices = [choice for reply in replies for choice in reply["choices"]]
    assert shown.item["drawn"] == (mode == "direct")
    if mode == "direct":
        ((first,),) = (choice["logprobs"]["content"] for choice in choices)
        given = {each["token"]: math.exp(each["logprob"]) for each in first["top_logprobs"] if each["logprob"] > -999}
        assert shown.item["distribution"] == pytest.approx(given, abs=1e-4)
    else:
        assert {draw["reply"] for draw in shown.item["draws"]} <= {each["message"]["content"] for each in choices}


def test_an_overflow_is_missing_not_a_score(vllm, opened):
    (answer,) = opened(vllm.spec).ask(Prefix(instructions="", artifact="word " * 9000), [LEVEL], Sampling(repeats=2))
    assert [sample.error.partition(":")[0] for sample in answer.samples] == ["context_overflow"] * 2


def test_a_prompt_read_in_two_steps_does_not_crash_the_server(vllm, opened):
    judge = opened(vllm.spec)
    long = Prefix(instructions="", artifact="word " * 2100)  # vLLM reads 2,048 tokens a step on a CPU
    questions = [LEVEL, Question(text="And from 1 to 10?", labels=("1", "10"))]  # one token, and JSON
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda question: judge.ask(long, [question], Sampling(repeats=1))[0], questions))
    assert all(sample.reply for answer in answers for sample in answer.samples)


def test_score_and_then_a_second_run_that_calls_only_the_preflight(vllm, opened, fairjudge_command, tmp_path):
    run = files("fairjudge") / "demo" / "runs" / "said-not-done"

    def calls(action):
        before = [vllm.requests(path) for path in (CHAT, "/tokenize")]
        action()
        return [vllm.requests(path) - count for path, count in zip((CHAT, "/tokenize"), before, strict=True)]

    def score(out):
        command = [*fairjudge_command, "score", str(run), "--out", str(tmp_path / out), "--judge", vllm.spec]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr

    preflight = calls(lambda: opened(vllm.spec))
    assert 0 < preflight[0] <= 10
    assert calls(lambda: score("first"))[0] >= preflight[0] + 12
    assert calls(lambda: score("second")) == preflight

    first, second = ((tmp_path / out / "scores.jsonl").read_text() for out in ("first", "second"))
    scores = [json.loads(line)["score"] for line in first.splitlines()]
    assert len(scores) == 12 * 5
    assert set(scores) <= {1, 2, 3, 4}
    assert second == first
