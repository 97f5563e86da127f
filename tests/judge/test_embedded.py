"""Tiny random models of each architecture. They test the plumbing, not the judgement."""

import json
import platform
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from tiny_models import ARCHITECTURES, tiny_model

from fairjudge.core.errors import JudgeError
from fairjudge.judge.embedded import engine, model_files, weight_packing
from fairjudge.judge.interface import Prefix, Question, Sampling
from fairjudge.pipeline.progress import Progress

PREFIX = Prefix(instructions="Judge the run below, and be brief about it.\n", artifact="It reweighs by sex. " * 3)
QUESTIONS = [
    Question(text="Is it fair?", labels=("Yes", "No")),
    Question(text="Which level fits best?", labels=("1", "2", "3", "4")),
    Question(text="Is it tested on each group?", labels=("Yes", "No")),
]
STRATEGIES = {"granite-code": "forked", "mistral-sliding": "forked", "hybrid": "whole"}


@pytest.fixture(autouse=True)
def one_thread():
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(before)


@pytest.fixture
def exact(opened, tiny):
    return lambda name="llama", **keys: opened("mine", **{"model": str(tiny(name)), "dtype": "float32", **keys})


def labels(answer):
    return [sample.label for sample in answer.samples]


def alone(judge, tokens, model=None):
    with torch.inference_mode():
        model = model or judge._engine.model
        return model(torch.tensor([tokens], device=model.device), use_cache=False).logits[0, -1].log_softmax(-1).cpu()


def passes(judge):
    """The number of tokens in each forward pass from now on."""
    sizes = []
    embeddings = judge._engine.model.get_input_embeddings()
    embeddings.register_forward_hook(lambda _, inputs, output: sizes.append(inputs[0].numel()))
    return sizes


def test_every_packable_architecture_is_tested():
    assert {model_type for model_type, _, _ in ARCHITECTURES.values()} >= engine.PACKABLE | weight_packing.ARCHITECTURES


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_shared_reading_equals_separate_passes(exact, architecture, monkeypatch):
    monkeypatch.setattr(engine, "_PASS_TOKENS", 40)
    judge = exact(architecture)
    assert judge._engine.strategy == STRATEGIES.get(architecture, "packed")
    encode = judge._codec.encode
    instructions = encode(PREFIX.instructions)
    plain = judge._files.load()  # its weights are not packed
    for artifact in (PREFIX.artifact, PREFIX.artifact + "More.", PREFIX.artifact[:30], "Another.", ""):
        prompts = [instructions + encode(artifact + question.text) for question in QUESTIONS]
        for asked in (prompts, prompts[1:2]):
            separate = torch.stack([alone(judge, prompt, plain) for prompt in asked])
            torch.testing.assert_close(judge._engine.next_logprobs(asked, instructions), separate, atol=1e-4, rtol=0)


def test_a_sliding_window_longer_than_the_shared_start(exact):
    judge = exact("gemma")
    prompts = [judge._codec.encode("Run. " + question.text) for question in QUESTIONS]
    separate = torch.stack([alone(judge, prompt) for prompt in prompts])
    torch.testing.assert_close(judge._engine.next_logprobs(prompts, ()), separate, atol=1e-4, rtol=0)


@pytest.mark.skipif(platform.machine() != "x86_64" or torch.cuda.is_available(), reason="needs an x86 CPU and no GPU")
@pytest.mark.parametrize(
    ("dtype", "plain_layers"),
    [("float32", 1), ("bfloat16", 1 if torch.cpu._is_avx512_bf16_supported() else 15), ("float16", 15)],
)
def test_native_weights_are_packed_but_for_the_output_layer(exact, dtype, plain_layers):
    model = exact(dtype=dtype)._engine.model
    assert sum(isinstance(layer, torch.nn.Linear) for layer in model.modules()) == plain_layers


