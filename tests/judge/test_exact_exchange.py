"""The report shows what a judge got and gave. test_vllm.py and test_llama_cpp.py check that on real servers."""

import pytest
from exchanges import engine_prompts, reported, server_replies

from fairjudge.judge.interface import Prefix, Question, Sampling


@pytest.mark.parametrize(("model", "checklists"), [("granite", True), ("gemma-text", False), ("deepseek-r1", False)])
def test_the_embedded_model_read_the_prompts_shown(tiny, tmp_path, monkeypatch, model, checklists):
    from transformers import AutoTokenizer

    read = engine_prompts(monkeypatch)
    shown = reported(tmp_path, tiny(model), checklists=checklists, mode="direct")
    assert sorted(map(AutoTokenizer.from_pretrained(tiny(model)).decode, read)) == sorted(shown.prompts)
    assert shown.item["drawn"]


def test_a_server_got_the_message_shown_and_gave_the_replies_shown(fake, tmp_path, monkeypatch):
    server, replies = fake(), server_replies(monkeypatch)
    server.answer = lambda _, index: f'{{ "rationale":"Caf\\u00e9",\n"answer": "{index + 1}"}} '
    shown = reported(tmp_path, server.url, mode="reasoned")
    assert shown.prompts == [body["messages"][-1]["content"] for body in server.requests]
    assert [draw["reply"] for draw in shown.item["draws"]] == [c["message"]["content"] for c in replies[0]["choices"]]
    assert not shown.item["drawn"] and shown.scores["template"] is None


@pytest.mark.parametrize("model", ["llama", "hybrid"])
def test_the_embedded_judges_cost_is_the_tokens_that_its_model_read(tiny, opened, model):
    judge, sizes = opened(tiny(model)), []
    judge._engine.model.get_input_embeddings().register_forward_hook(lambda _, ids, __: sizes.append(ids[0].numel()))
    questions = [Question(text=text, labels=("1", "2")) for text in ("Fair?", "Tested?", "Accurate?")]
    for _ in range(2):  # the second time from the cache
        answers = judge.ask(Prefix(instructions="Judge.", artifact="It reweighs."), questions, Sampling())
        assert sum(answer.cost.read for answer in answers) == pytest.approx(sum(sizes))
        assert all(answer.cost.written == 0 < answer.cost.seconds for answer in answers)
