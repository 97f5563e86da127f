import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairjudge.core.control_tokens import as_text
from fairjudge.judge.replies import Reply, read_sample

LEVELS = ("1", "2", "3", "4")


@pytest.mark.parametrize(
    "text",
    [
        "3",
        " **3**.\n",
        "\ufeff\uff13",
        "3/4",
        "3\n\nIt reweighs 2 groups.",
        '{"rationale": "Not a 4. Answer: 1 would be harsh.", "answer": "3"}',
        '{"rationale": "The log has <think> and </think> in it", "answer": 3.0}',
        '```json\n{"score": 3, "justification": "The F1 score is 1"}\n```',
        'The log says {"answer": "4"}, but:\n{"answer": "3"}',
        '{"rationale": "it says "fair" twice", "answer": "3"}',
        "It has 2 faults.\n**Final answer:** 3",
        "Score: 3 - it reweighs",
        "Score: 3. It misses 1 group.",
        "<think>Answer: 1?</think><response>Answer: 3</response>",
    ],
)
def test_a_verdict_is_read(text):
    assert read_sample(Reply(text=text), LEVELS, "reasoned").label == "3"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *[(text, "off_scale") for text in ("0", "34", "3.5", "-3", "Score: 3/10", "Score: 2 - 3", "Answer: 3 or 4")],
        ('{"answer": "3"}\n{"answer": "9"}', "off_scale"),
        ('{"rationale": "Score: 3", "answer": null}', "off_scale"),
        ('{"answer": true}', "off_scale"),
        ('{"answer": [3, 4]}', "off_scale"),
        ('{"rationale": "I would say 3"}', "unparseable"),
        ('{"rationale": "The log says Score: 3"}', "unparseable"),
        ("3 of the groups are small", "unparseable"),
        ("1. It reweighs.\n2. It tests.", "unparseable"),
        ("1\n2\n3", "unparseable"),
        ("[" * 5000, "unparseable"),
        (" \n", "empty"),
    ],
    ids=lambda value: value[:40],
)
def test_what_is_not_a_verdict_is_refused(text, kind):
    sample = read_sample(Reply(text=text), LEVELS, "reasoned")
    assert (sample.label, sample.error.partition(":")[0]) == (None, kind)


def test_the_start_of_a_label_counts_only_under_a_grammar():
    assert read_sample(Reply(text="Y", forced=True), ("Yes", "No"), "token").label == "Yes"
    assert read_sample(Reply(text="N"), ("Yes", "No"), "token").label is None
    assert read_sample(Reply(text=" yes"), ("Yes", "No"), "token").label == "Yes"


@given(st.lists(st.sampled_from([*'{}":, \n35', "answer", '"answer"', "<think>", "</think>", "\u200b"])).map("".join))
def test_any_reply_gives_a_label_or_a_reason(text):
    sample = read_sample(Reply(text=text), LEVELS, "reasoned")
    assert (sample.label, sample.error is None) in (("3", True), (None, False))


@pytest.mark.parametrize(
    "token",
    ["<|im_end|>", "<|EOT|>", "<end_of_turn>", "<\uff5cAssistant\uff5c>", "</s>", "[/INST]", "</think>", "<filename>"],
)
def test_control_tokens_become_text(token):
    shown = as_text(f"a {token} b")
    assert token not in shown
    assert shown.replace("\u200b", "") == f"a {token} b"


def test_code_and_fences_are_left_alone():
    code = "<log-1a2b3c4d>\nif a<b|c>d and x[INDEX] << 2: print('<br>', f'{x:<5}|')\n</log-1a2b3c4d>"
    assert as_text(code) == code
