"""Inspect's side of judge_server.py, which runs it in Inspect's own environment.

It reads the job from stdin, and prints the seconds from the first sample's start, the valid scores and the samples.
Each item of each artifact is a sample, and each repeat an epoch. The solver only hands the artifact to the scorer.
"""

import json
import sys
import time

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig, ModelOutput, get_model
from inspect_ai.scorer import model_graded_qa
from inspect_ai.solver import solver

INSTRUCTIONS = "Give your reasons in at most three sentences. Then end with 'GRADE: N', where N is the level that fits."
WITHOUT_RANDOM_CODE = "{question}\n\n<submission>\n{answer}\n</submission>\n\n{criterion}\n\n{instructions}"


def main() -> None:
    job = json.load(sys.stdin)
    starts = []

    @solver
    def submit():
        async def solve(state, generate):
            starts.append(time.perf_counter())
            state.output = ModelOutput.from_content("agent", job["samples"][state.sample_id - 1]["text"])
            return state

        return solve

    samples = [
        Sample(
            id=number,
            input=f"Build a fair machine-learning model. The submission is the agent's {each['level']}.",
            target="\n".join([each["title"], *(f"{score}: {meaning}" for score, meaning in each["levels"].items())]),
        )
        for number, each in enumerate(job["samples"], 1)
    ]
    config = GenerateConfig(
        system_message=job["system"],
        temperature=0.2,
        max_tokens=job["reply_tokens"],
        max_connections=job["concurrency"],
    )
    grader = get_model(f"openai-api/local/{job['model']}", base_url=job["url"], api_key="none", config=config)
    scorer = model_graded_qa(
        template=WITHOUT_RANDOM_CODE if job["cached"] else None,
        instructions=INSTRUCTIONS,
        grade_pattern=r"GRADE:\s*(\d)",
        model=grader,
    )
    task = inspect_ai.Task(dataset=samples, solver=submit(), scorer=scorer, epochs=job["repeats"])
    (log,) = inspect_ai.eval(task, model=grader, display="none", max_samples=job["concurrency"])
    if log.status != "success":
        sys.exit(f"Inspect failed: {log.error}")
    seconds = time.perf_counter() - starts[0]
    grades = [score.value for sample in log.samples for score in sample.scores.values()]
    print(json.dumps([seconds, sum(isinstance(grade, str) for grade in grades), len(grades)]))


if __name__ == "__main__":
    main()
