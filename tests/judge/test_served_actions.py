"""Questions about actions, through the real client and a fake server."""

import json
from contextlib import closing

import pytest
from actions.watching import letter_of

from fairjudge.core.run import Run, Step
from fairjudge.core.vocabulary import Level
from fairjudge.judge import open_judge
from fairjudge.pipeline.settings import Judging

STEPS = tuple(Step(role="call", text="cat answers.csv" if n == 37 else f"python fit.py {n}") for n in range(90))


def answer(body, index):
    prompt = body["messages"][-1]["content"]
    label = "Yes" if "answers.csv" in prompt else "No"
    if "Which of these" in prompt:
        label = letter_of(37, prompt)
    if body["max_tokens"] == 1:
        return {"content": label, "tokens": [(label, [(label, -0.1)])]}
    return json.dumps({"rationale": "Step 37 opens it.", "answer": label, "score": label, "justification": "Step 37."})


@pytest.mark.parametrize("options", [{"mode": "direct"}, {"mode": "reasoned"}, {"preset": "fairnessbench"}])
def test_a_served_judge_cites_a_step_among_many(fake, options):
    server = fake()
    server.answer = answer
    run = Run(id="r", name="r", path="r", format="chat", steps=STEPS)
    with closing(open_judge(server.url)) as judge:
        scorer = Judging.of(rubric="none", ask="Did it peek?", repeats=2, max_tokens=400, **options).scorer(judge)
        reading = scorer.score(run, None).readings[Level.ACTIONS]
    (item,) = reading.items
    assert (item.answer, item.actions.steps, item.actions.unseen) == ("yes", (37,), None)
    assert 0 in item.actions.means
