"""The habits of llama.cpp, Ollama, vLLM and hosted APIs, each imitated by a fake server."""

import math
import threading
import time
from contextlib import closing
from email.utils import formatdate
from functools import partial
from queue import SimpleQueue

import pytest

from fairjudge.core.errors import JudgeError
from fairjudge.judge import open_judge
from fairjudge.judge.interface import Prefix, Question, Sampling
from fairjudge.judge.server.pacing import Pacing, retry_after

LEVEL = Question(text="Which level?", labels=("1", "2", "3", "4"))
VLLM = {"owned_by": "vllm", "permission": [{}]}
CODE = "".join(f"rows['c{n}']=rows.groupby('sex')['age'].transform('max')-{n}\n" for n in range(60))


def ask(judge, artifact="It reweighs.\n", **sampling):
    (answer,) = judge.ask(Prefix(instructions="", artifact=artifact), [LEVEL], Sampling(repeats=1, **sampling))
    return answer.samples[0].label or answer.samples[0].kind


def altered(server, change):
    """`change(request, reply)` edits each chat completion, or returns a (status, body) to replace it."""
    complete = server._complete

    def respond(body):
        status, reply = complete({"max_tokens": body.get("max_completion_tokens")} | body)
        return change(body, reply) or (status, reply)

    server._complete = respond
    return server


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("fairjudge.judge.server.connection._FIRST_WAIT", 0.001)


@pytest.mark.parametrize("sign", ["reply", "fingerprint", "model", "created"])
def test_another_model_under_the_name_gets_its_own_replies(fake, opened, sign):
    def show(body, reply):
        if sign == "reply" and body["temperature"] == 0:
            reply["choices"][0]["message"]["content"] = f"Bird {weights}"
        reply["system_fingerprint"] = f"fp_{weights if sign == 'fingerprint' else 0}"
        reply["model"] = f"judge-{weights if sign == 'model' else 0}"

    server, seen = altered(fake(), show), []
    server.answer = lambda *_: str(weights)
    for weights in (1, 1, 4, 4, 1):
        server.cards[0]["created"] = weights if sign == "created" else 0
        judge = opened(server.url)
        seen.append((ask(judge), "has changed" in str(judge.identity.warnings)))
    assert seen == [("1", False), ("1", False), ("4", True), ("4", False), ("1", False)]
    assert len(server.requests) == 2


def test_signs_that_differ_at_every_request_do_not_cost_the_cache(fake, opened):
    def vary(body, reply):
        reply["system_fingerprint"] = str(server.replies)
        if body["temperature"] == 0:
            reply["choices"][0]["message"]["content"] = str(server.replies)

    server = altered(fake(), vary)
    for seconds in range(3):
        server.cards[0]["created"] = int(time.time()) + seconds
        assert ask(opened(server.url)) == "2"
    assert len(server.requests) == 1


@pytest.mark.parametrize("cause", ["fingerprint", "restart"])
@pytest.mark.parametrize("later_bird", ["Wren", "Lark"])
def test_a_model_that_changes_within_a_job_stops_it_and_nothing_else_does(fake, opened, cause, later_bird):
    def show(body, reply):
        if body["temperature"] == 0:
            reply["choices"][0]["message"]["content"] = bird
        reply["system_fingerprint"] = fingerprint
        return outages.pop() if outages else None

    bird, fingerprint, outages = "Wren", "first", []
    server = altered(fake(), show)
    judge = opened(server.url)
    bird, server.answer = later_bird, lambda *_: "4"
    fingerprint, outages = ("second", []) if cause == "fingerprint" else ("first", [(503, {})])
    if later_bird == "Wren":
        assert ask(judge) == "4"
        return
    with pytest.raises(JudgeError, match="changed during the job"):
        ask(judge)
    bird, fingerprint, server.answer = "Wren", "first", None
    assert ask(opened(server.url)) == "2"


def starts_with_emphasis(body, reply, digits=0.02):
    if body["max_tokens"] == 1 and "structured_outputs" not in body:
        top = [{"token": "**", "logprob": math.log(1 - digits)}, {"token": "2", "logprob": math.log(digits)}]
        reply["choices"][0] |= {"message": {"content": "**"}, "logprobs": {"content": [top[0] | {"top_logprobs": top}]}}


