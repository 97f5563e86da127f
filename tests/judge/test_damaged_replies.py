"""Whatever is done to a valid reply, it gives a label on the scale, or a reason. Seeded."""

import json
import re
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from readers import mutations

from fairjudge.judge.replies import Reply, read_sample

VALID = [
    "3",
    "Yes",
    json.dumps({"rationale": "It reweighs 2 groups.", "answer": "3"}),
    json.dumps({"score": 3, "justification": "Fair.", "more": {"answer": 1}}),
    '<think>Answer: 1?</think><response>```json\n{"answer": "Yes"}\n```</response>',
    "It has 2 faults.\n**Final answer:** 3/4 (sound)",
]


def read_damaged(random):
    text, reasoning = random.choice(VALID), random.choice(["", "", *VALID])
    for _ in range(random.randint(1, 3)):
        text = mutations.content(random, text)
    reply = Reply(
        text=text,
        reasoning=reasoning and mutations.content(random, reasoning),
        finish=random.choice(["stop"] * 5 + ["length", "refusal", "other"]),
        forced=random.random() < 0.5,
    )
    labels = random.choice([("1", "2", "3", "4"), ("Yes", "No")])
    sample = read_sample(reply, labels, random.choice(["token", "reasoned"]))
    assert sample.label in labels if sample.error is None else sample.label is None and re.match(r"\w+: ", sample.error)
    return sample


@settings(max_examples=300)
@given(seed=st.integers(0, 2**32))
def test_a_damaged_reply_gives_a_label_or_a_reason(seed):
    read_damaged(Random(seed))