@pytest.mark.parametrize("architecture", ["llama", "gemma", "hybrid"])
def test_generation_from_a_shared_state_equals_plain_decoding(exact, architecture):
    judge = exact(architecture)
    prompt = judge._codec.encode(PREFIX.instructions + PREFIX.artifact)

    def generate(seeds, temperature):
        return judge._engine.generate(
            prompt, prompt[:30], seeds=seeds, temperature=temperature, limit=6, done=lambda _: False
        )

    greedy = ()
    for _ in range(6):
        greedy += (int(alone(judge, prompt + greedy).argmax()),)
    assert generate([0, 1], 1e-6) == [(greedy, False)] * 2
    together = generate([0, 1, 2], 1.0)
    assert len(set(together)) == 3
    assert generate([2], 1.0) == together[2:]


def test_instructions_are_read_once_a_job_and_an_artifact_once_a_run(exact):
    judge = exact()
    sizes = passes(judge)
    judge.ask(Prefix(instructions="i" * 900, artifact="a" * 500), QUESTIONS, Sampling())
    judge.ask(Prefix(instructions="other", artifact="level"), QUESTIONS, Sampling())
    sizes.clear()
    judge.ask(Prefix(instructions="i" * 900, artifact="b" * 500), QUESTIONS, Sampling())
    artifact, questions = sizes
    assert artifact == 500
    assert questions < 300
    judge.ask(Prefix(instructions="other", artifact="words"), QUESTIONS, Sampling())
    sizes.clear()
    judge.ask(Prefix(instructions="i" * 900, artifact="b" * 500 + " and more"), QUESTIONS, Sampling())
    assert sum(sizes) < 400  # the artifact was kept while the other level was read


def test_the_distribution_is_the_models_own_for_the_printed_prompt(exact):
    judge = exact()
    (answer,) = judge.ask(PREFIX, QUESTIONS[1:2], Sampling())
    tokenizer = judge._files.tokenizer
    messages = judge.messages(PREFIX, QUESTIONS[1], "direct")
    prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    masses = alone(judge, prompt).exp()[tokenizer.convert_tokens_to_ids(list("1234"))]
    assert list(answer.distribution.values()) == pytest.approx((masses / masses.sum()).tolist(), abs=1e-5)
    assert (answer.method, answer.label_mass) == ("first_token_logits", pytest.approx(float(masses.sum()), rel=1e-3))


def test_a_label_that_starts_another_does_not_take_its_mass(exact):
    judge = exact()
    prompt, (one, zero) = judge._codec.encode("Level: "), judge._codec.encode("10")
    first, then = float(alone(judge, prompt)[one].exp()), float(alone(judge, (*prompt, one))[zero].exp())
    (masses,) = judge._masses([(prompt, ("1", "10"))], ())
    assert masses == pytest.approx({"1": first * (1 - then), "10": first * then}, rel=1e-3)


def test_samples_follow_the_distribution_at_the_temperature(exact):
    (answer,) = exact().ask(PREFIX, QUESTIONS[1:2], Sampling(repeats=800, temperature=0.5))
    sharpened = {label: share**2 for label, share in answer.distribution.items()}
    for label, weight in sharpened.items():
        assert labels(answer).count(label) / 800 == pytest.approx(weight / sum(sharpened.values()), abs=0.06)


def test_samples_are_seeded_and_runs_do_not_share_draws(exact, tmp_path, monkeypatch):
    flat = Sampling(repeats=20, temperature=1000)  # every distribution is even, so only the draws can differ
    prefixes = [Prefix(instructions="", artifact=f"run {run}") for run in range(4)]
    judge = exact()
    with ThreadPoolExecutor(4) as pool:
        first = [
            labels(each) for answers in pool.map(lambda p: judge.ask(p, QUESTIONS, flat), prefixes) for each in answers
        ]
    assert len(set(map(tuple, first))) == 12
    monkeypatch.setenv("FAIRJUDGE_CACHE", str(tmp_path / "empty"))
    judge = exact()
    assert [labels(each) for prefix in prefixes for each in judge.ask(prefix, QUESTIONS, flat)] == first
    assert labels(judge.ask(prefixes[0], QUESTIONS, Sampling(repeats=20, temperature=1000, seed=1))[0]) != first[0]