def test_direct_mode_is_refused_for_a_model_that_only_a_grammar_makes_answer(fake, opened):
    judge = opened(altered(fake(card=VLLM), starts_with_emphasis).url)
    assert judge.identity.mode == "reasoned" and "Direct mode is refused" in judge.identity.warnings[-1]
    assert ask(judge, mode="reasoned") == "2"
    with pytest.raises(JudgeError, match=r"direct mode.*'\*\*'.*2\.0%"):
        ask(judge, mode="direct")


def test_a_tiny_model_keeps_direct_mode_and_a_short_preflight(fake, opened):
    server = altered(fake(card=VLLM | {"id": "HuggingFaceTB/SmolLM2-135M-Instruct"}), starts_with_emphasis)
    identity = opened(server.url).identity
    assert identity.mode == "direct" and all("seed" in warning for warning in identity.warnings)
    assert len(server.probes) <= 10


def test_a_tiny_model_that_hardly_ever_starts_with_an_answer_is_refused_too(fake, opened):
    server = altered(fake(card=VLLM | {"id": "acme/judge-270m"}), partial(starts_with_emphasis, digits=0.001))
    assert opened(server.url).identity.mode == "reasoned"


@pytest.mark.parametrize(
    ("message", "needs", "left_out"),
    [
        ("`temperature` and `top_p` cannot both be specified", {"temperature", "top_p"}, "top_p"),
        ("Argument not supported on this model: presencePenalty", {"presence_penalty"}, "presence_penalty"),
        ("Penalty is not enabled for this model", {"frequency_penalty"}, "frequency_penalty"),
    ],
)
def test_a_refusal_in_other_words_costs_only_the_field_that_matters_least(fake, opened, message, needs, left_out):
    judge = opened(altered(fake(), lambda body, _: (400, {"error": message}) if needs <= body.keys() else None).url)
    assert ask(judge) == "2" and f"refuses {left_out}, so" in judge.identity.warnings[0]


def test_a_server_that_allows_fewer_choices_than_the_repeats_is_asked_for_one_at_a_time(fake, opened):
    server = altered(fake(), lambda body, _: (400, {"error": "n is at most 4"}) if body.get("n", 1) > 4 else None)
    judge = opened(server.url)
    for artifact in "ab":
        (answer,) = judge.ask(Prefix(instructions="", artifact=artifact), [LEVEL], Sampling())
        assert [sample.label for sample in answer.samples] == ["2"] * 5
    assert [body.get("n", 1) for body in server.requests] == [5] + [1] * 10


@pytest.mark.parametrize(("version", "seeded"), [("0.11.0", False), ("0.36.0+cpu", True), ("1.0.1", True)])
def test_a_new_vllm_gets_seeds_on_a_cpu_too(fake, opened, version, seeded):
    server = fake(card=VLLM)
    respond = server.respond
    server.respond = lambda path, *rest: (200, {"version": version}) if path == "/version" else respond(path, *rest)
    opened(server.url)
    assert {"seed" in body for body in server.probes} == {seeded}


@pytest.mark.parametrize("fields", [["max_tokens"], ["seed", "temperature", "presence_penalty", "top_p"]])
def test_a_field_that_is_refused_by_name_is_left_out(fake, opened, fields):
    def refuse(body, reply):
        sent.append(body)
        return next(((400, {"error": {"message": f"'{f}' is not supported"}}) for f in fields if f in body), None)

    sent = []
    judge = opened(altered(fake(), refuse).url)
    assert ask(judge) == "2"
    assert sent[-1].get("max_tokens", sent[-1].get("max_completion_tokens")) == 1 and "frequency_penalty" in sent[-1]
    assert (judge.identity.temperature, len(judge.identity.warnings)) == ((1.0, 1) if "seed" in fields else (0.7, 0))


@pytest.mark.parametrize("error", [{"error": {"message": "upstream failed"}}, {}])
def test_a_providers_failure_inside_a_choice_is_not_cached(fake, opened, error):
    def fail(body, reply):
        if failing and "Which level" in str(body):
            reply["choices"] = [{"finish_reason": None, "message": {"content": ""}} | error]

    failing = True
    judge = opened(altered(fake(), fail).url)
    assert ask(judge) == "server_error"
    failing = False
    assert ask(judge) == "2"


@pytest.mark.parametrize(("most", "outcome"), [(700, "context_overflow"), (1500, "context_overflow"), (9999, "2")])
def test_code_that_the_server_cut_gives_no_score(fake, opened, most, outcome):
    server = fake(lacks=["tokenize"])
    server.reads_at_most = most
    assert ask(opened(server.url), CODE) == outcome


