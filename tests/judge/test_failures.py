"""Failures that users of other judging tools have reported, each injected through a fake server."""

import json
import math
import sqlite3
from statistics import fmean

import pytest

from fairjudge.core.cache_folder import cache_folder
from fairjudge.core.run import Run, Step
from fairjudge.judge.interface import Prefix, Question, Sampling
from fairjudge.judge.scoring import Scorer
from fairjudge.prompts.rubric_prompt import RubricPrompter
from fairjudge.rubrics import load_rubric

PREFIX = Prefix(instructions="Judge the run.\n", artifact="It reweighs by sex.\n")
LEVEL = Question(text="Which level?", labels=("1", "2", "3", "4"))
REASONED = Sampling(mode="reasoned", repeats=1)


def ask(judge, sampling=REASONED):
    return judge.ask(PREFIX, [LEVEL], sampling)[0]


def outcomes(answer):
    return [sample.label or sample.error.partition(":")[0] for sample in answer.samples]


def cached_replies():
    with sqlite3.connect(cache_folder() / "replies-1.sqlite") as db:
        return db.execute("SELECT count(*) FROM replies").fetchone()[0]


@pytest.fixture
def server(fake):
    return fake()


@pytest.fixture
def judge(server, opened):
    return opened(server.url)


def test_garbage_is_missing_with_a_reason_and_leaves_the_mean_alone(server, judge):
    server.answer = lambda body, index: "banana bread" if index % 2 else '{"answer": "3"}'
    answer = ask(judge, Sampling(mode="reasoned", repeats=4))
    assert outcomes(answer) == ["3", "unparseable", "3", "unparseable"]
    assert fmean(int(sample.label) for sample in answer.samples if sample.label) == 3
    assert answer.samples[1].reply == "banana bread"
    assert len(server.requests) == 1  # redrawing would hide the failure rate


def test_variants_parse_alike_and_an_off_scale_verdict_is_not_replaced(server, judge):
    replies = ["ANSWER: 3", "an\u200bswer: \u200b3", '{"Answer": 3}', "Answer: 3\nOn reflection, my answer is 7"]
    server.answer = lambda body, index: replies[index]
    assert outcomes(ask(judge, Sampling(mode="reasoned", repeats=4))) == ["3", "3", "3", "off_scale"]


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (
            (400, {"error": {"message": "This model's maximum context length is 4 tokens. Score: 4"}}),
            "context_overflow",
        ),
        ((500, {"error": {"type": "exceed_context_size_error", "n_ctx": 4}}), "context_overflow"),
        ((200, {"object": "error", "message": "maximum context length is 4"}), "context_overflow"),
        ((200, {"error": {"message": "Answer: 4"}}), "server_error"),
        ((200, "<html>Answer: 4</html>"), "server_error"),
        ((200, {"choices": []}), "server_error"),
        ((200, {"choices": [{"text": "4"}]}), "server_error"),
        ({"content": "Answer: 4", "finish": "abort"}, "server_error"),
        ((503, "4"), "server_error"),
        ((422, {"detail": "4"}), "rejected"),
    ],
)
def test_an_error_never_becomes_a_score_or_a_cache_entry(server, judge, response, kind):
    server.answer = lambda body, index: response
    assert outcomes(ask(judge)) == [kind]
    assert cached_replies() == 0
    server.answer = None
    assert outcomes(ask(judge)) == ["2"]
    assert cached_replies() == 1


def test_a_prompt_that_the_server_cut_silently_gives_no_score(fake, opened):
    server = fake(lacks=["tokenize"])
    server.reads_at_most = 512
    judge = opened(server.url)
    (answer,) = judge.ask(Prefix(instructions="", artifact="word " * 2000), [LEVEL], REASONED)
    assert outcomes(answer) == ["context_overflow"]
    assert outcomes(ask(judge)) == ["2"]


@pytest.mark.parametrize(("fits", "score"), [(5000, 3), (100, None)])
def test_a_context_shorter_than_stated_gets_a_shorter_artifact(server, judge, fits, score):
    refusal = (400, {"error": {"message": "The request exceeds the available context size"}})
    server.answer = lambda body, index: refusal if len(body["messages"][-1]["content"]) > fits else "3"
    words = "".join(f"I try {'x' * length}.\n" for length in range(150))
    run = Run(id="r", name="r", path="r", format="plain", steps=(Step(role="agent", text=words),))
    scorer = Scorer(judge=judge, prompter=RubricPrompter(load_rubric()), sampling=Sampling(repeats=2))
    (reading,) = scorer.score(run, None).readings.values()
    assert (reading.partial, reading.total) == (True, score)
    assert len(server.requests) <= 7 + 5  # one refusal for each length


def test_truncation_has_its_own_class_and_one_retry(server, judge):
    server.answer = lambda body, index: {"content": '{"rationale": "Score: 3, since', "finish": "length"}
    assert outcomes(ask(judge)) == outcomes(ask(judge)) == ["truncated"]
    first, second = server.requests
    assert second["max_tokens"] == 2 * first["max_tokens"]
    assert second["seed"] != first["seed"]