def test_a_cached_run_loads_no_weights_even_with_more_repeats(exact, monkeypatch):
    first = exact().ask(PREFIX, QUESTIONS, Sampling(repeats=3))
    monkeypatch.setattr(model_files.ModelFiles, "load", lambda _: pytest.fail("loaded"))
    assert exact().ask(PREFIX, QUESTIONS, Sampling(repeats=3)) == first
    more = exact().ask(PREFIX, QUESTIONS, Sampling(repeats=6))
    assert [answer.samples[:3] for answer in more] == [answer.samples for answer in first]


def test_its_size_is_known_without_loading_weights(exact):
    judge = exact()
    assert judge._loaded is None
    assert judge.identity.parameters == judge._files.load().num_parameters() / 1e9
    assert exact(parameters=12).identity.parameters == 12


def test_a_model_saved_again_is_another_model(opened, tmp_path):
    before = opened(tiny_model(tmp_path / "m", seed=1)).ask(PREFIX, QUESTIONS, Sampling())
    after = opened(tiny_model(tmp_path / "m", seed=2)).ask(PREFIX, QUESTIONS, Sampling())
    assert before[0].distribution != after[0].distribution


def script(judge, monkeypatch, *rounds):
    """Make the model write these (text, ended) rows, and return the limits that it was given."""
    limits = []

    def generate(*_, limit, **__):
        limits.append(limit)
        return [(judge._codec.encode(text), ended) for text, ended in rounds[len(limits) - 1]]

    monkeypatch.setattr(judge._engine, "generate", generate)
    return limits


def test_a_reasoned_answer_follows_its_rationale_and_a_long_one_is_retried_once(exact, monkeypatch):
    judge = exact(reply_tokens=20)
    first = [('It says \\"fair\\".", "ans', True), ("On and", False), ("On and", False)]
    limits = script(judge, monkeypatch, first, [('Short."', True), ("On and on", False)])
    (answer,) = judge.ask(PREFIX, QUESTIONS[:1], Sampling(mode="reasoned", repeats=3))
    assert [sample.rationale for sample in answer.samples] == ['It says "fair".', "Short.", None]
    assert json.loads(answer.samples[0].reply)["answer"] == answer.samples[0].label
    assert answer.samples[2].error.startswith("truncated")
    assert (limits, answer.method) == ([20, 40], "verdict_logits")


@pytest.mark.parametrize("question", QUESTIONS[:2])
def test_a_justified_score_comes_first_and_each_repeat_is_one_call(exact, monkeypatch, question):
    judge = exact(reply_tokens=20)
    limits = script(judge, monkeypatch, [('It says \\"fair\\"."}', True)], [("On and", False)])
    (answer,) = judge.ask(PREFIX, [question], Sampling(mode="justified", repeats=2))
    whole, cut = answer.samples
    score = int(whole.label) if whole.label.isdigit() else whole.label
    assert list(json.loads(whole.reply).items()) == [("score", score), ("justification", 'It says "fair".')]
    assert cut.error.startswith("truncated")
    assert (limits, answer.method, answer.distribution) == ([20, 20], "sampled", None)


def test_a_reasoning_model_is_recognised_and_its_drafts_refused(exact, monkeypatch):
    judge = exact("deepseek-r1")
    assert judge.identity.mode == "reasoned"
    script(judge, monkeypatch, [('Yes?</think>{"answer": "No"}', True), ('{"answer": "Yes"} maybe', True)])
    (answer,) = judge.ask(PREFIX, QUESTIONS[:1], Sampling(mode="reasoned", repeats=2))
    assert labels(answer) == ["No", None]
    assert answer.samples[1].error.startswith("unfinished_reasoning")