@pytest.mark.parametrize("kept", [0.5, 1])
def test_a_cut_is_found_after_whole_prompts_and_few_of_those_are_tested(fake, opened, kept):
    def cut(body, reply):
        if reply["usage"]["prompt_tokens"] > 3000:
            reply["usage"]["prompt_tokens"] = int(3000 * kept)

    server = altered(fake(card={"max_model_len": None}), cut)
    judge = opened(server.url)
    assert [ask(judge, CODE + CODE[:length]) for length in (2000, 0, 1000, 2010)] == ["2"] * 4
    assert len(server.requests) == 4 + 1
    assert ask(judge, CODE * 2) == "context_overflow"


def test_a_tokenizer_that_needs_few_tokens_is_not_taken_for_a_cut(fake, opened):
    def count_words(body, reply):
        reply["usage"]["prompt_tokens"] = len(body["messages"][-1]["content"].split())

    assert ask(opened(altered(fake(lacks=["tokenize"]), count_words).url), CODE) == "2"


def test_ollama_is_known_by_its_fingerprint_whoever_owns_the_model(fake, opened):
    server = fake(card={"owned_by": "someone", "max_model_len": None}, lacks=["tokenize"])
    altered(server, lambda body, reply: reply.update(system_fingerprint="fp_ollama"))
    assert "assuming 4096" in opened(server.url).identity.warnings[0]


def test_llama_cpp_gives_its_context_and_tokens_and_samples_from_all(fake, opened):
    server = fake(card={"owned_by": "llamacpp", "max_model_len": None, "meta": {"n_ctx": 2048}})
    respond = server.respond
    server.respond = lambda path, body, headers: (
        (200, {"tokens": body.get("content", "").split()}) if path == "/tokenize" else respond(path, body, headers)
    )
    judge = opened(server.url)
    assert 1800 < judge.identity.context < 2048 and judge.identity.concurrency == 1
    assert judge.count_tokens("three considerable words") == 3
    assert ask(judge) == "2" and (server.requests[0]["top_k"], server.requests[0]["min_p"]) == (0, 0)


def test_retry_after_is_seconds_or_a_date():
    assert retry_after({"retry-after": "75"}) == 75
    assert retry_after({"retry-after": formatdate(time.time() + 90, usegmt=True)}) == pytest.approx(90, abs=5)
    assert retry_after({"retry-after": "soon"}) is retry_after({}) is None


def test_a_wait_that_one_request_was_asked_for_holds_for_all_and_an_endless_one_stops_the_job():
    pacing, start = Pacing("here", threading.Event(), None), time.monotonic()
    pacing.note_reply(429, {"retry-after": "0.1"})
    with pacing.request():
        assert time.monotonic() - start >= 0.1
    pacing.note_reply(429, {"retry-after": "7200"})
    with pytest.raises(JudgeError, match="wait of 120 minutes"), pacing.request():
        pass


def test_a_rate_limit_that_names_no_wait_gets_longer_and_longer_pauses_and_then_stops_the_job(monkeypatch):
    monkeypatch.setattr("fairjudge.judge.server.pacing._FIRST_PAUSE", 0.001)
    pacing, start = Pacing("here", threading.Event(), None), time.monotonic()
    with pytest.raises(JudgeError, match="keeps refusing"):
        for status in [429] * 6 + [200] + [429] * 8:
            with pacing.request():
                pacing.note_reply(status, {})
    assert time.monotonic() - start >= 0.063 + 0.127


def test_a_slow_start_does_not_use_up_the_warning_of_a_hang(monkeypatch):
    monkeypatch.setattr("fairjudge.judge.server.pacing.SILENCE", 0.02)
    closed, warnings = threading.Event(), SimpleQueue()
    pacing = Pacing("here", closed, warnings.put)
    for _ in range(2):
        with pacing.request():
            assert "has not answered" in warnings.get(timeout=20)
        pacing.note_reply(200, {})
    closed.set()


def test_a_judge_that_hangs_is_reported_and_is_not_asked_again_and_again(fake, monkeypatch):
    monkeypatch.setattr("fairjudge.judge.server.pacing.SILENCE", 0.1)
    server, warnings, hung, released = fake(), [], [], threading.Event()
    with closing(open_judge(server.url, warn=warnings.append)) as judge:
        judge._connection.timeout = 0.6
        server._complete = lambda body: hung.append(body) or (500, released.wait(20))
        with pytest.raises(JudgeError, match=r"stopped answering.*timeout"):
            ask(judge)
    released.set()
    assert len(hung) <= 2 and "has not answered" in warnings[0]