def test_a_retry_with_more_room_can_succeed(server, judge):
    server.answer = lambda body, index: (
        "Answer: 4" if body["max_tokens"] > 400 else {"content": "{", "finish": "length"}
    )
    assert outcomes(ask(judge)) == ["4"]


def test_one_token_that_ends_with_length_is_whole(server, judge):
    assert outcomes(ask(judge, Sampling(repeats=2))) == ["2", "2"]
    assert [body["max_tokens"] for body in server.requests] == [1]


@pytest.mark.parametrize("lead", ["", ' "'])
def test_logprobs_are_read_at_the_verdict_not_in_the_rationale(server, judge, lead):
    tokens = [
        ('{"rationale": "It has ',),
        ("3", [("3", 0.0)]),
        (' faults", "answer":' + ("" if lead else ' "'),),
        (lead + "3", [(lead + "3", math.log(0.6)), (lead + "2", math.log(0.4))]),
        ('"}',),
    ]
    server.answer = lambda body, index: {"content": "".join(each[0] for each in tokens), "tokens": tokens}
    answer = ask(judge)
    assert answer.distribution == pytest.approx({"1": 0, "2": 0.4, "3": 0.6, "4": 0})
    assert answer.method == "verdict_logprobs"
    assert answer.label_mass is None  # under a schema it would say nothing


def test_token_variants_add_up(server, judge):
    top = [("3", math.log(0.2)), (" 3", math.log(0.1)), ("3", math.log(0.1)), ("2", math.log(0.1)), ("4", -9999)]
    server.answer = lambda body, index: {"content": "3", "tokens": [("3", [*top, ("The", math.log(0.5))])]}
    answer = ask(judge, Sampling(repeats=1))
    assert answer.distribution == pytest.approx({"1": 0, "2": 0.2, "3": 0.8, "4": 0})
    assert (answer.method, answer.label_mass) == ("first_token_logprobs", pytest.approx(0.5))


def test_zero_mass_gives_no_distribution_and_the_method_says_so(server, judge):
    server.answer = lambda body, index: {"content": "3", "tokens": [("3", [("3", -9999), ("The", 0.0)])]}
    answer = ask(judge, Sampling(repeats=1))
    assert (answer.distribution, answer.method) == (None, "sampled")


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ({"content": None}, "empty"),
        ({"content": None, "reasoning_content": 'Perhaps {"answer": "4"}, but'}, "unfinished_reasoning"),
        ({"content": None, "reasoning": '{"answer": "4"}', "finish": "length"}, "unfinished_reasoning"),
        ({"content": '<think>Perhaps {"answer": "4"}'}, "unfinished_reasoning"),
        ({"content": None, "reasoning": '{"answer": "4"}'}, "4"),
        ({"content": 'Perhaps {"answer": "4"}</think>{"answer": "1"}'}, "1"),
        ({"content": None, "refusal": "I cannot."}, "refused"),
    ],
)
def test_null_content_and_drafts(server, judge, reply, outcome):
    server.answer = lambda body, index: reply
    assert outcomes(ask(judge)) == [outcome]


@pytest.mark.parametrize("thinks", [True, False])
def test_preflight_reports_whether_a_reasoning_judge_reasoned(fake, opened, thinks):
    server = fake(card={"id": "deepseek-ai/DeepSeek-R1-Distill-Qwen-32B"}, thinks=thinks)
    identity = opened(f"deepseek-r1@{server.url}").identity
    assert (identity.mode, identity.temperature) == ("reasoned", 0.6)
    assert ["without reasoning" in warning for warning in identity.warnings] == ([] if thinks else [True])


def test_an_ignored_schema_is_detected_and_replies_are_checked_here(fake, opened):
    server = fake(lacks=["schemas"])
    judge = opened(server.url)
    assert "JSON schemas" in judge.identity.warnings[0]
    server.answer = lambda body, index: '{"answer": "5"}'
    assert outcomes(ask(judge)) == ["off_scale"]
    assert not any(key.startswith("guided") for body in server.requests + server.probes for key in body)


def test_every_request_caps_tokens_and_a_padded_fragment_fails(server, judge):
    server.answer = lambda body, index: {"content": '{"answer": "3"' + " \n" * 200, "finish": "length"}
    assert outcomes(ask(judge)) == ["padded"]
    assert all(0 < body["max_tokens"] <= 768 for body in server.requests + server.probes)


def test_a_server_that_varies_is_frozen_by_the_cache_repeat_by_repeat(server, opened):
    draws = iter("12341")
    server.answer = lambda body, index: json.dumps({"answer": next(draws)})
    first = ask(opened(server.url), Sampling(mode="reasoned", repeats=3))
    assert ask(opened(server.url), Sampling(mode="reasoned", repeats=3)) == first
    assert outcomes(ask(opened(server.url), Sampling(mode="reasoned", repeats=5))) == list("12341")
    assert [body["n"] for body in server.requests] == [3, 2]
    assert server.requests[1]["seed"] == server.requests[0]["seed"] + 3