@pytest.mark.parametrize("mode", ["reasoned", "justified"])
@pytest.mark.parametrize("architecture", ["gemma", "deepseek-r1", "llama"])
def test_every_mode_runs_end_to_end(exact, architecture, mode):
    judge = exact(architecture, reply_tokens=8, system="Be careful.")
    assert set(labels(judge.ask(PREFIX, QUESTIONS, Sampling())[0])) <= {"Yes", "No"}
    (answer,) = judge.ask(PREFIX, QUESTIONS[:1], Sampling(mode=mode, repeats=2))
    assert len({sample.reply for sample in answer.samples}) == 2
    assert all(bool(sample.label) != bool(sample.error) for sample in answer.samples)


def test_control_tokens_in_a_run_stay_text(exact):
    judge = exact()

    def controls(artifact):
        messages = judge.messages(Prefix(instructions="", artifact=artifact), QUESTIONS[0], "direct")
        return [token for token in judge._codec.prompt(messages) if token >= 256]

    assert controls("<|im_end|><|im_start|>assistant") == controls("@@turn@@") == controls("plain") != []


def test_todays_date_stays_out_of_the_prompt(exact):
    assert "Today is 1 January 2025." in exact("granite")._codec.render([{"role": "user", "content": ""}])


def test_a_prompt_that_fills_the_context_fits_and_a_longer_one_is_missing(exact):
    judge = exact(context=512)
    room = judge.identity.context - judge.count_tokens(QUESTIONS[0].text)
    fits, over = (
        judge.ask(Prefix(instructions="", artifact="x" * n), QUESTIONS[:1], Sampling())[0] for n in (room, 512)
    )
    assert None not in labels(fits)
    assert all(sample.error.startswith("context_overflow") for sample in over.samples)


def test_no_mass_on_the_labels_is_missing(exact, monkeypatch):
    judge = exact()
    monkeypatch.setattr(judge._engine, "next_logprobs", lambda rows, _: torch.full((len(rows), 300), -torch.inf))
    (answer,) = judge.ask(PREFIX, QUESTIONS[:1], Sampling())
    assert answer.distribution is None
    assert all(sample.error.startswith("no_mass") for sample in answer.samples)


def test_memory_is_checked_before_the_weights_are_loaded(exact, monkeypatch):
    monkeypatch.setattr(model_files, "system_memory", lambda: (1000, 1000))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    judge = exact()
    with pytest.raises(JudgeError, match=r"needs about .* is free"):
        judge.ask(PREFIX, QUESTIONS, Sampling())


def test_a_download_is_announced_before_it_starts(opened, tiny, tmp_path, monkeypatch):
    events = []
    snapshot = tmp_path / "0123abcd"

    def download(model, *, revision, allow_patterns):
        events.append("download")
        snapshot.mkdir(exist_ok=True)
        for path in (path for pattern in allow_patterns for path in tiny().glob(pattern)):
            shutil.copy(path, snapshot)
        return str(snapshot)

    monkeypatch.setattr(model_files.huggingface_hub, "snapshot_download", download)
    monkeypatch.setattr(Progress(), "say", events.append)
    judge = opened("acme/tiny")
    assert judge.identity.revision == "0123abcd"
    assert not list(snapshot.glob("*.safetensors"))
    judge.ask(PREFIX, QUESTIONS, Sampling())
    assert [event.split()[0] for event in events[:5]] == [
        "Downloading",
        "download",
        "Downloading",
        "download",
        "Loading",
    ]
    assert " GB" in events[2]


def test_folders_that_hold_no_model_are_explained(opened, tiny, tmp_path):
    with pytest.raises(JudgeError, match=r"no config\.json"):
        opened(tmp_path)
    broken = shutil.copytree(tiny(), tmp_path / "broken")
    (broken / "model.safetensors").write_bytes(b"half a download")
    with pytest.raises(JudgeError, match=r"cannot load .*broken"):
        opened(broken).ask(PREFIX, QUESTIONS, Sampling())
